//! `game` declarations, whose rules a script has written.
//!
//! `kind` reads a declaration's settings, and `start` works out its parameters and starting values. `lower` turns
//! its tree into the typed intermediate form `ir`, and `codegen` turns that into bytecode for the `machine`.

mod choices;
mod codegen;
mod compile;
mod finals;
mod ir;
mod kind;
mod lower;
mod machine;
mod narration;
mod play;
mod questions;
mod start;
mod tallies;
#[cfg(test)]
mod tests;

pub(crate) use finals::{QUERIES, SIMULATION_QUERIES};
pub(crate) use kind::KIND;
pub(crate) use play::PLAY_QUERIES;
pub(crate) use questions::{QUESTIONS, SIMULATION_QUESTIONS};
