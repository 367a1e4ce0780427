//! Iterative refinement: rough corrections, component by component, until the residual in 32 digits is small.

use std::ops::Range;

use super::Failure;
use super::double::{Double, Factor};
use super::inverse::{Direction, Inverse, Method};
use crate::budget::{Budget, Stop};
use crate::solve::chain::Target;
use crate::solve::chain::settle::Settled;

/// More than underflow can take from any sum.
pub(super) const TINY: f64 = 1e-290;

/// The least value that still has all of its 32 digits, and a residual above `TINY`.
pub(super) const LEAST: f64 = 1e-250;

pub(super) struct Refiner<'a> {
    pub chain: &'a Settled,
    /// Of each transition.
    pub chances: &'a [Factor],
    pub methods: &'a [Method],
    pub budget: &'a Budget,
}

/// Values are kept from going below 0, which the bounds on rounding rely on.
pub(super) fn apply(corrections: &[f64], values: &mut [Double]) -> Result<(), Failure> {
    for (value, correction) in values.iter_mut().zip(corrections) {
        let sum = value.plus((*correction).into());
        if sum.high.is_nan() || sum.high > LEAST.recip() {
            return Err(Failure::Unsolved);
        }
        *value = if sum.high < 0.0 { Double::default() } else { sum };
    }
    Ok(())
}

/// Empties `items`, and makes room for `count`.
pub(super) fn reuse<T>(items: &mut Vec<T>, count: usize, budget: &Budget) -> Result<(), Stop> {
    items.clear();
    budget.grow(items, count)
}

impl<'a> Refiner<'a> {
    pub fn inverse(&self, direction: Direction) -> Inverse<'a> {
        let chances = self.chances.iter().map(|chance| chance.whole.high).collect();
        Inverse::new(self.chain, chances, direction, self.methods, self.budget)
    }

    /// Reports progress every few thousand states.
    #[inline]
    pub fn report(&self, states: &Range<usize>, done: usize) -> Result<(), Stop> {
        if states.start >> 12 == states.end >> 12 {
            return Ok(());
        }
        self.budget.progress("solving", done as u64, Some(self.chain.states() as u64))
    }

    /// Whether the component is one state that play cannot come back to.
    #[inline]
    pub fn is_passed_once(&self, states: &Range<usize>) -> bool {
        let own = Target::to_state(states.start);
        states.len() == 1 && self.chain.edges_of(states.start).iter().all(|edge| edge.to != own)
    }
}
