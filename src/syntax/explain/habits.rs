//! Whole phrases from dice calculators, Python and spreadsheets, which no single token puts right.

use super::fix::brief;
use super::misplaced;
use super::scene::{Scene, Word};
use crate::diagnostic::Diagnostic;
use crate::syntax::grammar::Rule;
use crate::syntax::lexer::TokenKind;

const KEEPING: &str = "list every throw, with a `for` for each single die: the better of two d20 is `die([max(a, b) for a in 1..20 for b in 1..20])`, \
    and four d6 without the lowest are `die([a + b + c + e - min(a, b, c, e) for a in 1..6 for b in 1..6 for c in 1..6 for e in 1..6])`";

/// Dice as AnyDice and role-playing games write them.
pub(super) fn dice(scene: &Scene) -> Option<Diagnostic> {
    let Scene { found, previous, .. } = *scene;
    let next = scene.after(found);
    let is_number = |word: Word| word.kind == TokenKind::Number;
    // The `kh3` of `4d6kh3`.
    let suffix = found
        .text
        .split_once('d')
        .filter(|(_, sides)| is_number(found) && sides.starts_with(char::is_numeric));
    let suffix = suffix.map_or("", |(_, sides)| sides.trim_start_matches(char::is_numeric));
    let picks = matches!(previous.text, "highest" | "lowest" | "middle")
        && scene.in_commas()
        && (is_number(found) || found.text == "of");
    if scene.line_broke() {
        None
    } else if picks || suffix.starts_with(['k', 'd']) {
        misplaced(scene, found, "dice have no notation for keeping some of them", KEEPING)
    } else if previous.text == "d" && found.text == "%" {
        Some(scene.replace(previous.start..found.end(), "a die names its sides", "not a die", "d100"))
    } else if previous.text == "d" && found.text == "{" && previous.touches(found) {
        misplaced(
            scene,
            found,
            "a die with faces of its own is made by `die`",
            "list them, as in `die([1, 1, 2])`",
        )
    } else if is_number(previous) && found.text == "d" && is_number(next) {
        Some(scene.replace(previous.end()..next.start, "dice are written in one word", "spaces", "d"))
    } else if previous.text == "d" && is_number(found) {
        Some(scene.replace(previous.end()..found.start, "dice are written in one word", "a space", ""))
    } else if previous.kind == TokenKind::Dice && found.text == "!" {
        misplaced(scene, found, "dice have no notation for rolling again", exploding(previous.text))
    } else if is_number(found)
        && let Some((count, sides)) = found.text.split_once('d')
        && count.parse::<u32>().is_ok()
        && sides.len() == 1
        && sides.starts_with(char::is_alphabetic)
    {
        let die = if sides == "F" { "die([-1, 0, 1])".into() } else { format!("d({})", brief(sides)) };
        let help = format!("add up single dice: `sum([{die} for k in 1..{count}])`");
        misplaced(scene, found, "only digits can count the sides of dice", help)
    } else if previous.text == ")" && previous.touches(found) && found.kind == TokenKind::Dice {
        let help =
            format!("for a count that is worked out, write `sum([{} for k in 1..n])`", brief(found.text));
        misplaced(scene, found, "only digits can count dice", help)
    } else if previous.kind == TokenKind::Name
        && found.kind == TokenKind::Dice
        && found.text.starts_with('d')
        && previous.text != "roll"
        && previous.start != scene.head.start
        && scene.follows_value()
    {
        let (count, die) = (brief(previous.text), brief(found.text));
        let help = format!(
            "for `{count}` dice, write `sum([{die} for k in 1..{count}])`; else put a comma or an operator between the two"
        );
        misplaced(scene, found, "only digits can count dice", help)
    } else {
        None
    }
}

