//! What a solved game can say, whichever way it is solved.

use std::sync::Arc;

use super::chain::Counter;
use super::chain::settle::Settled;
use super::{Ending, exact, floating};
use crate::budget::Budget;
use crate::number::Number;
use crate::solve::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precision {
    /// Each answer is within 1e-10 × max(1, size) of the truth, or is `Error::Imprecise`.
    Floating,
    Exact,
}

impl Precision {
    pub fn zero(self) -> Number {
        if self == Self::Exact { Number::ZERO } else { Number::Approximate(0.0) }
    }

    pub fn one(self) -> Number {
        if self == Self::Exact { Number::ONE } else { Number::Approximate(1.0) }
    }

    pub fn equations(self, chain: Arc<Settled>) -> Box<dyn Equations> {
        match self {
            Self::Floating => floating::equations(chain),
            Self::Exact => exact::equations(chain),
        }
    }
}

/// The equations of a settled chain, in floating point or in fractions. Work that several answers share is done once.
pub(crate) trait Equations: Send + Sync {
    /// The chance of each end, the endless one included.
    fn end_chances(&self, budget: &Budget) -> Result<Vec<Number>, Error>;

    /// The same, as nearly as can be had, for chances that will be multiplied by large numbers. With them comes
    /// the most by which they are off in all, besides each one's rounding to a float.
    fn fine_end_chances(&self, budget: &Budget) -> Result<(Vec<Number>, f64), Error> {
        Ok((self.end_chances(budget)?, 0.0))
    }

    /// How often play is expected to be in each state.
    fn visits(&self, budget: &Budget) -> Result<Vec<Number>, Error>;

    /// The chance that play finishes, accurate relative to its own size as far down as floats go.
    fn finish_chance(&self, budget: &Budget) -> Result<Number, Error>;

    /// Given that play finishes, which it must be able to.
    fn mean(&self, counter: Counter, budget: &Budget) -> Result<Number, Error>;

    /// Given that play finishes, which it must be able to.
    fn variance(&self, counter: Counter, budget: &Budget) -> Result<Number, Error>;
}

/// A game with its strategies fixed, ready for questions. Nothing is worked out before it is asked, or twice.
pub(crate) trait Model: Send + Sync {
    /// Each result that is possible, however unlikely, once, with its chance. `None` is endless play.
    fn endings(&self, budget: &Budget) -> Result<Vec<(Option<Ending>, Number)>, Error>;

    /// Decided from the graph of the game, never from numbers.
    fn may_be_endless(&self, budget: &Budget) -> Result<bool, Error>;

    /// The least and the greatest count with which play can finish, or `None` if it cannot.
    fn reach(&self, counter: Counter, budget: &Budget) -> Result<Option<Reach>, Error>;

    /// Every count with which play can finish, ascending. Only asked if there is a greatest.
    fn possible_counts(&self, counter: Counter, budget: &Budget) -> Result<Vec<u64>, Error>;

    /// As in `Equations`.
    fn finish_chance(&self, budget: &Budget) -> Result<Number, Error>;
    fn mean(&self, counter: Counter, budget: &Budget) -> Result<Number, Error>;
    fn variance(&self, counter: Counter, budget: &Budget) -> Result<Number, Error>;

    /// A clock that stands before count 0.
    fn clock(&self, counter: Counter, budget: &Budget) -> Result<Box<dyn Clock>, Error>;

    /// An upper bound on the chance of finishing with `count` or less, found without a clock.
    fn most_finishing_within(&self, counter: Counter, count: u64, budget: &Budget) -> Result<f64, Error>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reach {
    pub least: u64,
    /// `None` if there is no bound.
    pub greatest: Option<u64>,
}

/// Follows all plays at once, one count at a time.
pub(crate) trait Clock: Send {
    /// Moves to the next count, the first being 0. After an error the clock must not be used again.
    fn tick(&mut self, budget: &Budget) -> Result<Tick, Error>;

    /// About how many floating products all ticks so far have cost, so that a chart is not waited for too long.
    fn work(&self) -> u64 {
        0
    }
}

pub(crate) struct Tick {
    /// The chance that play finishes with exactly this count.
    pub finishing: Number,
    /// The chance of play that goes on past this count and can still finish.
    pub remaining: Number,
}
