//! Answers for large chains, each with a bound on its error that follows from the residuals.
//!
//! `h` is the chance of finishing from each state, as it was computed. Errors and residuals are measured
//! against it. If `(I - P)⁻¹ h` is at most `steps` times `h`, no error is above `steps` times the residual.

use std::sync::Arc;

use dashu_ratio::RBig;

use super::backward::{Fit, Scale};
use super::double::{Double, Factor, UNIT};
use super::inverse::Method;
use super::refine::Refiner;
use super::{BOUND, Failure};
use crate::budget::{Budget, Stop};
use crate::solve::chain::settle::Settled;
use crate::solve::chain::{Edge, Reward, Target};

/// A residual that most often proves enough for a mean.
const FIRST_TRY: f64 = BOUND / 4.0;

/// Enough for a variance of outcomes that lie a million apart.
const FINE: f64 = 1e-23;

pub(super) struct Checked {
    system: System,
    /// The bound on the steps that are expected from any state, given that play finishes.
    steps: Option<f64>,
    /// For each reward, from each state, the expected count with endless play taken as 0.
    counts: [Vec<Double>; 2],
}

struct System {
    chain: Arc<Settled>,
    chances: Vec<Factor>,
    methods: &'static [Method],
    may_be_endless: bool,
    /// `h` and its residual, once they are known. Without endless play `h` is 1, and is not stored.
    finishing: Option<(Vec<Double>, f64)>,
}

/// A number and the most that it may be off.
#[derive(Clone, Copy)]
struct Bounded {
    value: Double,
    error: f64,
}

impl System {
    fn refiner<'a>(&'a self, budget: &'a Budget) -> Refiner<'a> {
        Refiner { chain: &self.chain, chances: &self.chances, methods: self.methods, budget }
    }

    fn find_finishing(&mut self, budget: &Budget) -> Result<(), Failure> {
        if self.may_be_endless && self.finishing.is_none() {
            let gain = |_, edge: &Edge| f64::from(u8::from(edge.to.end() > Some(0))).into();
            let mut chances = vec![];
            let fit = self.refiner(budget).backward(&mut chances, gain, Scale::Own, 0.0)?;
            if fit.residual > BOUND {
                return Err(Failure::Unsolved);
            }
            self.finishing = Some((chances, fit.residual));
        }
        Ok(())
    }

    fn scale(&self) -> Scale<'_> {
        self.finishing.as_ref().map_or(Scale::One, |(chances, _)| Scale::Given(chances))
    }

    #[inline]
    fn finishing_from(&self, target: Target) -> Double {
        match (target.state(), &self.finishing) {
            (Some(state), Some((chances, _))) => chances[state],
            _ => f64::from(u8::from(target != Target::ENDLESS)).into(),
        }
    }

    /// The relative error of `h`.
    fn finishing_error(&self, steps: f64) -> f64 {
        self.finishing.as_ref().map_or(0.0, |(_, residual)| steps * residual)
    }

    fn counts(&self, reward: Reward) -> Vec<f64> {
        self.chain.transitions.iter().map(|transition| transition.reward(reward).into()).collect()
    }

    fn largest_count(&self, reward: Reward) -> f64 {
        self.chain.transitions.iter().map(|transition| transition.reward(reward)).max().unwrap_or(0).into()
    }

    /// The value at the start given that play finishes, from values that are off by at most `error` times `h`.
    fn given_finishing(&self, values: &[Double], error: f64, steps: f64) -> Bounded {
        let value = values[self.chain.start].over(self.finishing_from(Target::to_state(self.chain.start)));
        Bounded { value, error: error + value.high * (self.finishing_error(steps) + 4.0 * UNIT) }
    }
}

/// Values that gain at least a share of the scale at each step bound the number of steps.
fn steps_by(fit: Fit) -> Option<f64> {
    (fit.residual < fit.least_gain / 4.0).then(|| fit.largest_value / (fit.least_gain - fit.residual))
}

