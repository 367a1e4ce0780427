//! Where everything lies on the workbook's first sheet. Rows and columns count from 0.

use crate::report::xlsx::{cell, letters};

pub(super) const TITLE_ROW: u32 = 0;
pub(super) const STARTER_ROW: u32 = 1;
pub(super) const HEADING_ROW: u32 = 2;
pub(super) const START_ROW: u32 = 3;
pub(super) const FIRST_ROLL_ROW: u32 = 4;

pub(super) const PLAYER: u16 = 0;
pub(super) const DIE: u16 = 1;
pub(super) const FIRST_HAND: u16 = 2;
/// In the title row, with any number of players.
pub(super) const WINNER: u16 = 4;

pub(super) const HOLES: u16 = 5;
/// The player, the die, the holes, the cylinder, two gaps and four helpers.
pub(super) const COLUMNS_BESIDE_HANDS: usize = 14;

/// The places that depend on the numbers of players and rolls.
pub(super) struct Addresses {
    pub last_hand: u16,
    pub first_hole: u16,
    pub last_hole: u16,
    pub cylinder: u16,
    /// The helper columns.
    pub seat: u16,
    pub change: u16,
    pub left: u16,
    pub next: u16,
    pub last_row: u32,
}

impl Addresses {
    pub fn new(players: u16, rolls: u32) -> Self {
        let first_hole = FIRST_HAND + players + 1;
        let cylinder = first_hole + HOLES;
        Self {
            last_hand: FIRST_HAND + players - 1,
            first_hole,
            last_hole: cylinder - 1,
            cylinder,
            seat: cylinder + 2,
            change: cylinder + 3,
            left: cylinder + 4,
            next: cylinder + 5,
            last_row: START_ROW + rolls,
        }
    }

    /// The hands' cells of a row above the rolls, like `$C$3:$E$3`.
    pub fn hands(&self, row: u32) -> String {
        format!("{}:{}", fixed(row, FIRST_HAND), fixed(row, self.last_hand))
    }

    /// The rolls' cells of a column, like `$A$5:$A$104`.
    pub fn rolls(&self, column: u16) -> String {
        format!("{}:{}", fixed(FIRST_ROLL_ROW, column), fixed(self.last_row, column))
    }
}

/// Like `$C5`.
pub(super) fn in_column(row: u32, column: u16) -> String {
    format!("${}", cell(row, column))
}

/// Like `C$3`.
pub(super) fn in_row(row: u32, column: u16) -> String {
    format!("{}${}", letters(column), row + 1)
}

/// Like `$C$3`.
pub(super) fn fixed(row: u32, column: u16) -> String {
    format!("${}", in_row(row, column))
}
