//! Boards with teleporters: where one roll takes a token, and a race of such tokens.
//!
//! | A question is | In |
//! |---|---|
//! | declared | `declaration`, `teleporters`, `queries` |
//! | modelled | `model`, `jumps` |
//! | solved | `solver`, which picks `chain` or `race`; `reach` and `visits`; `kernel` for simulations |
//! | shown | `play`, `picture` |

mod chain;
mod declaration;
mod jumps;
mod kernel;
mod model;
mod picture;
mod play;
mod queries;
mod race;
mod reach;
#[cfg(test)]
pub(crate) mod samples;
mod solver;
mod teleporters;
#[cfg(test)]
mod tests;
mod untried;
mod visits;

pub(crate) use declaration::{KIND, SYNONYMS};
use jumps::{JumpError, Jumps};
pub(crate) use model::Board;
use model::{Overshoot, Square};
pub(crate) use play::PLAY_QUERIES;
pub(crate) use queries::QUERIES;
