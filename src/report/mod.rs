//! Lays out results and diagnostics: tables and charts as text, SVG and xlsx.

pub(crate) mod chart;
pub(crate) mod diagnostic;
pub(crate) mod grid;
mod sheet;
mod survey;
pub(crate) mod svg;
mod table;
pub(crate) mod text;
pub(crate) mod xlsx;

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use arcstr::ArcStr;

use crate::value::{List, Listing, Record, Value};

/// What one `show` statement shows, with every question in it already answered.
pub struct Shown {
    pub(crate) items: Vec<Item>,
}

impl Shown {
    /// As a person reads it, with charts no wider than `width` columns. The layout may change between releases.
    pub fn text(&self, width: usize) -> String {
        let text = text::of_show(&self.items, width);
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
    Object(Box<Page>),
}

/// How an opaque object is shown.
pub(crate) struct Page {
    /// Its `$type` under `--json`.
    pub tag: &'static str,
    /// What a JSON file has in place of the tag.
    pub file_entry: Option<(&'static str, Value)>,
    /// The rest of its JSON.
    pub entries: Vec<(&'static str, Item)>,
    /// Writes it for a terminal of so many columns.
    pub text: Box<dyn Fn(usize) -> String + Send + Sync>,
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

/// A simulation, written up.
pub(crate) struct Survey {
    /// That of the game.
    pub name: ArcStr,
    pub games: u64,
    pub seed: u64,
    pub limit: u64,
    /// How many games the limit cut off.
    pub unfinished: u64,
    /// By the name of the query.
    pub charts: Vec<(&'static str, Arc<Chart>)>,
}

/// One play, written up.
pub(crate) struct Sheet {
    pub layout: Layout,
    pub players: Vec<ArcStr>,
    /// The answer to each of the play's queries, its `log` aside.
    pub facts: Vec<(&'static str, Value)>,
    pub rolls: usize,
    pub turns: usize,
    pub log: List,
    pub result: PlayResult,
    /// Given if the seed had a part in the play.
    pub seed: Option<u64>,
}

pub(crate) enum Layout {
    /// With the hands and the filled holes at the start.
    SuperSix {
        sticks: Value,
        holes: Value,
        /// The rolls after which the player chose to stop, ascending.
        stops: Vec<usize>,
    },
    Board,
    /// That of a `game`.
    Moves,
}

pub(crate) enum PlayResult {
    Won(ArcStr),
    OutOfDice,
    Limit(u64),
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
