//! The state of one run. Its methods are in the files of the constructs that they evaluate.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use arcstr::ArcStr;
use foldhash::{HashMap, HashSet};

use super::builtins::{Builtins, FileFormat};
use super::context::Context;
use super::failure::Evaluated;
use super::scope::{Binding, Closure, Scope};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::host::Host;
use crate::report::Shown;
use crate::resolve::{Resolution, Symbol};
use crate::syntax::tree::Declaration;
use crate::value::Value;

/// One run of one script.
pub(crate) struct Evaluator<'a> {
    pub scope: &'a mut Scope,
    pub context: &'a mut Context,
    pub(super) host: &'a mut dyn Host,
    pub builtins: &'static Builtins,
    pub(super) declarations: &'static dyn Declarations,
    pub mode: Mode,
    /// The parameters and the comprehension variables of every call in progress.
    pub(super) locals: Vec<(ArcStr, Value)>,
    pub(super) frame: CallFrame,
    pub(super) files: Files,
    /// What the running test has shown.
    pub(super) captured: Option<Vec<Shown>>,
    pub(super) steps: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Run,
    /// For `check` and completion: nothing is shown, saved or solved, so some values stay unknown.
    Check,
}

/// What the evaluator asks about a declaration, of whichever kind of game it is.
pub(super) trait Declarations {
    fn declare(
        &self,
        evaluator: &mut Evaluator,
        declaration: &Declaration,
        resolution: Resolution,
    ) -> Evaluated;

    /// Up to `most` unknown, repeated and missing settings, found without evaluating any.
    fn setting_errors(&self, declaration: &Declaration, most: usize) -> Vec<Diagnostic>;

    /// Whether the unknown name `word` in the value of `setting` is most likely a text without its quotes.
    fn takes_the_word(&self, setting: &str, word: &str, resembles_a_name: bool) -> bool;

    /// The nouns of the kinds that can be saved as a picture.
    fn with_pictures(&self) -> Vec<&'static str>;

    /// The nouns of the kinds that have a spreadsheet of their own.
    fn with_workbooks(&self) -> Vec<&'static str>;
}

/// The call in progress.
#[derive(Default)]
pub(super) struct CallFrame {
    pub closure: Option<Arc<Closure>>,
    /// Where its locals begin.
    pub base: usize,
    pub depth: usize,
}

/// The files of one run, by what the host identifies them as.
#[derive(Default)]
pub(super) struct Files {
    /// Those that are being read, outermost first.
    pub open: Vec<PathBuf>,
    /// How many of the open files were opened by `use`.
    pub depth: usize,
    /// The names of those that are done, so that none is read twice.
    pub done: HashMap<PathBuf, Rc<[Symbol<Binding>]>>,
    /// What `read` and `read_json` have made of each.
    pub values: HashMap<(PathBuf, FileFormat), Value>,
    /// The last parts of the paths that `save` was given.
    pub saved: HashSet<OsString>,
}

impl Files {
    pub fn may_have_saved(&self, path: &Path) -> bool {
        path.file_name().is_some_and(|name| self.saved.contains(name))
    }
}

impl Evaluator<'_> {
    pub fn budget(&self) -> &Budget {
        &self.context.budget
    }

    /// Counts one short step of work.
    #[inline]
    pub(super) fn tick(&mut self) -> Result<()> {
        self.steps += 1;
        if self.steps.is_multiple_of(256) { Ok(self.budget().check()?) } else { Ok(()) }
    }
}
