//! Splits a text into its top-level statements, from tokens alone.
//!
//! Pest stops at the first error, so it is given one statement at a time. Splitting also keeps input that is
//! nested too deeply away from pest, and tells the REPL whether an entry goes on.

use std::ops::Range;

use super::lexer::{Lexer, Token, TokenKind, closing_bracket};
use super::operators::is_operator;
use super::text;
use crate::budget::{Budget, Stop};
use crate::limits::NESTING;

/// The text of one top-level statement, with the space and the comments after it.
#[derive(Clone, Debug)]
pub(super) struct Segment {
    pub range: Range<usize>,
    pub end: SegmentEnd,
    /// About how many rules of the grammar will match: one for each token but commas and closing brackets.
    pub matches: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum SegmentEnd {
    Complete,
    /// The text ends in a bracket, in an `if` without its `else`, or after an operator.
    Unfinished,
    /// At a closing bracket of the wrong kind.
    Mismatched,
    /// Just before the bracket or `if` at this place, which is one level too many.
    TooDeep(Range<usize>),
}

/// The kind of the latest token, which decides whether a line end finishes the statement.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LastToken {
    /// An opening bracket, or the end of a statement or a field.
    Separator,
    /// Something that needs more, even from the next line.
    Operator,
    Dot,
    Value,
    Other,
}

/// An open bracket, or the top level.
struct NestingLevel {
    closing: &'static str,
    /// How many `if`s still wait for their `else`.
    open_ifs: usize,
}

impl NestingLevel {
    /// Line ends separate at the top level, as they do between braces.
    const TOP: Self = Self { closing: "}", open_ifs: 0 };

    fn has_lines(&self) -> bool {
        self.closing == "}"
    }
}

pub(super) struct Splitter<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
    /// The first token of the next statement, if it has been read.
    pending: Option<Token>,
    budget: &'a Budget,
    steps: usize,
    level: NestingLevel,
    outer: Vec<NestingLevel>,
    last: LastToken,
}

impl<'a> Splitter<'a> {
    /// Starts at the byte `from`.
    pub fn new(text: &'a str, from: usize, budget: &'a Budget) -> Self {
        let (lexer, level, last) = (Lexer::new(text, from), NestingLevel::TOP, LastToken::Separator);
        Self { text, lexer, pending: None, budget, steps: 0, level, outer: Vec::new(), last }
    }

    pub fn next_statement(&mut self) -> Result<Option<Segment>, Stop> {
        (self.level, self.last) = (NestingLevel::TOP, LastToken::Separator);
        self.outer.clear();
        let (mut start, mut matches, mut new_line) = (None, 0, false);
        while let Some(token) = self.pending.take().or_else(|| self.lexer.next()) {
            self.steps += 1;
            self.budget.check_at(self.steps)?;
            if matches!(token.kind, TokenKind::LineEnd | TokenKind::Comment) {
                new_line = true;
                continue;
            }
            let word = &self.text[token.range.clone()];
            if std::mem::take(&mut new_line) && self.line_end_separates(word) {
                self.separate();
            }
            if let Some(start) = start
                && self.outer.is_empty()
                && self.last == LastToken::Separator
                && word != ";"
            {
                let range = start..token.range.start;
                self.pending = Some(token);
                return Ok(Some(Segment { range, end: SegmentEnd::Complete, matches }));
            }
            let start = *start.get_or_insert(token.range.start);
            matches += usize::from(token.kind != TokenKind::Close && word != ",");
            if let Some(end) = self.take(&token, word) {
                let last = if end == SegmentEnd::Mismatched { token.range.end } else { token.range.start };
                return Ok(Some(Segment { range: start..last, end, matches }));
            }
        }
        let is_open = matches!(self.last, LastToken::Operator | LastToken::Dot)
            || self.level.open_ifs > 0
            || !self.outer.is_empty();
        let end = if is_open { SegmentEnd::Unfinished } else { SegmentEnd::Complete };
        Ok(start.map(|start| Segment { range: start..self.text.len(), end, matches }))
    }

