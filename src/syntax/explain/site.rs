//! The surroundings of the place where the grammar failed.

use std::cell::RefCell;
use std::ops::Range;

use super::fix::{Fix, brief};
use crate::diagnostic::Diagnostic;
use crate::source::Source;
use crate::span::Span;
use crate::syntax::grammar::Rule;
use crate::syntax::keywords::{COMMANDS, GAME_KINDS};
use crate::syntax::lexer::{Lexer, Token, TokenKind};
use crate::syntax::operators::is_operator;

/// A token with its text. Before the first and after the last, an empty line end stands in.
#[derive(Clone, Copy)]
pub(super) struct Lexeme<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Lexeme<'a> {
    fn new(text: &'a str, token: Token) -> Self {
        Self { kind: token.kind, start: token.range.start, text: &text[token.range] }
    }

    fn none(at: usize) -> Self {
        Self { kind: TokenKind::LineEnd, text: "", start: at }
    }

    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn touches(self, next: Lexeme) -> bool {
        self.end() == next.start
    }

    pub fn ends_line(self) -> bool {
        matches!(self.kind, TokenKind::LineEnd | TokenKind::Comment)
    }

    fn is_value(self) -> bool {
        use TokenKind::{Dice, Name, Number, Text};
        matches!(self.kind, Text | Number | Dice | Name) || matches!(self.text, "true" | "false")
    }

    pub fn begins_value(self) -> bool {
        self.is_value() || self.kind == TokenKind::Open
    }

    pub fn ends_value(self) -> bool {
        self.is_value() || self.kind == TokenKind::Close
    }

    /// Whether it can begin a statement and nothing else.
    pub fn is_command(self) -> bool {
        COMMANDS.contains(&self.text)
    }

    pub fn is_game_kind(self) -> bool {
        GAME_KINDS.contains(&self.text)
    }
}

#[derive(Clone, Copy)]
pub(super) struct OpenBracket<'a> {
    pub open: Lexeme<'a>,
    /// The word before the bracket.
    pub lead: Lexeme<'a>,
    /// The first word of the statement or item that it is in.
    pub head: Lexeme<'a>,
    /// The indentation of its line, in bytes.
    indent: usize,
}

pub(super) struct ErrorSite<'a> {
    source: &'a Source,
    pub text: &'a str,
    expected: &'a [Rule],
    /// The word at which the grammar failed. It may be a line end.
    pub found: Lexeme<'a>,
    /// The two words before it, passing over line ends and comments.
    pub previous: Lexeme<'a>,
    pub earlier: Lexeme<'a>,
    /// The first word of the innermost statement, field or item.
    pub head: Lexeme<'a>,
    /// The brackets that are open, outermost first.
    pub brackets: Vec<OpenBracket<'a>>,
    /// The first pair of brackets in which the closing one is indented less than the line of the opening one.
    pub outdented: Option<(Lexeme<'a>, Lexeme<'a>)>,
    /// The fixes that the current guess has quoted.
    pub fixes: RefCell<Vec<Fix>>,
}

impl<'a> ErrorSite<'a> {
    pub fn new(source: &'a Source, start: usize, at: usize, expected: &'a [Rule]) -> Self {
        let (text, none) = (source.text.as_str(), Lexeme::none(start));
        let mut site = Self {
            source,
            text,
            expected,
            found: Lexeme::none(text.len()),
            previous: none,
            earlier: none,
            head: none,
            brackets: Vec::new(),
            outdented: None,
            fixes: RefCell::default(),
        };
        let mut line_start = Some(text[..start].rfind('\n').map_or(0, |end| end + 1));
        let mut indent = 0;
        for word in Lexer::new(text, start).map(|token| Lexeme::new(text, token)) {
            if !word.ends_line() {
                let new_line = line_start.take().inspect(|line| indent = word.start - line).is_some();
                if site.begins_item(word, new_line) {
                    site.head = word;
                }
                if word.end() <= at {
                    site.pass(word, indent, new_line);
                }
            } else if word.kind == TokenKind::LineEnd {
                line_start = Some(word.end());
            }
            // Inside `( )` and `[ ]` a line end is never the fault.
            if word.end() > at && !(word.ends_line() && site.in_commas()) {
                site.found = word;
                break;
            }
        }
        site
    }

    fn begins_item(&self, word: Lexeme, new_line: bool) -> bool {
        let previous = self.previous;
        let goes_on = matches!(word.text, "." | "then" | "else" | "{") || self.wants_more(previous);
        matches!(previous.text, "" | "(" | "[" | "{" | ";")
            || previous.text == "," && self.head.text != "show"
            || new_line && !goes_on && !self.in_commas()
    }

