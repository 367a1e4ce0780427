//! Reads the tokens before the cursor, for completion. A half-typed entry does not parse, so it has no tree.

use crate::eval::builtins::Builtin;
use crate::eval::declaration::Declared;
use crate::eval::members;
use crate::resolve;
use crate::session::Session;
use crate::syntax::{Token, TokenKind};
use crate::value::Value;

/// The tokens before the word that is being completed.
pub(super) struct Before<'a> {
    pub typed: &'a str,
    pub tokens: Vec<Token>,
}

impl<'a> Before<'a> {
    /// The token `back` places before `index`.
    fn token(&self, index: usize, back: usize) -> Option<&Token> {
        self.tokens.get(index.checked_sub(back)?)
    }

    pub fn text(&self, index: usize, back: usize) -> &'a str {
        self.token(index, back).map_or("", |token| &self.typed[token.range.clone()])
    }

    pub fn kind(&self, index: usize, back: usize) -> Option<TokenKind> {
        self.token(index, back).map(|token| token.kind)
    }

    /// The `{` of the `game` that is being declared.
    pub fn game(&self) -> Option<usize> {
        std::iter::successors(self.open_bracket(self.tokens.len()), |open| self.open_bracket(*open))
            .find(|open| self.text(*open, 0) == "{" && self.text(*open, 2) == "game")
    }

    /// The receiver of the question, such as `ever`, whose arguments are being typed.
    pub fn questioned(&self) -> Option<&'a str> {
        std::iter::successors(self.open_bracket(self.tokens.len()), |open| self.open_bracket(*open))
            .find(|open| resolve::is_question(self.text(*open, 1)) && self.text(*open, 2) == ".")
            .map(|open| self.receiver(open - 2))
    }

    /// The names that follow `word` in that game.
    pub fn declared(&self, word: &'static str) -> impl Iterator<Item = &'a str> {
        (self.game().unwrap_or(self.tokens.len())..self.tokens.len())
            .filter(move |&at| self.kind(at, 0) == Some(TokenKind::Name) && self.text(at, 1) == word)
            .map(|at| self.text(at, 0))
    }

    /// The innermost bracket that is still open at `index`.
    pub fn open_bracket(&self, index: usize) -> Option<usize> {
        let mut closed = 0;
        self.tokens[..index].iter().rposition(|token| {
            match token.kind {
                TokenKind::Close => closed += 1,
                TokenKind::Open if closed == 0 => return true,
                TokenKind::Open => closed -= 1,
                _ => {}
            }
            false
        })
    }

    /// The index just after the last token before `index` that is no line end.
    pub fn skip_line_ends(&self, index: usize) -> usize {
        self.tokens[..index].iter().rposition(|token| token.kind != TokenKind::LineEnd).map_or(0, |at| at + 1)
    }

    /// The built-in queries that may follow the `.` at `dot`, and its receiver if `session` can work that out.
    pub fn queries(&self, dot: usize, session: &Session) -> (Vec<&'static Builtin>, Option<Value>) {
        if let Some(value) = session.peek(self.receiver(dot)) {
            return (members::queries(&value).collect(), Some(value));
        }
        // A play may need its game solved, but what it answers depends only on the kind of game.
        let end = self.skip_line_ends(dot);
        let end = if self.text(end, 1) == ")" { self.open_bracket(end - 1).unwrap_or(end) } else { end };
        let is_play = self.text(end, 2) == "." && matches!(self.text(end, 1), "play" | "example");
        let game = is_play.then(|| session.peek(self.receiver(end - 2))).flatten();
        let kind = game.as_ref().and_then(|game| game.as_object()).map(Declared::kind);
        (kind.iter().flat_map(|kind| kind.play_queries).flat_map(|group| group.entries).collect(), None)
    }

    /// The expression that the `.` at `dot` asks: a value with all its calls, indexes and queries.
    pub fn receiver(&self, dot: usize) -> &'a str {
        let end = self.skip_line_ends(dot);
        let mut start = end;
        loop {
            match self.kind(start, 1) {
                Some(TokenKind::Close) => {
                    let Some(open) = self.open_bracket(start - 1) else { return "" };
                    start = open;
                    let follows_value =
                        matches!(self.kind(open, 1), Some(TokenKind::Name | TokenKind::Close));
                    if !follows_value || self.text(open, 0) == "{" {
                        break;
                    }
                }
                Some(TokenKind::Name | TokenKind::Keyword) if self.text(start, 2) == "." => {
                    start = self.skip_line_ends(start - 2);
                }
                Some(TokenKind::Name | TokenKind::Dice | TokenKind::Text | TokenKind::Number) => {
                    start -= 1;
                    break;
                }
                _ => return "",
            }
        }
        &self.typed[self.tokens[start].range.start..self.tokens[end - 1].range.end]
    }
}
