//! Runs the tree of a script: scopes, expressions, statements and the built-ins.

mod builtins;
mod call;
mod check;
mod expect;
mod expression;
mod failure;
mod games;
mod hints;
pub(crate) mod inspect;
mod names;
mod originals;
mod present;
mod query;
mod reading;
pub(crate) mod reference;
mod rules;
mod save;
mod scope;
mod statement;
#[cfg(test)]
pub(crate) mod trial;
mod using;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use arcstr::ArcStr;

use originals::Originals;
pub(crate) use save::extensions as saved_extensions;
pub(crate) use scope::Scope;

use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::host::Host;
use crate::report::Shown;
use crate::source::{Source, Sources};
use crate::syntax::tree::Block;
use crate::syntax::{self, Dialect};
use crate::value::Value;

pub(crate) struct Script {
    pub source: Arc<Source>,
    pub statements: Block,
}

/// Chooses the tests to run, and hears how each went.
pub(crate) trait TestListener {
    fn wants(&mut self, name: &str) -> bool;
    fn finished(&mut self, name: &str, outcome: Result<()>, shown: Vec<Shown>, took: Duration);
}

/// What a session holds besides its names.
#[derive(Clone, Default)]
pub(crate) struct Context {
    pub sources: Sources,
    pub budget: Budget,
    /// For plays that name none.
    pub seed: u64,
    pub originals: Originals,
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

/// One run of one script.
pub(crate) struct Evaluator<'a> {
    scope: &'a mut Scope,
    context: &'a mut Context,
    host: &'a mut dyn Host,
    /// The parameters and the comprehension variables of every call in progress.
    locals: Vec<(ArcStr, Value)>,
    frame: call::Frame,
    files: using::Files,
    /// What the running test has shown.
    captured: Option<Vec<Shown>>,
    steps: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(scope: &'a mut Scope, context: &'a mut Context, host: &'a mut dyn Host) -> Self {
        let (frame, files) = Default::default();
        Self { scope, context, host, locals: vec![], frame, files, captured: None, steps: 0 }
    }

    fn budget(&self) -> &Budget {
        &self.context.budget
    }

    /// Counts one short step of work.
    #[inline]
    fn tick(&mut self) -> Result<()> {
        self.steps += 1;
        if self.steps.is_multiple_of(256) { Ok(self.budget().check()?) } else { Ok(()) }
    }
}

/// Runs `work` with room on the stack. Each kind of nesting is limited, but they multiply: a hundred
/// calls may each stand in a hundred brackets.
#[inline]
fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(512 << 10, 4 << 20, work)
}
