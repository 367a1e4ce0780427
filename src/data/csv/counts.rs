//! Lines that hold only the number of rows below them, as in the input of a programming exercise.

use super::line_of;
use super::rows::{CsvRow, CsvRows};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::span::Span;
use crate::words;

/// The whole number that is all of `row`.
pub(super) fn count(row: &CsvRow) -> Option<usize> {
    (row.width == 1).then(|| row.cells[0].text.parse().ok())?
}

/// Holds `first`, and each later count among `rows`, to the rows up to the next one.
/// A wrong count may be a row that lacks a cell, or the sign of a file that was cut short.
pub(super) fn check(first: &CsvRow, rows: &CsvRows, budget: &Budget) -> Result<()> {
    let compare = |(span, expected): (Span, usize), found: usize| {
        if expected == found {
            return Ok(());
        }
        let (line, counted) = (line_of(rows.source, span), words::count(expected, "row"));
        Err(Diagnostic::new(Code::CsvShape, format!("line {line} counts {counted}, but stands over {found}"))
            .label(span, "a number alone on its line counts the rows below it")
            .with_help("correct the count or delete it; if it is a row, give it all its cells"))
    };
    let (mut open, mut found) = ((first.span, count(first).unwrap_or(0)), 0);
    for (index, row) in rows.clone().enumerate() {
        budget.check_at(index)?;
        let row = row?;
        match count(&row) {
            Some(next) => {
                compare(std::mem::replace(&mut open, (row.span, next)), std::mem::take(&mut found))?
            }
            None => found += 1,
        }
    }
    compare(open, found)
}
