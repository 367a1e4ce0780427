//! The state-space builder: lists every state that a model can reach, with its actions and their edges.
//!
//! `outcomes` enumerates the ways that one action can go, `successors` turns those into edges, and
//! `state_space` does that for every state, breadth first. `summaries` lets many states share the ways of one.

mod endless;
mod field;
mod final_states;
mod growth;
mod outcomes;
mod row_set;
mod setup;
mod state_space;
mod state_table;
mod successors;
pub(super) mod summaries;
pub(crate) mod witness;

pub(crate) use final_states::FinalStates;
pub(super) use outcomes::OutcomeEnumerator;
pub(super) use row_set::{RowSet, hash_of};
pub(crate) use setup::{AfterSetup, after_setup};
pub(super) use state_space::StateSpace;
pub(super) use state_table::StateTable;
pub(super) use successors::{BYTES_PER_STATE, Successors};

use super::chain::Chain;
use super::{Ending, Error, Model, Policy};
use crate::budget::Budget;

pub(crate) struct Explored {
    pub chain: Chain,
    /// What each end of the chain means; the first is `None`, for endless play.
    pub endings: Vec<Option<Ending>>,
}

/// The Markov chain of a model in which no `Best` player has a choice, with one end for each result.
pub(crate) fn explore(model: &dyn Model, budget: &Budget) -> Result<Explored, Error> {
    Ok(StateSpace::induced(model, &Policy::default(), false, budget)?.0)
}
