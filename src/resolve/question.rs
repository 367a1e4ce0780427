//! Resolves the argument of a question about the course of a game, such as `ever`. It is an expression of the rules,
//! so what its names stand for is known only once the game is.

use arcstr::ArcStr;

use super::definition::{BuiltinLookup, Definition, DefinitionKind};
use super::expression::Resolver;
use super::resolution::Resolution;
use super::rules::IN_RULES;
use crate::syntax::tree::{Expr, Rulebook};

/// What a question about `book` can name besides the names around it.
pub(crate) fn names_of_game(book: &Rulebook) -> impl Iterator<Item = &str> + Clone {
    let declared =
        book.variables.iter().map(|rule| &rule.name).chain(book.lets.iter().map(|rule| &rule.name));
    declared.map(|name| name.text.as_str()).chain(IN_RULES.iter().map(|word| word.name()))
}

/// A name of the game goes before one that `is_around` the question, but must not be that of one that `is_bound`
/// there by a loop or as a parameter.
pub(crate) fn question(
    expr: &Expr,
    book: &Rulebook,
    is_around: &dyn Fn(&str) -> bool,
    is_bound: &dyn Fn(&str) -> bool,
    builtins: BuiltinLookup,
) -> Resolution {
    let around = |name: &ArcStr| {
        is_around(name).then(|| Definition { name: name.clone(), span: None, kind: DefinitionKind::Global })
    };
    let mut names = Resolver::new(&around, builtins, 1);
    (names.words, names.is_bound) = (IN_RULES, is_bound);
    for (index, rule) in book.variables.iter().enumerate() {
        names.define(&rule.name, DefinitionKind::Variable(index));
    }
    book.lets.iter().enumerate().for_each(|(index, rule)| names.define_let(index, rule));
    names.each([expr]);
    names.found.references.sort_unstable_by_key(|reference| reference.span.start);
    names.found
}
