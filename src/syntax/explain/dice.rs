//! Dice as AnyDice and role-playing games write them.

use std::ops::Range;

use super::fix::brief;
use super::site::{ErrorSite, Lexeme};
use super::{misplaced, unexpected};
use crate::diagnostic::Diagnostic;
use crate::syntax::lexer::TokenKind;
use crate::syntax::notation;

const ASK_THE_POOL: &str = "ask the dice, as in `4d6.highest(3)`, `2d6.reroll([1, 2])` or `d6.explode(5..6)`";

pub(super) fn mistake(site: &ErrorSite) -> Option<Diagnostic> {
    if site.line_broke() {
        return None;
    }
    [
        by_position,
        listed_faces,
        compared_faces,
        roll_and_keep,
        in_one_word,
        in_brackets,
        worked_out_count,
        mapped,
        misspelt,
    ]
    .iter()
    .find_map(|guess| guess(site))
}

/// An error at `place`, which is `meant` as some dice. The help also puts `show` for AnyDice's `output`.
fn rewritten(site: &ErrorSite, place: Range<usize>, message: &str, meant: &str, remark: &str) -> Diagnostic {
    let fixed = match site.text[..place.start].strip_suffix("output ") {
        Some(before) if before.rsplit('\n').next().is_some_and(|line| line.trim().is_empty()) => {
            let named = site.words_from(place.end).next().filter(|word| word.text == "named");
            match named.map(|named| site.after(named)).filter(|title| title.kind == TokenKind::Text) {
                Some(title) => {
                    site.fixed(before.len()..title.end(), &format!("show {}, {meant}", brief(title.text)))
                }
                None => site.fixed(before.len()..place.end, &format!("show {meant}")),
            }
        }
        _ => site.fixed(place.clone(), meant),
    };
    unexpected(message)
        .label(site.span(place), "written otherwise here")
        .with_help(format!("write {fixed}{remark}"))
}

/// `2@4d6`
fn by_position(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, previous, .. } = *site;
    let dice = site.after(found);
    let (count, _) = dice.text.split_once('d').filter(|_| found.text == "@" && previous.ends_value())?;
    let (count, message) = (count.parse::<u32>().ok()?, "a die is picked by keeping dice at each end");
    let is_plain = dice.kind == TokenKind::Dice && site.after(dice).text != ".";
    let query = match previous.text.parse::<u32>() {
        Ok(1) if is_plain => "highest".into(),
        Ok(place) if is_plain && (2..=count).contains(&place) => format!("highest({place}).lowest"),
        _ => {
            return misplaced(
                site,
                found,
                message,
                "the second highest of four d6 is `4d6.highest(2).lowest`",
            );
        }
    };
    Some(rewritten(site, previous.start..dice.end(), message, &format!("{}.{query}", brief(dice.text)), ""))
}

/// `d{1, 2}` and `4d{-1..1}`.
fn listed_faces(site: &ErrorSite) -> Option<Diagnostic> {
    let word = if site.found.text == "{" { site.previous } else { site.found };
    let count = word.text.strip_suffix('d').filter(|it| it.is_empty() || it.parse::<u32>().is_ok())?;
    let open = Some(site.after(word)).filter(|open| open.text == "{" && word.touches(*open))?;
    let message = "a die with faces of its own is made by `die`";
    let read = || {
        let items = notation::items_in_brackets(site.text, open.start)?;
        let end = items.last()?.end + site.text[items.last()?.end..].find('}')? + 1;
        let faces: Vec<&str> = items.into_iter().map(|item| site.text[item].trim()).collect();
        let die = match faces[..] {
            [range] if range.contains("..") => format!("die({range})"),
            // A range among other faces would be one face here.
            _ if faces.iter().any(|face| face.contains("..") || face.contains(':')) => return None,
            _ => format!("die([{}])", faces.join(", ")),
        };
        let meant = if count.is_empty() { die } else { format!("pool({count}, {die})") };
        Some(rewritten(site, word.start..end, message, &meant, ""))
    };
    read().or_else(|| misplaced(site, open, message, "list them, as in `die([1, 1, 2])`"))
}

