//! Solves a chain by elimination in numbers so wide that neither rounding nor range can spoil the answer.

use std::ops::Range;

use dashu_ratio::RBig;

use super::soft::Soft;
use super::{BOUND, Failure, moves};
use crate::budget::{Budget, Stop};
use crate::solve::chain::settle::Settled;
use crate::solve::chain::{Reward, Target};
use crate::solve::linear::elimination::Factors;
use crate::solve::semiring::{Scalar, Semiring};

pub(super) struct Stable<'a> {
    chain: &'a Settled,
    chances: Vec<Soft>,
    factors: Factors<Soft>,
    most_work: u64,
    budget: &'a Budget,
}

/// Any of these may be infinite or zero for want of range.
#[derive(Clone, Copy)]
pub(super) struct Moments {
    pub finish_chance: f64,
    pub mean: f64,
    /// `None` if too many digits cancel.
    pub variance: Option<f64>,
}

pub(super) struct Flow {
    pub visits: Vec<f64>,
    pub end_chances: Vec<f64>,
}

impl<'a> Stable<'a> {
    /// It gives up rather than make more than about `most_work` products.
    pub fn new(chain: &'a Settled, most_work: u64, budget: &'a Budget) -> Result<Self, Stop> {
        let chances = super::table(chain, Soft::of, budget)?;
        Ok(Self { chain, chances, factors: Factors::default(), most_work, budget })
    }

    fn factor(&mut self, states: &Range<usize>) -> Result<(), Failure> {
        let fill = moves(self.chain, states, &self.chances);
        let left = self.most_work.checked_sub(self.factors.work).ok_or(Failure::Unsolved)?;
        self.factors.factor(states.len(), fill, left, self.budget)?.then_some(()).ok_or(Failure::Unsolved)
    }

    pub fn flow(mut self) -> Result<Flow, Failure> {
        let (chain, budget) = (self.chain, self.budget);
        let mut visits = budget.filled(Soft::ZERO, chain.states())?;
        let mut ends = budget.filled(Soft::ZERO, chain.ends)?;
        visits[chain.start] = Soft::ONE;
        for states in chain.components().rev() {
            self.factor(&states)?;
            self.factors.solve_forward(&mut visits[states.clone()], budget)?;
            for state in states.clone() {
                budget.check_at(state)?;
                let from = visits[state];
                for edge in chain.edges_of(state) {
                    let reached = match (edge.to.state(), edge.to.end()) {
                        (Some(to), _) if to < states.start => &mut visits[to],
                        (_, Some(end)) => &mut ends[end],
                        _ => continue,
                    };
                    reached.add_product(&from, &self.chances[edge.transition as usize]);
                }
            }
        }
        let rounded = |values: Vec<Soft>| values.into_iter().map(Soft::to_f64).collect();
        Ok(Flow { visits: rounded(visits), end_chances: rounded(ends) })
    }

    pub fn values(mut self, end_values: &[RBig], counted: Option<Reward>) -> Result<Vec<f64>, Failure> {
        let (chain, budget) = (self.chain, self.budget);
        let ends: Vec<Soft> = end_values.iter().map(Soft::of).collect();
        let mut values = budget.filled(Soft::ZERO, chain.states())?;
        for states in chain.components() {
            self.factor(&states)?;
            let mut gains = budget.filled(Soft::ZERO, states.len())?;
            for (gain, state) in gains.iter_mut().zip(states.clone()) {
                budget.check_at(state)?;
                for edge in chain.edges_of(state) {
                    let count = counted.map_or(0, |reward| chain.transition(*edge).reward(reward));
                    let after = edge
                        .to
                        .state()
                        .map_or_else(|| ends[edge.to.end().unwrap_or_default()], |to| values[to]);
                    for earned in [after, Soft::new(count.into(), 0)] {
                        gain.add_product(&self.chances[edge.transition as usize], &earned);
                    }
                }
            }
            self.factors.solve_backward(&mut gains, budget)?;
            values[states].copy_from_slice(&gains);
        }
        let values: Vec<f64> = values.into_iter().map(Soft::to_f64).collect();
        values.iter().all(|value| value.is_finite()).then_some(values).ok_or(Failure::Unsolved)
    }

    /// From each state, works out the expected count to the powers 0, 1 and 2, taking endless play as 0.
    pub fn moments(mut self, reward: Reward) -> Result<Moments, Failure> {
        let (chain, budget) = (self.chain, self.budget);
        let zeros = || budget.filled(Soft::ZERO, chain.states());
        let mut powers = [zeros()?, zeros()?, zeros()?];
        for states in chain.components() {
            self.factor(&states)?;
            for power in 0..3 {
                // The values that are being sought are still zero, so this is what all the others add.
                let mut gains = budget.filled(Soft::ZERO, states.len())?;
                for (gain, state) in gains.iter_mut().zip(states.clone()) {
                    budget.check_at(state)?;
                    for edge in chain.edges_of(state).iter().filter(|edge| edge.to != Target::ENDLESS) {
                        let after = edge.to.state().map_or([Soft::ONE, Soft::ZERO, Soft::ZERO], |to| {
                            powers.each_ref().map(|values| values[to])
                        });
                        let count = Soft::new(chain.transition(*edge).reward(reward).into(), 0);
                        gain.add_product(
                            &self.chances[edge.transition as usize],
                            &shifted(after, count, power),
                        );
                    }
                }
                self.factors.solve_backward(&mut gains, budget)?;
                powers[power][states.clone()].copy_from_slice(&gains);
            }
        }
        let [finishing, first, second] = powers.map(|values| values[chain.start]);
        if finishing.is_zero() {
            return Ok(Moments { finish_chance: 0.0, mean: 0.0, variance: None });
        }
        let [mean, square] = [first, second].map(|power| power.times(&finishing.inverse()));
        let variance = square.less(&mean.times(&mean)).to_f64();
        let roundings = self.factors.work + chain.edges.len() as u64;
        let error = square.times(&Soft::new(roundings.into(), -114)).to_f64();
        let variance =
            (error <= BOUND * variance.max(1.0)).then_some(if variance < error { 0.0 } else { variance });
        Ok(Moments { finish_chance: finishing.to_f64(), mean: mean.to_f64(), variance })
    }
}

/// The expectation of (`count` + X)^`power`, from those of the powers of X.
fn shifted([zeroth, first, second]: [Soft; 3], count: Soft, power: usize) -> Soft {
    match power {
        0 => zeroth,
        1 => count.times(&zeroth).plus(&first),
        _ => count.times(&count.times(&zeroth).plus(&first).plus(&first)).plus(&second),
    }
}
