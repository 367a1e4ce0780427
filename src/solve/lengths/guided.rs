//! Finds the outcomes of exact lengths in floating point. Fractions, which grow with every count, are worked out
//! only where floats are too close to tell.

use super::history::CountChances;
use super::{LOST_IN_SUM, Lengths, is_over};
use crate::budget::Budget;
use crate::number::Number;
use crate::solve::Error;

/// Floating chances that differ by more than this share of their size differ in truth. It is ten times
/// the promised bound, and holds for small chances too, since transient analysis subtracts nothing.
const MARGIN: f64 = 1e-9;

/// A smaller chance may have been dropped in floating point.
const LEAST_CHANCE: f64 = 1e-250;

impl Lengths {
    /// `None` if only fractions can tell.
    pub(super) fn guided_mode(&self, budget: &Budget) -> Result<Option<Number>, Error> {
        let Some(floats) = &self.floats else { return Ok(None) };
        let Some(rivals) = floats.nearly_likeliest(budget)? else {
            return Ok(None);
        };
        if let [only] = &rivals[..] {
            return Ok(Some(only.clone()));
        }
        let (mut mode, mut best) = (None, Number::ZERO);
        for outcome in rivals {
            let chance = match outcome.to_i64_saturating() {
                Some(count) => {
                    self.chances_at(count as u64, 0.0, budget)?.map_or(Number::ZERO, |it| it.finishing)
                }
                None => self.endless(budget)?,
            };
            if chance.total_cmp(&best).is_gt() {
                (mode, best) = (Some(outcome), chance);
            }
        }
        Ok(mode)
    }

    /// The floating outcomes that may be the likeliest, ascending; or `None` if floats cannot tell.
    fn nearly_likeliest(&self, budget: &Budget) -> Result<Option<Vec<Number>>, Error> {
        let finish = self.analysis.try_finish_chance(budget)?.map(|chance| chance.to_f64());
        let Some(finish) = finish.filter(|finish| *finish >= LEAST_CHANCE) else { return Ok(None) };
        // Unlike the other chances, that of endless play is known only to within a share of 1.
        let (endless, margin) = if self.has_infinity(budget)? { (1.0 - finish, MARGIN) } else { (0.0, 0.0) };
        let (mut history, mut best, mut rivals) = (self.history(), endless - margin, vec![]);

        for count in 0.. {
            let CountChances { finishing, remaining, .. } = history.at(count, budget)?;
            best = best.max(finishing.to_f64() * (1.0 - MARGIN));
            if finishing.to_f64() >= best {
                rivals.push((Number::from(count), finishing.to_f64()));
            }
            if remaining.to_f64() < best || remaining.is_zero() {
                break;
            }
            history.check_horizon(count, finish - best, budget)?;
        }
        rivals.extend((margin > 0.0).then_some((Number::INFINITY, endless + margin)));
        Ok(Some(rivals.into_iter().filter(|(_, chance)| *chance >= best).map(|(count, _)| count).collect()))
    }

    /// The first count by which the chance of finishing is `wanted`, or `None` if only fractions can tell.
    pub(super) fn guided_quantile(&self, wanted: f64, budget: &Budget) -> Result<Option<u64>, Error> {
        let Some(floats) = self.floats.as_ref().filter(|_| wanted > LEAST_CHANCE) else { return Ok(None) };
        if floats.analysis.try_finish_chance(budget)?.is_none() {
            return Ok(None);
        }
        let least = wanted * (1.0 - MARGIN);
        let may_do = |step: &CountChances| step.finished.to_f64() >= least || is_over(step, LOST_IN_SUM);
        let first = floats.history().first(may_do, least, budget)?;
        Ok((first.finished.to_f64() > wanted * (1.0 + MARGIN)).then_some(first.count))
    }
}
