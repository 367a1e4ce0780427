//! Rows of cells as a CSV file that spreadsheets open safely.

use std::io::Write;

use super::cell::needs_guard;
use super::rows::is_blank;
use crate::budget::{Budget, Buffer};
use crate::number::Number;
use crate::report::rows::{Cell, Rows};
use crate::value::Fault;

/// Without it Excel takes the file to be in the machine's old code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(crate) fn write(rows: &Rows, budget: &Budget) -> Result<Vec<u8>, Fault> {
    let mut draft = Buffer { bytes: BYTE_ORDER_MARK.into(), budget };
    if !rows.columns.is_empty() {
        row(&mut draft, &rows.columns)?;
    }
    rows.each_row(budget, |cells| row(&mut draft, cells))?;
    Ok(draft.bytes)
}

fn row(draft: &mut Buffer, cells: &[Cell]) -> Result<(), Fault> {
    for (index, cell) in cells.iter().enumerate() {
        if index > 0 {
            draft.put(",")?;
        }
        match cell {
            Cell::Text(_) if index == 0 && cells.iter().all(is_empty) => draft.put("'")?,
            Cell::Empty => {}
            Cell::Number(number) => draft.number(number)?,
            Cell::Truth(truth) => draft.put(if *truth { "true" } else { "false" })?,
            Cell::Text(words) => text(draft, words)?,
        }
    }
    draft.put("\r\n")
}

/// A row of these alone needs a mark, or it would be skipped when it is read.
fn is_empty(cell: &Cell) -> bool {
    matches!(cell, Cell::Text(text) if text.is_empty())
}

fn text(draft: &mut Buffer, text: &str) -> Result<(), Fault> {
    // Quotes do not keep a spreadsheet from running a formula, but an apostrophe does.
    // It also keeps a text such as `12` from being read as a number. `infinity` stands for the number.
    let guard = if needs_guard(text) && text != "infinity" { "'" } else { "" };
    // Some spreadsheets also split at semicolons and tabs.
    let needs_quotes = text.is_empty()
        || text.contains([',', ';', '\t', '"', '\n', '\r'])
        || text.starts_with(is_blank)
        || text.ends_with(is_blank);
    if needs_quotes {
        draft.put(&format!("\"{guard}{}\"", text.replace('"', "\"\"")))
    } else {
        draft.put(guard)?;
        draft.put(text)
    }
}

impl Buffer<'_> {
    fn put(&mut self, text: &str) -> Result<(), Fault> {
        Ok(self.append(text.as_bytes())?)
    }

    /// A whole number in full, and any other in the fewest digits that read back as the same float.
    fn number(&mut self, number: &Number) -> Result<(), Fault> {
        self.budget.grow(&mut self.bytes, 32)?;
        match number {
            Number::Int(int) => serde_json::to_writer(&mut self.bytes, int).map_err(Into::into),
            Number::Big(whole) => {
                self.budget.check()?;
                write!(self.bytes, "{}", whole.numerator())
            }
            _ => serde_json::to_writer(&mut self.bytes, &number.to_f64()).map_err(Into::into),
        }
        .expect("writing to memory cannot fail");
        Ok(())
    }
}
