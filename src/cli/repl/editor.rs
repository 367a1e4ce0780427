//! The REPL at a terminal: rustyline, and the loop round it.

use std::borrow::Cow;
use std::cell::Cell;
use std::path::PathBuf;

use rustyline::completion::{Completer, longest_common_prefix};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::history::MemHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Behavior, ColorMode, CompletionType, Config, Context, Editor, Helper};

use super::dumb;
use super::history::{self, HistoryFile};
use super::menu::Menu;
use super::state::{AfterEntry, Repl};
use super::{complete, destination, entries, highlight};
use crate::cli::{Status, terminal};
use crate::diagnostic::{Code, Diagnostic};
use crate::session::Session;

const PROMPT: &str = ">> ";

/// Reads and runs entries until the user leaves.
pub(super) fn run(repl: &mut Repl, colour: bool) -> Status {
    read_entries(repl, colour).unwrap_or_else(|error| {
        let error = Diagnostic::new(Code::IoRead, format!("cannot read from the terminal: {error}"))
            .with_help("put the entries in a file, and run it with `croupier run`");
        repl.report(&[error]);
        Status::Usage
    })
}

fn read_entries(repl: &mut Repl, colour: bool) -> rustyline::Result<Status> {
    let config = Config::builder()
        .behavior(Behavior::PreferTerm)
        .color_mode(if colour { ColorMode::Forced } else { ColorMode::Disabled })
        .completion_type(CompletionType::List)
        .max_history_size(history::MOST_ENTRIES)?
        .build();
    let typed = MemHistory::with_config(&config);
    let mut editor: Editor<EditorHelper, _> = Editor::with_history(config, typed)?;
    let _ = repl.flush();
    repl.note(concat!("Croupier ", env!("CARGO_PKG_VERSION"), ". Type :help for help, :quit to leave."));
    let mut earlier = vec![];
    let mut history = HistoryFile::open(&mut earlier).unwrap_or_else(|note| {
        repl.note(&note);
        HistoryFile::default()
    });
    for entry in earlier {
        editor.add_history_entry(entry)?;
    }
    let mut parts_run = 0;
    loop {
        let session = repl.session().clone();
        editor.set_helper(Some(EditorHelper {
            session,
            out: repl.output_folder().into(),
            menu: Cell::new(None),
            leaving_line: Cell::new(false),
        }));
        let line = if dumb::is_dumb() {
            dumb::read_entry(PROMPT, entries::goes_on)
        } else {
            editor.readline(PROMPT)
        };
        // The helper's copy of the session would keep in memory the values that the entry replaces.
        editor.set_helper(None);
        let entry = match line {
            Ok(entry) => entry,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(Status::Success),
            Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
                repl.note("that was not UTF-8, so the entry is abandoned; set the terminal to UTF-8");
                continue;
            }
            Err(error) => return Err(error),
        };
        if editor.add_history_entry(entry.trim_end())?
            && let Err(note) = history.add(entry.trim_end())
        {
            repl.note(&note);
        }
        for part in entries::parts(&entry) {
            parts_run += 1;
            let outcome = repl.enter(&format!("<entry {parts_run}>"), part);
            match outcome.and_then(|flow| repl.flush().map(|()| flow)) {
                Ok(AfterEntry::Continue) => {}
                Ok(AfterEntry::Quit) => return Ok(Status::Success),
                Err(mut errors) => {
                    adapt_to_terminal(repl, part, &mut errors[0]);
                    let status = repl.report(&errors);
                    if errors.iter().any(|error| error.is(Code::IoOutput)) {
                        return Ok(status);
                    }
                    break;
                }
            }
        }
    }
}

/// Allows for what happens only at a terminal, before `error` in `entry` is reported.
fn adapt_to_terminal(repl: &mut Repl, entry: &str, error: &mut Diagnostic) {
    if error.is(Code::Interrupted) {
        // Ends the line on which the terminal has echoed `^C`.
        repl.note("");
    } else if error.is(Code::SyntaxUnexpected) && entry.trim_start().starts_with('.') {
        error.0.help =
            Some("the entry above has already run; to ask the last value shown, start with `_.`".into());
    }
}

/// Completes, colours and continues the entry that is being typed.
struct EditorHelper {
    session: Session,
    out: PathBuf,
    /// What the last Tab left to choose from, until it has been drawn.
    menu: Cell<Option<Menu>>,
    /// Whether this is the last drawing of the entry, which should keep no mark of the cursor.
    leaving_line: Cell<bool>,
}

impl Helper for EditorHelper {}

impl Hinter for EditorHelper {
    type Hint = Menu;

    fn hint(&self, _: &str, _: usize, _: &Context) -> Option<Menu> {
        self.menu.take()
    }
}

impl Completer for EditorHelper {
    type Candidate = String;

    /// Gives rustyline only what all the offers start with, and keeps the choice for the menu.
    fn complete(&self, entry: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        let (start, offers) = destination::complete(&self.out, &entry[..cursor])
            .unwrap_or_else(|| complete::complete(&self.session, &entry[..cursor]));
        if offers.len() < 2 {
            return Ok((start, offers));
        }
        self.menu.set(Some(Menu::new(&offers, terminal::output_width())));
        Ok((start, vec![longest_common_prefix(&offers).unwrap_or_default().into()]))
    }
}

impl Validator for EditorHelper {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let goes_on = entries::goes_on(context.input());
        Ok(if goes_on { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Highlighter for EditorHelper {
    fn highlight<'l>(&self, entry: &'l str, cursor: usize) -> Cow<'l, str> {
        highlight::highlight(entry, (!self.leaving_line.get()).then_some(cursor)).into()
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        let style = anstyle::Style::new().bold();
        format!("{style}{prompt}{style:#}").into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        self.leaving_line.set(kind == CmdKind::ForcedRefresh);
        true
    }
}
