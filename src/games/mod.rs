//! The built-in games, each in a folder with its settings, model, queries and ways of being shown.
//!
//! No game knows another. What those that are played in turns share is in `turns`, and what all share, their
//! declaration and `with`, is in `eval::declaration`.

#[cfg(test)]
mod agreement;
pub(crate) mod board;
pub(crate) mod shells;
pub(crate) mod supersix;
pub(crate) mod turns;
