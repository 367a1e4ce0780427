//! The game that the workbook shows when it is opened.

use arcstr::ArcStr;

/// A game of simple Super Six, as far as it was played.
pub(super) struct RecordedPlay<'a> {
    pub names: &'a [ArcStr],
    pub start: TableState,
    /// Each die, and the position after it.
    pub rolls: Vec<(i64, TableState)>,
    /// Whether the sheet rolls its own dice.
    pub is_live: bool,
    /// Given if the dice came from it.
    pub seed: Option<u64>,
}

pub(super) struct TableState {
    /// The seat that rolls next, from 0; `None` after the winning roll.
    pub next: Option<usize>,
    pub sticks: Vec<i64>,
    /// The filled ones.
    pub holes: Vec<i64>,
    pub cylinder: i64,
}

impl RecordedPlay<'_> {
    /// The rows of a live sheet, and the fewest of any.
    pub const ROLLS: usize = 100;

    /// Who made the roll at `index`, and the position before it.
    pub(super) fn before(&self, index: usize) -> (usize, &TableState) {
        let before = index.checked_sub(1).map_or(&self.start, |earlier| &self.rolls[earlier].1);
        (before.next.expect("nobody rolls after a win"), before)
    }
}
