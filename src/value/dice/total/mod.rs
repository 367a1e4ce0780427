//! The total of some dice: every face with its exact weight.

mod compound;
mod dense;
mod endless;
mod face_weights;
mod rerolls;
mod sums;

use std::fmt;

use arcstr::ArcStr;
use foldhash::HashMap;

use self::endless::Truncation;
pub(in crate::value) use self::face_weights::FaceWeights;
use crate::budget::Budget;
use crate::limits;
use crate::number::{Arithmetic, Number};
use crate::value::face::{self, Face};
use crate::value::{Fault, FaultKind, Finite, List, Value, compare};

/// The weights are whole numbers with no common factor, so equal dice are equal weight for weight.
#[derive(Clone)]
pub(crate) struct Total {
    faces: Finite,
    /// The expression that makes it, such as `2d6`.
    name: Option<ArcStr>,
    /// Present if the faces stand for endless dice.
    truncation: Option<Truncation>,
}

impl From<Finite> for Total {
    fn from(faces: Finite) -> Self {
        Self { faces, name: None, truncation: None }
    }
}

/// Combining two dice pair by pair is refused beyond this.
const PAIRS: usize = 10 * limits::SIZE;

const COMBINING: &str = "combining dice";

impl Total {
    /// The die that shows 1 to `sides`.
    pub fn even(sides: u64) -> Result<Self, Fault> {
        if sides == 0 {
            return Err(Fault::bad_value("a die needs at least one side", "write `d6` for the usual die"));
        }
        if sides > limits::SIZE as u64 {
            return Err(too_many_outcomes());
        }
        let die = Self::from_weights(List::range(1, sides as i64)?, vec![], sides.into());
        Ok(die.named(Some(arcstr::format!("d{sides}"))))
    }

    pub fn constant(face: Value) -> Result<Self, Fault> {
        face::check(&face).and_then(|()| Self::certain(face))
    }

    /// Like `constant`, but `outcome` may be an infinite bound.
    pub(super) fn certain(outcome: Value) -> Result<Self, Fault> {
        Ok(Self::from_weights(List::new(vec![outcome])?, vec![], Number::ONE))
    }

    /// From distinct faces in order, and exact weights above 0.
    pub(super) fn ordered(entries: Vec<(Value, Number)>, budget: &Budget) -> Result<Self, Fault> {
        budget.reserve(size_of_val(&entries[..]))?;
        let (faces, weights): (Vec<Value>, Vec<Number>) = entries.into_iter().unzip();
        let weights = face_weights::lowest_terms(weights, budget)?;
        let total = weights.iter().try_fold(Number::ZERO, |sum, weight| sum.add(weight))?;
        Ok(Self::from_weights(as_range_if_whole(List::new(faces)?)?, weights, total))
    }

    /// From faces in any order, which may repeat, and exact weights of which some are above 0.
    pub fn weighted(faces: impl Iterator<Item = (Value, Number)>, budget: &Budget) -> Result<Self, Fault> {
        let mut face_weights = FaceWeights::default();
        for (step, (face, weight)) in faces.enumerate() {
            budget.check_at(step)?;
            face::admit(&face, budget)?;
            face_weights.add(face, &weight, budget)?;
        }
        face_weights.into_dice(budget)
    }

    pub fn faces(&self) -> &Finite {
        &self.faces
    }

    /// Each face with its weight.
    pub fn entries(&self) -> impl Iterator<Item = (Value, Number)> {
        self.faces.list().iter().enumerate().map(|(at, face)| (face, self.faces.weight(at).clone()))
    }

    pub(super) fn name(&self) -> Option<&ArcStr> {
        self.name.as_ref()
    }

    pub(super) fn named(self, name: Option<ArcStr>) -> Self {
        Self { name, ..self }
    }

    /// The result of rolling both, for `+`, `-` or `*`.
    pub fn combine(&self, operator: Arithmetic, other: &Total, budget: &Budget) -> Result<Self, Fault> {
        for (operand, dice) in [self, other].into_iter().enumerate() {
            if !dice.faces.is_numeric() {
                let message = format!("`{}` needs dice whose faces are numbers", operator.symbol());
                return Err(
                    Fault::wrong_type(message, "number the faces, as in `die([0, 1])`").of_operand(operand)
                );
            }
        }
        self.combine_faces(operator, other, budget)?.result_of(self, operator, other, budget)
    }