/// A bound on the steps that are expected from any state, if the endless end counts as one too.
fn steps_to_any_end(refiner: &Refiner) -> Result<f64, Failure> {
    steps_by(refiner.backward(&mut vec![], |_, _| 1.0.into(), Scale::One, 0.1)?).ok_or(Failure::Unsolved)
}

impl Checked {
    pub fn new(chain: Arc<Settled>, methods: &'static [Method], budget: &Budget) -> Result<Self, Stop> {
        let chances = super::table(&chain, |chance| Factor::new(Double::of(chance)), budget)?;
        let may_be_endless = chain.possible_ends[0];
        let system = System { chain, chances, methods, may_be_endless, finishing: None };
        Ok(Self { system, steps: None, counts: Default::default() })
    }

    /// A residual of `r` in a state adds `r` to the ends, shared out as the ends are from there.
    pub fn end_chances(&self, budget: &Budget) -> Result<Vec<f64>, Failure> {
        let flow = self.system.refiner(budget).forward(FIRST_TRY)?;
        within(flow.residual, BOUND)?;
        Ok(flow.ends.iter().map(|chance| chance.high).collect())
    }

    /// With the sum of their errors.
    pub fn fine_end_chances(&self, budget: &Budget) -> Result<(Vec<f64>, f64), Failure> {
        let refiner = self.system.refiner(budget);
        let flow = match refiner.forward(FINE) {
            Err(Failure::Unsolved) => refiner.forward(FIRST_TRY),
            fine => fine,
        }?;
        within(flow.residual, BOUND)?;
        Ok((flow.ends.iter().map(|chance| chance.high).collect(), flow.residual))
    }

    /// A residual of `r` in a state adds to all visits together `r` times the steps from there.
    pub fn visits(&self, budget: &Budget) -> Result<Vec<f64>, Failure> {
        let refiner = self.system.refiner(budget);
        let steps = steps_to_any_end(&refiner)?;
        let flow = refiner.forward(FIRST_TRY / steps)?;
        within(flow.residual * steps, BOUND)?;
        Ok(flow.visits.iter().map(|visits| visits.high).collect())
    }

    pub fn values(
        &self,
        end_values: &[RBig],
        counted: Option<Reward>,
        budget: &Budget,
    ) -> Result<Vec<f64>, Failure> {
        const ERROR: f64 = 1e-16;
        let (system, refiner) = (&self.system, self.system.refiner(budget));
        let steps = steps_to_any_end(&refiner)?;
        let (ends, counts): (Vec<Double>, _) =
            (end_values.iter().map(Double::of).collect(), counted.map(|reward| system.counts(reward)));
        let earned = |_, edge: &Edge| {
            let count =
                counts.as_ref().map_or(Double::default(), |counts| counts[edge.transition as usize].into());
            edge.to.end().map_or(count, |end| count.plus(ends[end]))
        };
        let mut values = vec![];
        let fit = refiner.backward(&mut values, earned, Scale::One, ERROR / steps / 2.0)?;
        within(fit.residual * steps, 10.0 * ERROR)?;
        Ok(values.iter().map(|value| value.high).collect())
    }

    pub fn finish_chance(&mut self, budget: &Budget) -> Result<f64, Failure> {
        self.system.find_finishing(budget)?;
        self.steps(budget)?;
        Ok(self.system.finishing_from(Target::to_state(self.system.chain.start)).high)
    }

    pub fn mean(&mut self, reward: Reward, budget: &Budget) -> Result<f64, Failure> {
        let (mut mean, _) = self.first_moment(reward, FIRST_TRY, budget)?;
        let allowed = BOUND * (mean.value.high - mean.error).max(1.0);
        if mean.error > allowed {
            let tolerance = allowed / self.steps(budget)? / 2.0;
            (mean, _) = self.first_moment(reward, tolerance, budget)?;
        }
        within(mean.error, allowed).map(|()| mean.value.high)
    }

