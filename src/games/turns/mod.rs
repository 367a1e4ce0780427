//! What all games played in turns share. Such a game gives `InTurns` a `Solver` and a `TurnGame`.
//!
//! | Files | Job |
//! |---|---|
//! | `game`, `seats`, `queries` | The two traits, the players, and the table of queries. |
//! | `distributions`, `winner`, `lengths`, `final_distribution`, `moment_check`, `deferred` | The engine's answers as distributions. |
//! | `tally`, `unbounded_tally` | The same for a tally. |
//! | `choices`, `advice`, `solution_cache` | Games in which the players choose, and best play in them. |
//! | `play`, `replay`, `play_sampler`, `sheet`, `picture` | One game, and how it is shown. |
//! | `interactive` | One game with people among its players. |
//! | `simulation`, `sampled_tally` | Many games. |
//! | `errors` | The engine's errors in words. |

mod advice;
mod choices;
mod deferred;
mod distributions;
mod errors;
mod final_distribution;
mod game;
mod interactive;
mod lengths;
mod moment_check;
pub(crate) mod picture;
pub(crate) mod play;
mod play_sampler;
mod queries;
pub(crate) mod replay;
mod sampled_tally;
pub(crate) mod seats;
mod sheet;
pub(crate) mod simulation;
mod solution_cache;
mod tally;
mod unbounded_tally;
mod winner;

pub(crate) use choices::{Choices, Chooser};
pub(crate) use deferred::Deferred;
pub(crate) use distributions::titled;
pub(crate) use errors::{SIMULATE_INSTEAD, suggest, suggest_a_smaller_game, suggest_fewer_games};
pub(crate) use final_distribution::{FinalDistribution, UNFINISHED};
pub(crate) use game::{InTurns, ModelWork, Narrated, ONLY_ROLL, Solver, TurnGame};
pub(crate) use interactive::begin;
pub(crate) use moment_check::MomentCheck;
pub(crate) use play::Play;
pub(crate) use queries::QUERIES;
pub(crate) use sampled_tally::sampled_tally;
pub(crate) use seats::{SYNONYMS, Seats};
pub(crate) use sheet::ScoreSheet;
pub(crate) use solution_cache::SolutionCache;
pub(crate) use tally::FinalTally;
