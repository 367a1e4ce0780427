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
