//! Counts work whose steps differ in length, and looks at the budget as often as that calls for.

use crate::budget::{Budget, Stop};

/// A unit is about one floating product.
pub(crate) struct Meter<'a> {
    work: u64,
    next_check: u64,
    pub budget: &'a Budget,
}

impl<'a> Meter<'a> {
    const WORK_PER_CHECK: u64 = 1 << 20;

    /// Goes on from `work` that is already done.
    pub fn new(work: u64, budget: &'a Budget) -> Self {
        Self { work, next_check: (work + 1).next_multiple_of(Self::WORK_PER_CHECK), budget }
    }

    #[inline]
    pub fn spend(&mut self, work: u64) -> Result<(), Stop> {
        self.work += work;
        if self.work < self.next_check {
            return Ok(());
        }
        self.next_check = self.work + Self::WORK_PER_CHECK;
        self.budget.check()
    }

    pub fn work(&self) -> u64 {
        self.work
    }
}
