//! Solves a chain in floating point, to within the promised bound or not at all.
//!
//! A small chain is eliminated in very wide numbers (`stable`). A large one is solved in plain floats and
//! checked (`checked`), and is eliminated after all if the check fails. `docs/methods.md` has the reasoning.

mod backward;
mod checked;
pub(crate) mod double;
mod forward;
mod inverse;
mod krylov;
mod refine;
mod small;
mod soft;
mod stable;
mod sweeps;

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use checked::Checked;
use dashu_ratio::RBig;
use inverse::{METHODS, Method};
use stable::{Flow, Moments, Stable};

use super::Equations;
use super::elimination::Row;
use crate::budget::{Budget, Stop};
use crate::number::Number;
use crate::solve::chain::settle::Settled;
use crate::solve::chain::{Chain, Reward};
use crate::solve::semiring::Scalar;
use crate::solve::{Error, Imprecision};

/// Half of what is promised. The rest covers the rounding of the bounds themselves, and of the answer.
pub(crate) const BOUND: f64 = 5e-11;

/// A chain of at most this many edges is eliminated first, if that takes no more than `QUICK` products.
const SMALL: usize = 20_000;
const QUICK: u64 = 2_000_000;

/// The most products that elimination may take as a last resort: some minutes' worth.
const PATIENT: u64 = 30_000_000_000;

pub(crate) fn equations(chain: Arc<Settled>) -> Box<dyn Equations> {
    Box::new(Floating::new(chain))
}

/// For play from each state, the mean of the value of its end plus what is `counted` on the way, to nearly
/// all the digits of a float, so that moves can be compared by it. No value is below 0.
pub(crate) fn values(
    chain: Arc<Settled>,
    end_values: &[RBig],
    counted: Option<Reward>,
    budget: &Budget,
) -> Result<Vec<f64>, Error> {
    Floating::new(chain).answer(
        budget,
        |stable, _| stable.values(end_values, counted),
        |checked| checked.values(end_values, counted, budget),
    )
}

#[derive(Clone, Copy, Debug)]
enum Way {
    /// With the most products that it may take.
    Stable(u64),
    Checked(&'static [Method]),
}

enum Failure {
    /// This way gives no answer, though another may.
    Unsolved,
    Stopped(Stop),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

struct Floating {
    chain: Arc<Settled>,
    /// The ways to try, in order.
    plan: &'static [Way],
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    checked: Option<Checked>,
    /// By elimination, for each reward.
    moments: [Option<Moments>; 2],
    end_chances: Option<Vec<f64>>,
    finish_chance: Option<f64>,
    means: [Option<f64>; 2],
    variances: [Option<f64>; 2],
}

impl Floating {
    fn new(chain: Arc<Settled>) -> Self {
        let plan = &[Way::Stable(QUICK), Way::Checked(METHODS), Way::Stable(PATIENT)];
        let first = usize::from(chain.edges.len() > SMALL);
        Self { chain, plan: &plan[first..], known: Mutex::default() }
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The answer of the first way that has one.
    fn answer<T>(
        &self,
        budget: &Budget,
        by_elimination: impl Fn(Stable, &mut Known) -> Result<T, Failure>,
        by_checking: impl Fn(&mut Checked) -> Result<T, Failure>,
    ) -> Result<T, Error> {
        let known = &mut *self.known();
        for way in self.plan {
            let outcome = match (*way, &mut known.checked) {
                (Way::Stable(most_work), _) => {
                    by_elimination(Stable::new(&self.chain, most_work, budget)?, known)
                }
                (Way::Checked(_), Some(checked)) => by_checking(checked),
                (Way::Checked(methods), none) => {
                    by_checking(none.insert(Checked::new(self.chain.clone(), methods, budget)?))
                }
            };
            match outcome {
                Ok(answer) => return Ok(answer),
                Err(Failure::Stopped(stop)) => return Err(stop.into()),
                Err(Failure::Unsolved) => {}
            }
        }
        Err(Imprecision::Unverified.into())
    }

    /// One number, remembered in its `slot`.
    fn moment(
        &self,
        reward: Reward,
        budget: &Budget,
        slot: impl Fn(&mut Known) -> &mut Option<f64>,
        pick: impl Fn(Moments) -> Option<f64>,
        by_checking: impl Fn(&mut Checked) -> Result<f64, Failure>,
    ) -> Result<f64, Error> {
        let remembered = {
            let known = &mut *self.known();
            slot(known).to_owned().or(known.moments[reward.index()].and_then(&pick))
        };
        if let Some(answer) = remembered {
            return Ok(answer);
        }
        let by_elimination = |stable: Stable, known: &mut Known| {
            pick(*known.moments[reward.index()].insert(stable.moments(reward)?)).ok_or(Failure::Unsolved)
        };
        let answer = self.answer(budget, by_elimination, by_checking)?;
        Ok(*slot(&mut self.known()).insert(answer))
    }
}

impl Equations for Floating {
    fn end_chances(&self, budget: &Budget) -> Result<Vec<Number>, Error> {
        let remembered = self.known().end_chances.clone();
        let chances = match remembered.ok_or(&self.chain.possible_ends) {
            Ok(chances) => chances,
            Err(possible) if possible.iter().filter(|possible| **possible).count() == 1 => {
                possible.iter().copied().map(f64::from).collect()
            }
            Err(_) => self.answer(
                budget,
                |stable, _| stable.flow().map(|Flow { end_chances, .. }| end_chances),
                |checked| checked.end_chances(budget),
            )?,
        };
        let numbers = as_chances(&chances);
        self.known().end_chances = Some(chances);
        Ok(numbers)
    }

