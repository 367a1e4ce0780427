//! Says what the grammar wanted: a name, a piece of punctuation, a value or a separator.

use super::brackets::partner;
use super::fix::brief;
use super::scene::{Scene, Word};
use super::{misplaced, unexpected};
use crate::diagnostic::Diagnostic;
use crate::syntax::grammar::Rule;
use crate::syntax::layout::is_operator;
use crate::syntax::lexer::TokenKind;

/// A statement of the kind that `head` begins.
fn example(head: Word) -> &'static str {
    match head.text {
        "let" => "`let x = 1` or `let double(x) = 2 * x`",
        "show" => "`show 1 + 1`",
        "expect" => "`expect 1 + 1 == 2`",
        "test" => "`test \"sums\" { expect 1 + 1 == 2 }`",
        "for" => "`for n in 1..6 { show n }`",
        "if" => "`if x > 1 { show x }`",
        "use" => "`use \"boards.game\"`",
        "save" => "`save 2d6 to \"sums.csv\"`",
        "shells" => "`shells street { actions: \"1n12\" }`",
        "supersix" => "`supersix evening { players: 2, sticks: 5 }`",
        "game" => "`game coin { move toss { if roll(d2) == 1 { mover wins } } }`",
        "param" | "shared" | "each" => "`each score = 0`",
        "board" => "`board small { last: 10 }`",
        _ => "`[n * n for n in 1..6]`",
    }
}

fn as_in(scene: &Scene, error: Diagnostic) -> Diagnostic {
    let in_parameters =
        scene.innermost().filter(|bracket| bracket.open.text == "(" && bracket.head.text == "let");
    error.with_help(format!(
        "write it as in {}",
        example(in_parameters.map_or(scene.head, |bracket| bracket.head))
    ))
}

/// The name or the text that follows a statement's first word, a `.`, or stands before a `:`.
pub(super) fn heading(scene: &Scene) -> Option<Diagnostic> {
    let Scene { found, previous, .. } = *scene;
    if scene.expects_value() {
        None
    } else if scene.expects(Rule::name) {
        Some(name(scene))
    } else if scene.expects(Rule::text) && previous.text == "error" {
        let help = "name the error that the block should raise, as in `expect error \"eval::type\" { … }`";
        Some(scene.expected("an error code in quotes").with_help(help))
    } else if scene.expects(Rule::text) {
        let error =
            scene.expected(if previous.text == "use" { "a path in quotes" } else { "a title in quotes" });
        let rest =
            scene.text[found.start..].split(['\n', '{', '#', ';']).next().unwrap_or_default().trim_end();
        let quoted = scene.fixed(found.start..found.start + rest.len(), &format!("\"{}\"", brief(rest)));
        Some(if rest.is_empty() { as_in(scene, error) } else { error.with_help(format!("write {quoted}")) })
    } else if scene.expects(Rule::key) && previous.text == "." {
        Some(scene.expected("a name").with_help("a `.` is followed by a query or a field, as in `d6.mean`"))
    } else if scene.expects(Rule::key) && found.kind == TokenKind::Text && scene.after(found).text == ":" {
        let name = as_name(found.text);
        Some(scene.replace(found.range(), "the name of a setting or field has no quotes", "a text", &name))
    } else {
        None
    }
}

fn as_name(text: &str) -> String {
    let parts = text.split(|character: char| !character.is_alphanumeric()).filter(|part| !part.is_empty());
    parts.take(4).map(brief).collect::<Vec<_>>().join("_")
}

fn name(scene: &Scene) -> Diagnostic {
    let found = scene.found;
    let written = brief(found.text);
    let rename = |message: &str, label: &str, name: &str| scene.replace(found.range(), message, label, name);
    match found.kind {
        TokenKind::Dice if found.text.starts_with('d') => {
            let message = format!("`{written}` is a die, so it cannot be a name");
            rename(&message, "a die, like `d6`", &format!("die{}", &written[1..]))
        }
        TokenKind::Keyword
            if found.text != "in" || scene.after(found).text == "in" || scene.previous.text != "for" =>
        {
            let message = format!("`{written}` is a reserved word, so it cannot be a name");
            rename(&message, "reserved", &format!("my_{written}"))
        }
        TokenKind::Text => rename("a name has no quotes", "a text", &as_name(found.text)),
        TokenKind::Number | TokenKind::Dice => {
            let error = scene.expected("a name");
            error.with_help(format!(
                "a name begins with a letter: {}",
                scene.fixed(found.range(), &format!("n{}", as_name(found.text)))
            ))
        }
        _ => as_in(scene, scene.expected("a name")),
    }
}

