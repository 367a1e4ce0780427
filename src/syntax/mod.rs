//! Turns text into a tree with byte spans.
//!
//! `split` cuts the text into statements, `grammar` runs pest on each, and `build` makes the tree from what
//! matched. For a statement that does not match, `explain` says what is wrong and `recovery` finds the next one.

mod build;
mod explain;
mod grammar;
mod keywords;
mod lexer;
pub(crate) mod notation;
mod operators;
mod parse;
mod recovery;
mod rulebook;
pub(crate) mod shorthand;
mod split;
#[cfg(test)]
mod tests;
mod text;
pub(crate) mod tree;

pub(crate) use grammar::{Rule, SyntaxNode};
pub(crate) use keywords::{INSIDE_RULES, RESERVED, rule_keywords};
pub(crate) use lexer::{Token, TokenKind, tokens};
pub(crate) use operators::{Precedence, infix};
pub(crate) use parse::SyntaxTree;
pub(crate) use split::{continues_previous, is_unfinished};
pub(crate) use text::span_inside_text;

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
