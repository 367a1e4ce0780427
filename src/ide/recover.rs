//! Makes as much of a tree as it can from a script with syntax errors.

use std::ops::Range;

use crate::budget::Budget;
use crate::diagnostic::Diagnostic;
use crate::library::LIBRARY;
use crate::source::{Source, line_at};
use crate::span::Span;
use crate::syntax::tree::{Block, Expr, ExprKind, Name, Statement, StatementKind};
use crate::syntax::{self, Dialect, SyntaxTree, Token, TokenKind};

/// The parser finds one error in a statement, so this is also the most broken lines that a game may have.
const MOST_REPARSES: usize = 3;

pub(super) struct Recovered {
    /// It has the errors of the source as it is written.
    pub tree: SyntaxTree,
    /// What was parsed. It is as long as the source, with spaces for the lines that are left out.
    pub text: String,
    /// The top-level statements with an error, in order.
    pub broken: Vec<Range<usize>>,
}

impl Recovered {
    /// Has the whole statements, and a `let` without a value for each name that a broken one declares.
    pub fn statements(source: &Source, budget: &Budget) -> Self {
        Self::new(source, budget, 0)
    }

    /// The same, but of a broken statement with a block it leaves out only the broken lines, if that is enough.
    pub fn lines(source: &Source, budget: &Budget) -> Self {
        Self::new(source, budget, MOST_REPARSES)
    }

    fn new(source: &Source, budget: &Budget, reparses: usize) -> Self {
        let mut tree = SyntaxTree::parse(source, Dialect::File, budget);
        let (errors, broken) = (tree.errors.clone(), gaps(&tree.statements, &source.text));
        let mut mended = Source::new(source.id, "", source.text.clone());
        for _ in 0..reparses {
            let left_out = gaps(&tree.statements, &mended.text);
            let is_in_block = |line: &Range<usize>| {
                let mut around = left_out.iter().filter(|gap| gap.start < line.start && line.start < gap.end);
                around.any(|gap| mended.text[gap.start..line.start].contains('{'))
            };
            let lines = tree.errors.iter().filter_map(|error| line_of(error, &mended.text));
            let lines: Vec<_> = lines.filter(is_in_block).collect();
            if lines.is_empty() {
                break;
            }
            for line in lines {
                mended.text.replace_range(line.clone(), &" ".repeat(line.len()));
            }
            tree = SyntaxTree::parse(&mended, Dialect::File, budget);
        }
        let lost = gaps(&tree.statements, &source.text);
        tree.statements.extend(lost.into_iter().flat_map(|gap| placeholders(source, gap)));
        tree.statements.sort_by_key(|statement| statement.span.start);
        Self { tree: SyntaxTree { errors, ..tree }, text: mended.text, broken }
    }
}

/// The tokens within `range`, with their places in the whole `text`.
pub(super) fn tokens_in(text: &str, range: Range<usize>) -> impl Iterator<Item = Token> {
    let start = range.start;
    syntax::tokens(&text[range])
        .map(move |token| Token { range: start + token.range.start..start + token.range.end, ..token })
}

/// The code between the `statements`.
fn gaps(statements: &Block, text: &str) -> Vec<Range<usize>> {
    let starts = [0].into_iter().chain(statements.iter().map(|statement| statement.span.range().end));
    let ends = statements.iter().map(|statement| statement.span.range().start).chain([text.len()]);
    let is_code = |token: &Token| {
        !matches!(token.kind, TokenKind::Comment | TokenKind::LineEnd) && &text[token.range.clone()] != ";"
    };
    let code = |(start, end)| Some(tokens_in(text, start..end).find(is_code)?.range.start..end);
    starts.zip(ends).filter_map(code).collect()
}

/// The line to blame for `error`, unless it opens or closes a block.
fn line_of(error: &Diagnostic, text: &str) -> Option<Range<usize>> {
    let words = |line: &Range<usize>| {
        let tokens = tokens_in(text, line.clone()).filter(|token| token.kind != TokenKind::Comment);
        tokens.map(|token| &text[token.range])
    };
    let count = |line: &Range<usize>, brace| words(line).filter(|word| *word == brace).count();
    let lines = error.0.labels.iter().map(|label| line_at(text, label.span.range().start));
    // A line that stops short, as at `next.`, runs on into the one below, and the parser fails only there.
    let above = line_at(text, text[..lines.clone().next()?.start].trim_end().len());
    let stops_short = words(&above).last().is_some_and(|last| last != "," && syntax::is_unfinished(last));
    stops_short.then_some(above).into_iter().chain(lines).find(|line| count(line, "{") == count(line, "}"))
}

/// Their value is a name that nothing can have, so a check leaves them unknown, with an error inside the `gap`.
fn placeholders(source: &Source, gap: Range<usize>) -> Vec<Statement> {
    let tokens: Vec<Token> = tokens_in(&source.text, gap).collect();
    let (mut depth, mut statements) = (0, vec![]);
    for (token, next) in tokens.iter().zip(&tokens[1..]) {
        let word = &source.text[token.range.clone()];
        depth += i32::from(word == "{") - i32::from(word == "}");
        if depth <= 0 && next.kind == TokenKind::Name && (word == "let" || LIBRARY.kind(word).is_some()) {
            let span = Span::new(source.id, next.range.clone());
            let name = Name { text: source.slice(span).into(), span };
            let value = Expr { kind: ExprKind::Name("".into()), span };
            statements.push(Statement { kind: StatementKind::Let(name, value), span });
        }
    }
    statements
}
