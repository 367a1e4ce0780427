//! Best play: optimal policies of Markov decision processes, and equilibria of turn-based stochastic games.
//!
//! `value_iteration` is quick, and proves its result where play cannot stall. Elsewhere, and for fractions,
//! `policy_iteration` goes on from there. A `solution` is what they find, `cache` keeps it between questions, and
//! `advice` reads the values of actions from it. A `large` game goes to the layered solver first.
//! `docs/methods.md` has the mathematics.

mod action_values;
mod advice;
mod attractor;
mod best_policy;
mod cache;
mod end_components;
mod large;
mod objectives;
mod policy_iteration;
mod solution;
#[cfg(test)]
mod tests;
mod value_function;
mod value_iteration;

pub(super) use action_values::tie_at;
pub(crate) use advice::{ValuedAction, forced_actions};
pub(crate) use best_policy::BestPolicy;
pub(crate) use cache::{BestPlay, SharedSolution};
pub(super) use objectives::{MOST_REWARD, RewardFunction};
pub(super) use policy_iteration::COST_OF_TIES;
pub(crate) use solution::Solution;
