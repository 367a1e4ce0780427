//! SHIM: callers go over to `Value::labelled_distribution`.

use std::sync::Arc;

use arcstr::ArcStr;

use crate::value::{Scale, Title, Value};

pub(super) fn of_game(game: &ArcStr, distribution: Value) -> Value {
    with(Title { game: game.clone(), variable: None, player: None }, distribution)
}

pub(super) fn with(title: Title, distribution: Value) -> Value {
    let Value::Distribution(inner) = distribution else { return distribution };
    let scale = if matches!(inner.subject(), "rolls" | "turns") { Scale::Length } else { Scale::Amount };
    Value::labelled_distribution(Arc::clone(&**inner), Some(title), scale)
}