/// The rules of `dice` that are rolled again on their highest face.
fn exploding(dice: &str) -> String {
    let (count, sides) = dice.split_once('d').unwrap_or_default();
    let [count, sides] =
        [(count, 1), (sides, 6)].map(|(digits, or)| digits.parse::<u16>().map_or(or, u64::from));
    // Only a bounded total can be solved. Even d2s pass this bound less than once in 10^10 times.
    let cap = sides * (3 * count + 40);
    format!(
        "write it as a game with a cap on the total: `game exploding {{ shared total = 0; shared left = {count}; \
         move throw {{ let face = roll(d{sides}); total += face; if face < {sides} {{ left -= 1 }} }}; \
         mover wins if left == 0 or total > {cap} }}`, and ask for `exploding.final.total`"
    )
}

/// For a range with a step, given the text `before` and `after` the word or the sign that brings in the step.
pub(super) fn stepped(before: &str, after: &str) -> String {
    let number = |word: Option<&str>| word?.replace('_', "").parse::<u32>().ok();
    let apart = |character: char| !character.is_alphanumeric() && !"_-".contains(character);
    let mut ends = before.rsplit(apart).filter(|word| !word.is_empty());
    let written = [ends.next(), ends.next(), after.trim_start().split(apart).next()].map(number);
    let (last, first, step) = match written {
        [Some(last), Some(first), Some(step @ 1..)] if first <= last => (last, first, step),
        _ => (9, 1, 2),
    };
    let (offset, steps) =
        (if first == 0 { String::new() } else { format!("{first} + ") }, (last - first) / step);
    format!(
        "to count from {first} to {last} in steps of {step}, write `[{offset}{step} * k for k in 0..{steps}]`"
    )
}

/// `3 to 14`, `(3, 14)` and `{3: 14}` in the setting `teleporters`.
pub(super) fn teleporter(scene: &Scene) -> Option<Diagnostic> {
    let Scene { found, previous, .. } = *scene;
    scene.brackets.iter().find(|bracket| bracket.head.text == "teleporters")?;
    let (next, open) = (scene.after(found), scene.innermost()?.open);
    let message = "a teleporter is written with `->`";
    let is_number = |word: Word| word.kind == TokenKind::Number;
    if is_number(previous) && matches!(found.text, "to" | ":") && is_number(next) {
        Some(scene.replace(previous.end()..next.start, message, "use `->`", " -> "))
    } else if open.text == "("
        && scene.after(open).start == previous.start
        && is_number(previous)
        && found.text == ","
        || open.text == "{" && is_number(found) && next.text == ":"
    {
        misplaced(scene, found, message, "list them as in `teleporters: [3 -> 14, 27 -> 8]`")
    } else {
        None
    }
}