/// The `to` of a `save`, or the path after it.
pub(super) fn destination(scene: &Scene) -> Option<Diagnostic> {
    let found = scene.found;
    if scene.head.text != "save" || !scene.in_statement() {
        None
    } else if !scene.expects(Rule::to_word) {
        let lacks_path = scene.previous.text == "to" && scene.expects_value();
        lacks_path.then(|| as_in(scene, scene.expected("a path in quotes")))
    } else if scene.previous.text == "to" && scene.earlier.start == scene.head.start {
        Some(as_in(
            scene,
            unexpected("`save` needs a value before `to`")
                .label(scene.span(scene.previous.range()), "what should be saved?"),
        ))
    } else if matches!(found.text, "as" | "in" | "into" | "," | ">" | "=>")
        && scene.after(found).kind == TokenKind::Text
    {
        let word = if scene.previous.touches(found) { " to" } else { "to" };
        Some(scene.replace(found.range(), "`save` names its file after `to`", "expected `to`", word))
    } else {
        (found.ends_line() || found.kind == TokenKind::Text || matches!(found.text, "}" | ";" | ","))
            .then(|| as_in(scene, scene.expected("`to` and a path")))
    }
}

pub(super) fn punctuation(scene: &Scene) -> Option<Diagnostic> {
    let Scene { found, previous, .. } = *scene;
    let is_sign = matches!(found.text, "=" | "==" | ":" | ":=" | "=>" | "->");
    let in_call = scene
        .innermost()
        .is_some_and(|bracket| bracket.open.text == "(" && bracket.lead.kind == TokenKind::Name);
    let names_argument = in_call && found.text == "=" && scene.head.start == previous.start;
    if is_sign && scene.expects(Rule::colon) || names_argument {
        let message = format!("`{}` gets its value with `:`, not `{}`", brief(previous.text), found.text);
        let space = if scene.text[found.end()..].starts_with(' ') { "" } else { " " };
        let help = format!("write {}", scene.fixed(previous.end()..found.end(), &format!(":{space}")));
        return Some(unexpected(message).label(scene.span(found.range()), "use `:`").with_help(help));
    }
    if scene.expects(Rule::colon) {
        let error = scene.expected("`:`");
        return Some(match scene.line_broke() || !found.begins_value() {
            _ if previous.is_command() => {
                error.with_help("only `name: value` may stand between these braces; close them first")
            }
            true => error.with_help(format!("give it a value: `{}: …`", brief(previous.text))),
            false => error.with_help(format!("write {}", scene.appended(":"))),
        });
    }
    if scene.expects(Rule::equals)
        || previous.start == scene.after(scene.head).start && scene.head.text == "let" && is_sign
    {
        return Some(equals(scene, is_sign));
    }
    if scene.expects(Rule::parameters_end) {
        return Some(as_in(scene, scene.expected("`,` or `)`")));
    }
    if scene.expects(Rule::in_word) {
        return Some(match is_sign || found.text == "of" {
            true => scene
                .expected("`in`")
                .with_help(format!("write {}", scene.fixed(previous.end()..found.end(), " in"))),
            false => as_in(scene, scene.expected("`in`")),
        });
    }
    if scene.expects(Rule::key) && !scene.expects_value() {
        let help = "braces hold `name: value`, as in `{ last: 10 }`; a list goes in `[ ]`";
        return Some(scene.expected_here("the name of a setting or field").with_help(help));
    }
    // In `if a = b {` the fault is the operator.
    if super::symbols::foreign_operator(scene).is_some() && !scene.expects(Rule::record) {
        return None;
    }
    if scene.expects(Rule::record) && !scene.expects_value() || scene.expects(Rule::block) {
        return Some(brace(scene));
    }
    let word = [(Rule::then_word, "`then`"), (Rule::else_word, "`else`")]
        .into_iter()
        .find(|(rule, _)| scene.expects(*rule))?;
    Some(
        scene
            .expected(word.1)
            .with_help("a value is chosen by `if condition then a else b`, with all three parts"),
    )
}

