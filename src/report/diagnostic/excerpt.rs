//! The few lines that a diagnostic quotes, from any number of sources, posing as one source for miette.
//!
//! miette never sees a real file: it would print all of a long line, count columns in bytes and pass on
//! escape characters. It gets cleaned excerpts laid end to end, each of which knows where it came from.

use std::ops::Range;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::line;
use super::place::{LineAndColumn, SourceLabel, line_ends};
use crate::report::escape_controls;
use crate::source::line_at;

/// A label over more lines than this marks only the first of them.
const MOST_LINES: usize = 8;

/// Columns left for the line numbers and the frame.
const GUTTER: usize = 10;

#[derive(Debug, Default)]
pub(super) struct Excerpts {
    text: String,
    excerpts: Vec<Excerpt>,
}

/// Lines that follow each other in one source, drawn in one frame.
#[derive(Debug)]
struct Excerpt {
    name: String,
    /// In `Excerpts::text`.
    range: Range<usize>,
    first_line: usize,
    /// Where its first label really is, for the heading.
    heading: LineAndColumn,
    labels: Vec<LabeledSpan>,
}

/// Places that are near enough to share a frame.
struct Cluster<'a> {
    /// Whole lines of their source, without the last line end.
    lines: Range<usize>,
    /// Each with its rank in the diagnostic.
    places: Vec<(usize, SourceLabel<'a>)>,
}

impl Excerpts {
    /// The frames come in the order of `places`.
    pub fn new(places: &[SourceLabel], width: usize) -> Self {
        let mut excerpts = Self::default();
        for group in groups(places) {
            excerpts.add(&group, width - GUTTER);
        }
        excerpts
    }

    pub fn labels(&self) -> impl Iterator<Item = LabeledSpan> {
        self.excerpts.iter().flat_map(|excerpt| excerpt.labels.iter().cloned())
    }

    fn add(&mut self, group: &Cluster, room: usize) {
        let (_, first) = &group.places[0];
        let source = first.source;
        let start = self.text.len();

        // The start and the end of each label in turn: where they are in the source, and in `self.text`.
        let marks: Vec<usize> =
            group.places.iter().flat_map(|(_, at)| [at.range.start, at.range.end]).collect();
        let mut moved = vec![0; marks.len()];
        let mut offset = group.lines.start;
        for line in source.text[group.lines.clone()].split('\n') {
            let on_line =
                || (0..marks.len()).filter(|&mark| (offset..=offset + line.len()).contains(&marks[mark]));
            let columns: Vec<usize> = on_line().map(|mark| marks[mark] - offset).collect();
            for (mark, to) in on_line().zip(line::quote(line, &columns, room, &mut self.text)) {
                moved[mark] = to;
            }
            self.text.push('\n');
            offset += line.len() + 1;
        }

        let labels = group.places.iter().zip(moved.chunks(2)).map(|((_, place), ends)| {
            let text = Some(place.text.clone()).filter(|text| !text.is_empty());
            LabeledSpan::new_with_span(text, ends[0]..ends[1])
        });
        let heading = first.start();
        self.excerpts.push(Excerpt {
            name: escape_controls(&source.name).replace('\n', "\\n"),
            range: start..self.text.len(),
            first_line: heading.line - line_ends(&source.text[group.lines.start..first.range.start]),
            heading,
            labels: labels.collect(),
        });
    }
}

fn groups<'a>(places: &[SourceLabel<'a>]) -> Vec<Cluster<'a>> {
    let mut ranked: Vec<(usize, SourceLabel)> = places.iter().cloned().map(shortened).enumerate().collect();
    ranked.sort_by_key(|(_, place)| (place.source.id, place.range.start));
    let mut groups: Vec<Cluster> = Vec::new();
    for (rank, place) in ranked {
        let lines = with_context(&place);
        match groups.last_mut() {
            Some(last)
                if last.places[0].1.source.id == place.source.id && lines.start <= last.lines.end + 2 =>
            {
                last.lines = last.lines.start.min(lines.start)..last.lines.end.max(lines.end);
                last.places.push((rank, place));
            }
            _ => groups.push(Cluster { lines, places: vec![(rank, place)] }),
        }
    }
    groups.iter_mut().for_each(|group| group.places.sort_by_key(|(rank, _)| *rank));
    groups.sort_by_key(|group| group.places[0].0);
    groups
}

fn shortened(mut place: SourceLabel) -> SourceLabel {
    let text = &place.source.text;
    if line_ends(&text[place.range.clone()]) >= MOST_LINES {
        place.text = format!("{} (down to line {})", place.text, place.end().line).trim_start().into();
        place.range.end = line_at(text, place.range.start).end;
    }
    place
}

/// The lines of `place`, with the one above and the one below unless they are empty.
fn with_context(place: &SourceLabel) -> Range<usize> {
    let text = &place.source.text;
    let own = line_at(text, place.range.start).start..line_at(text, place.range.end).end;
    let neighbour = |offset| Some(line_at(text, offset)).filter(|line| !line.is_empty());
    let above = own.start.checked_sub(1).and_then(neighbour);
    let below = Some(own.end + 1).filter(|&offset| offset < text.len()).and_then(neighbour);
    above.map_or(own.start, |line| line.start)..below.map_or(own.end, |line| line.end)
}

impl SourceCode for Excerpts {
    /// Gives the whole excerpt round `span`. miette asks without context only to write the heading, and takes
    /// an error for a span over two excerpts as the sign to frame them apart.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        _lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holds =
            |range: &Range<usize>| range.start <= span.offset() && span.offset() + span.len() < range.end;
        let excerpt =
            self.excerpts.iter().find(|excerpt| holds(&excerpt.range)).ok_or(MietteError::OutOfBounds)?;
        let text = &self.text[excerpt.range.clone()];
        let start = if lines_before == 0 {
            excerpt.heading
        } else {
            LineAndColumn { line: excerpt.first_line, column: 1 }
        };
        Ok(Box::new(MietteSpanContents::new_named(
            excerpt.name.clone(),
            text.as_bytes(),
            excerpt.range.clone().into(),
            start.line - 1,
            start.column - 1,
            line_ends(text),
        )))
    }
}
