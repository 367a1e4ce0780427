//! Errors in text that the grammar accepts: found while the tree is built, or by measuring depth.

use std::ops::Range;

use super::fix::{brief, fixed, spaced};
use super::unexpected;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::NESTING;
use crate::source::Source;
use crate::span::Span;
use crate::syntax::lexer::Lexer;
use crate::syntax::tree::{Expr, Name};

/// Points at the first token from the start of `place`.
pub(in crate::syntax) fn too_deep(source: &Source, place: Range<usize>) -> Diagnostic {
    let token = Lexer::new(&source.text, place.start).next().map_or(place, |token| token.range);
    Diagnostic::new(Code::LimitNesting, format!("this is nested more than {NESTING} levels deep"))
        .label(Span::new(source.id, token), "too deep")
        .with_help("give an inner part a name, as in `let inner = …`, and write the name in its place")
}

pub(in crate::syntax) fn nested_test(heading: Span) -> Diagnostic {
    unexpected("a `test` cannot stand inside a block").label(heading, "not at the top level").with_help(
        "move it out of the block; a loop goes inside the test, as in `test \"…\" { for … { expect … } }`",
    )
}

pub(in crate::syntax) fn repeated(name: &Name, first: Span, noun: &str) -> Diagnostic {
    Diagnostic::new(Code::SyntaxDuplicate, format!("the {noun} `{}` is named twice", brief(&name.text)))
        .label(name.span, "again here")
        .label(first, "first here")
        .with_help("take one of them out, or give it another name")
}

pub(in crate::syntax) fn positional_after_named(source: &Source, named: &Name, value: Span) -> Diagnostic {
    let (name, written) = (brief(&named.text), brief(source.slice(value)));
    unexpected("an argument without a name follows one with a name")
        .label(value, "this has no name")
        .label(named.span, "names begin here")
        .with_help(format!("put it first, as in `({written}, {name}: …)`, or give it its name too; several values go in a list, as in `{name}: […, {written}]`"))
}

/// `a first middle second b`, where the two operators cannot follow each other.
pub(in crate::syntax) fn chained(
    source: &Source,
    first: Span,
    middle: Span,
    second: Span,
    comparing: bool,
) -> Diagnostic {
    let (earlier, later, middle) = (source.slice(first), source.slice(second), brief(source.slice(middle)));
    let error = unexpected(match comparing {
        true => "comparisons do not chain".into(),
        false => format!("`{later}` cannot follow `{earlier}`"),
    });
    let joint = spaced(&source.text, &second.range(), &format!("and {middle} {later}"));
    let help = if comparing {
        format!("join two comparisons with `and`: {}", fixed(&source.text, second.range(), &joint))
    } else if earlier == ".." && later == ".." {
        let (before, after) = (&source.text[..second.range().start], &source.text[second.range().end..]);
        format!("a range has two ends and no step; {}", super::idioms::stepped(before, after))
    } else if earlier != "~=" && earlier != ".." && later != ".." {
        format!("a teleporter has two ends, so list each one: `[… {earlier} {middle}, {middle} {later} …]`")
    } else {
        "put parentheses round the part that is meant to come first".into()
    };
    error
        .label(second, "the second")
        .label(first, "the first")
        .with_help(help)
        .with_fix(second, (comparing && !joint.contains('…')).then_some(joint))
}

pub(in crate::syntax) fn stray_within(source: &Source, before: &Expr, within: Span) -> Diagnostic {
    let mut tokens = Lexer::new(&source.text[..before.span.range().end], before.span.range().start);
    let error = unexpected("`within` needs a `~=` before it").label(within, "a tolerance for nothing");
    match tokens.find(|token| &source.text[token.range.clone()] == "==") {
        Some(equal) => error
            .with_help(format!("compare with `~=`: {}", fixed(&source.text, equal.range.clone(), "~=")))
            .with_fix(Span::new(source.id, equal.range), Some("~=")),
        None => error.with_help("a tolerance follows one `~=`, as in `x ~= 3.14 within 0.01`"),
    }
}
