//! Which texts fail, where, and how parsing goes on. The wording is pinned under `tests/errors`.

use super::{errors, parsed};
use crate::syntax::grammar::first_mismatch;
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
fn after_any_mistake_a_quoted_line_parses_or_is_said_not_to() {
    let lines = [
        "let x = max ( 1 , 2 ) + 3",
        "show [ n * n for n in 1 .. 6 if n > 2 ]",
        "board b { last : 10 , teleporters : [ 3 -> 1 , 5 -> 8 ] }",
        "if 1 < 2 { show \"a\" } else { show 2 }",
        "expect d6 .mean ~= 3.5 within 0.1",
        "game g { each s = 0 ; move m if s < 3 { s += roll ( d6 ) } ; mover wins if s > 9 }",
    ];
    let mistakes =
        ["", "x", "2", "=", ":", ",", "is", "then", "\"a\"", "not", "%", "to", "in", "!", "=>", "d6"];
    let mut quoted = 0;
    for words in lines.map(|line| line.split(' ').collect::<Vec<_>>()) {
        for (at, mistake, replaced) in
            (1..words.len()).flat_map(|at| mistakes.map(|mistake| [0, 1].map(|n| (at, mistake, n)))).flatten()
        {
            let wrong = [&words[..at], &[mistake], &words[at + replaced..]].concat().join(" ");
            if first_mismatch(&wrong).is_none() {
                continue;
            }
            let help = errors(&wrong)[0].help().unwrap_or_default().to_owned();
            let is_line = |code: &&str| code.starts_with(&format!("{} ", words[0])) && !code.contains('…');
            for line in help.split('`').skip(1).step_by(2).filter(is_line) {
                // A line may be left open, since the next one could go on with it.
                let parses = first_mismatch(line).is_none_or(|at| at == line.len());
                assert!(parses || help.ends_with("another fault further on"), "{wrong}: {help}");
                quoted += usize::from(parses);
            }
        }
    }
    assert!(quoted > 200, "only {quoted} lines were quoted");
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
        "for n in xs\n}\nshow 1",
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
    assert_eq!(places(&format!("show [{items} x for x in xs, {items}]")), ["for"]);
    let names: String = (0..1000).map(|number| format!("p{number}, ")).collect();
    assert_eq!(places(&format!("let f({names} 7, last) = 1")), ["7"]);
    assert_eq!(places(&format!("let f({names} p7, last) = 1")), ["p7"]);
}
