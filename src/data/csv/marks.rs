//! Settles whether `1,234` is a decimal or a thousand, by the other numbers in the file.

use super::cell::{DecimalMark, Literal, Numeral, truth, unguarded};
use super::line_of;
use super::rows::{RawCell, Separator, is_blank};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::source::Source;
use crate::words;

/// Which decimal marks some numbers prove, by `DecimalMark`.
type Seen = [bool; 2];

pub(super) struct DecimalMarks {
    separator: Separator,
    file: Seen,
    columns: Vec<Seen>,
}

impl DecimalMarks {
    pub fn new(separator: Separator) -> Self {
        Self { separator, file: Seen::default(), columns: vec![] }
    }

    pub fn note(&mut self, cell: &RawCell) {
        if cell.text.contains(['.', ','])
            && let Some(Numeral::Sure(_, Some(mark))) = Numeral::parse(&cell.text)
        {
            self.columns.resize(self.columns.len().max(cell.column + 1), Seen::default());
            self.columns[cell.column][mark as usize] = true;
            self.file[mark as usize] = true;
        }
    }

    /// The decimal mark of a column that holds a number with a doubtful `written` mark.
    fn of(&self, column: usize, written: DecimalMark) -> Option<DecimalMark> {
        let own = self.columns.get(column).copied().filter(|seen| seen.contains(&true));
        match own.unwrap_or(self.file) {
            [true, false] => Some(DecimalMark::Point),
            [false, true] => Some(DecimalMark::Comma),
            // Where commas part the cells, a point is the decimal mark until something says otherwise.
            [false, false] if self.separator == Separator::COMMA && written == DecimalMark::Point => {
                Some(DecimalMark::Point)
            }
            _ => None,
        }
    }

    pub fn read<'a>(&self, cell: RawCell<'a>, source: &Source) -> Result<Literal<'a>> {
        Ok(match Numeral::parse(&cell.text) {
            Some(Numeral::Sure(number, _)) => number,
            Some(Numeral::Either { mark, decimal, grouped }) => {
                let settled = self.of(cell.column, mark).ok_or_else(|| ambiguous(&cell, mark, source))?;
                if settled == mark { decimal } else { grouped }
            }
            None if let Some(truth) = truth(&cell.text) => Literal::Truth(truth),
            // A spreadsheet would run it as a formula, so it is saved with an apostrophe.
            None if cell.text == "'-infinity" => Literal::Infinity { negative: true },
            None if let Some(text) = unguarded(&cell.text) => Literal::Text(text.to_owned().into()),
            None => Literal::Text(cell.text),
        })
    }
}

fn ambiguous(cell: &RawCell, mark: DecimalMark, source: &Source) -> Diagnostic {
    let written = words::excerpt(cell.text.trim_matches(is_blank));
    let (line, whole) = (line_of(source, cell.span), written.replace(mark.character(), ""));
    let (number, unit) = written.split_at(written.rfind(|c: char| c.is_ascii_digit()).map_or(0, |at| at + 1));
    Diagnostic::new(Code::CsvAmbiguous, format!("`{written}` on line {line} may have decimals or thousands"))
        .label(cell.span, "the other numbers in the file do not tell which")
        .with_help(format!("write `{number}0{unit}` for the decimal, or `{whole}` for the thousands"))
}