fn equals(scene: &Scene, is_sign: bool) -> Diagnostic {
    let Scene { found, previous, .. } = *scene;
    let error = scene.expected("`=`");
    let second = if found.text == "-" { scene.after(found) } else { found };
    let fixed = if previous.text == "mut" {
        scene.fixed(previous.start..found.start, "")
    } else if second.kind == TokenKind::Name && scene.after(second).text == "=" {
        match found.text == "-" || !is_sign {
            true => scene.fixed(previous.end()..second.start, "_"),
            false => return as_in(scene, error),
        }
    } else if found.text == ":" && scene.after(scene.after(found)).text == "=" {
        scene.fixed(found.start..scene.after(found).end(), "")
    } else if is_sign {
        scene.fixed(previous.end()..found.end(), " =")
    } else if found.begins_value() && found.text != "{" {
        scene.appended(" =")
    } else {
        return as_in(scene, error);
    };
    error.with_help(format!("write {fixed}"))
}

fn brace(scene: &Scene) -> Diagnostic {
    let found = scene.found;
    let next = scene.words_from(found.start).find(|word| !word.ends_line());
    match next.filter(|next| next.text == "{") {
        Some(open) => unexpected("this `{` belongs on the line before")
            .label(scene.span(open.range()), "too late")
            .label(scene.span(scene.previous.range()), "the statement ends with this line")
            .with_help(format!("write {}", scene.appended(" {"))),
        None if scene.after(found).text == "{" && found.kind == TokenKind::Symbol => {
            let fixed = scene.fixed(scene.previous.end()..found.end(), "");
            scene.expected("`{`").with_help(format!("write {fixed}"))
        }
        None => as_in(scene, scene.expected("`{`")),
    }
}

pub(super) fn value(scene: &Scene) -> Option<Diagnostic> {
    let Scene { found, previous, .. } = *scene;
    let begins_statement = scene.head.start == found.start && scene.in_statement();
    if begins_statement && found.text == "{" || scene.expects(Rule::bare_expression) {
        return Some(statement(scene));
    }
    if !scene.expects_value() {
        return None;
    }
    let is_open = previous.kind == TokenKind::Open || previous.text == "," && scene.in_commas();
    let error = if is_open { scene.expected_here("a value") } else { scene.expected("a value") };
    let help = if found.kind == TokenKind::Keyword && !scene.line_broke() && !is_operator(found.text) {
        format!(
            "`{}` is a reserved word; for a text, write {}",
            found.text,
            scene.fixed(found.range(), &format!("\"{}\"", found.text))
        )
    } else if previous.is_command() && scene.line_broke() {
        format!("put it on the same line, as in {}", example(previous))
    } else if found.kind == TokenKind::Symbol
        && !is_operator(found.text)
        && found.text != ";"
        && (found.text != "," || is_open)
    {
        format!("take it out: {}", scene.fixed(found.range(), ""))
    } else {
        format!(
            "put a value there, as in {}",
            scene.appended(if previous.kind == TokenKind::Open { "1" } else { " 1" })
        )
    };
    Some(error.with_help(help))
}

fn statement(scene: &Scene) -> Diagnostic {
    let found = scene.found;
    let help = match found.text {
        operator if is_operator(operator) => format!("to go on with the line above, end that line with the `{operator}`"),
        _ => "a statement begins with `let`, `show`, `expect`, `test`, `for`, `if`, `use`, or a kind of game such as `board`".into(),
    };
    scene.expected_here("a statement").with_help(help)
}

