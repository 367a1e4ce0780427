//! Turns any game into numbers, knowing none of them. `docs/methods.md` has the mathematics.
//!
//! A `Game` is played once by `play` and many times by `simulate`. To solve it, `explore` lists its positions as a
//! `chain`; `floating` and `exact` solve the equations of that, and `clock` follows it a roll at a time. A `Model` is
//! what comes of this, or of a shorter way such as `race`, and `answers` makes distributions of any model.
//! `choices` first makes a `Game` or a chain of a game in which players choose.

pub(crate) mod after;
pub(crate) mod answers;
pub(crate) mod chain;
pub(crate) mod choices;
mod clock;
mod eliminate;
mod exact;
pub(crate) mod explore;
mod floating;
mod forecast;
mod game;
mod handful;
pub(crate) mod memo;
pub(crate) mod meter;
pub(crate) mod model;
pub(crate) mod play;
pub(crate) mod race;
mod random;
pub(crate) mod simulate;
pub(crate) mod total;

pub(crate) use chain::model::ChainModel;
pub(crate) use game::{Ending, Game, Halt, Layout, MOVER, Next, Roller};
pub(crate) use handful::Handful;

/// The help for a game that is too large to solve.
pub(crate) const SIMULATE_INSTEAD: &str = "estimate the answer by playing, as in `.simulate(1_000_000)`";

/// The same where a player's strategy is best play, which a simulation would have to solve too.
pub(crate) const SIMULATE_WITHOUT_BEST: &str = "estimate the answer for players who need no solving, as in `.with(strategy: \"random\").simulate(1_000_000)`";
