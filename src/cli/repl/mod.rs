//! The REPL: a session that grows entry by entry, from a terminal or from a pipe.

mod command;
mod complete;
mod destination;
pub(super) mod dumb;
mod editor;
mod entries;
mod help;
mod highlight;
mod history;
pub(super) mod input;
mod menu;
mod piped;
mod state;
mod transcript;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use self::state::Repl;
use super::{Options, Status, files};

/// Loads `paths`, then reads entries until the input ends.
pub(super) fn run(options: &Options, paths: &[PathBuf]) -> Status {
    let at_terminal = io::stdin().is_terminal();
    let mut repl = Repl::new(options, at_terminal);
    let mut status = Status::Success;
    // Only an ordinary file can be read twice.
    let may_save =
        |path: &PathBuf| path.is_file() && files::read(path).is_ok_and(|it| entries::may_save(&it));
    let last_to_save = paths.iter().rposition(may_save);
    for (index, path) in paths.iter().enumerate() {
        repl.later_file_saves = Some(index) < last_to_save;
        let bytes = match repl.read(path) {
            Ok(bytes) => bytes,
            Err(error) => return repl.report(&[error]).max(Status::Usage),
        };
        // Even a file with an error is remembered, so that `:reload` picks up the fix.
        repl.remember(path);
        if let Err(errors) = repl.run_file(path, bytes) {
            status = status.max(repl.report(&errors));
            if !at_terminal && status == Status::Interrupted {
                return status;
            }
        }
    }
    if at_terminal { editor::run(&mut repl, options.colour()) } else { piped::read(&mut repl, status) }
}
