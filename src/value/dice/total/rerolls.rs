//! One die that is rolled again on some of its faces.

use dashu_base::{EstimatedLog2, UnsignedAbs};
use dashu_int::UBig;

use super::Total;
use super::endless::{CUT_BITS, LONGEST_BITS, imprecise};
use crate::budget::Budget;
use crate::number::{Arithmetic, Number, check_bits};
use crate::value::dice::chosen::Chosen;
use crate::value::dice::pool::too_large;
use crate::value::{Fault, Value};

/// The most bits in all the weights of the lengths of an explosion.
const MOST_BITS: f64 = 4e9;

/// A roll of a die, given that it is rolled again and given that it is not. Either may be impossible.
struct Split {
    again: Option<Total>,
    last: Option<Total>,
    /// Of rolling again.
    chance: Number,
}

impl Total {
    /// `times` is `None` for as often as it takes.
    pub(in crate::value::dice) fn reroll(
        &self,
        faces: &Chosen,
        times: Option<u64>,
        budget: &Budget,
    ) -> Result<Self, Fault> {
        let Split { last, chance, .. } = self.split(faces, budget)?;
        match (last, times) {
            (None, None) => Err(never_stops()),
            (None, Some(_)) => Ok(self.clone()),
            (Some(last), None) => Ok(last),
            (Some(last), Some(times)) => {
                let used_up = chance.power(&times.into())?;
                Self::mixture(&[(self, used_up.clone()), (&last, Number::ONE.subtract(&used_up)?)], budget)
            }
        }
    }

    /// Without `faces`, it explodes on its greatest.
    pub(in crate::value::dice) fn explode(
        &self,
        faces: Option<&Chosen>,
        times: Option<u64>,
        budget: &Budget,
    ) -> Result<Self, Fault> {
        if !self.faces.is_numeric() {
            let help = "number the faces, as in `die([0, 1])`; or add dice with `count(…, again: …)`";
            return Err(Fault::wrong_type("`explode` needs dice whose faces are numbers", help).of_operand(0));
        }
        let [_, greatest] = if faces.is_none() { self.sure_bounds()? } else { self.bounds() };
        if faces.is_none() && greatest.is_infinite() {
            let help = "say on which faces it explodes, or give the first `explode` an end with `times`";
            return Err(Fault::bad_value("this die has no greatest face", help).of_operand(0));
        }
        let split = self.split(faces.unwrap_or(&Chosen::only(greatest.into())), budget)?;
        let Some(times) = times else { return split.without_end(budget) };
        let (Some(again), Some(last), 1..) = (&split.again, &split.last, times) else {
            return self.times(if split.last.is_none() { times.saturating_add(1) } else { 1 }, budget);
        };
        let stopped = again.compound(&geometric(&split.chance, times, None)?, budget)?;
        let stopped = stopped.combine(Arithmetic::Add, last, budget)?;
        let used_up = again.times(times, budget)?.combine(Arithmetic::Add, self, budget)?;
        let chance = split.chance.power(&times.into())?;
        Self::mixture(&[(&stopped, Number::ONE.subtract(&chance)?), (&used_up, chance)], budget)
    }

    /// How often it shows one of `faces`, if it is rolled once, and then for as long as it shows one of `again`.
    pub(in crate::value::dice) fn count(
        &self,
        faces: &Chosen,
        again: Option<&Chosen>,
        budget: &Budget,
    ) -> Result<Self, Fault> {
        let score = |die: &Self| {
            let scores = die.entries().map(|(face, weight)| (i64::from(faces.has(&face)).into(), weight));
            Ok::<_, Fault>(Self::weighted(scores, budget)?.made_of([(die, 1)], budget)?.counting_to(1))
        };
        let Some(again) = again else { return score(self) };
        let Split { again, last, chance } = self.split(again, budget)?;
        let [again, last] = [again, last].map(|part| part.as_ref().map(score).transpose());
        Split { again: again?, last: last?, chance }.without_end(budget)
    }

    fn split(&self, again: &Chosen, budget: &Budget) -> Result<Split, Fault> {
        let mut weight = Number::ZERO;
        for (step, (_, more)) in self.entries().filter(|(face, _)| again.has(face)).enumerate() {
            budget.check_at(step)?;
            weight = weight.add(&more)?;
        }
        let chance = weight.divide(self.faces.total())?;
        if self.is_endless() && matches!(chance, Number::Int(1)) {
            return Err(imprecise());
        }
        let part = |is_again: bool, chance: &Number| {
            let test = |face: &Value| again.has(face) == is_again;
            (!chance.is_zero()).then(|| self.given(test, chance, budget)).transpose()
        };
        Ok(Split { again: part(true, &chance)?, last: part(false, &Number::ONE.subtract(&chance)?)?, chance })
    }
}

impl Split {
    /// The sum of all the rolls, however many they are.
    fn without_end(self, budget: &Budget) -> Result<Total, Fault> {
        let last = self.last.ok_or_else(never_stops)?.into_endless();
        let Some(again) = self.again.map(Total::into_endless) else { return Ok(last) };
        let rolls = (f64::from(CUT_BITS) / self.chance.to_f64().log2().abs()).ceil().max(1.0);
        let lengths = geometric(&self.chance, rolls as u64, Some(LONGEST_BITS))?;
        let sum = again.compound(&lengths, budget)?.combine(Arithmetic::Add, &last, budget)?;

        let ([least, greatest], [mut min, mut max]) = (again.bounds(), last.bounds());
        if least.sign().is_lt() {
            min = Number::INFINITY.negate()?;
        }
        if greatest.sign().is_gt() {
            max = Number::INFINITY;
        }
        Ok(sum.cut_off(rolls * again.magnitude()).bounded_by([min, max]))
    }
}

/// The weights of rolling again 0 to `rolls - 1` times, each time with this `chance`. They are rounded down if
/// they would be longer than `bits`.
fn geometric(chance: &Number, rolls: u64, bits: Option<usize>) -> Result<Vec<(u32, UBig)>, Fault> {
    let chance = chance.to_ratio().expect("a chance is finite");
    let (again, all) = (chance.numerator().unsigned_abs(), chance.denominator());
    let exact_bits = (rolls - 1) as f64 * f64::from(all.log2_est());
    let rounded = bits.filter(|bits| exact_bits > *bits as f64);
    let longest = rounded.map_or(exact_bits, |bits| bits as f64);
    check_bits(longest)?;
    if rolls as f64 * longest > MOST_BITS {
        return Err(too_large());
    }
    let first = rounded.map_or_else(|| all.pow(rolls as usize - 1), |bits| UBig::ONE << bits);
    let weights = std::iter::successors(Some(first), |weight| Some(weight * &again / all));
    Ok((0..rolls as u32).zip(weights).collect())
}

fn never_stops() -> Fault {
    let help = "leave out a face on which it stops, or give it an end with `times`";
    Fault::bad_value("a die that is rolled again on every face never stops", help)
}
