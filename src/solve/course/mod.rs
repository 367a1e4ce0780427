//! Questions about the course of play: whether it ever comes to some state, where it is after a number of turns, and
//! where it spends its time. `docs/methods.md` has the mathematics.

mod recurrence;
mod turn_chain;
mod until;

pub(crate) use turn_chain::{after_turns, long_run};
pub(crate) use until::{REACHED, Until, reachability};
