//! What a session holds besides its names, and how it reads a script.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arcstr::ArcStr;
use foldhash::HashMap;

use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::report::html::Outline;
use crate::source::{Source, Sources};
use crate::syntax::tree::Block;
use crate::syntax::{self, Dialect, SyntaxTree};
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
    /// Whether the host is also shown each picture that is saved.
    pub shows_pictures: bool,
}

/// The tables that have been read, which `save` must not replace with something else.
#[derive(Clone, Default)]
pub(crate) struct Originals {
    /// Where the host saves, if that is known and may hold files that are read.
    pub folder: Option<PathBuf>,
    /// By what the host identifies the file as. One that the session has saved has no columns to lose.
    pub columns: HashMap<PathBuf, Vec<ArcStr>>,
}

impl Script {
    pub fn outline(&self) -> Outline<'_> {
        Outline {
            source: &self.source,
            statements: self.statements.iter().map(|it| it.span.range()).collect(),
        }
    }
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
        if let Some(fault) = fault {
            return Err(vec![fault]);
        }
        let SyntaxTree { statements, errors, .. } = SyntaxTree::parse(&source, dialect, &self.budget);
        match errors.first() {
            None => Ok(Script { statements, source }),
            Some(first) if name.to_lowercase().ends_with(".csv") && first.code().starts_with("syntax::") => {
                let help = format!(
                    "a table is no script: bring it into one with `let rows = read({})`",
                    Value::text(name).brief()
                );
                Err(vec![Diagnostic::first(errors).with_help(help)])
            }
            Some(_) => Err(errors),
        }
    }
}
