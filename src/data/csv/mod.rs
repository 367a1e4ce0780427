//! Reads a CSV file as people save it, and refuses what could be read in two ways.
//!
//! `file` takes its text, `separator` and `spaces` find what parts the cells, `rows` splits
//! them, `header` and `counts` find which rows are data, and `cell` tells numbers from texts.
//! `write` goes the other way, and marks each text that would be misread.

mod cell;
mod counts;
mod file;
mod header;
mod marks;
mod rows;
mod separator;
mod spaces;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use cell::Literal;
pub(crate) use file::{READ_AS_JSON, decode};
pub(crate) use header::{ArrowEnd, field_of_key, side_named};
pub(crate) use write::write;

use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::source::Source;
use crate::span::Span;
use crate::words;
use marks::DecimalMarks;
use rows::{CsvRow, CsvRows, Separator};

/// How many rows are enough to find the separator and the header.
const SAMPLE: usize = 100;

/// A file whose rows are known to fit its columns.
pub(crate) struct CsvTable<'a> {
    pub fields: Vec<String>,
    /// The column of the file that holds each field.
    columns: Vec<usize>,
    marks: DecimalMarks,
    rows: CsvRows<'a>,
}

impl<'a> CsvTable<'a> {
    /// Goes through the file once, since its last row may settle how to read its first.
    pub fn scan(source: &'a Source, budget: &Budget) -> Result<Self> {
        let start = separator::rows_of(source, budget)?;
        let (header, rows) = header::find(start, budget)?;
        let mut marks = DecimalMarks::new(rows.separator);
        let Some(model) = header.clone().map(Ok).or_else(|| rows.clone().next()).transpose()? else {
            return Ok(Self { fields: vec![], columns: vec![], marks, rows });
        };
        let mut used = vec![false; model.width];
        model.cells.iter().for_each(|cell| used[cell.column] = true);
        let mut shortest: Option<CsvRow> = None;
        for (index, row) in rows.clone().enumerate() {
            budget.check_at(index)?;
            let row = row?;
            for cell in &row.cells {
                *used.get_mut(cell.column).ok_or_else(|| ragged(&rows, &row, &model))? = true;
                marks.note(cell);
            }
            if shortest.as_ref().is_none_or(|shortest| row.width < shortest.width) {
                shortest = Some(row);
            }
        }
        let columns: Vec<usize> = (0..used.len()).filter(|column| used[*column]).collect();
        if let Some(row) = shortest.filter(|row| columns.last().is_some_and(|last| row.width <= *last)) {
            return Err(ragged(&rows, &row, &model));
        }
        Ok(Self { fields: header::fields(header.as_ref(), &columns, source)?, columns, marks, rows })
    }

    /// The place of each row, and a cell for each field.
    pub fn rows(&self) -> impl Iterator<Item = Result<(Span, Vec<Literal<'a>>)>> {
        self.rows.clone().map(|row| {
            let row = row?;
            let mut filled = row.cells.into_iter().peekable();
            let cells =
                self.columns.iter().map(|column| match filled.next_if(|cell| cell.column == *column) {
                    Some(written) => self.marks.read(written, self.rows.source),
                    None => Ok(Literal::Text("".into())),
                });
            Ok((row.span, cells.collect::<Result<_>>()?))
        })
    }
}

fn ragged(rows: &CsvRows, row: &CsvRow, model: &CsvRow) -> Diagnostic {
    let separator = separator::name(rows.separator);
    let help = match (row.width > model.width, rows.separator) {
        (true, _) => format!(
            "give every column a name, and put a cell that holds a {separator} in double quotes; delete a note at the end of the line"
        ),
        (false, Separator::Spaces) => {
            "give the line a cell for each column, or delete it if it is a note".into()
        }
        (false, _) => format!(
            "part the cells with a {separator}, the empty ones too, or delete the line if it is a note"
        ),
    };
    let (line, other) = (line_of(rows.source, row.span), line_of(rows.source, model.span));
    let cells = words::count(row.width, "cell");
    Diagnostic::new(Code::CsvShape, format!("line {line} has {cells}, but line {other} has {}", model.width))
        .label(row.span, cells)
        .label(model.span, words::count(model.width, "cell"))
        .with_help(help)
}

fn line_of(source: &Source, span: Span) -> usize {
    source.text[..span.range().start].matches('\n').count() + 1
}
