//! What a session holds besides its names, and how it reads a script.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arcstr::ArcStr;
use foldhash::HashMap;

use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::{Source, Sources};
use crate::syntax::tree::Block;
use crate::syntax::{self, Dialect};
use crate::value::Value;

pub(crate) struct Script {
    pub source: Arc<Source>,
    pub statements: Block,
}

#[derive(Clone, Default)]
pub(crate) struct Context {
    pub sources: Sources,
    pub budget: Budget,
    /// For plays that name none.
    pub seed: u64,
    pub originals: Originals,
}

/// The tables that have been read, which `save` must not replace with something else.
#[derive(Clone, Default)]
pub(crate) struct Originals {
    /// Where the host saves, if that is known and may hold files that are read.
    pub folder: Option<PathBuf>,
    /// By what the host identifies the file as. One that the session has saved has no columns to lose.
    pub columns: HashMap<PathBuf, Vec<ArcStr>>,
}

impl Context {
    pub fn parse(
        &mut self,
        name: &str,
        path: Option<&Path>,
        bytes: Vec<u8>,
        dialect: Dialect,
    ) -> Result<Script, Vec<Diagnostic>> {
        let (text, fault) = syntax::decode(name, bytes, self.sources.next_id());
        let source = self.sources.add(name.into(), path.map(Path::to_path_buf), text);
        match fault {
            Some(fault) => Err(vec![fault]),
            None => match syntax::parse(&source, dialect, &self.budget) {
                Ok(statements) => Ok(Script { statements, source }),
                Err(mut errors)
                    if name.to_lowercase().ends_with(".csv") && errors[0].code().starts_with("syntax::") =>
                {
                    let help = format!(
                        "a table is no script: bring it into one with `let rows = read({})`",
                        Value::text(name).brief()
                    );
                    Err(vec![errors.swap_remove(0).with_help(help)])
                }
                Err(errors) => Err(errors),
            },
        }
    }
}
