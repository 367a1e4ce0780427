//! What an editor asks about a script that is being written, for any front end.
//!
//! Places are byte offsets, and other files come through a `Host`. Nothing is solved, shown or saved, and nothing is
//! kept from one question to the next.

mod before;
mod complete;
mod cursor;
mod highlight;
mod hover;
mod index;
mod navigate;
mod problems;
mod recover;
mod rename;
mod symbols;
#[cfg(test)]
mod tests;
mod visible;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

#[cfg(all(feature = "web", target_arch = "wasm32"))]
pub(crate) use complete::Completion;
pub(crate) use complete::complete_entry;
pub(crate) use highlight::{Class, classes};
pub(crate) use problems::Problem;
pub(crate) use symbols::Symbol;

use crate::session::Session;
use crate::source::Source;

/// A script as an editor holds it. Offsets into it must lie between characters.
#[derive(Clone, Copy)]
pub(crate) struct Document<'a> {
    /// The paths in the script start from its folder. Nothing is read from it.
    pub path: &'a Path,
    /// With `\n` for every line end, and without a byte order mark.
    pub text: &'a str,
    /// Its limits hold for each question, and its timeout for the part that evaluates.
    pub session: &'a Session,
}

impl Document<'_> {
    /// The text in the one style, unless it has a syntax error.
    pub fn format(&self) -> Option<String> {
        crate::format::format(&self.path.to_string_lossy(), self.text, self.session.budget()).ok()
    }
}

/// A range of bytes in the document or in another file.
#[derive(Clone)]
pub(crate) struct Location {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

/// What sort of thing a word stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Game,
    Variable,
    Function,
    /// A `param` of a game.
    Parameter,
    /// A setting, a variable of a game, or a field of a record.
    Field,
    Move,
    Strategy,
    Test,
    Query,
    Keyword,
    Text,
}
