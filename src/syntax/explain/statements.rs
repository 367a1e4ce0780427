//! Statements as other languages write them, and statements that begin with a slip.

use super::fix::brief;
use super::scene::{Scene, Word};
use super::{misplaced, unexpected};
use crate::diagnostic::Diagnostic;
use crate::source::Source;
use crate::span::Span;
use crate::syntax::grammar::Rule;
use crate::syntax::lexer::TokenKind;
use crate::words;

const GAME_KINDS: [&str; 3] = ["shells", "supersix", "board"];
const FIRST_WORDS: [&str; 9] = ["let", "show", "expect", "test", "for", "if", "else", "use", "save"];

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
    let scene = Scene::new(source, span.range().start, span.range().end, &[]);
    let head = scene.words_from(span.range().start).next().unwrap_or(scene.head);
    let written = brief(source.slice(span));
    let help = match head.text {
        "-" | "−" => "to go on with the line above, end that line with the `-`".into(),
        "(" | "[" => format!(
            "to print it, write `show {written}`; a call or an index stays on the line of what it follows"
        ),
        "{" => "a `{` stands on the line of what it belongs to, as in `board small {`".into(),
        _ if head.is_game_kind() && scene.after(head).ends_line() => {
            format!("to print it, write `show {written}`; to declare a game, `{written} name {{ … }}`")
        }
        _ => format!("to print it, write `show {written}`"),
    };
    let unused =
        || unexpected("this value is not used").label(span, "a value, not a statement").with_help(help);
    first_word(&scene, head, false).unwrap_or_else(unused)
}

pub(super) fn foreign_statement(scene: &Scene) -> Option<Diagnostic> {
    let Scene { found, head, previous, .. } = *scene;
    // `} elif` and `} Else` fail at that word.
    if previous.text == "}" && scene.expects(Rule::statement_end) {
        return first_word(scene, found, true);
    }
    let is_assigned = matches!(scene.after(head).text, "=" | "+=" | "-=" | ":");
    if !scene.in_statement() || is_assigned || head.start == found.start {
        return None;
    }
    first_word(scene, head, previous.start == head.start)
}

/// A word that was meant to begin a statement. It is only taken for a misspelling if it `is_stuck`:
/// nothing that could follow a name follows it.
fn first_word(scene: &Scene, word: Word, is_stuck: bool) -> Option<Diagnostic> {
    if word.kind != TokenKind::Name || word.is_game_kind() || word.text == "game" {
        return None;
    }
    let (written, lower, next) = (brief(word.text), word.text.to_lowercase(), scene.after(word));
    let error = |message: String, help: String| {
        Some(unexpected(message).label(scene.span(word.range()), "not a statement").with_help(help))
    };
    let known = || FIRST_WORDS.into_iter().chain(GAME_KINDS);
    if known().any(|ours| ours == lower) {
        return Some(scene.replace(
            word.range(),
            &format!("`{lower}` is written in small letters"),
            "has a capital",
            &lower,
        ));
    }
    if let Some((_, ours)) = SYNONYMS.iter().find(|(theirs, _)| theirs.contains(&lower.as_str())) {
        let message = format!("`{written}` is written `{ours}`");
        return error(message, format!("write {}", translated(scene, word, ours)));
    }
    let help = match lower.as_str() {
        "def" | "fn" | "fun" | "func" | "function" | "return" => {
            "a function is one expression with a name: `let double(x) = 2 * x`"
        }
        "while" | "loop" | "repeat" | "do" => "loops go over a list: `for n in 1..10 { … }`",
        "end" | "endif" | "fi" => "a block stands between `{` and `}`: `if x > 1 { … }`",
        _ if !is_stuck => return None,
        _ => {
            if let Some(ours) = words::nearest(word.text, known()) {
                return error(
                    format!("no statement begins with `{written}`"),
                    format!("write {}", scene.fixed(word.range(), ours)),
                );
            }
            let is_declaration =
                next.text == "{" || next.kind == TokenKind::Name && scene.after(next).text == "{";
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
fn translated(scene: &Scene, word: Word, ours: &str) -> String {
    let line = scene.text[word.end()..].lines().next().unwrap_or_default();
    let call = line.strip_prefix(".log").unwrap_or(line).trim().trim_end_matches(';');
    match call.strip_prefix('(').and_then(|call| call.strip_suffix(')')) {
        Some(arguments) => format!("`{ours} {}`", brief(arguments)),
        None => scene.fixed(word.range(), ours),
    }
}

/// `x = 1`, `x += 1` and their like.
pub(super) fn assignment(scene: &Scene) -> Option<Diagnostic> {
    let Scene { found, head, .. } = *scene;
    if !scene.in_statement()
        || head.kind != TokenKind::Name
        || head.is_game_kind() && scene.after(head).kind == TokenKind::Name
    {
        return None;
    }
    let (name, second) = (brief(head.text), scene.after(head));
    let error = |message: &str, help: String| misplaced(scene, found, message, help);
    let with_let = || {
        scene.fixed(
            head.start..found.end(),
            &format!("let {} =", brief(scene.text[head.start..found.start].trim_end())),
        )
    };
    match found.text {
        "=" | ":=" if second.text == "." => error(
            "a value never changes",
            format!(
                "make a new one with `let`; for a game, `let other = {name}.with({}: …)`",
                brief(scene.after(second).text)
            ),
        ),
        "=" | ":=" if second.text == "[" => error(
            "a value never changes",
            format!("make a new list, as in `[if k == 1 then … else {name}[k] for k in 1..length({name})]`"),
        ),
        "=" if !scene.brackets.is_empty() && scene.after(found).text == head.text => error(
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
pub(super) fn misplaced_word(scene: &Scene) -> Option<Diagnostic> {
    let Scene { found, head, previous, .. } = *scene;
    let (message, help) = match found.text {
        "else"
            if !scene.expects(Rule::then_word)
                && !scene.wants_more(previous)
                && !scene.expects(Rule::name) =>
        {
            ("this `else` has no `if`", "write `if a { … } else { … }`, or `if a then b else c` for a value")
        }
        _ if head.text == "if" && previous.text == "then" && (found.is_command() || found.text == "for") => (
            "`then` is followed by a value, not a statement",
            "put statements in a block: `if x > 1 { show x }`",
        ),
        _ => return None,
    };
    misplaced(scene, found, message, help)
}
