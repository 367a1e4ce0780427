//! Says what the grammar wanted: a name, a piece of punctuation, a value or a separator.

use super::fix::{brief, fixed};
use super::site::{ErrorSite, Lexeme};
use super::{misplaced, unexpected};
use crate::diagnostic::Diagnostic;
use crate::syntax::grammar::Rule;
use crate::syntax::lexer::{TokenKind, closing_bracket};
use crate::syntax::operators::is_operator;

/// An example of the statement that `head` begins.
fn example(head: Lexeme) -> &'static str {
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
        "tally" => "`tally cost = 0`",
        "procedure" => "`procedure pay(n) { chips -= n }`",
        "board" => "`board small { last: 10 }`",
        _ => "`[n * n for n in 1..6]`",
    }
}

/// Adds an example of the statement to `error`, as its help.
fn with_example(site: &ErrorSite, error: Diagnostic) -> Diagnostic {
    let in_parameters =
        site.innermost().filter(|bracket| bracket.open.text == "(" && bracket.head.text == "let");
    error.with_help(format!(
        "write it as in {}",
        example(in_parameters.map_or(site.head, |bracket| bracket.head))
    ))
}

/// A missing name or text: after the first word of a statement, after a `.`, or before a `:`.
pub(super) fn name_or_text(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, previous, .. } = *site;
    if site.expects_value() {
        None
    } else if site.expects(Rule::name) {
        Some(name(site))
    } else if site.expects(Rule::text) && previous.text == "error" {
        let help = "name the error that the block should raise, as in `expect error \"eval::type\" { … }`";
        Some(site.expected("an error code in quotes").with_help(help))
    } else if site.expects(Rule::text) {
        let error =
            site.expected(if previous.text == "use" { "a path in quotes" } else { "a title in quotes" });
        let rest =
            site.text[found.start..].split(['\n', '{', '#', ';']).next().unwrap_or_default().trim_end();
        let quoted = site.fixed(found.start..found.start + rest.len(), &format!("\"{}\"", brief(rest)));
        Some(if rest.is_empty() {
            with_example(site, error)
        } else {
            error.with_help(format!("write {quoted}"))
        })
    } else if site.expects(Rule::key) && previous.text == "." {
        Some(site.expected("a name").with_help("a `.` is followed by a query or a field, as in `d6.mean`"))
    } else if site.expects(Rule::key) && found.kind == TokenKind::Text && site.after(found).text == ":" {
        let name = as_name(found.text);
        Some(site.replace(found.range(), "the name of a setting or field has no quotes", "a text", &name))
    } else {
        None
    }
}

fn as_name(text: &str) -> String {
    let parts = text.split(|character: char| !character.is_alphanumeric()).filter(|part| !part.is_empty());
    parts.take(4).map(brief).collect::<Vec<_>>().join("_")
}

fn name(site: &ErrorSite) -> Diagnostic {
    let found = site.found;
    let written = brief(found.text);
    let rename = |message: &str, label: &str, name: &str| site.replace(found.range(), message, label, name);
    match found.kind {
        TokenKind::Dice if found.text.starts_with('d') => {
            let message = format!("`{written}` is a die, so it cannot be a name");
            rename(&message, "a die, like `d6`", &format!("die{}", &written[1..]))
        }
        TokenKind::Keyword
            if found.text != "in" || site.after(found).text == "in" || site.previous.text != "for" =>
        {
            let message = format!("`{written}` is a reserved word, so it cannot be a name");
            rename(&message, "reserved", &format!("my_{written}"))
        }
        TokenKind::Text => rename("a name has no quotes", "a text", &as_name(found.text)),
        TokenKind::Number | TokenKind::Dice => {
            let error = site.expected("a name");
            error.with_help(format!(
                "a name begins with a letter: {}",
                site.fixed(found.range(), &format!("n{}", as_name(found.text)))
            ))
        }
        _ => with_example(site, site.expected("a name")),
    }
}

