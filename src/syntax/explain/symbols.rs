//! Comments, quotes, operators and commas as other languages write them.

use unicode_normalization::UnicodeNormalization;

use super::fix::{brief, spaced};
use super::site::{ErrorSite, Lexeme};
use super::{misplaced, unexpected};
use crate::diagnostic::Diagnostic;
use crate::syntax::grammar::Rule;
use crate::syntax::lexer::TokenKind;
use crate::syntax::operators::is_operator;

/// Other spellings of our operators, each with ours.
const OPERATORS: &[(&[&str], &str)] = &[
    (&["&&", "&"], "and"),
    (&["||", "|"], "or"),
    (&["**"], "^"),
    (&["%"], "mod"),
    (&["=", "===", "is"], "=="),
    (&["<>", "!==", "/=", "≠"], "!="),
    (&["=<", "≤"], "<="),
    (&["≥"], ">="),
    (&["≈", "~"], "~="),
    (&["=>", "⇒", "⟶"], "->"),
    (&["...", "..=", "…", "to"], ".."),
    (&["×", "·", "∗"], "*"),
    (&["÷"], "/"),
    (&["++"], "+"),
    (&["–", "—", "‐", "‑"], "-"),
];

pub(super) fn foreign_comment(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, head, text, .. } = *site;
    let message = "a comment begins with `#`";
    if found.text == "//" {
        let rest: Vec<Lexeme> = site.words_from(found.end()).take(2).collect();
        let divides = matches!(rest[..], [by, ..] if by.kind == TokenKind::Number)
            && rest.get(1).is_none_or(|word| word.kind != TokenKind::Name);
        if divides && site.previous.ends_value() && !site.line_broke() {
            return Some(respell(site, found, "div"));
        }
        let mut help = format!("write {}", site.fixed(found.range(), "#"));
        if site.previous.ends_value() && !site.line_broke() {
            help += ", or `div` to divide and round down";
        }
        return Some(unexpected(message).label(site.span(found.range()), "not a comment").with_help(help));
    }
    if found.text == "/*" {
        let rest = text[found.end()..].trim_start_matches('*').trim_start();
        let line = rest.lines().next().unwrap_or_default();
        let comment = brief(line.split_once("*/").map_or(line, |(comment, _)| comment).trim_end());
        let help =
            format!("begin each line of it with `#`, which runs to the end of the line: `# {comment}`");
        return Some(unexpected(message).label(site.span(found.range()), "not a comment").with_help(help));
    }
    (site.in_statement() && text[head.start..].starts_with("-- "))
        .then(|| site.replace(head.start..head.start + 2, message, "not a comment", "#"))
}

pub(super) fn foreign_quotes(site: &ErrorSite) -> Option<Diagnostic> {
    const QUOTES: [char; 7] = ['\'', '`', '‘', '’', '‚', '«', '»'];
    let found = Some(site.found).filter(|found| found.text.starts_with(QUOTES))?;
    let line = site.text[found.end()..].lines().next().unwrap_or_default();
    let (length, closing) = line.char_indices().find(|(_, character)| QUOTES.contains(character))?;
    let place = found.start..found.end() + length + closing.len_utf8();
    let replacement = format!("\"{}\"", brief(&line[..length]).replace('"', "\\\""));
    Some(site.replace(place, "a text goes in double quotes", "not a text", &replacement))
}

pub(super) fn foreign_operator(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, previous, .. } = *site;
    let next = site.after(found);
    if previous.text.ends_with('%') && previous.touches(found) && found.begins_value() {
        return Some(respell(site, Lexeme { text: "%", start: found.start - 1, ..found }, "mod"));
    }
    if found.text == "%" && previous.kind == TokenKind::Number && !next.begins_value() {
        let message = "a percent sign touches its number";
        return Some(site.replace(previous.end()..found.end(), message, "apart from the number", "%"));
    }
    if site.expects_value() {
        match found.text {
            "!" | "¬" => return Some(respell(site, found, "not")),
            "+" if !site.expects(Rule::bare_expression) => {
                return Some(site.replace(found.range(), "a value cannot begin with `+`", "not needed", ""));
            }
            "–" | "—" | "‐" | "‑" => return Some(respell(site, found, "-")),
            _ => {}
        }
    }
    // Full-width and other look-alike forms of ASCII.
    let plain: String = found.text.nfkc().take(2).collect();
    if found.kind == TokenKind::Symbol && plain != found.text && plain.len() == 1 {
        let is_raised = "⁰¹²³⁴⁵⁶⁷⁸⁹".contains(found.text);
        return Some(respell(site, found, &if is_raised { format!("^{plain}") } else { plain }));
    }
    let is_prose = found.kind == TokenKind::Name && site.in_statement() && site.head.start == previous.start;
    // The grammar fails in the middle of `**`, where it wants a value.
    if !previous.ends_value() || site.line_broke() && !site.in_commas() || is_prose {
        return None;
    }
    let lower = found.text.to_lowercase();
    if lower != found.text && is_operator(&lower) {
        return Some(respell(site, found, &lower));
    }
    let (_, ours) = OPERATORS.iter().find(|(theirs, _)| theirs.contains(&found.text))?;
    Some(respell(site, found, ours))
}

