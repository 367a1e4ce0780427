//! Statements as other languages write them, and statements that begin with a mistyped word.

use super::fix::brief;
use super::site::{ErrorSite, Lexeme};
use super::{misplaced, unexpected};
use crate::diagnostic::Diagnostic;
use crate::source::Source;
use crate::span::Span;
use crate::syntax::grammar::Rule;
use crate::syntax::keywords::{COMMANDS, CONTROL_FLOW, GAME_KINDS};
use crate::syntax::lexer::TokenKind;
use crate::words;

/// Other languages' words, each with ours.
const SYNONYMS: &[(&[&str], &str)] = &[
    (&["print", "println", "printf", "puts", "echo", "output", "console"], "show"),
    (&["var", "const", "val", "set", "local", "int"], "let"),
    (&["assert"], "expect"),
    (&["import", "include", "require", "load"], "use"),
    (&["export", "write"], "save"),
    (&["foreach"], "for"),
    (&["elif", "elsif", "elseif"], "else if"),
];

/// An expression by itself in a file.
pub(in crate::syntax) fn bare_expression(source: &Source, span: Span) -> Diagnostic {
    let site = ErrorSite::new(source, span.range().start, span.range().end, &[]);
    let head = site.words_from(span.range().start).next().unwrap_or(site.head);
    let written = brief(source.slice(span));
    let help = match head.text {
        "-" | "−" => "to go on with the line above, end that line with the `-`".into(),
        "(" | "[" => format!(
            "to print it, write `show {written}`; a call or an index stays on the line of what it follows"
        ),
        "{" => "a `{` stands on the line of what it belongs to, as in `board small {`".into(),
        _ if head.is_game_kind() && site.after(head).ends_line() => {
            format!("to print it, write `show {written}`; to declare a game, `{written} name {{ … }}`")
        }
        _ => format!("to print it, write `show {written}`"),
    };
    let unused =
        || unexpected("this value is not used").label(span, "a value, not a statement").with_help(help);
    first_word(&site, head, false).unwrap_or_else(unused)
}

pub(super) fn foreign_statement(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, head, previous, .. } = *site;
    // `} elif` and `} Else` fail at that word.
    if previous.text == "}" && site.expects(Rule::statement_end) {
        return first_word(site, found, true);
    }
    let is_assigned = matches!(site.after(head).text, "=" | "+=" | "-=" | ":");
    if !site.in_statement() || is_assigned || head.start == found.start {
        return None;
    }
    first_word(site, head, previous.start == head.start)
}

/// A word that was meant to begin a statement. It is taken for a misspelling only if the grammar
/// failed just after it, which is `fails_after_head`.
fn first_word(site: &ErrorSite, word: Lexeme, fails_after_head: bool) -> Option<Diagnostic> {
    if word.kind != TokenKind::Name || word.is_game_kind() || word.text == "game" {
        return None;
    }
    let (written, lower, next) = (brief(word.text), word.text.to_lowercase(), site.after(word));
    let error = |message: String, help: String| {
        Some(unexpected(message).label(site.span(word.range()), "not a statement").with_help(help))
    };
    let known = || COMMANDS.into_iter().chain(CONTROL_FLOW).chain(GAME_KINDS);
    if known().any(|ours| ours == lower) {
        return Some(site.replace(
            word.range(),
            &format!("`{lower}` is written in small letters"),
            "has a capital",
            &lower,
        ));
    }
    if let Some((_, ours)) = SYNONYMS.iter().find(|(theirs, _)| theirs.contains(&lower.as_str())) {
        let message = format!("`{written}` is written `{ours}`");
        return error(message, format!("write {}", translated(site, word, ours)));
    }
    let help = match lower.as_str() {
        "def" | "fn" | "fun" | "func" | "function" | "return" => {
            "a function is one expression with a name: `let double(x) = 2 * x`"
        }
        "while" | "loop" | "repeat" | "do" => "loops go over a list: `for n in 1..10 { … }`",
        "end" | "endif" | "fi" => "a block stands between `{` and `}`: `if x > 1 { … }`",
        _ if !fails_after_head => return None,
        _ => {
            if let Some(ours) = words::nearest(word.text, known()) {
                return error(
                    format!("no statement begins with `{written}`"),
                    format!("write {}", site.fixed(word.range(), ours)),
                );
            }
            let is_declaration =
                next.text == "{" || next.kind == TokenKind::Name && site.after(next).text == "{";
            let help = format!(
                "the kinds are {}, as in `board small {{ last: 10 }}`; a `game` has rules of your own",
                words::names(GAME_KINDS, "and")
            );
            return error(format!("`{written}` is not a kind of game"), help).filter(|_| is_declaration);
        }
    };
    error(format!("no statement begins with `{written}`"), help.into())
}

