//! What the REPL knows, and what an entry or a command does to it.

use std::io::{self, Write};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use unicode_width::UnicodeWidthStr;

use super::command::{self, CommandKind, TypedCommand};
use super::help::{help, wrapped};
use super::input;
use super::transcript::Transcript;
use crate::budget::Budget;
use crate::cli::console::Console;
use crate::cli::supervise::supervise;
use crate::cli::{Options, Status, Terminal, files, play, replace, terminal, watchdog};
use crate::diagnostic::{Code, Diagnostic};
use crate::report::escape_controls;
use crate::session::Session;
use crate::syntax::Dialect;
use crate::syntax::tree::StatementKind;
use crate::words;

/// Whether the REPL reads on after an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AfterEntry {
    Continue,
    Quit,
}

type EntryResult<T = ()> = Result<T, Vec<Diagnostic>>;

pub(super) struct Repl<'a> {
    options: &'a Options,
    terminal: Terminal,
    /// Whether a person is typing, who is told what each command did.
    at_terminal: bool,
    /// The session before any entry. Starting again from it keeps the seed.
    blank: Session,
    session: Session,
    transcript: Transcript,
    loaded: Vec<PathBuf>,
    games_played: u64,
    /// Whether a file on the command line that has not run yet may save something.
    pub later_file_saves: bool,
}

impl<'a> Repl<'a> {
    pub fn new(options: &'a Options, at_terminal: bool) -> Self {
        let blank = options.session();
        let (terminal, session) = (options.terminal(), blank.clone());
        Self {
            options,
            terminal,
            at_terminal,
            blank,
            session,
            transcript: Transcript::default(),
            loaded: vec![],
            games_played: 0,
            later_file_saves: false,
        }
    }

    pub fn output_folder(&self) -> &Path {
        self.options.output_folder()
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Runs one command or any number of statements. After an error the session is as it was.
    pub fn enter(&mut self, name: &str, text: &str) -> EntryResult<AfterEntry> {
        if self.at_terminal {
            watchdog::INTERRUPTED.store(false, Ordering::Relaxed);
        }
        if command::is_command(text) {
            return self.obey(&TypedCommand::new(name, text));
        }
        self.run(name, None, text.into())?;
        Ok(AfterEntry::Continue)
    }

    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        let path = path.to_path_buf();
        self.work(move |_, _| files::read_script(&path))?
    }

    pub fn run_file(&mut self, path: &Path, bytes: Vec<u8>) -> EntryResult {
        self.run(&path.display().to_string(), Some(path), bytes)
    }

    /// Adds `path` to the files that `:reload` runs.
    pub fn remember(&mut self, path: &Path) {
        if !self.loaded.iter().any(|loaded| files::identify(loaded) == files::identify(path)) {
            self.loaded.push(path.into());
        }
    }

    /// Prints the errors, and gives the exit status that they call for.
    pub fn report(&mut self, errors: &[Diagnostic]) -> Status {
        errors.iter().map(|error| self.terminal.fail(error)).max().unwrap_or(Status::Success)
    }

    pub fn flush(&mut self) -> EntryResult {
        terminal::ignore_closed_pipe(self.terminal.flush(), self.saves_ahead(false)).map_err(unwritable)
    }

    /// Tells whether a file may still be saved: by the `running` script, or by what follows it.
    fn saves_ahead(&self, running: bool) -> impl Fn() -> bool + use<> {
        let (known, is_piped) = (running || self.later_file_saves, !self.at_terminal);
        move || known || (is_piped && input::may_save())
    }

    /// Tells a person at a terminal something that is not a result.
    pub fn note(&mut self, text: &str) {
        if self.at_terminal {
            // A failure to flush comes up again after the entry, and a lost note harms nothing.
            let _ = self.terminal.flush();
            let _ = writeln!(io::stderr(), "{}", escape_controls(text));
        }
    }

