//! Takes the text of a file of data, in whatever encoding it was saved.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::encoding;
use crate::limits;
use crate::span::SourceId;
use crate::words;

/// How many bytes are enough to tell an encoding.
const SAMPLE: usize = 1 << 16;

pub(crate) fn check_size(name: &str, bytes: &[u8]) -> Result<()> {
    if bytes.len() <= limits::SOURCE_BYTES {
        return Ok(());
    }
    let message = format!("`{name}` is larger than the limit of {}", words::bytes(limits::SOURCE_BYTES));
    Err(Diagnostic::new(Code::LimitSource, message).with_help("split it into several files, and read each"))
}

/// As `encoding::decode`, with the encoding that was guessed: UTF-8 if the file has a byte order mark.
pub(crate) fn text_of(bytes: &[u8], id: SourceId) -> (String, Option<Diagnostic>, &'static Encoding) {
    let unmarked = if Encoding::for_bom(bytes).is_some() { UTF_8 } else { unmarked_encoding(bytes) };
    let (mut text, error) = encoding::decode(bytes, unmarked, id);
    // Old programs end a file with Ctrl-Z, or pad it.
    text.truncate(text.trim_end_matches(['\u{1A}', '\0']).len());
    (text, error, unmarked)
}

/// Spreadsheets write UTF-16 and code pages without a byte order mark, too.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    // In UTF-16 every digit, separator and line end has a zero byte on the same side.
    let (pairs, _) = bytes[..bytes.len().min(SAMPLE)].as_chunks::<2>();
    let zeros = |side: usize| pairs.iter().filter(|pair| pair[side] == 0 && pair[1 - side] != 0).count();
    let (mut valid, mut invalid) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        valid += chunk.valid().chars().filter(|character| !character.is_ascii()).count();
        invalid += chunk.invalid().len();
    }
    match (zeros(0), zeros(1)) {
        (even, odd) if odd > 4 * even + pairs.len() / 10 => UTF_16LE,
        (even, odd) if even > 4 * odd + pairs.len() / 10 => UTF_16BE,
        // A code page would garble UTF-8 that is only damaged.
        _ if valid >= invalid => UTF_8,
        _ => {
            let sample = &bytes[..bytes.len().min(Encoding::utf8_valid_up_to(bytes) + SAMPLE)];
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(sample, sample.len() == bytes.len());
            detector.guess(None, Utf8Detection::Deny)
        }
    }
}
