//! Slips in the body of a move.

use super::fix::brief;
use super::rules::ending;
use super::scene::Scene;
use super::{misplaced, symbols};
use crate::diagnostic::Diagnostic;
use crate::syntax::grammar::Rule;
use crate::syntax::lexer::TokenKind;

pub(super) fn slip(scene: &Scene) -> Option<Diagnostic> {
    let Scene { found, head, previous, .. } = *scene;
    let (name, is_stuck) = (brief(head.text), previous.start == head.start);
    if let Some(word) =
        [head, found].into_iter().find(|word| matches!(word.text, "elif" | "elsif" | "elseif"))
    {
        return Some(scene.replace(
            word.range(),
            &format!("`{}` is written `else if`", word.text),
            "use `else if`",
            "else if",
        ));
    }
    match (head.text, found.text) {
        ("show" | "print", _) if head.start == found.start || is_stuck || previous.text == ")" => misplaced(
            scene,
            head,
            format!("a move cannot `{name}` anything"),
            "to watch the moves and the variables, `show` a `play` of the game",
        ),
        ("expect" | "test" | "use" | "save", _) => misplaced(
            scene,
            head,
            format!("`{name}` cannot stand inside a game"),
            "move it below the `}` that closes the game",
        ),
        ("param" | "shared" | "each", _) if is_stuck && found.kind == TokenKind::Name => misplaced(
            scene,
            head,
            format!("`{name}` cannot stand inside a move"),
            "move it to the top of the game, or make a local with `let`",
        ),
        ("let", "(") if scene.expects(Rule::equals) => misplaced(
            scene,
            head,
            "a function cannot be defined inside a game",
            "move it above the game, whose rules can then call it",
        ),
        ("pass", _) if is_stuck && found.kind != TokenKind::Symbol => Some(
            scene
                .expected("`to`")
                .with_help("name the seat whose turn begins, as in `pass to 1` or `pass to next.seat`"),
        ),

        ("roll" | "go" | "play", "again") if is_stuck => {
            Some(scene.replace(head.start..found.start, "`again` stands by itself", "not needed", ""))
        }
        ("end", "turn") | ("next" | "return" | "break" | "continue" | "stop", "}" | ";" | "\n")
            if is_stuck =>
        {
            misplaced(
                scene,
                head,
                format!("`{name}` is not a step of a move"),
                "a move runs to its end, and then the next turn begins unless it ran `again`; put steps that may be left out in an `if`",
            )
        }
        ("skip", "}" | ";" | "\n" | "turn" | "if") if is_stuck => misplaced(
            scene,
            head,
            "`skip` is not a step of a move",
            "note it in an `each` variable, and write `skip if …` at the top of the game; or name the next seat with `pass to`",
        ),
        (_, ",")
            if is_stuck
                && head.kind == TokenKind::Name
                && scene.expects(Rule::assigns)
                && head.text != "again" =>
        {
            misplaced(scene, found, "a step changes one variable", "give each its own, as in `x = 1; y = 2`")
        }
        ("again" | "pass", "if") => misplaced(
            scene,
            found,
            "only an ending has its condition last",
            "put the condition first, as in `if face == 6 { again }`",
        ),
        (_, "if")
            if matches!(scene.after(head).text, "=" | "+=" | "-=")
                && scene.follows_value()
                && !scene.line_broke() =>
        {
            misplaced(
                scene,
                found,
                "only an ending has its condition last",
                format!(
                    "put the condition first, as in `if … {{ {} }}`; to choose a value, write `if … then a else b`",
                    brief(&scene.text[head.start..previous.end()])
                ),
            )
        }
        ("if", "then") if !scene.expects(Rule::then_word) => misplaced(
            scene,
            found,
            "`then` is followed by a value, not by what a move does",
            "put that in a block, as in `if face == 6 { again }`",
        ),
        (_, ",") if scene.after(found).kind == TokenKind::Name => Some(scene.replace(
            found.range(),
            "the steps of a move are separated by `;` or a new line",
            "use `;`",
            ";",
        )),
        (_, "again" | "pass") if scene.follows_value() && !scene.line_broke() => misplaced(
            scene,
            found,
            "two steps stand on one line",
            format!("begin a new line, or write {}", scene.appended(";")),
        ),
        _ if scene.expects(Rule::assigns)
            || is_stuck && !scene.expects_value() && head.kind == TokenKind::Name =>
        {
            ending(scene).or_else(|| change(scene))
        }
        _ => ending(scene).or_else(|| symbols::foreign_operator(scene)),
    }
}

/// Something that could be assigned to, without `=`, `+=` or `-=` after it.
fn change(scene: &Scene) -> Option<Diagnostic> {
    let Scene { found, head, previous, text, .. } = *scene;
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
            return misplaced(scene, found, "a variable is changed with `=`, `+=` or `-=`", help);
        }
        _ if matches!(head.text, "while" | "loop" | "repeat" | "do") => {
            let help = "go over a list, as in `for n in 1..10 { … }`, or end the move with `again` to move once more";
            return misplaced(scene, head, format!("no step of a move begins with `{}`", head.text), help);
        }
        _ if head.text == "roll" && previous.text == ")" => {
            return misplaced(
                scene,
                head,
                "the result of this roll is not used",
                format!("give it a name: `let face = {target}`"),
            );
        }
        _ => {
            let help = "a move holds `let`, `if`, `for`, changes such as `pot += 1`, `again`, `pass to` and endings such as `mover wins`";
            return misplaced(scene, head, format!("`{target}` is not a step of a move"), help);
        }
    };
    let help = format!("write {}", scene.fixed(place, &replacement));
    misplaced(scene, found, "a variable is changed with `=`, `+=` or `-=`", help)
}