    /// How many digits cancel is not known before, so each try is aimed by the one before it.
    pub fn variance(&mut self, reward: Reward, budget: &Budget) -> Result<f64, Failure> {
        // Below 1 this is stricter than promised, so that the square root keeps the promise too.
        let allowed = |variance: f64| BOUND * variance.max(variance.max(0.0).sqrt()).max(BOUND);
        let (mean, _) = self.first_moment(reward, FIRST_TRY, budget)?;
        let (steps, largest) = (self.steps(budget)?, self.system.largest_count(reward));
        let (mut expected, mut squares) = (mean.value.high, vec![]);
        for _ in 0..3 {
            let tolerance = allowed(expected) / steps / 4.0;
            let per_count = 2.0 * (largest * steps + mean.value.high).max(1.0);
            let (mean, count_error) = self.first_moment(reward, tolerance / per_count, budget)?;
            let (system, after) = (&self.system, &self.counts[reward.index()]);
            let counts = system.counts(reward);
            let gain = |_, edge: &Edge| {
                let count = counts[edge.transition as usize];
                let after = edge.to.state().map_or(Double::default(), |to| after[to]);
                scaled(scaled(system.finishing_from(edge.to), count).plus(after.plus(after)), count)
            };
            let fit = system.refiner(budget).backward(&mut squares, gain, system.scale(), tolerance)?;
            let inherited = largest * (largest * system.finishing_error(steps) + 2.0 * count_error);
            let square = system.given_finishing(&squares, steps * (fit.residual + inherited), steps);
            let variance = square.value.minus(mean.value.times(mean.value)).high;
            let error = square.error + mean.error * (2.0 * mean.value.high + mean.error);
            expected = variance - error;
            if error <= allowed(expected) {
                return Ok(variance.max(0.0));
            }
        }
        Err(Failure::Unsolved)
    }

    /// The mean, and the most that any of `counts` is off.
    fn first_moment(
        &mut self,
        reward: Reward,
        tolerance: f64,
        budget: &Budget,
    ) -> Result<(Bounded, f64), Failure> {
        self.system.find_finishing(budget)?;
        let (system, counts) = (&self.system, self.system.counts(reward));
        let count = |edge: &Edge| counts[edge.transition as usize];
        let (refiner, mut values) =
            (system.refiner(budget), std::mem::take(&mut self.counts[reward.index()]));
        let fit = if system.may_be_endless {
            let gain = |_, edge: &Edge| scaled(system.finishing_from(edge.to), count(edge));
            refiner.backward(&mut values, gain, system.scale(), tolerance)?
        } else {
            refiner.backward(&mut values, |_, edge| count(edge).into(), Scale::One, tolerance)?
        };
        self.counts[reward.index()] = values;
        if self.steps.is_none() && fit.least_gain > 0.25 {
            self.steps = steps_by(fit);
        }
        let (steps, system) = (self.steps(budget)?, &self.system);
        let error = steps * (fit.residual + system.largest_count(reward) * system.finishing_error(steps));
        Ok((system.given_finishing(&self.counts[reward.index()], error, steps), error))
    }

    /// Also makes sure that `h` is good enough to stand for the truth. It must have been found.
    fn steps(&mut self, budget: &Budget) -> Result<f64, Failure> {
        let system = &self.system;
        if self.steps.is_none() {
            let gain = |state, _: &Edge| system.finishing_from(Target::to_state(state));
            self.steps = steps_by(system.refiner(budget).backward(&mut vec![], gain, system.scale(), 0.1)?);
        }
        let steps = self.steps.ok_or(Failure::Unsolved)?;
        within(system.finishing_error(steps), BOUND).map(|()| steps)
    }
}

/// Most counts are 1.
#[inline]
fn scaled(value: Double, count: f64) -> Double {
    if count == 1.0 { value } else { value.times(count.into()) }
}

/// Fails on a NaN too.
fn within(error: f64, allowed: f64) -> Result<(), Failure> {
    (error <= allowed).then_some(()).ok_or(Failure::Unsolved)
}
