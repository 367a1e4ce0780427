//! Reads dice as role-playing games and dice calculators write them, so that a help can show them in this language.

use std::ops::Range;

use super::lexer::{Lexer, TokenKind};
use crate::words;

/// What a word such as `4d6kh3`, `4dF`, `nd6` or `d6!` means, with a remark if it may mean something else too.
pub(crate) fn dice_word(word: &str) -> Option<(String, &'static str)> {
    let mut splits = word.match_indices('d').filter(|_| word.len() <= 40);
    let meant = splits.find_map(|(at, _)| dice(&word[..at], &word[at + 1..]))?;
    // Programs differ on how often a plain `r` rolls again.
    let is_unclear = meant.contains(".reroll") && !word.contains("ro") && !word.contains("rr");
    Some((
        meant,
        if is_unclear { "; that rolls again once, and `times: infinity` as often as it takes" } else { "" },
    ))
}

/// From the text on each side of the `d`.
fn dice(count: &str, rest: &str) -> Option<String> {
    let is_letter = |text: &str| text.chars().count() == 1 && text.starts_with(char::is_alphabetic);
    let is_plain = leading_digits(count).1.is_empty();
    if !is_plain && !is_letter(count) && plain_dice(count).is_none() {
        return None;
    }
    let (die, modifiers) = match leading_digits(rest) {
        // Without a count, `df` is more likely a name.
        ("", _) if is_plain && (rest.starts_with('F') || rest.starts_with('f') && !count.is_empty()) => {
            ("die([-1, 0, 1])".into(), &rest[1..])
        }
        ("", _) if is_plain && !count.is_empty() && is_letter(rest) => (format!("d({rest})"), ""),
        ("", _) => return None,
        (sides, modifiers) => (format!("d{sides}"), modifiers),
    };
    let pool = match count {
        "" => die,
        _ if is_plain && !die.ends_with(')') => format!("{count}{die}"),
        _ => format!("pool({count}, {die})"),
    };
    modified(pool, if count.is_empty() { "1" } else { count }, modifiers)
}

/// `pool`, which has `count` members, with a query for each of its `modifiers`.
fn modified(pool: String, count: &str, modifiers: &str) -> Option<String> {
    if let Some(rest) = modifiers.strip_prefix('!') {
        return modified(pool + ".explode", count, rest.trim_start_matches('!'));
    }
    let (letters, rest) =
        modifiers.split_at(modifiers.find(|it: char| !it.is_alphabetic()).unwrap_or(modifiers.len()));
    let (number, rest) = leading_digits(rest);
    let given = Some(number).filter(|number| !number.is_empty());
    let query = match letters {
        "" => return modifiers.is_empty().then_some(pool),
        "r" | "ro" => return modified(format!("{pool}.reroll({})", given?), count, rest),
        "rr" => return modified(format!("{pool}.reroll({}, times: infinity)", given?), count, rest),
        "k" | "kh" => keeping("highest", given),
        "kl" => keeping("lowest", given),
        "d" | "dl" => keeping("highest", Some(&left_after(count, given)?)),
        "dh" => keeping("lowest", Some(&left_after(count, given)?)),
        _ => return None,
    };
    rest.is_empty().then(|| pool + &query)
}

/// The query that keeps so many dice at one `end`, which is `highest` or `lowest`.
pub(crate) fn keeping(end: &str, kept: Option<&str>) -> String {
    kept.filter(|kept| *kept != "1").map_or(format!(".{end}"), |kept| format!(".{end}({kept})"))
}

/// How many of `count` dice are left when some are `dropped`, by default one. `None` if that is known to be none.
pub(crate) fn left_after(count: &str, dropped: Option<&str>) -> Option<String> {
    let dropped = dropped.unwrap_or("1");
    match (count.parse::<u64>(), dropped.parse::<u64>()) {
        (Ok(count), Ok(dropped)) => (count > dropped).then(|| (count - dropped).to_string()),
        _ => plain_dice(count).is_none().then(|| format!("{count} - {}", enclosed(dropped))),
    }
}

/// The count, which may be empty, and the sides of dice such as `2d6`.
pub(crate) fn plain_dice(text: &str) -> Option<(&str, &str)> {
    let (count, rest) = leading_digits(text);
    let (sides, rest) = leading_digits(rest.strip_prefix('d')?);
    (!sides.is_empty() && rest.is_empty()).then_some((count, sides))
}

fn leading_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// `expression`, in parentheses if it needs them before a dot or an operator.
pub(crate) fn enclosed(expression: &str) -> String {
    let mut depth = 0;
    let is_loose = expression.chars().any(|character| {
        depth += i32::from("([{".contains(character)) - i32::from(")]}".contains(character));
        depth == 0 && " +-*/^".contains(character)
    });
    if is_loose { format!("({expression})") } else { expression.into() }
}

/// `expression` without the parentheses round the whole of it.
pub(crate) fn bare(expression: &str) -> &str {
    match items_in_brackets(expression, 0).as_deref() {
        Some([item]) if expression.starts_with('(') && item.end + 1 == expression.len() => {
            expression[item.clone()].trim()
        }
        _ => expression,
    }
}

/// Where the items lie in the brackets that open at the byte `open` of `text`, if those close soon and on that line.
pub(crate) fn items_in_brackets(text: &str, open: usize) -> Option<Vec<Range<usize>>> {
    let text = Some(&text[..text.floor_char_boundary(open + 120)])
        .filter(|it| it[open..].starts_with(['(', '[', '{']))?;
    let (mut items, mut start, mut depth) = (vec![], open + 1, 0);
    for token in Lexer::new(text, open).take_while(|token| token.kind != TokenKind::LineEnd) {
        depth += i32::from(token.kind == TokenKind::Open) - i32::from(token.kind == TokenKind::Close);
        if depth == 0 || depth == 1 && &text[token.range.clone()] == "," {
            items.extend(Some(start..token.range.start).filter(|item| !text[item.clone()].trim().is_empty()));
            start = token.range.end;
        }
        if depth == 0 {
            return Some(items);
        }
    }
    None
}

/// For the byte `at` of `text`, in a call such as `d6.map(x => 2 * x)`: where that call lies, and what it means.
pub(crate) fn mapped_dice(
    text: &str,
    at: usize,
    names_dice: impl Fn(&str) -> bool,
) -> Option<(Range<usize>, String)> {
    let near = text.ceil_char_boundary(at.saturating_sub(80));
    let (dot, method) = ["map", "filter"]
        .into_iter()
        .filter_map(|method| Some((near + text[near..at].rfind(&format!(".{method}("))?, method)))
        .max()?;
    let start = text[..dot].trim_end_matches(|it: char| it.is_alphanumeric() || it == '_').len();
    if plain_dice(&text[start..dot]).is_none() && !names_dice(&text[start..dot]) {
        return None;
    }
    let items = items_in_brackets(text, dot + 1 + method.len())?;
    let [lambda] = &items[..] else { return None };
    let written = text[lambda.clone()].trim().trim_start_matches("lambda ").trim_start_matches(['|', '(']);
    let (name, body) = written.split_at(written.find(|it: char| !it.is_alphanumeric() && it != '_')?);
    let body = body.trim_start_matches([')', ' ']);
    let body = ["=>", "->", ":", "|"].into_iter().find_map(|arrow| body.strip_prefix(arrow))?.trim();
    let dice = words::excerpt(&text[start..dot]);
    let meant = match method {
        "map" => format!("die({body} for {name} in {dice})"),
        _ => format!("die({name} for {name} in {dice} if {body})"),
    };
    (at <= lambda.end).then_some((start..lambda.end + 1, meant))
}
