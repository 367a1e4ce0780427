//! Solves a chain in floating point, to within the promised bound or not at all.
//!
//! A small chain is solved by GTH elimination in software floats (`gth`). A large one is solved by verified iterative
//! refinement (`verified`), and by elimination after all if that proves no bound. A method that cannot give an answer
//! declines with `None`. `docs/methods.md` has the reasoning.

mod backward;
mod bicgstab;
mod correction;
pub(crate) mod double_double;
mod forward;
mod gauss_seidel;
mod gth;
mod multigrid;
mod refine;
mod signed;
mod small;
mod software_float;
mod verified;

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use correction::{InnerMethod, METHODS};
use dashu_ratio::RBig;
use double_double::DoubleDouble;
use foldhash::HashMap;
use gth::{GthSolver, RewardSummary};
use verified::VerifiedSolver;

use super::Equations;
use super::elimination::WorkRow;
use crate::budget::{Budget, Stop};
use crate::number::Number;
use crate::solve::chain::ordered::OrderedChain;
use crate::solve::chain::{Chain, Reward};
use crate::solve::compensated::CompensatedSum;
use crate::solve::semiring::Scalar;
use crate::solve::{Error, Imprecision};

/// Half of what is promised. The rest covers the rounding of the bounds themselves, and of the answer.
pub(crate) const BOUND: f64 = 5e-11;

/// A chain of at most this many edges is eliminated first, if that takes no more than `QUICK` products, which is
/// some hundredths of a second.
const SMALL: usize = 20_000;
const QUICK: u64 = 2_000_000;

/// The most products that elimination may take as a last resort: some minutes' worth.
const PATIENT: u64 = 30_000_000_000;

pub(crate) fn equations(chain: Arc<OrderedChain>) -> Box<dyn Equations> {
    Box::new(FloatingEquations::new(chain))
}

/// For play from each state, the mean of the value of its end plus the `reward` earned on the way, so that moves can
/// be compared by it. Each is within ten times `error`, or that share of its size.
pub(crate) fn values(
    chain: Arc<OrderedChain>,
    end_values: &[RBig],
    reward: Option<Reward>,
    error: f64,
    budget: &Budget,
) -> Result<Vec<DoubleDouble>, Error> {
    required(FloatingEquations::new(chain).answer(
        budget,
        |gth, _| gth.values(end_values, reward, error),
        |verified| verified.values(end_values, reward, error, budget),
    ))
}

/// From each state, about the expected sum of the `cost` of every state that play is in. Nothing is proved of it.
/// `None` if play is too long for refinement.
pub(crate) fn estimate_costs(
    chain: Arc<OrderedChain>,
    cost: impl Fn(usize) -> f64 + Sync,
    budget: &Budget,
) -> Result<Option<Vec<f64>>, Stop> {
    VerifiedSolver::new(chain, METHODS, budget)?.estimate_costs(cost, budget)
}

/// As in `Equations`, for a caller that can do without. It may be infinite for want of range.
pub(crate) fn mean(chain: Arc<OrderedChain>, reward: Reward, budget: &Budget) -> Result<Option<f64>, Stop> {
    FloatingEquations::new(chain).try_mean(reward, &RBig::ZERO, budget)
}

/// It is an error if every approach has declined.
fn required<T>(answer: Result<Option<T>, Stop>) -> Result<T, Error> {
    answer?.ok_or(Imprecision::Unverified.into())
}

#[derive(Clone, Copy, Debug)]
enum Approach {
    /// With the most products that it may take.
    Gth(u64),
    Verified(&'static [InnerMethod]),
}

struct FloatingEquations {
    chain: Arc<OrderedChain>,
    /// The approaches to try, in order.
    plan: &'static [Approach],
    known: Mutex<AnswerCache>,
}

#[derive(Default)]
struct AnswerCache {
    verified: Option<VerifiedSolver>,
    end_chances: Option<Vec<f64>>,
    finish_chance: Option<f64>,
    summaries: HashMap<Reward, RewardSummary>,
    /// By reward and start.
    means: HashMap<(Reward, RBig), Option<f64>>,
    variances: HashMap<Reward, Option<f64>>,
}

impl FloatingEquations {
    fn new(chain: Arc<OrderedChain>) -> Self {
        let plan = &[Approach::Gth(QUICK), Approach::Verified(METHODS), Approach::Gth(PATIENT)];
        let first = usize::from(chain.edges.len() > SMALL);
        Self::with_plan(chain, &plan[first..])
    }

