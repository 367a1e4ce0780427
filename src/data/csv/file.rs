//! Takes the text of a CSV file, and refuses a file that is something else.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::diagnostic::{Code, Diagnostic};
use crate::encoding;
use crate::limits;
use crate::span::SourceId;
use crate::words;

const SAVE_AS_CSV: &str =
    "open it in a spreadsheet, choose \"Save as\" and \"CSV UTF-8\", and read that file";

/// How many bytes are enough to tell an encoding.
const SAMPLE: usize = 1 << 16;

/// On an error the text is a lossy reading, for quoting, and the diagnostic may point into it as the source `id`.
pub(crate) fn decode(name: &str, bytes: Vec<u8>, id: SourceId) -> (String, Option<Diagnostic>) {
    let refuse = |code, problem: &str, help| {
        (String::new(), Some(Diagnostic::new(code, format!("`{name}` is {problem}")).with_help(help)))
    };
    if bytes.len() > limits::SOURCE_BYTES {
        let problem = format!("larger than the limit of {}", words::bytes(limits::SOURCE_BYTES));
        return refuse(Code::LimitSource, &problem, "split it into several files, and `read` each");
    }
    if bytes.is_empty() {
        return refuse(Code::CsvFormat, "empty", "save it again; a table without rows still has its header");
    }
    let unmarked = if Encoding::for_bom(&bytes).is_some() { UTF_8 } else { unmarked_encoding(&bytes) };
    let (mut text, error) = encoding::decode(&bytes, unmarked, id);
    // Old programs end a file with Ctrl-Z, or pad it.
    text.truncate(text.trim_end_matches(['\u{1A}', '\0']).len());
    if text.contains('\0') {
        refuse(Code::CsvFormat, "a workbook or other binary data, not a CSV file", SAVE_AS_CSV)
    } else if error.is_some() && unmarked != UTF_8 {
        refuse(Code::CsvFormat, &format!("not valid {}", unmarked.name()), SAVE_AS_CSV)
    } else if is_json(&text) || is_markup(&text) {
        refuse(Code::CsvFormat, "JSON, XML or a web page, not a CSV file", SAVE_AS_CSV)
    } else {
        (text, error.map(|error| error.with_help(SAVE_AS_CSV)))
    }
}

fn is_json(text: &str) -> bool {
    text.starts_with(['[', '{']) && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

/// Whether it begins with a tag, and ends by closing a root element. Cells may hold tags too.
fn is_markup(text: &str) -> bool {
    let root = text.trim_end().strip_suffix('>').and_then(|rest| rest.rsplit_once("</"));
    text.starts_with('<') && root.is_some_and(|(inside, name)| !inside.contains(&format!("</{name}>")))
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
