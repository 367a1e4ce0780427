//! Turns the bytes of a file, however it was saved, into text with `\n` line ends.

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::span::{SourceId, Span};
use crate::words;

/// On a fault the text is a lossy reading, for quoting, and the diagnostic points into it at `id`.
pub(crate) fn decode(name: &str, bytes: Vec<u8>, id: SourceId) -> (String, Option<Diagnostic>) {
    if bytes.len() > limits::SOURCE_BYTES {
        let message = format!("`{name}` is larger than the limit of {}", words::bytes(limits::SOURCE_BYTES));
        let error = Diagnostic::new(Code::LimitSource, message)
            .with_help("split it into several files, and bring them together with `use \"part.game\"`");
        return (String::new(), Some(error));
    }
    let (text, fault) = match bytes.as_slice() {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => return unreadable(id, "UTF-32"),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=127, 0, _, 0, ..] | [0, 1..=127, 0, _, ..] => {
            return unreadable(id, "UTF-16 without a byte order mark");
        }
        _ => utf8(bytes),
    };
    let Some(Fault { at, encoding }) = fault else { return (unify_line_ends(text), None) };

    let before = unify_line_ends(text[..at].into());
    let line = before.matches('\n').count() + 1;
    let span = Span::new(id, before.len()..before.len() + char::REPLACEMENT_CHARACTER.len_utf8());
    let error = Diagnostic::new(Code::SyntaxEncoding, format!("line {line} is not valid {encoding}"))
        .label(span, "this character cannot be read")
        .with_help(SAVE_AS_UTF8);
    (unify_line_ends(text), Some(error))
}

const SAVE_AS_UTF8: &str =
    "save the file as UTF-8; most editors offer that under \"Save as\" or \"Encoding\"";

/// Where the first replacement character stands in a lossy reading.
struct Fault {
    at: usize,
    encoding: &'static str,
}

fn unreadable(id: SourceId, encoding: &str) -> (String, Option<Diagnostic>) {
    let text = char::REPLACEMENT_CHARACTER.to_string();
    let error =
        Diagnostic::new(Code::SyntaxEncoding, format!("line 1 is not UTF-8, but looks like {encoding}"))
            .label(Span::new(id, 0..text.len()), "this cannot be read")
            .with_help(SAVE_AS_UTF8);
    (text, Some(error))
}

fn utf8(mut bytes: Vec<u8>) -> (String, Option<Fault>) {
    if bytes.starts_with(b"\xEF\xBB\xBF") {
        bytes.drain(..3);
    }
    match String::from_utf8(bytes) {
        Ok(text) => (text, None),
        Err(error) => {
            let fault = Fault { at: error.utf8_error().valid_up_to(), encoding: "UTF-8" };
            (String::from_utf8_lossy(error.as_bytes()).into_owned(), Some(fault))
        }
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, Option<Fault>) {
    let (pairs, odd_byte) = bytes.as_chunks();
    let characters = char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok);
    let mut text = String::with_capacity(pairs.len());
    let mut fault = None;
    for character in characters.chain(odd_byte.iter().map(|_| None)) {
        if character.is_none() {
            fault.get_or_insert(Fault { at: text.len(), encoding: "UTF-16" });
        }
        text.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
    }
    (text, fault)
}

pub(crate) fn unify_line_ends(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}