    fn with_plan(chain: Arc<OrderedChain>, plan: &'static [Approach]) -> Self {
        Self { chain, plan, known: Mutex::default() }
    }

    fn known(&self) -> MutexGuard<'_, AnswerCache> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The answer of the first approach that has one.
    fn answer<T>(
        &self,
        budget: &Budget,
        by_elimination: impl Fn(GthSolver, &mut AnswerCache) -> Result<Option<T>, Stop>,
        by_refinement: impl Fn(&mut VerifiedSolver) -> Result<Option<T>, Stop>,
    ) -> Result<Option<T>, Stop> {
        let known = &mut *self.known();
        for approach in self.plan {
            let answer = match (*approach, &mut known.verified) {
                (Approach::Gth(most_work), _) => {
                    by_elimination(GthSolver::new(&self.chain, most_work, budget)?, known)?
                }
                (Approach::Verified(_), Some(verified)) => by_refinement(verified)?,
                (Approach::Verified(methods), none) => {
                    by_refinement(none.insert(VerifiedSolver::new(self.chain.clone(), methods, budget)?))?
                }
            };
            if answer.is_some() {
                return Ok(answer);
            }
        }
        Ok(None)
    }

    /// One number, remembered in its `slot`. Elimination gives a whole summary, from which it is `pick`ed.
    fn moment(
        &self,
        reward: Reward,
        budget: &Budget,
        slot: impl Fn(&mut AnswerCache) -> &mut Option<f64>,
        pick: impl Fn(RewardSummary) -> Option<f64>,
        by_refinement: impl Fn(&mut VerifiedSolver) -> Result<Option<f64>, Stop>,
    ) -> Result<Option<f64>, Stop> {
        let remembered = {
            let known = &mut *self.known();
            slot(known).to_owned().or(known.summaries.get(&reward).copied().and_then(&pick))
        };
        if remembered.is_some() {
            return Ok(remembered);
        }
        let by_elimination = |gth: GthSolver, known: &mut AnswerCache| {
            let summary = gth.summary(reward)?;
            known.summaries.extend(summary.map(|summary| (reward, summary)));
            Ok(summary.and_then(&pick))
        };
        let answer = self.answer(budget, by_elimination, by_refinement)?;
        *slot(&mut self.known()) = answer;
        Ok(answer)
    }

    fn try_mean(&self, reward: Reward, start: &RBig, budget: &Budget) -> Result<Option<f64>, Stop> {
        self.moment(
            reward,
            budget,
            |known| known.means.entry((reward, start.clone())).or_default(),
            |summary| summary.mean(start),
            |verified| verified.mean(reward, start, budget),
        )
    }

    fn has_one_end(&self) -> bool {
        self.chain.possible_ends.iter().filter(|possible| **possible).count() == 1
    }
}

impl Equations for FloatingEquations {
    fn end_chances(&self, budget: &Budget) -> Result<Vec<Number>, Error> {
        let remembered = self.known().end_chances.clone();
        let chances = match remembered {
            Some(chances) => chances,
            None if self.has_one_end() => self.chain.possible_ends.iter().copied().map(f64::from).collect(),
            None => required(self.answer(
                budget,
                |gth, _| Ok(gth.occupancy()?.map(|occupancy| occupancy.end_chances)),
                |verified| verified.end_chances(budget),
            ))?,
        };
        let numbers = as_chances(&chances);
        self.known().end_chances = Some(chances);
        Ok(numbers)
    }

    fn fine_end_chances(&self, budget: &Budget) -> Result<(Vec<Number>, f64), Error> {
        if self.has_one_end() {
            return Ok((self.end_chances(budget)?, 0.0));
        }
        let (chances, error) = required(self.answer(
            budget,
            |gth, _| Ok(gth.occupancy()?.map(|occupancy| (occupancy.end_chances, 0.0))),
            |verified| verified.fine_end_chances(budget),
        ))?;
        Ok((as_chances(&chances), error))
    }