/// Two things side by side, with nothing between them.
pub(super) fn separator(scene: &Scene) -> Option<Diagnostic> {
    let Scene { found, previous, .. } = *scene;
    let negative = scene.in_commas() && scene.line_broke() && matches!(found.text, "-" | "−");
    let is_statement = found.is_command() || matches!(found.text, "for" | "if") || found.is_game_kind();
    if !(found.begins_value() || negative || is_statement || found.text == ";") {
        return None;
    }
    let error = |message: &str, help: String| {
        Some(
            unexpected(message)
                .label(scene.span(found.range()), "something is missing before this")
                .with_help(help),
        )
    };
    let bracket = scene.innermost();
    let is_single = bracket.is_some_and(|bracket| match bracket.open.text {
        "(" => !bracket.lead.ends_value(),
        _ => bracket.open.text == "[" && bracket.lead.ends_value(),
    });
    if previous.kind == TokenKind::Number && found.kind == TokenKind::Dice && !scene.in_commas() {
        return Some(scene.replace(
            previous.end()..found.start,
            "dice are written in one word",
            "a space",
            "",
        ));
    }
    if previous.kind == TokenKind::Text && previous.touches(found) && found.kind == TokenKind::Name {
        let quote = previous.end() - previous.text.chars().next_back().map_or(0, char::len_utf8);
        let error = unexpected("the text ends at this quote")
            .label(scene.span(quote..previous.end()), "ends the text");
        return Some(error.with_help("a quote inside a text has a backslash, as in `\"say \\\"hi\\\"\"`"));
    }
    if found.text == "(" && previous.touches(found) {
        return error("only a name can be called", format!("to multiply, write {}", scene.appended(" * ")));
    }
    // One comma or operator would not mend `2 times 3`.
    let next = scene.after(found);
    if found.kind == TokenKind::Name
        && !is_statement
        && scene.follows_value()
        && !scene.line_broke()
        && matches!(next.kind, TokenKind::Name | TokenKind::Number | TokenKind::Dice | TokenKind::Text)
        && previous.start != scene.head.start
    {
        let help = "put one such as `+`, `*` or `==` in its place; if it is a value, it needs an operator or a comma on each side";
        return misplaced(scene, found, format!("`{}` is not an operator", brief(found.text)), help);
    }
    if scene.in_commas() && !is_single || scene.in_field() && scene.after(found).text == ":" {
        if found.text == ";" {
            return Some(scene.replace(found.range(), "items are separated by commas", "use `,`", ","));
        }
        let mut help = format!("write {}", scene.appended(","));
        if negative {
            help += ", or end that line with the `-` to subtract";
        }
        let error =
            unexpected("a comma is missing").label(scene.span(found.range()), "expected `,` before this");
        return Some(error.with_help(help));
    }
    if scene.in_statement() && (is_statement || !scene.follows_value()) {
        let help = format!("begin a new line, or write {}", scene.appended(";"));
        return error("two statements stand on one line", help);
    }
    let joint = if scene.head.text == "show" && scene.in_statement() { "," } else { " +" };
    let what = if joint == "," { "a comma or an operator" } else { "an operator" };
    let help = match previous.start == scene.head.start && scene.in_statement() {
        true => "a statement begins with a word such as `let` or `show`, and a comment with `#`".into(),
        false => format!("put {what} between the two, as in {}", scene.appended(joint)),
    };
    found.begins_value().then(|| scene.expected_here(what).with_help(help))
}

/// A word too many.
pub(super) fn surplus(scene: &Scene) -> Option<Diagnostic> {
    let Scene { found, previous, .. } = *scene;
    let is_word = matches!(found.kind, TokenKind::Keyword | TokenKind::Symbol)
        && !scene.line_broke()
        && !scene.expects_value();
    let place = if previous.touches(found) { found.range() } else { previous.end()..found.end() };
    let help = is_word.then(|| format!("take it out: {}", scene.fixed(place, "")))?;
    misplaced(scene, found, format!("`{}` cannot stand here", found.text), help)
}

/// When nothing better is known.
pub(super) fn anything(scene: &Scene) -> Diagnostic {
    if scene.expects_value() {
        return scene.expected_here("a value").with_help("put a number, a text or a name there");
    }
    let what = match scene.innermost() {
        Some(bracket) if scene.in_commas() => format!("an operator or `{}`", partner(bracket.open)),
        _ if scene.follows_value() => "an operator or the end of the line".into(),
        _ => "the end of the line".into(),
    };
    let help = match scene.found.text {
        ":" if scene.innermost().is_some_and(|bracket| bracket.open.text == "[") => {
            "a range is written `1..6`, a teleporter `3 -> 1`, and a record `{ name: value }`"
        }
        _ => "take it out, or put an operator such as `+`, `==` or `and` in its place",
    };
    scene.expected_here(&what).with_help(help)
}
