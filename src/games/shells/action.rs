//! What is seen to happen in a shell game, as a value.

use std::fmt;
use std::sync::Arc;

use crate::value::{Object, Value};

/// The shells are numbered from 1, and not yet checked against any game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Swap(i64, i64),
    Ball(i64),
    Empty(i64),
    Shuffle(Arc<[i64]>),
}

impl Object for Action {
    fn kind(&self) -> &'static str {
        "an action"
    }

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Swap(a, b) => write!(f, "swap({a}, {b})"),
            Self::Ball(shell) => write!(f, "ball({shell})"),
            Self::Empty(shell) => write!(f, "empty({shell})"),
            Self::Shuffle(shells) => write!(f, "shuffle({shells:?})"),
        }
    }

    fn plain_tag(&self) -> Option<&'static str> {
        Some("action")
    }

    fn equals(&self, other: &Value) -> Option<bool> {
        Some(self == other.as_object::<Self>()?)
    }

    fn written_size(&self) -> usize {
        8 * match self {
            Self::Swap(..) => 2,
            Self::Ball(_) | Self::Empty(_) => 1,
            Self::Shuffle(shells) => shells.len(),
        }
    }
}
