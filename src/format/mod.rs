//! Lays a script out in the one style.
//!
//! Line ends mean something in the language, so the formatter keeps the author's and works on tokens. `read` lists
//! them with what the grammar made of each, `table` keeps the columns of tables, `wrap` breaks the lines that are too
//! long, and `print` indents and writes them. Nothing recurses, and each step takes linear time.

mod print;
mod read;
mod table;
#[cfg(test)]
mod tests;
mod token;
mod wrap;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::{Source, Sources};
use crate::span::SourceId;
use crate::syntax::{self, Dialect, Rule, SyntaxNode, SyntaxTree, TokenKind};
use crate::words;

/// The script `name` in the one style, or the errors that keep it from parsing.
///
/// A byte order mark is kept, and every line ends as the first did.
pub(crate) fn format(name: &str, text: &str, budget: &Budget) -> Result<String, Vec<Diagnostic>> {
    let mut sources = Sources::default();
    let (unified, fault) = syntax::decode(name, text.into(), sources.next_id());
    let source = sources.add(name.into(), None, unified);
    let formatted = fault.map_or_else(|| lay_out(&source, budget), |fault| Err(vec![fault]));
    let formatted = formatted
        .map_err(|errors| errors.into_iter().map(|error| error.with_sources(&sources)).collect::<Vec<_>>())?;

    let mark = if text.starts_with('\u{FEFF}') { "\u{FEFF}" } else { "" };
    let line_end = match text.find(['\r', '\n']).map(|at| &text[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) => &rest[..1],
        None => "\n",
    };
    Ok(mark.to_owned() + &formatted.replace('\n', line_end))
}

/// `format` for the bytes of a file, which keep their encoding.
pub(crate) fn format_file(name: &str, bytes: &[u8], budget: &Budget) -> Result<Vec<u8>, Vec<Diagnostic>> {
    let mut sources = Sources::default();
    if let (lossy, Some(fault)) = syntax::decode(name, bytes.into(), sources.next_id()) {
        sources.add(name.into(), None, lossy);
        return Err(vec![fault.with_sources(&sources)]);
    }
    let encoding = Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding);
    let text = format(name, &encoding.decode_without_bom_handling(bytes).0, budget)?;
    let formatted: Vec<u8> = match encoding {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    };
    if formatted.len() > limits::SOURCE_BYTES { Err(vec![too_large(name)]) } else { Ok(formatted) }
}

/// The fuzzer cannot start a process for each input. No other build has this function.
#[cfg(fuzzing)]
pub fn for_fuzzer(bytes: &[u8]) -> Option<Vec<u8>> {
    format_file("input.game", bytes, &Budget::default()).ok()
}

fn lay_out(source: &Source, budget: &Budget) -> Result<String, Vec<Diagnostic>> {
    let nodes = parse(source, budget)?;
    let layout = read::read(&source.text, &nodes, budget).map_err(|stop| vec![stop.into()])?;
    let formatted = print::print(layout, &source.name, budget).map_err(|error| vec![error])?;
    debug_assert!(means_the_same(&source.text, &nodes, &formatted), "the tree has changed:\n{formatted}");
    Ok(formatted)
}

fn parse(source: &Source, budget: &Budget) -> Result<Vec<SyntaxNode>, Vec<Diagnostic>> {
    let SyntaxTree { nodes, errors, .. } = SyntaxTree::parse(source, Dialect::File, budget);
    if errors.is_empty() { Ok(nodes) } else { Err(errors) }
}

/// A script over the limit could not be run any more.
fn too_large(name: &str) -> Diagnostic {
    let limit = words::bytes(limits::SOURCE_BYTES);
    Diagnostic::new(
        Code::LimitSource,
        format!("formatted, `{name}` would be larger than the limit of {limit}"),
    )
    .with_help("split it into several files, and bring them together with `use \"part.game\"`")
}

/// Whether `formatted` has the tree, the words and the comments of `text`, which has these `nodes`.
fn means_the_same(text: &str, nodes: &[SyntaxNode], formatted: &str) -> bool {
    fn spelling(text: &str) -> impl Iterator<Item = &str> {
        let tokens = syntax::tokens(text).filter(|token| token.kind != TokenKind::LineEnd);
        tokens.map(|token| text[token.range].trim_end()).filter(|word| !matches!(*word, "," | ";"))
    }
    /// Each rule, and where the nodes inside it end.
    fn shape(nodes: &[SyntaxNode]) -> impl Iterator<Item = (Rule, usize)> {
        nodes.iter().map(|node| (node.rule, nodes.partition_point(|other| other.start < node.end)))
    }
    spelling(text).eq(spelling(formatted))
        && parse(&Source::new(SourceId(0), "", formatted), &Budget::default())
            .is_ok_and(|after| shape(nodes).eq(shape(&after)))
}
