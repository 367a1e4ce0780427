//! Totals of many like dice, and of dice that are themselves chosen by chance.

use dashu_base::EstimatedLog2;
use dashu_int::UBig;

use super::face_weights::{FaceWeights, lowest_terms};
use super::{Total, sums, too_many_outcomes};
use crate::budget::Budget;
use crate::limits;
use crate::number::{Arithmetic, Number, check_bits};
use crate::value::dice::pool::too_large;
use crate::value::{Fault, Finite, List};

impl Total {
    /// The bits that one roll adds to the weights.
    pub(in crate::value::dice) fn bits(&self) -> f64 {
        f64::from(sums::natural(self.faces.total()).log2_est())
    }

    /// Refuses at once a sum of `count` of these that has too many outcomes or digits.
    pub(in crate::value::dice) fn check_times(&self, count: u64) -> Result<(), Fault> {
        if self.least_outcomes(count) > limits::SIZE as u64 || count > limits::SIZE as u64 {
            return Err(too_many_outcomes());
        }
        Ok(check_bits(count as f64 * self.bits())?)
    }

    fn least_outcomes(&self, count: u64) -> u64 {
        count.saturating_mul(self.faces.list().len() as u64 - 1).saturating_add(1)
    }

    /// The sum of `count` of these. Unless that is 0 or 1, their faces are numbers.
    pub fn times(&self, count: u64, budget: &Budget) -> Result<Self, Fault> {
        match count {
            0 => return Self::constant(0i64.into())?.made_of([(self, 0)], budget),
            1 => return Ok(self.clone()),
            _ if self.is_endless() => {}
            _ => {
                self.check_times(count)?;
                if let Some(sum) = self.times_if_even(count, budget)? {
                    return Ok(sum);
                }
                self.check_work(count, budget)?;
            }
        }
        let half = self.times(count / 2, budget)?;
        let even = half.combine(Arithmetic::Add, &half, budget)?;
        if count.is_multiple_of(2) { Ok(even) } else { even.combine(Arithmetic::Add, self, budget) }
    }

    /// Refuses a sum of `count` of these whose convolutions would take too long.
    fn check_work(&self, count: u64, budget: &Budget) -> Result<(), Fault> {
        let words = self.least_outcomes(count) as f64 * count as f64 * self.bits() / 64.0;
        if self.is_endless() || budget.can_wait(sums::seconds_to_convolve(words)) {
            Ok(())
        } else {
            Err(too_large())
        }
    }

    /// `None` unless the faces are consecutive and equally likely.
    fn times_if_even(&self, count: u64, budget: &Budget) -> Result<Option<Self>, Fault> {
        let ends = self.faces.list().as_range().filter(|_| self.faces.is_even());
        let Some((Some(first), Some(last))) =
            ends.map(|(first, last)| (first.checked_mul(count as i64), last.checked_mul(count as i64)))
        else {
            return Ok(None);
        };
        let (outcomes, sides) = (List::range(first, last)?, self.faces.list().len());
        let weights = if sides == 1 {
            None
        } else {
            let bits = count as f64 * self.bits();
            let each = 32.0 + if bits > 63.0 { 100.0 + bits / 8.0 } else { 0.0 };
            budget.reserve((outcomes.len() as f64 * each) as usize)?;
            Some(sums::of_alike(count as i64, sides, budget)?)
        };
        let total = Number::whole(UBig::from(sides).pow(count as usize))?;
        Ok(Some(Finite::new("result", outcomes, weights, total).into()))
    }

    /// The sum of a number of these that is left to chance. `counts` ascend, each with a weight above 0.
    pub(in crate::value::dice) fn compound(
        &self,
        counts: &[(u32, UBig)],
        budget: &Budget,
    ) -> Result<Self, Fault> {
        if let [.., _, (most, _)] = counts
            && !self.is_endless()
        {
            self.check_times((*most).into())?;
            self.check_work((*most).into(), budget)?;
        }
        self.compound_beyond(0, counts, budget)
    }

    /// Leaves out the first `known` dice. Halving the counts adds the dice that a half shares only once.
    fn compound_beyond(&self, known: u32, counts: &[(u32, UBig)], budget: &Budget) -> Result<Self, Fault> {
        budget.check()?;
        let (few, many) = counts.split_at(counts.len() / 2);
        let shared = self.times((many[0].0 - known).into(), budget)?;
        if few.is_empty() {
            return Ok(shared);
        }
        let more = match many {
            [_] => shared,
            _ => shared.combine(Arithmetic::Add, &self.compound_beyond(many[0].0, many, budget)?, budget)?,
        };
        let weight =
            |half: &[(u32, UBig)]| Number::whole(half.iter().map(|(_, weight)| weight).sum::<UBig>());
        Self::mixture(
            &[(&self.compound_beyond(known, few, budget)?, weight(few)?), (&more, weight(many)?)],
            budget,
        )
    }

    /// Rolls one of `parts`, chosen by their exact weights, of which some are above 0.
    pub fn mixture(parts: &[(&Self, Number)], budget: &Budget) -> Result<Self, Fault> {
        let parts: Vec<_> = parts.iter().filter(|(_, weight)| !weight.is_zero()).collect();
        let scales = parts.iter().map(|(part, weight)| weight.divide(part.faces.total()));
        let scales = lowest_terms(scales.collect::<Result<_, _>>()?, budget)?;
        let mut face_weights = FaceWeights::default();
        for ((part, _), scale) in parts.iter().zip(scales) {
            budget.check()?;
            for (index, face) in part.faces.list().iter().enumerate() {
                budget.check_at(index)?;
                face_weights.add(face, &part.faces.weight(index).multiply(&scale)?, budget)?;
            }
        }
        let mixed = face_weights.into_dice(budget)?;
        if !parts.iter().any(|(part, _)| part.is_endless()) {
            return Ok(mixed);
        }
        let ends = |end: usize| parts.iter().map(move |(part, _)| part.bounds()[end].clone());
        let bounds = [ends(0).min_by(Number::total_cmp), ends(1).max_by(Number::total_cmp)];
        let mixed = mixed.made_of(parts.iter().map(|(part, _)| (*part, 1)), budget)?;
        Ok(mixed.bounded_by(bounds.map(|bound| bound.expect("there is a part"))))
    }
}