    fn pass(&mut self, word: Lexeme<'a>, indent: usize, new_line: bool) {
        if word.kind == TokenKind::Open {
            self.brackets.push(OpenBracket { open: word, lead: self.previous, head: self.head, indent });
        } else if word.kind == TokenKind::Close
            && let Some(bracket) = self.brackets.pop()
        {
            self.head = bracket.head;
            if new_line && indent < bracket.indent {
                self.outdented.get_or_insert((bracket.open, word));
            }
        }
        (self.earlier, self.previous) = (self.previous, word);
    }

    /// Whether a statement goes on after `word`, even over a line end.
    pub fn wants_more(&self, word: Lexeme) -> bool {
        is_operator(word.text) || matches!(word.text, "=" | ":" | "," | "." | "not" | "if" | "then" | "else")
    }

    pub fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    pub fn expects_value(&self) -> bool {
        self.expects(Rule::number) || self.expects(Rule::bare_expression)
    }

    /// Whether a whole value stands just before the failure.
    pub fn follows_value(&self) -> bool {
        self.expects(Rule::operator)
    }

    /// The word after `word`, which may be a line end.
    pub fn after(&self, word: Lexeme) -> Lexeme<'a> {
        self.words_from(word.end()).next().unwrap_or(Lexeme::none(self.text.len()))
    }

    pub fn words_from(&self, at: usize) -> impl Iterator<Item = Lexeme<'a>> + use<'a> {
        let text = self.text;
        Lexer::new(text, at).map(move |token| Lexeme::new(text, token))
    }

    /// Whether a line ends between `previous` and `found`.
    pub fn line_broke(&self) -> bool {
        self.found.ends_line() || self.text[self.previous.end()..self.found.start].contains('\n')
    }

    pub fn innermost(&self) -> Option<OpenBracket<'a>> {
        self.brackets.last().copied()
    }

    /// Whether the innermost bracket is `(` or `[`.
    pub fn in_commas(&self) -> bool {
        self.innermost().is_some_and(|bracket| bracket.open.text != "{")
    }

    /// Whether the failure is in a setting or a record's field.
    pub fn in_field(&self) -> bool {
        let named = self.expects(Rule::colon) || self.expects(Rule::key) && self.previous.text != ".";
        let has_colon = self.after(self.head).text == ":" && self.after(self.head).start < self.found.start;
        self.innermost().is_some() && !self.in_commas() && (named || has_colon)
    }

    pub fn in_statement(&self) -> bool {
        !self.in_commas() && !self.in_field()
    }

    /// How a message names `found`.
    pub fn found_name(&self) -> String {
        match self.found {
            Lexeme { text: "", .. } => "the end of the script".into(),
            word if word.ends_line() => "the end of the line".into(),
            word => format!("`{}`", brief(word.text)),
        }
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.source.id, range)
    }

    /// The line with `replacement` at `place`, in backticks.
    pub fn fixed(&self, place: Range<usize>, replacement: &str) -> String {
        let fix = Fix { place, replacement: replacement.into() };
        let quoted = fix.quoted(self.text);
        self.fixes.borrow_mut().push(fix);
        quoted
    }

    /// The line with `addition` just after the previous word.
    pub fn appended(&self, addition: &str) -> String {
        self.fixed(self.previous.end()..self.previous.end(), addition)
    }

    /// An error at `place`, which `replacement` puts right.
    pub fn replace(&self, place: Range<usize>, message: &str, label: &str, replacement: &str) -> Diagnostic {
        let help = format!("write {}", self.fixed(place.clone(), replacement));
        super::unexpected(message).label(self.span(place), label).with_help(help)
    }

    /// An error that says `what` should have come next.
    pub fn expected(&self, what: &str) -> Diagnostic {
        if self.line_broke() && !self.previous.text.is_empty() {
            let message = format!("expected {what} after `{}`", brief(self.previous.text));
            return super::unexpected(message)
                .label(self.span(self.previous.range()), format!("{what} must follow"));
        }
        self.expected_here(what)
    }

    /// Like `expected`, but it points at `found` even if that is on a later line.
    pub fn expected_here(&self, what: &str) -> Diagnostic {
        let place = if self.found.ends_line() { self.previous } else { self.found };
        super::unexpected(format!("expected {what}, found {}", self.found_name()))
            .label(self.span(place.range()), format!("expected {what}"))
    }
}
