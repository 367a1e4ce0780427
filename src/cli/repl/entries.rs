//! Finds where one entry ends and the next begins.

use super::command::{Command, CommandKind, is_command};
use crate::span::SourceId;
use crate::syntax::{self, TokenKind};

/// Follows the lines of some input, to know whether the last statement is over.
#[derive(Default)]
pub(super) struct Lines {
    /// The lines of the last statement.
    statement: String,
    /// Its brackets that are still open, outermost first.
    open: String,
    unfinished: bool,
}

/// What one line is to the lines before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LineKind {
    Command,
    Starts,
    Continues,
    /// Empty, or only a comment.
    Blank,
}

impl Lines {
    pub fn next(&mut self, line: &str) -> LineKind {
        if !self.unfinished && is_command(line) {
            return LineKind::Command;
        }
        let Some(continues) = syntax::continues_previous(line) else { return LineKind::Blank };
        let role = if self.unfinished || continues { LineKind::Continues } else { LineKind::Starts };
        if role == LineKind::Starts {
            self.statement.clear();
        }
        self.statement.extend([line, "\n"]);
        // Reading the whole statement again for each line would make a long list quadratic. Its open
        // brackets stand in for it until it seems over, when an `if` may still be waiting for its `else`.
        self.unfinished = syntax::is_unfinished(&format!("{}{line}", self.open))
            || (self.unfinished && syntax::is_unfinished(&self.statement));
        for token in syntax::tokens(line) {
            match token.kind {
                TokenKind::Open => self.open.push_str(&line[token.range]),
                TokenKind::Close => drop(self.open.pop()),
                _ => {}
            }
        }
        if !self.unfinished {
            self.open.clear();
        }
        role
    }
}

/// Whether Enter should start another line of `text`, and not run it.
pub(super) fn goes_on(text: &str) -> bool {
    let mut lines = Lines::default();
    for line in text.lines() {
        lines.next(line);
    }
    lines.unfinished
}

/// Cuts a paste into its commands and the runs of statements between them.
pub(super) fn parts(text: &str) -> Vec<&str> {
    let mut lines = Lines::default();
    let mut parts = vec![];
    let (mut start, mut end) = (0, 0);
    for line in text.split_inclusive('\n') {
        if lines.next(line) == LineKind::Command {
            parts.extend([&text[start..end], line]);
            start = end + line.len();
        }
        end += line.len();
    }
    parts.push(&text[start..]);
    parts.retain(|part| !part.trim().is_empty());
    parts
}

/// Whether some lines that have not been parsed may save a file, or run a script that does.
pub(super) fn may_save(bytes: &[u8]) -> bool {
    let (text, _) = syntax::decode("", bytes.into(), SourceId(0));
    text.lines().any(|line| {
        if is_command(line) {
            let command = line.split_whitespace().next().and_then(Command::named);
            command.is_some_and(|it| {
                matches!(it.action, CommandKind::Save | CommandKind::Load | CommandKind::Reload)
            })
        } else {
            line.contains("save") && syntax::tokens(line).any(|token| &line[token.range] == "save")
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_goes_on_inside_brackets_and_after_operators() {
        for text in
            ["board b {", "[1,\n2", "1 +", "1 +\n\n# why", "[[1,\n2]\n", ":list\nlet x =", "if a\nthen b"]
        {
            assert!(goes_on(text), "{text}");
        }
        for text in ["", "1 +\n2", "[1,\n2]", "\"(\" # [", ":load odd(.game", ":help eval::"] {
            assert!(!goes_on(text), "{text}");
        }
    }

    #[test]
    fn a_paste_is_cut_only_at_commands() {
        assert_eq!(parts("let a = 1\na\n:list\n\n:reset\n2"), ["let a = 1\na\n", ":list\n", ":reset\n", "2"]);
        assert_eq!(parts("f(a\n: 1)"), ["f(a\n: 1)"]);
    }
}
