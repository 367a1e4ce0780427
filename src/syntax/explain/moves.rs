//! Mistakes in the body of a move.

use super::fix::brief;
use super::rules::{ending, no_body};
use super::site::ErrorSite;
use super::{misplaced, symbols};
use crate::diagnostic::Diagnostic;
use crate::syntax::grammar::Rule;
use crate::syntax::keywords::is_role;
use crate::syntax::lexer::TokenKind;

pub(super) fn mistake(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, head, previous, .. } = *site;
    let (name, fails_after_head) = (brief(head.text), previous.start == head.start);
    if let Some(word) =
        [head, found].into_iter().find(|word| matches!(word.text, "elif" | "elsif" | "elseif"))
    {
        return Some(site.replace(
            word.range(),
            &format!("`{}` is written `else if`", word.text),
            "use `else if`",
            "else if",
        ));
    }
    match (head.text, found.text) {
        ("show" | "print", _) if head.start == found.start || fails_after_head || previous.text == ")" => {
            misplaced(
                site,
                head,
                format!("a move cannot `{name}` anything"),
                "to watch the moves and the variables, `show` a `play` of the game",
            )
        }
        ("expect", _) if site.after(head).text == "error" && found.kind == TokenKind::Text => misplaced(
            site,
            head,
            "`expect error` cannot stand inside a game",
            "move it below the `}` that closes the game",
        ),
        ("expect", ",") if site.after(found).kind == TokenKind::Text => misplaced(
            site,
            site.after(found),
            "`expect` takes no message",
            "leave it out: a failure shows the line, the position and a way to it",
        ),
        ("return", _)
            if fails_after_head
                && matches!(found.kind, TokenKind::Name | TokenKind::Number | TokenKind::Text) =>
        {
            misplaced(
                site,
                head,
                "steps give no value",
                "keep it in a variable, or name an expression at the top level of the game, as in `let double(n) = 2 * n`",
            )
        }
        ("procedure" | "setup" | "move", _)
            if fails_after_head && (found.kind == TokenKind::Name || found.text == "{") =>
        {
            misplaced(
                site,
                head,
                format!("`{name}` cannot stand inside a move"),
                "close the move first, or put this at the top level of the game",
            )
        }
        ("while", _) if site.expects(Rule::body) && !fails_after_head => {
            symbols::foreign_operator(site).or_else(|| no_body(site, "a loop", "`while x < 9 { x += 1 }`"))
        }
        ("test" | "use" | "save", _) => misplaced(
            site,
            head,
            format!("`{name}` cannot stand inside a game"),
            "move it below the `}` that closes the game",
        ),
        _ if is_role(head.text) && fails_after_head && found.kind == TokenKind::Name => misplaced(
            site,
            head,
            format!("`{name}` cannot stand inside a move"),
            "move it to the top of the game, or make a local with `let`",
        ),
        ("let", "(") if site.expects(Rule::equals) => misplaced(
            site,
            head,
            "a `let` inside a move takes no arguments",
            "move it to the top level of the game, where it can",
        ),
        ("pass", _) if fails_after_head && found.kind != TokenKind::Symbol => Some(
            site.expected("`to`")
                .with_help("name the seat whose turn begins, as in `pass to 1` or `pass to next.seat`"),
        ),

        ("roll" | "go" | "play", "again") if fails_after_head => {
            Some(site.replace(head.start..found.start, "`again` stands by itself", "not needed", ""))
        }
        ("end", "turn") | ("next" | "return" | "break" | "continue" | "stop", "}" | ";" | "\n")
            if fails_after_head =>
        {
            misplaced(
                site,
                head,
                format!("`{name}` is not a step of a move"),
                "a move runs to its end, and then the next turn begins unless it ran `again`; put steps that may be left out in an `if`",
            )
        }
        ("skip", "}" | ";" | "\n" | "turn" | "if") if fails_after_head => misplaced(
            site,
            head,
            "`skip` is not a step of a move",
            "note it in an `each` variable, and write `skip if …` at the top of the game; or name the next seat with `pass to`",
        ),
        (_, ",")
            if fails_after_head
                && head.kind == TokenKind::Name
                && site.expects(Rule::assigns)
                && head.text != "again" =>
        {
            misplaced(site, found, "a step changes one variable", "give each its own, as in `x = 1; y = 2`")
        }
        ("again" | "pass", "if") => misplaced(
            site,
            found,
            "only an ending has its condition last",
            "put the condition first, as in `if face == 6 { again }`",
        ),
        (_, "if")
            if matches!(site.after(head).text, "=" | "+=" | "-=")
                && site.follows_value()
                && !site.line_broke() =>
        {
            misplaced(
                site,
                found,
                "only an ending has its condition last",
                format!(
                    "put the condition first, as in `if … {{ {} }}`; to choose a value, write `if … then a else b`",
                    brief(&site.text[head.start..previous.end()])
                ),
            )
        }
        ("if", "then") if !site.expects(Rule::then_word) => misplaced(
            site,
            found,
            "`then` is followed by a value, not by what a move does",
            "put that in a block, as in `if face == 6 { again }`",
        ),
        (_, ",") if site.after(found).kind == TokenKind::Name => Some(site.replace(
            found.range(),
            "the steps of a move are separated by `;` or a new line",
            "use `;`",
            ";",
        )),
        (_, "again" | "pass") if site.follows_value() && !site.line_broke() => misplaced(
            site,
            found,
            "two steps stand on one line",
            format!("begin a new line, or write {}", site.appended(";")),
        ),
        _ if site.expects(Rule::assigns)
            || fails_after_head && !site.expects_value() && head.kind == TokenKind::Name =>
        {
            ending(site).or_else(|| change(site))
        }
        _ => ending(site).or_else(|| symbols::foreign_operator(site)),
    }
}

