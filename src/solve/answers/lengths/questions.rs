//! Answers what scripts ask of a game's lengths.

use std::sync::Arc;

use super::history::{HORIZON, Moment};
use super::{LOST_IN_SUM, Lengths, Side, is_over, listing};
use crate::budget::Budget;
use crate::solve::answers::cannot_finish;
use crate::solve::model::{Precision, Reach};
use crate::value::compare::{self, TIE};
use crate::value::{Distribution, Fault, FaultKind, List, Listing, Number, Value};

impl Distribution for Lengths {
    fn subject(&self) -> &str {
        self.counter.name()
    }

    fn chance(&self, outcome: &Value, budget: &Budget) -> Result<Number, Fault> {
        let Some(number) = outcome.as_number() else {
            let message = format!("each outcome here is a number, not {}", outcome.kind());
            let help = "ask about a count, such as `20`; endless play counts as `infinity`";
            return Err(Fault::wrong_type(message, help).of_operand(1));
        };
        if number.is_infinite() {
            return if number.sign().is_gt() { self.endless(budget) } else { Ok(self.precision.zero()) };
        }
        if !number.is_exact() {
            let message = "an approximate number is never known to be exactly a count";
            let fault = Fault::new(FaultKind::Approximate, message).with_help("`round` it first");
            return Err(fault.of_operand(1));
        }
        let least = self.reach(budget)?.map_or(0, |reach| reach.least as i64);
        let count = number.to_i64_saturating().filter(|count| *count >= least);
        match count.map(|count| self.moment(count as u64, 0.0, budget)).transpose()?.flatten() {
            Some(moment) => self.share(&moment.finishing, budget),
            None => Ok(self.precision.zero()),
        }
    }

    fn at_most(&self, bound: &Number, budget: &Budget) -> Result<Number, Fault> {
        if bound.is_infinite() {
            return Ok(if bound.sign().is_gt() { self.precision.one() } else { self.precision.zero() });
        }
        self.share(&self.finishing(Side::UpTo, &whole_bound(bound, Number::floor)?, budget)?, budget)
    }

    fn at_least(&self, bound: &Number, budget: &Budget) -> Result<Number, Fault> {
        if bound.is_infinite() {
            return if bound.sign().is_gt() { self.endless(budget) } else { Ok(self.precision.one()) };
        }
        let below = whole_bound(bound, Number::ceil)?.subtract(&Number::ONE)?;
        self.share(&self.finishing(Side::Past, &below, budget)?.add(&self.endless(budget)?)?, budget)
    }

    fn mean(&self, budget: &Budget) -> Result<Number, Fault> {
        if self.has_infinity(budget)? { Ok(Number::INFINITY) } else { self.model.mean(self.counter, budget) }
    }

    fn variance(&self, budget: &Budget) -> Result<Number, Fault> {
        if self.has_infinity(budget)? {
            Ok(Number::INFINITY)
        } else {
            self.model.variance(self.counter, budget)
        }
    }

    fn min(&self, budget: &Budget) -> Result<Value, Fault> {
        Ok(self.reach(budget)?.map_or(Number::INFINITY, |reach| reach.least.into()).into())
    }

    fn max(&self, budget: &Budget) -> Result<Value, Fault> {
        if self.has_infinity(budget)? { Ok(Number::INFINITY.into()) } else { self.longest_finished(budget) }
    }

    fn mode(&self, budget: &Budget) -> Result<Value, Fault> {
        self.mode.get_or_try(|| self.find_mode(budget)).cloned()
    }

    fn quantile(&self, share: &Number, budget: &Budget) -> Result<Value, Fault> {
        if compare::order_numbers(share, &Number::ONE).is_ge() {
            return self.max(budget);
        }
        let Some(Reach { least, .. }) = self.reach(budget)? else { return Ok(Number::INFINITY.into()) };
        let share = match (self.precision, share.to_ratio()) {
            (Precision::Exact, Some(ratio)) => Number::exact(ratio.into_owned())?,
            _ => Number::Approximate(share.to_f64()),
        };
        let (wanted, tie) = (share.multiply(&self.whole(budget)?)?, self.tie(budget)?);
        let enough = wanted.subtract(&tie)?;
        if enough.sign().is_le() {
            return self.min(budget);
        }
        if self.has_infinity(budget)? {
            let finish = self.model.finish_chance(budget)?;
            if finish.total_cmp(&enough).is_lt() {
                return Ok(Number::INFINITY.into());
            }
            if finish.total_cmp(&wanted.add(&tie)?).is_le() {
                return self.longest_finished(budget);
            }
        }
        let mut history = self.history();
        if least > HORIZON {
            return Err(history.too_far());
        }
        if let Some(count) = self.guided_quantile(enough.to_f64(), budget)? {
            return Ok(Number::from(count).into());
        }
        let reached =
            |moment: &Moment| moment.finished.total_cmp(&enough).is_ge() || is_over(moment, LOST_IN_SUM);
        Ok(Number::from(history.first(reached, enough.to_f64(), budget)?.count).into())
    }

