//! Solves a chain by GTH elimination in software floats, so wide that neither rounding nor range can spoil it.

use std::ops::Range;

use dashu_ratio::RBig;

use super::double_double::DoubleDouble;
use super::signed::{self, Parts};
use super::software_float::SoftFloat;
use super::{BOUND, allowed_variance_error, moves};
use crate::budget::{Budget, Stop};
use crate::solve::chain::ordered::OrderedChain;
use crate::solve::chain::{Edge, Reward, Target};
use crate::solve::linear::elimination::LuFactors;
use crate::solve::semiring::{Scalar, Semiring};

pub(super) struct GthSolver<'a> {
    chain: &'a OrderedChain,
    chances: Vec<SoftFloat>,
    factors: LuFactors<SoftFloat>,
    most_work: u64,
    budget: &'a Budget,
}

/// Any of its floats may be infinite or zero for want of range.
#[derive(Clone, Copy)]
pub(super) struct RewardSummary {
    pub finish_chance: f64,
    /// The means of all that is gained, and of all that is lost.
    means: [SoftFloat; 2],
    /// The most by which each is off, as a share of itself.
    rounding: SoftFloat,
    /// `None` if too many digits cancel.
    pub variance: Option<f64>,
}

impl RewardSummary {
    /// That of `start` plus the total. `None` if too many digits cancel.
    pub fn mean(&self, start: &RBig) -> Option<f64> {
        let [gains, losses] =
            [0, 1].map(|part| self.means[part].plus(&SoftFloat::of(&signed::part(start, part))));
        let (mean, error) = (gains.difference(&losses), gains.plus(&losses).times(&self.rounding).to_f64());
        let cancels = !gains.is_zero() && !losses.is_zero() && mean.abs() <= error && error.is_finite();
        let is_bounded =
            gains.is_zero() || losses.is_zero() || error.is_finite() && error <= BOUND * mean.abs().max(1.0);
        is_bounded.then_some(if cancels { 0.0 } else { mean })
    }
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

    /// What the roundings so far may have changed an answer by, as a share of it. Each product and its sum err by
    /// 2^-123 at most. The bound allows 512 times that, for the moments that share the factors and for the numerator
    /// and denominator of each.
    fn rounding(&self) -> SoftFloat {
        SoftFloat::new((self.factors.work + self.chain.edges.len() as u64).into(), -114)
    }

    /// Solves for so many `columns` of expected sums, in order. Given the columns as they stand, in which the
    /// values that are being sought are still zero, `reached` says what an edge leads to in one of them.
    fn expectations(
        &mut self,
        columns: usize,
        reached: impl Fn(usize, &Edge, &[Vec<SoftFloat>]) -> SoftFloat,
    ) -> Result<Option<Vec<Vec<SoftFloat>>>, Stop> {
        let (chain, budget) = (self.chain, self.budget);
        let values = (0..columns).map(|_| budget.filled(SoftFloat::ZERO, chain.states()));
        let mut values = values.collect::<Result<Vec<_>, _>>()?;
        for states in chain.components() {
            if !self.factor(&states)? {
                return Ok(None);
            }
            for column in 0..columns {
                let mut gains = budget.filled(SoftFloat::ZERO, states.len())?;
                for (gain, state) in gains.iter_mut().zip(states.clone()) {
                    budget.check_at(state)?;
                    for edge in chain.edges_of(state) {
                        gain.add_product(
                            &self.chances[edge.transition as usize],
                            &reached(column, edge, &values),
                        );
                    }
                }
                self.factors.solve_backward(&mut gains, budget)?;
                values[column][states.clone()].copy_from_slice(&gains);
            }
        }
        Ok(Some(values))
    }

    pub fn values(
        mut self,
        end_values: &[RBig],
        reward: Option<Reward>,
        error: f64,
    ) -> Result<Option<Vec<DoubleDouble>>, Stop> {
        let ends = Parts::new(end_values.iter().cloned(), SoftFloat::of, self.budget)?;
        let amounts = Parts::of_reward(self.chain, reward, SoftFloat::of, self.budget)?;
        let reached = |part: usize, edge: &Edge, values: &[Vec<SoftFloat>]| {
            let after = edge
                .to
                .state()
                .map_or_else(|| ends.of[part][edge.to.end().unwrap_or_default()], |to| values[part][to]);
            after.plus(&amounts.of[part][edge.transition as usize])
        };
        let Some(values) = self.expectations(ends.count.max(amounts.count), reached)? else {
            return Ok(None);
        };
        let value = |state: usize| {
            let (gains, losses) =
                (values[0][state], values.get(1).map_or(SoftFloat::ZERO, |losses| losses[state]));
            let value = gains.less(&losses).to_double_double().minus(losses.less(&gains).to_double_double());
            let rounding = gains.plus(&losses).times(&self.rounding()).to_f64();
            (value.high.is_finite() && rounding <= 2.0 * error * value.high.abs().max(1.0)).then_some(value)
        };
        Ok((0..self.chain.states()).map(value).collect())
    }

    /// From each state, works out the expected total to the powers 0, 1 and 2, taking endless play as 0. The last two
    /// each have a column for their positive terms and, if there are losses, one for their negative terms.
    pub fn summary(mut self, reward: Reward) -> Result<Option<RewardSummary>, Stop> {
        let amounts = Parts::of_reward(self.chain, Some(reward), SoftFloat::of, self.budget)?;
        let parts = amounts.count;
        let reached = |column: usize, edge: &Edge, values: &[Vec<SoftFloat>]| {
            let after = |column: usize| match edge.to.state() {
                Some(to) => values[column][to],
                None if column == 0 && edge.to != Target::ENDLESS => SoftFloat::ONE,
                None => SoftFloat::ZERO,
            };
            let amount = |part: usize| amounts.of[part][edge.transition as usize];
            let earned = match column.checked_sub(1).map(|column| (column / parts, column % parts)) {
                None => SoftFloat::ZERO,
                Some((0, part)) => amount(part).times(&after(0)),
                // (a + X)² is a (a + 2 X) + X², where a is a gain or a loss.
                Some((_, part)) => (0..parts).fold(SoftFloat::ZERO, |sum, own| {
                    let (amount, rest) = (amount(own), after(1 + (own ^ part)));
                    let first = if part == 0 { amount.times(&after(0)) } else { SoftFloat::ZERO };
                    sum.plus(&amount.times(&first.plus(&rest).plus(&rest)))
                }),
            };
            earned.plus(&after(column))
        };
        let Some(values) = self.expectations(1 + 2 * parts, reached)? else { return Ok(None) };
        let (start, rounding) = (self.chain.start, self.rounding());
        let finishing = values[0][start];
        if finishing.is_zero() {
            return Ok(Some(RewardSummary {
                finish_chance: 0.0,
                means: [SoftFloat::ZERO; 2],
                rounding,
                variance: None,
            }));
        }
        let [means, squares] = [1, 1 + parts].map(|first| {
            [0, 1].map(|part| match part < parts {
                true => values[first + part][start].times(&finishing.inverse()),
                false => SoftFloat::ZERO,
            })
        });
        let mean = means[0].less(&means[1]).plus(&means[1].less(&means[0]));
        let variance = squares[0].less(&squares[1].plus(&mean.times(&mean))).to_f64();
        let error = squares[0].plus(&squares[1]).times(&rounding).to_f64();
        let variance = (error <= allowed_variance_error(variance, 1.0)).then_some(if variance < error {
            0.0
        } else {
            variance
        });
        Ok(Some(RewardSummary { finish_chance: finishing.to_f64(), means, rounding, variance }))
    }
}
