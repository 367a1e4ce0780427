//! Dice: exact distributions that are independent of each other, and so can be combined.

mod dense;
mod face_weights;
mod sums;

use std::fmt;

use dashu_int::UBig;
use foldhash::HashMap;

use self::face_weights::FaceWeights;
use super::face::{self, Face};
use super::{Fault, FaultKind, Finite, List, Value, compare};
use crate::budget::Budget;
use crate::limits;
use crate::number::{Arithmetic, Number, check_bits};

/// The weights are whole numbers with no common factor, so equal dice are equal weight for weight.
pub(crate) struct Dice {
    faces: Finite,
    /// The count and the sides of `2d6`.
    notation: Option<(u64, u64)>,
}

/// Combining two dice pair by pair is refused beyond this.
const PAIRS: usize = 10 * limits::SIZE;

const COMBINING: &str = "combining dice";

impl Dice {
    /// The sum of `count` dice that show 1 to `sides`.
    pub fn standard(count: u64, sides: u64, budget: &Budget) -> Result<Self, Fault> {
        if sides == 0 {
            return Err(Fault::bad_value("a die needs at least one side", "write `d6` for the usual die"));
        }
        let outcomes = count.saturating_mul(sides - 1).saturating_add(1);
        if outcomes > limits::SIZE as u64 || count > limits::SIZE as u64 {
            return Err(too_many_outcomes());
        }
        let bits = count as f64 * (sides as f64).log2();
        check_bits(bits)?;
        let weights = if count == 1 || outcomes == 1 {
            None
        } else {
            budget.reserve(
                (outcomes as f64 * (32.0 + if bits > 63.0 { 100.0 + bits / 8.0 } else { 0.0 })) as usize,
            )?;
            Some(sums::of_alike(count as i64, sides as usize, budget)?)
        };
        let total = Number::whole(UBig::from(sides).pow(count as usize))?;
        let faces = Finite::new("result", List::range(count as i64, (count * sides) as i64)?, weights, total);
        Ok(Self { faces, notation: Some((count, sides)) })
    }

    pub fn constant(face: Value) -> Result<Self, Fault> {
        face::check(&face)?;
        Ok(Self { faces: Finite::new("result", List::new(vec![face])?, None, Number::ONE), notation: None })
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

    /// Whether it is written like `2d6`, and not face by face.
    pub(super) fn has_notation(&self) -> bool {
        self.notation.is_some()
    }

    /// The result of rolling both, for `+`, `-` or `*`.
    pub fn combine(&self, operator: Arithmetic, other: &Dice, budget: &Budget) -> Result<Self, Fault> {
        for (operand, dice) in [self, other].into_iter().enumerate() {
            if !dice.faces.is_numeric() {
                let message = format!("`{}` needs dice whose faces are numbers", operator.symbol());
                return Err(
                    Fault::wrong_type(message, "number the faces, as in `die([0, 1])`").of_operand(operand)
                );
            }
        }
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
            (left, right) if left.saturating_mul(right) > PAIRS => {
                let message = "these dice have more than 200 million pairs of faces, too many to combine";
                Err(Fault::new(FaultKind::Size, message).with_help("use dice with fewer faces"))
            }
            _ => match dense::combine(a, operator, b, budget)? {
                Some(entries) => face_weights::dice_of(entries, budget),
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

    fn combine_pairwise(&self, operator: Arithmetic, other: &Dice, budget: &Budget) -> Result<Self, Fault> {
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
        Self { faces: Finite::new("result", outcomes, uneven.then_some(weights), total), notation: None }
    }

    /// Whether each outcome has the same chance in both.
    pub fn is_same_as(&self, other: &Dice) -> bool {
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
    pub fn is_written_as(&self, other: &Dice) -> bool {
        let [mine, theirs] = [self, other].map(|dice| dice.faces.list().iter().map(Face));
        std::ptr::eq(self, other)
            || (self.notation == other.notation && mine.eq(theirs) && self.is_same_as(other))
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.notation {
            Some((1, sides)) => write!(f, "d{sides}"),
            Some((count, sides)) => write!(f, "{count}d{sides}"),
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

    fn standard(count: u64, sides: u64) -> Dice {
        Dice::standard(count, sides, &Budget::default()).unwrap()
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

    fn weighted((lowest, weights): &(i64, Vec<i64>)) -> Dice {
        let faces = (*lowest..).zip(weights.iter().chain(&[1]));
        Dice::weighted(faces.map(|(face, weight)| (face.into(), Number::Int(*weight))), &Budget::default())
            .unwrap()
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(400))]

        #[test]
        fn a_handful_is_the_sum_of_single_dice(count in 0u64..30, sides in 1u64..12) {
            let mut sum = Dice::constant(0i64.into()).unwrap();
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