    fn fine_end_chances(&self, budget: &Budget) -> Result<(Vec<Number>, f64), Error> {
        if self.chain.possible_ends.iter().filter(|possible| **possible).count() == 1 {
            return Ok((self.end_chances(budget)?, 0.0));
        }
        let (chances, error) = self.answer(
            budget,
            |stable, _| Ok((stable.flow()?.end_chances, 0.0)),
            |checked| checked.fine_end_chances(budget),
        )?;
        Ok((as_chances(&chances), error))
    }

    fn visits(&self, budget: &Budget) -> Result<Vec<Number>, Error> {
        let visits =
            self.answer(budget, |stable, _| Ok(stable.flow()?.visits), |checked| checked.visits(budget))?;
        budget.reserve(visits.len() * size_of::<Number>())?;
        visits.into_iter().map(finite).collect()
    }

    fn finish_chance(&self, budget: &Budget) -> Result<Number, Error> {
        match self.chain.possible_ends[..] {
            [false, ..] => return Ok(Number::Approximate(1.0)),
            [_, ref others @ ..] if !others.contains(&true) => return Ok(Number::Approximate(0.0)),
            _ => {}
        }
        let chance = self.moment(
            Reward::ROLLS,
            budget,
            |known| &mut known.finish_chance,
            |moments| Some(moments.finish_chance),
            |checked| checked.finish_chance(budget),
        )?;
        Ok(Number::Approximate(chance.min(1.0)))
    }

    fn mean(&self, reward: Reward, budget: &Budget) -> Result<Number, Error> {
        finite(self.moment(
            reward,
            budget,
            |known| &mut known.means[reward.index()],
            |moments| Some(moments.mean),
            |checked| checked.mean(reward, budget),
        )?)
    }

    fn variance(&self, reward: Reward, budget: &Budget) -> Result<Number, Error> {
        finite(self.moment(
            reward,
            budget,
            |known| &mut known.variances[reward.index()],
            |moments| moments.variance,
            |checked| checked.variance(reward, budget),
        )?)
    }
}

/// Rounding may have taken one past 1.
fn as_chances(floats: &[f64]) -> Vec<Number> {
    floats.iter().map(|chance| Number::Approximate(chance.min(1.0))).collect()
}

pub(crate) fn finite(answer: f64) -> Result<Number, Error> {
    answer.is_finite().then_some(Number::Approximate(answer)).ok_or_else(|| Imprecision::Overflow.into())
}

/// The chance of each transition, in another kind of number.
fn table<T>(chain: &Chain, convert: impl Fn(&RBig) -> T, budget: &Budget) -> Result<Vec<T>, Stop> {
    budget.reserve(chain.transitions.len() * size_of::<T>())?;
    let transitions = chain.transitions.iter().enumerate();
    transitions.map(|(at, transition)| budget.check_at(at).map(|()| convert(&transition.chance))).collect()
}

/// The rows of one component, for elimination.
fn moves<'a, T: Scalar>(
    chain: &'a Chain,
    states: &Range<usize>,
    chances: &'a [T],
) -> impl Fn(usize, &mut Row<T>) + use<'a, T> {
    let first = states.start;
    move |state, row| {
        for edge in chain.edges_of(first + state) {
            let chance = &chances[edge.transition as usize];
            match edge.to.state().and_then(|to| to.checked_sub(first)) {
                Some(to) => row.to(to, chance),
                None => row.leak(chance),
            }
        }
    }
}

/// One instruction, where `f64::max` takes several. A NaN in `b` is passed over.
#[inline]
fn larger(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

#[cfg(test)]
mod tests;
