//! Answers each question about a chain from as few exact solves as it can.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use foldhash::HashMap;

use super::solver::ExactSolver;
use super::system::{IntegerChain, check_sized};
use super::{Fractions, values};
use crate::budget::Budget;
use crate::number::Number;
use crate::solve::Error;
use crate::solve::chain::ordered::OrderedChain;
use crate::solve::chain::{Edge, Reward, Target};
use crate::solve::linear::Equations;
use crate::solve::memo::Memo;

pub(super) struct ExactEquations {
    chain: Arc<OrderedChain>,
    forwards: Memo<ExactSolver>,
    /// The chance of each end, then the mean of each count until any end.
    summary: Memo<Fractions>,
    /// As `finishing` gives it.
    finishing: Memo<Fractions>,
    means: RewardMemo,
    variances: RewardMemo,
}

/// An answer for each reward.
#[derive(Default)]
struct RewardMemo(Mutex<HashMap<Reward, RBig>>);

impl RewardMemo {
    fn get_or_try(&self, reward: Reward, work: impl FnOnce() -> Result<RBig, Error>) -> Result<RBig, Error> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(match known.entry(reward) {
            Entry::Occupied(answer) => answer.get().clone(),
            Entry::Vacant(place) => place.insert(work()?).clone(),
        })
    }
}

impl ExactEquations {
    pub fn new(chain: Arc<OrderedChain>) -> Self {
        let (forwards, summary, finishing, means, variances) = Default::default();
        Self { chain, forwards, summary, finishing, means, variances }
    }

    fn may_be_endless(&self) -> bool {
        self.chain.possible_ends[0]
    }

    /// Some of the unknowns of `IntegerChain::forwards`.
    fn solve_forwards(&self, wanted: Range<usize>, budget: &Budget) -> Result<Fractions, Error> {
        let factor = || ExactSolver::new(IntegerChain::new(&self.chain, budget)?.forwards(budget)?, budget);
        let likely = self.summary.get().map(|summary| &summary.denominator);
        self.forwards.get_or_try(factor)?.solve([(self.chain.start, IBig::ONE)], wanted, likely, budget)
    }

    fn summary(&self, budget: &Budget) -> Result<&Fractions, Error> {
        let (first, count) = (self.chain.states(), self.chain.ends + Reward::COUNTS.len());
        self.summary.get_or_try(|| self.solve_forwards(first..first + count, budget))
    }

    /// The chance that play finishes from each state, if it may not.
    fn finishing(&self, budget: &Budget) -> Result<Finishing<'_>, Error> {
        if !self.may_be_endless() {
            return Ok(Finishing(None));
        }
        let at_ends: Vec<_> = (0..self.chain.ends).map(|end| RBig::from(u8::from(end > 0))).collect();
        Ok(Finishing(Some(self.finishing.get_or_try(|| values(&self.chain, &at_ends, None, budget))?)))
    }

    fn chance_to_finish(&self, budget: &Budget) -> Result<RBig, Error> {
        Ok(match (self.may_be_endless(), self.chain.possible_ends[1..].contains(&true)) {
            (false, _) => RBig::ONE,
            (true, false) => RBig::ZERO,
            (true, true) => RBig::ONE - self.summary(budget)?.get(0),
        })
    }

    /// The mean, given that play finishes, of a sum over the edges taken, each adding `amount` / `denominator`.
    /// An amount includes the chance of finishing after its edge.
    fn mean_over_edges(
        &self,
        amount: impl Fn(Edge) -> IBig,
        denominator: &UBig,
        budget: &Budget,
    ) -> Result<RBig, Error> {
        let (finish, weights) = (self.chance_to_finish(budget)?, IntegerChain::new(&self.chain, budget)?);
        let flows = self.solve_forwards(0..self.chain.states(), budget)?;
        let mut sum = IBig::ZERO;
        for (state, flow) in flows.numerators.iter().enumerate() {
            check_sized(budget, state, flow.bit_len() + denominator.bit_len())?;
            sum += flow * weights.edges(state).map(|(edge, weight)| amount(edge) * weight).sum::<IBig>();
        }
        Ok(RBig::from_parts(sum, flows.denominator * denominator) / finish)
    }

    fn mean_total(&self, reward: Reward, budget: &Budget) -> Result<RBig, Error> {
        self.means.get_or_try(reward, || {
            if !self.may_be_endless() && reward.is_count() {
                return Ok(self.summary(budget)?.get(self.chain.ends + reward.index()));
            }
            let (finishing, steps) =
                (self.finishing(budget)?, Fractions::of_amounts(&self.chain, reward, budget)?);
            let amount =
                |edge: Edge| finishing.numerator(edge.to) * &steps.numerators[edge.transition as usize];
            self.mean_over_edges(amount, &(finishing.denominator() * &steps.denominator), budget)
        })
    }

    /// From each state, the mean sum of the `steps` that are still to come, with endless play as 0. The denominator
    /// leaves out that of `finishing`.
    fn to_come(&self, steps: &[IBig], finishing: Finishing, budget: &Budget) -> Result<Fractions, Error> {
        let (weights, states) = (IntegerChain::new(&self.chain, budget)?, 0..self.chain.states());
        let earned = |(edge, weight): (Edge, &IBig)| {
            finishing.numerator(edge.to) * (weight * &steps[edge.transition as usize])
        };
        let right = states.clone().map(|state| (state, weights.edges(state).map(earned).sum()));
        ExactSolver::new(weights.backwards(budget)?, budget)?.solve(right, states, None, budget)
    }

    /// The square of a total is the sum, over its steps, of step × (step + 2 × the rest).
    fn mean_square(&self, reward: Reward, budget: &Budget) -> Result<RBig, Error> {
        let (finishing, steps) =
            (self.finishing(budget)?, Fractions::of_amounts(&self.chain, reward, budget)?);
        let rest = self.to_come(&steps.numerators, finishing, budget)?;
        let amount = |edge: Edge| match &steps.numerators[edge.transition as usize] {
            step if step.is_zero() => IBig::ZERO,
            step => {
                let rest_twice = edge.to.state().map_or(IBig::ZERO, |to| &rest.numerators[to] * 2u8);
                (finishing.numerator(edge.to) * &rest.denominator * step + rest_twice) * step
            }
        };
        self.mean_over_edges(
            amount,
            &(finishing.denominator() * &rest.denominator * steps.denominator.sqr()),
            budget,
        )
    }
}

