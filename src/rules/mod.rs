//! `game` declarations, whose rules a script has written.

mod choices;
mod finals;
mod kind;
mod play;

pub(crate) use finals::{QUERIES, SIMULATION_QUERIES};
pub(crate) use kind::KIND;
pub(crate) use play::PLAY_QUERIES;
