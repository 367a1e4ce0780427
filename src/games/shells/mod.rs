//! The shell game: what the swaps and lifts that were seen say about the ball.
//!
//! `declaration` reads the settings, whose values are made in `action`. `deduction` and `candidates` find where the
//! ball may be, `odds` how likely each place is, `queries` answers scripts, and `guess` asks a person.

mod action;
mod candidates;
mod declaration;
mod deduction;
mod guess;
mod odds;
mod queries;

pub(crate) use action::FUNCTIONS;
pub(crate) use declaration::{KIND, SYNONYMS};
pub(crate) use queries::QUERIES;