pub(super) fn phrase(scene: &Scene) -> Option<Diagnostic> {
    let Scene { found, previous, head, .. } = *scene;
    let is_text = |word: Word| word.kind == TokenKind::Text;
    let is_first = scene.in_statement() && head.start == previous.start;
    let in_index =
        scene.innermost().is_some_and(|bracket| bracket.open.text == "[" && bracket.lead.ends_value());
    match (previous.text, found.text) {
        (_, "=") if head.start == found.start && scene.brackets.is_empty() => {
            Some(scene.replace(found.range(), "a formula is shown with `show`", "not a statement", "show "))
        }
        _ if scene.line_broke() => None,
        ("f", _) if is_text(found) && previous.touches(found) => misplaced(
            scene,
            previous,
            "a text has no gaps to fill in",
            "show the parts one after the other, as in `show \"mean:\", d6.mean`",
        ),
        (_, "&") if is_text(previous) || is_text(scene.after(found)) => {
            Some(scene.replace(found.range(), "texts are joined by `+`", "use `+`", "+"))
        }
        (_, ":") if in_index => misplaced(
            scene,
            found,
            "`[ ]` after a value picks one position",
            "for a part of a list, write `[xs[k] for k in 2..4]`",
        ),
        (")", "%") if !scene.after(found).begins_value() => misplaced(
            scene,
            found,
            "only digits take a percent sign",
            "for a chance in percent, write `round(100 * chance, 1)`",
        ),
        (_, "±") if scene.follows_value() => {
            misplaced(scene, found, "a tolerance follows `within`", "write it as in `x ~= 3.14 within 0.01`")
        }
        (_, "step" | "by") if scene.follows_value() && scene.text[head.start..found.start].contains("..") => {
            let help = stepped(&scene.text[..found.start], &scene.text[found.end()..]);
            misplaced(scene, found, "a range has two ends and no step", help)
        }
        (_, "between") if scene.follows_value() => misplaced(
            scene,
            found,
            "there is no `between`",
            "join two comparisons, as in `10 <= x and x <= 11`",
        ),
        (_, "where" | "when")
            if scene.follows_value() && scene.in_commas() && scene.after(found).begins_value() =>
        {
            Some(scene.replace(found.range(), "a condition begins with `if`", "use `if`", "if"))
        }
        ("lambda", _) if scene.follows_value() => {
            misplaced(scene, previous, "a function is not a value", "name it, as in `let double(x) = 2 * x`")
        }
        ("(", ">" | ">=" | "<" | "<=") if scene.earlier.text == "chance" => misplaced(
            scene,
            found,
            "`chance` takes one outcome",
            "ask for `.at_least(5)` or `.at_most(5)`, which include the 5",
        ),
        (_, ",") if scene.earlier.text == "for" && scene.expects(Rule::in_word) => misplaced(
            scene,
            found,
            "`for` has one name",
            "take the parts by position, as in `for pair in pairs { show pair[1], pair[2] }`",
        ),
        (_, ",") if scene.earlier.text == "let" && scene.expects(Rule::equals) => {
            misplaced(scene, found, "`let` has one name", "give each its own, as in `let a = 1; let b = 2`")
        }
        ("import" | "from", _) if is_first && found.kind == TokenKind::Name => {
            let help = "the built-in functions are always there; `use \"boards.game\"` takes in the names of another script";
            misplaced(scene, previous, "there are no modules to import", help)
        }
        ("plot" | "draw" | "chart", _) if is_first && found.begins_value() => {
            let help = "`show 2d6` prints a chart, and `save 2d6 to \"chart.svg\"` draws one";
            misplaced(scene, previous, format!("no statement begins with `{}`", previous.text), help)
        }
        (one, other)
            if is_first && one.eq_ignore_ascii_case("super") && other.eq_ignore_ascii_case("six") =>
        {
            Some(scene.replace(
                previous.start..found.end(),
                "`supersix` is one word",
                "two words",
                "supersix",
            ))
        }
        _ => None,
    }
}

/// `board my garden {` and `{ mean rolls: 1 }`.
pub(super) fn spaced_name(scene: &Scene) -> Option<Diagnostic> {
    let Scene { found, previous, earlier, .. } = *scene;
    let is_word = |word: &Word| matches!(word.kind, TokenKind::Name | TokenKind::Number);
    if previous.kind != TokenKind::Name
        || previous.text == "strategy"
        || !is_word(&found)
        || scene.line_broke()
    {
        return None;
    }
    let words: Vec<Word> = scene.words_from(previous.start).take(5).take_while(is_word).collect();
    let last = *words.last()?;
    let is_name = match scene.after(last).text {
        "{" => earlier.start == scene.head.start && (earlier.is_game_kind() || earlier.text == "game"),
        ":" => {
            scene.expects(Rule::colon)
                && words.iter().all(|word| word.kind == TokenKind::Name)
                && scene.innermost()?.lead.kind != TokenKind::Name
        }
        _ => false,
    };
    let joined = words.iter().map(|word| brief(word.text)).collect::<Vec<_>>().join("_");
    is_name.then(|| scene.replace(previous.start..last.end(), "a name is one word", "has a space", &joined))
}
