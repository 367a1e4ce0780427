//! Mixed-precision iterative refinement: corrections in floats, until the residual in double-doubles is small.

use std::ops::Range;

use super::correction::{Corrector, Direction, InnerMethod};
use super::double_double::Multiplier;
use crate::budget::{Budget, Stop};
use crate::phase;
use crate::solve::chain::Target;
use crate::solve::chain::ordered::OrderedChain;

/// More than underflow can take from any sum.
pub(super) const TINY: f64 = 1e-290;

/// The least value that still has all of its 32 digits, and a residual above `TINY`.
pub(super) const LEAST: f64 = 1e-250;

pub(super) struct Refiner<'a> {
    pub chain: &'a OrderedChain,
    /// Of each transition.
    pub chances: &'a [Multiplier],
    pub methods: &'a [InnerMethod],
    pub budget: &'a Budget,
}

/// Empties `items`, and makes room for `count`.
pub(super) fn reuse<T>(items: &mut Vec<T>, count: usize, budget: &Budget) -> Result<(), Stop> {
    items.clear();
    budget.grow(items, count)
}

impl<'a> Refiner<'a> {
    pub fn corrector(&self, direction: Direction) -> Corrector<'a> {
        let chances = self.chances.iter().map(|chance| chance.whole.high).collect();
        Corrector::new(self.chain, chances, direction, self.methods, self.budget)
    }

    /// Reports progress every few thousand states.
    #[inline]
    pub fn report(&self, states: &Range<usize>, done: usize) -> Result<(), Stop> {
        if states.start >> 12 == states.end >> 12 {
            return Ok(());
        }
        self.budget.progress(phase::REFINEMENT, done as u64, Some(self.chain.states() as u64))
    }

    /// Whether the component is one state that play cannot come back to.
    #[inline]
    pub fn is_passed_once(&self, states: &Range<usize>) -> bool {
        let own = Target::to_state(states.start);
        states.len() == 1 && self.chain.edges_of(states.start).iter().all(|edge| edge.to != own)
    }
}
