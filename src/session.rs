//! A session: the names that scripts have declared so far, and the ways to run more.

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::budget::{Budget, MemoryLimit};
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::context::Context;
use crate::eval::declaration::Declared;
use crate::eval::question;
use crate::eval::scope::{Binding, Scope};
use crate::eval::{Script, TestListener, help, members};
use crate::host::{Host, Silent};
use crate::library::LIBRARY;
use crate::platform;
use crate::source::Source;
use crate::syntax::Dialect;
use crate::syntax::tree::Statement;
use crate::value::{Fault, Value};

/// How long completion may evaluate for. Pressing Tab must not feel like waiting.
const COMPLETION_TIMEOUT: Duration = Duration::from_millis(200);

/// Runs scripts one after another, each seeing the names of those before it.
#[derive(Clone)]
pub struct Session {
    scope: Scope,
    context: Context,
    /// For each call of `run`.
    timeout: Option<Duration>,
}

impl Session {
    /// A session with no names, no limit on time or memory, and a seed drawn at random.
    pub fn new() -> Self {
        // Six digits are easy to type back in.
        let seed = platform::random_seed() % 1_000_000;
        Self { scope: Scope::default(), context: Context { seed, ..Context::default() }, timeout: None }
    }

    /// Sets the seed of the plays and simulations that name none.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.context.seed = seed;
        self
    }

    /// Makes each call of [`run`](Self::run) fail with `limit::time` once it has taken this long.
    #[must_use]
    pub fn with_timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    /// Makes a run fail with `limit::memory` rather than take `in_use()` past `bytes`.
    ///
    /// `in_use` tells how many bytes are allocated. It is called very often, so it must be quick.
    #[must_use]
    pub fn with_memory_limit(mut self, bytes: usize, in_use: fn() -> usize) -> Self {
        self.context.budget.memory = Some(MemoryLimit { bytes, in_use });
        self
    }

    /// Makes a run fail with `run::interrupted` while `flag` is set. The session never clears it.
    #[must_use]
    pub fn with_interrupt(mut self, flag: Arc<AtomicBool>) -> Self {
        self.context.budget.interrupted = flag;
        self
    }

    /// Runs `script` up to its first error, skipping its tests. After an error, the session's names are as they were.
    ///
    /// The script is a text, or the bytes of a file. Nothing is read from `path`: it is what diagnostics
    /// call the script, and the paths of its `use`s and `read`s start from its folder.
    pub fn run(
        &mut self,
        path: impl AsRef<Path>,
        script: impl AsRef<[u8]>,
        host: &mut dyn Host,
    ) -> Result<(), Diagnostic> {
        let path = path.as_ref();
        self.context.budget.start_clock(self.timeout);
        let parsed = self.parse(&path.to_string_lossy(), Some(path), script.as_ref().into(), Dialect::File);
        self.execute(&parsed.map_err(Diagnostic::first)?, host)
    }

    pub(crate) fn set_output_folder(&mut self, folder: Option<&Path>) {
        self.context.originals.folder = folder.map(Path::to_path_buf);
    }

    /// For a front end that makes pages: `Host::show` then gets each saved picture too.
    pub(crate) fn show_pictures(&mut self) {
        self.context.shows_pictures = true;
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.context.budget
    }

    pub(crate) fn budget_mut(&mut self) -> &mut Budget {
        &mut self.context.budget
    }

    /// Fails with every syntax error that it finds, which is at least one.
    pub(crate) fn parse(
        &mut self,
        name: &str,
        path: Option<&Path>,
        bytes: Vec<u8>,
        dialect: Dialect,
    ) -> Result<Script, Vec<Diagnostic>> {
        self.context.parse(name, path, bytes, dialect).map_err(|errors| self.with_sources(errors))
    }

    /// Runs, skipping tests. After an error, the session's names are as they were.
    pub(crate) fn execute(&mut self, script: &Script, host: &mut dyn Host) -> Result<()> {
        let outcome = LIBRARY.evaluator(&mut self.scope, &mut self.context, host).script(script, None);
        outcome.map_err(|error| error.with_sources(&self.context.sources))
    }

    /// Like `execute`, for a session that ends at its first error. Calls `all_saved` when no `save` is left to run.
    pub(crate) fn execute_with_saves(
        &mut self,
        script: &Script,
        host: &mut dyn Host,
        all_saved: impl FnOnce(),
    ) -> Result<()> {
        let outcome =
            LIBRARY.evaluator(&mut self.scope, &mut self.context, host).script_with_saves(script, all_saved);
        outcome.map_err(|error| error.with_sources(&self.context.sources))
    }

    /// Runs with the tests that `tests` wants. An error is a failure outside them, or one that ends the run.
    pub(crate) fn test(
        &mut self,
        script: &Script,
        host: &mut dyn Host,
        tests: &mut dyn TestListener,
    ) -> Result<()> {
        let outcome = LIBRARY.evaluator(&mut self.scope, &mut self.context, host).script(script, Some(tests));
        outcome.map_err(|error| error.with_sources(&self.context.sources))
    }

    /// Finds the errors that can be found without solving, showing or saving anything.
    pub(crate) fn check(&mut self, script: &Script, host: &mut dyn Host) -> Vec<Diagnostic> {
        let errors = LIBRARY.evaluator(&mut self.scope, &mut self.context, host).check(script, false);
        self.with_sources(errors)
    }

    /// Like `check`, on a clock of its own. When that runs out, it goes on to look at names alone.
    pub(crate) fn check_to_the_end(&mut self, script: &Script, host: &mut dyn Host) -> Vec<Diagnostic> {
        self.context.budget.start_clock(self.timeout);
        let errors = LIBRARY.evaluator(&mut self.scope, &mut self.context, host).check(script, true);
        self.with_sources(errors)
    }

    /// Brings the names of some statements of `script` into scope, and evaluates those that are marked as needed.
    pub(crate) fn define_names(
        &mut self,
        script: &Script,
        statements: &[(&Statement, bool)],
        host: &mut dyn Host,
    ) {
        self.context.budget.start_clock(self.timeout);
        LIBRARY.evaluator(&mut self.scope, &mut self.context, host).define_names(script, statements);
    }

    /// Takes in a text that the caller will parse.
    pub(crate) fn add_source(&mut self, path: &Path, text: String) -> Arc<Source> {
        self.context.sources.add(path.to_string_lossy().into(), Some(path.into()), text)
    }

    /// The names in scope, oldest first, each with a short description.
    pub(crate) fn names(&self) -> Vec<(String, String)> {
        self.scope.visible().map(|(name, binding)| (name.to_string(), help::describe(binding))).collect()
    }

    /// The settings that `receiver.with(` takes.
    pub(crate) fn settings_of(&self, receiver: &str) -> Vec<String> {
        self.peek(receiver).map(|value| members::settings(&value)).unwrap_or_default()
    }

    /// The names of the game that a question such as `receiver.ever(` can use.
    pub(crate) fn names_in_question(&self, receiver: &str) -> Vec<String> {
        self.peek(receiver).map(|value| question::names_in_question(&value)).unwrap_or_default()
    }

    /// The strategies that the game `receiver` declares.
    pub(crate) fn strategies_of(&self, receiver: &str) -> Vec<String> {
        self.peek(receiver).map(|value| members::strategies(&value)).unwrap_or_default()
    }

    /// The names in scope that stand for games, oldest first.
    pub(crate) fn games(&self) -> Vec<String> {
        let is_game =
            |binding: &Binding| matches!(binding, Binding::Value(it) if it.as_object::<Declared>().is_some());
        self.scope
            .visible()
            .filter(|(_, binding)| is_game(binding))
            .map(|(name, _)| name.to_string())
            .collect()
    }

    /// The value that interactive input has last shown.
    pub(crate) fn last_value(&self) -> Option<&Value> {
        if let Binding::Value(value) = self.scope.get("_")? { Some(value) } else { None }
    }

    pub(crate) fn seed(&self) -> u64 {
        self.context.seed
    }

    /// An error that a value of this session has raised, with the sources that it points into.
    pub(crate) fn explain(&self, fault: Fault) -> Diagnostic {
        Diagnostic::from(fault).with_sources(&self.context.sources)
    }

    /// What `:help name` says, or else why it has nothing to say.
    pub(crate) fn help(&self, name: &str) -> Result<String, String> {
        help::help(name, &self.scope, &self.context, &LIBRARY)
    }

    /// The value of the expression `text`, if it has one and that is quick to find. Changes nothing.
    pub(crate) fn peek(&self, text: &str) -> Option<Value> {
        let (mut scope, mut context) = (self.scope.clone(), self.context.clone());
        context.budget.interrupted = Default::default();
        context.budget.watcher = None;
        context.budget.start_clock(Some(COMPLETION_TIMEOUT));
        LIBRARY.evaluator(&mut scope, &mut context, &mut Silent).peek(text)
    }

    fn with_sources(&self, errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
        errors.into_iter().map(|error| error.with_sources(&self.context.sources)).collect()
    }
}

impl Default for Session {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("seed", &self.context.seed).finish_non_exhaustive()
    }
}
