//! Asks the resolver which names an entry that is still being typed has defined at the cursor.

use super::before::Before;
use crate::budget::Budget;
use crate::resolve::{self, NameError, SymbolTable};
use crate::source::Sources;
use crate::syntax::tree::Block;
use crate::syntax::{Dialect, SyntaxTree};

/// Stands at the cursor. Since nothing is called that, the resolver tells which names it could have been.
const PLACEHOLDER: &str = "_at_the_cursor";

/// The placeholder is tried between each of these pairs: as a value, an assignment and a rule of a `game`.
const SURROUNDINGS: [(&str, &str); 3] = [("", ""), ("", " = 0"), ("skip if ", "")];

/// How many times the entry may be cut shorter to make it parse.
const MOST_CUTS: usize = 32;

/// The names that are visible at the cursor, and the words of the rules if it is in a `game`.
pub(super) fn names(before: &Before) -> Vec<String> {
    let mut kept = before.tokens.len();
    for _ in 0..MOST_CUTS {
        let mut furthest = 0;
        for text in endings(before, kept) {
            let source = Sources::default().add("".into(), None, text);
            let tree = SyntaxTree::parse(&source, Dialect::Interactive, &Budget::default());
            if let Some(names) = at_placeholder(&tree.statements) {
                return names;
            }
            let error = tree
                .errors
                .last()
                .and_then(|error| error.0.labels.iter().map(|label| label.span.range().end).max());
            furthest = furthest.max(error.unwrap_or(usize::MAX));
        }
        // Nothing after an error can mend it, so the next cut is no later than that.
        let Some(shorter) = kept.checked_sub(1) else { break };
        kept = before.tokens[..shorter].partition_point(|token| token.range.end <= furthest);
    }
    vec![]
}

/// Ways to make a whole script of the first `kept` tokens and the placeholder.
fn endings(before: &Before, kept: usize) -> impl Iterator<Item = String> {
    let open = std::iter::successors(before.open_bracket(kept), |open| before.open_bracket(*open));
    let closing = |open| match before.text(open, 0) {
        "(" => ')',
        "[" => ']',
        _ => '}',
    };
    let closers: String = open.map(closing).collect();
    // The condition of an `if`, a `for` or a `move` needs a block after it.
    let (in_statement, in_blocks) = closers.split_at(closers.find('}').unwrap_or(closers.len()));
    let tails = [closers.clone(), format!("{in_statement} {{}}{in_blocks}")];
    let start = &before.typed[..before.tokens[..kept].last().map_or(0, |token| token.range.end)];
    SURROUNDINGS.into_iter().flat_map(move |(left, right)| {
        tails.clone().map(|tail| format!("{start} {left}{PLACEHOLDER}{right}{tail}"))
    })
}

fn at_placeholder(statements: &Block) -> Option<Vec<String>> {
    let mut names = None;
    resolve::block(
        statements,
        &mut SymbolTable::default(),
        &|name| (name != PLACEHOLDER).then_some(resolve::Visibility::UnlessHidden),
        &mut |found, symbols| {
            let unknown = found.errors.iter().filter_map(|error| match error {
                NameError::Unknown(unknown) => Some(unknown),
                NameError::Invalid(_) => None,
            });
            for unknown in unknown.chain(found.open.iter().map(|open| &open.name)) {
                let own = symbols
                    .visible()
                    .map(|(name, _)| name)
                    .chain(unknown.visible.iter().map(|own| &own.name));
                let words = unknown.words.iter().map(|word| word.name());
                names = Some(own.map(|name| name.as_str()).chain(words).map(String::from).collect());
            }
        },
    );
    names
}
