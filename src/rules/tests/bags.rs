//! Holds the instructions for bags to the evaluator's functions and to dice, however the bags are packed.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::passes;
use crate::rules::machine::Packing;
use crate::value::Value;

thread_local! {
    /// How many items the universe has, and how many copies of each it allows for, in place of the guess.
    static FORCED: Cell<Option<(i64, usize)>> = const { Cell::new(None) };
}

/// The numbers from 0 on, and two of the texts.
pub(in crate::rules) fn forced_packing() -> Option<Packing> {
    let (items, copies) = FORCED.get()?;
    let texts = ["b", "c"].map(Value::text).into_iter().filter(|_| items > 0);
    Some(Packing::new((0..items).map(Value::from).chain(texts).collect(), copies))
}

/// With the guess; with every bag interned; with some items left out; with fields of one and of two bits, which
/// overflow; and with items in several words.
fn passes_however_packed(script: &str) -> Result<(), TestCaseError> {
    [None, Some((0, 1)), Some((3, 15)), Some((61, 1)), Some((29, 3)), Some((6, 1 << 20))]
        .into_iter()
        .try_for_each(|forced| {
            FORCED.set(forced);
            let outcome = passes(script);
            FORCED.set(None);
            outcome
        })
}

/// Each changes `a` or `b`, with the item `X`, and never fails.
const CHANGES: &[(&str, &str)] = &[
    ("a", "a + X"),
    ("b", "b + [X, X]"),
    ("a", "if X in a then a - X else a"),
    ("a", "if count(a, X) > 1 then a - [X, X] else a + b"),
    ("b", "a + b"),
    ("a", "a + b - a"),
    ("a", "a - unique(a)"),
    ("b", "bag(unique(a))"),
    ("b", "bag([item for item in a if item != X])"),
    ("a", "a + [item for item in b if count(b, item) == 1]"),
    ("b", "if length(a) > 1 then b + sort(a)[2] else bag()"),
    ("b", "if length(a) > 1 then parts(a, size: 2)[length(parts(a, size: 2))] else b"),
    ("a", "if length(b) in 2..5 then parts(b)[3] else a"),
    ("a", "bag(reverse(b), copies: 2)"),
    ("b", "[a, b][1 + length(a) mod 2]"),
    ("a", "bag([X])"),
];

const READINGS: &str =
    "[length(a), length(unique(b)), count(a, X), X in b, a == b, a != bag([X]), length(parts(b, size: 2))]";
const OF_NUMBERS: &str =
    "[sum(a), sum(unique(b)), min(a + 3), max(b + 2), sum([item * item for item in a]), 0, 0]";

const ITEMS: &[&[&str]] = &[
    &["0", "1", "2", "5"],
    &["-3", "1", "40", "70"],
    &[r#""c""#, r#""a""#, r#""b""#, r#""aa""#],
    &["true", "false", "true", "false"],
];

fn bag_of(items: &[&str], picks: &[usize]) -> String {
    format!("bag([{}])", picks.iter().map(|pick| items[*pick]).collect::<Vec<_>>().join(", "))
}

const DRAWS: &str = r#"
game dealt {
  shared deck = start
  shared one = bag()
  shared hand = bag()
  move deal { hand += draw(deck, count: n); one += draw(deck); mover wins }
}
let hands = die(bag(h) for h in start.deal(n).sorted)
for part in parts(start, size: n) { expect dealt.exact.final.hand.chance(part) == hands.chance(part) }
expect dealt.exact.final.hand.outcomes == parts(start, size: n) and dealt.exact.rolls.mean == 2
for item in unique(start) { expect dealt.exact.final.one.chance(bag([item])) == count(start, item) / length(start) }

game rolled_out {
  shared deck = start
  move deal {
    for i in 0..n { deck -= roll(die(unique(deck), weights: [count(deck, item) for item in unique(deck)])) }
    mover wins
  }
}
let p = dealt.play(seed: seed)
let faces = rolled_out.play(seed: seed).dice
expect p.dice == [sort(bag(slice(faces, 1, n))), faces[n + 1]]
expect dealt.play(dice: p.dice).final == p.final and p.final.deck + p.final.hand + p.final.one == start
let sample = dealt.simulate(60, seed: seed)
expect every([part in parts(start, size: n) for part in sample.final.hand.outcomes]) and sample.rolls.max == 2
"#;

proptest! {
    #![proptest_config(crate::testing::seeded(24))]

    #[test]
    fn rules_do_with_bags_what_the_evaluator_does(
        items in select(ITEMS),
        starts in vec(vec(0..4usize, 0..4), 2),
        changes in vec((select(CHANGES), 0..4usize), 1..6),
    ) {
        let (a, b) = (bag_of(items, &starts[0]), bag_of(items, &starts[1]));
        let steps: Vec<String> = changes.iter().map(|((name, value), item)| format!("{name} = {}", value.replace('X', items[*item]))).collect();
        let numbers = if items[0].parse::<i64>().is_ok() { OF_NUMBERS } else { "[0, 0, 0, 0, 0, 0, 0]" };
        let readings = READINGS.replace('X', items[1]);
        passes_however_packed(&format!(
            "game g {{
               shared a = {a}; shared b = {b}; shared read = [0, 0, 0, false, false, false, 0]; shared sums = [0, 0, 0, 0, 0, 0, 0]
               move go {{ {}; read = {readings}; sums = {numbers}; mover wins }}
             }}
             let a = {a}; let b = {b}; let {}
             expect g.play().final == {{ a: a, b: b, read: {readings}, sums: {numbers} }}",
            steps.join("; "),
            steps.join("; let "),
        ))?;
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(8))]

    /// The chances are those of `deal`, and the dice of a seed those that the docs give.
    #[test]
    fn draws_agree_with_deals_and_rolls(items in select(ITEMS), picks in vec(0..4usize, 4..8), n in 1..4usize, seed: u32) {
        passes_however_packed(&format!("let start = {}; let n = {n}; let seed = {seed}{DRAWS}", bag_of(items, &picks)))?;
    }
}
