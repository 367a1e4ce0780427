//! Verified iterative refinement: answers for large chains, each with a bound on its error from the residuals.
//!
//! `h` is the chance of finishing from each state, as it was computed. Errors and residuals are measured
//! against it. If `(I - P)⁻¹ h` is at most `steps` times `h`, no error is above `steps` times the residual.

use std::borrow::Cow;
use std::sync::Arc;

use dashu_ratio::RBig;
use foldhash::HashMap;

use super::backward::{Fit, ResidualScale};
use super::correction::InnerMethod;
use super::double_double::{DoubleDouble, Multiplier, UNIT};
use super::refine::Refiner;
use super::signed::Parts;
use super::{BOUND, allowed_variance_error};
use crate::budget::{Budget, Stop};
use crate::solve::chain::ordered::OrderedChain;
use crate::solve::chain::{Edge, Reward, Target};

/// A residual that most often proves enough for a mean.
const FIRST_TRY: f64 = BOUND / 4.0;

/// Enough for a variance of outcomes that lie a million apart.
const FINE: f64 = 1e-23;

/// A residual that gives a bound on the steps within about a tenth of the truth, which is all that errors need.
const FOR_STEPS: f64 = 0.1;

/// Amounts between this and its inverse have squares that keep all their digits.
const LARGEST_AMOUNT: f64 = 1e100;

pub(super) struct VerifiedSolver {
    system: ConditionedChain,
    /// The bound on the steps that are expected from any state, given that play finishes.
    steps: Option<f64>,
    /// For each reward, its expected gains and its expected losses from each state, with endless play taken as 0.
    totals: HashMap<Reward, [Vec<DoubleDouble>; 2]>,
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
    /// The most that the mean from any state is off.
    state_error: f64,
    /// The mean of the gains plus that of the losses.
    turnover: f64,
    steps: f64,
}

/// What each transition earns of one reward.
struct Amounts {
    reward: Reward,
    parts: Parts<DoubleDouble>,
    largest: f64,
    /// What stands for 1 in the promised bound: less, if all amounts are, so that those keep their digits too.
    unit: f64,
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

    /// `None` if they are too large.
    fn amounts(&self, reward: Reward, budget: &Budget) -> Result<Option<Amounts>, Stop> {
        let parts = Parts::of_reward(&self.chain, Some(reward), DoubleDouble::of, budget)?;
        let largest = parts.of.iter().flatten().map(|amount| amount.high).fold(0.0, f64::max);
        let unit = if largest == 0.0 { 1.0 } else { largest.clamp(LARGEST_AMOUNT.recip(), 1.0) };
        Ok((largest <= LARGEST_AMOUNT).then_some(Amounts { reward, parts, largest, unit }))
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
        let may_be_endless = chain.possible_ends[0];
        let system = ConditionedChain { chain, chances, methods, may_be_endless, finishing: None };
        Ok(Self { system, steps: None, totals: HashMap::default() })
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
        error: f64,
        budget: &Budget,
    ) -> Result<Option<Vec<DoubleDouble>>, Stop> {
        let (system, refiner) = (&self.system, self.system.refiner(budget));
        let Some(steps) = steps_to_any_end(&refiner)? else { return Ok(None) };
        let ends = Parts::new(end_values.iter().cloned(), DoubleDouble::of, budget)?;
        let amounts = Parts::of_reward(&system.chain, reward, DoubleDouble::of, budget)?;
        let mut totals = [vec![], vec![]];
        for (part, values) in totals.iter_mut().enumerate().take(ends.count.max(amounts.count)) {
            let (ends, amounts) = (&ends.of[part], &amounts.of[part]);
            let earned = |_, edge: &Edge| {
                let amount = amounts[edge.transition as usize];
                edge.to.end().map_or(amount, |end| amount.plus(ends[end]))
            };
            let fit = refiner.backward(values, earned, ResidualScale::One, error / steps / 2.0)?;
            if !fit.is_some_and(|fit| fit.residual * steps <= 10.0 * error) {
                return Ok(None);
            }
        }
        let [gains, losses] = &mut totals;
        gains.iter_mut().zip(losses).for_each(|(gain, loss)| *gain = gain.minus(*loss));
        Ok(Some(std::mem::take(gains)))
    }

    pub fn estimate_costs(
        &self,
        cost: impl Fn(usize) -> f64 + Sync,
        budget: &Budget,
    ) -> Result<Option<Vec<f64>>, Stop> {
        let (mut sums, gain) = (vec![], |state, _: &Edge| cost(state).into());
        let fit = self.system.refiner(budget).backward(&mut sums, gain, ResidualScale::One, FOR_STEPS)?;
        Ok(fit.map(|_| rounded(&sums)))
    }

    pub fn finish_chance(&mut self, budget: &Budget) -> Result<Option<f64>, Stop> {
        if !self.system.find_finishing(budget)? {
            return Ok(None);
        }
        let start = Target::to_state(self.system.chain.start);
        Ok(self.steps(budget)?.map(|_| self.system.finishing_from(start).high))
    }

    /// That of `start` plus the total.
    pub fn mean(&mut self, reward: Reward, start: &RBig, budget: &Budget) -> Result<Option<f64>, Stop> {
        let Some(amounts) = self.system.amounts(reward, budget)? else { return Ok(None) };
        let (start, mut tolerance) = (DoubleDouble::of(start), FIRST_TRY * amounts.unit);
        for _ in 0..2 {
            let Some(FirstMoment { mean, steps, .. }) = self.first_moment(&amounts, tolerance, budget)?
            else {
                break;
            };
            let (value, error) = (mean.value.plus(start).high, mean.error + 2.0 * UNIT * start.high.abs());
            let allowed = BOUND * (value.abs() - error).max(amounts.unit);
            if error <= allowed {
                return Ok(Some(value));
            }
            tolerance = allowed / steps / 2.0;
        }
        Ok(None)
    }

