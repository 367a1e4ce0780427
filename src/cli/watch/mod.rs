//! `--watch`: runs a command again whenever a file that it has read changes.
//!
//! Each run is a fresh process, which replaces itself by the next. So any work can be abandoned, and the limits hold
//! for each run as they do without `--watch`.

mod changes;
mod stamps;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::atomic::Ordering;
use std::{env, thread};

use anstyle::Style;

use super::watchdog::{self, INTERRUPTED, POLL_INTERVAL};
use super::{Status, Terminal, temporary};
use crate::report::escape_controls;
use crate::words;
use changes::Changes;
pub(super) use stamps::{is_on, note_read, write_unnoticed};

/// Where a process cannot replace itself, the first one starts each run with this variable set…
const CHILD: &str = "CROUPIER_WATCH_CHILD";

/// …and starts the next when one ends with this status.
const RUN_AGAIN: i32 = 75;

/// Calls `run`, and goes on until Ctrl-C. The scripts to be found in `searched` are watched too.
pub(super) fn watch(mut terminal: Terminal, searched: &[PathBuf], run: impl FnOnce() -> Status) -> Status {
    if cfg!(not(unix)) && env::var_os(CHILD).is_none() {
        return run_in_children(terminal);
    }
    if let Err(error) = start(terminal, searched) {
        terminal.complain(&format!("cannot watch for changes: {error}"), changes::ADVICE);
        return Status::Failure;
    }
    let status = run();
    watchdog::disarm();
    // Without a reader for the output, no later run could be seen.
    if status == Status::Interrupted || terminal.flush().is_err() {
        return status;
    }
    say_waiting();
    while !INTERRUPTED.load(Ordering::Relaxed) {
        thread::sleep(POLL_INTERVAL);
    }
    Status::Interrupted
}

pub(super) fn say_waiting() {
    say("Waiting for a change. Ctrl-C stops.");
}

fn say(line: &str) {
    let style = Style::new().dimmed();
    let _ = writeln!(anstream::stderr(), "{style}{line}{style:#}");
}

fn start(terminal: Terminal, searched: &[PathBuf]) -> Result<(), Box<dyn std::error::Error>> {
    // Asked now, since Linux gives another answer once the program has been replaced by a newer one.
    let again = same_command()?;
    let changes = Changes::new(terminal, searched)?;
    thread::Builder::new().spawn(move || restart(terminal, again, &changes.wait()))?;
    Ok(())
}

fn same_command() -> io::Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.args(env::args_os().skip(1));
    Ok(command)
}

/// Abandons the run, whatever it is doing, and starts the next. It returns only after Ctrl-C.
fn restart(mut terminal: Terminal, again: Command, changed: &Path) {
    let _ = terminal.flush();
    // With these held, the old run prints nothing more, and no line of it is cut off.
    let _streams = (io::stdout().lock(), io::stderr().lock());
    if INTERRUPTED.load(Ordering::Relaxed) {
        return;
    }
    temporary::remove_all();
    say(&format!("\n`{}` has changed.", escape_controls(&changed.to_string_lossy())));
    process::exit(replace_process(again))
}

/// Returns the exit status of a process that is still there.
#[cfg(unix)]
fn replace_process(mut next: Command) -> i32 {
    let error = std::os::unix::process::CommandExt::exec(&mut next);
    say(&format!("error: cannot start `croupier` again: {}", words::cause(&error)));
    Status::Failure as i32
}

#[cfg(not(unix))]
fn replace_process(_: Command) -> i32 {
    RUN_AGAIN
}

fn run_in_children(mut terminal: Terminal) -> Status {
    watchdog::disarm();
    loop {
        match same_command().and_then(|mut command| command.env(CHILD, "1").status()) {
            Ok(status) if status.code() == Some(RUN_AGAIN) => {}
            Ok(status) => process::exit(status.code().unwrap_or(Status::Failure as i32)),
            Err(error) => {
                let message = format!("cannot start `croupier` again: {}", words::cause(&error));
                terminal.complain(&message, "run the command without `--watch`");
                return Status::Failure;
            }
        }
    }
}
