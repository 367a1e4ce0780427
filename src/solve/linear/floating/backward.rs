//! Refines what is expected from each state on, from the ends towards the start.

use super::correction::Direction;
use super::double_double::{DoubleDouble, RunningSum, UNIT};
use super::larger;
use super::refine::{LEAST, Refiner, TINY};
use crate::budget::Stop;
use crate::platform;
use crate::solve::chain::Edge;

/// The fewest states that are worth a thread of their own.
const SHARE: usize = 1 << 15;

/// What the residual of each state is measured against.
#[derive(Clone, Copy)]
pub(super) enum ResidualScale<'a> {
    One,
    /// The state's own value.
    Own,
    Given(&'a [DoubleDouble]),
}

impl ResidualScale<'_> {
    #[inline]
    fn at(self, state: usize, value: f64) -> f64 {
        match self {
            Self::One => 1.0,
            Self::Own => value,
            Self::Given(scales) => scales[state].high,
        }
    }
}

/// How well values fit their equations, over all states and relative to the scale of each.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    /// At least the true residual, with every rounding allowed for.
    pub residual: f64,
    pub largest_value: f64,
    pub least_gain: f64,
}

impl Fit {
    const EMPTY: Self = Self { residual: 0.0, largest_value: 0.0, least_gain: f64::INFINITY };

    #[inline]
    fn with(self, other: Self) -> Self {
        Self {
            residual: larger(self.residual, other.residual),
            largest_value: larger(self.largest_value, other.largest_value),
            least_gain: smaller(self.least_gain, other.least_gain),
        }
    }

    #[inline]
    fn of_state(residual: f64, value: f64, gain: f64, scale: f64) -> Self {
        let per_scale = if scale < LEAST { f64::INFINITY } else { scale.recip() };
        Self {
            residual: residual * per_scale,
            largest_value: value * per_scale,
            least_gain: gain * per_scale,
        }
    }
}

/// What a pass over some states found.
#[derive(Clone, Copy)]
struct ResidualPass {
    fit: Fit,
    /// The largest residual that is too large, or 0.
    worst: f64,
    /// A residual that would do for all of them.
    goal: f64,
}

impl ResidualPass {
    const EMPTY: Self = Self { fit: Fit::EMPTY, worst: 0.0, goal: f64::INFINITY };

    #[inline]
    fn with(self, other: Self) -> Self {
        Self {
            fit: self.fit.with(other.fit),
            worst: larger(self.worst, other.worst),
            goal: smaller(self.goal, other.goal),
        }
    }
}

struct StateResidual {
    value: f64,
    /// The most that plain floats have added to it, if they were used.
    rounding: f64,
    gain: f64,
}

/// The equations `x = gain + P x`, and how well they are to be met.
struct BackwardEquations<'a, G> {
    refiner: &'a Refiner<'a>,
    gain: G,
    scale: ResidualScale<'a>,
    tolerance: f64,
}

/// What rounding to 32 digits may add to the residual of a state that has this value, its gain's rounding included.
#[inline]
fn noise(edges: &[Edge], value: f64) -> f64 {
    let terms = f64::from(edges.len() as u32) + 4.0;
    terms * terms * UNIT * value + TINY
}

