//! Solves a chain in fractions, by Dixon's p-adic lifting and rational reconstruction. `docs/methods.md` explains how.

mod block;
mod digits;
mod dixon;
mod factors;
mod prime;
mod questions;
mod rational;
mod reconstruction;
mod solver;
mod system;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use self::solver::ExactSolver;
pub(crate) use self::system::common_multiple;
use self::system::{IntegerChain, check_sized};
use super::Equations;
use crate::budget::{Budget, Stop};
use crate::solve::Error;
use crate::solve::chain::Reward;
use crate::solve::chain::ordered::OrderedChain;

/// Fractions that share a denominator, and so compare by their numerators. They are not in lowest terms.
pub(crate) struct Fractions {
    pub numerators: Vec<IBig>,
    /// Above 0.
    pub denominator: UBig,
}

impl Fractions {
    fn of(values: &[RBig], budget: &Budget) -> Result<Self, Stop> {
        let denominator = common_multiple(values.iter().map(RBig::denominator), budget)?;
        budget.reserve(values.len().saturating_mul(denominator.bit_len() / 8))?;
        let mut numerators = Vec::with_capacity(values.len());
        for value in values {
            check_sized(budget, numerators.len(), denominator.bit_len())?;
            numerators.push(value.numerator() * (&denominator / value.denominator()));
        }
        Ok(Self { numerators, denominator })
    }

    /// What each transition earns of `reward`.
    fn of_amounts(chain: &OrderedChain, reward: Reward, budget: &Budget) -> Result<Self, Stop> {
        Self::of(&chain.amounts(reward).map(|amount| amount.to_ratio()).collect::<Vec<_>>(), budget)
    }

    /// In lowest terms, which costs a greatest common divisor.
    pub fn get(&self, index: usize) -> RBig {
        RBig::from_parts(self.numerators[index].clone(), self.denominator.clone())
    }
}

pub(crate) fn equations(chain: Arc<OrderedChain>) -> Box<dyn Equations> {
    Box::new(questions::ExactEquations::new(chain))
}

/// For play from each state, the mean of the value of its end plus the `reward` earned on the way.
/// There is a value for every end, the endless one included.
pub(crate) fn values(
    chain: &OrderedChain,
    end_values: &[RBig],
    reward: Option<Reward>,
    budget: &Budget,
) -> Result<Fractions, Error> {
    let weights = IntegerChain::new(chain, budget)?;
    let Fractions { numerators: values, denominator: scale } = Fractions::of(end_values, budget)?;
    let amounts = reward.map(|reward| Fractions::of_amounts(chain, reward, budget)).transpose()?;
    let amount_scale = amounts.as_ref().map_or(UBig::ONE, |amounts| amounts.denominator.clone());
    let earned = |state| {
        let (mut at_ends, mut on_the_way) = (IBig::ZERO, IBig::ZERO);
        for (edge, weight) in weights.edges(state) {
            at_ends += edge.to.end().map_or(IBig::ZERO, |end| weight * &values[end]);
            if let Some(amounts) = &amounts {
                on_the_way += weight * &amounts.numerators[edge.transition as usize];
            }
        }
        (state, at_ends * &amount_scale + on_the_way * &scale)
    };
    let (solver, states) = (ExactSolver::new(weights.backwards(budget)?, budget)?, 0..chain.states());
    let mut solution = solver.solve(states.clone().map(earned), states, None, budget)?;
    solution.denominator *= scale * amount_scale;
    Ok(solution)
}
