//! A game's `rolls` or `turns` as the distribution that scripts ask, in which endless play counts as `infinity`.

use std::sync::Arc;

use crate::budget::Budget;
use crate::number::{Number, NumberError};
use crate::solve::chain::Reward;
use crate::solve::lengths::Lengths;
use crate::value::{Distribution, Fault, FaultKind, Finite, List, Listing, Tail, Value, compare};

/// The query that gives the total of `reward`.
pub(super) fn name_of(reward: Reward) -> &'static str {
    ["rolls", "turns"][reward.index()]
}

impl Distribution for Lengths {
    fn subject(&self) -> &str {
        name_of(self.reward)
    }

    fn chance(&self, outcome: &Value, budget: &Budget) -> Result<Number, Fault> {
        let Some(number) = outcome.as_number() else {
            let message = format!("each outcome here is a number, not {}", outcome.kind());
            let help = "ask about a count, such as `20`; endless play counts as `infinity`";
            return Err(Fault::wrong_type(message, help).of_operand(1));
        };
        if !number.is_exact() && !number.is_infinite() {
            let message = "an approximate number is never known to be exactly a count";
            let fault = Fault::new(FaultKind::Approximate, message).with_help("`round` it first");
            return Err(fault.of_operand(1));
        }
        Ok(self.chance(number, budget)?)
    }

    fn at_most(&self, bound: &Number, budget: &Budget) -> Result<Number, Fault> {
        Ok(self.at_most(&whole_bound(bound, Number::floor)?, budget)?)
    }

    fn at_least(&self, bound: &Number, budget: &Budget) -> Result<Number, Fault> {
        Ok(self.at_least(&whole_bound(bound, Number::ceil)?, budget)?)
    }

    fn mean(&self, budget: &Budget) -> Result<Number, Fault> {
        Ok(self.mean(budget)?)
    }

    fn variance(&self, budget: &Budget) -> Result<Number, Fault> {
        Ok(self.variance(budget)?)
    }

    fn min(&self, budget: &Budget) -> Result<Value, Fault> {
        Ok(self.min(budget)?.into())
    }

    fn max(&self, budget: &Budget) -> Result<Value, Fault> {
        Ok(self.max(budget)?.into())
    }

    fn mode(&self, budget: &Budget) -> Result<Value, Fault> {
        Ok(self.mode(budget)?.into())
    }

    fn quantile(&self, share: &Number, budget: &Budget) -> Result<Value, Fault> {
        let is_all = compare::order_numbers(share, &Number::ONE).is_ge();
        Ok(if is_all { self.max(budget) } else { self.quantile(share, budget) }?.into())
    }

    fn outcomes(&self, budget: &Budget) -> Result<List, Fault> {
        let Some(outcomes) = self.outcomes(budget)? else {
            let least = self.min(budget)?.to_i64_saturating().unwrap_or_default();
            let message = format!("this game can take any number of {}, too many to list", self.subject());
            let help =
                format!("go through a range such as `{least}..{}`, asking `.chance` of each", least + 20);
            return Err(Fault::bad_value(message, help));
        };
        List::collect(outcomes, budget)
    }

    fn finished(&self, budget: &Budget) -> Result<Option<Arc<dyn Distribution>>, Fault> {
        Ok(self.finished(budget)?.map(|finished| Arc::new(finished) as _))
    }

    fn listing(&self, budget: &Budget) -> Result<Listing, Fault> {
        let table = self.table(budget)?;
        let finite = table.chances.into_iter().map(|(count, chance)| (Number::from(count), chance));
        let (outcomes, chances): (Vec<_>, Vec<_>) =
            finite.chain(table.endless.map(|chance| (Number::INFINITY, chance))).unzip();
        let outcomes = List::collect(outcomes, budget)?;
        Ok(Listing {
            seed: None,
            chances: Finite::new(name_of(self.reward), outcomes, Some(chances), table.precision.one()),
            head: None,
            tail: table.tail.map(|(from, chance)| Tail { from: from.into(), chance }),
        })
    }
}

/// `bound` as a whole or infinite number: the nearest if it ties with that, and else by `rounding`.
fn whole_bound(
    bound: &Number,
    rounding: fn(&Number) -> Result<Number, NumberError>,
) -> Result<Number, NumberError> {
    if bound.is_infinite() {
        return Ok(bound.clone());
    }
    let nearest = bound.round(0)?;
    if compare::order_numbers(bound, &nearest).is_eq() { Ok(nearest) } else { rounding(bound) }
}
