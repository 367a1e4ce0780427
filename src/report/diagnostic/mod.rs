//! Diagnostics as text, through miette, and as JSON and HTML.

mod excerpt;
mod html;
mod line;
mod place;
#[cfg(test)]
mod tests;

use std::fmt::{self, Display};

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode, ThemeStyles};
use serde_json::{Value, json};
use textwrap::{WordSeparator, WordSplitter};

use super::escape_controls;
use crate::diagnostic::{Diagnostic, Label};
use crate::words;
use excerpt::Excerpts;
pub use place::Location;
use place::SourceLabel;

/// Labels quoted for one error.
const MOST_LABELS: usize = 16;

/// Steps quoted from each end of a long trail.
const TRAIL_ENDS: usize = 3;

/// Characters of one message, label or help.
const MOST_CHARACTERS: usize = 2000;

impl Diagnostic {
    /// As a person reads it: without colour, with the source text round it, in about `width` columns.
    /// It ends with a line end. The layout may change between releases.
    pub fn text(&self, width: usize) -> String {
        render(self, false, width)
    }

    /// The line that `croupier run --json` prints. Its form stays the same in later releases.
    pub fn json(&self) -> String {
        let error = json!({
            "code": self.code(), "message": self.message(), "help": self.help(),
            "labels": places_as_json(&self.0.labels, self), "trail": places_as_json(&self.0.trail, self),
        });
        json!({ "error": error }).to_string()
    }
}

/// The error with the source text round it, in about `width` columns. Ends with a line end.
pub(crate) fn render(diagnostic: &Diagnostic, colour: bool, width: usize) -> String {
    let width = width.clamp(40, 200);
    let report = Report { diagnostic, excerpts: Excerpts::new(&quoted_places(diagnostic), width) };
    let styles = if colour { ThemeStyles::ansi() } else { ThemeStyles::none() };
    // Lines break only at spaces, so that a path or a flag can be copied whole.
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme { styles, ..GraphicalTheme::unicode() })
        .with_width(width)
        .with_break_words(false)
        .with_word_separator(WordSeparator::AsciiSpace)
        .with_word_splitter(WordSplitter::NoHyphenation)
        .without_syntax_highlighting();
    let mut text = String::new();
    if handler.render_report(&mut text, &report).is_err() {
        return format!("{}: {report}\n", diagnostic.code());
    }
    text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// Lines and columns count from 1, in characters, and an end is the place after the last character.
fn places_as_json(labels: &[Label], diagnostic: &Diagnostic) -> Vec<Value> {
    let places = labels.iter().filter_map(|label| SourceLabel::of(label, diagnostic));
    places
        .map(|place| {
            let (start, end) = (place.start(), place.end());
            json!({
                "text": place.text, "file": place.source.name, "line": start.line, "column": start.column,
                "end_line": end.line, "end_column": end.column,
            })
        })
        .collect()
}

/// The labels and then the trail, leaving out the middle of either if it is long.
fn quoted_places(diagnostic: &Diagnostic) -> Vec<SourceLabel<'_>> {
    let mut places = Vec::new();
    let lists = [
        (&diagnostic.0.labels, MOST_LABELS / 2, "more place"),
        (&diagnostic.0.trail, TRAIL_ENDS, "more step"),
    ];
    for (labels, ends, noun) in lists {
        let left_out = ends..labels.len().saturating_sub(ends);
        for (index, label) in labels.iter().enumerate().filter(|(index, _)| !left_out.contains(index)) {
            let Some(mut place) = SourceLabel::of(label, diagnostic) else { continue };
            place.text = printable(&place.text);
            if index + 1 == ends && !left_out.is_empty() {
                place.text += &format!(" (and {})", words::count(left_out.len(), noun));
            }
            places.push(place);
        }
    }
    places
}

fn printable(text: &str) -> String {
    escape_controls(&words::cut(text, MOST_CHARACTERS)).into()
}

/// A diagnostic as miette wants it.
#[derive(Debug)]
struct Report<'a> {
    diagnostic: &'a Diagnostic,
    excerpts: Excerpts,
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(self.diagnostic.message()))
    }
}

impl std::error::Error for Report<'_> {}

impl miette::Diagnostic for Report<'_> {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.diagnostic.code()))
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(printable(self.diagnostic.help()?)))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpts)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpts.labels()))
    }
}
