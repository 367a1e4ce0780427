//! The engine: turns a `Model` of any game into numbers. `docs/methods.md` has the mathematics.
//!
//! `builder` lists the states of a model. Where players choose, `decision` finds best play, and a policy induces a
//! Markov `chain`, whose equations and transient behaviour give the answers. `layered` solves games too large to list,
//! and `simulate` samples a model instead.

pub(crate) mod analysis;
pub(crate) mod builder;
pub(crate) mod chain;
pub(crate) mod compensated;
pub(crate) mod course;
pub(crate) mod decision;
mod error;
mod forecast;
mod layered;
pub(crate) mod lengths;
pub(crate) mod linear;
pub(crate) mod memo;
pub(crate) mod meter;
mod model;
mod multinomial;
mod policy;
pub(crate) mod race;
pub(crate) mod random;
mod semiring;
pub(crate) mod simulate;
mod structure;
pub(crate) mod tally;
pub(crate) mod transient;
mod urn;

pub(crate) use chain::analysis::ChainAnalysis;
pub(crate) use error::{Error, Growth, Imprecision, Job, Limit};
pub(crate) use model::{
    Action, Actions, Die, Ending, Halt, MOVER, Measure, Model, Next, Objective, Sampler, Strategy, copy_state,
};
pub(crate) use multinomial::Multinomial;
pub(crate) use policy::Policy;
pub(crate) use structure::{Bound, Fork, Places, Structure, each_place};
pub(crate) use urn::{Copies, Urn, rank_of};
