//! Faults inside one token: a text, a number, or a character that cannot be seen.

use unicode_width::UnicodeWidthChar;

use super::fix::brief;
use super::site::ErrorSite;
use super::unexpected;
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::grammar::{self, Rule};
use crate::syntax::lexer::TokenKind;
use crate::syntax::text;

pub(super) fn bad_text(site: &ErrorSite) -> Option<Diagnostic> {
    let found = Some(site.found).filter(|found| found.kind == TokenKind::Text)?;
    let scanned = text::scan(found.text);
    if let Some(escape) = scanned.bad_escape {
        let written = &found.text[escape.clone()];
        let place = found.start + escape.start..found.start + escape.end;
        let (backslash, doubled) = (place.start..place.start + 1, "\\\\");
        let fix = match written {
            "\\'" => format!("an apostrophe needs none: {}", site.fixed(backslash, "")),
            _ if matches!(site.previous.text, "to" | "use") || site.earlier.text == "read" => {
                let path = brief(&found.text.replace("\\\\", "/").replace('\\', "/"));
                format!("separate folders with `/`: {}", site.fixed(found.range(), &path))
            }
            _ => format!("for a backslash write {}", site.fixed(backslash, doubled)),
        };
        let error =
            unexpected(format!("`{written}` is not an escape")).label(site.span(place), "unknown escape");
        return Some(error.with_help(format!("the escapes are `\\\"`, `\\\\`, `\\n` and `\\t`; {fix}")));
    }
    if scanned.closed {
        return None;
    }
    let opening = found.text.chars().next()?;
    let inside = found.start + opening.len_utf8();
    let closing = text::closing_quotes(opening)[0].to_string();
    let other_quote = found.text.char_indices().skip(1).find(|(_, character)| "\"“”„".contains(*character));
    let help = match other_quote {
        Some((at, _)) if found.text[..at].ends_with('\\') => {
            let fixed = site.fixed(found.start + at..found.start + at, "\\");
            format!("`\\\"` is a quote inside the text; to end it with a backslash write {fixed}")
        }
        Some((at, quote)) => {
            let place = found.start + at..found.start + at + quote.len_utf8();
            format!("close it with the same kind of quote: {}", site.fixed(place, &closing))
        }
        None => {
            let end = found.start + found.text.trim_end_matches([' ', ',', ')', ']', '}']).len();
            format!("close it on the same line: {}", site.fixed(end..end, &closing))
        }
    };
    let error = Diagnostic::new(Code::SyntaxUnclosed, "this text is never closed");
    Some(error.label(site.span(found.start..inside), "it begins here").with_help(help))
}

pub(super) fn bad_number(site: &ErrorSite) -> Option<Diagnostic> {
    let found = site.found;
    if site.expects(Rule::name) && !site.expects_value() {
        return None;
    }
    // In `1.2.3` and `1e`, the grammar takes a part for a number and fails after it.
    if found.kind != TokenKind::Number || grammar::matches(Rule::number, found.text) {
        return bare_point(site);
    }
    let written = brief(found.text);
    let letters = found.text.find(char::is_alphabetic).unwrap_or(found.text.len());
    let (digits, unit) = found.text.split_at(letters);
    let lower = found.text.to_lowercase();
    let instead = |replacement: &str| site.fixed(found.range(), &brief(replacement));
    let help = if grammar::matches(Rule::dice, &lower) {
        format!("dice have a small `d`: {}", instead(&lower))
    } else if lower.starts_with("0x") || lower.starts_with("0b") {
        "numbers are written in decimal, as in `255`".into()
    } else if grammar::matches(Rule::number, digits)
        && grammar::matches(Rule::name, unit)
        && !matches!(unit, "e" | "d")
    {
        format!("to multiply, write {}", instead(&format!("{digits} * {unit}")))
    } else {
        "numbers look like `42`, `1_000`, `0.25`, `25%` or `1e-9`, and dice like `2d6`".into()
    };
    let error = unexpected(format!("`{written}` is not a number"));
    Some(error.label(site.span(found.range()), "not a number").with_help(help))
}

/// `.5` and `5.`
fn bare_point(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, previous, earlier, .. } = *site;
    let is_number = |kind| kind == TokenKind::Number;
    let leading = [(found, site.after(found)), (previous, found)]
        .into_iter()
        .find(|(point, digits)| point.text == "." && point.touches(*digits) && is_number(digits.kind));
    if let Some((point, digits)) = leading {
        let (place, written) = (point.start..digits.end(), brief(digits.text));
        if point.start == previous.start && earlier.ends_value() && earlier.touches(point) {
            return Some(site.replace(
                place,
                "a position goes in `[ ]`",
                "not a name",
                &format!("[{written}]"),
            ));
        }
        let message = "a number needs a digit before its point";
        return Some(site.replace(place, message, "begins with a point", &format!("0.{written}")));
    }
    (previous.text == "." && is_number(earlier.kind) && earlier.touches(previous)).then(|| {
        site.replace(previous.range(), "a number needs a digit after its point", "nothing follows", ".0")
    })
}

pub(super) fn invisible_character(site: &ErrorSite) -> Option<Diagnostic> {
    let character = site.found.text.chars().next().filter(|_| site.found.kind == TokenKind::Symbol)?;
    if !character.is_whitespace() && character.width().is_some_and(|width| width > 0) {
        return None;
    }
    let name = match character {
        '\u{200B}' => ", a zero-width space,",
        '\u{FEFF}' => ", a byte order mark,",
        '\u{AD}' => ", a soft hyphen,",
        '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => {
            ", a mark of direction,"
        }
        _ => "",
    };
    let message = format!("the invisible character U+{:04X}{name} cannot stand here", u32::from(character));
    let error = unexpected(message).label(site.span(site.found.range()), "it is here");
    Some(error.with_help("delete it, or type the line again; such characters come with pasted text"))
}