    fn outcomes(&self, budget: &Budget) -> Result<List, Fault> {
        let counts = match self.reach(budget)? {
            None => vec![],
            Some(Reach { greatest: Some(_), .. }) => self.model.possible_counts(self.counter, budget)?,
            Some(Reach { least, .. }) => {
                let message =
                    format!("this game can take any number of {}, too many to list", self.subject());
                let help =
                    format!("go through a range such as `{least}..{}`, asking `.chance` of each", least + 20);
                return Err(Fault::bad_value(message, help));
            }
        };
        let endless = self.has_infinity(budget)?.then_some(Number::INFINITY);
        List::collect(counts.into_iter().map(Number::from).chain(endless), budget)
    }

    fn finished(&self, budget: &Budget) -> Result<Option<Arc<dyn Distribution>>, Fault> {
        if !self.has_infinity(budget)? {
            return Ok(None);
        }
        self.reach(budget)?.ok_or_else(cannot_finish)?;
        Ok(Some(Arc::new(self.given_finishing())))
    }

    fn listing(&self, budget: &Budget) -> Result<Listing, Fault> {
        listing::of(self, budget)
    }
}

impl Lengths {
    /// How far apart two chances may be and still count as equal.
    fn tie(&self, budget: &Budget) -> Result<Number, Fault> {
        match self.precision {
            Precision::Floating => Ok(Number::Approximate(TIE * self.whole(budget)?.to_f64())),
            Precision::Exact => Ok(Number::ZERO),
        }
    }

    fn find_mode(&self, budget: &Budget) -> Result<Value, Fault> {
        let Some(Reach { least, .. }) = self.reach(budget)? else { return Ok(Number::INFINITY.into()) };
        if let Some(mode) = self.guided_mode(budget)? {
            return Ok(mode);
        }
        let (tie, endless) = (self.tie(budget)?, self.endless(budget)?);
        let (finish, unbeaten) = (self.model.finish_chance(budget)?.to_f64(), endless.subtract(&tie)?);
        if endless.to_f64() > finish + 2.0 * TIE {
            return Ok(Number::INFINITY.into());
        }
        let (mut history, mut best, mut last) = (self.history(), self.precision.zero(), least);
        loop {
            let Moment { finishing, remaining, .. } = history.at(last, budget)?;
            if finishing.total_cmp(&best).is_gt() {
                best = finishing;
            }
            if remaining.total_cmp(&best).is_le() || remaining.total_cmp(&unbeaten).is_lt() {
                break;
            }
            if last.is_power_of_two() {
                history.give_up_if_hopeless(last, finish - best.to_f64().max(endless.to_f64()), budget)?;
            }
            last += 1;
        }
        let enough = if best.total_cmp(&endless).is_lt() { unbeaten } else { best.subtract(&tie)? };
        for count in least..=last {
            if history.at(count, budget)?.finishing.total_cmp(&enough).is_ge() {
                return Ok(Number::from(count).into());
            }
        }
        Ok(Number::INFINITY.into())
    }

    fn longest_finished(&self, budget: &Budget) -> Result<Value, Fault> {
        Ok(self.reach(budget)?.and_then(|reach| reach.greatest).map_or(Number::INFINITY, Number::from).into())
    }
}

/// `bound` as a whole number: the nearest if it ties with that, and else by `rounding`.
fn whole_bound(bound: &Number, rounding: fn(&Number) -> Result<Number, Fault>) -> Result<Number, Fault> {
    let nearest = bound.round(0)?;
    if compare::order_numbers(bound, &nearest).is_eq() { Ok(nearest) } else { rounding(bound) }
}
