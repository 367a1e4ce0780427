//! Splits the text of a CSV file into rows and cells that know their places.

use std::borrow::Cow;

use super::cell::Numeral;
use super::{counts, line_of};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::source::Source;
use crate::span::Span;

/// As many as a spreadsheet has.
const COLUMNS: usize = 16_384;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Separator {
    /// An ASCII character.
    Byte(u8),
    /// Any run of spaces and tabs.
    Spaces,
}

impl Separator {
    pub const COMMA: Self = Self::Byte(b',');

    fn ends_cell(self, byte: u8) -> bool {
        match self {
            Self::Byte(separator) => byte == separator,
            Self::Spaces => matches!(byte, b' ' | b'\t'),
        }
    }
}

/// A cell that is not empty.
#[derive(Clone)]
pub(super) struct RawCell<'a> {
    pub column: usize,
    /// Without its quotes, or the spaces outside them.
    pub text: Cow<'a, str>,
    pub span: Span,
}

/// A row that is not empty.
#[derive(Clone)]
pub(super) struct CsvRow<'a> {
    pub cells: Vec<RawCell<'a>>,
    /// Counts the empty cells too.
    pub width: usize,
    pub span: Span,
    pub follows_gap: bool,
}

impl CsvRow<'_> {
    pub fn numbers(&self) -> usize {
        self.cells.iter().filter(|cell| Numeral::parse(&cell.text).is_some()).count()
    }
}

/// The rows from some place on. After an error it goes on at the next line.
#[derive(Clone)]
pub(super) struct CsvRows<'a> {
    pub source: &'a Source,
    pub separator: Separator,
    pub at: usize,
    pub skips_counts: bool,
}

pub(crate) fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{FEFF}')
}

impl<'a> Iterator for CsvRows<'a> {
    type Item = Result<CsvRow<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        let (text, mut follows_gap) = (&self.source.text, false);
        while self.at < text.len() {
            let start = self.at;
            match self.row(follows_gap) {
                Ok(row) if row.cells.is_empty() => follows_gap = true,
                Ok(row) if self.skips_counts && counts::count(&row).is_some() => {}
                Ok(row) => return Some(Ok(row)),
                Err(error) => {
                    self.at = text[start..].find('\n').map_or(text.len(), |end| start + end + 1);
                    return Some(Err(error));
                }
            }
        }
        None
    }
}

impl<'a> CsvRows<'a> {
    pub fn new(source: &'a Source, separator: Separator) -> Self {
        Self { source, separator, at: 0, skips_counts: false }
    }

    pub fn starting_at(self, row: &CsvRow) -> Self {
        Self { at: row.span.range().start, ..self }
    }

    fn row(&mut self, follows_gap: bool) -> Result<CsvRow<'a>> {
        let (start, mut cells, mut width) = (self.at, vec![], 0);
        loop {
            let from = self.at;
            let text = self.cell()?;
            let is_padding =
                self.separator == Separator::Spaces && self.source.text[from..self.at].chars().all(is_blank);
            if !text.chars().all(is_blank) {
                let span = self.span(from, self.at);
                if width >= COLUMNS {
                    let line = line_of(self.source, span);
                    return Err(Diagnostic::new(
                        Code::LimitSize,
                        format!("line {line} has more than {COLUMNS} cells"),
                    )
                    .label(span, "this is past the last column")
                    .with_help("write each row of the table on a line of its own"));
                }
                cells.push(RawCell { column: width, text, span });
            }
            width += usize::from(!is_padding);
            let end = self.at;
            self.at += 1;
            if !self.source.text.as_bytes().get(end).is_some_and(|byte| self.separator.ends_cell(*byte)) {
                return Ok(CsvRow {
                    cells,
                    width: width.min(COLUMNS),
                    span: self.span(start, end),
                    follows_gap,
                });
            }
        }
    }

    /// Stops at the separator or the line end that follows the cell.
    fn cell(&mut self) -> Result<Cow<'a, str>> {
        let plain = self.plain();
        if !plain.starts_with('"') {
            return Ok(plain.into());
        }
        let text = self.source.text.as_str();
        let open = plain.as_ptr().addr() - text.as_ptr().addr();
        let mut close = open + 1;
        loop {
            close += text[close..].find('"').ok_or_else(|| self.bad_quote(open, None))?;
            if !text[close + 1..].starts_with('"') {
                break;
            }
            close += 2;
        }
        self.at = close + 1;
        if !self.plain().is_empty() {
            return Err(self.bad_quote(open, Some(close)));
        }
        let inside = &text[open + 1..close];
        Ok(if inside.contains('"') { inside.replace("\"\"", "\"").into() } else { inside.into() })
    }

    fn plain(&mut self) -> &'a str {
        let rest = &self.source.text[self.at..];
        let length = rest
            .bytes()
            .position(|byte| self.separator.ends_cell(byte) || byte == b'\n')
            .unwrap_or(rest.len());
        self.at += length;
        rest[..length].trim_matches(is_blank)
    }

    fn bad_quote(&self, open: usize, close: Option<usize>) -> Diagnostic {
        let opening = self.span(open, open + 1);
        let line = line_of(self.source, opening);
        let problem = if close.is_some() { "does not end with its closing quote" } else { "is never closed" };
        let error = Diagnostic::new(Code::CsvQuote, format!("the quoted cell on line {line} {problem}"))
            .label(opening, "it opens here")
            .with_help(
                r#"end the cell with `"`, and write a quote inside it twice: `"the ""long"" ladder"`"#,
            );
        match close {
            Some(close) => error.label(self.span(close, close + 1), "more follows this quote"),
            None => error,
        }
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.source.id, start..end)
    }
}
