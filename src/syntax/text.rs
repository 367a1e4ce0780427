//! Text literals: where they end, what they stand for, and where a part of that was written.

use std::borrow::Cow;
use std::ops::Range;

use crate::source::Source;
use crate::span::Span;

pub(super) struct ScannedText {
    /// In bytes, quotes included. An unclosed text runs to the end of its line.
    pub length: usize,
    pub closed: bool,
    /// The first backslash that is not an escape, with the character after it.
    pub bad_escape: Option<Range<usize>>,
}

/// The quotes that may close a text, the usual one first.
pub(super) fn closing_quotes(opening: char) -> &'static [char] {
    match opening {
        '“' | '”' => &['”'],
        '„' => &['”', '“'],
        _ => &['"'],
    }
}

fn escaped(character: char) -> Option<char> {
    match character {
        'n' => Some('\n'),
        't' => Some('\t'),
        '"' | '\\' | '“' | '”' => Some(character),
        _ => None,
    }
}

/// Finds the end of the literal whose opening quote begins `text`.
pub(super) fn scan(text: &str) -> ScannedText {
    let mut characters = text.char_indices().peekable();
    let closing = closing_quotes(characters.next().map_or('"', |(_, quote)| quote));
    let mut bad_escape = None;
    while let Some((at, character)) = characters.next() {
        if character == '\n' {
            return ScannedText { length: at, closed: false, bad_escape };
        } else if closing.contains(&character) {
            return ScannedText { length: at + character.len_utf8(), closed: true, bad_escape };
        } else if character == '\\'
            && let Some((_, next)) = characters.next_if(|(_, next)| *next != '\n')
            && escaped(next).is_none()
        {
            bad_escape.get_or_insert(at..at + 1 + next.len_utf8());
        }
    }
    ScannedText { length: text.len(), closed: false, bad_escape }
}

/// The place of what lies between the quotes.
fn interior(literal: &str) -> Range<usize> {
    let mut quotes = literal.chars().map(char::len_utf8);
    quotes.next().unwrap_or(0)..literal.len() - quotes.next_back().unwrap_or(0)
}

/// The text that a well-formed literal stands for.
pub(super) fn unquote(literal: &str) -> Cow<'_, str> {
    let written = &literal[interior(literal)];
    if !written.contains('\\') {
        return written.into();
    }
    let mut characters = written.chars();
    let mut text = String::with_capacity(written.len());
    while let Some(character) = characters.next() {
        text.extend(if character == '\\' { characters.next().and_then(escaped) } else { Some(character) });
    }
    text.into()
}

/// The place in the source of the bytes `inside` of the text that `literal` stands for.
///
/// If `literal` is anything more than a text in its quotes, such as `("12")`, that is all of it.
pub(crate) fn span_inside_text(source: &Source, literal: Span, inside: Range<usize>) -> Span {
    let written = source.slice(literal);
    if !written.starts_with(['"', '“', '”', '„']) || scan(written).length != written.len() {
        return literal;
    }
    let interior = interior(written);
    // An escape is written one byte longer than what it stands for.
    let advance = |mut at: usize, bytes: usize| {
        for _ in 0..bytes {
            if at >= interior.end {
                break;
            }
            at += if written.as_bytes()[at] == b'\\' { 2 } else { 1 };
        }
        at
    };
    let start = advance(interior.start, inside.start);
    let end = advance(start, inside.len());
    let offset = literal.range().start;
    Span::new(literal.source, offset + start..offset + end)
}
