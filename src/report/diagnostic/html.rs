//! A diagnostic as HTML, whose lines wrap on a phone.

use super::place::SourceLabel;
use super::{printable, quoted_places};
use crate::diagnostic::Diagnostic;
use crate::report::html::{escape, prose};
use crate::source::line_at;
use crate::words;

/// The most characters before a marked place, in it, and after it.
const QUOTED: usize = 100;

impl Diagnostic {
    pub(crate) fn html(&self) -> String {
        let (code, message) = (self.code(), prose(&printable(self.message())));
        let places = String::from_iter(quoted_places(self).iter().map(place));
        let help = self.help().map(|help| format!("<p class=\"help\">{}</p>\n", prose(&printable(help))));
        let heading = format!("<p class=\"message\">{message} <small>{code}</small></p>");
        format!("<div class=\"diagnostic\">\n{heading}\n{places}{}</div>\n", help.unwrap_or_default())
    }
}

/// The line on which it starts.
fn place(place: &SourceLabel) -> String {
    let (text, start) = (&place.source.text, place.range.start);
    let line = line_at(text, start);
    let (before, end) = (text[line.start..start].trim_start(), place.range.end.min(line.end));
    let before = match before.char_indices().nth_back(QUOTED) {
        Some((at, _)) => format!("…{}", &before[at..]),
        None => before.into(),
    };
    let [marked, after] = [start..end, end..line.end].map(|range| escape(&words::cut(&text[range], QUOTED)));
    // A page is shared, and its author's folders are no concern of its readers.
    let file = place.source.name.rsplit(['/', '\\']).next().unwrap_or_default();
    let (file, line) = (escape(file), place.start().line);
    let (before, label) = (escape(&before), prose(&place.text));
    format!(
        "<pre>{before}<mark>{marked}</mark>{after}</pre>\n<p class=\"place\">{file}, line {line}: {label}</p>\n"
    )
}
