//! The distribution of the total of one reward, such as the length of a game. Endless play counts as `infinity`.

mod guided;
mod history;
mod listing;
mod questions;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use history::{CountChances, HORIZON, PassageHistory};

use crate::budget::Budget;
use crate::number::Number;
use crate::solve::analysis::{Analysis, Precision, Support};
use crate::solve::chain::Reward;
use crate::solve::memo::Memo;
use crate::solve::{Error, Imprecision};

/// Masses below 1e-300 are dropped, so chances given an event rarer than this would lack digits.
pub(crate) const RAREST_CONDITION: f64 = 1e-280;

/// A float this much smaller than another does not change their sum.
const LOST_IN_SUM: f64 = 1e-17;

/// The share of finishing play that may be overlooked past the horizon: a hundredth of the promised bound.
const NEGLIGIBLE: f64 = 1e-12;

pub(crate) struct Lengths {
    analysis: Arc<dyn Analysis>,
    pub reward: Reward,
    precision: Precision,
    /// Whether only the plays that finish are counted.
    only_finished: bool,
    history: Arc<Mutex<PassageHistory>>,
    mode: Memo<Number>,
    /// For exact lengths, the same in floating point.
    floats: Option<Box<Lengths>>,
}

/// The chances on either side of a count.
#[derive(Clone, Copy, PartialEq)]
enum BoundSide {
    UpTo,
    Past,
}

impl Lengths {
    pub fn new(analysis: Arc<dyn Analysis>, reward: Reward, precision: Precision) -> Self {
        let history = Arc::new(Mutex::new(PassageHistory::new(analysis.clone(), reward, precision)));
        Self {
            analysis,
            reward,
            precision,
            only_finished: false,
            history,
            mode: Memo::default(),
            floats: None,
        }
    }

    /// Lets these exact lengths be guided by a floating `analysis` of the same game and strategies.
    pub fn guided_by(self, analysis: Arc<dyn Analysis>) -> Self {
        Self { floats: Some(Box::new(Self::new(analysis, self.reward, Precision::Floating))), ..self }
    }

    /// The same lengths, of the plays that finish.
    fn given_finishing(&self) -> Self {
        let (analysis, history) = (self.analysis.clone(), self.history.clone());
        let floats = self.floats.as_ref().map(|floats| Box::new(floats.given_finishing()));
        Self { analysis, history, only_finished: true, mode: Memo::default(), floats, ..*self }
    }

    fn history(&self) -> MutexGuard<'_, PassageHistory> {
        self.history.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn support(&self, budget: &Budget) -> Result<Option<Support>, Error> {
        self.analysis.support(self.reward, budget)
    }

    fn has_infinity(&self, budget: &Budget) -> Result<bool, Error> {
        Ok(!self.only_finished && self.analysis.may_be_endless(budget)?)
    }

    /// The chance of the outcome `infinity`.
    fn endless(&self, budget: &Budget) -> Result<Number, Error> {
        let endings = if self.has_infinity(budget)? { self.analysis.endings(budget)? } else { vec![] };
        let endless = endings.into_iter().find(|(ending, _)| ending.is_none());
        Ok(endless.map_or(self.precision.zero(), |(_, chance)| chance))
    }

    /// The chance of all the plays that are counted.
    fn whole(&self, budget: &Budget) -> Result<Number, Error> {
        if !self.only_finished {
            return Ok(self.precision.one());
        }
        match self.analysis.finish_chance(budget)? {
            Number::Approximate(..RAREST_CONDITION) => Err(Imprecision::RarelyFinishes.into()),
            chance => Ok(chance),
        }
    }

    /// A chance among all plays as a chance among those that are counted.
    fn share(&self, chance: &Number, budget: &Budget) -> Result<Number, Error> {
        Ok(match chance.divide(&self.whole(budget)?)? {
            Number::Approximate(share) => Number::Approximate(share.clamp(0.0, 1.0)),
            share => share,
        })
    }

