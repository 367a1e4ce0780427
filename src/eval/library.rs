//! What the evaluator is handed, since it knows no game itself: the kinds of game, and their built-ins.

use std::sync::Arc;

use super::builtins::Builtins;
use super::context::Context;
use super::evaluator::{CallFrame, Declarations, Evaluator, Files, Mode};
use super::failure::Evaluated;
use super::games::{self, Kind};
use super::scope::Scope;
use crate::diagnostic::Diagnostic;
use crate::host::Host;
use crate::syntax::tree::{Declaration, StatementKind};

pub(crate) struct Library {
    /// In the order of the manual.
    pub kinds: &'static [&'static Kind],
    pub builtins: Builtins,
}

impl Library {
    pub fn kind(&self, keyword: &str) -> Option<&'static Kind> {
        self.kinds.iter().copied().find(|kind| kind.keyword == keyword)
    }

    pub fn evaluator<'a>(
        &'static self,
        scope: &'a mut Scope,
        context: &'a mut Context,
        host: &'a mut dyn Host,
    ) -> Evaluator<'a> {
        Evaluator {
            scope,
            context,
            host,
            builtins: &self.builtins,
            declarations: self,
            mode: Mode::Run,
            resolution: Arc::default(),
            locals: vec![],
            frame: CallFrame::default(),
            files: Files::default(),
            captured: None,
            steps: 0,
        }
    }
}

impl Declarations for Library {
    fn declare(
        &self,
        evaluator: &mut Evaluator,
        declaration: &Declaration,
        statement: &StatementKind,
    ) -> Evaluated {
        Ok(evaluator.declare(declaration, statement)?)
    }

    fn setting_errors(&self, declaration: &Declaration, most: usize) -> Vec<Diagnostic> {
        games::setting_errors(declaration, most)
    }

    fn takes_the_word(&self, setting: &str, word: &str, resembles_a_name: bool) -> bool {
        games::takes_the_word(setting, word, resembles_a_name)
    }
}
