//! Transient analysis: where a chain is after a number of steps, and when it first comes to an end.
//!
//! `sparse` takes one step and `matrix` very many. `first_passage` (the lengths of a game), `walk` (`after` and
//! `after_turns`) and the races of `solve::race` are built on those two.

mod arithmetic;
mod closure;
pub(super) mod first_passage;
mod matrix;
mod moments;
mod sparse;
mod walk;

pub(super) use super::semiring::LEAST_MASS;
pub(crate) use first_passage::{FirstPassage, StepChances};
pub(super) use matrix::{Floor, StochasticMatrix};
pub(super) use moments::{FloatWeight, Moments};
pub(super) use sparse::{SparseAccumulator, SparseVector, WeightedEdge, step, total};
pub(crate) use walk::{RandomWalk, Reached, Walk};
