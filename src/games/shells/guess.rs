//! Shows a person the actions of a shell game, and asks where the ball is.

use super::action::ShellAction;
use super::deduction::Shells;
use super::queries::over_shells;
use crate::budget::Budget;
use crate::eval::declaration::Declared;
use crate::eval::declaration::interactive::{Event, Match, Position, Prompt};
use crate::solve::random::Stream;
use crate::value::{Fault, FaultKind, Total, Value};
use crate::words;

/// Each shell is a move to choose from.
const MOST_SHELLS: usize = 1000;

struct Guess {
    game: Value,
    seed: u64,
    /// How many sentences have been told: one for the start, and then one for each action.
    told: usize,
    guessed: Option<i64>,
}

pub(super) fn begin(game: &Value, humans: &[Value], seed: u64) -> Result<Box<dyn Match>, Fault> {
    let guess = Guess { game: game.clone(), seed, told: 0, guessed: None };
    if !humans.is_empty() {
        return Err(Fault::bad_value(
            "a shell game has no players to name",
            "name none, and the guess is yours",
        ));
    }
    if guess.shells().count > MOST_SHELLS {
        let message = format!("a game with more than {MOST_SHELLS} shells cannot be played");
        return Err(Fault::new(FaultKind::Size, message).with_help("ask for its `.odds` in a script"));
    }
    Ok(Box::new(guess))
}

impl Guess {
    fn shells(&self) -> &Shells {
        self.game.as_object::<Declared>().expect("a kind of game begins its own").game()
    }
}

fn sentence(action: &ShellAction) -> String {
    match action {
        ShellAction::Swap(a, b) => format!("Shells {a} and {b} change places."),
        ShellAction::Ball(shell) => format!("Shell {shell} is lifted, and the ball is there."),
        ShellAction::Empty(shell) => format!("Shell {shell} is lifted, and is empty."),
        ShellAction::Shuffle(shells) => {
            format!("Shells {} are mixed out of sight.", words::series(shells.iter(), "and"))
        }
    }
}

impl Match for Guess {
    fn next(&mut self, budget: &Budget) -> Result<Event, Fault> {
        budget.check()?;
        let Shells { count, actions, candidates } = self.shells();
        let told = match (self.told.checked_sub(1).map(|at| actions.get(at)), self.guessed) {
            (None, _) => format!("A ball lies under one of {count} shells."),
            (Some(Some(action)), _) => sentence(action),
            (Some(None), None) => {
                let moves = (1..=*count).map(|shell| shell.to_string()).collect();
                return Ok(Event::Asks(Prompt {
                    player: "shell".into(),
                    question: "Where is the ball?".into(),
                    moves,
                }));
            }
            (Some(None), Some(guessed)) => {
                // Where what was seen leaves a doubt, the seed settles it.
                let odds = self.shells().odds(budget)?;
                let weights = (0..odds.list().len()).map(|index| odds.weight(index).clone());
                let die = Total::weighted(odds.list().iter().zip(weights), budget)?;
                let odds = die.faces();
                let ball = odds.list().at(Stream::of_dice(self.seed).face(odds.weights(), budget)?);
                let doubt = match candidates.iter().nth(1) {
                    Some(_) => format!(
                        " By what you saw, it could have been under {}.",
                        words::series(candidates.iter(), "or")
                    ),
                    None => String::new(),
                };
                let verdict = if ball.as_i64() == Some(guessed) { "win" } else { "lose" };
                return Ok(Event::Over(format!("The ball is under shell {ball}.{doubt} You {verdict}.")));
            }
        };
        self.told += 1;
        Ok(Event::Told(told))
    }

    fn choose(&mut self, index: usize) {
        self.guessed = Some(index as i64 + 1);
    }

    fn undo(&mut self) -> bool {
        self.guessed.take().is_some()
    }

    fn hint(&self, budget: &Budget) -> Result<Vec<Value>, Fault> {
        Ok(vec![Value::text("The chance of each shell:"), over_shells(self.shells().odds(budget)?)])
    }

    fn position(&self) -> Result<Position, Fault> {
        Ok(vec![])
    }

    fn replay(&self, _: &Budget) -> Result<Option<String>, Fault> {
        Ok(None)
    }
}
