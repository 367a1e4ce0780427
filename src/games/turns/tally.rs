//! A tally at the end of a game, as the distribution that scripts ask.

use std::sync::Arc;

use dashu_base::Sign;

use super::unbounded_tally::UnboundedTally;
use super::{FinalDistribution, UNFINISHED};
use crate::budget::Budget;
use crate::number::Number;
use crate::solve::Error;
use crate::solve::memo::Memo;
use crate::solve::tally::TallyTotal;
use crate::value::{Distribution, Fault, List, Listing, Value};

/// Its moments and its extremes are found without listing its values.
pub(crate) struct FinalTally {
    total: Arc<TallyTotal>,
    /// Whether only the plays that finish are counted.
    only_finished: bool,
    values: Memo<Values>,
}

/// What answers the other queries.
enum Values {
    Bounded(Arc<dyn Distribution>),
    Unbounded(UnboundedTally),
}

/// Implements queries by asking the `Values`.
macro_rules! ask_the_values {
    ($($query:ident($($name:ident: $kind:ty)?) -> $result:ty),*) => {$(
        fn $query(&self, $($name: &$kind,)? budget: &Budget) -> Result<$result, Fault> {
            match self.values(budget)? {
                Values::Bounded(values) => values.$query($($name,)? budget),
                Values::Unbounded(values) => values.$query($($name,)? budget),
            }
        }
    )*};
}

impl FinalTally {
    pub fn new(total: TallyTotal) -> Self {
        Self { total: Arc::new(total), only_finished: false, values: Memo::default() }
    }

    fn values(&self, budget: &Budget) -> Result<&Values, Fault> {
        self.values.get_or_try(|| {
            let Self { total, only_finished, .. } = self;
            Ok(match total.all_chances(budget)? {
                Some(chances) => {
                    Values::Bounded(FinalDistribution::of_totals(chances, total, *only_finished, budget)?)
                }
                None => Values::Unbounded(UnboundedTally::new(total.clone(), *only_finished)),
            })
        })
    }

    fn may_be_endless(&self, budget: &Budget) -> Result<bool, Fault> {
        Ok(!self.only_finished && self.total.analysis.may_be_endless(budget)?)
    }

    fn need_an_end(&self, budget: &Budget) -> Result<&TallyTotal, Fault> {
        if self.may_be_endless(budget)? {
            return Err(match self.total.can_finish(budget)? {
                true => Fault::bad_value(
                    "this game may go on for ever, and its tallies then have no final value",
                    "ask about the games that end, as in `.finished.mean`",
                ),
                false => Fault::bad_value(
                    "this game never ends, so its tallies have no final value",
                    "give it an ending, or ask how they stand on the way, as in `after_turns(10, …)`",
                ),
            });
        }
        Ok(&self.total)
    }

    fn extreme(&self, sign: Sign, budget: &Budget) -> Result<Value, Fault> {
        if !self.total.can_finish(budget)? || sign == Sign::Positive && self.may_be_endless(budget)? {
            return Ok(Value::text(UNFINISHED));
        }
        let unbounded =
            Number::Approximate(if sign == Sign::Positive { f64::INFINITY } else { f64::NEG_INFINITY });
        Ok(self.total.extreme(sign, budget)?.map_or(unbounded, |extreme| extreme.number().clone()).into())
    }
}

impl Distribution for FinalTally {
    fn subject(&self) -> &str {
        "final"
    }

    ask_the_values! {
        chance(outcome: Value) -> Number,
        at_most(bound: Number) -> Number,
        at_least(bound: Number) -> Number,
        mode() -> Value,
        outcomes() -> List,
        listing() -> Listing
    }

    fn mean(&self, budget: &Budget) -> Result<Number, Fault> {
        Ok(self.need_an_end(budget)?.mean(budget)?)
    }

    fn variance(&self, budget: &Budget) -> Result<Number, Fault> {
        Ok(self.need_an_end(budget)?.variance(budget)?)
    }

    fn min(&self, budget: &Budget) -> Result<Value, Fault> {
        self.extreme(Sign::Negative, budget)
    }

    fn max(&self, budget: &Budget) -> Result<Value, Fault> {
        self.extreme(Sign::Positive, budget)
    }

    fn quantile(&self, share: &Number, budget: &Budget) -> Result<Value, Fault> {
        if share.is_zero() || share.total_cmp(&Number::ONE).is_ge() {
            return self.extreme(if share.is_zero() { Sign::Negative } else { Sign::Positive }, budget);
        }
        match self.values(budget)? {
            Values::Bounded(values) => values.quantile(share, budget),
            Values::Unbounded(values) => values.quantile(share, budget),
        }
    }

    fn finished(&self, budget: &Budget) -> Result<Option<Arc<dyn Distribution>>, Fault> {
        if !self.may_be_endless(budget)? {
            return Ok(None);
        }
        if !self.total.can_finish(budget)? {
            return Err(Error::NeverFinishes.into());
        }
        Ok(Some(Arc::new(Self { total: self.total.clone(), only_finished: true, values: Memo::default() })))
    }
}