/// `8d6.count(>= 5)` and `8d6cs>4`.
fn compared_faces(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, previous, earlier, .. } = *site;
    let in_one_word = found.text.strip_suffix("cs").filter(|dice| notation::plain_dice(dice).is_some());
    let (dice, sign) = match in_one_word {
        Some(dice) => (dice, site.after(found)),
        None if previous.text == "(" && matches!(earlier.text, "count" | "reroll" | "explode") => {
            let before = site.text[..earlier.start].strip_suffix('.')?;
            (before.rsplit(|it: char| !it.is_alphanumeric() && it != '_').next()?, found)
        }
        None => return None,
    };
    if !matches!(sign.text, ">" | ">=" | "<" | "<=" | "=" | "==") {
        return None;
    }
    let (bound, message) = (site.after(sign), "faces are picked by a list or a range, not by a comparison");
    let read = || {
        let sides = i64::from(notation::plain_dice(dice)?.1.parse::<u32>().ok()?);
        let face = i64::from(bound.text.parse::<u32>().ok()?);
        let (low, high) = match sign.text {
            ">" => (face + 1, sides),
            ">=" => (face, sides),
            "<" => (1, face - 1),
            "<=" => (1, face),
            _ => (face, face),
        };
        let faces =
            (low <= high).then(|| if low == high { low.to_string() } else { format!("{low}..{high}") })?;
        let place = found.start..bound.end();
        if in_one_word.is_none() {
            return matches!(site.after(bound).text, ")" | ",")
                .then(|| rewritten(site, place, message, &faces, ""));
        }
        let is_strict = matches!(sign.text, ">" | "<");
        let remark = if is_strict { format!("; some programs count the {face} too") } else { String::new() };
        Some(rewritten(site, place, message, &format!("{}.count({faces})", brief(dice)), &remark))
    };
    read().or_else(|| {
        misplaced(site, sign, message, "name the least face and the greatest, with `..` between them")
    })
}

/// `6k3`
fn roll_and_keep(site: &ErrorSite) -> Option<Diagnostic> {
    let (rolled, kept) = site.found.text.split_once('k')?;
    let (rolled, kept) = (rolled.parse::<u32>().ok()?, kept.parse::<u32>().ok()?);
    let meant = format!("{rolled}d10.explode.highest({kept})");
    let remark = ", if these are the dice of Legend of the Five Rings";
    Some(rewritten(site, site.found.range(), "dice name their sides", &meant, remark))
}

/// `4d6kh3`, `4dF`, `2d(n)` and `d6!`.
fn in_one_word(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, previous, .. } = *site;
    let start = match found.kind {
        TokenKind::Number if found.text.contains('d') => found.start,
        _ if previous.kind == TokenKind::Dice && found.text == "!" => previous.start,
        _ => return None,
    };
    let from = &site.text[start..];
    let after = from.trim_start_matches(|it: char| it.is_alphanumeric() || it == '!');
    let word = &from[..from.len() - after.len()];
    let (place, message) = (start..start + word.len(), "dice have only a count and sides, both in digits");
    let (count, rest) = word.split_once('d')?;
    if rest.is_empty() && after.starts_with('(') && count.parse::<u32>().is_ok() {
        let sides = notation::items_in_brackets(site.text, place.end)?.pop()?;
        let meant = format!("pool({count}, d({}))", &site.text[sides.clone()]);
        return Some(rewritten(site, start..sides.end + 1, message, &meant, ""));
    }
    // In `5d6!>4` and `2d6r<3`, the comparison belongs to the modifier, and programs differ on what it includes.
    match notation::dice_word(word).filter(|_| !after.starts_with(['<', '>', '='])) {
        Some((meant, remark)) => Some(rewritten(site, place, message, &meant, remark)),
        None if count.bytes().all(|it| it.is_ascii_digit()) && rest.starts_with(char::is_numeric) => {
            let modifiers = rest.trim_start_matches(char::is_numeric);
            misplaced(site, found, message, ASK_THE_POOL)
                .filter(|_| modifiers.starts_with(['k', 'd', 'r', 'c', '!']))
        }
        None => None,
    }
}

