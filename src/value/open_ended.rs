//! The outcomes of play that may not end, whether solved or simulated.

use super::{Distribution, Fault, Finite, Value};
use crate::budget::Budget;
use crate::number::Number;

pub(crate) struct OpenEnded {
    /// Ends with `endless`, if that is possible.
    listed: Finite,
    /// For questions about size, in which endless play among numbers counts as `infinity`.
    ordered: Finite,
    /// The outcome that stands for endless play.
    endless: Value,
    may_be_endless: bool,
}

impl OpenEnded {
    pub fn new(listed: Finite, endless: Value, may_be_endless: bool) -> Result<Self, Fault> {
        let ordered = match may_be_endless && listed.numeric_count() + 1 == listed.list().len() {
            true => listed.with_last(Number::INFINITY.into())?,
            false => listed.clone(),
        };
        Ok(Self { listed, ordered, endless, may_be_endless })
    }

    /// A distribution of the same subject, in which play surely ends with one of `outcomes`.
    pub fn with_only(&self, outcomes: Finite) -> Result<Self, Fault> {
        Self::new(outcomes, self.endless.clone(), false)
    }

    pub fn listed(&self) -> &Finite {
        &self.listed
    }

    pub fn ordered(&self) -> &Finite {
        &self.ordered
    }

    pub fn may_be_endless(&self) -> bool {
        self.may_be_endless
    }

    /// Each outcome of finished play, with its weight.
    pub fn finished(&self) -> impl ExactSizeIterator<Item = (Value, Number)> {
        let count = self.listed.list().len() - usize::from(self.may_be_endless);
        (0..count).map(|index| (self.listed.list().at(index), self.listed.weight(index).clone()))
    }

    /// Gives 0, and no error about kinds, for `"unfinished"` where all plays finish and for any outcome where none does.
    pub fn chance(&self, outcome: &Value, budget: &Budget) -> Result<Number, Fault> {
        let is_impossible = match self.endless.as_text() {
            Some(word) if outcome.as_text() == Some(word) => !self.may_be_endless,
            Some(_) => self.finished().len() == 0,
            None => false,
        };
        if is_impossible {
            Ok(Number::ZERO.divide(self.listed.total())?)
        } else {
            self.listed.chance(outcome, budget)
        }
    }

    pub fn min(&self, budget: &Budget) -> Result<Value, Fault> {
        self.ordered.min(budget).map(|outcome| self.named(outcome))
    }

    pub fn max(&self, budget: &Budget) -> Result<Value, Fault> {
        self.ordered.max(budget).map(|outcome| self.named(outcome))
    }

    pub fn quantile(&self, share: &Number, budget: &Budget) -> Result<Value, Fault> {
        self.ordered.quantile(share, budget).map(|outcome| self.named(outcome))
    }

    fn named(&self, outcome: Value) -> Value {
        if outcome.as_number().is_some_and(Number::is_infinite) { self.endless.clone() } else { outcome }
    }
}
