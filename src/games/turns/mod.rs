//! What all games played in turns share: the engine's answers as values, and its errors in words.

mod deferred;
mod doubt;
mod errors;
mod final_distribution;
mod lengths;
pub(crate) mod replay;

pub(crate) use deferred::Deferred;
pub(crate) use doubt::Doubt;
pub(crate) use errors::{SIMULATE_INSTEAD, suggest, suggest_simulating, suggest_simulating_without_best};
pub(crate) use final_distribution::{Finals, UNFINISHED};
