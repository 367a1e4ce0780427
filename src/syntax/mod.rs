//! Turns text into a tree with byte spans.
//!
//! `layout` finds where statements and items begin, `grammar` runs pest on them, once for each of
//! their `shapes`, `build` makes the tree from what matched, and `explain` says what is wrong if nothing did.

mod build;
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

pub(crate) use layout::{continues_previous, is_unfinished};
pub(crate) use lexer::{RESERVED, Token, TokenKind, tokens};
pub(crate) use parse::parse;
pub(crate) use text::span_inside_text;

pub(crate) use crate::encoding::unify_line_ends; // SHIM

use crate::diagnostic::{Code, Diagnostic};
use crate::encoding;
use crate::limits;
use crate::span::SourceId;
use crate::words;

/// The text of the script `name`, as `encoding::decode` gives it, unless it is too large.
pub(crate) fn decode(name: &str, bytes: Vec<u8>, id: SourceId) -> (String, Option<Diagnostic>) {
    if bytes.len() > limits::SOURCE_BYTES {
        let message = format!("`{name}` is larger than the limit of {}", words::bytes(limits::SOURCE_BYTES));
        let error = Diagnostic::new(Code::LimitSource, message)
            .with_help("split it into several files, and bring them together with `use \"part.game\"`");
        return (String::new(), Some(error));
    }
    encoding::decode(&bytes, encoding_rs::UTF_8, id)
}

/// Where a text comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    File,
    /// The REPL and `-e`, where an expression may stand by itself.
    Interactive,
}