/// The `to` of a `save`, or the path after it.
pub(super) fn destination(site: &ErrorSite) -> Option<Diagnostic> {
    let found = site.found;
    if site.head.text != "save" || !site.in_statement() {
        None
    } else if !site.expects(Rule::to_word) {
        let lacks_path = site.previous.text == "to" && site.expects_value();
        lacks_path.then(|| with_example(site, site.expected("a path in quotes")))
    } else if site.previous.text == "to" && site.earlier.start == site.head.start {
        Some(with_example(
            site,
            unexpected("`save` needs a value before `to`")
                .label(site.span(site.previous.range()), "what should be saved?"),
        ))
    } else if matches!(found.text, "as" | "in" | "into" | "," | ">" | "=>")
        && site.after(found).kind == TokenKind::Text
    {
        let word = if site.previous.touches(found) { " to" } else { "to" };
        Some(site.replace(found.range(), "`save` names its file after `to`", "expected `to`", word))
    } else {
        (found.ends_line() || found.kind == TokenKind::Text || matches!(found.text, "}" | ";" | ","))
            .then(|| with_example(site, site.expected("`to` and a path")))
    }
}

pub(super) fn punctuation(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, previous, .. } = *site;
    let is_sign = matches!(found.text, "=" | "==" | ":" | ":=" | "=>" | "->");
    let in_call = site
        .innermost()
        .is_some_and(|bracket| bracket.open.text == "(" && bracket.lead.kind == TokenKind::Name);
    let names_argument = in_call && found.text == "=" && site.head.start == previous.start;
    if is_sign && site.expects(Rule::colon) || names_argument {
        let message = format!("`{}` gets its value with `:`, not `{}`", brief(previous.text), found.text);
        let space = if site.text[found.end()..].starts_with(' ') { "" } else { " " };
        let help = format!("write {}", site.fixed(previous.end()..found.end(), &format!(":{space}")));
        return Some(unexpected(message).label(site.span(found.range()), "use `:`").with_help(help));
    }
    if site.expects(Rule::colon) {
        let error = site.expected("`:`");
        return Some(match site.line_broke() || !found.begins_value() {
            _ if previous.is_command() => {
                error.with_help("only `name: value` may stand between these braces; close them first")
            }
            true => error.with_help(format!("give it a value: `{}: …`", brief(previous.text))),
            false => error.with_help(format!("write {}", site.appended(":"))),
        });
    }
    if site.expects(Rule::equals)
        || previous.start == site.after(site.head).start && site.head.text == "let" && is_sign
    {
        return Some(equals(site, is_sign));
    }
    if site.expects(Rule::parameters_end) {
        return Some(with_example(site, site.expected("`,` or `)`")));
    }
    if site.expects(Rule::in_word) {
        return Some(match is_sign || found.text == "of" {
            true => site
                .expected("`in`")
                .with_help(format!("write {}", site.fixed(previous.end()..found.end(), " in"))),
            false => with_example(site, site.expected("`in`")),
        });
    }
    if site.expects(Rule::key) && !site.expects_value() {
        let help = "braces hold `name: value`, as in `{ last: 10 }`; a list goes in `[ ]`";
        return Some(site.expected_here("the name of a setting or field").with_help(help));
    }
    // In `if a = b {` the fault is the operator.
    if super::symbols::foreign_operator(site).is_some() && !site.expects(Rule::record) {
        return None;
    }
    if site.expects(Rule::record) && !site.expects_value() || site.expects(Rule::block) {
        return Some(brace(site));
    }
    let word = [(Rule::then_word, "`then`"), (Rule::else_word, "`else`")]
        .into_iter()
        .find(|(rule, _)| site.expects(*rule))?;
    Some(
        site.expected(word.1)
            .with_help("a value is chosen by `if condition then a else b`, with all three parts"),
    )
}

