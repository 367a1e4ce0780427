//! Whole phrases from Python and spreadsheets, which no single token puts right.

use super::fix::brief;
use super::misplaced;
use super::site::{ErrorSite, Lexeme};
use crate::diagnostic::Diagnostic;
use crate::syntax::grammar::Rule;
use crate::syntax::lexer::TokenKind;

/// A help for a range with a step. `before` and `after` are the text on each side of its `step`, `by` or second `..`.
pub(super) fn stepped(before: &str, after: &str) -> String {
    let number = |word: Option<&str>| word?.replace('_', "").parse::<u32>().ok();
    let apart = |character: char| !character.is_alphanumeric() && !"_-".contains(character);
    let mut ends = before.rsplit(apart).filter(|word| !word.is_empty());
    let written = [ends.next(), ends.next(), after.trim_start().split(apart).next()].map(number);
    let (last, first, step) = match written {
        [Some(last), Some(first), Some(step @ 1..)] if first <= last => (last, first, step),
        _ => (9, 1, 2),
    };
    format!("to count from {first} to {last} in steps of {step}, write `range({first}, {last}, {step})`")
}

/// `3 to 14`, `(3, 14)` and `{3: 14}` in the setting `teleporters`.
pub(super) fn teleporter(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, previous, .. } = *site;
    site.brackets.iter().find(|bracket| bracket.head.text == "teleporters")?;
    let (next, open) = (site.after(found), site.innermost()?.open);
    let message = "a teleporter is written with `->`";
    let is_number = |word: Lexeme| word.kind == TokenKind::Number;
    if is_number(previous) && matches!(found.text, "to" | ":") && is_number(next) {
        Some(site.replace(previous.end()..next.start, message, "use `->`", " -> "))
    } else if open.text == "("
        && site.after(open).start == previous.start
        && is_number(previous)
        && found.text == ","
        || open.text == "{" && is_number(found) && next.text == ":"
    {
        misplaced(site, found, message, "list them as in `teleporters: [3 -> 14, 27 -> 8]`")
    } else {
        None
    }
}

pub(super) fn phrase(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, previous, head, .. } = *site;
    let is_text = |word: Lexeme| word.kind == TokenKind::Text;
    let is_first = site.in_statement() && head.start == previous.start;
    let in_index =
        site.innermost().is_some_and(|bracket| bracket.open.text == "[" && bracket.lead.ends_value());
    match (previous.text, found.text) {
        (_, "=") if head.start == found.start && site.brackets.is_empty() => {
            Some(site.replace(found.range(), "a formula is shown with `show`", "not a statement", "show "))
        }
        _ if site.line_broke() => None,
        ("f", _) if is_text(found) && previous.touches(found) => misplaced(
            site,
            previous,
            "a text has no gaps to fill in",
            "show the parts one after the other, as in `show \"mean:\", d6.mean`",
        ),
        (_, "&") if is_text(previous) || is_text(site.after(found)) => {
            Some(site.replace(found.range(), "texts are joined by `+`", "use `+`", "+"))
        }
        (_, ":") if in_index => misplaced(
            site,
            found,
            "`[ ]` after a value picks one position",
            "for a part of a list, write `slice(xs, 2, 4)`",
        ),
        (")", "%") if !site.after(found).begins_value() => misplaced(
            site,
            found,
            "only digits take a percent sign",
            "for a chance in percent, write `round(100 * chance, 1)`",
        ),
        (_, "±") if site.follows_value() => {
            misplaced(site, found, "a tolerance follows `within`", "write it as in `x ~= 3.14 within 0.01`")
        }
        (_, "step" | "by") if site.follows_value() && site.text[head.start..found.start].contains("..") => {
            let help = stepped(&site.text[..found.start], &site.text[found.end()..]);
            misplaced(site, found, "a range has two ends and no step", help)
        }
        (_, "between") if site.follows_value() => misplaced(
            site,
            found,
            "there is no `between`",
            "join two comparisons, as in `10 <= x and x <= 11`",
        ),
        (_, "where" | "when")
            if site.follows_value() && site.in_commas() && site.after(found).begins_value() =>
        {
            Some(site.replace(found.range(), "a condition begins with `if`", "use `if`", "if"))
        }
        ("lambda", _) if site.follows_value() => {
            misplaced(site, previous, "a function is not a value", "name it, as in `let double(x) = 2 * x`")
        }
        ("(", ">" | ">=" | "<" | "<=") if site.earlier.text == "chance" => misplaced(
            site,
            found,
            "`chance` takes one outcome",
            "ask for `.at_least(5)` or `.at_most(5)`, which include the 5",
        ),
        (_, ",") if site.earlier.text == "for" && site.expects(Rule::in_word) => misplaced(
            site,
            found,
            "`for` has one name",
            "take the parts by position, as in `for pair in pairs { show pair[1], pair[2] }`",
        ),
        (_, ",") if site.earlier.text == "let" && site.expects(Rule::equals) => {
            misplaced(site, found, "`let` has one name", "give each its own, as in `let a = 1; let b = 2`")
        }
        ("import" | "from", _) if is_first && found.kind == TokenKind::Name => {
            let help = "the built-in functions are always there; `use \"boards.game\"` takes in the names of another script";
            misplaced(site, previous, "there are no modules to import", help)
        }
        ("plot" | "draw" | "chart", _) if is_first && found.begins_value() => {
            let help = "`show 2d6` prints a chart, and `save 2d6 to \"chart.svg\"` draws one";
            misplaced(site, previous, format!("no statement begins with `{}`", previous.text), help)
        }
        (one, other)
            if is_first && one.eq_ignore_ascii_case("super") && other.eq_ignore_ascii_case("six") =>
        {
            Some(site.replace(previous.start..found.end(), "`supersix` is one word", "two words", "supersix"))
        }
        _ => None,
    }
}

/// `board my garden {` and `{ mean rolls: 1 }`.
pub(super) fn spaced_name(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, previous, earlier, .. } = *site;
    let is_word = |word: &Lexeme| matches!(word.kind, TokenKind::Name | TokenKind::Number);
    if previous.kind != TokenKind::Name
        || previous.text == "strategy"
        || !is_word(&found)
        || site.line_broke()
    {
        return None;
    }
    let words: Vec<Lexeme> = site.words_from(previous.start).take(5).take_while(is_word).collect();
    let last = *words.last()?;
    let is_name = match site.after(last).text {
        "{" => earlier.start == site.head.start && (earlier.is_game_kind() || earlier.text == "game"),
        ":" => {
            site.expects(Rule::colon)
                && words.iter().all(|word| word.kind == TokenKind::Name)
                && site.innermost()?.lead.kind != TokenKind::Name
        }
        _ => false,
    };
    let joined = words.iter().map(|word| brief(word.text)).collect::<Vec<_>>().join("_");
    is_name.then(|| site.replace(previous.start..last.end(), "a name is one word", "has a space", &joined))
}
