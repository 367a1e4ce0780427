//! The few queries that the resolver must know by name, although a query is found by its receiver.

use crate::syntax::tree::Argument;

/// The queries whose last parameter is an expression of the rules.
const QUESTIONS: [&str; 5] = ["ever", "example", "at_end", "after_turns", "long_run"];

/// The queries that give the same rules again.
const SAME_RULES: [&str; 3] = ["exact", "with", "simulate"];

pub(crate) fn is_question(query: &str) -> bool {
    QUESTIONS.contains(&query)
}

pub(super) fn keeps_the_rules(query: &str) -> bool {
    SAME_RULES.contains(&query)
}

/// Whether the one at `index` among the `arguments` of this `query` is an expression of the rules.
pub(crate) fn is_of_the_rules(query: &str, arguments: &[Argument], index: usize) -> bool {
    let is_first = index == 0 && arguments.len() > 1;
    let is_turns = arguments[index].name.as_ref().map_or(is_first, |name| name.text == "turns");
    is_question(query) && !(query == "after_turns" && is_turns)
}