/// The chance that play finishes from each state; `None` if that is always 1.
#[derive(Clone, Copy)]
struct Finishing<'a>(Option<&'a Fractions>);

impl<'a> Finishing<'a> {
    fn denominator(self) -> &'a UBig {
        static ONE: UBig = UBig::ONE;
        self.0.map_or(&ONE, |chances| &chances.denominator)
    }

    fn numerator(self, target: Target) -> &'a IBig {
        static ZERO: IBig = IBig::ZERO;
        match (self.0, target.state()) {
            (Some(chances), Some(state)) => &chances.numerators[state],
            _ if target == Target::ENDLESS => &ZERO,
            _ => self.denominator().as_ibig(),
        }
    }
}

fn in_lowest_terms(
    numerators: impl Iterator<Item = IBig>,
    denominator: &UBig,
    budget: &Budget,
) -> Result<Vec<Number>, Error> {
    let reduce = |(index, numerator)| {
        check_sized(budget, index, denominator.bit_len())?;
        Ok(Number::exact(RBig::from_parts(numerator, denominator.clone()))?)
    };
    numerators.enumerate().map(reduce).collect()
}

impl Equations for ExactEquations {
    fn end_chances(&self, budget: &Budget) -> Result<Vec<Number>, Error> {
        if self.chain.possible_ends.iter().filter(|possible| **possible).count() == 1 {
            return Ok(self
                .chain
                .possible_ends
                .iter()
                .map(|possible| Number::Int((*possible).into()))
                .collect());
        }
        let summary = self.summary(budget)?;
        in_lowest_terms(summary.numerators[..self.chain.ends].iter().cloned(), &summary.denominator, budget)
    }

    fn visits(&self, budget: &Budget) -> Result<Vec<Number>, Error> {
        let flows = self.solve_forwards(0..self.chain.states(), budget)?;
        let weights = IntegerChain::new(&self.chain, budget)?;
        let visits =
            flows.numerators.into_iter().enumerate().map(|(state, flow)| flow * weights.total(state));
        in_lowest_terms(visits, &flows.denominator, budget)
    }

    fn totals(&self, tallies: usize, budget: &Budget) -> Result<Vec<Number>, Error> {
        let flows = self.solve_forwards(0..self.chain.states(), budget)?;
        let weights = IntegerChain::new(&self.chain, budget)?;
        let mut taken = budget.filled(IBig::ZERO, self.chain.transitions.len())?;
        for (state, flow) in flows.numerators.iter().enumerate() {
            check_sized(budget, state, flow.bit_len())?;
            weights.edges(state).for_each(|(edge, weight)| taken[edge.transition as usize] += flow * weight);
        }
        let total = |tally| {
            budget.check()?;
            let amounts = Fractions::of_amounts(&self.chain, Reward::tally(tally), budget)?;
            let sum: IBig = taken.iter().zip(&amounts.numerators).map(|(taken, amount)| taken * amount).sum();
            Ok(Number::exact(RBig::from_parts(sum, &flows.denominator * amounts.denominator))?)
        };
        (0..tallies).map(total).collect()
    }

    fn try_finish_chance(&self, budget: &Budget) -> Result<Option<Number>, Error> {
        Ok(Some(Number::exact(self.chance_to_finish(budget)?)?))
    }

    fn mean(&self, reward: Reward, start: &RBig, budget: &Budget) -> Result<Number, Error> {
        let mean = self.mean_total(reward, budget)?;
        // Even adding 0 would look for a common divisor of two long numbers.
        Ok(Number::exact(if start.is_zero() { mean } else { mean + start })?)
    }

    fn variance(&self, reward: Reward, budget: &Budget) -> Result<Number, Error> {
        let variance = self.variances.get_or_try(reward, || {
            let mean = self.mean_total(reward, budget)?;
            Ok(self.mean_square(reward, budget)? - mean.sqr())
        })?;
        Ok(Number::exact(variance)?)
    }
}
