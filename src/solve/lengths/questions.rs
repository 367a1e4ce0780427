//! Answers questions about a game's lengths.

use super::history::{CountChances, HORIZON};
use super::listing::LengthTable;
use super::{BoundSide, LOST_IN_SUM, Lengths, is_over, listing};
use crate::budget::Budget;
use crate::number::{Number, TIE};
use crate::solve::Error;
use crate::solve::analysis::{Precision, Support};

impl Lengths {
    /// `number` is exact or infinite.
    pub fn chance(&self, number: &Number, budget: &Budget) -> Result<Number, Error> {
        if number.is_infinite() {
            return if number.sign().is_gt() { self.endless(budget) } else { Ok(self.precision.zero()) };
        }
        let least = self.support(budget)?.map_or(0, |support| support.least as i64);
        let count = number.to_i64_saturating().filter(|count| *count >= least);
        match count.map(|count| self.chances_at(count as u64, 0.0, budget)).transpose()?.flatten() {
            Some(step) => self.share(&step.finishing, budget),
            None => Ok(self.precision.zero()),
        }
    }

    /// `bound` is whole or infinite.
    pub fn at_most(&self, bound: &Number, budget: &Budget) -> Result<Number, Error> {
        if bound.is_infinite() {
            return Ok(if bound.sign().is_gt() { self.precision.one() } else { self.precision.zero() });
        }
        self.share(&self.finishing(BoundSide::UpTo, bound, budget)?, budget)
    }

    /// `bound` is whole or infinite.
    pub fn at_least(&self, bound: &Number, budget: &Budget) -> Result<Number, Error> {
        if bound.is_infinite() {
            return if bound.sign().is_gt() { self.endless(budget) } else { Ok(self.precision.one()) };
        }
        let below = bound.subtract(&Number::ONE)?;
        self.share(&self.finishing(BoundSide::Past, &below, budget)?.add(&self.endless(budget)?)?, budget)
    }

    pub fn mean(&self, budget: &Budget) -> Result<Number, Error> {
        if self.has_infinity(budget)? {
            Ok(Number::INFINITY)
        } else {
            self.analysis.mean(self.reward, budget)
        }
    }

    pub fn variance(&self, budget: &Budget) -> Result<Number, Error> {
        if self.has_infinity(budget)? {
            Ok(Number::INFINITY)
        } else {
            self.analysis.variance(self.reward, budget)
        }
    }

    pub fn min(&self, budget: &Budget) -> Result<Number, Error> {
        Ok(self.support(budget)?.map_or(Number::INFINITY, |support| support.least.into()))
    }

    pub fn max(&self, budget: &Budget) -> Result<Number, Error> {
        if self.has_infinity(budget)? { Ok(Number::INFINITY) } else { self.longest_finished(budget) }
    }

    pub fn mode(&self, budget: &Budget) -> Result<Number, Error> {
        self.mode.get_or_try(|| self.find_mode(budget)).cloned()
    }

    /// `share` is below 1.
    pub fn quantile(&self, share: &Number, budget: &Budget) -> Result<Number, Error> {
        let Some(Support { least, .. }) = self.support(budget)? else { return Ok(Number::INFINITY) };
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
            let finish = self.analysis.finish_chance(budget)?;
            if finish.total_cmp(&enough).is_lt() {
                return Ok(Number::INFINITY);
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
            return Ok(Number::from(count));
        }
        let reached =
            |step: &CountChances| step.finished.total_cmp(&enough).is_ge() || is_over(step, LOST_IN_SUM);
        Ok(Number::from(history.first(reached, enough.to_f64(), budget)?.count))
    }

    /// Ascending, or `None` if they have no bound.
    pub fn outcomes(&self, budget: &Budget) -> Result<Option<Vec<Number>>, Error> {
        let counts = match self.support(budget)? {
            None => vec![],
            Some(Support { greatest: Some(_), .. }) => self.analysis.possible_counts(self.reward, budget)?,
            Some(_) => return Ok(None),
        };
        let endless = self.has_infinity(budget)?.then_some(Number::INFINITY);
        Ok(Some(counts.into_iter().map(Number::from).chain(endless).collect()))
    }

    /// The distribution given that play finishes, or `None` if that is this one.
    pub fn finished(&self, budget: &Budget) -> Result<Option<Self>, Error> {
        if !self.has_infinity(budget)? {
            return Ok(None);
        }
        self.support(budget)?.ok_or(Error::NeverFinishes)?;
        Ok(Some(self.given_finishing()))
    }

    pub fn table(&self, budget: &Budget) -> Result<LengthTable, Error> {
        listing::of(self, budget)
    }

    /// How far apart two chances may be and still count as equal.
    fn tie(&self, budget: &Budget) -> Result<Number, Error> {
        match self.precision {
            Precision::Floating => Ok(Number::Approximate(TIE * self.whole(budget)?.to_f64())),
            Precision::Exact => Ok(Number::ZERO),
        }
    }

    fn find_mode(&self, budget: &Budget) -> Result<Number, Error> {
        let Some(Support { least, .. }) = self.support(budget)? else { return Ok(Number::INFINITY) };
        if let Some(mode) = self.guided_mode(budget)? {
            return Ok(mode);
        }
        let (tie, endless) = (self.tie(budget)?, self.endless(budget)?);
        let (finish, unbeaten) = (self.analysis.finish_chance(budget)?.to_f64(), endless.subtract(&tie)?);
        if endless.to_f64() > finish + 2.0 * TIE {
            return Ok(Number::INFINITY);
        }
        let (mut history, mut best, mut last) = (self.history(), self.precision.zero(), least);
        loop {
            let CountChances { finishing, remaining, .. } = history.at(last, budget)?;
            if finishing.total_cmp(&best).is_gt() {
                best = finishing;
            }
            if remaining.total_cmp(&best).is_le() || remaining.total_cmp(&unbeaten).is_lt() {
                break;
            }
            if last.is_power_of_two() {
                history.check_horizon(last, finish - best.to_f64().max(endless.to_f64()), budget)?;
            }
            last += 1;
        }
        let enough = if best.total_cmp(&endless).is_lt() { unbeaten } else { best.subtract(&tie)? };
        for count in least..=last {
            if history.at(count, budget)?.finishing.total_cmp(&enough).is_ge() {
                return Ok(Number::from(count));
            }
        }
        Ok(Number::INFINITY)
    }

    fn longest_finished(&self, budget: &Budget) -> Result<Number, Error> {
        Ok(self.support(budget)?.and_then(|support| support.greatest).map_or(Number::INFINITY, Number::from))
    }
}
