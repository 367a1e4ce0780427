//! Declaring a game of any kind, and changing its settings with `with`.
//!
//! Each kind of game describes itself by a `Kind`, and builds its `Game` from the `Settings` that a script gave.

mod declare;
mod declared;
pub(crate) mod interactive;
mod setting_value;

pub(super) use declare::setting_errors;
pub(crate) use declared::{
    Book, Declared, EVERY_GAME, Game, Kind, KindHelps, Question, Replacement, Setting, Settings,
};
pub(crate) use setting_value::SettingValue;
