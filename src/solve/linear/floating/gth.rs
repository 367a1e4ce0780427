//! Solves a chain by GTH elimination in software floats, so wide that neither rounding nor range can spoil it.

use std::ops::Range;

use dashu_ratio::RBig;

use super::software_float::SoftFloat;
use super::{BOUND, moves};
use crate::budget::{Budget, Stop};
use crate::solve::chain::ordered::OrderedChain;
use crate::solve::chain::{Reward, Target};
use crate::solve::linear::elimination::LuFactors;
use crate::solve::semiring::{Scalar, Semiring};

pub(super) struct GthSolver<'a> {
    chain: &'a OrderedChain,
    chances: Vec<SoftFloat>,
    factors: LuFactors<SoftFloat>,
    most_work: u64,
    budget: &'a Budget,
}

/// Any of these may be infinite or zero for want of range.
#[derive(Clone, Copy)]
pub(super) struct RewardSummary {
    pub finish_chance: f64,
    pub mean: f64,
    /// `None` if too many digits cancel.
    pub variance: Option<f64>,
}

/// The expected visits to each state, and the chance of each end.
pub(super) struct Occupancy {
    pub visits: Vec<f64>,
    pub end_chances: Vec<f64>,
}

impl<'a> GthSolver<'a> {
    /// It declines rather than make more than about `most_work` products.
    pub fn new(chain: &'a OrderedChain, most_work: u64, budget: &'a Budget) -> Result<Self, Stop> {
        let chances = super::table(chain, SoftFloat::of, budget)?;
        Ok(Self { chain, chances, factors: LuFactors::default(), most_work, budget })
    }

    /// Says `false` if that would take too much work.
    fn factor(&mut self, states: &Range<usize>) -> Result<bool, Stop> {
        let Some(left) = self.most_work.checked_sub(self.factors.work) else { return Ok(false) };
        self.factors.factor(states.len(), moves(self.chain, states, &self.chances), left, self.budget)
    }

    pub fn occupancy(self) -> Result<Option<Occupancy>, Stop> {
        let rounded = |values: Vec<SoftFloat>| values.into_iter().map(SoftFloat::to_f64).collect();
        Ok(self
            .forward()?
            .map(|[visits, ends]| Occupancy { visits: rounded(visits), end_chances: rounded(ends) }))
    }

    /// They add up to 1.
    pub fn shares_of_visits(self) -> Result<Option<Vec<f64>>, Stop> {
        Ok(self.forward()?.map(|[visits, _]| {
            let scale = visits.iter().fold(SoftFloat::ZERO, |sum, visits| sum.plus(visits)).inverse();
            visits.iter().map(|visits| visits.times(&scale).to_f64()).collect()
        }))
    }

    /// The expected visits to each state, and the chance of each end.
    fn forward(mut self) -> Result<Option<[Vec<SoftFloat>; 2]>, Stop> {
        let (chain, budget) = (self.chain, self.budget);
        let mut visits = budget.filled(SoftFloat::ZERO, chain.states())?;
        let mut ends = budget.filled(SoftFloat::ZERO, chain.ends)?;
        visits[chain.start] = SoftFloat::ONE;
        for states in chain.components().rev() {
            if !self.factor(&states)? {
                return Ok(None);
            }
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
        Ok(Some([visits, ends]))
    }

    pub fn values(mut self, end_values: &[RBig], reward: Option<Reward>) -> Result<Option<Vec<f64>>, Stop> {
        let (chain, budget) = (self.chain, self.budget);
        let ends: Vec<SoftFloat> = end_values.iter().map(SoftFloat::of).collect();
        let mut values = budget.filled(SoftFloat::ZERO, chain.states())?;
        for states in chain.components() {
            if !self.factor(&states)? {
                return Ok(None);
            }
            let mut gains = budget.filled(SoftFloat::ZERO, states.len())?;
            for (gain, state) in gains.iter_mut().zip(states.clone()) {
                budget.check_at(state)?;
                for edge in chain.edges_of(state) {
                    let count = reward.map_or(0, |reward| chain.transition(*edge).reward(reward));
                    let after = edge
                        .to
                        .state()
                        .map_or_else(|| ends[edge.to.end().unwrap_or_default()], |to| values[to]);
                    for earned in [after, SoftFloat::new(count.into(), 0)] {
                        gain.add_product(&self.chances[edge.transition as usize], &earned);
                    }
                }
            }
            self.factors.solve_backward(&mut gains, budget)?;
            values[states].copy_from_slice(&gains);
        }
        let values: Vec<f64> = values.into_iter().map(SoftFloat::to_f64).collect();
        Ok(values.iter().all(|value| value.is_finite()).then_some(values))
    }

    /// From each state, works out the expected reward to the powers 0, 1 and 2, taking endless play as 0.
    pub fn summary(mut self, reward: Reward) -> Result<Option<RewardSummary>, Stop> {
        let (chain, budget) = (self.chain, self.budget);
        let zeros = || budget.filled(SoftFloat::ZERO, chain.states());
        let mut powers = [zeros()?, zeros()?, zeros()?];
        for states in chain.components() {
            if !self.factor(&states)? {
                return Ok(None);
            }
            for power in 0..3 {
                // The values that are being sought are still zero, so this is what all the others add.
                let mut gains = budget.filled(SoftFloat::ZERO, states.len())?;
                for (gain, state) in gains.iter_mut().zip(states.clone()) {
                    budget.check_at(state)?;
                    for edge in chain.edges_of(state).iter().filter(|edge| edge.to != Target::ENDLESS) {
                        let after = edge
                            .to
                            .state()
                            .map_or([SoftFloat::ONE, SoftFloat::ZERO, SoftFloat::ZERO], |to| {
                                powers.each_ref().map(|values| values[to])
                            });
                        let count = SoftFloat::new(chain.transition(*edge).reward(reward).into(), 0);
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
            return Ok(Some(RewardSummary { finish_chance: 0.0, mean: 0.0, variance: None }));
        }
        let [mean, square] = [first, second].map(|power| power.times(&finishing.inverse()));
        let variance = square.less(&mean.times(&mean)).to_f64();
        // Each product and its sum err by 2^-123 at most. The bound allows 512 times that, for the three powers that
        // share the factors and for the numerator and denominator of each.
        let roundings = self.factors.work + chain.edges.len() as u64;
        let error = square.times(&SoftFloat::new(roundings.into(), -114)).to_f64();
        let variance =
            (error <= BOUND * variance.max(1.0)).then_some(if variance < error { 0.0 } else { variance });
        Ok(Some(RewardSummary { finish_chance: finishing.to_f64(), mean: mean.to_f64(), variance }))
    }
}

/// The expectation of (`count` + X)^`power`, from those of the powers of X.
fn shifted([zeroth, first, second]: [SoftFloat; 3], count: SoftFloat, power: usize) -> SoftFloat {
    match power {
        0 => zeroth,
        1 => count.times(&zeroth).plus(&first),
        _ => count.times(&count.times(&zeroth).plus(&first).plus(&first)).plus(&second),
    }
}
