//! Slips inside a `game`, where the statements are not those of a script.

use super::fix::brief;
use super::scene::{Bracket, Scene};
use super::{misplaced, moves, symbols, unexpected};
use crate::diagnostic::Diagnostic;
use crate::syntax::grammar::Rule;
use crate::syntax::lexer::TokenKind;
use crate::words;

const ROLES: [&str; 3] = ["param", "shared", "each"];
const WINNERS: [&str; 6] = ["mover", "next", "previous", "anyone", "everyone", "nobody"];
const OTHER_RULES: [&str; 7] = ["move", "strategy", "skip", "maximise", "minimise", "highest", "lowest"];
const MOVE: &str = "`move take(n in 1..3) if n <= heap { heap -= n }`";
const STRATEGY: &str = "`strategy cautious { hold if pot >= 20; throw }`";

pub(super) fn slip(scene: &Scene) -> Option<Diagnostic> {
    let game = scene.brackets.iter().position(|bracket| {
        bracket.open.text == "{"
            && bracket.head.text == "game"
            && scene.after(bracket.head).start == bracket.lead.start
    })?;
    let is_block = |bracket: &Bracket| {
        let Bracket { open, lead, head, .. } = *bracket;
        open.text == "{"
            && matches!(head.text, "move" | "if" | "for")
            && (lead.text == "else" || !scene.wants_more(lead))
    };
    in_any_rule(scene).or_else(|| match &scene.brackets[game + 1..] {
        [] => at_the_top(scene),
        [only] if only.head.text == "strategy" && only.open.text == "{" && only.lead.text != ":" => {
            in_strategy(scene)
        }
        [only]
            if only.head.text == "move"
                && scene.expects(Rule::in_word)
                && scene.found.kind == TokenKind::Close =>
        {
            let help = format!("list what may be chosen, as in {}", scene.appended(" in 1..3"));
            Some(scene.expected("`in`").with_help(help))
        }
        // After `player(1)` no named rule is tried, so the grammar's last failure lies before the `)`.
        [only] if only.head.text == "player" && scene.found.text == ")" && scene.follows_value() => {
            let end = scene.found.end();
            let error = unexpected("expected `wins` after `)`")
                .label(scene.span(scene.found.range()), "`wins` must follow");
            Some(error.with_help(format!("write {}", scene.fixed(end..end, " wins"))))
        }
        [.., last] if is_block(last) => moves::slip(scene),
        _ => None,
    })
}

fn in_any_rule(scene: &Scene) -> Option<Diagnostic> {
    let Scene { found, previous, .. } = *scene;
    if scene.line_broke() {
        None
    } else if previous.text == "roll"
        && matches!(found.kind, TokenKind::Dice | TokenKind::Name)
        && scene.follows_value()
    {
        let call = format!("({})", brief(found.text));
        let help = format!("write {}", scene.fixed(previous.end()..found.end(), &call));
        misplaced(scene, found, "`roll` takes its dice in parentheses", help)
    } else if matches!(found.text, "when" | "once" | "where") && previous.ends_value() && !scene.in_commas() {
        Some(scene.replace(found.range(), "a condition begins with `if`", "use `if`", "if"))
    } else {
        None
    }
}

fn at_the_top(scene: &Scene) -> Option<Diagnostic> {
    let Scene { found, head, previous, .. } = *scene;
    let (second, name) = (scene.after(head), brief(head.text));
    let is_stuck = previous.start == head.start;
    let lacks =
        |what: &str, example: &str| Some(scene.expected(what).with_help(format!("write it as in {example}")));
    match head.text {
        _ if second.text == ":" || !matches!(head.kind, TokenKind::Name | TokenKind::Keyword) => None,
        "param" | "shared" | "each" if is_stuck && found.kind == TokenKind::LineEnd => {
            lacks("a name", &format!("`{name} score = 0`"))
        }
        "param" | "shared" | "each"
            if scene.expects(Rule::equals)
                && (scene.line_broke() || found.kind == TokenKind::Close || found.text == ";") =>
        {
            Some(
                scene
                    .expected("`=`")
                    .with_help(format!("give it a starting value: {}", scene.appended(" = 0"))),
            )
        }
        "move" if is_stuck => lacks("the name of the move", MOVE),
        "move"
            if previous.start == second.start
                && found.kind == TokenKind::Name
                && matches!(scene.after(found).text, "{" | "if" | "(")
                && !scene.line_broke() =>
        {
            Some(scene.replace(previous.end()..found.start, "a name is one word", "a space", "_"))
        }
        "highest" | "lowest" if second.text == "wins" => misplaced(
            scene,
            second,
            format!("`{name}` needs something to compare"),
            format!("write {}", scene.fixed(head.end()..head.end(), " score")),
        ),
        "move" if !scene.expects_value() => {
            symbols::foreign_operator(scene).filter(|_| scene.follows_value()).or_else(|| no_body(scene))
        }
        "strategy" if is_stuck && found.text == "{" => lacks("the name of the strategy", STRATEGY),
        "strategy" if second.kind == TokenKind::Name && scene.after(second).text == "(" => misplaced(
            scene,
            scene.after(second),
            "a strategy takes no arguments",
            "let it read a `param`, and change that with `with`",
        ),
        "strategy" if !is_stuck => lacks("`{`", STRATEGY),
        "players" | "first" | "strategy" => None,
        "skip" if is_stuck => lacks("`if`", "`skip if chips == 0`"),
        "maximise" | "maximize" | "minimise" | "minimize" if is_stuck => {
            lacks("a value", &format!("`{name} score`"))
        }
        "let" | "var" | "const" if scene.after(second).text == "(" => misplaced(
            scene,
            head,
            "a function cannot be defined inside a game",
            "move it above the game, whose rules can then call it",
        ),
        "let" | "var" | "const" => undeclared(scene, head.range(), ""),
        "if" | "for" => {
            let help =
                "put it in a `move`; an ending has its condition last, as in `mover wins if score >= 100`";
            misplaced(scene, head, format!("`{name}` cannot begin a rule"), help)
        }
        _ if head.is_command() || head.text == "save" => misplaced(
            scene,
            head,
            format!("`{name}` cannot stand inside a game"),
            "move it below the `}` that closes the game",
        ),
        _ if second.text == "=" => undeclared(scene, head.start..head.start, " "),
        _ if matches!(second.text, "+=" | "-=") => misplaced(
            scene,
            second,
            "only a move can change a variable",
            format!("put it in one, as in `move go {{ {name} {} 1 }}`", second.text),
        ),
        _ => ending(scene)
            .or_else(|| if is_stuck { unknown_rule(scene) } else { symbols::foreign_operator(scene) }),
    }
}

