//! The command line: one file a subcommand, and the only code that touches terminal or disk.

mod arguments;
mod check;
mod console;
mod examples;
mod files;
mod litter;
mod options;
mod output;
mod panic;
mod progress;
mod repl;
mod replace;
mod run;
#[cfg(unix)]
mod signals;
mod system;
mod terminal;
mod test;
mod units;
mod watchdog;

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::sync::atomic::Ordering;

use clap::CommandFactory;

use arguments::{Arguments, Command};
use options::Options;
use terminal::Terminal;

use crate::budget::Stop;

/// How a command ended. The numbers are its exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    /// An error in a script, or a failed test.
    Failure = 1,
    /// A bad command line, or a file on it that cannot be read.
    Usage = 2,
    Interrupted = 130,
}

/// The whole `croupier` command, given a gauge of the bytes allocated.
///
/// It is public only for the binary. It is not part of the promised API, and may change in any release.
#[doc(hidden)]
pub fn command_line(memory_in_use: fn() -> usize) -> ExitCode {
    system::limit_arenas();
    panic::ask_for_bug_reports();
    #[cfg(unix)]
    signals::catch();
    let (flags, command) = match Arguments::read() {
        Ok(read) => read,
        Err(answer) => return ExitCode::from(give(&answer) as u8),
    };
    let options = Options::new(flags, memory_in_use);
    let mut terminal = options.terminal();
    // At a terminal Ctrl-C must never cost the session, and in any REPL each entry has its own clock.
    let is_repl = matches!(command, Command::Repl { .. });
    let ctrl_c_ends_it = !(is_repl && io::stdin().is_terminal());
    watchdog::catch_ctrl_c(terminal, ctrl_c_ends_it);
    if !is_repl {
        watchdog::enforce(terminal, options.timeout(), options.memory());
    }

    let mut status = dispatch(command, &options);
    watchdog::stand_down();
    if ctrl_c_ends_it && status != Status::Interrupted && watchdog::INTERRUPTED.load(Ordering::Relaxed) {
        status = terminal.fail(&Stop::Interrupted.into());
    }
    let flushed = terminal.flush();
    status = status.max(terminal.status_after(flushed));
    litter::sweep();
    ExitCode::from(status as u8)
}

/// Prints the help, the version, or what is wrong with the command line.
fn give(answer: &clap::Error) -> Status {
    options::set_colour(arguments::colour_asked_for());
    let printed = answer.print();
    if answer.use_stderr() {
        return Status::Usage;
    }
    let unread = printed.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
    if unread { Status::Success } else { Terminal::new(false).status_after(printed) }
}

fn dispatch(command: Command, options: &Options) -> Status {
    match command {
        Command::Run(scripts) => run::run(options, &scripts),
        Command::Repl { files } => repl::run(options, &files),
        Command::Test(arguments) => test::run(options, &arguments),
        Command::Check { files } => check::run(options, &files),
        Command::Examples { name } => examples::run(options, name.as_deref()),
        Command::Completions { shell } => {
            // Into memory first, because the generator panics when it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "croupier", &mut script);
            options.terminal().print_all(&String::from_utf8_lossy(&script))
        }
    }
}
