//! Runs the tree of a script: scopes, expressions, statements and the built-ins.
//!
//! Imports among these files run one way, which `tests/cycles.rs` checks.

pub(crate) mod builtins;
pub(crate) mod call;
mod check;
pub(crate) mod context;
pub(crate) mod cross_table;
pub(crate) mod declaration;
pub(crate) mod evaluator;
mod expect;
pub(crate) mod expression;
pub(crate) mod failure;
pub(crate) mod help;
pub(crate) mod hints;
pub(crate) mod library;
pub(crate) mod members;
mod names;
pub(crate) mod object;
mod originals;
pub(crate) mod present;
mod query;
pub(crate) mod question;
mod reading;
mod rolls;
mod save;
pub(crate) mod scope;
pub(crate) mod signature;
mod statement;
#[cfg(test)]
pub(crate) mod testing;
mod using;

pub(crate) use context::Script;
pub(crate) use save::extensions as saved_extensions;
pub(crate) use statement::TestListener;
