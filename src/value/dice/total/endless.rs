//! Dice without an end stand as a finite total that differs from them by far less than an answer may.

use dashu_base::BitTest;

use super::{Total, sums};
use crate::budget::Budget;
use crate::number::{Arithmetic, Number};
use crate::value::{Distribution, Fault, FaultKind, Finite, List, Listing, Tail, Value};

/// An explosion is followed until the chance that it goes on is 2 to the minus this.
pub(super) const CUT_BITS: i32 = 88;

/// Weights that grow longer than this are rounded to `ROUNDED_BITS`.
const LONGEST_BITS: usize = 192;
const ROUNDED_BITS: usize = 96;

/// The promised error of an answer, less a margin for the outcomes that lie beyond `tail_width`, whose chances fall
/// geometrically.
const TOLERANCE: f64 = 1e-10 / 16.0;

/// The chance that a listing leaves out at an end that has no bound.
const UNLISTED: f64 = 1e-9;

/// How the faces of a total differ from the endless dice that they stand for.
#[derive(Clone)]
pub(super) struct Truncation {
    /// The true least and greatest outcomes, which may be infinite.
    bounds: [Number; 2],
    /// Whether a face that was left out could move the bounds, which are then only those of the listed faces.
    bounds_are_unknown: bool,
    /// A bound on the total variation distance.
    error: f64,
    /// How far beyond the listed faces those that were left out may lie.
    tail_width: f64,
}

impl Total {
    pub fn is_endless(&self) -> bool {
        self.truncation.is_some()
    }

    pub(in crate::value::dice) fn need_an_end(&self) -> Result<(), Fault> {
        if !self.is_endless() {
            return Ok(());
        }
        let help = "give the explosions an end with `times`, as in `d6.explode(times: 9)` or `d6.count(6, again: 6, times: 9)`";
        Err(Fault::bad_value("these dice are endless, so their outcomes cannot all be listed", help))
    }

    /// The least and the greatest outcome of dice whose faces are numbers.
    pub(in crate::value::dice) fn bounds(&self) -> [Number; 2] {
        self.truncation.as_ref().map_or_else(|| self.listed_bounds(), |truncation| truncation.bounds.clone())
    }

    fn listed_bounds(&self) -> [Number; 2] {
        let face = |at| self.faces.list().at(at).as_number().expect("the faces are numbers").clone();
        [face(0), face(self.faces.list().len() - 1)]
    }

    /// About how far from 0 an outcome may be.
    pub(super) fn magnitude(&self) -> f64 {
        let [least, greatest] = self.listed_bounds().map(|bound| bound.to_f64().abs());
        least.max(greatest) + self.truncation.as_ref().map_or(0.0, |truncation| truncation.tail_width)
    }

    fn listed_width(&self) -> Result<f64, Fault> {
        let [least, greatest] = self.listed_bounds();
        Ok(greatest.subtract(&least)?.to_f64())
    }

    pub(super) fn into_endless(mut self) -> Self {
        let bounds = self.bounds();
        self.truncation.get_or_insert(Truncation {
            bounds,
            bounds_are_unknown: false,
            error: 0.0,
            tail_width: 0.0,
        });
        self
    }

    fn changed(mut self, change: impl FnOnce(&mut Truncation)) -> Self {
        self.truncation.as_mut().map(change);
        self
    }

    /// Gives endless dice their true bounds.
    pub(in crate::value::dice) fn bounded_by(self, bounds: [Number; 2]) -> Self {
        self.changed(|truncation| truncation.bounds = bounds)
    }

    /// Notes that this counts some faces among up to so many `members`. Its bounds are sure only if they are the
    /// widest that can be.
    pub(in crate::value::dice) fn counting_to(self, members: u32) -> Self {
        self.changed(|truncation| {
            let [least, greatest] = &truncation.bounds;
            truncation.bounds_are_unknown = !least.is_zero() || greatest.to_f64() < members.into();
        })
    }

    /// `bounds`, for an answer that depends on them.
    pub(super) fn sure_bounds(&self) -> Result<[Number; 2], Fault> {
        match &self.truncation {
            Some(truncation) if truncation.bounds_are_unknown => Err(imprecise()),
            _ => Ok(self.bounds()),
        }
    }

    /// Notes that an explosion was followed only so far, and may go on by about `tail_width`.
    pub(super) fn cut_off(self, tail_width: f64) -> Self {
        self.changed(|truncation| {
            truncation.error += 2.0 * 2f64.powi(-CUT_BITS);
            truncation.tail_width += tail_width;
        })
    }