fn equals(site: &ErrorSite, is_sign: bool) -> Diagnostic {
    let ErrorSite { found, previous, .. } = *site;
    let error = site.expected("`=`");
    let second = if found.text == "-" { site.after(found) } else { found };
    let fixed = if previous.text == "mut" {
        site.fixed(previous.start..found.start, "")
    } else if second.kind == TokenKind::Name && site.after(second).text == "=" {
        match found.text == "-" || !is_sign {
            true => site.fixed(previous.end()..second.start, "_"),
            false => return with_example(site, error),
        }
    } else if found.text == ":" && site.after(site.after(found)).text == "=" {
        site.fixed(found.start..site.after(found).end(), "")
    } else if is_sign {
        site.fixed(previous.end()..found.end(), " =")
    } else if found.begins_value() && found.text != "{" {
        site.appended(" =")
    } else {
        return with_example(site, error);
    };
    error.with_help(format!("write {fixed}"))
}

fn brace(site: &ErrorSite) -> Diagnostic {
    let found = site.found;
    let next = site.words_from(found.start).find(|word| !word.ends_line());
    let end = site.previous.end();
    match next.filter(|next| next.text == "{") {
        Some(open) => unexpected("this `{` belongs on the line before")
            .label(site.span(open.range()), "too late")
            .label(site.span(site.previous.range()), "the statement ends with this line")
            .with_help(format!("write {}", fixed(site.text, end..end, " {")))
            .with_fix(
                site.span(end..open.start),
                Some(" ").filter(|_| !site.text[end..open.start].contains('#')),
            ),
        None if site.after(found).text == "{" && found.kind == TokenKind::Symbol => {
            let fixed = site.fixed(site.previous.end()..found.end(), "");
            site.expected("`{`").with_help(format!("write {fixed}"))
        }
        None => with_example(site, site.expected("`{`")),
    }
}

pub(super) fn value(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, previous, .. } = *site;
    let begins_statement = site.head.start == found.start && site.in_statement();
    if begins_statement && found.text == "{" || site.expects(Rule::bare_expression) {
        return Some(statement(site));
    }
    if !site.expects_value() {
        return None;
    }
    let is_open = previous.kind == TokenKind::Open || previous.text == "," && site.in_commas();
    let error = if is_open { site.expected_here("a value") } else { site.expected("a value") };
    let help = if found.kind == TokenKind::Keyword && !site.line_broke() && !is_operator(found.text) {
        format!(
            "`{}` is a reserved word; for a text, write {}",
            found.text,
            site.fixed(found.range(), &format!("\"{}\"", found.text))
        )
    } else if previous.is_command() && site.line_broke() {
        format!("put it on the same line, as in {}", example(previous))
    } else if found.kind == TokenKind::Symbol
        && !is_operator(found.text)
        && found.text != ";"
        && (found.text != "," || is_open)
    {
        format!("take it out: {}", site.fixed(found.range(), ""))
    } else {
        format!(
            "put a value there, as in {}",
            site.appended(if previous.kind == TokenKind::Open { "1" } else { " 1" })
        )
    };
    Some(error.with_help(help))
}

fn statement(site: &ErrorSite) -> Diagnostic {
    let found = site.found;
    let help = match found.text {
        operator if is_operator(operator) => format!("to go on with the line above, end that line with the `{operator}`"),
        _ => "a statement begins with `let`, `show`, `expect`, `test`, `for`, `if`, `use`, or a kind of game such as `board`".into(),
    };
    site.expected_here("a statement").with_help(help)
}

