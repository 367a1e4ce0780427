//! Colours an entry as it is typed.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::command::is_command;
use crate::ide::{Class, classes};
use crate::syntax::{self, Token, TokenKind};

const KEYWORD: Style = AnsiColor::Magenta.on_default().bold();
const TEXT: Style = AnsiColor::Green.on_default();
const NUMBER: Style = AnsiColor::Cyan.on_default();
const DICE: Style = AnsiColor::Yellow.on_default();
const QUERY: Style = AnsiColor::Blue.on_default();
const COMMENT: Style = Style::new().dimmed();
const PARTNER: Style = Style::new().bold().underline();

/// `entry` with escape codes added. The partner of a bracket at `cursor` stands out.
pub(super) fn highlight(entry: &str, cursor: Option<usize>) -> String {
    if is_command(entry) {
        let indent = entry.len() - entry.trim_start().len();
        let end = entry[indent..].find(char::is_whitespace).map_or(entry.len(), |length| indent + length);
        return format!("{KEYWORD}{}{KEYWORD:#}{}", &entry[..end], &entry[end..]);
    }
    let tokens: Vec<Token> = syntax::tokens(entry).collect();
    let partner = cursor.and_then(|cursor| partner(&tokens, cursor));
    let mut coloured = String::new();
    let mut done = 0;
    for (index, (token, class)) in tokens.iter().zip(classes(entry, &tokens)).enumerate() {
        let style = if partner == Some(index) { PARTNER } else { style(class) };
        let (gap, text) = (&entry[done..token.range.start], &entry[token.range.clone()]);
        let _ = write!(coloured, "{gap}{style}{text}{style:#}");
        done = token.range.end;
    }
    coloured + &entry[done..]
}

fn style(class: Option<Class>) -> Style {
    match class {
        Some(Class::Comment) => COMMENT,
        Some(Class::Text) => TEXT,
        Some(Class::Number) => NUMBER,
        Some(Class::Dice) => DICE,
        Some(Class::Query) => QUERY,
        Some(Class::Keyword) => KEYWORD,
        None => Style::new(),
    }
}

/// The index of the bracket that pairs with the one just before or under the cursor.
fn partner(tokens: &[Token], cursor: usize) -> Option<usize> {
    let touches = |index: usize| tokens[index].range.start == cursor || tokens[index].range.end == cursor;
    let mut open = vec![];
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            TokenKind::Open => open.push(index),
            TokenKind::Close => match open.pop() {
                Some(opening) if touches(index) => return Some(opening),
                Some(opening) if touches(opening) => return Some(index),
                _ => {}
            },
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_kind_of_game_is_a_keyword_only_in_a_declaration() {
        assert_eq!(highlight("board board {", None), format!("{KEYWORD}board{KEYWORD:#} board {{"));
    }

    #[test]
    fn the_words_of_rules_are_keywords_only_in_a_game() {
        let keywords = |entry| highlight(entry, None).matches(&KEYWORD.to_string()).count();
        assert_eq!(keywords("game g { each tally n = 0; move go { pass to 1; next.n += 1; next wins } }"), 8);
        assert_eq!(keywords("game g { }; { move: wins }; again"), 1);
    }

    #[test]
    fn a_bracket_in_a_text_is_no_partner() {
        let expected = format!("f{PARTNER}({PARTNER:#}{TEXT}\"(\"{TEXT:#})");
        assert_eq!(highlight("f(\"(\")", Some(6)), expected);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn only_colour_is_added(entry in "(let|d6|[ -~é“”→\n]){0,30}", cursor in 0..30usize) {
            let coloured = highlight(&entry, Some(cursor));
            prop_assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), entry);
        }
    }
}