#[inline]
fn smaller(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

impl<G: Fn(usize, &Edge) -> DoubleDouble + Sync> BackwardEquations<'_, G> {
    /// As the chances add up to 1, the residual is a mean of differences between values. Where those are small,
    /// plain floats have digits enough.
    #[inline(always)]
    fn rough(
        &self,
        state: usize,
        edges: &[Edge],
        own: DoubleDouble,
        values: &[DoubleDouble],
    ) -> Option<StateResidual> {
        let [mut gain, mut change, mut sizes] = [0.0; 3];
        for edge in edges {
            let chance = self.refiner.chances[edge.transition as usize].whole.high;
            let step = chance * edge.to.state().map_or(-own.high, |to| values[to].roughly_minus(own));
            gain += chance * (self.gain)(state, edge).high;
            (change, sizes) = (change + step, sizes + step.abs());
        }
        let rounding = (f64::from(edges.len() as u32) + 8.0) * (f64::EPSILON / 2.0) * (gain + sizes);
        // That leaves three quarters of the tolerance for the residual itself.
        let is_enough = rounding <= self.tolerance / 4.0 * self.scale.at(state, own.high);
        is_enough.then_some(StateResidual { value: gain + change, rounding, gain })
    }

    /// The right side of the state's equation, and roughly its gain.
    #[inline(never)]
    fn precise(&self, state: usize, edges: &[Edge], values: &[DoubleDouble]) -> (RunningSum, f64) {
        edges.iter().fold((RunningSum::default(), 0.0), |(sum, gains), edge| {
            let (chance, gain) = (&self.refiner.chances[edge.transition as usize], (self.gain)(state, edge));
            let reached = edge.to.state().map_or(gain, |to| gain.plus(values[to]));
            (sum.plus(chance.times(reached)), gains + chance.whole.high * gain.high)
        })
    }

    /// Gives its value to a state that does not depend on itself.
    #[inline]
    fn substitute(&self, state: usize, values: &mut [DoubleDouble]) -> Fit {
        let (edges, near) = (self.refiner.chain.edges_of(state), values[state.saturating_sub(1)]);
        let rough = matches!(self.scale, ResidualScale::One)
            .then(|| self.rough(state, edges, near, values))
            .flatten();
        let (value, rounding, gain) = match rough {
            // Adding it to the value of the state before cancels at most one bit.
            Some(rough) if rough.value > -near.high / 2.0 => {
                (near.plus(rough.value.into()), rough.rounding, rough.gain)
            }
            _ => {
                let (sum, gain) = self.precise(state, edges, values);
                (sum.total(), 0.0, gain)
            }
        };
        values[state] = value;
        Fit::of_state(rounding + noise(edges, value.high), value.high, gain, self.scale.at(state, value.high))
    }

    /// Works out the `residuals` of the states from `first` on. Threads cannot change a digit of them.
    fn parallel_pass(
        &self,
        first: usize,
        values: &[DoubleDouble],
        residuals: &mut [f64],
    ) -> Result<ResidualPass, Stop> {
        let threads = self.refiner.budget.threads;
        let parts = threads.min(residuals.len() / SHARE);
        if parts <= 1 {
            return self.pass(first, values, residuals);
        }
        let length = residuals.len().div_ceil(parts);
        let jobs = (first..).step_by(length).zip(residuals.chunks_mut(length));
        let passes = platform::parallel_map(threads, jobs, |(first, part)| self.pass(first, values, part));
        passes.into_iter().try_fold(ResidualPass::EMPTY, |all, pass| Ok(all.with(pass?)))
    }

    fn pass(
        &self,
        first: usize,
        values: &[DoubleDouble],
        residuals: &mut [f64],
    ) -> Result<ResidualPass, Stop> {
        let mut pass = ResidualPass::EMPTY;
        for (state, residual) in (first..).zip(residuals) {
            self.refiner.budget.check_at(state)?;
            let (edges, own) = (self.refiner.chain.edges_of(state), values[state]);
            let StateResidual { value, rounding, gain } =
                self.rough(state, edges, own, values).unwrap_or_else(|| {
                    let (sum, gain) = self.precise(state, edges, values);
                    StateResidual { value: sum.excess_over(own), rounding: 0.0, gain }
                });
            let (size, noise, scale) = (value.abs(), noise(edges, own.high), self.scale.at(state, own.high));
            let allowed = self.tolerance * scale + noise;
            let fit = Fit::of_state(size + rounding + noise, own.high, gain, scale);
            pass = pass.with(ResidualPass {
                fit,
                worst: if size > allowed { size } else { 0.0 },
                goal: allowed,
            });
            // The rounding of large values must not drown the residuals of small ones.
            *residual = if size > noise / 8.0 { value } else { 0.0 };
        }
        Ok(pass)
    }
}

impl Refiner<'_> {
    /// Finds from each state the expected sum of what the edges `gain`, which is 0 or more, until each residual
    /// is within `tolerance` of its scale or lost in rounding. `values` are empty, or a solution to start from.
    /// `None` if refinement does not converge.
    pub fn backward(
        &self,
        values: &mut Vec<DoubleDouble>,
        gain: impl Fn(usize, &Edge) -> DoubleDouble + Sync,
        scale: ResidualScale,
        tolerance: f64,
    ) -> Result<Option<Fit>, Stop> {
        let (chain, budget, is_fresh) = (self.chain, self.budget, values.is_empty());
        if is_fresh {
            *values = budget.filled(DoubleDouble::default(), chain.states())?;
        }
        let equations = BackwardEquations { refiner: self, gain, scale, tolerance };
        let (mut corrector, mut fit, mut room) = (self.corrector(Direction::Backward), Fit::EMPTY, vec![]);
        for states in chain.components() {
            let first = states.start;
            self.report(&states, first)?;
            if self.is_passed_once(&states) {
                fit = fit.with(equations.substitute(first, values));
                continue;
            }
            if is_fresh && first > 0 && matches!(scale, ResidualScale::One) {
                // With most of each value already in place, one correction often has digits enough.
                let near = values[first - 1];
                values[states.clone()].fill(near);
            }
            if room.len() < states.len() {
                room = budget.filled(0.0, states.len())?;
            }
            let residuals = &mut room[..states.len()];
            corrector.turn_to(states.clone());
            fit = loop {
                let pass = equations.parallel_pass(first, values, residuals)?;
                if pass.worst == 0.0 {
                    break fit.with(pass.fit);
                }
                if !corrector.correct(&mut values[states.clone()], residuals, pass.worst, pass.goal)? {
                    return Ok(None);
                }
            };
        }
        Ok(Some(fit))
    }
}
