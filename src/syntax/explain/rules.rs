//! Mistakes inside a `game`, where the statements are not those of a script.

use super::fix::brief;
use super::site::{ErrorSite, OpenBracket};
use super::{misplaced, moves, symbols, unexpected};
use crate::diagnostic::Diagnostic;
use crate::syntax::grammar::Rule;
use crate::syntax::keywords::{WINNERS, is_role, rule_keywords};
use crate::syntax::lexer::TokenKind;
use crate::words;

const MOVE: &str = "`move take(n in 1..3) if n <= heap { heap -= n }`";
const PROCEDURE: &str = "`procedure pay(n) { chips -= n }`";
const STRATEGY: &str = "`strategy cautious { hold if pot >= 20; throw }`";

pub(super) fn mistake(site: &ErrorSite) -> Option<Diagnostic> {
    let game = site.brackets.iter().position(|bracket| {
        bracket.open.text == "{"
            && bracket.head.text == "game"
            && site.after(bracket.head).start == bracket.lead.start
    })?;
    let is_block = |bracket: &OpenBracket| {
        let OpenBracket { open, lead, head, .. } = *bracket;
        open.text == "{"
            && matches!(head.text, "move" | "procedure" | "setup" | "if" | "for" | "while")
            && (lead.text == "else" || !site.wants_more(lead))
    };
    in_any_rule(site).or_else(|| match &site.brackets[game + 1..] {
        [] => at_the_top(site),
        [only] if only.head.text == "strategy" && only.open.text == "{" && only.lead.text != ":" => {
            in_strategy(site)
        }
        [only]
            if only.head.text == "move"
                && site.expects(Rule::in_word)
                && site.found.kind == TokenKind::Close =>
        {
            let help = format!("list what may be chosen, as in {}", site.appended(" in 1..3"));
            Some(site.expected("`in`").with_help(help))
        }
        // After `player(1)` no named rule is tried, so the grammar's last failure lies before the `)`.
        [only] if only.head.text == "player" && site.found.text == ")" && site.follows_value() => {
            let end = site.found.end();
            let error = unexpected("expected `wins` after `)`")
                .label(site.span(site.found.range()), "`wins` must follow");
            Some(error.with_help(format!("write {}", site.fixed(end..end, " wins"))))
        }
        [.., last] if is_block(last) => moves::mistake(site),
        _ => None,
    })
}

fn in_any_rule(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, previous, .. } = *site;
    if site.line_broke() {
        None
    } else if previous.text == "roll"
        && matches!(found.kind, TokenKind::Dice | TokenKind::Name)
        && site.follows_value()
    {
        let call = format!("({})", brief(found.text));
        let help = format!("write {}", site.fixed(previous.end()..found.end(), &call));
        misplaced(site, found, "`roll` takes its dice in parentheses", help)
    } else if matches!(found.text, "when" | "once" | "where") && previous.ends_value() && !site.in_commas() {
        Some(site.replace(found.range(), "a condition begins with `if`", "use `if`", "if"))
    } else {
        None
    }
}

fn at_the_top(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, head, previous, .. } = *site;
    let (second, name) = (site.after(head), brief(head.text));
    let fails_after_head = previous.start == head.start;
    let lacks =
        |what: &str, example: &str| Some(site.expected(what).with_help(format!("write it as in {example}")));
    match head.text {
        _ if second.text == ":" || !matches!(head.kind, TokenKind::Name | TokenKind::Keyword) => None,
        _ if is_role(head.text) && fails_after_head && found.kind == TokenKind::LineEnd => {
            lacks("a name", &format!("`{name} score = 0`"))
        }
        _ if is_role(head.text)
            && site.expects(Rule::equals)
            && (site.line_broke() || found.kind == TokenKind::Close || found.text == ";") =>
        {
            Some(
                site.expected("`=`")
                    .with_help(format!("give it a starting value: {}", site.appended(" = 0"))),
            )
        }
        "shared" | "param"
            if second.text == "tally" && previous.start == second.start && found.kind == TokenKind::Name =>
        {
            Some(site.replace(
                head.start..second.start,
                "`tally` declares a total by itself",
                "not needed",
                "",
            ))
        }
        "move" if fails_after_head => lacks("the name of the move", MOVE),
        "move"
            if previous.start == second.start
                && found.kind == TokenKind::Name
                && matches!(site.after(found).text, "{" | "if" | "(")
                && !site.line_broke() =>
        {
            Some(site.replace(previous.end()..found.start, "a name is one word", "a space", "_"))
        }
        "highest" | "lowest" if second.text == "wins" => misplaced(
            site,
            second,
            format!("`{name}` needs something to compare"),
            format!("write {}", site.fixed(head.end()..head.end(), " score")),
        ),
        "move" if !site.expects_value() => symbols::foreign_operator(site)
            .filter(|_| site.follows_value())
            .or_else(|| no_body(site, "a move", MOVE)),
        "procedure" if fails_after_head && found.text != "=" => lacks("the name of the procedure", PROCEDURE),
        "procedure" if second.text != "=" => no_body(site, "a procedure", PROCEDURE),
        "setup" if second.text != "=" => no_body(site, "`setup`", "`setup { pot = roll(d6) }`"),
        "let" if found.text == "{" && previous.text == ")" => misplaced(
            site,
            found,
            "a `let` names a value, and has no body",
            format!("for steps that change the game, write {}", site.fixed(head.range(), "procedure")),
        ),
        "let" => None,
        "strategy" if fails_after_head && found.text == "{" => lacks("the name of the strategy", STRATEGY),
        "strategy" if second.kind == TokenKind::Name && site.after(second).text == "(" => misplaced(
            site,
            site.after(second),
            "a strategy takes no arguments",
            "let it read a `param`, and change that with `with`",
        ),
        "strategy" if !fails_after_head => lacks("`{`", STRATEGY),
        "players" | "first" | "strategy" => None,
        "skip" if fails_after_head => lacks("`if`", "`skip if chips == 0`"),
        "maximise" | "maximize" | "minimise" | "minimize" if fails_after_head => {
            lacks("a value", &format!("`{name} score`"))
        }
        "def" | "fn" | "function" | "var" | "const" if site.after(second).text == "(" => misplaced(
            site,
            head,
            format!("no rule begins with `{name}`"),
            format!("name steps as in {PROCEDURE}, and a value as in `let affords(n) = chips >= n`"),
        ),
        "var" | "const" => undeclared(site, head.range(), ""),
        "expect" => misplaced(
            site,
            head,
            "`expect` cannot begin a rule",
            "put it in a `move` to check the rules, or below the `}` that closes the game to check an answer",
        ),
        "if" | "for" | "while" if second.text != "=" => {
            let help =
                "put it in a `move`; an ending has its condition last, as in `mover wins if score >= 100`";
            misplaced(site, head, format!("`{name}` cannot begin a rule"), help)
        }
        _ if head.is_command() => misplaced(
            site,
            head,
            format!("`{name}` cannot stand inside a game"),
            "move it below the `}` that closes the game",
        ),
        _ if second.text == "=" => undeclared(site, head.start..head.start, " "),
        _ if matches!(second.text, "+=" | "-=") => misplaced(
            site,
            second,
            "only a move can change a variable",
            format!("put it in one, as in `move go {{ {name} {} 1 }}`", second.text),
        ),
        _ => ending(site)
            .or_else(|| if fails_after_head { unknown_rule(site) } else { symbols::foreign_operator(site) }),
    }
}

