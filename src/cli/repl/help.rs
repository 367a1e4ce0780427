//! What `:help` says.

use super::command::{COMMANDS, Command};
use crate::diagnostic::{Code, Diagnostic};
use crate::library::LIBRARY;
use crate::session::Session;

const INTRODUCTION: &str = "\
Type a statement, or an expression to see its value and name it `_`.
Tab completes, and Ctrl-C abandons the entry.

  board small { last: 10, teleporters: [3 -> 1, 5 -> 10] }
  small.landings";

/// About `name`, or about the REPL if that is empty.
pub(super) fn help(session: &Session, name: &str) -> Result<String, Diagnostic> {
    let describe = |command: &Command| format!("{:14}{}", command.usage(), command.summary);
    if name.is_empty() {
        let commands: Vec<String> = COMMANDS.iter().map(describe).collect();
        return Ok(format!("{INTRODUCTION}\n\n{}\n\n{}", commands.join("\n"), LIBRARY.overview()));
    }
    session.help(name).or_else(|message| {
        let command = COMMANDS.iter().find(|command| command.name[1..] == *name.trim_start_matches(':'));
        command.map(describe).ok_or_else(|| {
            Diagnostic::new(Code::UnknownName, message)
                .with_help("`:help` lists the built-in names, and `:list` your own")
        })
    })
}

/// Breaks long lines between words, indenting what runs over.
pub(super) fn wrapped(text: &str, width: usize) -> String {
    let options = textwrap::Options::new(width).subsequent_indent("    ").break_words(false);
    text.lines().map(|line| textwrap::fill(line, &options) + "\n").collect()
}