/// Two things side by side, with nothing between them.
pub(super) fn separator(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, previous, .. } = *site;
    let negative = site.in_commas() && site.line_broke() && matches!(found.text, "-" | "−");
    let is_statement = found.is_command() || matches!(found.text, "for" | "if") || found.is_game_kind();
    if !(found.begins_value() || negative || is_statement || found.text == ";") {
        return None;
    }
    let error = |message: &str, help: String| {
        Some(
            unexpected(message)
                .label(site.span(found.range()), "something is missing before this")
                .with_help(help),
        )
    };
    let bracket = site.innermost();
    let is_single = bracket.is_some_and(|bracket| match bracket.open.text {
        "(" => !bracket.lead.ends_value(),
        _ => bracket.open.text == "[" && bracket.lead.ends_value(),
    });
    if previous.kind == TokenKind::Number && found.kind == TokenKind::Dice && !site.in_commas() {
        return Some(site.replace(
            previous.end()..found.start,
            "dice are written in one word",
            "a space",
            "",
        ));
    }
    if previous.kind == TokenKind::Text && previous.touches(found) && found.kind == TokenKind::Name {
        let quote = previous.end() - previous.text.chars().next_back().map_or(0, char::len_utf8);
        let error = unexpected("the text ends at this quote")
            .label(site.span(quote..previous.end()), "ends the text");
        return Some(error.with_help("a quote inside a text has a backslash, as in `\"say \\\"hi\\\"\"`"));
    }
    if found.text == "(" && previous.touches(found) {
        return error("only a name can be called", format!("to multiply, write {}", site.appended(" * ")));
    }
    // One comma or operator would not mend `2 times 3`.
    let next = site.after(found);
    if found.kind == TokenKind::Name
        && !is_statement
        && site.follows_value()
        && !site.line_broke()
        && matches!(next.kind, TokenKind::Name | TokenKind::Number | TokenKind::Dice | TokenKind::Text)
        && previous.start != site.head.start
    {
        let help = "put one such as `+`, `*` or `==` in its place; if it is a value, it needs an operator or a comma on each side";
        return misplaced(site, found, format!("`{}` is not an operator", brief(found.text)), help);
    }
    if site.in_commas() && !is_single || site.in_field() && site.after(found).text == ":" {
        if found.text == ";" {
            return Some(site.replace(found.range(), "items are separated by commas", "use `,`", ","));
        }
        let mut help = format!("write {}", site.appended(","));
        if negative {
            help += ", or end that line with the `-` to subtract";
        }
        let error =
            unexpected("a comma is missing").label(site.span(found.range()), "expected `,` before this");
        return Some(error.with_help(help));
    }
    if site.in_statement() && (is_statement || !site.follows_value()) {
        let help = format!("begin a new line, or write {}", site.appended(";"));
        return error("two statements stand on one line", help);
    }
    let joint = if site.head.text == "show" && site.in_statement() { "," } else { " +" };
    let what = if joint == "," { "a comma or an operator" } else { "an operator" };
    let help = match previous.start == site.head.start && site.in_statement() {
        true => "a statement begins with a word such as `let` or `show`, and a comment with `#`".into(),
        false => format!("put {what} between the two, as in {}", site.appended(joint)),
    };
    found.begins_value().then(|| site.expected_here(what).with_help(help))
}

/// A keyword or a symbol that should be deleted.
pub(super) fn extra_word(site: &ErrorSite) -> Option<Diagnostic> {
    let ErrorSite { found, previous, .. } = *site;
    let is_word = matches!(found.kind, TokenKind::Keyword | TokenKind::Symbol)
        && !site.line_broke()
        && !site.expects_value();
    let place = if previous.touches(found) { found.range() } else { previous.end()..found.end() };
    let help = is_word.then(|| format!("take it out: {}", site.fixed(place, "")))?;
    misplaced(site, found, format!("`{}` cannot stand here", found.text), help)
}

/// The general message, for when no guess fits.
pub(super) fn fallback(site: &ErrorSite) -> Diagnostic {
    if site.expects_value() {
        return site.expected_here("a value").with_help("put a number, a text or a name there");
    }
    let what = match site.innermost() {
        Some(bracket) if site.in_commas() => {
            format!("an operator or `{}`", closing_bracket(bracket.open.text))
        }
        _ if site.follows_value() => "an operator or the end of the line".into(),
        _ => "the end of the line".into(),
    };
    let help = match site.found.text {
        ":" if site.innermost().is_some_and(|bracket| bracket.open.text == "[") => {
            "a range is written `1..6`, a teleporter `3 -> 1`, and a record `{ name: value }`"
        }
        _ => "take it out, or put an operator such as `+`, `==` or `and` in its place",
    };
    site.expected_here(&what).with_help(help)
}
