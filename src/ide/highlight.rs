//! What sort of token each is, for its colour. It goes by the tokens alone, so it suits any broken text.

use serde::Serialize;

use crate::library::LIBRARY;
use crate::syntax::{self, Token, TokenKind};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Class {
    Comment,
    Text,
    Number,
    Dice,
    Query,
    Keyword,
}

/// One for each of the `tokens` of `script`.
pub(crate) fn classes<'a>(script: &'a str, tokens: &'a [Token]) -> impl Iterator<Item = Option<Class>> + 'a {
    let text = |index: usize| tokens.get(index).map_or("", |token| &script[token.range.clone()]);
    // How many braces are open, from that of a `game` on.
    let mut in_game = 0usize;
    tokens.iter().enumerate().map(move |(index, token)| {
        let (before, word, after) = (text(index.wrapping_sub(1)), text(index), text(index + 1));
        match word {
            "{" if in_game > 0 || text(index.wrapping_sub(2)) == "game" => in_game += 1,
            "}" => in_game = in_game.saturating_sub(1),
            _ => {}
        }
        let next_is = |kind| tokens.get(index + 1).is_some_and(|next| next.kind == kind);
        let starts_rule = || {
            matches!(before, "\n" | ";" | "{" | "each")
                && !matches!(after, ":" | "." | "=" | "+" | "-" | "+=" | "-=" | "[")
                && syntax::rule_keywords().chain(syntax::INSIDE_RULES).any(|keyword| keyword == word)
        };
        // These words are keywords only where they stand.
        let is_keyword = || match word {
            "error" => before == "expect" && next_is(TokenKind::Text),
            "within" => next_is(TokenKind::Number),
            "to" => before == "pass" || next_is(TokenKind::Text),
            "wins" => in_game > 0,
            "stuck" => in_game > 0 && before == "if",
            _ => LIBRARY.kind(word).is_some() && next_is(TokenKind::Name) || in_game > 0 && starts_rule(),
        };
        match token.kind {
            TokenKind::Comment => Some(Class::Comment),
            TokenKind::Text => Some(Class::Text),
            TokenKind::Number => Some(Class::Number),
            TokenKind::Dice => Some(Class::Dice),
            TokenKind::Name | TokenKind::Keyword if before == "." => Some(Class::Query),
            TokenKind::Keyword if after != ":" => Some(Class::Keyword),
            TokenKind::Name if is_keyword() => Some(Class::Keyword),
            _ => None,
        }
    })
}
