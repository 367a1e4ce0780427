//! The style, case by case, and that any way of spacing a script gives the same tree and a fixed point.

use proptest::prelude::*;

use super::*;
use crate::testing::{seeded, spent_after};

/// Also holds the result to the tree of `text`, and to being a fixed point.
#[track_caller]
fn formatted(text: &str) -> String {
    let once =
        format("test", text, &Budget::default()).unwrap_or_else(|errors| panic!("{text}\n{}", errors[0]));
    assert_eq!(format("test", &once, &Budget::default()).unwrap(), once, "a second pass changes it:\n{once}");
    once
}

/// Each case is a script, `--- formatted` and its result, or only a script that must stay as it is.
const CASES: &str = include_str!("cases.txt");

fn cases() -> impl Iterator<Item = (&'static str, &'static str)> {
    let bodies = CASES.split("=== ").skip(1).map(|case| case.split_once('\n').unwrap().1);
    bodies.map(|body| body.split_once("--- formatted\n").unwrap_or((body, body)))
}

#[test]
fn the_style() {
    for (text, expected) in cases() {
        let result = formatted(text);
        assert!(result == expected, "expected:\n{expected}\nfound:\n{result}");
    }
}

#[test]
fn nothing_stays_nothing() {
    assert_eq!([formatted(""), formatted("\n ;\n"), formatted("\n\n # a ")], ["", "", "# a\n"]);
}

#[test]
fn every_line_ends_as_the_first() {
    assert_eq!(formatted("\u{FEFF}show 1\r\nshow  2\n# a"), "\u{FEFF}show 1\r\nshow 2\r\n# a\r\n");
    assert_eq!(formatted("show 1\rshow  2"), "show 1\rshow 2\r");
}

#[test]
fn a_line_may_take_120_columns() {
    let script = |width: usize| format!("show \"{}\", 1\n", "語".repeat(50) + &"a".repeat(width - 110));
    assert_eq!(formatted(&script(120)), script(120));
    assert_eq!(formatted(&script(121)), script(121).replace(", 1", ",\n  1"));
}

#[test]
fn the_deepest_script_fits_a_small_stack() {
    let script = format!("show {}1{}", "f(1, ".repeat(limits::NESTING), ")".repeat(limits::NESTING));
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(move || formatted(&script));
    assert!(thread.unwrap().join().unwrap().lines().count() > limits::NESTING);
}

#[test]
fn indentation_cannot_take_a_script_over_the_limit() {
    let script = format!("{}{}{}", "if a {\n".repeat(100), "#\n".repeat(200_000), "}\n".repeat(100));
    assert!(format("test", &script, &Budget::default()).unwrap_err()[0].is(Code::LimitSource));
}

#[test]
fn each_step_heeds_the_budget() {
    let source = Source::new(SourceId(0), "test", "show 1\n".repeat(5000));
    let nodes = parse(&source, &Budget::default()).unwrap();
    assert!(read::read(&source.text, &nodes, &spent_after(0)).is_err());
    let layout = read::read(&source.text, &nodes, &Budget::default()).unwrap();
    assert!(print::print(layout, "test", &spent_after(0)).is_err());
}

/// `text` with other space between its tokens, and longer names. A change that breaks the syntax is left out.
fn disturbed(text: &str, changes: &[(prop::sample::Index, usize)]) -> String {
    let long = "x".repeat(45);
    let pieces = ["\n", "\n", "\n\n\n", "   ", " # a\n", "\n# b\n", ";", ",", ",\n", "\n;", &long, &long, ""];
    let mut text = text.to_owned();
    for (place, piece) in changes {
        let tokens: Vec<_> = syntax::tokens(&text).collect();
        let pair = &tokens[place.index(tokens.len().max(2) - 1)..];
        let [token, next, ..] = pair else { break };
        let (start, piece) = (token.range.end, pieces[piece % pieces.len()]);
        // The empty piece joins two lines.
        let end = if piece.is_empty() && next.kind == TokenKind::LineEnd { next.range.end } else { start };
        let changed = Source::new(SourceId(0), "test", [&text[..start], piece, &text[end..]].concat());
        if parse(&changed, &Budget::default()).is_ok() {
            text = changed.text;
        }
    }
    text
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn any_spacing_gives_the_same_tree_and_a_fixed_point(
        (text, _) in prop::sample::select(cases().collect::<Vec<_>>()),
        changes in prop::collection::vec(any::<(prop::sample::Index, usize)>(), 0..30),
    ) {
        let source = Source::new(SourceId(0), "test", disturbed(text, &changes));
        let nodes = parse(&source, &Budget::default()).unwrap();
        prop_assert!(means_the_same(&source.text, &nodes, &formatted(&source.text)));
    }
}

#[test]
fn the_comparison_of_trees_sees_a_difference() {
    let source = Source::new(SourceId(0), "test", "game g { move a { mover wins; if b {} } } # c");
    let nodes = parse(&source, &Budget::default()).unwrap();
    let same = |from, to| means_the_same(&source.text, &nodes, &source.text.replace(from, to));
    assert_eq!(
        [same(";", "\n"), same(";", ""), same("# c", ""), same(" b ", " c ")],
        [true, false, false, false]
    );
}