    fn line_end_separates(&self, next: &str) -> bool {
        self.level.has_lines()
            && matches!(self.last, LastToken::Value | LastToken::Other)
            && !continues_a_line(next)
            && !(self.level.open_ifs > 0 && is_operator(next))
    }

    fn separate(&mut self) {
        (self.last, self.level.open_ifs) = (LastToken::Separator, 0);
    }

    /// Moves past one token, unless the statement breaks off there.
    fn take(&mut self, token: &Token, word: &str) -> Option<SegmentEnd> {
        let before = std::mem::replace(&mut self.last, LastToken::Value);
        match token.kind {
            TokenKind::Open => {
                if self.outer.len() == NESTING {
                    return Some(SegmentEnd::TooDeep(token.range.clone()));
                }
                if word == "{" && before == LastToken::Value {
                    // The `if` of a statement has a block in place of `then` and `else`.
                    self.level.open_ifs = 0;
                }
                let level = NestingLevel { closing: closing_bracket(word), open_ifs: 0 };
                self.outer.push(std::mem::replace(&mut self.level, level));
                self.last = LastToken::Separator;
            }
            TokenKind::Close => match self.outer.pop() {
                Some(outer) if word == self.level.closing => self.level = outer,
                _ => return Some(SegmentEnd::Mismatched),
            },
            TokenKind::Symbol => match word {
                ";" if self.level.has_lines() => self.separate(),
                "," | ":" | "=" => (self.last, self.level.open_ifs) = (LastToken::Operator, 0),
                "." => self.last = LastToken::Dot,
                _ => self.last = if is_operator(word) { LastToken::Operator } else { LastToken::Other },
            },
            TokenKind::Keyword if before != LastToken::Dot => return self.take_keyword(token, word, before),
            // `within` is an operator, but not reserved.
            TokenKind::Name if before == LastToken::Value && is_operator(word) => {
                self.last = LastToken::Operator
            }
            _ => {}
        }
        None
    }

    fn take_keyword(&mut self, token: &Token, word: &str, before: LastToken) -> Option<SegmentEnd> {
        self.last = match word {
            "true" | "false" => LastToken::Value,
            "if" | "then" | "else" | "not" => LastToken::Operator,
            _ if is_operator(word) => LastToken::Operator,
            _ => LastToken::Other,
        };
        if word == "else" {
            self.level.open_ifs = self.level.open_ifs.saturating_sub(1);
        } else if word == "if" && before != LastToken::Value {
            // After a value, `if` begins a filter, which has no `else`.
            self.level.open_ifs += 1;
            // One more is allowed, for the `if` that turns out to be a statement or a field.
            if self.outer.iter().chain([&self.level]).map(|level| level.open_ifs).sum::<usize>() > NESTING + 1
            {
                return Some(SegmentEnd::TooDeep(token.range.clone()));
            }
        }
        None
    }
}

/// Whether a line that begins with `word` belongs to the one before.
fn continues_a_line(word: &str) -> bool {
    matches!(word, "." | "then" | "else")
}

/// Whether an entry goes on over the next line: a bracket is open, an `if` waits for its `else`, or
/// it ends in an operator, `=`, `:`, `,`, `.`, `then` or `else`.
pub(crate) fn is_unfinished(entry: &str) -> bool {
    let budget = Budget::default();
    let mut splitter = Splitter::new(entry, 0, &budget);
    while let Ok(Some(segment)) = splitter.next_statement() {
        if segment.end != SegmentEnd::Complete {
            // No further line can close a text, and the brackets after its quote were not seen.
            let unclosed =
                |token: Token| token.kind == TokenKind::Text && !text::scan(&entry[token.range]).closed;
            return segment.end == SegmentEnd::Unfinished
                && !Lexer::new(entry, segment.range.start).any(unclosed);
        }
    }
    false
}

/// Whether this line continues the statement before it; `None` for a blank line or a comment.
pub(crate) fn continues_previous(line: &str) -> Option<bool> {
    let first = Lexer::new(line.trim(), 0).next().filter(|token| token.kind != TokenKind::Comment)?;
    Some(continues_a_line(&line.trim()[first.range]))
}
