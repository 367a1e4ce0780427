//! The flags that every command takes, and the sessions and terminals that follow from them.

use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anstream::AutoStream;
use clap::{Args, ColorChoice};

use super::console::Console;
use super::{Terminal, files, progress, system, units, watchdog};
use crate::budget::MemoryLimit;
use crate::session::Session;

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub(super) struct Flags {
    /// The seed of every play that names none [default: 0 under `test`, else drawn at random]
    #[arg(long, global = true, value_name = "N")]
    seed: Option<u64>,
    /// Print one line of JSON for each `show` or error
    #[arg(long, global = true)]
    pub json: bool,
    /// The folder that `save` writes into [default: a temporary one under `test`, else the current one]
    #[arg(long, global = true, value_name = "FOLDER", value_hint = clap::ValueHint::DirPath)]
    #[arg(value_parser = files::path_parser())]
    out: Option<PathBuf>,
    /// Stop after this long, as in 30s, 500ms or 2m [default: no limit]
    #[arg(long, global = true, value_name = "TIME", value_parser = units::duration)]
    timeout: Option<Duration>,
    /// Stop rather than use more memory, as in 2GB or 500MB [default: half of the machine's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = units::bytes)]
    max_memory: Option<usize>,
    /// Work on at most this many threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = units::threads)]
    threads: Option<NonZeroUsize>,
    /// When to use colour; `auto` uses it at a terminal, unless NO_COLOR is set
    #[arg(long, alias = "colour", global = true, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

/// Sets it for the whole process, clap's help and errors included.
pub(super) fn set_colour(choice: ColorChoice) {
    match choice {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
}

/// The flags, with their defaults worked out.
pub(super) struct Options {
    flags: Flags,
    memory: Option<MemoryLimit>,
}

impl Options {
    pub fn new(flags: Flags, memory_in_use: fn() -> usize) -> Self {
        set_colour(flags.color);
        let bytes = system::memory_cap(flags.max_memory);
        Self { flags, memory: bytes.map(|bytes| MemoryLimit { bytes, in_use: memory_in_use }) }
    }

    /// A fresh session that heeds the seed, the limits and Ctrl-C. Its clock is running.
    pub fn session(&self) -> Session {
        let mut session = match self.flags.seed {
            Some(seed) => Session::new().with_seed(seed),
            None => Session::new(),
        };
        session.set_output_folder(Some(self.output_folder()));
        let budget = session.budget_mut();
        budget.interrupted = watchdog::INTERRUPTED.clone();
        budget.memory = self.memory;
        budget.threads = self.threads();
        budget.watcher = progress::watcher();
        budget.start_clock(self.flags.timeout);
        session
    }

    /// Like `session`, but the same on every run.
    pub fn test_session(&self) -> Session {
        let mut session = self.session().with_seed(self.flags.seed.unwrap_or(0));
        session.set_output_folder(self.out());
        session
    }

    pub fn terminal(&self) -> Terminal {
        Terminal::new(self.flags.json)
    }

    /// The host for `session`, under its budget as that is at present.
    pub fn console(&self, session: &mut Session) -> Console {
        let (out, budget) = (self.output_folder().into(), session.budget_mut().clone());
        Console { terminal: self.terminal(), out, budget, saves_ahead: Arc::new(|| false), report: None }
    }

    /// Where `save` writes, outside `croupier test`.
    pub fn output_folder(&self) -> &Path {
        self.out().unwrap_or(Path::new("."))
    }

    /// The folder that `--out` names.
    pub fn out(&self) -> Option<&Path> {
        self.flags.out.as_deref()
    }

    pub fn memory(&self) -> Option<MemoryLimit> {
        self.memory
    }

    /// Whether standard output takes colour.
    pub fn colour(&self) -> bool {
        AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
    }

    pub fn timeout(&self) -> Option<Duration> {
        self.flags.timeout
    }

    /// At most one for each core, since more would gain nothing.
    fn threads(&self) -> usize {
        let cores = std::thread::available_parallelism().ok();
        let wanted = [self.flags.threads, cores].into_iter().flatten().min().map_or(1, NonZeroUsize::get);
        system::most_threads().map_or(wanted, |most| most.min(wanted))
    }
}
