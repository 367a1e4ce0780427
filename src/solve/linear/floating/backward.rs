//! Refines what is expected from each state on, from the ends towards the start.

use super::double::{Double, Sum, UNIT};
use super::inverse::Direction;
use super::refine::{LEAST, Refiner, TINY, apply};
use super::{Failure, larger};
use crate::budget::Stop;
use crate::solve::chain::Edge;

/// The fewest states that are worth a thread of their own.
const SHARE: usize = 1 << 15;

/// What the residual of each state is measured against.
#[derive(Clone, Copy)]
pub(super) enum Scale<'a> {
    One,
    /// The state's own value.
    Own,
    Given(&'a [Double]),
}

impl Scale<'_> {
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
struct Pass {
    fit: Fit,
    /// The largest residual that is too large, or 0.
    worst: f64,
    /// A residual that would do for all of them.
    goal: f64,
}

impl Pass {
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

struct Residual {
    value: f64,
    /// The most that plain floats have added to it, if they were used.
    rounding: f64,
    gain: f64,
}

/// The equations `x = gain + P x`, and how well they are to be met.
struct Demand<'a, G> {
    refiner: &'a Refiner<'a>,
    gain: G,
    scale: Scale<'a>,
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

impl<G: Fn(usize, &Edge) -> Double + Sync> Demand<'_, G> {
    /// As the chances add up to 1, the residual is a mean of differences between values. Where those are small,
    /// plain floats have digits enough.
    #[inline(always)]
    fn rough(&self, state: usize, edges: &[Edge], own: Double, values: &[Double]) -> Option<Residual> {
        let [mut gain, mut change, mut sizes] = [0.0; 3];
        for edge in edges {
            let chance = self.refiner.chances[edge.transition as usize].whole.high;
            let step = chance * edge.to.state().map_or(-own.high, |to| values[to].roughly_minus(own));
            gain += chance * (self.gain)(state, edge).high;
            (change, sizes) = (change + step, sizes + step.abs());
        }
        let rounding = (f64::from(edges.len() as u32) + 8.0) * (f64::EPSILON / 2.0) * (gain + sizes);
        let is_enough = rounding <= self.tolerance / 4.0 * self.scale.at(state, own.high);
        is_enough.then_some(Residual { value: gain + change, rounding, gain })
    }

    /// The right side of the state's equation, and roughly its gain.
    #[inline(never)]
    fn precise(&self, state: usize, edges: &[Edge], values: &[Double]) -> (Sum, f64) {
        edges.iter().fold((Sum::default(), 0.0), |(sum, gains), edge| {
            let (chance, gain) = (&self.refiner.chances[edge.transition as usize], (self.gain)(state, edge));
            let reached = edge.to.state().map_or(gain, |to| gain.plus(values[to]));
            (sum.plus(chance.times(reached)), gains + chance.whole.high * gain.high)
        })
    }

    /// Gives its value to a state that does not depend on itself.
    #[inline]
    fn substitute(&self, state: usize, values: &mut [Double]) -> Fit {
        let (edges, near) = (self.refiner.chain.edges_of(state), values[state.saturating_sub(1)]);
        let rough =
            matches!(self.scale, Scale::One).then(|| self.rough(state, edges, near, values)).flatten();
        let (value, rounding, gain) = match rough {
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
    fn pass(
        &self,
        first: usize,
        values: &[Double],
        residuals: &mut [f64],
        threads: usize,
    ) -> Result<Pass, Stop> {
        if threads > 1 && residuals.len() >= 2 * SHARE {
            let (ours, theirs) = residuals.split_at_mut(residuals.len() / 2);
            let middle = first + ours.len();
            let shared = std::thread::scope(|scope| {
                let work = || self.pass(middle, values, theirs, threads / 2);
                let other = std::thread::Builder::new().spawn_scoped(scope, work).ok()?;
                let ours = self.pass(first, values, ours, threads - threads / 2);
                let theirs = other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                Some(ours.and_then(|ours| Ok(ours.with(theirs?))))
            });
            if let Some(pass) = shared {
                return pass;
            }
        }
        let mut pass = Pass::EMPTY;
        for (state, residual) in (first..).zip(residuals) {
            self.refiner.budget.check_at(state)?;
            let (edges, own) = (self.refiner.chain.edges_of(state), values[state]);
            let Residual { value, rounding, gain } =
                self.rough(state, edges, own, values).unwrap_or_else(|| {
                    let (sum, gain) = self.precise(state, edges, values);
                    Residual { value: sum.excess_over(own), rounding: 0.0, gain }
                });
            let (size, noise, scale) = (value.abs(), noise(edges, own.high), self.scale.at(state, own.high));
            let allowed = self.tolerance * scale + noise;
            let fit = Fit::of_state(size + rounding + noise, own.high, gain, scale);
            pass = pass.with(Pass { fit, worst: if size > allowed { size } else { 0.0 }, goal: allowed });
            // The rounding of large values must not drown the residuals of small ones.
            *residual = if size > noise / 8.0 { value } else { 0.0 };
        }
        Ok(pass)
    }
}

impl Refiner<'_> {
    /// Finds from each state the expected sum of what the edges `gain`, which is 0 or more, until each residual
    /// is within `tolerance` of its scale or lost in rounding. `values` are empty, or a solution to start from.
    pub fn backward(
        &self,
        values: &mut Vec<Double>,
        gain: impl Fn(usize, &Edge) -> Double + Sync,
        scale: Scale,
        tolerance: f64,
    ) -> Result<Fit, Failure> {
        let (chain, budget, is_fresh) = (self.chain, self.budget, values.is_empty());
        if is_fresh {
            *values = budget.filled(Double::default(), chain.states())?;
        }
        let demand = Demand { refiner: self, gain, scale, tolerance };
        let (mut inverse, mut fit, mut room) = (self.inverse(Direction::Backward), Fit::EMPTY, vec![]);
        for states in chain.components() {
            let first = states.start;
            self.report(&states, first)?;
            if self.is_passed_once(&states) {
                fit = fit.with(demand.substitute(first, values));
                continue;
            }
            if is_fresh && first > 0 && matches!(scale, Scale::One) {
                // With most of each value already in place, one correction often has digits enough.
                let near = values[first - 1];
                values[states.clone()].fill(near);
            }
            if room.len() < states.len() {
                room = budget.filled(0.0, states.len())?;
            }
            let residuals = &mut room[..states.len()];
            inverse.turn_to(states.clone());
            fit = loop {
                let pass = demand.pass(first, values, residuals, budget.threads)?;
                if pass.worst == 0.0 {
                    break fit.with(pass.fit);
                }
                inverse.correct(residuals, pass.worst, pass.goal)?;
                apply(residuals, &mut values[states.clone()])?;
            };
        }
        Ok(fit)
    }
}
