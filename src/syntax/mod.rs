//! Turns text into a tree with byte spans.
//!
//! `layout` finds where statements and items begin, `grammar` runs pest on them, once for each of
//! their `shapes`, `build` makes the tree from what matched, and `explain` says what is wrong if nothing did.

mod build;
pub(crate) mod csv;
mod decode;
mod explain;
mod grammar;
mod layout;
mod lexer;
mod parse;
mod rulebook;
mod shapes;
pub(crate) mod shorthand;
#[cfg(test)]
mod tests;
mod text;
pub(crate) mod tree;

pub(crate) use decode::{decode, unify_line_ends};
pub(crate) use layout::{continues_previous, is_unfinished};
pub(crate) use lexer::{RESERVED, Token, TokenKind, tokens};
pub(crate) use parse::parse;
pub(crate) use text::span_inside_text;

/// Where a text comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    File,
    /// The REPL and `-e`, where an expression may stand by itself.
    Interactive,
}
