//! Memoises any model and its policy as an automaton that is built lazily, as a lazy DFA is for a regular expression.
//!
//! A game that walks it asks its sampler for the same outcomes as the model would, so it goes the same way. Whatever
//! the automaton cannot follow, errors included, is left to the playout, which plays that game from its start.

mod event;
mod table;
mod walk;

pub(super) use walk::play;

use super::Sampling;
use crate::budget::Budget;

/// Fewer games than this for each thread seldom repay a table, and lanes would share them out unevenly.
const FEWEST_GAMES: u64 = 256;

/// What the automaton of one thread may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    pub bytes: usize,
    /// The share of the time of plain stepping that it may lose before it gives way.
    pub loss: f64,
}

#[cfg(test)]
thread_local! {
    /// In place of what `Allowance::of` would give.
    pub(crate) static FORCED: std::cell::Cell<Option<Option<Allowance>>> = const { std::cell::Cell::new(None) };
}

impl Allowance {
    /// `None` for a small job, and near the cap on memory.
    pub(super) fn of(sampling: Sampling, budget: &Budget) -> Option<Self> {
        #[cfg(test)]
        if let Some(forced) = FORCED.get() {
            return forced;
        }
        let (threads, bytes) = (budget.threads.max(1), table::MOST_BYTES);
        let is_worthwhile =
            sampling.games / threads as u64 >= FEWEST_GAMES && budget.reserve(4 * threads * bytes).is_ok();
        is_worthwhile.then_some(Self { bytes, loss: 1.0 / 32.0 })
    }
}
