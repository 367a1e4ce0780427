//! A broken statement leaves the others whole.

use super::{block, parse, tree};
use crate::syntax::Dialect;

const WHOLE: &[&str] = &[
    "let a = 1",
    "show a,\n  2",
    "for n in 1..3 {\n  show n\n}",
    "if a {\n  show 1\n} else {\n  show 2\n}",
    "board b {\n  last: 10\n}",
    "game g {\n  move m {\n    let x = 1\n  }\n}",
    "test \"t\" { expect true }",
];

/// Statements as they stand while someone types them, and other mistakes.
const BROKEN: &[&str] = &[
    "let",
    "let x =",
    "show 1 +",
    "show 1,",
    "show d6.",
    "show max(1,",
    "show [1, 2",
    "show (1]",
    "show \"open",
    "show 1 @ 2",
    "show 1 < 2 < 3",
    "x",
    "}",
    "if x",
    "let x = if y then",
    "board c {",
    "board c {\n  last: 10",
    "board c\n{\n  last: 10\n}",
    "for k in xs {\n  show k",
    "for k in xs {\n  show (k\n  show k\n}",
    "for k in xs {\nshow @\nshow k\n}",
    "game h {\n  move m {\n    let y = 1\n}",
    "/* show 1\nshow 2 */",
];

#[test]
fn the_statements_before_and_after_a_broken_one_are_kept() {
    for broken in BROKEN {
        for whole in WHOLE {
            let text = format!("{whole}\n{broken}\n{whole}\nshow 0\n");
            let parsed = parse(&text, Dialect::File);
            assert_eq!(block(&parsed.statements), tree(&format!("{whole}\n{whole}\nshow 0")), "for {text:?}");
            assert_eq!(parsed.errors.len(), 1, "for {text:?}");
        }
    }
}

#[test]
fn a_broken_statement_leaves_no_nodes() {
    let text = "show 1 # one\nshow 2 < 3 < 4 # two\nshow (5 # three\nshow 6";
    let parsed = parse(text, Dialect::File);
    let nodes: Vec<_> =
        parsed.nodes.iter().map(|node| &text[node.start as usize..node.end as usize]).collect();
    assert_eq!(nodes, ["show 1", "1", "show 6", "6"]);
    assert_eq!(parsed.errors.len(), 2);
}
