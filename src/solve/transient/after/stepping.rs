//! Follows a walk in floats one step at a time, skipping whole periods once all its mass is at rest.

use dashu_int::UBig;

use super::RandomWalk;
use crate::budget::Budget;
use crate::limits;
use crate::number::Number;
use crate::solve::meter::Meter;
use crate::solve::transient::{Dithered, LEAST_MASS, Pile, Weights};
use crate::solve::{Error, Limit};

/// Every possible state keeps the least mass, so sums of that up to this size stand for nothing.
const TRACE: f64 = 1e-280;

/// Past 20 million steps: the moving mass that may be overlooked, and how long it is waited for.
const NEGLIGIBLE: f64 = 1e-13;
const PATIENCE: u64 = 2_000_000_000;

/// The chance of each possible state, ascending.
pub(super) fn after(
    walk: &RandomWalk<impl Fn(usize, usize) -> usize>,
    steps: &UBig,
    budget: &Budget,
) -> Result<Vec<(usize, f64)>, Error> {
    let is_far = *steps > UBig::from(limits::SIZE);
    let mut weights = Dithered::new(walk.chances.iter().map(|chance| (chance, 1)));
    let (mut now, mut next) = (vec![(walk.start, 1.0)], Pile::<f64>::new(walk.states, budget)?);
    let (mut left, mut meter) = (steps.clone(), Meter::new(0, budget));
    // Brent's method, on the possible states alone.
    let (mut saved, mut saved_at, mut done, mut skipped) = (vec![], 0u64, 0u64, false);
    while !left.is_zero() {
        let (mut moving, before) = (0.0, meter.work());
        for &(state, mass) in &now {
            meter.spend(walk.chances.len() as u64)?;
            if walk.onward(state).all(|to| to == state) {
                *next.entry(state) += mass;
                continue;
            }
            moving += mass;
            for (to, weight) in walk.onward(state).zip(weights.weights()) {
                *next.entry(to) += (mass * weight).max(LEAST_MASS);
            }
        }
        // The total is only made 1 at the end, so there is nothing to correct.
        weights.advance(&0.0, &Number::ZERO);
        now.clear();
        next.drain(|state, mass| match mass > 0.0 {
            true => budget.grow(&mut now, 1).map(|()| now.push((state, mass))),
            false => Ok(()),
        })?;
        (left, done) = (left - 1u8, done + 1);
        if before >> 20 != meter.work() >> 20 {
            budget.progress("following rolls", done, u64::try_from(steps).ok())?;
        }
        let at_rest = moving < if is_far { NEGLIGIBLE } else { TRACE };
        // A lone state has the chance 1, so if it comes again, so does all that followed it.
        if (at_rest || now.len() == 1) && now.iter().map(|(state, _)| state).eq(&saved) {
            (left, skipped) = (left % UBig::from(done - saved_at), at_rest);
        } else if is_far && !skipped && (meter.work() > PATIENCE || done > limits::SIZE as u64) {
            return Err(Limit::Steps.into());
        } else if done.is_power_of_two() {
            (saved, saved_at) = (now.iter().map(|(state, _)| *state).collect(), done);
        }
    }
    for (state, mass) in &mut now {
        if *mass < TRACE || (skipped && walk.onward(*state).any(|to| to != *state)) {
            *mass = 0.0;
        }
    }
    Ok(now)
}
