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

/// Whether the savings for large games are used.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Savings {
    WhereTheyPay,
    Off,
    Forced,
}

thread_local! {
    pub(crate) static SAVINGS: Cell<Savings> = const { Cell::new(Savings::WhereTheyPay) };
    /// Counts the games that the layered solver has taken.
    pub(crate) static LAYERED: Cell<usize> = const { Cell::new(0) };
}

/// What becomes of the `usual` size from which a saving is used.
pub(crate) fn threshold(usual: usize) -> usize {
    match SAVINGS.get() {
        Savings::WhereTheyPay => usual,
        Savings::Off => usize::MAX,
        Savings::Forced => 0,
    }
}
