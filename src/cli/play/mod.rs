//! `croupier play`, and `:play` in the REPL: a match at a terminal or on a pipe.

mod answer;
mod input;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use clap::ValueHint;

use self::answer::Answer;
use self::input::Keyboard;
use super::console::Console;
use super::files::Input;
use super::supervise::supervise;
use super::watchdog::INTERRUPTED;
use super::{Options, Status, Terminal, terminal};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::host::Host;
use crate::play::{self, Event, OpenMatch, Prompt};
use crate::report::escape_controls;
use crate::report::table::{TextCell, aligned};
use crate::session::Session;
use crate::words;

#[derive(Clone, clap::Args)]
pub(super) struct Arguments {
    /// The script that declares the game
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// Its name, or an expression such as 'pig.with(goal: 20)' [default: the script's only game]
    game: Option<String>,
    /// The players who are people, by name or by seat [default: the one who starts]
    #[arg(long, value_name = "PLAYER", value_delimiter = ',')]
    human: Vec<String>,
}

pub(super) fn run(options: &Options, arguments: &Arguments) -> Status {
    let mut terminal = options.terminal();
    if arguments.file == Path::new("-") {
        terminal.complain("the moves come from standard input, so the script cannot", "save it as a file");
        return Status::Usage;
    }
    let mut session = options.session();
    session.budget_mut().interrupted = Arc::default();
    let (console, arguments, budget) =
        (options.console(&mut session), arguments.clone(), session.budget().clone());
    let opened = supervise(&budget, move || {
        Input::read(&arguments.file).map(|input| open(session, &arguments, input, console))
    });
    let open_match = match opened {
        Ok(Ok(open_match)) => open_match,
        Ok(Err(unreadable)) => return terminal.fail(&unreadable).max(Status::Usage),
        Err(stop) => Err(stop.into()),
    };
    match open_match.and_then(|open_match| play(options, open_match)) {
        Ok(()) => Status::Success,
        // Such an error lies in the command line, and not in any script.
        Err(error) if error.0.labels.is_empty() && (error.is(Code::Arguments) || error.is(Code::Value)) => {
            terminal.fail(&error).max(Status::Usage)
        }
        Err(error) => terminal.fail(&error),
    }
}

fn open(
    mut session: Session,
    Arguments { file, game, human }: &Arguments,
    input: Input,
    mut console: Console,
) -> Result<OpenMatch> {
    let mut script = input.parse(&mut session).map_err(Diagnostic::first)?;
    let (command, declared) = (format!("croupier play {}", file.display()), play::declared_in(&script));
    let own = || (!declared.is_empty()).then(|| play::only_game(declared.clone(), &command));
    let game = game.clone().map(Ok).or_else(own).transpose()?;
    play::keep_definitions(&mut script, game.as_deref());
    session.execute(&script, &mut console)?;
    let game = game.map_or_else(|| play::only_game(session.games(), &command), Ok)?;
    // The session has only what `game` names, so it cannot tell what else was meant.
    let is_other = session.games().is_empty() && !declared.is_empty();
    OpenMatch::new(session, &game, human, &mut console).map_err(|error| {
        if is_other && (error.is(Code::UnknownName) || error.is(Code::Type)) {
            return error.with_help(format!("give a game of the script: {}", words::names(&declared, "or")));
        }
        error
    })
}

/// What follows `:play` in the REPL: a game, and perhaps `--human` with players.
pub(super) fn open_in(session: Session, argument: &str, host: &mut dyn Host) -> Result<OpenMatch> {
    let mut parts = argument.split("--human");
    let game = parts.next().map(str::trim).filter(|game| !game.is_empty()).map(String::from);
    let humans =
        parts.flat_map(|names| names.split(',')).map(|name| name.trim_matches([' ', '=', '"', '\'']).into());
    let game = game.map_or_else(|| play::only_game(session.games(), ":play"), Ok)?;
    OpenMatch::new(session, &game, &Vec::from_iter(humans), host)
}

/// Plays until the game is over or is left, and then prints how to replay it, even after an error.
pub(super) fn play(options: &Options, open_match: OpenMatch) -> Result<()> {
    let (terminal, budget) = (options.terminal(), options.session().budget().clone());
    let (at_terminal, open_match) = (io::stdin().is_terminal(), Some(open_match));
    let mut front =
        Front { options, terminal, budget, open_match, at_terminal, keyboard: Keyboard::new(at_terminal) };
    let outcome = front.play();
    if let Some(replay) = front.open_match.as_ref().map_or(Ok(None), OpenMatch::replay)? {
        front.say(&format!("To replay it, where the game is declared:\n{replay}"))?;
    }
    outcome
}

