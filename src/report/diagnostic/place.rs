//! Where a label lies, in lines and characters.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Label};
use crate::source::{Source, line_at};

/// A label with its source at hand.
#[derive(Clone)]
pub(super) struct SourceLabel<'a> {
    pub source: &'a Source,
    /// Inside the source, and on the boundaries of characters.
    pub range: Range<usize>,
    pub text: String,
}

/// Both count from 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct LineAndColumn {
    pub line: usize,
    pub column: usize,
}

/// Where an error begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location<'a> {
    /// The path of the script, or of the file that it uses.
    pub file: &'a str,
    /// Counts from 1.
    pub line: usize,
    /// Counts characters from 1.
    pub column: usize,
}

impl Diagnostic {
    /// Where the error is, unless it has no place in a script.
    pub fn location(&self) -> Option<Location<'_>> {
        let place = SourceLabel::of(self.0.labels.first()?, self)?;
        let LineAndColumn { line, column } = place.start();
        Some(Location { file: &place.source.name, line, column })
    }
}

impl<'a> SourceLabel<'a> {
    pub fn of(label: &Label, diagnostic: &'a Diagnostic) -> Option<Self> {
        let source = diagnostic.0.sources.iter().find(|source| source.id == label.span.source)?;
        let (text, span) = (&source.text, label.span.range());
        let mut start = text.floor_char_boundary(span.start);
        if start == text.len() {
            // What is missing at the end of a file is missing from its last line, not from a line after it.
            start = text.trim_end_matches('\n').len();
        }
        let covered = &text[start..text.ceil_char_boundary(span.end).max(start)];
        let range = start..start + covered.trim_end_matches('\n').len();
        Some(Self { source, range, text: label.text.clone() })
    }

    pub fn start(&self) -> LineAndColumn {
        self.position(self.range.start)
    }

    pub fn end(&self) -> LineAndColumn {
        self.position(self.range.end)
    }

    fn position(&self, offset: usize) -> LineAndColumn {
        let text = &self.source.text;
        let start = line_at(text, offset).start;
        let line = 1 + self.source.lines_before + line_ends(&text[..start]);
        LineAndColumn { line, column: 1 + text[start..offset].chars().count() }
    }
}

pub(super) fn line_ends(text: &str) -> usize {
    text.bytes().filter(|&byte| byte == b'\n').count()
}
