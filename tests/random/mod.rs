//! Checks that take any bytes, and panic if Croupier mishandles what they make of them.
//!
//! `cargo test` gives them seeded bytes and the files in `findings/`; the fuzzer in `tests/fuzz/` gives them its own.

pub mod csv;
pub mod evaluation;
pub mod format;
mod forms;
pub mod games;
pub mod json;
pub mod order;
pub mod parser;
pub mod pools;
pub mod rewrites;
mod sandbox;
pub mod scripts;
pub mod shorthand;

/// How far an input came. A generator whose inputs are all refused tests little.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Answered,
    Refused,
}

impl<T, E> From<&Result<T, E>> for Verdict {
    fn from(outcome: &Result<T, E>) -> Self {
        if outcome.is_ok() { Self::Answered } else { Self::Refused }
    }
}