struct Front<'a> {
    options: &'a Options,
    terminal: Terminal,
    budget: Budget,
    /// It is lost with work that cannot be stopped.
    open_match: Option<OpenMatch>,
    at_terminal: bool,
    keyboard: Keyboard,
}

impl Front<'_> {
    fn open_match(&mut self) -> &mut OpenMatch {
        self.open_match.as_mut().expect("play ends when the match is lost")
    }

    /// The clock runs from one question to the next, so that it also ends a game in which no person moves.
    fn start_clock(&mut self) {
        self.budget.start_clock(self.options.timeout());
    }

    /// Does something that may take long.
    fn work<T: Send + 'static>(&mut self, work: fn(&mut OpenMatch, &Budget) -> T) -> Result<T> {
        self.budget.interrupted = Arc::new(INTERRUPTED.load(Ordering::Relaxed).into());
        let (mut open_match, budget) = (self.open_match.take(), self.budget.clone());
        let (outcome, open_match) =
            supervise(&self.budget, move || (open_match.as_mut().map(|it| work(it, &budget)), open_match))?;
        self.open_match = open_match;
        Ok(outcome.expect("play ends when the match is lost"))
    }

    fn play(&mut self) -> Result<()> {
        self.say("Answer by number or by name, or type hint, undo or quit.")?;
        self.start_clock();
        loop {
            match self.work(OpenMatch::next)?? {
                Event::Told(sentence) => self.say(&sentence)?,
                Event::Unsolved(error) => self.go_on_after(error)?,
                Event::Asks(prompt) if self.ask(&prompt)? => {}
                Event::Asks(_) => {
                    return self.say("The game is unfinished. In a replay, the strategies go on from here.");
                }
                Event::Over(sentence) => return self.show_position().and_then(|()| self.say(&sentence)),
            }
        }
    }

    /// Asks until there is a move or it is taken back. Says `false` if the person leaves.
    fn ask(&mut self, prompt: &Prompt) -> Result<bool> {
        self.show_position()?;
        self.say(&format!("{}\n{}", prompt.question, answer::menu(&prompt.moves, terminal::output_width())))?;
        loop {
            self.terminal.flush().map_err(|error| terminal::unwritable(&error))?;
            let sign = format!("{}> ", escape_controls(&prompt.player));
            let Some(entry) = self.keyboard.read(&sign, &prompt.moves)? else { return Ok(false) };
            self.start_clock();
            if !self.at_terminal {
                self.say(format!("{sign}{entry}").trim_end())?;
            }
            match answer::read(&entry, &prompt.moves) {
                Ok(Answer::Move(index)) => break self.open_match().choose(index),
                Ok(Answer::Undo) if self.open_match().undo() => {
                    break self.say("The last move is taken back.")?;
                }
                Ok(Answer::Undo) => self.say("There is no move to take back.")?,
                Ok(Answer::Hint) => match self.work(|open_match, budget| open_match.hint(budget))? {
                    Ok(hint) => self.say(&hint.text(terminal::output_width()))?,
                    Err(error) => self.go_on_after(error)?,
                },
                Ok(Answer::Quit) => return Ok(false),
                Err(advice) => self.say(&advice)?,
            }
        }
        Ok(true)
    }

    /// Reports why solving has stopped. At a terminal, Ctrl-C stops no more than that.
    fn go_on_after(&mut self, error: Diagnostic) -> Result<()> {
        if !self.at_terminal && error.is(Code::Interrupted) {
            return Err(error);
        }
        INTERRUPTED.store(false, Ordering::Relaxed);
        self.terminal.report(&error);
        self.start_clock();
        Ok(())
    }

    fn show_position(&mut self) -> Result<()> {
        let row = |(what, how): &(String, String)| ["", what, how].map(TextCell::left).into();
        let rows: Vec<Vec<TextCell>> = self.open_match().position()?.iter().map(row).collect();
        self.say("")?;
        aligned(&rows).iter().try_for_each(|line| self.say(line))
    }

    fn say(&mut self, text: &str) -> Result<()> {
        self.terminal
            .print(&format!("{}\n", escape_controls(text)))
            .map_err(|error| terminal::unwritable(&error))
    }
}
