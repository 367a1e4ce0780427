//! Questions about the course of play: whether it ever comes to some state, where it is after a number of turns,
//! where it spends its time, and how often things happen. `docs/methods.md` has the mathematics.

mod events;
mod recurrence;
#[cfg(test)]
mod tests;
mod totals;
mod turn_chain;
mod until;

pub(crate) use events::{Frequency, frequencies};
pub(crate) use totals::{after_turns, at_end};
pub(crate) use turn_chain::long_run;
pub(crate) use until::{REACHED, Until, reachability};