    /// The step of `count`; or `None` if play is over by then, but for a chance of `slight` times all that finishes.
    fn chances_at(&self, count: u64, slight: f64, budget: &Budget) -> Result<Option<CountChances>, Error> {
        let Some(Support { least, greatest }) = self.support(budget)? else { return Ok(None) };
        if greatest.is_some_and(|greatest| count > greatest) {
            return Ok(None);
        }
        let (mut history, mut slight, mut needed) = (self.history(), slight, 0.0);
        match self.precision {
            _ if least > HORIZON => return Err(history.too_far()),
            Precision::Exact if count > HORIZON => return Err(history.too_far()),
            Precision::Exact if greatest.is_none() => history.check_digits(count, budget)?,
            Precision::Floating if count > HORIZON => {
                if self.is_far_in_the_tail(count, budget)? {
                    return Ok(None);
                }
                slight = NEGLIGIBLE;
                needed = (1.0 - 10.0 * NEGLIGIBLE) * self.analysis.finish_chance(budget)?.to_f64();
            }
            _ => {}
        }
        let step = history.first(|step| step.count >= count || is_over(step, slight), needed, budget)?;
        Ok((step.count == count).then_some(step))
    }

    /// By Chebyshev's inequality.
    fn is_far_in_the_tail(&self, count: u64, budget: &Budget) -> Result<bool, Error> {
        let Some(mean) = Error::if_known(self.analysis.mean(self.reward, budget))? else { return Ok(false) };
        let distance = count as f64 - mean.to_f64();
        let variance =
            if distance > 0.0 { Error::if_known(self.analysis.variance(self.reward, budget))? } else { None };
        Ok(variance.is_some_and(|variance| variance.to_f64() < NEGLIGIBLE * distance * distance))
    }

    /// The chance of finishing on one side of `bound`, a whole number that counts as up to itself.
    fn finishing(&self, side: BoundSide, bound: &Number, budget: &Budget) -> Result<Number, Error> {
        let nothing_or_all = |nothing: bool| match nothing {
            true => Ok(self.precision.zero()),
            false => self.analysis.finish_chance(budget),
        };
        let Some(Support { least, greatest }) = self.support(budget)? else { return nothing_or_all(true) };
        let count = bound.to_i64_saturating().unwrap_or_default();
        if count < least as i64 || greatest.is_some_and(|greatest| count >= greatest as i64) {
            return nothing_or_all((count < least as i64) == (side == BoundSide::UpTo));
        }
        match (
            self.chances_at(count as u64, if side == BoundSide::UpTo { LOST_IN_SUM } else { 0.0 }, budget)?,
            side,
        ) {
            (None, _) => nothing_or_all(side == BoundSide::Past),
            (Some(step), BoundSide::UpTo) => Ok(step.finished),
            (Some(step), BoundSide::Past) => self.tail(&step, budget),
        }
    }

    /// The chance of finishing later than `step`.
    fn tail(&self, step: &CountChances, budget: &Budget) -> Result<Number, Error> {
        if !self.analysis.may_be_endless(budget)? {
            return Ok(step.remaining.clone());
        }
        let finish = self.analysis.finish_chance(budget)?;
        let difference = finish.subtract(&step.finished)?;
        if self.precision == Precision::Exact || difference.to_f64() > 1e-3 * finish.to_f64() {
            return Ok(difference);
        }
        // The difference has lost three digits or more, so the tail is added up, unless it is very long.
        let (mut history, mut sum) = (self.history(), 0.0);
        for count in step.count + 1..=HORIZON.min(8 * step.count + 1000) {
            let later = history.at(count, budget)?;
            sum += later.finishing.to_f64();
            if later.remaining.to_f64() <= NEGLIGIBLE * sum {
                return Ok(Number::Approximate(sum));
            }
        }
        Ok(Number::Approximate(difference.to_f64().min(step.remaining.to_f64()).max(sum)))
    }
}

fn is_over(step: &CountChances, slight: f64) -> bool {
    match step.remaining {
        Number::Approximate(remaining) => remaining <= slight * step.finished.to_f64(),
        _ => step.remaining.is_zero(),
    }
}
