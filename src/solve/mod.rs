//! Turns any game into numbers, knowing none of them. `docs/methods.md` has the mathematics.
//!
//! A `Game` is played once by `play` and many times by `simulate`. To solve it, `explore` lists its positions as a
//! `chain`; `linear` solves the equations of that, and `transient` follows it step by step. An `Analysis` answers
//! questions by these means, or by a shorter way such as `race`, and `lengths` makes a distribution of one.
//! `choices` first makes a `Game` or a chain of a game in which players choose.

pub(crate) mod analysis;
pub(crate) mod chain;
pub(crate) mod choices;
pub(crate) mod compensated;
mod error;
pub(crate) mod explore;
mod forecast;
mod game;
mod handful;
pub(crate) mod lengths;
pub(crate) mod linear;
pub(crate) mod memo;
pub(crate) mod meter;
pub(crate) mod play;
pub(crate) mod race;
mod random;
mod semiring;
pub(crate) mod simulate;
pub(crate) mod transient;

pub(crate) use chain::analysis::ChainAnalysis;
pub(crate) use error::{Error, Growth, Imprecision, Job, Limit};
pub(crate) use game::{Ending, Game, Halt, Layout, MOVER, Next, Roller};
pub(crate) use handful::Handful;

// SHIM
use crate::games::turns::SIMULATE_INSTEAD;
