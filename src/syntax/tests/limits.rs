//! Very deep and very long scripts. Tests run on threads with a stack of 2 MB.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::{errors, parsed, source};
use crate::budget::{Budget, MemoryLimit, Stop};
use crate::syntax::Dialect;
use crate::syntax::grammar;
use crate::syntax::parse::SyntaxTree;
use crate::syntax::split::Splitter;
use crate::syntax::tree::{ExprKind, StatementKind};

/// What opens and what closes one level of an expression.
const BRACKETS: &[(&str, &str)] = &[
    ("(", ")"),
    ("[", "]"),
    ("[1, ", ", 2]"),
    ("f(", ")"),
    ("f(a: ", ")"),
    ("x.f(", ")"),
    ("x[", "]"),
    ("{ a: ", " }"),
    ("[", " for x in xs]"),
    ("[1 for x in ", "]"),
    ("[1 for x in xs if ", "]"),
    ("die(", ")"),
    ("die(", " for x in xs)"),
    ("chance(1 for x in ", ")"),
    ("not (", ")"),
    ("if a then b else a or b and not c ~= 1 within 1 + 2 * -3 ^ x.f(", ")"),
    ("(if ", " then 1 else 2)"),
];

const WITHOUT_BRACKETS: &[(&str, &str)] = &[
    ("if ", " then 1 else 2"),
    ("if a then ", " else 2"),
    ("not if a then b else ", ""),
    ("1 + if a then b else ", ""),
    ("- not ", ""),
    ("a == not ", ""),
    ("2 ^ not ", ""),
];

const BLOCKS: &[&str] = &["if a { ", "if a {} else { ", "for x in xs { ", "expect error \"e\" { "];

fn nested(open: &str, close: &str, depth: usize) -> String {
    format!("show {}1{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn a_hundred_levels_parse_and_more_do_not() {
    for (open, close) in BRACKETS.iter().chain(WITHOUT_BRACKETS) {
        assert_eq!(parsed(&nested(open, close, 100)).len(), 1);
        for depth in [101, 5000] {
            assert_eq!(errors(&nested(open, close, depth))[0].code(), "limit::nesting", "{depth} of {open}");
        }
    }
    for open in BLOCKS {
        assert_eq!(parsed(&(open.repeat(100) + "show if a then 1 else 2" + &"}".repeat(100))).len(), 1);
        assert_eq!(errors(&(open.repeat(101) + &"}".repeat(101)))[0].code(), "limit::nesting");
    }
    assert_eq!(parsed(&format!("[1 {}]", "for x in xs ".repeat(100))).len(), 1);
    assert_eq!(errors(&format!("show [1 {}]", "for x in xs ".repeat(101)))[0].code(), "limit::nesting");
}

/// A grammar that backtracks into brackets would need 2^100 steps for these.
#[test]
fn a_hundred_levels_fail_without_backtracking() {
    for (open, close) in BRACKETS {
        assert_eq!(errors(&nested(open, "", 100))[0].code(), "syntax::unclosed", "for {open}");
        assert_eq!(
            errors(&nested(open, close, 100).replacen(&format!("1{close}"), &format!("@{close}"), 1)).len(),
            1
        );
    }
    for open in BLOCKS {
        assert_eq!(errors(&open.repeat(100))[0].code(), "syntax::unclosed", "for {open}");
    }
}

/// How many parts the outermost expression of `text` has.
fn width(text: &str) -> usize {
    match &parsed(text)[0].kind {
        StatementKind::If(branches, _) => branches.len(),
        StatementKind::Bare(value) => match &value.kind {
            ExprKind::Chain(chain) => chain.links.len(),
            ExprKind::Power(power) => power.exponents.len(),
            ExprKind::Prefix(prefix) => prefix.count,
            ExprKind::Suffixed(suffixed) => suffixed.suffixes.len(),
            ExprKind::If(choice) => choice.branches.len(),
            ExprKind::List(items) => items.len(),
            _ => 0,
        },
        _ => 0,
    }
}

#[test]
fn long_chains_are_flat() {
    for link in ["+1", ".x"] {
        assert_eq!(width(&format!("x{}", link.repeat(1_000_000))), 1_000_000);
    }
    for link in ["2^", "2^-", "-", "not "] {
        assert_eq!(width(&format!("{}x", link.repeat(100_000))), 100_000);
    }
    assert_eq!(width(&format!("{}x", "if a then b else ".repeat(10_000))), 10_000);
    assert_eq!(width(&format!("{}{{}}", "if a {} else ".repeat(10_000))), 10_000);
    assert_eq!(width(&format!("[0, {}]", "[1, 2], ".repeat(100_000))), 100_001);
}

#[test]
fn parsing_stops_when_the_budget_is_spent() {
    let code = |text: String, budget: &Budget| {
        SyntaxTree::parse(&source(&text), Dialect::File, budget)
            .errors
            .first()
            .map(|error| error.code().to_owned())
    };
    let interrupted = Budget::default();
    interrupted.interrupted.store(true, Ordering::Relaxed);
    assert_eq!(code("show 1\n".repeat(10_000), &interrupted).as_deref(), Some("run::interrupted"));

    let mut small = Budget::default();
    small.memory = Some(MemoryLimit { bytes: 100_000, in_use: || 0 });
    assert_eq!(code(format!("show [{}]", "1,".repeat(100_000)), &small).as_deref(), Some("limit::memory"));
    assert_eq!(code(format!("show 1{}", "+1".repeat(100_000)), &small).as_deref(), Some("limit::memory"));
    assert_eq!(code(format!("show \"{}\"", "12".repeat(10_000)), &small), None);
}

#[test]
fn the_budget_is_checked_while_pest_reads_one_long_statement() {
    // The first check, before pest starts, finds memory free. Every later one finds none.
    static CHECKS: AtomicUsize = AtomicUsize::new(0);
    let in_use = || if CHECKS.fetch_add(1, Ordering::Relaxed) == 0 { 0 } else { usize::MAX };
    let (unlimited, mut budget) = (Budget::default(), Budget::default());
    budget.memory = Some(MemoryLimit { bytes: 1 << 30, in_use });

    let text = format!("show [{}]", "1,".repeat(100_000));
    let segment = Splitter::new(&text, 0, &unlimited).next_statement().unwrap().unwrap();
    assert_eq!(grammar::run(&text, &segment, &budget).err(), Some(Stop::Memory(1 << 30)));
}
