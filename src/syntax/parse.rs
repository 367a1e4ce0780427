//! Parses a whole source, statement by statement, and goes on after an error.

use std::ops::Range;

use super::build::Builder;
use super::grammar::{Failure, Recogniser};
use super::layout::{Ending, Layout, Outline, Run};
use super::lexer::{Lexer, TokenKind};
use super::tree::Block;
use super::{Dialect, explain};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::source::Source;

/// A bracket that holds more than this is parsed item by item.
const RUN_BYTES: usize = 256;

/// Brackets that are never closed make the rest of the text be read again, but not much more than this.
const REREAD_BYTES: usize = 4 << 20;

/// Room for the deepest legal script in a build without optimisation, whatever thread calls.
const STACK_BYTES: usize = 6 << 20;

/// After this many errors the rest of the text is not read.
pub(super) const MOST_ERRORS: usize = 20;

/// The statements of `source`, or its errors in order: at least one, and one a statement at most.
pub(crate) fn parse(source: &Source, dialect: Dialect, budget: &Budget) -> Result<Block, Vec<Diagnostic>> {
    stacker::maybe_grow(STACK_BYTES, STACK_BYTES, || Parser::new(source, dialect, budget).parse(RUN_BYTES))
}

pub(super) struct Parser<'a> {
    source: &'a Source,
    budget: &'a Budget,
    recogniser: Recogniser<'a>,
    builder: Builder<'a>,
    pub statements: Block,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a Source, dialect: Dialect, budget: &'a Budget) -> Self {
        let (recogniser, builder) =
            (Recogniser::new(&source.text, budget), Builder::new(source, dialect, budget));
        Self { source, budget, recogniser, builder, statements: Vec::new() }
    }

    pub fn parse(mut self, run_bytes: usize) -> Result<Block, Vec<Diagnostic>> {
        let text = &self.source.text;
        let mut layout = Layout::new(text, 0, run_bytes, self.budget);
        let mut errors = Vec::new();
        let mut reread = 0;
        while let Some(outline) = layout.next_statement().map_err(|stop| vec![stop.into()])? {
            let Err(error) = self.read(&outline, &layout.runs) else { continue };
            if error.ends_the_run() || error.is(Code::LimitMemory) {
                return Err(vec![error]);
            }
            let resume = resume(text, &outline, &error);
            errors.push(error);
            let Some(start) = resume else { break };
            reread += outline.range.end.saturating_sub(start);
            if errors.len() == MOST_ERRORS || reread > REREAD_BYTES {
                break;
            }
            layout = Layout::new(text, start, run_bytes, self.budget);
        }
        if errors.is_empty() { Ok(self.statements) } else { Err(errors) }
    }

    pub fn read(&mut self, outline: &Outline, runs: &[Run]) -> Result<()> {
        let source = self.source;
        match (self.recogniser.statements(outline.range.clone(), runs), &outline.ending) {
            (Err(Failure::Stopped(stop)), _) => Err(stop.into()),
            (Err(Failure::OutOfStack { at }), _) => Err(explain::too_deep(source, at..at)),
            (Err(Failure::Mismatch { at, expected }), ending)
                if at < outline.range.end || !matches!(ending, Ending::TooDeep(_)) =>
            {
                Err(explain::mismatch(source, outline.range.start, at, &expected))
            }
            (_, Ending::TooDeep(place)) => Err(explain::too_deep(source, place.clone())),
            _ => self.builder.script(&mut self.recogniser.nodes, &mut self.statements),
        }
    }
}

/// Where the grammar first fails in `text`, if it does. Nothing is built or explained.
pub(super) fn first_mismatch(text: &str) -> Option<usize> {
    let budget = Budget::default();
    let (mut layout, mut recogniser) =
        (Layout::new(text, 0, RUN_BYTES, &budget), Recogniser::new(text, &budget));
    loop {
        let outline = layout.next_statement().ok()??;
        match recogniser.statements(outline.range, &layout.runs) {
            _ if matches!(outline.ending, Ending::TooDeep(_)) => return None,
            Ok(()) => {}
            Err(Failure::Mismatch { at, .. }) => return Some(at),
            Err(_) => return None,
        }
    }
}

/// Where the next statement begins after one with an error.
fn resume(text: &str, outline: &Outline, error: &Diagnostic) -> Option<usize> {
    let places = || error.0.labels.iter().map(|label| label.span.range());
    let Range { start, end } = outline.range;
    if let Some(comment) = places().find(|place| text[place.clone()].starts_with("/*")) {
        return text[comment.start..].find("*/").map(|length| comment.start + length + 2);
    }
    // A `{` on a line of its own belongs to the statement that failed.
    if outline.ending == Ending::Complete && !text[end..].starts_with('{') {
        return Some(end);
    }
    // The brackets cannot be trusted, so the next statement is told by its first word and by the margin.
    let from = places().map(|place| place.start).max().unwrap_or(end).max(start);
    let at_margin = |at: usize| at > start && text[..at].ends_with('\n');
    let mut starts = Lexer::new(text, from).filter(|token| at_margin(token.range.start));
    let next = starts.find(|token| match &text[token.range.clone()] {
        "let" | "show" | "expect" | "test" | "use" | "save" => true,
        "shells" | "supersix" | "board" | "game" => {
            Lexer::new(text, token.range.end).next().is_some_and(|name| name.kind == TokenKind::Name)
        }
        _ => false,
    });
    next.map(|token| token.range.start)
}