    /// Notes that this was worked out from so many rolls of each of `parts`. It is endless if one of them is.
    pub(in crate::value::dice) fn made_of<'a>(
        mut self,
        parts: impl IntoIterator<Item = (&'a Self, u32)>,
        budget: &Budget,
    ) -> Result<Self, Fault> {
        for (part, rolls) in parts {
            if let Some(part) = &part.truncation {
                self = self.into_endless().changed(|truncation| {
                    truncation.bounds_are_unknown |= part.bounds_are_unknown;
                    truncation.error += f64::from(rolls) * part.error;
                    truncation.tail_width += f64::from(rolls) * part.tail_width;
                });
            }
        }
        self.rounded(budget)
    }

    /// `made_of` for the result of `a operator b`. In a product, one side is a number.
    pub(super) fn result_of(
        self,
        a: &Self,
        operator: Arithmetic,
        b: &Self,
        budget: &Budget,
    ) -> Result<Self, Fault> {
        if !a.is_endless() && !b.is_endless() {
            return Ok(self);
        }
        let ([a_min, a_max], [b_min, b_max]) = (a.bounds(), b.bounds());
        let (mut bounds, scale) = match operator {
            Arithmetic::Add => ([a_min.add(&b_min)?, a_max.add(&b_max)?], 1.0),
            Arithmetic::Subtract => ([a_min.subtract(&b_max)?, a_max.subtract(&b_min)?], 1.0),
            _ => match if a.is_endless() { (b_min, a_min, a_max) } else { (a_min, b_min, b_max) } {
                (factor, ..) if factor.is_zero() => ([Number::ZERO; 2], 0.0),
                (factor, min, max) => {
                    ([min.multiply(&factor)?, max.multiply(&factor)?], factor.to_f64().abs())
                }
            },
        };
        bounds.sort_by(Number::total_cmp);
        Ok(self
            .made_of([(a, 1), (b, 1)], budget)?
            .changed(|truncation| truncation.tail_width *= scale)
            .bounded_by(bounds))
    }

    /// The same dice, given that the face passes `test`, which it does with this `chance`.
    pub(super) fn given(
        &self,
        test: impl Fn(&Value) -> bool,
        chance: &Number,
        budget: &Budget,
    ) -> Result<Self, Fault> {
        let part = Self::weighted(self.entries().filter(|(face, _)| test(face)), budget)?;
        if !self.is_endless() {
            return Ok(part);
        }
        let (mut bounds, listed, mut is_unknown) = (self.bounds(), self.listed_bounds(), false);
        for (end, bound) in
            bounds.iter_mut().enumerate().filter(|(_, bound)| !test(&(**bound).clone().into()))
        {
            // If the listed face at this end passes, then some beyond it may too.
            is_unknown |= bound.total_cmp(&listed[end]).is_ne()
                && (!bound.is_infinite() || test(&listed[end].clone().into()));
            *bound = part.listed_bounds()[end].clone();
        }
        let (width, part) = (self.listed_width()?, part.made_of([(self, 1)], budget)?.bounded_by(bounds));
        Ok(part.changed(|truncation| {
            truncation.bounds_are_unknown |= is_unknown;
            truncation.error *= 2.0 / chance.to_f64();
            truncation.tail_width += width;
        }))
    }

    /// Keeps the weights of endless dice short, which leaves out the rarest faces.
    fn rounded(self, budget: &Budget) -> Result<Self, Fault> {
        if !self.is_endless() {
            return Ok(self);
        }
        let excess = sums::natural(self.faces.total()).bit_len().saturating_sub(ROUNDED_BITS + 1);
        if excess + ROUNDED_BITS <= LONGEST_BITS {
            return Ok(self);
        }
        let mut entries = vec![];
        for (step, (face, weight)) in self.entries().enumerate() {
            budget.check_at(step)?;
            let weight = sums::natural(&weight) >> excess;
            if !weight.is_zero() {
                entries.push((face, Number::whole(weight)?));
            }
        }
        let rounded = Self::ordered(entries, budget)?;
        let error = self.faces.list().len() as f64 * 2f64.powi(-(ROUNDED_BITS as i32));
        let lost_width = self.listed_width()? - rounded.listed_width()?;
        Ok(Self { faces: rounded.faces, ..self }.changed(|truncation| {
            truncation.error += error;
            truncation.tail_width += lost_width;
        }))
    }

    /// The answer of the faces as that of the dice. It is a moment of this `order`; a chance has the order 0.
    fn approximate(&self, answer: Number, order: i32) -> Result<Number, Fault> {
        let Some(Truncation { error, tail_width, .. }) = &self.truncation else { return Ok(answer) };
        let answer = answer.add(&Number::Approximate(0.0))?;
        let error = error * (self.listed_width()? + 2.0 * tail_width).powi(order);
        match answer.to_f64().abs() {
            size if error.is_nan() || error > TOLERANCE * size.max(1.0) => Err(imprecise()),
            // No digit of it is known, and the mean of even dice should not show as 1e-25.
            size if size <= error => Ok(Number::Approximate(0.0)),
            _ => Ok(answer),
        }
    }

