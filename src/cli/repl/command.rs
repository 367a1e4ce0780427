//! The commands that start with a colon: their table, and how one is read.

use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic};
use crate::source::Source;
use crate::span::{SourceId, Span};
use crate::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CommandKind {
    Help,
    List,
    Play,
    Load,
    Reload,
    Save,
    Reset,
    Quit,
}

/// What may follow a command's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Takes {
    Nothing,
    OptionalName,
    OptionalGame,
    File,
}

pub(super) struct Command {
    pub action: CommandKind,
    pub name: &'static str,
    pub takes: Takes,
    pub summary: &'static str,
}

const fn command(action: CommandKind, name: &'static str, takes: Takes, summary: &'static str) -> Command {
    Command { action, name, takes, summary }
}

pub(super) const COMMANDS: &[Command] = &[
    command(
        CommandKind::Help,
        ":help",
        Takes::OptionalName,
        "explain a function, query, setting or error code",
    ),
    command(CommandKind::List, ":list", Takes::Nothing, "list the names that you have defined"),
    command(CommandKind::Play, ":play", Takes::OptionalGame, "play a game, move by move"),
    command(CommandKind::Load, ":load", Takes::File, "run a script and keep its names"),
    command(CommandKind::Reload, ":reload", Takes::Nothing, "start afresh from the loaded files"),
    command(CommandKind::Save, ":save", Takes::File, "write the session as a script"),
    command(CommandKind::Reset, ":reset", Takes::Nothing, "forget every name and loaded file"),
    command(CommandKind::Quit, ":quit", Takes::Nothing, "leave, as Ctrl-D does"),
];

impl Command {
    /// The command with this name, or the only one that starts so.
    pub fn named(name: &str) -> Option<&'static Command> {
        let mut matches = COMMANDS.iter().filter(|command| command.name.starts_with(name));
        matches.next().filter(|_| matches.next().is_none())
    }

    pub fn usage(&self) -> String {
        let argument = match self.takes {
            Takes::Nothing => "",
            Takes::OptionalName => " [NAME]",
            Takes::OptionalGame => " [GAME]",
            Takes::File => " FILE",
        };
        format!("{}{argument}", self.name)
    }
}

pub(super) fn is_command(line: &str) -> bool {
    line.trim_start().starts_with(':')
}

/// One typed command, with the text that its errors quote.
pub(super) struct TypedCommand {
    source: Arc<Source>,
    name: Range<usize>,
    argument: Range<usize>,
}

impl TypedCommand {
    pub fn new(entry_name: &str, line: &str) -> Self {
        let text = line.trim_end();
        let start = text.len() - text.trim_start().len();
        let name_end = text[start..].find(char::is_whitespace).map_or(text.len(), |length| start + length);
        let argument = text.len() - text[name_end..].trim_start().len()..text.len();
        // No session has this many sources, so the id is free.
        let source = Source::new(SourceId(u32::MAX), entry_name, text);
        Self { source: Arc::new(source), name: start..name_end, argument }
    }

    /// What the command asks for, once its name and argument are found to fit.
    pub fn action(&self) -> Result<CommandKind, Diagnostic> {
        let name = &self.source.text[self.name.clone()];
        let Some(command) = Command::named(name) else {
            return Err(self.blame(unknown(name), self.name.clone(), "not a command"));
        };
        let (problem, range, label) = match (command.takes, self.argument().is_empty()) {
            (Takes::File, true) => ("needs a file", self.name.clone(), "no file follows"),
            (Takes::Nothing, false) => ("takes nothing after it", self.argument.clone(), "extra"),
            _ => return Ok(command.action),
        };
        let error = Diagnostic::new(Code::Arguments, format!("`{}` {problem}", command.name))
            .with_help(format!("write `{}`", command.usage()));
        Err(self.blame(error, range, label))
    }

    /// The rest of the line, without any quotes round it.
    pub fn argument(&self) -> &str {
        let text = &self.source.text[self.argument.clone()];
        let unquoted = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
        unquoted('"').or_else(|| unquoted('\'')).unwrap_or(text)
    }

    /// Places an error at the argument.
    pub fn blame_argument(&self, error: Diagnostic, label: &str) -> Diagnostic {
        self.blame(error, self.argument.clone(), label)
    }

    fn blame(&self, error: Diagnostic, range: Range<usize>, label: &str) -> Diagnostic {
        let mut error = error.label(Span::new(self.source.id, range), label);
        error.0.sources.push(self.source.clone());
        error
    }
}

fn unknown(name: &str) -> Diagnostic {
    let names = || COMMANDS.iter().map(|command| command.name);
    let longer: Vec<&str> = names().filter(|full| full.starts_with(name)).collect();
    let nearest = if name == ":exit" { Some(":quit") } else { words::nearest(name, names()) };
    let help = match nearest {
        _ if !longer.is_empty() => format!("did you mean {}?", words::names(longer, "or")),
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("the commands are {}", words::names(names(), "and")),
    };
    Diagnostic::new(Code::SyntaxUnexpected, format!("there is no command `{}`", words::excerpt(name)))
        .with_help(help)
}
