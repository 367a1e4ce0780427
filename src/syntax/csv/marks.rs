//! Settles whether `1,234` is a decimal or a thousand, by the other numbers in the file.

use super::cell::{Cell, Mark, Numeral, truth, unguarded};
use super::line_of;
use super::rows::{Separator, Written, is_blank};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::source::Source;
use crate::words;

/// Which decimal marks some numbers prove, by `Mark`.
type Seen = [bool; 2];

pub(super) struct Marks {
    separator: Separator,
    file: Seen,
    columns: Vec<Seen>,
}

impl Marks {
    pub fn new(separator: Separator) -> Self {
        Self { separator, file: Seen::default(), columns: vec![] }
    }

    pub fn note(&mut self, cell: &Written) {
        if cell.text.contains(['.', ','])
            && let Some(Numeral::Sure(_, Some(mark))) = Numeral::parse(&cell.text)
        {
            self.columns.resize(self.columns.len().max(cell.column + 1), Seen::default());
            self.columns[cell.column][mark as usize] = true;
            self.file[mark as usize] = true;
        }
    }

    /// The decimal mark of a column that holds a number with a doubtful `written` mark.
    fn of(&self, column: usize, written: Mark) -> Option<Mark> {
        let own = self.columns.get(column).copied().filter(|seen| seen.contains(&true));
        match own.unwrap_or(self.file) {
            [true, false] => Some(Mark::Point),
            [false, true] => Some(Mark::Comma),
            // Where commas part the cells, a point is the decimal mark until something says otherwise.
            [false, false] if self.separator == Separator::COMMA && written == Mark::Point => {
                Some(Mark::Point)
            }
            _ => None,
        }
    }

    pub fn read<'a>(&self, cell: Written<'a>, source: &Source) -> Result<Cell<'a>> {
        Ok(match Numeral::parse(&cell.text) {
            Some(Numeral::Sure(number, _)) => number,
            Some(Numeral::Either { mark, decimal, grouped }) => {
                let settled = self.of(cell.column, mark).ok_or_else(|| ambiguous(&cell, mark, source))?;
                if settled == mark { decimal } else { grouped }
            }
            None if let Some(truth) = truth(&cell.text) => Cell::Truth(truth),
            // A spreadsheet would run it as a formula, so it is saved with an apostrophe.
            None if cell.text == "'-infinity" => Cell::Infinity { negative: true },
            None if let Some(text) = unguarded(&cell.text) => Cell::Text(text.to_owned().into()),
            None => Cell::Text(cell.text),
        })
    }
}

fn ambiguous(cell: &Written, mark: Mark, source: &Source) -> Diagnostic {
    let written = words::excerpt(cell.text.trim_matches(is_blank));
    let (line, whole) = (line_of(source, cell.span), written.replace(mark.character(), ""));
    let (number, unit) = written.split_at(written.rfind(|c: char| c.is_ascii_digit()).map_or(0, |at| at + 1));
    Diagnostic::new(Code::CsvAmbiguous, format!("`{written}` on line {line} may have decimals or thousands"))
        .label(cell.span, "the other numbers in the file do not tell which")
        .with_help(format!("write `{number}0{unit}` for the decimal, or `{whole}` for the thousands"))
}
