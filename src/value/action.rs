//! What is seen to happen in a shell game, as a value.

use std::fmt;
use std::sync::Arc;

/// The shells are numbered from 1, and not yet checked against any game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Swap(i64, i64),
    Ball(i64),
    Empty(i64),
    Shuffle(Arc<[i64]>),
}

impl Action {
    /// How many it names.
    pub fn shells(&self) -> usize {
        match self {
            Self::Swap(..) => 2,
            Self::Ball(_) | Self::Empty(_) => 1,
            Self::Shuffle(shells) => shells.len(),
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Swap(a, b) => write!(f, "swap({a}, {b})"),
            Self::Ball(shell) => write!(f, "ball({shell})"),
            Self::Empty(shell) => write!(f, "empty({shell})"),
            Self::Shuffle(shells) => write!(f, "shuffle({shells:?})"),
        }
    }
}