    /// The variance is the expected sum of the squares of what each step changes the expected total by, so nothing
    /// cancels. Its size is not known beforehand, so each try takes its tolerance from the result of the last.
    pub fn variance(&mut self, reward: Reward, budget: &Budget) -> Result<Option<f64>, Stop> {
        let Some(amounts) = self.system.amounts(reward, budget)? else { return Ok(None) };
        let (unit, [gains, losses]) = (amounts.unit, &amounts.parts.of);
        let Some(FirstMoment { turnover, steps, .. }) =
            self.first_moment(&amounts, FIRST_TRY * unit, budget)?
        else {
            return Ok(None);
        };
        let signed: Vec<DoubleDouble> =
            gains.iter().zip(losses).map(|(gain, loss)| gain.minus(*loss)).collect();
        let (mut expected, mut squares) = (turnover * unit, vec![]);
        for _ in 0..3 {
            // A quarter of the error is for the residual of the squares, and as much for that of the means.
            let for_means = BOUND * expected.max(0.0).sqrt().max(unit) / 16.0 / steps.powf(1.5);
            let Some(FirstMoment { state_error, .. }) = self.first_moment(&amounts, for_means, budget)?
            else {
                break;
            };
            let (system, means) = (&self.system, self.means(reward, budget)?);
            let gain = |state: usize, edge: &Edge| {
                let amount = signed[edge.transition as usize];
                let change =
                    edge.to.state().map_or(amount, |to| amount.plus(means[to])).roughly_minus(means[state]);
                (change * change * system.finishing_from(edge.to).high).into()
            };
            let tolerance = allowed_variance_error(expected, unit) / steps / 4.0;
            let Some(fit) = system.refiner(budget).backward(&mut squares, gain, system.scale(), tolerance)?
            else {
                break;
            };
            let Bounded { value, error } = system.given_finishing(&squares, steps * fit.residual, steps);
            let error = error + value.high * (system.finishing_error(steps) + 8.0 * f64::EPSILON);
            // By Minkowski's inequality, the errors of the means move the square root by no more than this.
            let shift = 2.0 * (state_error + UNIT * amounts.largest) * steps.sqrt();
            let (variance, error) = (value.high, error + shift * (2.0 * (value.high + error).sqrt() + shift));
            expected = variance - error;
            if error <= allowed_variance_error(expected, unit) {
                return Ok(Some(if variance <= error { 0.0 } else { variance }));
            }
        }
        Ok(None)
    }

    /// From each state, the mean total given that play finishes, as `first_moment` has left it.
    fn means(&self, reward: Reward, budget: &Budget) -> Result<Cow<'_, [DoubleDouble]>, Stop> {
        let [gains, losses] = &self.totals[&reward];
        if losses.is_empty() && !self.system.may_be_endless {
            return Ok(gains.into());
        }
        budget.reserve(size_of_val(&gains[..]))?;
        let mean = |(state, gain): (usize, &DoubleDouble)| {
            let total = losses.get(state).map_or(*gain, |loss| gain.minus(*loss));
            total.over(self.system.finishing_from(Target::to_state(state)))
        };
        Ok(gains.iter().enumerate().map(mean).collect())
    }

    fn first_moment(
        &mut self,
        amounts: &Amounts,
        tolerance: f64,
        budget: &Budget,
    ) -> Result<Option<FirstMoment>, Stop> {
        if !self.system.find_finishing(budget)? {
            return Ok(None);
        }
        let mut totals = self.totals.remove(&amounts.reward).unwrap_or_default();
        let mean = Bounded { value: DoubleDouble::default(), error: 0.0 };
        let (mut moment, parts) =
            (FirstMoment { mean, state_error: 0.0, turnover: 0.0, steps: 0.0 }, amounts.parts.count);
        for (part, values) in totals.iter_mut().enumerate().take(parts) {
            let (system, table, tolerance) =
                (&self.system, &amounts.parts.of[part], tolerance / parts as f64);
            let (refiner, amount) = (system.refiner(budget), |edge: &Edge| table[edge.transition as usize]);
            let fit = if system.may_be_endless {
                let gain = |_, edge: &Edge| scaled(system.finishing_from(edge.to), amount(edge));
                refiner.backward(values, gain, system.scale(), tolerance)?
            } else {
                refiner.backward(values, |_, edge| amount(edge), ResidualScale::One, tolerance)?
            };
            let Some(fit) = fit else { return Ok(None) };
            // A count that nearly every step earns bounds the steps too, which saves a solve.
            if self.steps.is_none() && amounts.reward.is_count() && fit.least_gain > 0.25 {
                self.steps = steps_by(fit);
            }
            let (Some(steps), system) = (self.steps(budget)?, &self.system) else { return Ok(None) };
            let error = steps * (fit.residual + amounts.largest * system.finishing_error(steps));
            let own = system.given_finishing(values, error, steps);
            let value = if part == 0 { own.value } else { moment.mean.value.minus(own.value) };
            moment.mean = Bounded { value, error: moment.mean.error + own.error };
            moment.state_error += error + fit.largest_value * (system.finishing_error(steps) + 8.0 * UNIT);
            (moment.turnover, moment.steps) = (moment.turnover + own.value.high, steps);
        }
        self.totals.insert(amounts.reward, totals);
        Ok(Some(moment))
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

/// Most amounts are 1.
#[inline]
fn scaled(value: DoubleDouble, amount: DoubleDouble) -> DoubleDouble {
    if amount == 1.0.into() { value } else { value.times(amount) }
}
