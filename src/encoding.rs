//! Turns the bytes of a file into text with `\n` line ends.

use encoding_rs::Encoding;

use crate::diagnostic::{Code, Diagnostic};
use crate::span::{SourceId, Span};

/// Reads `bytes` as their byte order mark says, or else as `unmarked`.
///
/// On an error the text is a lossy reading, for quoting, and the diagnostic points into it as the source `id`.
pub(crate) fn decode(
    bytes: &[u8],
    unmarked: &'static Encoding,
    id: SourceId,
) -> (String, Option<Diagnostic>) {
    let (text, encoding, malformed) = unmarked.decode(bytes);
    let error = |message: String, at: usize, label| {
        let span = Span::new(id, at..at + char::REPLACEMENT_CHARACTER.len_utf8());
        let help = "save the file as UTF-8; most editors offer that under \"Save as\" or \"Encoding\"";
        Some(Diagnostic::new(Code::SyntaxEncoding, message).label(span, label).with_help(help))
    };
    // Text in a wider encoding can be well-formed in this one, with a zero beside each letter.
    if text.chars().take(4).filter(|character| *character == '\0').count() > 1 {
        let message = "line 1 is not UTF-8, but looks like UTF-32, or UTF-16 without a byte order mark";
        return (char::REPLACEMENT_CHARACTER.into(), error(message.into(), 0, "this cannot be read"));
    }
    let text = unify_line_ends(text.into_owned());
    if !malformed {
        return (text, None);
    }
    // Without replacement, the decoder stops at the first malformed sequence.
    let mut valid = String::with_capacity(3 * bytes.len() + 4);
    let _ = unmarked.new_decoder().decode_to_string_without_replacement(bytes, &mut valid, true);
    let valid = unify_line_ends(valid);
    let message = format!("line {} is not valid {}", valid.matches('\n').count() + 1, encoding.name());
    (text, error(message, valid.len(), "this character cannot be read"))
}

pub(crate) fn unify_line_ends(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}
