//! The outline of a document.

use std::ops::Range;

use super::recover::Recovered;
use super::{Document, Kind};
use crate::source::Source;
use crate::span::{SourceId, Span};
use crate::syntax::tree::{Name, Role, Rulebook, StatementKind};

pub(crate) struct Symbol {
    pub name: String,
    pub kind: Kind,
    /// The whole declaration.
    pub range: Range<usize>,
    pub name_range: Range<usize>,
    pub children: Vec<Symbol>,
}

impl Document<'_> {
    /// The top-level names and tests, and under each game what its rules declare.
    pub fn symbols(&self) -> Vec<Symbol> {
        let source = Source::new(SourceId::default(), "", self.text);
        let tree = Recovered::lines(&source, self.session.budget()).tree;
        let symbol = |name: Span, kind, range| {
            let name_range = name.range();
            Symbol { name: source.slice(name).into(), kind, range, name_range, children: vec![] }
        };
        let rule = |(Name { span, .. }, kind): (&Name, Kind)| {
            let earlier = &tree.nodes[..tree.nodes.partition_point(|node| node.start < span.start)];
            let around = earlier.iter().rfind(|node| node.end >= span.end);
            symbol(*span, kind, around.map_or(span.range(), |node| node.start as usize..node.end as usize))
        };
        let symbols = tree.statements.iter().filter_map(|statement| {
            let whole = |name, kind| symbol(name, kind, statement.span.range());
            Some(match &statement.kind {
                StatementKind::Declare(declaration) => {
                    let rules = declaration.rules.iter().flat_map(|book| declared_by(book));
                    let mut children: Vec<_> = rules.map(rule).collect();
                    children.sort_by_key(|child| child.range.start);
                    Symbol { children, ..whole(declaration.name.span, Kind::Game) }
                }
                StatementKind::Let(name, _) => whole(name.span, Kind::Variable),
                StatementKind::Function(function) => whole(function.name.span, Kind::Function),
                StatementKind::Test(title, _) => whole(title.span, Kind::Test),
                _ => return None,
            })
        });
        symbols.collect()
    }
}

/// The names at the top level of a game.
pub(super) fn declared_by(book: &Rulebook) -> impl Iterator<Item = (&Name, Kind)> {
    let variables = book.variables.iter();
    let lets = book.lets.iter();
    variables
        .map(|rule| (&rule.name, if rule.role == Role::Param { Kind::Parameter } else { Kind::Field }))
        .chain(
            lets.map(|rule| {
                (&rule.name, rule.parameters.as_ref().map_or(Kind::Variable, |_| Kind::Function))
            }),
        )
        .chain(book.procedures.iter().map(|rule| (&rule.name, Kind::Function)))
        .chain(book.moves.iter().map(|rule| (&rule.name, Kind::Move)))
        .chain(book.strategies.iter().map(|rule| (&rule.name, Kind::Strategy)))
}
