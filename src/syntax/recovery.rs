//! Finds where parsing goes on after a broken statement.

use super::keywords::{COMMANDS, GAME_KINDS};
use super::lexer::{Lexer, Token, TokenKind};
use super::split::{Segment, SegmentEnd};
use crate::diagnostic::Diagnostic;

/// The end of a comment in the style of C, if `error` is about one.
pub(super) fn end_of_foreign_comment(text: &str, error: &Diagnostic) -> Option<usize> {
    let mut places = error.0.labels.iter().map(|label| label.span.range());
    let start = places.find(|place| text[place.clone()].starts_with("/*"))?.start;
    Some(text[start..].find("*/").map_or(text.len(), |length| start + length + "*/".len()))
}

/// Where a new statement begins for certain, so that an error after it is no consequence of this `error`.
pub(super) fn synchronise(text: &str, broken: &Segment, error: &Diagnostic) -> usize {
    let (start, end) = (broken.range.start, broken.range.end);
    // A `{` on a line of its own belongs to the broken statement, and so does a bracket that closes nothing.
    if broken.end == SegmentEnd::Complete && !text[end..].starts_with(['{', '}', ')', ']']) {
        return end;
    }
    // The brackets cannot be trusted, so the next statement is told by its first word and by the margin.
    let from = error.0.labels.iter().map(|label| label.span.range().start).max().unwrap_or(end).max(start);
    let at_margin = |at: usize| at > start && text[..at].ends_with('\n');
    let next =
        Lexer::new(text, from).find(|token| at_margin(token.range.start) && begins_statement(text, token));
    next.map_or(text.len(), |token| token.range.start)
}

/// The first line before the byte `limit` that may be a statement which the `broken` one took for a part of
/// itself, as `let x =` takes the line below it. Lines that are indented further are not.
pub(super) fn swallowed_statement(text: &str, broken: &Segment, limit: usize) -> Option<usize> {
    let start = broken.range.start;
    let indentation = start - text[..start].trim_end_matches([' ', '\t']).len();
    let (mut line_start, mut depth) = (None, 0);
    for token in Lexer::new(&text[..limit], start) {
        if line_start.take().is_some_and(|line| token.range.start - line <= indentation)
            && (depth == 0 || broken.end != SegmentEnd::Complete)
            && (begins_statement(text, &token) || matches!(&text[token.range.clone()], "for" | "if"))
        {
            return Some(token.range.start);
        }
        match token.kind {
            TokenKind::LineEnd => line_start = Some(token.range.end),
            TokenKind::Open => depth += 1,
            TokenKind::Close => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Whether `token` begins a statement and cannot begin a part of an expression.
fn begins_statement(text: &str, token: &Token) -> bool {
    let word = &text[token.range.clone()];
    let name_follows =
        || Lexer::new(text, token.range.end).next().is_some_and(|next| next.kind == TokenKind::Name);
    COMMANDS.contains(&word) || (word == "game" || GAME_KINDS.contains(&word)) && name_follows()
}