/// The line with `ours` in place of `word`, and without the parentheses of a call to it.
fn translated(site: &ErrorSite, word: Lexeme, ours: &str) -> String {
    let line = site.text[word.end()..].lines().next().unwrap_or_default();
    let call = line.strip_prefix(".log").unwrap_or(line).trim().trim_end_matches(';');
    match call.strip_prefix('(').and_then(|call| call.strip_suffix(')')) {
        Some(arguments) => format!("`{ours} {}`", brief(arguments)),
        None => site.fixed(word.range(), ours),
    }
}

/// `x = 1`, `x += 1` and their like.
pub(super) fn assignment(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, head, .. } = *site;
    if !site.in_statement()
        || head.kind != TokenKind::Name
        || head.is_game_kind() && site.after(head).kind == TokenKind::Name
    {
        return None;
    }
    let (name, second) = (brief(head.text), site.after(head));
    let error = |message: &str, help: String| misplaced(site, found, message, help);
    let with_let = || {
        site.fixed(
            head.start..found.end(),
            &format!("let {} =", brief(site.text[head.start..found.start].trim_end())),
        )
    };
    match found.text {
        "=" | ":=" if second.text == "." => error(
            "a value never changes",
            format!(
                "make a new one with `let`; for a game, `let other = {name}.with({}: …)`",
                brief(site.after(second).text)
            ),
        ),
        "=" | ":=" if second.text == "[" => error(
            "a value never changes",
            format!("make a new list, as in `[if k == 1 then … else {name}[k] for k in 1..length({name})]`"),
        ),
        "=" if !site.brackets.is_empty() && site.after(found).text == head.text => error(
            "a value never changes",
            "build a list in one go, as in `[2 * n for n in 1..6]`, and add one up with `sum`".into(),
        ),
        "=" | ":=" => error("a name gets its value with `let`", format!("write {}", with_let())),
        ":" if second.start == found.start => error(
            "a setting stands outside a game",
            format!("put it between the `{{` and `}}` of its game, or write {}", with_let()),
        ),
        "+=" | "-=" | "*=" | "/=" | "++" => error(
            "a value never changes",
            format!(
                "name a new one, as in `let more = {name} {} 1`, or add up a list, as in `sum([n for n in 1..6])`",
                &found.text[..1]
            ),
        ),
        _ => None,
    }
}

/// A reserved word that begins no statement, or a statement after `then`.
pub(super) fn misplaced_word(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, head, previous, .. } = *site;
    let (message, help) = match found.text {
        "else"
            if !site.expects(Rule::then_word) && !site.wants_more(previous) && !site.expects(Rule::name) =>
        {
            ("this `else` has no `if`", "write `if a { … } else { … }`, or `if a then b else c` for a value")
        }
        _ if head.text == "if" && previous.text == "then" && (found.is_command() || found.text == "for") => (
            "`then` is followed by a value, not a statement",
            "put statements in a block: `if x > 1 { show x }`",
        ),
        _ => return None,
    };
    misplaced(site, found, message, help)
}
