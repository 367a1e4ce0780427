//! Between byte offsets and the protocol's positions, whose columns count UTF-16 code units.

use std::ops;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Copy, Deserialize, Serialize)]
pub(super) struct Position {
    pub line: usize,
    character: usize,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub(super) struct Range {
    pub start: Position,
    pub end: Position,
}

/// A text as `ide` takes it, and what it takes to speak of it as the editor has it.
pub(super) struct Lines {
    pub text: String,
    starts: Vec<usize>,
    /// How many byte order marks the editor has before `text`.
    marks: usize,
    line_end: &'static str,
}

impl Lines {
    pub fn new(written: &str) -> Self {
        let unmarked = written.trim_start_matches('\u{FEFF}');
        let text = crate::encoding::unify_line_ends(unmarked.into());
        Self {
            starts: [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect(),
            text,
            marks: written[..written.len() - unmarked.len()].chars().count(),
            line_end: if written.contains("\r\n") { "\r\n" } else { "\n" },
        }
    }

    /// A position past the end of its line means that end, and one inside a character its start.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(&start) = self.starts.get(line) else { return self.text.len() };
        let mut units = if line == 0 { self.marks } else { 0 };
        let found = self.text[start..].find(|next: char| {
            units += next.len_utf16();
            units > character || next == '\n'
        });
        found.map_or(self.text.len(), |length| start + length)
    }

    pub fn range(&self, range: ops::Range<usize>) -> Range {
        Range { start: self.position(range.start), end: self.position(range.end) }
    }

    fn position(&self, offset: usize) -> Position {
        let line = self.starts.partition_point(|start| *start <= offset) - 1;
        let before = &self.text[self.starts[line]..self.text.floor_char_boundary(offset)];
        Position { line, character: before.encode_utf16().count() + if line == 0 { self.marks } else { 0 } }
    }

    /// A `TextEdit`, with the editor's own line ends.
    pub fn edit(&self, range: ops::Range<usize>, replacement: &str) -> Value {
        json!({ "range": self.range(range), "newText": replacement.replace('\n', self.line_end) })
    }
}
