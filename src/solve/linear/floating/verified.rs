//! Verified iterative refinement: answers for large chains, each with a bound on its error from the residuals.
//!
//! `h` is the chance of finishing from each state, as it was computed. Errors and residuals are measured
//! against it. If `(I - P)⁻¹ h` is at most `steps` times `h`, no error is above `steps` times the residual.

use std::sync::Arc;

use dashu_ratio::RBig;

use super::BOUND;
use super::backward::{Fit, ResidualScale};
use super::correction::InnerMethod;
use super::double_double::{DoubleDouble, Multiplier, UNIT};
use super::refine::Refiner;
use crate::budget::{Budget, Stop};
use crate::solve::chain::ordered::OrderedChain;
use crate::solve::chain::{Edge, Reward, Target};

/// A residual that most often proves enough for a mean.
const FIRST_TRY: f64 = BOUND / 4.0;

/// Enough for a variance of outcomes that lie a million apart.
const FINE: f64 = 1e-23;

/// A residual that gives a bound on the steps within about a tenth of the truth, which is all that errors need.
const FOR_STEPS: f64 = 0.1;

pub(super) struct VerifiedSolver {
    system: ConditionedChain,
    /// The bound on the steps that are expected from any state, given that play finishes.
    steps: Option<f64>,
    /// For each reward, from each state, the expected total with endless play taken as 0.
    counts: Vec<Vec<DoubleDouble>>,
}

/// The chain, with what it takes to condition it on finishing.
struct ConditionedChain {
    chain: Arc<OrderedChain>,
    chances: Vec<Multiplier>,
    methods: &'static [InnerMethod],
    may_be_endless: bool,
    /// `h` and its residual, once they are known. Without endless play `h` is 1, and is not stored.
    finishing: Option<(Vec<DoubleDouble>, f64)>,
}

/// A number and the most that it may be off.
#[derive(Clone, Copy)]
struct Bounded {
    value: DoubleDouble,
    error: f64,
}

struct FirstMoment {
    mean: Bounded,
    /// The most that any of `counts` is off.
    count_error: f64,
    steps: f64,
}

impl ConditionedChain {
    fn refiner<'a>(&'a self, budget: &'a Budget) -> Refiner<'a> {
        Refiner { chain: &self.chain, chances: &self.chances, methods: self.methods, budget }
    }