fn respell(site: &ErrorSite, theirs: Lexeme, ours: &str) -> Diagnostic {
    let message = match theirs.text {
        "=" => "a comparison is written `==`".into(),
        "%" => "a remainder is written `mod`; `%` is for percentages such as `25%`".into(),
        other => format!("`{other}` is written `{ours}`"),
    };
    let is_word = ours.starts_with(char::is_alphabetic);
    let replacement = if is_word { spaced(site.text, &theirs.range(), ours) } else { ours.into() };
    site.replace(theirs.range(), &message, &format!("use `{ours}`"), &replacement)
}

/// `a ? b : c`, `b if a else c` and `a not in b`.
pub(super) fn foreign_phrase(site: &ErrorSite) -> Option<Diagnostic> {
    let found = Some(site.found).filter(|_| site.follows_value())?;
    let (message, help) = match found.text {
        "?" => ("a choice is written with `if`", "write `if condition then a else b`"),
        "if" if site.innermost().is_some_and(|bracket| bracket.open.text == "[") => (
            "this `if` follows a value",
            "to choose, write `if condition then a else b`; to filter, `[x for x in xs if condition]`",
        ),
        "if" => ("this `if` follows a value", "the condition comes first: `if condition then a else b`"),
        "for" if site.innermost().is_some_and(|call| site.text[..call.open.start].ends_with(".chance")) => (
            "the query `chance` takes one outcome",
            "for a condition, call the function: `chance(x > 4 for x in d6)`",
        ),
        "for" if let Some(help) = bracketed(site) => {
            return misplaced(
                site,
                found,
                "only `die` and `chance` take a `for` without square brackets",
                help,
            );
        }
        "for" => {
            ("this `for` follows a value", "to make a list, write `[value for x in xs]`, with one value")
        }
        "not" if site.after(found).text == "in" => {
            ("`not` goes before the whole comparison", "write `not (item in list)`")
        }
        _ => return None,
    };
    misplaced(site, found, message, help)
}

/// For `f(x for x in xs)`, the line with square brackets round that argument.
fn bracketed(site: &ErrorSite) -> Option<String> {
    let call = site.innermost().filter(|call| call.open.text == "(" && call.lead.kind == TokenKind::Name)?;
    if site.after(call.open).start != site.head.start || site.after(site.head).text == ":" {
        return None;
    }
    let mut depth = 0;
    let end = site.words_from(site.found.start).find(|word| {
        depth += i32::from(word.kind == TokenKind::Open) - i32::from(word.kind == TokenKind::Close);
        depth < 0 || depth == 0 && word.text == ","
    })?;
    let place = call.open.end()..end.start;
    let inside = &site.text[place.clone()];
    let inside = if inside.len() > 80 || inside.contains('\n') { "… for …" } else { inside };
    Some(format!("make a list of it: {}", site.fixed(place, &format!("[{inside}]"))))
}

/// A comma where only one value may stand.
pub(super) fn comma(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, previous, earlier, .. } = *site;
    let (before, comma, after) = match (found.text, previous.text) {
        (",", ",") => return Some(site.replace(found.range(), "two commas in a row", "one too many", "")),
        (",", _) if previous.ends_value() => (previous, found, site.after(found)),
        // In `( )`, `[ ]` and `{ }` the grammar reads past the comma, which might have been the last.
        (_, ",") if found.begins_value() && site.expects(Rule::key) && !site.in_commas() => {
            Some((earlier, previous, found)).filter(|_| site.after(found).text != ":")?
        }
        _ => return None,
    };
    let error = |message: &str, help: String| {
        Some(unexpected(message).label(site.span(comma.range()), "no comma may stand here").with_help(help))
    };
    let bracket = site.innermost().filter(|_| site.in_commas());
    if let Some(bracket) = bracket.filter(|bracket| bracket.open.text == "[") {
        if !bracket.lead.ends_value() {
            return error(
                "a list that is made with `for` has no commas",
                "join lists with `+`: `[x for x in xs] + [1]`".into(),
            );
        }
        let end = bracket.lead.end();
        let help = format!("if these are two items, put a comma between them: {}", site.fixed(end..end, ","));
        return error("`[ ]` after a value picks one position", help);
    }
    if bracket.is_some_and(|bracket| {
        matches!(bracket.lead.text, "die" | "chance")
            && site.text[bracket.open.start..comma.start].contains("for ")
    }) {
        let help = "give each roll its own `for`, as in `die(a + b for a in d6 for b in d8)`";
        return error("rolls are not separated by commas", help.into());
    }
    let is_number = |word: Lexeme| word.kind == TokenKind::Number;
    if is_number(before) && is_number(after) && before.touches(comma) && comma.touches(after) {
        let mut help = format!("write {}", site.fixed(comma.range(), "."));
        if after.text.len() == 3 && before.text != "0" {
            help += &format!(", or {} for thousands", site.fixed(comma.range(), "_"));
        }
        return error("a number has a decimal point, not a comma", help);
    }
    if bracket.is_some_and(|bracket| bracket.lead.text == "show") {
        return error("`show` takes no parentheses", "leave them out, as in `show a, b`".into());
    }
    let example = format!("[… {}, {} …]", brief(before.text), brief(after.text));
    let help = match after.begins_value() {
        true => format!("several values go in a list, in square brackets: `{example}`"),
        false => format!("write {}", site.fixed(comma.range(), if after.ends_line() { "" } else { ";" })),
    };
    error("only one value may stand here", help)
}
