//! Questions about the course of play: whether it ever comes to some state, where it is after a number of turns, and
//! where it spends its time. `docs/methods.md` has the mathematics.

mod recurrence;
#[cfg(test)]
mod tests;
mod totals;
mod turn_chain;
mod until;

pub(crate) use totals::{after_turns, at_end};
pub(crate) use turn_chain::long_run;
pub(crate) use until::{REACHED, Until, reachability};