/// `[highest 3 of 4d6]` and `[explode d6]`.
fn in_brackets(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, previous, earlier, .. } = *site;
    if !matches!(previous.text, "highest" | "lowest" | "middle" | "explode") || earlier.text != "[" {
        return None;
    }
    let message = "a question about dice follows them, after a dot";
    let read = || {
        let inside = notation::items_in_brackets(site.text, earlier.start)?.pop()?;
        let words = site.text.get(found.start..inside.end)?.trim();
        let meant = match (previous.text, words.split_once("of ")) {
            ("explode", None) => notation::enclosed(words) + ".explode",
            (end @ ("highest" | "lowest"), Some(("", both)))
                if let Some((a, b)) = both.split_once(" and ") =>
            {
                format!(
                    "die({}(a, b) for a in {a} for b in {b})",
                    if end == "highest" { "max" } else { "min" }
                )
            }
            (end @ ("highest" | "lowest"), Some((kept, dice))) => {
                notation::enclosed(dice)
                    + &notation::keeping(end, Some(kept.trim()).filter(|it| !it.is_empty()))
            }
            _ => return None,
        };
        Some(rewritten(site, earlier.start..inside.end + 1, message, &meant, ""))
    };
    let help = "keep some at each end in turn: the middle one of three d20 is `3d20.highest(2).lowest`";
    read().or_else(|| misplaced(site, found, message, help).filter(|_| previous.text == "middle"))
}

/// `(d4)d6` and `n d6`.
fn worked_out_count(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, previous, head, .. } = *site;
    let (message, die) = ("only digits can count dice", brief(found.text));
    let faces = |first: Lexeme| {
        let remark = "; that is their sum, and `roll(…, count: …)` gives the faces";
        site.text[..first.start].ends_with("roll(").then_some(remark)
    };
    if found.kind != TokenKind::Dice {
        None
    } else if previous.text == ")" && previous.touches(found) {
        let (mut open, mut before) = (vec![], None::<Lexeme>);
        for word in site.words_from(head.start).take_while(|word| word.start < previous.start) {
            match word.kind {
                // The count of `length(xs)d6` is the whole call.
                TokenKind::Open => open.push(
                    before.filter(|name| name.kind == TokenKind::Name && name.touches(word)).unwrap_or(word),
                ),
                TokenKind::Close => drop(open.pop()),
                _ => {}
            }
            before = Some(word);
        }
        let first = open.pop()?;
        let count = if first.text == "(" { first.end()..previous.start } else { first.start..previous.end() };
        let meant = format!("pool({}, {die})", brief(&site.text[count]));
        Some(rewritten(site, first.start..found.end(), message, &meant, faces(first).unwrap_or("")))
    } else if previous.kind == TokenKind::Name
        && found.text.starts_with('d')
        && previous.text != "roll"
        && !(previous.start == head.start && site.in_statement())
        && site.follows_value()
    {
        let meant = format!("pool({}, {die})", brief(previous.text));
        let remark = faces(previous).unwrap_or("; or put a comma or an operator between the two");
        Some(rewritten(site, previous.start..found.end(), message, &meant, remark))
    } else {
        None
    }
}

/// `d6.map(x => 2 * x)`
fn mapped(site: &ErrorSite) -> Option<Diagnostic> {
    let (place, meant) = notation::mapped_dice(site.text, site.found.start, |_| false)?;
    Some(rewritten(site, place, "a function is not a value", &meant, ""))
}

/// `d%`, `2 d 6` and `d 6`.
fn misspelt(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, previous, .. } = *site;
    let (next, is_number) = (site.after(found), |word: Lexeme| word.kind == TokenKind::Number);
    if previous.text == "d" && found.text == "%" {
        Some(site.replace(previous.start..found.end(), "a die names its sides", "not a die", "d100"))
    } else if is_number(previous) && found.text == "d" && is_number(next) {
        Some(site.replace(previous.end()..next.start, "dice are written in one word", "spaces", "d"))
    } else if previous.text == "d" && is_number(found) {
        Some(site.replace(previous.end()..found.start, "dice are written in one word", "a space", ""))
    } else {
        None
    }
}
