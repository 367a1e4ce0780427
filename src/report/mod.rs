//! Lays out results and diagnostics: tables and charts as text, HTML, SVG and xlsx.

pub(crate) mod chart;
pub(crate) mod diagnostic;
pub(crate) mod html;
pub(crate) mod layout;
pub(crate) mod rows;
pub(crate) mod svg;
pub(crate) mod table;
pub(crate) mod text;
pub(crate) mod xlsx;

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use arcstr::ArcStr;

use crate::budget::Budget;
use crate::span::Span;
use crate::value::{List, Listing, Record, Value};

/// What one `show` statement shows, with every question in it already answered.
pub struct Shown {
    pub(crate) items: Vec<Item>,
    /// Where the statement asks for the first.
    pub(crate) span: Option<Span>,
    /// In place of any items, an SVG file that has been saved. Only a front end that makes pages asks for those.
    pub(crate) picture: Option<String>,
}

impl Shown {
    pub(crate) fn of(items: Vec<Item>) -> Self {
        Self { items, span: None, picture: None }
    }

    /// As a person reads it, with charts no wider than `width` columns. The layout may change between releases.
    pub fn text(&self, width: usize) -> String {
        let text = text::of_blocks(layout::of_show(&self.items, width), width);
        if let Cow::Owned(escaped) = escape_controls(&text) { escaped } else { text }
    }
}

impl fmt::Debug for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shown").finish_non_exhaustive()
    }
}

pub(crate) enum Item {
    /// Holds no distribution, game or play.
    Plain(Value),
    List(List, Vec<Item>),
    Record(Record, Vec<Item>),
    Distribution(Arc<Chart>),
    Object(Box<Page>, Draw),
}

/// Draws an object as SVG, if it has a picture and that can be made within the budget.
pub(crate) type Draw = Arc<dyn Fn(&Budget) -> Option<String> + Send + Sync>;

/// How an opaque object is shown.
pub(crate) struct Page {
    /// Its `$type` under `--json`.
    pub tag: &'static str,
    /// What a JSON file has in place of the tag.
    pub file_entry: Option<(&'static str, Value)>,
    /// The rest of its JSON.
    pub entries: Vec<(&'static str, Item)>,
    /// Lays it out for so many columns.
    pub layout: Box<dyn Fn(usize) -> Vec<layout::Block> + Send + Sync>,
}

pub(crate) struct Chart {
    pub listing: Listing,
    pub summary: Summary,
    /// For the rolls or turns of a game that can finish.
    pub length: Option<Length>,
}

/// The mean and its like, by name.
pub(crate) type Summary = Vec<(&'static str, Value)>;

/// How long the plays are that finish.
pub(crate) struct Length {
    /// `rolls` or `turns`.
    pub unit: ArcStr,
    pub summary: Summary,
    pub shortest: Value,
    /// At most one play in a hundred is longer.
    pub rarely_above: Option<Value>,
}

/// Writes out the characters that would steer a terminal, except for line ends and tabs.
pub(crate) fn escape_controls(text: &str) -> Cow<'_, str> {
    let steers = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if steers(character) { escaped.extend(character.escape_unicode()) } else { escaped.push(character) }
    }
    Cow::Owned(escaped)
}
