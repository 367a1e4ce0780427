//! Which definition each name gets. The wording of the errors is tested in `tests/errors/`.

use super::*;
use crate::budget::Budget;
use crate::source::Sources;
use crate::span::Span;
use crate::syntax::{Dialect, SyntaxTree};

/// Each use of a name in `script`, as `name:line->definition`, where a definition is its line or else its kind.
fn uses(script: &str) -> String {
    let source = Sources::default().add("test".into(), None, script.into());
    let SyntaxTree { statements, errors, .. } = SyntaxTree::parse(&source, Dialect::File, &Budget::default());
    assert!(errors.is_empty(), "{errors:?}");
    let line = |span: Span| 1 + script[..span.range().start].matches('\n').count();
    let mut uses = vec![];
    let builtins = |name: &str| match name {
        "sum" => Some(Visibility::UnlessHidden),
        "bag" => Some(Visibility::InCalls),
        _ => None,
    };
    block(&statements, &mut SymbolTable::default(), &builtins, &mut |found, _| {
        for reference in &found.references {
            let Definition { name, span, kind } = found.definition_at(reference.span).unwrap();
            assert!(span.is_none_or(|span| script[span.range()] == *name.trim_end_matches("()")));
            let definition = span.map_or(format!("{kind:?}"), |span| line(span).to_string());
            uses.push(format!("{name}:{}->{definition}", line(reference.span)));
        }
        uses.extend(found.errors.iter().map(|error| match error {
            NameError::Unknown(unknown) => format!("{}:{}->?", unknown.name, line(unknown.span)),
            NameError::Invalid(error) => error.code().into(),
        }));
    });
    uses.join(" ")
}

#[test]
fn a_name_is_the_latest_in_an_open_block() {
    let script = "let a = 1
        let a = a
        for a in [a] {
            show a
            let b = 1
        }
        show a, b";
    assert_eq!(uses(script), "a:2->1 a:3->2 a:4->3 a:7->2 b:7->?");
}

#[test]
fn only_a_function_hides_a_later_built_in() {
    let script = "show bag
        let bag = bag()
        let bag(x) = bag
        let f(bag) = bag(bag)";
    assert_eq!(uses(script), "bag:1->? bag:2->Builtin bag:3->2 bag():4->3 bag:4->4");
}

#[test]
fn locals_hide_globals_which_hide_built_ins() {
    let script = "let x = sum([])
        let sum = 1
        let f(x) = [x + sum
            for x in x] + f(1)";
    assert_eq!(uses(script), "sum:1->Builtin x:3->4 sum:3->2 x:4->3 f:4->?");
}

#[test]
fn rules_see_their_variables_words_and_moves() {
    let script = "let next = 1
        game g {
            each roll = next
            shared pot = seat
            move go(n in 1..2) {
                roll = roll(d6) + n
                pot = next.roll
            }
            strategy s { go(1) if n > 0 }
        }";
    assert_eq!(
        uses(script),
        "next:3->1 roll:6->3 roll:6->Word(Roll) n:6->5 pot:7->4 next:7->Word(Next) roll:7->3 go:9->5 seat:4->? n:9->?"
    );
}

#[test]
fn a_let_in_a_branch_must_not_read_the_name_that_it_hides() {
    assert_eq!(uses("let n = 1\nif true { let n = n }"), "n:2->1 eval::shadow");
    assert_eq!(uses("game g { move m { let n = 1\nif true { let n = n } } }"), "n:2->1 eval::shadow");
    assert_eq!(
        uses("game g { move m { let roll = 1\nif true { let roll = roll(d6) } } }"),
        "roll:2->Word(Roll)"
    );
}