    fn combine_faces(&self, operator: Arithmetic, other: &Self, budget: &Budget) -> Result<Self, Fault> {
        let (a, b) = (&self.faces, &other.faces);
        if let (Some(left), Some(right)) = (a.list().as_range(), b.list().as_range())
            && let Some(outcomes) = range_of(operator, left, right)
        {
            let outcomes = outcomes.map_err(|_| too_many_outcomes())?;
            let total = a.total().multiply(b.total())?;
            let weights = sums::of_two(a, b, operator == Arithmetic::Subtract, &total, budget)?;
            // By Gauss's lemma, a product of polynomials without common factors has none.
            return Ok(Self::from_weights(outcomes, weights, total));
        }
        match (a.list().len(), b.list().len()) {
            (_, 1) => self.mapped(|face| operator.apply(face, &b.list().at(0), budget), budget),
            (1, _) => other.mapped(|face| operator.apply(&a.list().at(0), face, budget), budget),
            (left, right)
                if operator != Arithmetic::Multiply
                    && let Some([a, b]) =
                        without_gaps([self, other], left.saturating_mul(right), budget)? =>
            {
                let sum = a.combine_faces(operator, &b, budget)?;
                Self::ordered(sum.entries().filter(|(_, weight)| !weight.is_zero()).collect(), budget)
            }
            (left, right) if left.saturating_mul(right) > PAIRS => {
                let message = "these dice have more than 200 million pairs of faces, too many to combine";
                Err(Fault::new(FaultKind::Size, message).with_help("use dice with fewer faces"))
            }
            _ => match dense::combine(a, operator, b, budget)? {
                Some(entries) => Self::ordered(entries, budget),
                None => self.combine_pairwise(operator, other, budget),
            },
        }
    }

    /// With each face changed by a linear `map`, which keeps their order, reverses it, or makes them all one.
    fn mapped(&self, map: impl Fn(&Value) -> Result<Value, Fault>, budget: &Budget) -> Result<Self, Fault> {
        let (old, last) = (&self.faces, self.faces.list().len() - 1);
        let face = |index: usize| map(&old.list().at(index));
        let order = compare::strict_order(&face(0)?, &face(last)?)?;
        if order.is_eq() {
            return Self::constant(face(0)?);
        }
        let places = || (0..last + 1).map(|index| if order.is_lt() { index } else { last - index });
        let outcomes = as_range_if_whole(List::try_collect(places().map(face), budget)?)?;
        if old.is_even() {
            return Ok(Self::from_weights(outcomes, vec![], old.total().clone()));
        }
        budget.reserve(2 * outcomes.len() * size_of::<Number>())?;
        let weights = places().map(|index| old.weight(index).clone()).collect();
        Ok(Self::from_weights(outcomes, weights, old.total().clone()))
    }

    fn combine_pairwise(&self, operator: Arithmetic, other: &Total, budget: &Budget) -> Result<Self, Fault> {
        let (a, b) = (&self.faces, &other.faces);
        let pairs = a.list().len().saturating_mul(b.list().len());
        let mut face_weights = FaceWeights::default();
        for (i, left) in a.list().iter().enumerate() {
            for (j, right) in b.list().iter().enumerate() {
                let done = i * b.list().len() + j;
                if done % 4096 == 4095 || a.total().is_long() || b.total().is_long() {
                    budget.progress(COMBINING, done as u64, Some(pairs as u64))?;
                }
                face_weights.add(
                    operator.apply(&left, &right, budget)?,
                    &a.weight(i).multiply(b.weight(j))?,
                    budget,
                )?;
            }
        }
        face_weights.into_dice(budget)
    }

    /// Where each weight is 1, `weights` may be empty.
    fn from_weights(outcomes: List, weights: Vec<Number>, total: Number) -> Self {
        let uneven = weights.iter().any(|weight| !matches!(weight, Number::Int(1)));
        Finite::new("result", outcomes, uneven.then_some(weights), total).into()
    }

    /// Whether each outcome has the same chance in both. Of endless dice that is known only if they are one.
    pub fn is_same_as(&self, other: &Total) -> bool {
        if self.is_endless() || other.is_endless() {
            return std::ptr::eq(self, other);
        }
        let (a, b) = (&self.faces, &other.faces);
        let (count, numeric) = (a.list().len(), a.numeric_count());
        if (count, numeric) != (b.list().len(), b.numeric_count()) {
            return false;
        }
        let face = |faces: &Finite, at: usize| Face(faces.list().at(at));
        let weigh_alike = |mine: usize, theirs: usize| a.weight(mine).total_cmp(b.weight(theirs)).is_eq();
        // Only numbers have an order of their own.
        #[allow(clippy::mutable_key_type, reason = "no face holds a die")]
        let others: HashMap<Face, usize> = (numeric..count).map(|at| (face(a, at), at)).collect();
        (0..numeric).all(|at| face(a, at) == face(b, at) && weigh_alike(at, at))
            && (numeric..count).all(|at| others.get(&face(b, at)).is_some_and(|mine| weigh_alike(*mine, at)))
    }

    /// Whether they also print alike, and so give the same results for a seed.
    pub fn is_written_as(&self, other: &Total) -> bool {
        let [mine, theirs] = [self, other].map(|dice| dice.faces.list().iter().map(Face));
        std::ptr::eq(self, other) || (self.name == other.name && mine.eq(theirs) && self.is_same_as(other))
    }
}