/// A name that is given a value without a role, which belongs at `place`.
fn undeclared(scene: &Scene, place: std::ops::Range<usize>, space: &str) -> Option<Diagnostic> {
    let help = format!(
        "write {} for a constant; `shared` makes one variable, and `each` one for each player",
        scene.fixed(place, &format!("param{space}"))
    );
    misplaced(scene, scene.head, "a game declares its names with `param`, `shared` or `each`", help)
}

fn no_body(scene: &Scene) -> Option<Diagnostic> {
    let next = scene.words_from(scene.found.start).find(|word| !word.ends_line());
    if scene.previous.text == "}" {
        None
    } else if let Some(open) = next.filter(|next| next.text == "{") {
        misplaced(
            scene,
            open,
            "this `{` belongs on the line before",
            format!("write {}", scene.appended(" {")),
        )
    } else {
        Some(scene.expected("`{`").with_help(format!("what a move does stands between braces, as in {MOVE}")))
    }
}

fn unknown_rule(scene: &Scene) -> Option<Diagnostic> {
    let (head, known) = (scene.head, ROLES.into_iter().chain(WINNERS).chain(OTHER_RULES));
    if known.clone().any(|word| word == head.text) {
        return None;
    }
    let help = match words::nearest(&head.text.to_lowercase(), known) {
        Some(nearest) => format!("write {}", scene.fixed(head.range(), nearest)),
        None => "a game holds settings such as `players: 2`, and `param`, `shared`, `each`, `move`, `strategy`, `skip if`, \
                 `maximise`, `minimise` and endings such as `mover wins if …`".into(),
    };
    misplaced(scene, head, format!("no rule begins with `{}`", brief(head.text)), help)
}

/// An ending without its `wins`, or without someone who can win.
pub(super) fn ending(scene: &Scene) -> Option<Diagnostic> {
    let Scene { found, head, previous, .. } = *scene;
    let second = scene.after(head);
    let is_named = WINNERS.contains(&head.text)
        && previous.start == head.start
        && !matches!(found.kind, TokenKind::Symbol);
    let is_worked_out = (matches!(head.text, "highest" | "lowest") && scene.follows_value()
        || head.text == "player" && previous.text == ")")
        && found.kind != TokenKind::Symbol
        && !scene
            .words_from(head.start)
            .take_while(|word| word.start < found.start)
            .any(|word| word.text == "wins");
    if is_named || is_worked_out {
        let help = match found.text {
            "loses" => {
                "say who wins instead, as in `next wins if …`, or `nobody wins if …` for a loss for all"
                    .into()
            }
            _ if found.kind == TokenKind::Name => format!("write {}", scene.fixed(found.range(), "wins")),
            _ => format!("write {}", scene.appended(" wins")),
        };
        Some(scene.expected("`wins`").with_help(help))
    } else if head.text == "player" && found.kind == TokenKind::Number && found.start == second.start {
        let help =
            format!("write {}", scene.fixed(head.end()..found.end(), &format!("({})", brief(found.text))));
        misplaced(scene, found, "a seat's number stands in parentheses", help)
    } else if previous.start == head.start
        && (found.text == "wins" || matches!(head.text, "wins" | "win") && found.kind != TokenKind::Symbol)
    {
        let help = format!(
            "begin with {}, `player(n)`, `highest …` or `lowest …`, as in `mover wins`",
            WINNERS.map(|who| format!("`{who}`")).join(", ")
        );
        misplaced(scene, head, "this ending does not say who wins", help)
    } else {
        None
    }
}

fn in_strategy(scene: &Scene) -> Option<Diagnostic> {
    if scene.expects_value() {
        return None;
    }
    symbols::foreign_operator(scene).filter(|_| scene.follows_value()).or_else(|| {
        let word = if scene.head.text == "if" || scene.found.ends_line() { scene.head } else { scene.found };
        misplaced(
            scene,
            word,
            "a line of a strategy is a move, and then perhaps `if` and a condition",
            format!("write it as in {STRATEGY}"),
        )
    })
}
