//! Splits any text, right or wrong, into tokens: for highlighting, finding statements and comments, and explaining errors.
//!
//! The grammar alone decides what is legal; a token here may be a misspelt number or `&&`.

use std::ops::Range;

use pest::unicode::{XID_CONTINUE, XID_START};

use super::keywords::RESERVED;
use super::text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Comment,
    /// With its quotes; to the end of the line if it is not closed.
    Text,
    Number,
    Dice,
    /// A reserved word.
    Keyword,
    Name,
    Open,
    Close,
    /// An operator, punctuation, or any other character.
    Symbol,
    LineEnd,
}

/// Never fails. Spaces are skipped.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = Token> {
    Lexer::new(text, 0)
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        Self { text, at }
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        let (rest, first) = loop {
            let rest = &self.text[self.at..];
            match rest.chars().next()? {
                space if is_space(space) => self.at += space.len_utf8(),
                first => break (rest, first),
            }
        };
        let (kind, length) = match first {
            '\n' => (TokenKind::LineEnd, 1),
            '(' | '[' | '{' => (TokenKind::Open, 1),
            ')' | ']' | '}' => (TokenKind::Close, 1),
            '0'..='9' => number(rest),
            '#' => (TokenKind::Comment, rest.find('\n').unwrap_or(rest.len())),
            '"' | '“' | '”' | '„' => (TokenKind::Text, text::scan(rest).length),
            _ if first.is_ascii_alphabetic() || first == '_' || XID_START(first) => word(rest),
            _ => (TokenKind::Symbol, symbol_length(rest).unwrap_or(first.len_utf8())),
        };
        let start = self.at;
        self.at += length;
        Some(Token { kind, range: start..self.at })
    }
}

/// The bracket that closes `opening`.
pub(super) fn closing_bracket(opening: &str) -> &'static str {
    match opening {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\u{A0}' | '\u{2000}'..='\u{200A}' | '\u{202F}' | '\u{3000}')
}

fn word_length(text: &str) -> usize {
    let ascii = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    if text.as_bytes().get(ascii).is_none_or(u8::is_ascii) {
        return ascii;
    }
    text.find(|character| !XID_CONTINUE(character)).unwrap_or(text.len())
}

fn word(text: &str) -> (TokenKind, usize) {
    let word = &text[..word_length(text)];
    let kind = match word {
        _ if is_dice(word) => TokenKind::Dice,
        _ if RESERVED.contains(&word) => TokenKind::Keyword,
        _ => TokenKind::Name,
    };
    (kind, word.len())
}

fn is_dice(word: &str) -> bool {
    let count = word.bytes().take_while(u8::is_ascii_digit).count();
    matches!(&word.as_bytes()[count..], [b'd', sides @ ..] if !sides.is_empty() && sides.iter().all(u8::is_ascii_digit))
}

/// Takes in any letters that touch the number, so that `2x` is one mistake.
fn number(text: &str) -> (TokenKind, usize) {
    let mut end = word_length(text);
    if is_dice(&text[..end]) {
        return (TokenKind::Dice, end);
    }
    loop {
        let bytes = text.as_bytes();
        let in_exponent = matches!(bytes[end - 1], b'e' | b'E');
        end += match bytes[end..] {
            [b'.', b'0'..=b'9', ..] => 1,
            [b'+' | b'-', b'0'..=b'9', ..] if in_exponent => 1,
            [0xE2, 0x88, 0x92, b'0'..=b'9', ..] if in_exponent => '−'.len_utf8(),
            [b'%', ..] => return (TokenKind::Number, end + 1),
            _ => return (TokenKind::Number, end),
        };
        end += word_length(&text[end..]);
    }
}

/// The length of a symbol of several characters, be it ours or another language's.
fn symbol_length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'=' | b'!', b'=', b'=', ..] | [b'.', b'.', b'.' | b'=', ..] => Some(3),
        [b'=' | b'!' | b'<' | b'>' | b'~' | b':' | b'+' | b'-' | b'*' | b'/', b'=', ..]
        | [b'-' | b'=' | b'<', b'>', ..]
        | [b'=', b'<', ..]
        | [b'/', b'*', ..] => Some(2),
        [first @ (b'.' | b'&' | b'|' | b'*' | b'/' | b'+'), second, ..] if first == second => Some(2),
        _ => text.starts_with("−>").then_some("−>".len()),
    }
}
