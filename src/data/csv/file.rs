//! Takes the text of a CSV file, and refuses a file that is something else.

use encoding_rs::UTF_8;

use crate::data::file;
use crate::diagnostic::{Code, Diagnostic};
use crate::span::SourceId;

const SAVE_AS_CSV: &str =
    "open it in a spreadsheet, choose \"Save as\" and \"CSV UTF-8\", and read that file";

/// The help for a JSON file, to which the caller adds the call.
pub(crate) const READ_AS_JSON: &str = "JSON has a function of its own";

/// On an error the text is a lossy reading, for quoting, and the diagnostic may point into it as the source `id`.
pub(crate) fn decode(name: &str, bytes: Vec<u8>, id: SourceId) -> (String, Option<Diagnostic>) {
    let refuse = |code, problem: &str, help| {
        (String::new(), Some(Diagnostic::new(code, format!("`{name}` is {problem}")).with_help(help)))
    };
    if let Err(error) = file::check_size(name, &bytes) {
        return (String::new(), Some(error));
    }
    if bytes.is_empty() {
        return refuse(Code::CsvFormat, "empty", "save it again; a table without rows still has its header");
    }
    let (text, error, unmarked) = file::text_of(&bytes, id);
    if text.contains('\0') {
        refuse(Code::CsvFormat, "a workbook or other binary data, not a CSV file", SAVE_AS_CSV)
    } else if error.is_some() && unmarked != UTF_8 {
        refuse(Code::CsvFormat, &format!("not valid {}", unmarked.name()), SAVE_AS_CSV)
    } else if is_json(&text) {
        refuse(Code::CsvFormat, "JSON, not a CSV file", READ_AS_JSON)
    } else if is_markup(&text) {
        refuse(Code::CsvFormat, "XML or a web page, not a CSV file", SAVE_AS_CSV)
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
