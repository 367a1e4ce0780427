//! Which texts fail, where, and how parsing goes on. The wording is pinned under `tests/errors`.

use super::{errors, parsed};
use crate::syntax::parse::MOST_ERRORS;

/// The text under the first label of each error.
fn places(text: &str) -> Vec<&str> {
    errors(text).iter().map(|error| &text[error.0.labels[0].span.range()]).collect()
}

#[test]
fn the_help_shows_a_line_that_parses() {
    for (wrong, right) in [
        ("// note", "# note"),
        ("show 'a'", "show \"a\""),
        ("board b { last = 9 }", "board b { last: 9 }"),
        ("show f(seed=1)", "show f(seed: 1)"),
        ("expect a = 1 # why", "expect a == 1"),
        ("show 7 % 2", "show 7 mod 2"),
        ("show 7%2", "show 7 mod 2"),
        ("let d1 = 1", "let die1 = 1"),
        ("Show 1", "show 1"),
        ("let half = 0,5", "let half = 0.5"),
        ("show a&&b", "show a and b"),
        ("show !a", "show not a"),
        ("show 2**3", "show 2^3"),
        ("x = 1", "let x = 1"),
        ("print(1, 2)", "show 1, 2"),
        ("show .5", "show 0.5"),
        ("show 1 < x < 3", "show 1 < x and x < 3"),
        ("show 1<x<3", "show 1<x and x < 3"),
        ("show [1 2]", "show [1, 2]"),
        ("show f([1, 2)", "show f([1, 2])"),
        ("show (1 + 2", "show (1 + 2)"),
        ("d6.mean", "show d6.mean"),
        ("show 7 // 2", "show 7 div 2"),
        ("show [n for n in xs where n > 1]", "show [n for n in xs if n > 1]"),
        ("show d%", "show d100"),
        ("show 3 d 6", "show 3d6"),
        ("show d 6", "show d6"),
        ("show \"a\" & b", "show \"a\" + b"),
        ("=sum(xs)", "show sum(xs)"),
        ("super six s {}", "supersix s {}"),
        ("board my board 2 {}", "board my_board_2 {}"),
        ("show { mean rolls: 1 }", "show { mean_rolls: 1 }"),
        ("board b { teleporters: [3 to 14] }", "board b { teleporters: [3 -> 14] }"),
        ("board b { teleporters: [3: 14] }", "board b { teleporters: [3 -> 14] }"),
        (r#"save x to "my\data\x.csv""#, r#"save x to "my/data/x.csv""#),
    ] {
        let help = errors(wrong)[0].help().unwrap_or_default().to_owned();
        assert!(help.contains(&format!("`{right}`")), "{wrong}: {help}");
        parsed(right);
    }
}

#[test]
fn the_help_inside_a_game_shows_a_line_that_parses() {
    for (wrong, right) in [
        ("mover if x > 1", "mover wins if x > 1"),
        ("mover win if x > 1", "mover wins if x > 1"),
        ("highest x if x > 3", "highest x wins if x > 3"),
        ("player(1) if x > 3", "player(1) wins if x > 3"),
        ("player 1 wins", "player(1) wins"),
        ("mover wins when x > 1", "mover wins if x > 1"),
        ("mover wins if x = 1", "mover wins if x == 1"),
        ("shared x: 0", "shared x = 0"),
        ("each x", "each x = 0"),
        ("let x = 1", "param x = 1"),
        ("param d6 = 1", "param die6 = 1"),
        ("x = 1", "param x = 1"),
        ("players = 2", "players: 2"),
        ("Move a { x += 1 }", "move a { x += 1 }"),
        ("move a(n) { x += n }", "move a(n in 1..3) { x += n }"),
        ("move a if x = 1 { again }", "move a if x == 1 { again }"),
        ("move roll dice { again }", "move roll_dice { again }"),
        ("move a { roll again }", "move a { again }"),
        ("move a { if x { again } elif y { again } }", "move a { if x { again } else if y { again } }"),
        ("highest wins if x > 9", "highest score wins if x > 9"),
        ("move a { x++ }", "move a { x += 1 }"),
        ("move a { next.x-- }", "move a { next.x -= 1 }"),
        ("move a { x := 2 }", "move a { x = 2 }"),
        ("move a { x = roll d6 }", "move a { x = roll(d6) }"),
        ("move a { x += 1, again }", "move a { x += 1; again }"),
        ("move a { x += 1 again }", "move a { x += 1; again }"),
        ("move a { if x = 1 { again } }", "move a { if x == 1 { again } }"),
        ("move a { if x > 1 { nobody } }", "move a { if x > 1 { nobody wins } }"),
        ("strategy s { a when x > 1 }", "strategy s { a if x > 1 }"),
    ] {
        let errors = errors(&format!("game g {{\n  {wrong}\n}}"));
        let help = errors[0].help().unwrap_or_default();
        assert!(errors.len() == 1 && help.contains(&format!("`{right}`")), "{wrong}: {help}");
        parsed(&format!("game g {{\n  {right}\n}}"));
    }
}

#[test]
fn a_foreign_phrase_gets_ours() {
    for (wrong, ours) in [
        ("show 4d6kh3", "die([max(a, b)"),
        ("output [highest 3 of 4d6]", "die([max(a, b)"),
        ("show d{1, 2}", "`die([1, 1, 2])`"),
        ("show 3d6!", "`again`"),
        ("show n d6", "`sum([d6 for k in 1..n])`"),
        ("show f\"{x}\"", "one after the other"),
        ("show xs[1:2]", "`[xs[k] for k in 2..4]`"),
        ("import math", "`use \"boards.game\"`"),
        ("show (n + 1)d6", "`sum([d6 for k in 1..n])`"),
        ("show 1d", "dice like `2d6`"),
        ("show d6.chance(1)%", "`round(100 * chance, 1)`"),
        ("show d6.chance(> 5)", "`.at_least(5)`"),
        ("expect x ~= 1 ± 2", "within"),
        ("expect x between 1 and 2", "`10 <= x and x <= 11`"),
        ("let f = lambda x: x", "`let double(x) = 2 * x`"),
        ("let a, b = 1, 2", "`let a = 1; let b = 2`"),
        ("for a, b in xs { show a }", "`for pair in pairs"),
        ("for n in xs { rows = rows + [n] }", "`[2 * n for n in 1..6]`"),
        ("game g { move a { x = 1; next } }", "the next turn begins"),
        ("game g { move a { end turn } }", "the next turn begins"),
        ("game g { move a { break\n } }", "the next turn begins"),
        ("game g { move a { skip } }", "`skip if …`"),
        ("game g { move a { x, y = 1, 2 } }", "`x = 1; y = 2`"),
        ("plot d6", "`save 2d6 to \"chart.svg\"`"),
        ("show g.play(dice: 1, 2)", "`dice: […, 2]`"),
        ("board b { teleporters: [(3, 14)] }", "[3 -> 14, 27 -> 8]"),
        ("board b { teleporters: {3: 14} }", "[3 -> 14, 27 -> 8]"),
        ("game g { strategy t(n) { a } }", "`param`"),
        ("game g { move a { x = 0 if x > 3 } }", "`if … { x = 0 }`"),
    ] {
        let help = errors(wrong)[0].help().unwrap_or_default().to_owned();
        assert!(help.contains(ours), "{wrong}: {help}");
    }
}

#[test]
fn a_forgotten_comma_is_never_another_value() {
    for text in ["show [a\n(1)]", "show [a\n[1]]", "show [1\n-2]", "show f(1\n−x)", "show [1 # one\n  -2]"]
    {
        assert_eq!(errors(text)[0].message(), "a comma is missing", "for {text:?}");
    }
}

#[test]
fn each_statement_reports_its_own_error() {
    assert_eq!(
        places("show 1 @\nshow 2\nx = 3\ntest \"t\" {\n  show !a\n}\nshow 1 < 2 > 3"),
        ["@", "=", "!", ">"]
    );
    assert_eq!(places("show (1\nshow [2\nshow \"3\nshow 4}\nshow 5"), ["(", "[", "\"", "}"]);
    assert_eq!(errors(&"show @\n".repeat(1000)).len(), MOST_ERRORS);
}

#[test]
fn one_mistake_is_one_error() {
    for text in [
        "/* one\n   two ( */\nshow 1",
        "board b\n{\n  last: 1\n}\nshow 1",
        "test \"t\" {\n  show (1\n  show 2\n}\nshow 1",
        "test \"t\" {\n  show \"a)\n  show 2\n}\nshow 1",
    ] {
        assert_eq!(errors(text).len(), 1, "for {text:?}");
    }
}

#[test]
fn an_error_is_found_in_the_middle_of_a_long_bracket() {
    let (items, lines) = ("1, ".repeat(1000), "show 1\n".repeat(1000));
    assert_eq!(places(&format!("show [{items} 2 3, {items} 4 5]")), ["3"]);
    assert_eq!(places(&format!("test \"t\" {{\n{lines} show 2 ** 3\n{lines} }}")), ["**"]);
    assert_eq!(places(&format!("show [{items} x for x in xs, {items}]")), ["for x in xs"]);
    let names: String = (0..1000).map(|number| format!("p{number}, ")).collect();
    assert_eq!(places(&format!("let f({names} 7, last) = 1")), ["7"]);
    assert_eq!(places(&format!("let f({names} p7, last) = 1")), ["p7"]);
}