    fn visits(&self, budget: &Budget) -> Result<Vec<Number>, Error> {
        let visits = required(self.answer(
            budget,
            |gth, _| Ok(gth.occupancy()?.map(|occupancy| occupancy.visits)),
            |verified| verified.visits(budget),
        ))?;
        budget.reserve(visits.len() * size_of::<Number>())?;
        visits.into_iter().map(finite).collect()
    }

    /// A total is off by at most its largest amount times the error of all visits together.
    fn totals(&self, tallies: usize, budget: &Budget) -> Result<Vec<Number>, Error> {
        let amounts = |tally| self.chain.amounts(Reward::tally(tally)).map(|amount| amount.to_f64());
        let largest = (0..tallies).flat_map(amounts).fold(1.0, f64::max);
        let visits = required(self.answer(
            budget,
            |gth, _| Ok(gth.occupancy()?.map(|occupancy| occupancy.visits)),
            |verified| {
                let visits = verified.fine_visits(budget)?;
                Ok(visits.filter(|(_, error)| error * largest <= BOUND).map(|(visits, _)| visits))
            },
        ))?;
        let chances = table(&self.chain, |chance| chance.to_f64().value(), budget)?;
        let mut taken = budget.filled(CompensatedSum::default(), chances.len())?;
        for (state, visits) in visits.iter().enumerate() {
            budget.check_at(state)?;
            for transition in self.chain.edges_of(state).iter().map(|edge| edge.transition as usize) {
                taken[transition].add(visits.max(0.0) * chances[transition]);
            }
        }
        let total = |tally| {
            budget.check()?;
            let mut sum = CompensatedSum::default();
            let earning = taken.iter().zip(amounts(tally)).filter(|(_, amount)| *amount > 0.0);
            earning.for_each(|(taken, amount)| sum.add(taken.value() * amount));
            sum.to_number()
        };
        (0..tallies).map(total).collect()
    }

    fn relative_visits(&self, budget: &Budget) -> Result<(Vec<Number>, f64), Error> {
        let (visits, error) = required(self.answer(
            budget,
            |gth, _| Ok(gth.shares_of_visits()?.map(|shares| (shares, 0.0))),
            |verified| verified.fine_visits(budget),
        ))?;
        budget.reserve(visits.len() * size_of::<Number>())?;
        Ok((visits.into_iter().map(|visits| Number::Approximate(visits.max(0.0))).collect(), error))
    }

    fn try_finish_chance(&self, budget: &Budget) -> Result<Option<Number>, Error> {
        match self.chain.possible_ends[..] {
            [false, ..] => return Ok(Some(Number::Approximate(1.0))),
            [_, ref others @ ..] if !others.contains(&true) => return Ok(Some(Number::Approximate(0.0))),
            _ => {}
        }
        // The summary of any reward holds it.
        let chance = self.moment(
            Reward::ROLLS,
            budget,
            |known| &mut known.finish_chance,
            |summary| Some(summary.finish_chance),
            |verified| verified.finish_chance(budget),
        )?;
        Ok(chance.map(|chance| Number::Approximate(chance.min(1.0))))
    }

    fn mean(&self, reward: Reward, start: &RBig, budget: &Budget) -> Result<Number, Error> {
        finite(required(self.try_mean(reward, start, budget))?)
    }

    fn variance(&self, reward: Reward, budget: &Budget) -> Result<Number, Error> {
        finite(required(self.moment(
            reward,
            budget,
            |known| known.variances.entry(reward).or_default(),
            |summary| summary.variance,
            |verified| verified.variance(reward, budget),
        ))?)
    }
}

/// Below 1 this is stricter than promised, so that the square root keeps the promise too. `unit` stands in for 1.
fn allowed_variance_error(variance: f64, unit: f64) -> f64 {
    BOUND * variance.max(unit * variance.max(0.0).sqrt()).max(unit * unit * BOUND)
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
) -> impl Fn(usize, &mut WorkRow<T>) + use<'a, T> {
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
pub(in crate::solve) fn larger(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

#[cfg(test)]
mod tests;
