//! Dice without an end stand as a finite total that differs from them by far less than an answer may.

use dashu_base::BitTest;

use super::{Total, sums};
use crate::budget::Budget;
use crate::number::{Arithmetic, Number};
use crate::value::{Distribution, Fault, FaultKind, Finite, List, Listing, Tail, Value};

/// An explosion is followed until the chance that it goes on is 2 to the minus this.
pub(super) const CUT_BITS: i32 = 88;

/// Weights that grow longer than this are rounded to `ROUNDED_BITS`.
pub(super) const LONGEST_BITS: usize = 192;
const ROUNDED_BITS: usize = 96;

/// The promised error of an answer, less a margin for the outcomes that lie beyond `reach`, whose chances fall
/// geometrically.
const TOLERANCE: f64 = 1e-10 / 16.0;

/// The chance that a listing leaves out at an end that has no bound.
const UNLISTED: f64 = 1e-9;

/// How the faces of a total differ from the endless dice that they stand for.
#[derive(Clone)]
pub(super) struct Truncation {
    /// The true least and greatest outcomes, which may be infinite.
    bounds: [Number; 2],
    /// A bound on the total variation distance.
    error: f64,
    /// How far beyond the listed faces those that were left out may lie.
    reach: f64,
}

impl Total {
    pub fn is_endless(&self) -> bool {
        self.truncation.is_some()
    }

    pub(in crate::value::dice) fn need_an_end(&self) -> Result<(), Fault> {
        if !self.is_endless() {
            return Ok(());
        }
        let help = "give the explosions an end with `times`, as in `d6.explode(times: 9)`";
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
        least.max(greatest) + self.truncation.as_ref().map_or(0.0, |truncation| truncation.reach)
    }

    fn listed_width(&self) -> Result<f64, Fault> {
        let [least, greatest] = self.listed_bounds();
        Ok(greatest.subtract(&least)?.to_f64())
    }

    pub(super) fn into_endless(mut self) -> Self {
        let bounds = self.bounds();
        self.truncation.get_or_insert(Truncation { bounds, error: 0.0, reach: 0.0 });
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

    /// Notes that an explosion was followed only so far, and may go on by about `reach`.
    pub(super) fn cut_off(self, reach: f64) -> Self {
        self.changed(|truncation| {
            truncation.error += 2.0 * 2f64.powi(-CUT_BITS);
            truncation.reach += reach;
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
                    truncation.error += f64::from(rolls) * part.error;
                    truncation.reach += f64::from(rolls) * part.reach;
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
            .changed(|truncation| truncation.reach *= scale)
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
        let (mut bounds, listed) = (self.bounds(), self.listed_bounds());
        for end in 0..2 {
            let bound = bounds[end].clone();
            // No list of faces holds `infinity`, so a test that it fails is passed by listed faces alone.
            if !test(&bound.clone().into()) {
                if !bound.is_infinite() && bound.total_cmp(&listed[end]).is_ne() {
                    return Err(imprecise());
                }
                bounds[end] = part.listed_bounds()[end].clone();
            }
        }
        let (width, part) = (self.listed_width()?, part.made_of([(self, 1)], budget)?.bounded_by(bounds));
        Ok(part.changed(|truncation| {
            truncation.error *= 2.0 / chance.to_f64();
            truncation.reach += width;
        }))
    }

    /// Keeps the weights of endless dice short, which leaves out the rarest faces.
    fn rounded(self, budget: &Budget) -> Result<Self, Fault> {
        let Some(Truncation { bounds, error, reach }) = self.truncation.clone() else { return Ok(self) };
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
        let error = error + self.faces.list().len() as f64 * 2f64.powi(-(ROUNDED_BITS as i32));
        let reach = reach + self.listed_width()? - rounded.listed_width()?;
        Ok(Self { truncation: Some(Truncation { bounds, error, reach }), ..rounded })
    }

    /// The answer of the faces as that of the dice. It is a moment of this `order`; a chance has the order 0.
    fn approximate(&self, answer: Number, order: i32) -> Result<Number, Fault> {
        let Some(Truncation { error, reach, .. }) = &self.truncation else { return Ok(answer) };
        let answer = answer.add(&Number::Approximate(0.0))?;
        let error = error * (self.listed_width()? + 2.0 * reach).powi(order);
        if error <= TOLERANCE * answer.to_f64().abs().max(1.0) { Ok(answer) } else { Err(imprecise()) }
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

fn imprecise() -> Fault {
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
        self.faces.min(budget).map(|_| self.bounds()[0].clone().into())
    }

    fn max(&self, budget: &Budget) -> Result<Value, Fault> {
        self.faces.max(budget).map(|_| self.bounds()[1].clone().into())
    }

    fn mode(&self, budget: &Budget) -> Result<Value, Fault> {
        self.chances(budget)?.mode(budget)
    }

    fn quantile(&self, share: &Number, budget: &Budget) -> Result<Value, Fault> {
        match share {
            _ if share.is_zero() => self.min(budget),
            _ if share.total_cmp(&Number::ONE).is_ge() => self.max(budget),
            _ => self.chances(budget)?.quantile(share, budget),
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
