//! What the evaluator is handed, since it knows no game itself: the kinds of game, and their built-ins.

use super::builtins::Builtins;
use super::context::Context;
use super::declaration::{self, Kind};
use super::evaluator::{CallFrame, Declarations, Evaluator, Files, Mode};
use super::failure::Evaluated;
use super::scope::Scope;
use crate::diagnostic::Diagnostic;
use crate::host::Host;
use crate::resolve::Resolution;
use crate::syntax::tree::Declaration;

pub(crate) struct Library {
    /// In the order of the manual.
    pub kinds: &'static [&'static Kind],
    pub builtins: Builtins,
}

impl Library {
    pub fn kind(&self, keyword: &str) -> Option<&'static Kind> {
        self.kinds.iter().copied().find(|kind| kind.keyword == keyword)
    }

    fn kind_of(&self, declaration: &Declaration) -> &'static Kind {
        self.kinds.iter().find(|kind| kind.keyword == declaration.keyword).expect("each keyword has its kind")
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
        resolution: Resolution,
    ) -> Evaluated {
        evaluator.declare(self.kind_of(declaration), declaration, resolution)
    }

    fn setting_errors(&self, declaration: &Declaration, most: usize) -> Vec<Diagnostic> {
        declaration::setting_errors(self.kind_of(declaration), declaration, &self.builtins, most)
    }

    fn takes_the_word(&self, setting: &str, word: &str, resembles_a_name: bool) -> bool {
        self.kinds.iter().any(|kind| kind.takes_the_word(setting, word, resembles_a_name))
    }

    fn with_pictures(&self) -> Vec<&'static str> {
        self.kinds.iter().filter(|kind| kind.picture.is_some()).map(|kind| kind.noun).collect()
    }

    fn with_workbooks(&self) -> Vec<&'static str> {
        self.kinds.iter().filter(|kind| kind.workbook.is_some()).map(|kind| kind.noun).collect()
    }
}
