//! Runs the tree of a script: scopes, expressions, statements and the built-ins.
//!
//! Imports among these files run one way, which `tests/cycles.rs` checks.

pub(crate) mod builtins;
pub(crate) mod call;
mod check;
pub(crate) mod context;
pub(crate) mod evaluator;
mod expect;
pub(crate) mod expression;
pub(crate) mod failure;
mod games;
pub(crate) mod hints;
pub(crate) mod inspect;
pub(crate) mod library;
pub(crate) mod members;
mod names;
mod originals;
mod present;
mod query;
mod reading;
pub(crate) mod reference;
mod rules;
mod save;
pub(crate) mod scope;
mod statement;
#[cfg(test)]
pub(crate) mod trial;
mod using;

pub(crate) use context::Script;
pub(crate) use save::extensions as saved_extensions;
pub(crate) use statement::TestListener;

// SHIM: import these from the files that define them.
use {crate::limits::with_stack, context::Context, evaluator::Evaluator, scope::Scope};

// SHIM: these go to src/library.rs with the games.
pub(crate) static GAME_KINDS: &[&games::Kind] = games::KINDS;
pub(crate) static GAME_GROUPS: &[&builtins::Group] = &[
    &games::EVERY_GAME,
    &games::shells::QUERIES,
    &games::turns::QUERIES,
    &games::board::QUERIES,
    &games::written::QUERIES,
    &games::play::QUERIES,
    &games::supersix::PLAY_QUERIES,
    &games::board::PLAY_QUERIES,
    &games::written::PLAY_QUERIES,
    &games::simulation::QUERIES,
    &games::simulation::GAME_QUERIES,
];
