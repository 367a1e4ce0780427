//! A game that people play move by move, as each kind of game offers it to a front end.

use crate::budget::Budget;
use crate::value::{Fault, Value};

/// Starts a match of a game. The `humans` are players as a script names them, and the last argument is the seed.
pub(crate) type Begin = fn(&Value, &[Value], u64) -> Result<Box<dyn Match>, Fault>;

pub(crate) trait Match: Send {
    /// Plays on by one move at most. After an error the match is over.
    fn next(&mut self, budget: &Budget) -> Result<Event, Fault>;

    /// Answers the latest prompt with one of its moves, which `next` then makes.
    fn choose(&mut self, index: usize);

    /// Goes back to the prompt before the latest, if there is one.
    fn undo(&mut self) -> bool;

    /// What there is to know about the moves of the latest prompt, as the values of a `show`.
    fn hint(&self, budget: &Budget) -> Result<Vec<Value>, Fault>;

    fn position(&self) -> Result<Position, Fault>;

    /// The query that plays the same game again, such as `play(dice: [3, 6])`, if there is one.
    fn replay(&self, budget: &Budget) -> Result<Option<String>, Fault>;
}

/// Each player or thing on the table, and how it stands.
pub(crate) type Position = Vec<(String, String)>;

pub(crate) enum Event<E = Fault> {
    /// What has happened, in a sentence.
    Told(String),
    /// Why best play was not found. The next prompt offers a way on.
    Unsolved(E),
    Asks(Prompt),
    /// The result, in a sentence.
    Over(String),
}

pub(crate) struct Prompt {
    /// Who is asked.
    pub player: String,
    pub question: String,
    /// At least one.
    pub moves: Vec<String>,
}
