//! One die that is rolled again on some of its faces.

use super::Total;
use super::endless::{CUT_BITS, imprecise};
use crate::budget::Budget;
use crate::limits;
use crate::number::{Arithmetic, Number, NumberError};
use crate::value::dice::chosen::Chosen;
use crate::value::dice::pool::too_large;
use crate::value::{Fault, Value};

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
        split.added_up(self, times, budget)
    }

    /// How often it shows one of `faces`, if it is rolled once, and then up to `times` more while it shows
    /// one of `again`.
    pub(in crate::value::dice) fn count(
        &self,
        faces: &Chosen,
        again: Option<&Chosen>,
        times: Option<u64>,
        budget: &Budget,
    ) -> Result<Self, Fault> {
        let score = |die: &Self| {
            let scores = die.entries().map(|(face, weight)| (i64::from(faces.has(&face)).into(), weight));
            Ok::<_, Fault>(Self::weighted(scores, budget)?.made_of([(die, 1)], budget)?.counting_to(1))
        };
        let Some(again) = again else { return score(self) };
        let Split { again, last, chance } = self.split(again, budget)?;
        let [again, last] = [again, last].map(|part| part.as_ref().map(score).transpose());
        Split { again: again?, last: last?, chance }.added_up(&score(self)?, times, budget)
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
    /// The sum of all the rolls of `die`, which is rolled again at most `times` times.
    fn added_up(self, die: &Total, times: Option<u64>, budget: &Budget) -> Result<Total, Fault> {
        let Some(times) = times else { return self.without_end(budget) };
        let (Some(again), Some(last), 1..) = (&self.again, &self.last, times) else {
            return die.times(if self.last.is_none() { times.saturating_add(1) } else { 1 }, budget);
        };
        let used_up = again.times(times, budget)?.combine(Arithmetic::Add, die, budget)?;
        let chance = self.chance.power(&times.into())?;
        let stopped =
            geometric_sum(again, &self.chance, times, budget)?.combine(Arithmetic::Add, last, budget)?;
        Total::mixture(&[(&stopped, Number::ONE.subtract(&chance)?), (&used_up, chance)], budget)
    }

    /// The sum of all the rolls, however many they are.
    fn without_end(self, budget: &Budget) -> Result<Total, Fault> {
        let last = self.last.ok_or_else(never_stops)?.into_endless();
        let Some(again) = self.again.map(Total::into_endless) else { return Ok(last) };
        let rolls = (f64::from(CUT_BITS) / self.chance.to_f64().log2().abs()).ceil().max(1.0);
        if rolls > limits::SIZE as f64 {
            return Err(
                too_large().with_help("these dice go on too often; give them an end, as in `times: 9`")
            );
        }
        let sum = geometric_sum(&again, &self.chance, rolls as u64, budget)?.combine(
            Arithmetic::Add,
            &last,
            budget,
        )?;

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

/// The sum of 0 to `rolls - 1` of `die`, where each count is `chance` times as likely as the one before. The
/// greater half of the counts is then like the lesser, so that is worked out only once.
fn geometric_sum(die: &Total, chance: &Number, rolls: u64, budget: &Budget) -> Result<Total, Fault> {
    if rolls == 1 {
        return die.times(0, budget);
    }
    let power = |exponent| {
        if die.is_endless() { rounded_power(chance, exponent) } else { chance.power(&exponent.into()) }
    };
    let (fewer, weight, more) = if rolls.is_multiple_of(2) {
        let half = geometric_sum(die, chance, rolls / 2, budget)?;
        let greater = die.times(rolls / 2, budget)?.combine(Arithmetic::Add, &half, budget)?;
        (half, Number::ONE, (greater, power(rolls / 2)?))
    } else {
        let last = power(rolls - 1)?;
        let others = Number::ONE.subtract(&last)?.divide(&Number::ONE.subtract(chance)?)?;
        (geometric_sum(die, chance, rolls - 1, budget)?, others, (die.times(rolls - 1, budget)?, last))
    };
    Total::mixture(&[(&fewer, weight), (&more.0, more.1)], budget)
}

/// Exact while it is short, and then to 80 places, which is far more than the weights of endless dice keep.
fn rounded_power(base: &Number, exponent: u64) -> Result<Number, NumberError> {
    let half = if exponent < 2 { Number::ONE } else { rounded_power(base, exponent / 2)? };
    let power = half.multiply(&half)?.multiply(&base.power(&(exponent % 2).into())?)?;
    if power.heap_bytes() > 200 { power.round(80) } else { Ok(power) }
}

fn never_stops() -> Fault {
    let help = "leave out a face on which it stops, or give it an end with `times`";
    Fault::bad_value("a die that is rolled again on every face never stops", help)
}
