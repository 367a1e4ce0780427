//! The tree keeps what a formatter must write back: comments and spelling.

use super::{comments, parse};
use crate::syntax::Dialect;
use crate::syntax::grammar::Rule;

/// The text of each node of `text` that one of the `rules` made.
fn spelled<'a>(text: &'a str, rules: &[Rule]) -> Vec<&'a str> {
    let nodes = parse(text, Dialect::File).nodes.into_iter().filter(|node| rules.contains(&node.rule));
    nodes.map(|node| &text[node.start as usize..node.end as usize]).collect()
}

#[test]
fn comments_are_tokens_wherever_they_stand() {
    let text =
        "# head\nlet x = [ # open\n  \"a # b\", 1 + # sum\n  2,\n  #\n] # tail „#\ngame g { # rule\n}\n#end";
    let parsed = parse(text, Dialect::File);
    let comments: Vec<_> = comments(text).into_iter().map(|comment| &text[comment]).collect();
    assert_eq!(comments, ["# head", "# open", "# sum", "#", "# tail „#", "# rule", "#end"]);
    assert_eq!((parsed.statements.len(), parsed.errors.len()), (2, 0));
}

#[test]
fn literals_names_and_operators_keep_their_spelling() {
    let text = "show 1_000, 0.50, 1E+3, 25%, 1d6, „a“, \"\\t\", { e\u{301}: 007 → 2 − 1 }";
    assert_eq!(
        spelled(text, &[Rule::number, Rule::dice]),
        ["1_000", "0.50", "1E+3", "25%", "1d6", "007", "2", "1"]
    );
    assert_eq!(spelled(text, &[Rule::text, Rule::key]), ["„a“", "\"\\t\"", "e\u{301}"]);
    assert_eq!(spelled(text, &[Rule::operator]), ["→", "−"]);
}

#[test]
fn parentheses_and_signs_are_kept_where_they_change_nothing() {
    let text = "show ((1)) + (2 * 3), 2^--3";
    assert_eq!(spelled(text, &[Rule::group, Rule::negate]), ["((1))", "(1)", "(2 * 3)", "-", "-"]);
}

#[test]
fn the_rules_of_a_game_keep_their_order_and_spelling() {
    let parts = ["maximize x", "move m { again }", "players: 2", "mover wins", "minimise x", "each x = 0"];
    let rules = [Rule::aim_rule, Rule::move_rule, Rule::setting, Rule::ending, Rule::variable];
    assert_eq!(spelled(&format!("game g {{ {} }}", parts.join("; ")), &rules), parts);
}