/// Something that could be assigned to, without `=`, `+=` or `-=` after it.
fn change(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, head, previous, text, .. } = *site;
    let target = brief(text[head.start..previous.end()].trim_end());
    let sign = text[found.start..].get(..2).unwrap_or_default();
    let place = previous.end()..found.start + sign.len();
    let replacement = match sign {
        "++" | "--" => format!(" {}= 1", &sign[..1]),
        ":=" | "==" | "<-" => " =".into(),
        "*=" | "/=" | "%=" => {
            let operator = [("*=", "*"), ("/=", "div")]
                .iter()
                .find(|(own, _)| *own == sign)
                .map_or("mod", |(_, ours)| ours);
            let help = format!("spell it out, as in `{target} = {target} {operator} 2`");
            return misplaced(site, found, "a variable is changed with `=`, `+=` or `-=`", help);
        }
        _ if matches!(head.text, "until" | "loop" | "repeat" | "do") => {
            let help = "repeat steps with `while`, or go over a list, as in `for n in 1..10 { … }`, or end the move with `again` to move once more";
            return misplaced(site, head, format!("no step of a move begins with `{}`", head.text), help);
        }
        _ if previous.start == head.start
            && matches!(found.text, ";" | "\n" | "}")
            && is_procedure(site, head.text) =>
        {
            let help = format!("write {}", site.appended("()"));
            return misplaced(site, head, "a procedure is called with parentheses", help);
        }
        _ if matches!(head.text, "next" | "previous" | "player")
            && previous.text == ")"
            && text[head.start..previous.end()].contains('.') =>
        {
            let help = "it runs from the mover's seat: give it the other as an argument, and write `player(…)` in it";
            return misplaced(site, head, "a procedure cannot be called for another player", help);
        }
        _ => {
            let help = "a move holds `let`, `if`, `for`, `while`, `expect`, changes such as `pot += 1`, calls such as `deal()`, `again`, `pass to` and endings such as `mover wins`";
            return misplaced(site, head, format!("`{target}` is not a step of a move"), help);
        }
    };
    let help = format!("write {}", site.fixed(place, &replacement));
    misplaced(site, found, "a variable is changed with `=`, `+=` or `-=`", help)
}

/// Whether the game declares a procedure of this `name`.
fn is_procedure(site: &ErrorSite, name: &str) -> bool {
    let mut words = site.words_from(site.brackets[0].open.start);
    words.any(|word| word.text == "procedure" && site.after(word).text == name)
}
