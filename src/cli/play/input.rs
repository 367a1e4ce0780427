//! Reads a person's entries, from wherever the REPL would.

use std::collections::VecDeque;
use std::sync::atomic::Ordering;
use std::sync::mpsc::RecvTimeoutError;

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::MemHistory;
use rustyline::validate::Validator;
use rustyline::{Behavior, CompletionType, Config, Context, Editor, Helper};

use super::answer::COMMANDS;
use crate::budget::Stop;
use crate::cli::files;
use crate::cli::repl::{dumb, input};
use crate::cli::watchdog::INTERRUPTED;
use crate::diagnostic::Result;

pub(super) enum Keyboard {
    /// With the lines that have come but are not yet read.
    Pipe(VecDeque<String>),
    Dumb,
    /// The editor is made for the first entry.
    Editor(Option<Box<Editor<Moves, MemHistory>>>),
}

impl Keyboard {
    pub fn new(at_terminal: bool) -> Self {
        match at_terminal {
            false => Self::Pipe(VecDeque::new()),
            true if dumb::is_dumb() => Self::Dumb,
            true => Self::Editor(None),
        }
    }

    /// `None` at the end of the input. Only a terminal shows the `prompt`.
    pub fn read(&mut self, prompt: &str, moves: &[String]) -> Result<Option<String>> {
        let line = match self {
            Self::Pipe(lines) => piped(lines),
            Self::Dumb => dumb::read_entry(prompt, |_| false),
            Self::Editor(editor) => edited(editor, prompt, moves),
        };
        match line {
            Ok(line) => Ok(Some(line)),
            Err(ReadlineError::Eof) => Ok(None),
            Err(ReadlineError::Interrupted) => Err(Stop::Interrupted.into()),
            // It is no move, which is all that the person needs to hear.
            Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
                Ok(Some("\u{fffd}".into()))
            }
            Err(error) => Err(files::unreadable_input(&std::io::Error::other(error))),
        }
    }
}

fn piped(lines: &mut VecDeque<String>) -> rustyline::Result<String> {
    loop {
        if INTERRUPTED.load(Ordering::Relaxed) {
            return Err(ReadlineError::Interrupted);
        }
        if let Some(line) = lines.pop_front() {
            return Ok(line);
        }
        match input::next_chunk_of_game() {
            Ok(bytes) => lines.extend(encoding_rs::UTF_8.decode(&bytes?).0.lines().map(String::from)),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Err(ReadlineError::Eof),
        }
    }
}

fn edited(
    editor: &mut Option<Box<Editor<Moves, MemHistory>>>,
    prompt: &str,
    moves: &[String],
) -> rustyline::Result<String> {
    let editor = match editor {
        Some(editor) => editor,
        None => {
            let config =
                Config::builder().behavior(Behavior::PreferTerm).completion_type(CompletionType::List);
            editor.insert(Box::new(Editor::with_history(
                config.auto_add_history(true).build(),
                MemHistory::new(),
            )?))
        }
    };
    editor.set_helper(Some(Moves(moves.to_vec())));
    editor.readline(prompt)
}

/// Completes the legal moves and the commands.
pub(super) struct Moves(Vec<String>);

impl Completer for Moves {
    type Candidate = String;

    fn complete(&self, entry: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        let begun = entry[..cursor].trim_start();
        let all = self.0.iter().map(String::as_str).chain(COMMANDS.map(|(name, _)| name));
        let offers =
            all.filter(|name| name.starts_with(begun) && crate::report::escape_controls(name) == *name);
        Ok((cursor - begun.len(), offers.map(String::from).collect()))
    }
}

impl Hinter for Moves {
    type Hint = String;
}

impl Highlighter for Moves {}
impl Validator for Moves {}
impl Helper for Moves {}
