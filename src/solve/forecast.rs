//! Refuses work that is forecast to take too long, before it begins.

use super::{Error, Job};
use crate::budget::Budget;

pub(super) fn check(job: Job, seconds: f64, budget: &Budget) -> Result<(), Error> {
    if budget.can_wait(seconds) { Ok(()) } else { Err(Error::TooSlow(job, seconds)) }
}
