//! The rules of each kind of game, as plain types that know nothing of scripts.

pub(crate) mod board;
pub(crate) mod rules;
pub(crate) mod shells;
pub(crate) mod supersix;
pub(crate) mod turns;
