//! Decoding, tokens, unfinished entries, and places inside texts.

use super::source;
use crate::limits::SOURCE_BYTES;
use crate::span::{SourceId, Span};
use crate::syntax::{TokenKind, continues_previous, decode, is_unfinished, span_inside_text, tokens};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let saved = "\u{FEFF}é🎲\r\nb\rc\n";
    for bytes in
        [saved.into(), saved[3..].into(), utf16(saved, u16::to_le_bytes), utf16(saved, u16::to_be_bytes)]
    {
        let (text, error) = decode("a.game", bytes, SourceId(0));
        assert_eq!((text.as_str(), error.is_none()), ("é🎲\nb\nc\n", true));
    }
}

#[test]
fn unreadable_bytes_name_their_line() {
    let with = |tail: &[u8]| [utf16("\u{FEFF}a\r\nb", u16::to_le_bytes).as_slice(), tail].concat();
    for (bytes, message) in [
        (b"a\r\n\rJ\xE1nos".to_vec(), "line 3 is not valid UTF-8"),
        (with(&[0x00, 0xD8, b'c', 0]), "line 2 is not valid UTF-16LE"),
        (b"\xEF\xBF\xBD\n\xFF".to_vec(), "line 2 is not valid UTF-8"),
        (with(b"c"), "line 2 is not valid UTF-16LE"),
        (
            utf16("show 1", u16::to_le_bytes),
            "line 1 is not UTF-8, but looks like UTF-32, or UTF-16 without a byte order mark",
        ),
    ] {
        let (text, error) = decode("a.game", bytes, SourceId(0));
        let error = error.unwrap();
        assert_eq!((error.code(), error.message()), ("syntax::encoding", message));
        assert_eq!(&text[error.0.labels[0].span.range()], "\u{FFFD}");
    }
}

#[test]
fn a_source_has_a_largest_size() {
    assert!(decode("a.game", vec![b' '; SOURCE_BYTES], SourceId(0)).1.is_none());
    assert_eq!(
        decode("a.game", vec![b' '; SOURCE_BYTES + 1], SourceId(0)).1.unwrap().code(),
        "limit::source"
    );
}

#[test]
fn tokens_cover_any_text() {
    use TokenKind::*;
    let text = "let é(2d6.mean, 1..2.5e-3%) # \"c\n„a“ && \"open\\\"";
    let (kinds, words): (Vec<_>, Vec<_>) = tokens(text).map(|token| (token.kind, &text[token.range])).unzip();
    assert_eq!(words.join("|"), "let|é|(|2d6|.|mean|,|1|..|2.5e-3%|)|# \"c|\n|„a“|&&|\"open\\\"");
    assert_eq!(kinds[..9], [Keyword, Name, Open, Dice, Symbol, Name, Symbol, Number, Symbol]);
    assert_eq!(kinds[9..], [Number, Close, Comment, LineEnd, Text, Symbol, Text]);
}

#[test]
fn unfinished_entries() {
    let open =
        ["f(", "board b {\n last: 1", "1 + # why\n", "let x =", "show 1,", "x.", "a and", "a ~= b within"];
    for text in open.into_iter().chain(["let x = if a", "if a then b", "if a {} else", "show 1; [1,"]) {
        assert!(is_unfinished(text), "{text:?}");
    }
    let closed =
        ["", "25%", "x.div", "show within", "\"(\" # (", "if a {}", "[x for x in y if x]", "1;", "show"];
    for text in closed.into_iter().chain(["(1]", ") (", "f(\"a)", "1 &&", "f(if: 1)", &"(".repeat(101)]) {
        assert!(!is_unfinished(text), "{text:?}");
    }
}

#[test]
fn lines_that_continue_a_statement() {
    let lines = ["  .mean", "then 1", "else{", "elsewhere", "..6", "+ 1", " # why", " \n"];
    let (yes, no) = (Some(true), Some(false));
    assert_eq!(lines.map(continues_previous), [yes, yes, yes, no, no, no, None, None]);
}

#[test]
fn places_inside_texts() {
    let written = |literal: &str, inside| {
        let source = source(&format!("show {literal}"));
        let span = span_inside_text(&source, Span::new(SourceId(0), 5..source.text.len()), inside);
        source.slice(span).to_owned()
    };
    assert_eq!(written("\"1n2b\"", 2..4), "2b");
    assert_eq!(written("„é\\t\\\\x“", 2..5), "\\t\\\\x");
    assert_eq!(written("“a\\”b”", 4..5), "b");
    assert_eq!(written("\"ab\"", 1..9), "b");
    assert_eq!(written("(\"ab\")", 0..1), "(\"ab\")");
}