    /// The chances as the dice give them: for endless ones as floats, of which those that nearly tie are equal.
    fn chances(&self, budget: &Budget) -> Result<Finite, Fault> {
        if !self.is_endless() {
            return Ok(self.faces.clone());
        }
        let one = self.approximate(Number::ONE, 0)?;
        let faces = self.faces.list();
        budget.reserve(faces.len() * size_of::<Number>())?;
        let chances = (0..faces.len()).map(|at| Number::Approximate(self.faces.rough_chance_at(at)));
        Ok(Finite::new("result", faces.clone(), Some(chances.collect()), one))
    }
}

pub(super) fn imprecise() -> Fault {
    Fault::new(FaultKind::Precision, "these endless dice cannot answer that within 1e-10")
        .with_help("give the explosions an end with `times`, which makes them exact")
}

impl Distribution for Total {
    fn subject(&self) -> &str {
        self.faces.subject()
    }

    fn chance(&self, outcome: &Value, budget: &Budget) -> Result<Number, Fault> {
        self.approximate(self.faces.chance(outcome, budget)?, 0)
    }

    fn at_most(&self, bound: &Number, budget: &Budget) -> Result<Number, Fault> {
        self.approximate(self.faces.at_most(bound, budget)?, 0)
    }

    fn at_least(&self, bound: &Number, budget: &Budget) -> Result<Number, Fault> {
        self.approximate(self.faces.at_least(bound, budget)?, 0)
    }

    fn mean(&self, budget: &Budget) -> Result<Number, Fault> {
        self.approximate(self.faces.mean(budget)?, 1)
    }

    fn variance(&self, budget: &Budget) -> Result<Number, Fault> {
        self.approximate(self.faces.variance(budget)?, 2)
    }

    fn min(&self, budget: &Budget) -> Result<Value, Fault> {
        self.faces.min(budget).and_then(|_| self.sure_bounds()).map(|[min, _]| min.into())
    }

    fn max(&self, budget: &Budget) -> Result<Value, Fault> {
        self.faces.max(budget).and_then(|_| self.sure_bounds()).map(|[_, max]| max.into())
    }

    fn mode(&self, budget: &Budget) -> Result<Value, Fault> {
        self.chances(budget)?.mode(budget)
    }

    fn quantile(&self, share: &Number, budget: &Budget) -> Result<Value, Fault> {
        let Some(Truncation { error, .. }) = self.truncation else {
            return self.faces.quantile(share, budget);
        };
        let to_an_end = share.to_f64().min(Number::ONE.subtract(share)?.to_f64());
        match share {
            _ if share.is_zero() => self.min(budget),
            _ if share.total_cmp(&Number::ONE).is_ge() => self.max(budget),
            _ if error > TOLERANCE * to_an_end => Err(imprecise()),
            // An outcome whose true chance is just enough may fall short by the error.
            _ => self.faces.quantile(&share.subtract(&Number::Approximate(error).round(60)?)?, budget),
        }
    }

    fn outcomes(&self, budget: &Budget) -> Result<List, Fault> {
        self.need_an_end().and_then(|()| self.faces.outcomes(budget))
    }

    fn listing(&self, budget: &Budget) -> Result<Listing, Fault> {
        let all = self.chances(budget)?;
        let Some(Truncation { bounds: [min, max], .. }) = &self.truncation else {
            return all.listing(budget);
        };
        let (faces, count) = (all.list(), all.list().len());
        // How many faces are left out at one end, and what stands for them.
        let cut = |bound: &Number, inwards: &mut dyn Iterator<Item = usize>| {
            let sums = inwards.scan(0.0, |sum, at| Some((at, (*sum += all.weight(at).to_f64(), *sum).1)));
            let unlisted =
                sums.take_while(|(_, sum)| bound.is_infinite() && *sum <= UNLISTED).enumerate().last();
            let Some((others, (at, sum))) = unlisted else { return (0, None) };
            let tail = |from: &Number| Tail { from: from.clone(), chance: Number::Approximate(sum) };
            (others + 1, faces.at(at).as_number().map(tail))
        };
        let ((below, head), (above, tail)) = (cut(min, &mut (0..count)), cut(max, &mut (0..count).rev()));
        let listed = below..count - above;
        let outcomes = List::collect(listed.clone().map(|at| faces.at(at)), budget)?;
        let chances = listed.map(|at| all.weight(at).clone()).collect();
        let chances = Finite::new("result", outcomes, Some(chances), all.total().clone());
        Ok(Listing { chances, head, tail, seed: None })
    }
}
