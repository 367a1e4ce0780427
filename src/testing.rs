//! What the unit tests share.

use std::cell::Cell;

use proptest::test_runner::{Config, RngSeed};

use crate::budget::{Budget, MemoryLimit};

/// Property tests try the same cases on every run, so a failure needs no file to be found again.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A budget that runs out once this thread has looked at it so many times, which takes no clock.
pub(crate) fn spent_after(looks: usize) -> Budget {
    thread_local!(static LOOKS_LEFT: Cell<usize> = const { Cell::new(0) });
    LOOKS_LEFT.set(looks);
    let in_use = || if LOOKS_LEFT.replace(LOOKS_LEFT.get().saturating_sub(1)) == 0 { usize::MAX } else { 0 };
    let mut budget = Budget::default();
    budget.memory = Some(MemoryLimit { bytes: usize::MAX - 1, in_use });
    budget
}