impl fmt::Display for Total {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => f.write_str(name),
            None => {
                write!(f, "die({}", Value::from(self.faces.list().clone()))?;
                if !self.faces.is_even() {
                    for index in 0..self.faces.list().len() {
                        write!(
                            f,
                            "{}{}",
                            if index == 0 { ", weights: [" } else { ", " },
                            self.faces.weight(index)
                        )?;
                    }
                    f.write_str("]")?;
                }
                f.write_str(")")
            }
        }
    }
}

/// Both dice with a weight of 0 for each whole number between their faces, so that they can be convolved. `None`
/// unless that is less work than going through so many `pairs`.
fn without_gaps(dice: [&Total; 2], pairs: usize, budget: &Budget) -> Result<Option<[Total; 2]>, Fault> {
    // Ends within 32 bits cannot overflow when they are added.
    let ends = |dice: &Total| {
        let faces = dice.faces.list();
        let end = |at| i32::try_from(faces.at(at).as_i64()?).ok().map(i64::from);
        end(0).zip(end(faces.len() - 1)).filter(|_| faces.iter().all(|face| face.as_i64().is_some()))
    };
    let [Some(a), Some(b)] = dice.map(ends) else { return Ok(None) };
    if a.1.abs_diff(a.0) + b.1.abs_diff(b.0) >= pairs.min(limits::SIZE) as u64 {
        return Ok(None);
    }
    let filled = |dice: &Total, (first, last): (i64, i64)| {
        let mut weights = budget.filled(Number::ZERO, last.abs_diff(first) as usize + 1)?;
        for (face, weight) in dice.entries() {
            weights[face.as_i64().map_or(0, |face| face.abs_diff(first) as usize)] = weight;
        }
        Ok::<_, Fault>(Total::from_weights(List::range(first, last)?, weights, dice.faces.total().clone()))
    };
    Ok(Some([filled(dice[0], a)?, filled(dice[1], b)?]))
}

/// The outcomes of adding or subtracting two ranges, unless their ends overflow.
fn range_of(operator: Arithmetic, a: (i64, i64), b: (i64, i64)) -> Option<Result<List, Fault>> {
    match operator {
        Arithmetic::Add => Some(List::range(a.0.checked_add(b.0)?, a.1.checked_add(b.1)?)),
        Arithmetic::Subtract => Some(List::range(a.0.checked_sub(b.1)?, a.1.checked_sub(b.0)?)),
        _ => None,
    }
}

/// Ascending `faces` as a range, if they are all the whole numbers from the first to the last.
fn as_range_if_whole(faces: List) -> Result<List, Fault> {
    match (faces.at(0).as_i64(), faces.at(faces.len() - 1).as_i64()) {
        (Some(first), Some(last))
            if first.abs_diff(last) == faces.len() as u64 - 1
                && faces.iter().all(|face| face.as_i64().is_some()) =>
        {
            List::range(first, last)
        }
        _ => Ok(faces),
    }
}

fn too_many_outcomes() -> Fault {
    Fault::too_many("outcomes of dice", "use fewer dice, or dice with fewer sides")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn standard(count: u64, sides: u64) -> Total {
        Total::even(sides).unwrap().times(count, &Budget::default()).unwrap()
    }

    const OPERATORS: [Arithmetic; 3] = [Arithmetic::Add, Arithmetic::Subtract, Arithmetic::Multiply];

    /// The lowest face, and the weights from there on: even, with gaps, or wider than a word together.
    fn dice() -> impl Strategy<Value = (i64, Vec<i64>)> {
        let weights = |range| prop::collection::vec(range, 0..6);
        (
            prop_oneof![-6i64..3, 60i64..70, Just(i64::MAX - 9)],
            prop_oneof![weights(1i64..2), weights(0i64..4), weights(1i64..i64::MAX)],
        )
    }

    fn weighted((lowest, weights): &(i64, Vec<i64>)) -> Total {
        let faces = (*lowest..).zip(weights.iter().chain(&[1]));
        Total::weighted(faces.map(|(face, weight)| (face.into(), Number::Int(*weight))), &Budget::default())
            .unwrap()
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(400))]

        #[test]
        fn a_handful_is_the_sum_of_single_dice(count in 0u64..30, sides in 1u64..12) {
            let mut sum = Total::constant(0i64.into()).unwrap();
            for _ in 0..count {
                sum = sum.combine_pairwise(Arithmetic::Add, &standard(1, sides), &Budget::default()).unwrap();
            }
            prop_assert!(standard(count, sides).is_same_as(&sum));
        }

        #[test]
        fn every_shortcut_equals_combining_pair_by_pair(a in dice(), b in dice(), operator in 0..3usize) {
            let (operator, budget) = (OPERATORS[operator], Budget::default());
            let (a, b) = (weighted(&a), weighted(&b));
            let fast = a.combine(operator, &b, &budget).unwrap();
            let plain = a.combine_pairwise(operator, &b, &budget).unwrap();
            prop_assert_eq!(fast.to_string(), plain.to_string());
            prop_assert!(fast.is_same_as(&plain));
            prop_assert!(fast.faces.total().total_cmp(plain.faces.total()).is_eq());
        }
    }
}
