//! Who wins, as a distribution that knows the players.

use std::sync::Arc;

use super::seats::{OTHER_OUTCOMES, Seats};
use crate::budget::Budget;
use crate::number::Number;
use crate::value::{Distribution, Fault, List, Listing, Value};
use crate::words;

/// Checks the name in a question before anything is solved, and passes it on as that player was declared.
pub(super) struct Winner {
    seats: Seats,
    /// Over texts, with a chance of 0 for any that is not among its outcomes.
    results: Arc<dyn Distribution>,
}

impl Winner {
    pub fn new(seats: &Seats, results: Arc<dyn Distribution>) -> Self {
        Self { seats: seats.clone(), results }
    }

    /// The player or other result that `outcome` names.
    fn as_declared(&self, outcome: &Value) -> Result<Value, Fault> {
        let Some(text) = outcome.as_text() else {
            let message = format!("a winner is a name, not {}", outcome.kind());
            let help = format!("ask for {}", self.asking_for_a_player());
            return Err(Fault::wrong_type(message, help).of_operand(1));
        };
        match self.seats.find(outcome) {
            Some(seat) => Ok(self.seats.name(seat)),
            None if OTHER_OUTCOMES.contains(&text.as_str()) => Ok(outcome.clone()),
            None => {
                let help = match words::nearest(text, OTHER_OUTCOMES) {
                    Some(result) => format!("did you mean `\"{result}\"`?"),
                    None => self.seats.hint(outcome),
                };
                Err(Fault::bad_value(format!("no player is called {}", outcome.brief()), help).of_operand(1))
            }
        }
    }

    fn asking_for_a_player(&self) -> String {
        format!("`.chance({})`", self.seats.name(0).brief())
    }

    fn needs_numbers<T>(&self) -> Result<T, Fault> {
        let help = format!("ask for {}, `.mode` or `.outcomes`", self.asking_for_a_player());
        Err(Fault::wrong_type("this question needs outcomes that are numbers, but a winner is a name", help))
    }
}

impl Distribution for Winner {
    fn subject(&self) -> &str {
        "winner"
    }

    fn is_deferred(&self) -> bool {
        self.results.is_deferred()
    }

    fn check_outcome(&self, outcome: &Value) -> Result<(), Fault> {
        self.as_declared(outcome).map(drop)
    }

    fn check_numeric(&self) -> Result<(), Fault> {
        self.needs_numbers()
    }

    fn chance(&self, outcome: &Value, budget: &Budget) -> Result<Number, Fault> {
        self.results.chance(&self.as_declared(outcome)?, budget)
    }

    fn at_most(&self, _: &Number, _: &Budget) -> Result<Number, Fault> {
        self.needs_numbers()
    }

    fn at_least(&self, _: &Number, _: &Budget) -> Result<Number, Fault> {
        self.needs_numbers()
    }

    fn mean(&self, _: &Budget) -> Result<Number, Fault> {
        self.needs_numbers()
    }

    fn variance(&self, _: &Budget) -> Result<Number, Fault> {
        self.needs_numbers()
    }

    fn min(&self, _: &Budget) -> Result<Value, Fault> {
        self.needs_numbers()
    }

    fn max(&self, _: &Budget) -> Result<Value, Fault> {
        self.needs_numbers()
    }

    fn mode(&self, budget: &Budget) -> Result<Value, Fault> {
        self.results.mode(budget)
    }

    fn quantile(&self, _: &Number, _: &Budget) -> Result<Value, Fault> {
        self.needs_numbers()
    }

    fn outcomes(&self, budget: &Budget) -> Result<List, Fault> {
        self.results.outcomes(budget)
    }

    fn finished(&self, budget: &Budget) -> Result<Option<Arc<dyn Distribution>>, Fault> {
        Ok(self.results.finished(budget)?.map(|results| Arc::new(Self::new(&self.seats, results)) as _))
    }

    fn listing(&self, budget: &Budget) -> Result<Listing, Fault> {
        self.results.listing(budget)
    }
}