/// A variable without `param`, `shared` or `each`. That word belongs at `place`.
fn undeclared(site: &ErrorSite, place: std::ops::Range<usize>, space: &str) -> Option<Diagnostic> {
    let help = format!(
        "write {} for a constant; `shared` makes one variable, and `each` one for each player",
        site.fixed(place, &format!("param{space}"))
    );
    misplaced(site, site.head, "a game declares its names with `param`, `shared` or `each`", help)
}

pub(super) fn no_body(site: &ErrorSite, rule: &str, example: &str) -> Option<Diagnostic> {
    let next = site.words_from(site.found.start).find(|word| !word.ends_line());
    if site.previous.text == "}" {
        None
    } else if let Some(open) = next.filter(|next| next.text == "{") {
        misplaced(site, open, "this `{` belongs on the line before", format!("write {}", site.appended(" {")))
    } else {
        Some(
            site.expected("`{`")
                .with_help(format!("what {rule} does stands between braces, as in {example}")),
        )
    }
}

fn unknown_rule(site: &ErrorSite) -> Option<Diagnostic> {
    let (head, known) = (site.head, rule_keywords());
    if known.clone().any(|word| word == head.text) {
        return None;
    }
    let help = match words::nearest(&head.text.to_lowercase(), known) {
        Some(nearest) => format!("write {}", site.fixed(head.range(), nearest)),
        None => "a game holds settings such as `players: 2`, and `param`, `shared`, `each`, `tally`, `let`, `procedure`, \
                 `setup`, `move`, `strategy`, `skip if`, `maximise`, `minimise` and endings such as `mover wins if …`".into(),
    };
    misplaced(site, head, format!("no rule begins with `{}`", brief(head.text)), help)
}

/// An ending without its `wins`, or without someone who can win.
pub(super) fn ending(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, head, previous, .. } = *site;
    let second = site.after(head);
    let is_named = WINNERS.contains(&head.text)
        && previous.start == head.start
        && !matches!(found.kind, TokenKind::Symbol);
    let is_worked_out = (matches!(head.text, "highest" | "lowest") && site.follows_value()
        || head.text == "player" && previous.text == ")")
        && found.kind != TokenKind::Symbol
        && !site
            .words_from(head.start)
            .take_while(|word| word.start < found.start)
            .any(|word| word.text == "wins");
    if is_named || is_worked_out {
        let help = match found.text {
            "loses" => {
                "say who wins instead, as in `next wins if …`, or `nobody wins if …` for a loss for all"
                    .into()
            }
            _ if found.kind == TokenKind::Name => format!("write {}", site.fixed(found.range(), "wins")),
            _ => format!("write {}", site.appended(" wins")),
        };
        Some(site.expected("`wins`").with_help(help))
    } else if head.text == "player" && found.kind == TokenKind::Number && found.start == second.start {
        let help =
            format!("write {}", site.fixed(head.end()..found.end(), &format!("({})", brief(found.text))));
        misplaced(site, found, "a seat's number stands in parentheses", help)
    } else if previous.start == head.start
        && (found.text == "wins" || matches!(head.text, "wins" | "win") && found.kind != TokenKind::Symbol)
    {
        let help = format!(
            "begin with {}, `player(n)`, `highest …` or `lowest …`, as in `mover wins`",
            WINNERS.map(|who| format!("`{who}`")).join(", ")
        );
        misplaced(site, head, "this ending does not say who wins", help)
    } else {
        None
    }
}

fn in_strategy(site: &ErrorSite) -> Option<Diagnostic> {
    if site.expects_value() {
        return None;
    }
    symbols::foreign_operator(site).filter(|_| site.follows_value()).or_else(|| {
        let word = if site.head.text == "if" || site.found.ends_line() { site.head } else { site.found };
        misplaced(
            site,
            word,
            "a line of a strategy is a move, and then perhaps `if` and a condition",
            format!("write it as in {STRATEGY}"),
        )
    })
}
