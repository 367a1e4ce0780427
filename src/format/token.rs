//! A script as a row of tokens, each with the space before it.

use std::ops::Range;

use crate::syntax::Precedence;

/// The index of a token that stands for the top level, as if the whole script were a block.
pub(super) const TOP: usize = 0;

pub(super) struct Layout<'a> {
    pub text: &'a str,
    /// Begins and ends with an empty token, which are the brackets of the top level.
    pub tokens: Vec<Token>,
    pub comments: Vec<Comment>,
}

/// Commas and semicolons are no tokens, but belong to the one before them.
#[derive(Clone)]
pub(super) struct Token {
    pub range: Range<u32>,
    pub kind: Kind,
    pub gap: Gap,
    /// The spaces before it. At the start of a line they count only in a table.
    pub spaces: u32,
    /// Where it would begin if the whole script stood on one line.
    pub offset: u32,
    /// Whether it begins a statement, a rule, a field, an item or a clause.
    pub begins_item: bool,
    pub punctuation: Option<Punctuation>,
    /// The opening bracket around it, or the one that it closes.
    pub parent: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Open(Bracket),
    Close,
    Number,
    Operator(Precedence),
    /// An operator without spaces: `^`, `..`, or the `/` of a fraction.
    Tight,
    /// The `-` before a value.
    Sign,
    Dot,
    Colon,
    Equals,
    /// The `for` or `if` of a comprehension.
    Clause,
    /// The three words of a conditional expression.
    If,
    Then,
    Else,
    /// The `else` after a block.
    Otherwise,
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Bracket {
    pub shape: Shape,
    pub lines: Lines,
    /// The index of the closing bracket.
    pub close: u32,
    /// Whether it holds no bracket and no named argument, so that its items may share lines.
    pub is_plain: bool,
    pub has_clauses: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// Braces around statements, in which a comma belongs to a `show`.
    Statements,
    /// Braces around the rules of a game, or around what one of them does.
    Rules,
    Record,
    List,
    /// Also parameters, and the choices of a move.
    Arguments,
    Index,
    /// Parentheses around one expression.
    Group,
}

impl Shape {
    pub fn is_block(self) -> bool {
        matches!(self, Self::Statements | Self::Rules)
    }

    pub fn has_braces(self) -> bool {
        self.is_block() || self == Self::Record
    }
}

/// How what is in a bracket lies on lines.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lines {
    One,
    /// Only a bracket inside it is broken, as in `sum([` … `])`.
    Hugging,
    /// On lines of its own, between those of the two brackets.
    Broken,
    /// Broken, and in columns that the author made.
    Table,
}

/// What lies between a token or comment and the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    SameLine,
    LineEnd,
    BlankLine,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Punctuation {
    Comma,
    /// This character between statements, rules or fields. A line end replaces it.
    Separator(char),
}

pub(super) struct Comment {
    pub range: Range<usize>,
    pub gap: Gap,
    /// The index of the token after it.
    pub next: usize,
    /// As written: its column, and the spaces between it and the code on its line.
    pub column: usize,
    pub spaces: usize,
}

impl<'a> Layout<'a> {
    pub fn word(&self, at: usize) -> &'a str {
        let Range { start, end } = self.tokens[at].range;
        &self.text[start as usize..end as usize]
    }

    /// The bracket that the token `at` opens, if it does.
    pub fn bracket(&self, at: usize) -> Option<Bracket> {
        if let Kind::Open(bracket) = self.tokens[at].kind { Some(bracket) } else { None }
    }

    /// The bracket around the token `at`, or the one that it closes.
    pub fn around(&self, at: usize) -> Bracket {
        self.bracket(self.tokens[at].parent as usize).expect("a parent is an opening bracket")
    }

    pub fn update(&mut self, open: usize, change: impl FnOnce(&mut Bracket)) {
        if let Kind::Open(bracket) = &mut self.tokens[open].kind {
            change(bracket);
        }
    }

    pub fn begins_line(&self, at: usize) -> bool {
        self.tokens[at].gap != Gap::SameLine
    }

    pub fn break_before(&mut self, at: usize) {
        let token = &mut self.tokens[at];
        token.gap = token.gap.max(Gap::LineEnd);
    }

    /// Gives what is in the bracket `open` lines of its own, and a last comma if it is a list of items.
    pub fn break_bracket(&mut self, open: usize) {
        let Some(Bracket { shape, close, has_clauses, .. }) = self.bracket(open) else { return };
        let close = close as usize;
        self.update(open, |bracket| bracket.lines = Lines::Broken);
        self.break_before(open + 1);
        self.break_before(close);
        if matches!(shape, Shape::List | Shape::Arguments) && !has_clauses && close > open + 1 {
            self.tokens[close - 1].punctuation = Some(Punctuation::Comma);
        }
    }

    /// The comma or semicolon that is written after the token `at`.
    pub fn punctuation_after(&self, at: usize) -> Option<char> {
        match self.tokens[at].punctuation? {
            Punctuation::Comma => Some(','),
            Punctuation::Separator(character) => Some(character).filter(|_| !self.begins_line(at + 1)),
        }
    }
}