    /// Does something that may take long, with the whole timeout. At a terminal it can always be abandoned.
    fn work<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut Session, &mut Console) -> T + Send + 'static,
    ) -> Result<T, Diagnostic> {
        let budget = self.session.budget_mut();
        budget.start_clock(self.options.timeout());
        if self.at_terminal {
            budget.interrupted = Arc::default();
        }
        let mut console = self.options.console(&mut self.session);
        if !self.at_terminal {
            return Ok(work(&mut self.session, &mut console));
        }
        let (mut copy, budget) = (self.session.clone(), self.session.budget_mut());
        let (outcome, changed) = supervise(budget, move || (work(&mut copy, &mut console), copy))?;
        self.session = changed;
        Ok(outcome)
    }

    fn run(&mut self, name: &str, path: Option<&Path>, bytes: Vec<u8>) -> EntryResult {
        let dialect = if path.is_some() { Dialect::File } else { Dialect::Interactive };
        let (name, file) = (name.to_string(), path.map(Path::to_path_buf));
        // Parsing is a step of its own, so that the session keeps the source even if the entry is abandoned.
        // A result that a game has cached from that entry may quote it.
        let parsed = self.work(move |session, _| session.parse(&name, file.as_deref(), bytes, dialect));
        let script = parsed.map_err(|error| vec![error])??;
        let saves_ahead = Arc::new(self.saves_ahead(script.may_save()));
        let executed = self.work(move |session, console| {
            console.saves_ahead = saves_ahead;
            session.execute(&script, console).map(|()| script)
        });
        let script = executed.flatten().map_err(|error| vec![error])?;
        self.transcript.record(&script);
        if path.is_none() && script.statements.iter().any(|it| matches!(it.kind, StatementKind::Test(..))) {
            self.note("the test has not run: `:save FILE` keeps it, and `croupier test FILE` runs it");
        }
        Ok(())
    }

    fn obey(&mut self, typed: &TypedCommand) -> EntryResult<AfterEntry> {
        let path = || files::expand_home(typed.argument());
        let blame = |error, label| vec![typed.blame_argument(error, label)];
        match typed.action().map_err(|error| vec![error])? {
            CommandKind::Help => {
                let name = typed.argument().to_string();
                let text = self.work(move |session, _| help(session, &name)).map_err(|error| vec![error])?;
                let text = text.map_err(|error| blame(error, "unknown"))?;
                self.print(&wrapped(&text, terminal::output_width()))?;
            }
            CommandKind::List => self.list()?,
            CommandKind::Play => self.play(typed.argument().into()).map_err(|error| vec![error])?,
            CommandKind::Load => {
                let path = path();
                let bytes = self.read(&path).map_err(|error| blame(error, "this file"))?;
                self.run_file(&path, bytes)?;
                self.remember(&path);
                self.note(&format!("loaded `{}`", path.display()));
            }
            CommandKind::Reload => self.reload()?,
            CommandKind::Save => self.save(&path()).map_err(|error| blame(error, "this file"))?,
            CommandKind::Reset => {
                self.start_afresh();
                self.loaded.clear();
                self.note("every name is forgotten");
            }
            CommandKind::Quit => return Ok(AfterEntry::Quit),
        }
        Ok(AfterEntry::Continue)
    }

    fn list(&mut self) -> EntryResult {
        let names = self.session.names();
        if names.is_empty() {
            self.note("no names yet; try `let x = 2d6`");
        }
        let column = names.iter().map(|(name, _)| name.width()).max().unwrap_or(0);
        for (name, description) in names {
            self.print(&format!("{name}{}  {description}", " ".repeat(column - name.width())))?;
        }
        Ok(())
    }

    /// Each game has a seed of its own, so that the next one has other dice.
    fn play(&mut self, argument: String) -> Result<(), Diagnostic> {
        if self.terminal.is_json() {
            let error = Diagnostic::new(Code::Arguments, "a game cannot be played under `--json`");
            return Err(error.with_help("start the REPL without that flag"));
        }
        let seed = self.session.seed().wrapping_add(self.games_played);
        let table = self.work(move |session, console| {
            play::open_in(session.clone().with_seed(seed), &argument, console)
        })??;
        self.games_played += 1;
        play::play(self.options, table)
    }

    /// Empties the session, and gives what it was.
    fn start_afresh(&mut self) -> (Session, Transcript) {
        (mem::replace(&mut self.session, self.blank.clone()), mem::take(&mut self.transcript))
    }

    fn reload(&mut self) -> EntryResult {
        let before = self.start_afresh();
        let outcome = self.loaded.clone().iter().try_for_each(|path| {
            let bytes = self.read(path).map_err(|error| vec![error])?;
            self.run_file(path, bytes)
        });
        if outcome.is_err() {
            (self.session, self.transcript) = before;
        } else if self.loaded.is_empty() {
            self.note("no file is loaded, so the session is empty");
        } else {
            self.note(&format!(
                "reloaded {}",
                words::names(self.loaded.iter().map(|it| it.display()), "and")
            ));
        }
        outcome
    }

    fn save(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let failure = |cause: String, help: &str| {
            Diagnostic::new(Code::IoWrite, format!("cannot save to `{}`: {cause}", path.display()))
                .with_help(help)
        };
        if self.transcript.uses(path) {
            let help = "choose another name: the saved script needs that file as it is";
            return Err(failure("the session has a `use` of it".into(), help));
        }
        if holds_other_data(path) {
            let help = "choose a name that ends in `.game`; to save a value, write `save x to \"name.csv\"`";
            return Err(failure("it holds something other than a script".into(), help));
        }
        self.transcript
            .script(path)
            .and_then(|script| replace::replace(path, script.as_bytes(), &Budget::default()))
            .map_err(|error| {
                failure(words::cause(&error), &format!("{}, or choose another name", replace::advice(&error)))
            })?;
        self.note(&format!("saved `{}`", path.display()));
        Ok(())
    }

    fn print(&mut self, text: &str) -> EntryResult {
        let printed = self.terminal.print(&format!("{}\n", escape_controls(text.trim_end())));
        terminal::ignore_closed_pipe(printed, self.saves_ahead(false)).map_err(unwritable)
    }
}

fn holds_other_data(path: &Path) -> bool {
    path.is_file()
        && !files::is_named_as_script(path)
        && files::read(path).is_ok_and(|bytes| Session::new().parse("", None, bytes, Dialect::File).is_err())
}

fn unwritable(error: io::Error) -> Vec<Diagnostic> {
    vec![terminal::unwritable(&error)]
}
