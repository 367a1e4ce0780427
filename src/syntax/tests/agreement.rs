//! Holds what Rust code knows of the syntax to the grammar: where statements end, comments, keywords and operators.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{block, comments, parse, source, tree};
use crate::budget::Budget;
use crate::syntax::grammar::{Rule, matches};
use crate::syntax::keywords::{COMMANDS, CONTROL_FLOW, GAME_KINDS, WINNERS, is_role, rule_keywords};
use crate::syntax::operators::is_operator;
use crate::syntax::parse::ScriptParser;
use crate::syntax::split::{Segment, SegmentEnd};
use crate::syntax::{Dialect, RESERVED, is_unfinished};

const GRAMMAR: &str = include_str!("../../../grammar/game.pest");

const ATOMS: &str =
    r#"1 7 2.5 1e-3 5% d6 x6 2d6 x y é abc true error board within dummy "a" "\n" "xn" “#” x.if"#;
const OPERATORS: &str = "+ - * ^ and or mod == in .. -> ~=";
const JUNK: &str =
    r#"( ) [ ] { } , ; : = . " “ ' \ # // /* % ! - if then else not for let show test within ² 1x "\x" 0,5"#;

fn one_of(words: &'static str) -> impl Strategy<Value = String> {
    select(words.split(' ').collect::<Vec<_>>()).prop_map(String::from)
}

/// Puts a part in place of each `@`.
fn filled(forms: &'static [&'static str], part: BoxedStrategy<String>) -> impl Strategy<Value = String> {
    (select(forms), prop::collection::vec(part, 5)).prop_map(|(form, parts)| {
        parts.iter().fold(form.to_owned(), |text, part| text.replacen('@', part, 1))
    })
}

/// Mostly legal; `|` marks a line end.
fn script() -> impl Strategy<Value = String> {
    const VALUES: &[&str] = &[
        "( @ )",
        "- @",
        "not @",
        "@ | .x",
        "x [ @ ]",
        "[ @ , @ , | @ , @ , ]",
        "f ( @ , @ , if : @ , b : @ )",
        "{ a : @ | in : @ , else : @ ; b : | @ }",
        "if @ | then @ | else @",
        "[ @ for x in @ if @ ]",
        "( @ ~= 1 within @ )",
    ];
    const SIMPLE: &[&str] =
        &["let x = @", "let f ( a , b , c , d ) = @", "show @ , | @", "expect @", "@", "board b { a : @ }"];
    const BLOCKS: &[&str] =
        &["if x { @ | @ ; @ | @ } | else { @ }", "for x in y { @ | @ | @ }", "expect error \"e\" { @ }"];
    let value = one_of(ATOMS).prop_recursive(2, 12, 4, |inner| {
        let pair =
            (inner.clone(), one_of(OPERATORS), inner.clone()).prop_map(|(a, op, b)| format!("{a} {op} {b}"));
        prop_oneof![filled(VALUES, inner), pair]
    });
    let statement = filled(SIMPLE, value.boxed()).prop_recursive(2, 6, 3, |inner| filled(BLOCKS, inner));
    prop::collection::vec(statement, 1..4).prop_map(|statements| statements.join(" | "))
}

/// The words of a script, with a few of them replaced or followed by something else. `¤` glues two together.
fn edited(script: &str, edits: &[(Index, String, bool)]) -> String {
    let mut words: Vec<String> = script.split(' ').map(String::from).collect();
    for (place, word, replaces) in edits {
        let old = place.get_mut(&mut words);
        *old = if *replaces { word.clone() } else { format!("{old} {word}") };
    }
    words.join(" ").replace(" ¤ ", "").replace('|', "\n")
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn splitting_into_statements_changes_nothing(
        script in script(),
        edits in prop::collection::vec((any::<Index>(), prop_oneof![one_of("| #c| ¤"), one_of(ATOMS), one_of(JUNK)], any::<bool>()), 0..3),
    ) {
        let text = edited(&script, &[]) + "\n" + &edited(&script, &edits);
        let (source, budget) = (source(&text), Budget::default());
        let mut whole = ScriptParser::new(&source, Dialect::Interactive, &budget);
        let outcome = whole.statement(&Segment { range: 0..text.len(), end: SegmentEnd::Complete, matches: 0 });
        let split = parse(&text, Dialect::Interactive);
        prop_assert_eq!(outcome.is_ok(), split.errors.is_empty(), "{:?}: {:?} against {:?}", text, outcome, split.errors);

        for error in &split.errors {
            prop_assert!(error.help().is_some() && !error.0.labels.is_empty());
            prop_assert!(error.0.labels.iter().all(|label| !source.slice(label.span).is_empty()), "{text:?}: {error:?}");
        }
        if outcome.is_ok() {
            prop_assert_eq!(format!("{:?}", split.statements), format!("{:?}", whole.tree.statements));
            prop_assert_eq!(format!("{:?}", split.nodes), format!("{:?}", whole.tree.nodes));
            prop_assert!(!is_unfinished(&text));

            // The comments are all that the grammar takes for comments, and nothing else.
            let mut bare = text.clone();
            comments(&text).into_iter().rev().for_each(|comment| bare.replace_range(comment, ""));
            prop_assert_eq!(tree(&bare), block(&split.statements));
            prop_assert!(!bare.replace("“#”", "").contains("#c"), "{bare:?}");
        }
    }
}

/// The literals of the grammar that `keep` accepts, apart from those in the rules for texts.
fn literals(keep: impl Fn(&str) -> bool) -> BTreeSet<&'static str> {
    let lines = GRAMMAR.lines().filter(|line| !line.starts_with("//") && !line.contains("\\\""));
    lines.flat_map(|line| line.split('"').skip(1).step_by(2)).filter(|literal| keep(literal)).collect()
}

fn keywords(keep: impl Fn(&str) -> bool) -> BTreeSet<&'static str> {
    literals(|word| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase()) && keep(word))
}

#[test]
fn the_keywords_are_those_of_the_grammar() {
    let sorted = |mut list: Vec<&'static str>| {
        list.sort_unstable();
        list
    };
    let check =
        |list: &[&'static str], words: BTreeSet<_>| assert_eq!(sorted(list.into()), Vec::from_iter(words));
    check(&RESERVED, keywords(|word| !matches(Rule::name, word)));
    check(&GAME_KINDS, keywords(|word| matches(Rule::game_kind, word)));
    check(&WINNERS, keywords(|word| matches(Rule::who, word)));
    assert_eq!(keywords(is_role), keywords(|word| matches(Rule::role, word)));

    let parses = |text: String| parse(&text, Dialect::File).errors.is_empty();
    let statements = ["x = 1", "\"a\"", "\"a\" {}", "x to y", "x in y {}", "{}"];
    let begins_a_line =
        |word: &str| statements.iter().any(|rest| parses(format!("if a {{}}\n{word} {rest}")));
    check(&[&COMMANDS[..], &CONTROL_FLOW].concat(), keywords(begins_a_line));
    let rules = ["x = 1", "x {}", "{}", "if x", "x", "x wins", "wins"];
    let begins_a_rule = |word: &str| rules.iter().any(|rest| parses(format!("game g {{ {word} {rest} }}")));
    check(&Vec::from_iter(rule_keywords()), keywords(|word| !word.ends_with("ize") && begins_a_rule(word)));
}

#[test]
fn the_operators_are_those_of_the_grammar() {
    let operators = literals(|literal| matches(Rule::operator, literal));
    assert!(operators.contains("within") && operators.contains("→"));
    assert_eq!(literals(is_operator), operators);
}
