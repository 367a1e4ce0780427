//! What a solved game can say, whichever way it is solved.

use std::sync::Arc;

use super::Ending;
use super::chain::ordered::OrderedChain;
use super::chain::{Amount, Reward};
use super::compensated::CompensatedSum;
use super::linear::{Equations, exact, floating};
use super::transient::FirstPassage;
use crate::budget::Budget;
use crate::number::Number;
use crate::solve::{Error, Imprecision};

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

    /// Floats keep their digits, however many they are.
    pub fn sum<'a>(self, terms: impl Iterator<Item = &'a Number>, budget: &Budget) -> Result<Number, Error> {
        let (mut fractions, mut floats) = (Number::ZERO, CompensatedSum::default());
        for (step, term) in terms.enumerate() {
            budget.check_at(if term.is_long() { usize::MAX } else { step })?;
            match self {
                Self::Floating => floats.add(term.to_f64()),
                Self::Exact => fractions = fractions.add(term)?,
            }
        }
        if self == Self::Exact { Ok(fractions) } else { floats.to_number() }
    }

    pub fn equations(self, chain: Arc<OrderedChain>) -> Box<dyn Equations> {
        match self {
            Self::Floating => floating::equations(chain),
            Self::Exact => exact::equations(chain),
        }
    }
}

/// Results with their chances. `None` is endless play.
pub(crate) type Endings = Vec<(Option<Ending>, Number)>;

/// A game with its strategies fixed, ready for questions. Nothing is worked out before it is asked, or twice.
/// Except in `mean_without_chain`, each `reward` is one of `Reward::COUNTS`.
pub(crate) trait Analysis: Send + Sync {
    /// Each result that is possible, however unlikely, once.
    fn endings(&self, budget: &Budget) -> Result<Endings, Error>;

    /// Decided from the graph of the game, never from numbers.
    fn may_be_endless(&self, budget: &Budget) -> Result<bool, Error>;

    /// The least and the greatest count with which play can finish, or `None` if it cannot.
    fn support(&self, reward: Reward, budget: &Budget) -> Result<Option<Support>, Error>;

    /// Every count with which play can finish, ascending. Only asked if there is a greatest.
    fn possible_counts(&self, reward: Reward, budget: &Budget) -> Result<Vec<u64>, Error>;

    /// As in `Equations`.
    fn try_finish_chance(&self, budget: &Budget) -> Result<Option<Number>, Error>;
    fn mean(&self, reward: Reward, budget: &Budget) -> Result<Number, Error>;
    fn variance(&self, reward: Reward, budget: &Budget) -> Result<Number, Error>;

    /// For a caller that cannot do without it.
    fn finish_chance(&self, budget: &Budget) -> Result<Number, Error> {
        self.try_finish_chance(budget)?.ok_or(Imprecision::Unverified.into())
    }

    /// As in `Shortcut`.
    fn mean_without_chain(&self, _: Reward, _start: &Amount, _: &Budget) -> Result<Option<Number>, Error> {
        Ok(None)
    }

    /// The chain of the game, if it is solved as one. A model with tallies always is.
    fn chain(&self, _budget: &Budget) -> Result<Option<Arc<OrderedChain>>, Error> {
        Ok(None)
    }

    /// The chance of each total of `reward`, before its first step.
    fn first_passage(&self, reward: Reward, budget: &Budget) -> Result<Box<dyn FirstPassage>, Error>;

    /// An upper bound on the chance of finishing with `count` or less, found without taking steps.
    fn most_finishing_within(&self, reward: Reward, count: u64, budget: &Budget) -> Result<f64, Error>;
}

/// Answers about a game whose chain may be too large to list. Each is `None` or `false` if it takes the chain.
pub(crate) trait Shortcut: Send + Sync {
    fn surely_ends(&self, budget: &Budget) -> Result<bool, Error>;

    /// As in `Analysis`.
    fn endings(&self, budget: &Budget) -> Result<Option<Endings>, Error>;

    /// That of `start` plus all that is earned of `reward`, which may be a tally.
    fn mean(&self, reward: Reward, start: &Amount, budget: &Budget) -> Result<Option<Number>, Error>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Support {
    pub least: u64,
    /// `None` if there is no bound.
    pub greatest: Option<u64>,
}
