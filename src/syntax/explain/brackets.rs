//! Brackets that are never closed, closed by the wrong kind, or never opened.

use super::site::{ErrorSite, Lexeme, OpenBracket};
use super::unexpected;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::NESTING;
use crate::syntax::grammar::Rule;
use crate::syntax::lexer::{TokenKind, closing_bracket};

pub(super) fn unbalanced(site: &ErrorSite) -> Option<Diagnostic> {
    let found = site.found;
    let Some(bracket) = site.innermost() else {
        return (found.kind == TokenKind::Close).then(|| never_opened(site));
    };
    if found.kind == TokenKind::Close {
        return (found.text != closing_bracket(bracket.open.text)).then(|| mismatched(site, bracket));
    }
    // In settings, the first word of the next statement passes for the name of one more.
    let in_settings = site.expects(Rule::colon) && !site.in_commas();
    let head = site.head;
    let next_statement = if in_settings {
        Some(head).filter(|_| head.is_command() || head.is_game_kind() || matches!(head.text, "for" | "if"))
    } else {
        let ends_item = site.line_broke() || found.is_command() || matches!(found.text, "{" | ";");
        Some(found).filter(|_| found.text.is_empty() || site.in_commas() && ends_item)
    }?;
    (!is_closed_later(site, bracket)).then(|| never_closed(site, bracket, next_statement))
}

fn is_closed_later(site: &ErrorSite, bracket: OpenBracket) -> bool {
    let mut depth = 0usize;
    for word in site.words_from(site.found.start) {
        match word.kind {
            TokenKind::Open if depth == NESTING => break,
            TokenKind::Open => depth += 1,
            TokenKind::Close if depth == 0 => return word.text == closing_bracket(bracket.open.text),
            TokenKind::Close => depth -= 1,
            _ => {}
        }
    }
    false
}

fn never_opened(site: &ErrorSite) -> Diagnostic {
    let found = site.found;
    let help = match site.line_broke() || site.previous.text.is_empty() {
        true => "take it out, or add the bracket that it should close".into(),
        false => format!("take it out: {}", site.fixed(found.range(), "")),
    };
    unexpected(format!("this `{}` closes nothing", found.text))
        .label(site.span(found.range()), "no bracket is open here")
        .with_help(help)
}

fn mismatched(site: &ErrorSite, bracket: OpenBracket) -> Diagnostic {
    let (open, close, found) = (bracket.open, closing_bracket(bracket.open.text), site.found);
    let closes_outer =
        site.brackets.iter().rev().nth(1).is_some_and(|outer| closing_bracket(outer.open.text) == found.text);
    let fixed = if closes_outer { site.appended(close) } else { site.fixed(found.range(), close) };
    Diagnostic::new(
        Code::SyntaxUnclosed,
        format!("expected `{close}` to close `{}`, found `{}`", open.text, found.text),
    )
    .label(site.span(found.range()), format!("expected `{close}`"))
    .label(site.span(open.range()), "opened here")
    .with_help(format!("write {fixed}"))
}

/// `next` is the first word that cannot be inside the bracket.
fn never_closed(site: &ErrorSite, bracket: OpenBracket, next: Lexeme) -> Diagnostic {
    let close = closing_bracket(bracket.open.text);
    let error = |open: Lexeme| {
        Diagnostic::new(Code::SyntaxUnclosed, format!("this `{}` is never closed", open.text))
            .label(site.span(open.range()), "opened here")
    };
    if let Some((open, taken)) = site.outdented.filter(|(open, _)| open.text == bracket.open.text) {
        return error(open)
            .label(site.span(taken.range()), "by its indentation, this closes an outer one")
            .with_help(format!("add a `{close}` before that one"));
    }
    let last = if next.start == site.found.start { site.previous } else { site.earlier };
    let on_one_line = !site.text[bracket.open.start..last.end()].contains('\n');
    let help = if on_one_line && last.ends_value() {
        let close = if close == "}" { " }" } else { close };
        format!("close it: {}", site.fixed(last.end()..last.end(), close))
    } else if next.ends_line() {
        format!("add a `{close}` after the last thing that belongs inside it")
    } else {
        format!("add a `{close}` before `{}`", super::fix::brief(next.text))
    };
    let error = error(bracket.open).with_help(help);
    if next.ends_line() {
        error
    } else {
        error.label(site.span(next.range()), format!("expected `{close}` before this"))
    }
}
