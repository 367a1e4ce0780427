//! Helps for what stands in `[ ]` after a value and is no position. The rules of a `game` use them too.

use crate::source::Sources;
use crate::span::Span;
use crate::syntax::tree::{Expr, ExprKind, Operator};
use crate::words;

/// For `xs[2..3]`, where `list` is the place of `xs`.
pub(crate) fn slice(sources: &Sources, list: Span, position: &Expr) -> Option<String> {
    let ExprKind::Chain(chain) = &position.kind else { return None };
    let [(Operator::Range, last)] = &chain.links[..] else { return None };
    let [list, first, last] =
        [list, chain.first.span, last.span].map(|span| words::excerpt(sources.slice(span)));
    Some(format!("for a part of a list, write `slice({list}, {first}, {last})`"))
}