    /// Says whether `h` is known.
    fn find_finishing(&mut self, budget: &Budget) -> Result<bool, Stop> {
        if self.may_be_endless && self.finishing.is_none() {
            let gain = |_, edge: &Edge| f64::from(u8::from(edge.to.end() > Some(0))).into();
            let mut chances = vec![];
            match self.refiner(budget).backward(&mut chances, gain, ResidualScale::Own, 0.0)? {
                Some(fit) if fit.residual <= BOUND => self.finishing = Some((chances, fit.residual)),
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    fn scale(&self) -> ResidualScale<'_> {
        self.finishing.as_ref().map_or(ResidualScale::One, |(chances, _)| ResidualScale::Given(chances))
    }

    #[inline]
    fn finishing_from(&self, target: Target) -> DoubleDouble {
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
    fn given_finishing(&self, values: &[DoubleDouble], error: f64, steps: f64) -> Bounded {
        let value = values[self.chain.start].over(self.finishing_from(Target::to_state(self.chain.start)));
        Bounded { value, error: error + value.high * (self.finishing_error(steps) + 4.0 * UNIT) }
    }
}

/// Values that gain at least a share of the scale at each step bound the number of steps. A residual of over a
/// quarter of that gain would make the bound needlessly loose.
fn steps_by(fit: Fit) -> Option<f64> {
    (fit.residual < fit.least_gain / 4.0).then(|| fit.largest_value / (fit.least_gain - fit.residual))
}

/// A bound on the steps that are expected from any state, if the endless end counts as one too.
fn steps_to_any_end(refiner: &Refiner) -> Result<Option<f64>, Stop> {
    Ok(refiner.backward(&mut vec![], |_, _| 1.0.into(), ResidualScale::One, FOR_STEPS)?.and_then(steps_by))
}

fn rounded(values: &[DoubleDouble]) -> Vec<f64> {
    values.iter().map(|value| value.high).collect()
}

/// Each answer is `None` if its bound cannot be proved. Every test of a bound fails on a NaN too.
impl VerifiedSolver {
    pub fn new(
        chain: Arc<OrderedChain>,
        methods: &'static [InnerMethod],
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let chances = super::table(&chain, |chance| Multiplier::new(DoubleDouble::of(chance)), budget)?;
        let (may_be_endless, counts) = (chain.possible_ends[0], chain.per_reward());
        let system = ConditionedChain { chain, chances, methods, may_be_endless, finishing: None };
        Ok(Self { system, steps: None, counts })
    }

    /// A residual of `r` in a state adds `r` to the ends, shared out as the ends are from there.
    pub fn end_chances(&self, budget: &Budget) -> Result<Option<Vec<f64>>, Stop> {
        let found = self.system.refiner(budget).forward(FIRST_TRY)?;
        Ok(found.filter(|found| found.residual <= BOUND).map(|found| rounded(&found.ends)))
    }

    /// With the sum of their errors.
    pub fn fine_end_chances(&self, budget: &Budget) -> Result<Option<(Vec<f64>, f64)>, Stop> {
        let refiner = self.system.refiner(budget);
        let found = match refiner.forward(FINE)? {
            None => refiner.forward(FIRST_TRY)?,
            fine => fine,
        };
        Ok(found.filter(|found| found.residual <= BOUND).map(|found| (rounded(&found.ends), found.residual)))
    }

    /// A residual of `r` in a state adds to all visits together `r` times the steps from there.
    pub fn visits(&self, budget: &Budget) -> Result<Option<Vec<f64>>, Stop> {
        let refiner = self.system.refiner(budget);
        let Some(steps) = steps_to_any_end(&refiner)? else { return Ok(None) };
        let found = refiner.forward(FIRST_TRY / steps)?;
        Ok(found.filter(|found| found.residual * steps <= BOUND).map(|found| rounded(&found.visits)))
    }

    /// With the sum of their errors, which is small enough for their ratios to keep the bound.
    pub fn fine_visits(&self, budget: &Budget) -> Result<Option<(Vec<f64>, f64)>, Stop> {
        let refiner = self.system.refiner(budget);
        let Some(steps) = steps_to_any_end(&refiner)? else { return Ok(None) };
        let found = match refiner.forward(FINE / steps)? {
            None => refiner.forward(FIRST_TRY / steps / 2.0)?,
            fine => fine,
        };
        let found = found.map(|found| (rounded(&found.visits), found.residual * steps));
        Ok(found.filter(|(_, error)| *error <= FIRST_TRY))
    }

    pub fn values(
        &self,
        end_values: &[RBig],
        reward: Option<Reward>,
        budget: &Budget,
    ) -> Result<Option<Vec<f64>>, Stop> {
        /// The rounding of a float near 1 is aimed at, and ten times that is accepted.
        const ERROR: f64 = 1e-16;
        let (system, refiner) = (&self.system, self.system.refiner(budget));
        let Some(steps) = steps_to_any_end(&refiner)? else { return Ok(None) };
        let ends: Vec<DoubleDouble> = end_values.iter().map(DoubleDouble::of).collect();
        let counts = reward.map(|reward| system.counts(reward));
        let earned = |_, edge: &Edge| {
            let count = counts
                .as_ref()
                .map_or(DoubleDouble::default(), |counts| counts[edge.transition as usize].into());
            edge.to.end().map_or(count, |end| count.plus(ends[end]))
        };
        let mut values = vec![];
        let fit = refiner.backward(&mut values, earned, ResidualScale::One, ERROR / steps / 2.0)?;
        Ok(fit.filter(|fit| fit.residual * steps <= 10.0 * ERROR).map(|_| rounded(&values)))
    }

    pub fn finish_chance(&mut self, budget: &Budget) -> Result<Option<f64>, Stop> {
        if !self.system.find_finishing(budget)? {
            return Ok(None);
        }
        let start = Target::to_state(self.system.chain.start);
        Ok(self.steps(budget)?.map(|_| self.system.finishing_from(start).high))
    }

    pub fn mean(&mut self, reward: Reward, budget: &Budget) -> Result<Option<f64>, Stop> {
        let Some(FirstMoment { mut mean, steps, .. }) = self.first_moment(reward, FIRST_TRY, budget)? else {
            return Ok(None);
        };
        let allowed = BOUND * (mean.value.high - mean.error).max(1.0);
        if mean.error > allowed {
            let Some(finer) = self.first_moment(reward, allowed / steps / 2.0, budget)? else {
                return Ok(None);
            };
            mean = finer.mean;
        }
        Ok((mean.error <= allowed).then_some(mean.value.high))
    }

    /// How many digits cancel is not known beforehand, so each try takes its tolerance from the result of the last.
    pub fn variance(&mut self, reward: Reward, budget: &Budget) -> Result<Option<f64>, Stop> {
        // Below 1 this is stricter than promised, so that the square root keeps the promise too.
        let allowed = |variance: f64| BOUND * variance.max(variance.max(0.0).sqrt()).max(BOUND);
        let Some(FirstMoment { mean, steps, .. }) = self.first_moment(reward, FIRST_TRY, budget)? else {
            return Ok(None);
        };
        let largest = self.system.largest_count(reward);
        let (mut expected, mut squares) = (mean.value.high, vec![]);
        for _ in 0..3 {
            // A quarter of the error is for the residual of the squares, and as much for that of the means.
            let tolerance = allowed(expected) / steps / 4.0;
            let per_count = 2.0 * (largest * steps + mean.value.high).max(1.0);
            let Some(FirstMoment { mean, count_error, .. }) =
                self.first_moment(reward, tolerance / per_count, budget)?
            else {
                break;
            };
            let (system, after) = (&self.system, &self.counts[reward.index()]);
            let counts = system.counts(reward);
            let gain = |_, edge: &Edge| {
                let count = counts[edge.transition as usize];
                let after = edge.to.state().map_or(DoubleDouble::default(), |to| after[to]);
                scaled(scaled(system.finishing_from(edge.to), count).plus(after.plus(after)), count)
            };
            let Some(fit) = system.refiner(budget).backward(&mut squares, gain, system.scale(), tolerance)?
            else {
                break;
            };
            let inherited = largest * (largest * system.finishing_error(steps) + 2.0 * count_error);
            let square = system.given_finishing(&squares, steps * (fit.residual + inherited), steps);
            let variance = square.value.minus(mean.value.times(mean.value)).high;
            let error = square.error + mean.error * (2.0 * mean.value.high + mean.error);
            expected = variance - error;
            if error <= allowed(expected) {
                return Ok(Some(variance.max(0.0)));
            }
        }
        Ok(None)
    }

    fn first_moment(
        &mut self,
        reward: Reward,
        tolerance: f64,
        budget: &Budget,
    ) -> Result<Option<FirstMoment>, Stop> {
        if !self.system.find_finishing(budget)? {
            return Ok(None);
        }
        let (system, counts) = (&self.system, self.system.counts(reward));
        let count = |edge: &Edge| counts[edge.transition as usize];
        let (refiner, mut values) =
            (system.refiner(budget), std::mem::take(&mut self.counts[reward.index()]));
        let fit = if system.may_be_endless {
            let gain = |_, edge: &Edge| scaled(system.finishing_from(edge.to), count(edge));
            refiner.backward(&mut values, gain, system.scale(), tolerance)?
        } else {
            refiner.backward(&mut values, |_, edge| count(edge).into(), ResidualScale::One, tolerance)?
        };
        let Some(fit) = fit else { return Ok(None) };
        self.counts[reward.index()] = values;
        // A reward that nearly every step earns bounds the steps too, which saves a solve.
        if self.steps.is_none() && fit.least_gain > 0.25 {
            self.steps = steps_by(fit);
        }
        let (Some(steps), system) = (self.steps(budget)?, &self.system) else { return Ok(None) };
        let count_error =
            steps * (fit.residual + system.largest_count(reward) * system.finishing_error(steps));
        let mean = system.given_finishing(&self.counts[reward.index()], count_error, steps);
        Ok(Some(FirstMoment { mean, count_error, steps }))
    }

    /// Also makes sure that `h` is good enough to stand for the truth. It must have been found.
    fn steps(&mut self, budget: &Budget) -> Result<Option<f64>, Stop> {
        let system = &self.system;
        if self.steps.is_none() {
            let gain = |state, _: &Edge| system.finishing_from(Target::to_state(state));
            let fit = system.refiner(budget).backward(&mut vec![], gain, system.scale(), FOR_STEPS)?;
            self.steps = fit.and_then(steps_by);
        }
        Ok(self.steps.filter(|steps| system.finishing_error(*steps) <= BOUND))
    }
}

/// Most counts are 1.
#[inline]
fn scaled(value: DoubleDouble, count: f64) -> DoubleDouble {
    if count == 1.0 { value } else { value.times(count.into()) }
}
