//! What `die(… for …)` and `chance(… for …)` roll, and how they add up their outcomes.

use super::dice::FaceWeights;
use super::face;
use super::{Arguments, Dice, Distribution, Fault, List, Value};
use crate::budget::Budget;
use crate::limits;
use crate::number::{Number, Weights};

/// What one `for` rolls. It has at least one face.
#[derive(Clone)]
pub(crate) struct Roll {
    pub faces: List,
    pub weights: Weights,
}

impl Roll {
    pub fn of(value: &Value, budget: &Budget) -> Result<Self, Fault> {
        let roll = match value {
            Value::Dice(dice) => {
                let faces = dice.total(budget)?.faces();
                Self { faces: faces.list().clone(), weights: faces.weights().clone() }
            }
            Value::List(list) => Self { faces: list.clone(), weights: Weights::even(list.len()) },
            Value::Bag(bag) => {
                let copies = bag.runs().iter().map(|(_, copies)| Number::from(*copies as u64)).collect();
                let total = Number::from(bag.items().len() as u64);
                Self {
                    faces: bag.distinct(budget)?,
                    weights: Weights::new(bag.runs().len(), Some(copies), total),
                }
            }
            _ if let Some(distribution) = value.as_distribution() => Self::of_game(distribution, budget)?,
            _ => {
                let message = format!("this `for` rolls dice, a list or a bag, not {}", value.kind());
                return Err(Fault::wrong_type(
                    message,
                    "write it like `for x in d6` or `for x in [1, 2, 3]`",
                ));
            }
        };
        if roll.faces.is_empty() {
            let help = "give it at least one item, or leave that case out with an `if` before the `for`";
            return Err(Fault::bad_value("this `for` has nothing to roll", help));
        }
        Ok(roll)
    }

    /// Whether rolling `value` means solving a game.
    pub fn takes_solving(value: &Value) -> bool {
        matches!(value, Value::Distribution(game) if game.is_deferred() && is_exact(&****game))
    }

    fn of_game(distribution: &dyn Distribution, budget: &Budget) -> Result<Self, Fault> {
        if !is_exact(distribution) {
            let help = "ask the game for fractions, with `exact` after its name, as in `g.exact.final.score`";
            return Err(Fault::wrong_type(
                "dice are exact, but the chances of this distribution are not",
                help,
            ));
        }
        let faces = distribution.outcomes(budget)?;
        let chance = |face: Value| {
            budget.check()?;
            distribution.chance(&face, budget)
        };
        let chances = faces.iter().map(chance).collect::<Result<_, _>>()?;
        Ok(Self { weights: Weights::new(faces.len(), Some(chances), Number::ONE), faces })
    }
}

/// The odds of a shell game have no title, and are always exact.
fn is_exact(distribution: &dyn Distribution) -> bool {
    distribution.title().is_none_or(|title| title.is_exact)
}

/// The chance of some rolls, as a fraction that is never reduced.
#[derive(Clone)]
pub(crate) struct Share {
    weight: Number,
    total: Number,
}

impl Share {
    pub const WHOLE: Self = Self { weight: Number::ONE, total: Number::ONE };

    /// After one more roll, which has shown a face of this `weight`.
    #[inline]
    pub fn times(&self, weight: &Number, total: &Number) -> Result<Self, Fault> {
        Ok(Self { weight: self.weight.multiply(weight)?, total: self.total.multiply(total)? })
    }
}

/// Adds up the weight of each outcome over a common denominator, in the order in which they first appear.
pub(crate) struct Outcomes {
    /// Whether the answer is the chance of `true`, rather than dice.
    asks_chance: bool,
    weights: FaceWeights,
    denominator: Number,
    /// The latest share's total, and how many times that goes into the denominator.
    latest: (Number, Number),
}

