//! Turns any game into numbers, knowing none of them. `docs/methods.md` has the mathematics.
//!
//! A `Game` is played once by `play` and many times by `simulate`. To solve it, `explore` lists its positions as a
//! `chain`; `floating` and `exact` solve the equations of that, and `clock` follows it a roll at a time. A `Model` is
//! what comes of this, or of a shorter way such as `race`, and `answers` makes distributions of any model.
//! `choices` first makes a `Game` or a chain of a game in which players choose.

pub(crate) mod after;
pub(crate) mod chain;
pub(crate) mod choices;
mod clock;
mod eliminate;
mod error;
mod exact;
pub(crate) mod explore;
pub(crate) mod floating;
mod forecast;
mod game;
mod handful;
pub(crate) mod lengths;
pub(crate) mod memo;
pub(crate) mod meter;
pub(crate) mod model;
pub(crate) mod play;
pub(crate) mod race;
mod random;
pub(crate) mod simulate;
pub(crate) mod total;

pub(crate) use chain::model::ChainModel;
pub(crate) use error::{Error, Growth, Imprecision, Job, Limit};
pub(crate) use game::{Ending, Game, Halt, Layout, MOVER, Next, Roller};
pub(crate) use handful::Handful;

// SHIM
use crate::games::turns::SIMULATE_INSTEAD;
