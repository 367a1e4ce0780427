//! Quotes a line of the script as it should have been written, and tries whether that parses.

use std::ops::Range;

use crate::syntax::grammar::first_mismatch;
use crate::syntax::lexer::{Lexer, TokenKind};

/// How many bytes of a long line are quoted on each side of a change.
const CONTEXT_BYTES: usize = 40;

/// How much of a statement is parsed again on each side of a change. In a statement that begins earlier
/// than that, the change is assumed to work.
const TRIED_BYTES: usize = 16 << 10;

/// A change that a help may show.
pub(super) struct Fix {
    pub place: Range<usize>,
    pub replacement: String,
}

/// What a fix achieves, from the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FixEffect {
    MendsTheLine,
    /// The grammar gets past the change, but fails later in that line.
    GetsFurther,
    FailsAtOnce,
}

impl Fix {
    pub fn quoted(&self, text: &str) -> String {
        fixed(text, self.place.clone(), &self.replacement)
    }

    /// The replacement, unless a part of it is left out.
    pub fn in_full(&self) -> Option<&str> {
        (!self.replacement.contains('…')).then_some(&self.replacement)
    }

    /// Applies the fix to the statement that begins at the byte `start` of `text`, and parses it.
    pub fn effect(&self, text: &str, start: usize) -> FixEffect {
        let before = &text[start.min(self.place.start)..self.place.start];
        let after = &text[self.place.end..text.floor_char_boundary(self.place.end + TRIED_BYTES)];
        if before.len() > TRIED_BYTES || self.in_full().is_none() {
            return FixEffect::MendsTheLine;
        }
        let Some(at) = first_mismatch(&format!("{before}{}{after}", self.replacement)) else {
            return FixEffect::MendsTheLine;
        };
        let passed = at.saturating_sub(before.len() + self.replacement.len());
        let line = after.lines().next().unwrap_or_default();
        if at >= before.len() + self.replacement.len() + line.len() {
            FixEffect::MendsTheLine
        } else if passed <= line.len() - line.trim_start().len() {
            FixEffect::FailsAtOnce
        } else {
            FixEffect::GetsFurther
        }
    }
}

/// The line round `place`, with `replacement` put there, in backticks.
pub(super) fn fixed(text: &str, place: Range<usize>, replacement: &str) -> String {
    let from = text.ceil_char_boundary(place.start.saturating_sub(CONTEXT_BYTES));
    let before = match text[from..place.start].rsplit_once('\n') {
        Some((_, line)) => line.into(),
        None if from == 0 => text[..place.start].into(),
        None => {
            let cut = &text[from..place.start];
            format!("… {}", cut.split_once(' ').map_or(cut, |(_, whole_words)| whole_words))
        }
    };
    let mut after = String::new();
    let mut copied = place.end;
    for token in Lexer::new(text, place.end) {
        if matches!(token.kind, TokenKind::LineEnd | TokenKind::Comment) {
            break;
        } else if token.range.end - place.end > CONTEXT_BYTES {
            after.push_str(" …");
            break;
        }
        after.push_str(&text[copied..token.range.end]);
        copied = token.range.end;
    }
    format!("`{}`", format!("{before}{replacement}{after}").trim())
}

/// The start of the first line of `text`, short enough to quote.
pub(super) fn brief(text: &str) -> String {
    match text.split_once('\n') {
        Some((line, _)) if line.len() <= CONTEXT_BYTES => format!("{} …", line.trim_end()),
        _ => crate::words::excerpt(text.lines().next().unwrap_or_default()),
    }
}

/// `word` with the spaces that it needs to stand at `place`.
pub(super) fn spaced(text: &str, place: &Range<usize>, word: &str) -> String {
    let touches_before = !text[..place.start].ends_with([' ', '\n', '(', '[']) && place.start > 0;
    let touches_after = !text[place.end..].starts_with([' ', '\n']);
    format!("{}{word}{}", if touches_before { " " } else { "" }, if touches_after { " " } else { "" })
}