impl Outcomes {
    pub fn new(asks_chance: bool) -> Self {
        let (denominator, latest) = (Number::ONE, (Number::ONE, Number::ONE));
        Self { asks_chance, weights: FaceWeights::default(), denominator, latest }
    }

    /// An `outcome` that is dice is rolled.
    pub fn add(&mut self, outcome: &Value, share: &Share, budget: &Budget) -> Result<(), Fault> {
        let Value::Dice(_) = outcome else { return self.add_face(outcome.clone(), share, budget) };
        let Roll { faces, weights } = Roll::of(outcome, budget)?;
        budget.check()?;
        for (index, face) in faces.iter().enumerate() {
            budget.check_at(index)?;
            self.add_face(face, &share.times(weights.weight(index), weights.total())?, budget)?;
        }
        Ok(())
    }

    fn add_face(&mut self, face: Value, share: &Share, budget: &Budget) -> Result<(), Fault> {
        if self.asks_chance && !matches!(face, Value::Truth(_)) {
            let message = format!("`chance` needs `true` or `false`, not {}", face.kind());
            let help =
                "compare it with something, as in `x > 0`; for the dice of a value, write `die(… for …)`";
            return Err(Fault::wrong_type(message, help));
        }
        face::admit(&face, budget)?;
        if share.total.total_cmp(&self.latest.0).is_ne() {
            self.make_room_for(&share.total, budget)?;
        }
        if self.denominator.is_long() || share.weight.is_long() {
            budget.check()?;
        }
        self.weights.add(face, &share.weight.multiply(&self.latest.1)?, budget)
    }

    /// Makes the denominator a multiple of `total`.
    fn make_room_for(&mut self, total: &Number, budget: &Budget) -> Result<(), Fault> {
        let mut factor = self.denominator.divide(total)?;
        if !factor.is_whole() {
            let scale = Number::whole(factor.to_ratio().expect("weights are exact").denominator().clone())?;
            self.weights.scale(&scale, budget)?;
            (self.denominator, factor) = (self.denominator.multiply(&scale)?, factor.multiply(&scale)?);
        }
        self.latest = (total.clone(), factor);
        Ok(())
    }

    /// The answer, on the condition that one of the outcomes comes about.
    pub fn finish(self, budget: &Budget) -> Result<Value, Fault> {
        if self.weights.is_empty() {
            let help =
                "an `if` here gives the chances on the condition that it holds, so some roll must pass it";
            return Err(Fault::bad_value("the condition never holds", help));
        }
        let total = self.weights.into_dice(budget)?;
        Ok(match self.asks_chance {
            true => total.faces().chance(&true.into(), budget)?.into(),
            false => Dice::single(total).into(),
        })
    }
}

/// Refuses to go through this many `combinations` of faces.
pub(crate) fn check_combinations(combinations: usize) -> Result<(), Fault> {
    if combinations > limits::SIZE {
        let help = "ask pools, which never list their throws, as in `5d100.highest(2)` or `5d100.count(1..10)`; \
            or roll a sum at once, as in `for x in 5d100`";
        return Err(Fault::too_many("combinations of rolls", help));
    }
    Ok(())
}

/// For a `for` straight over `parts(…)`.
pub(crate) fn uneven_parts() -> Fault {
    Fault::bad_value(
        "the parts of a bag are not equally likely",
        "deal the hands, each with its chance, as in `for hand in b.deal(n).sorted`",
    )
}

/// `chance(…)` without a `for` of its own.
pub(crate) fn chance(arguments: &Arguments) -> Result<Value, Fault> {
    let help = match arguments.value(0) {
        Value::List(_) => "leave out the square brackets, as in `chance(x > 4 for x in d6)`",
        _ => {
            "name each roll, as in `chance(x > 4 for x in d6)`; or ask dice about one outcome, as in `d6.chance(5)`"
        }
    };
    let message = format!("`chance` needs a condition with a `for`, not {}", arguments.value(0).kind());
    Err(Fault::wrong_type(message, help).of_operand(0))
}
