//! Finds the definition of each name, without running anything.
//!
//! The unit of work is one statement without its blocks, since a `use` may stand in any block, and what it defines
//! is known only once its file has been read.

mod definition;
mod expression;
mod needs;
mod queries;
mod question;
mod resolution;
mod rules;
mod statement;
mod symbols;
pub(crate) mod tallies;
#[cfg(test)]
mod tests;

pub(crate) use definition::{Definition, DefinitionKind, RuleWord, Visibility, call_symbol};
pub(crate) use needs::Needs;
pub(crate) use queries::{is_of_the_rules, is_question};
pub(crate) use question::{names_of_game, question};
pub(crate) use resolution::{NameError, OpenName, Reference, Resolution, UnknownName};
pub(crate) use statement::{block, defined_by, statement};
pub(crate) use symbols::{Symbol, SymbolTable};
