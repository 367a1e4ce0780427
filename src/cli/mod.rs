//! The command line: one file a subcommand, and with `lsp` the only code that touches terminal or disk.

mod arguments;
mod check;
mod console;
mod discover;
mod examples;
mod files;
mod fmt;
mod lsp;
mod options;
mod output;
mod panic;
mod play;
mod progress;
mod repl;
mod replace;
mod run;
#[cfg(unix)]
mod signals;
mod supervise;
mod system;
mod temporary;
mod terminal;
mod test;
mod units;
mod watch;
mod watchdog;

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::sync::atomic::Ordering;

use clap::CommandFactory;

use arguments::{CliCommand, CommandLine};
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
    let (flags, command) = match CommandLine::read() {
        Ok(read) => read,
        Err(answer) => return ExitCode::from(print_help_or_error(&answer) as u8),
    };
    let options = Options::new(flags, memory_in_use);
    let mut terminal = options.terminal();
    // At a terminal Ctrl-C must never cost the session, and in any REPL each entry has its own clock.
    let is_repl = matches!(command, CliCommand::Repl { .. });
    let ctrl_c_ends_it = !((is_repl || matches!(command, CliCommand::Play(_))) && io::stdin().is_terminal());
    watchdog::catch_ctrl_c(terminal, ctrl_c_ends_it);
    // A game and an editor wait for their user, so there too each piece of work has its own clock.
    if !is_repl && !matches!(command, CliCommand::Play(_) | CliCommand::Lsp(_)) {
        watchdog::enforce(terminal, options.timeout(), options.memory());
    }

    let mut status = dispatch(command, &options);
    watchdog::disarm();
    if ctrl_c_ends_it && status != Status::Interrupted && watchdog::INTERRUPTED.load(Ordering::Relaxed) {
        status = terminal.fail(&Stop::Interrupted.into());
    }
    let flushed = terminal.flush();
    status = status.max(terminal.status_after(flushed));
    temporary::remove_all();
    ExitCode::from(status as u8)
}

/// Prints the help, the version, or what is wrong with the command line.
fn print_help_or_error(answer: &clap::Error) -> Status {
    options::set_colour(arguments::colour_asked_for());
    let printed = answer.print();
    if answer.use_stderr() {
        return Status::Usage;
    }
    let unread = printed.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
    if unread { Status::Success } else { Terminal::new(false).status_after(printed) }
}

fn dispatch(command: CliCommand, options: &Options) -> Status {
    match command {
        CliCommand::Run(scripts) if scripts.watch => {
            watch::watch(options.terminal(), &[], || run::run(options, &scripts))
        }
        CliCommand::Test(tests) if tests.watch => {
            watch::watch(options.terminal(), &tests.paths, || test::run(options, &tests))
        }
        CliCommand::Run(scripts) => run::run(options, &scripts),
        CliCommand::Repl { files } => repl::run(options, &files),
        CliCommand::Test(arguments) => test::run(options, &arguments),
        CliCommand::Check { files } => check::run(options, &files),
        CliCommand::Play(arguments) => play::run(options, &arguments),
        CliCommand::Fmt(arguments) => fmt::run(options, &arguments),
        CliCommand::Lsp(arguments) => lsp::run(options, &arguments),
        CliCommand::Examples { name } => examples::run(options, name.as_deref()),
        CliCommand::Completions { shell } => {
            // Into memory first, because the generator panics when it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut CommandLine::command(), "croupier", &mut script);
            options.terminal().print_all(&String::from_utf8_lossy(&script))
        }
    }
}
