//! The keywords, each listed once. A test holds these lists to the grammar.

use std::sync::LazyLock;

/// The reserved words that begin a statement and nothing else.
pub(super) const COMMANDS: [&str; 6] = ["let", "show", "expect", "test", "use", "save"];

/// The reserved words that stand before a block, and also inside expressions.
pub(super) const CONTROL_FLOW: [&str; 3] = ["for", "if", "else"];

/// The reserved words that cannot begin a statement of a file.
const IN_EXPRESSIONS: [&str; 9] = ["in", "then", "and", "or", "not", "mod", "div", "true", "false"];

/// The words that cannot be names. Dice such as `d6` cannot either. The keywords below are not reserved.
pub(crate) static RESERVED: LazyLock<Vec<&str>> =
    LazyLock::new(|| [&COMMANDS[..], &CONTROL_FLOW, &IN_EXPRESSIONS].concat());

/// The words that declare a built-in game.
pub(super) const GAME_KINDS: [&str; 3] = ["shells", "supersix", "board"];

/// The words that declare a variable in a `game`.
const ROLES: [&str; 4] = ["param", "shared", "each", "tally"];

/// The words that can stand alone before `wins`.
pub(super) const WINNERS: [&str; 6] = ["mover", "next", "previous", "anyone", "everyone", "nobody"];

/// The keywords that stand inside a rule of a `game`, and do not begin it.
pub(crate) const INSIDE_RULES: [&str; 5] = ["again", "pass", "wins", "stuck", "while"];

/// The words that begin a rule of a `game`, in their usual spelling.
pub(crate) fn rule_keywords() -> impl Iterator<Item = &'static str> + Clone {
    let others = [
        "let",
        "procedure",
        "setup",
        "move",
        "strategy",
        "skip",
        "maximise",
        "minimise",
        "highest",
        "lowest",
    ];
    ROLES.into_iter().chain(WINNERS).chain(others)
}

pub(super) fn is_role(word: &str) -> bool {
    ROLES.contains(&word)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::Value;

    use super::*;

    fn words<'a>(pieces: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
        pieces.filter(|word| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase())).collect()
    }

    #[test]
    fn editors_highlight_the_keywords_of_the_grammar() {
        let rules = include_str!("../../grammar/game.pest").lines();
        let rules = rules.filter(|line| !line.starts_with("//") && !line.contains("\\\""));
        let mut keywords = words(rules.flat_map(|line| line.split('"').skip(1).step_by(2)));
        // These two look like any other function.
        keywords.retain(|word| !matches!(*word, "die" | "chance"));

        // A pattern lists its keywords in one pair of parentheses.
        let textmate: Value =
            serde_json::from_str(include_str!("../../grammar/game.tmLanguage.json")).unwrap();
        let patterns =
            textmate["patterns"].as_array().unwrap().iter().filter_map(|rule| rule["match"].as_str());
        let groups = patterns.flat_map(|pattern| pattern.split('(').filter_map(|rest| rest.split_once(')')));
        let groups = groups.map(|(group, _)| group).filter(|group| !group.starts_with('?'));
        let highlighted = words(groups.flat_map(|group| group.split('|')));

        assert_eq!(highlighted, keywords);
        // To the grammar, `stuck` is a name.
        let inside = INSIDE_RULES.into_iter().filter(|word| *word != "stuck");
        let mut listed = RESERVED.iter().copied().chain(rule_keywords()).chain(inside);
        assert!(listed.all(|word| highlighted.contains(word)));
    }
}
