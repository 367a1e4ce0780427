//! Turns the bytes of a CSV file into text, whichever encoding a spreadsheet chose.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::span::SourceId;
use crate::syntax;
use crate::words;

const SAVE_AS_CSV: &str =
    "open it in a spreadsheet, choose \"Save as\" and \"CSV UTF-8\", and read that file";

/// How many bytes are enough to tell an encoding.
const SAMPLE: usize = 1 << 16;

/// On a fault the text is a lossy reading, for quoting, and the diagnostic may point into it at `id`.
pub(crate) fn decode(name: &str, bytes: Vec<u8>, id: SourceId) -> (String, Option<Diagnostic>) {
    let refuse = |code, problem: String, help| {
        (String::new(), Some(Diagnostic::new(code, format!("`{name}` is {problem}")).with_help(help)))
    };
    if bytes.len() > limits::SOURCE_BYTES {
        let problem = format!("larger than the limit of {}", words::bytes(limits::SOURCE_BYTES));
        return refuse(Code::LimitSource, problem, "split it into several files, and `read` each");
    }
    if bytes.is_empty() {
        return refuse(
            Code::CsvFormat,
            "empty".into(),
            "save it again; a table without rows still has its header",
        );
    }
    if let Some(format) = other_format(&bytes) {
        return refuse(Code::CsvFormat, format!("{format}, not a CSV file"), SAVE_AS_CSV);
    }
    let mut text = match legacy_encoding(&bytes) {
        Some(encoding) => {
            let (text, damaged) = encoding.decode_without_bom_handling(&bytes);
            if damaged {
                return refuse(Code::CsvFormat, format!("not valid {}", encoding.name()), SAVE_AS_CSV);
            }
            syntax::decode::unify_line_ends(text.into_owned())
        }
        None => match syntax::decode(name, bytes, id) {
            (text, None) => text,
            (text, Some(fault)) => return (text, Some(fault.with_help(SAVE_AS_CSV))),
        },
    };
    // Old programs end a file with Ctrl-Z, or pad it.
    text.truncate(text.trim_end_matches(['\u{1A}', '\0']).len());
    if text.contains('\0') {
        return refuse(Code::CsvFormat, "binary data, not a CSV file".into(), SAVE_AS_CSV);
    }
    (text, None)
}

fn other_format(bytes: &[u8]) -> Option<&'static str> {
    const SIGNATURES: &[(&[u8], &str)] = &[
        (b"PK\x03\x04", "a workbook (.xlsx, .ods) or a zip archive"),
        (b"\xD0\xCF\x11\xE0", "an .xls workbook"),
        (b"\x1F\x8B", "a gzip archive"),
        (b"%PDF-", "a PDF document"),
        (b"{\\rtf", "a rich text document"),
        (b"<?xml", "an XML document"),
        (b"<!DOCTYPE", "a web page"),
        (b"<!doctype", "a web page"),
        (b"<html", "a web page"),
        (b"```", "Markdown"),
        (b"[{", "JSON"),
        (b"{\"", "JSON"),
        (b"[\n", "JSON"),
        (b"{\n", "JSON"),
    ];
    SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)).map(|(_, format)| *format)
}

/// The encoding, unless it is one that a script may have too.
fn legacy_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    if Encoding::for_bom(bytes).is_some() || bytes.starts_with(b"\0\0\xFE\xFF") {
        return None;
    }
    // In UTF-16 every digit, separator and line end has a zero byte on the same side.
    let (pairs, _) = bytes[..bytes.len().min(SAMPLE)].as_chunks::<2>();
    let zeros = |side: usize| pairs.iter().filter(|pair| pair[side] == 0 && pair[1 - side] != 0).count();
    match (zeros(0), zeros(1)) {
        (first, second) if second > 4 * first + pairs.len() / 10 => return Some(encoding_rs::UTF_16LE),
        (first, second) if first > 4 * second + pairs.len() / 10 => return Some(encoding_rs::UTF_16BE),
        _ => {}
    }
    let first_bad = std::str::from_utf8(bytes).err()?.valid_up_to();
    let (mut good, mut bad) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        good += chunk.valid().chars().filter(|character| !character.is_ascii()).count();
        bad += chunk.invalid().len();
    }
    if good >= bad {
        // Damaged UTF-8, which a code page would garble.
        return None;
    }
    let sample = &bytes[first_bad.saturating_sub(SAMPLE)..bytes.len().min(first_bad + SAMPLE)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    Some(detector.guess(None, Utf8Detection::Deny))
}
