//! Holds tallies to the same game with a variable, and best play for them to trying every strategy.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::passes;

/// For each of two moves, three squares and two faces: the square after it, of which 4 is the end.
fn targets() -> impl Strategy<Value = Vec<Vec<Vec<i64>>>> {
    vec(vec(vec(1i64..=4, 2), 3), 2)
}

fn amounts() -> impl Strategy<Value = Vec<Vec<Vec<i64>>>> {
    vec(vec(vec(select(vec![-3, -1, -1, 0, 0, 0, 1, 2]), 2), 3), 2)
}

/// `KIND` is `tally` or `shared`. The fuel keeps the variable within bounds.
const WITH_FUEL: &str = r#"{
  shared at = 1
  shared fuel = 4
  KIND score = start
  move go(way in 1..2) {
    let face = roll(d2)
    score += pay[way][at][face]
    at = to[way][at][face]
    if at == 1 { score -= roll(d2) }
    fuel -= 1
  }
  mover wins if at == 4 or fuel == 0
  AIM score
}"#;

const AS_A_VARIABLE: &str = r#"
for way in ["best", "random"] {
  let truth = plain.exact.with(strategy: way)
  let known = truth.final.score
  let g = tallied.with(strategy: way)
  for d in [g.exact.final.score, g.final.score] {
    expect [d.mean, d.variance] ~= [known.mean, known.variance]
    expect [d.outcomes, d.min, d.max, d.median] == [known.outcomes, known.min, known.max, known.median]
    expect [d.chance(n) for n in d.outcomes] ~= [known.chance(n) for n in known.outcomes]
  }
  expect [g.exact.final.score.mean, g.exact.final.score.variance] == [known.mean, known.variance]
  expect g.exact.advice == truth.advice
  expect [row.move for row in g.advice] == [row.move for row in truth.advice]
  expect [row.mean for row in g.advice] ~= [row.mean for row in truth.advice]
  expect g.play().log == truth.play().log
  let counts(it) = [it.simulate(50).final.score.chance(n) * 1 for n in known.outcomes]
  expect counts(g) ~= counts(truth)
}
"#;

/// `plans` has the move of each seat on each square.
const WITH_CYCLES: &str = r#"
game g {
  players: count
  param plans = [[1, 1, 1] for name in players]
  shared at = 1
  each tally chips = 0
  move go(way in 1..2) {
    let face = roll(d2)
    chips += unit * pay[way][at][face]
    if count > 1 { next.chips += unit * other[way][at][face] }
    at = to[way][at][face]
    if count > 1 and roll(d3) == 1 { at = 4 }
  }
  mover wins if at == 4
  AIM chips
  strategy planned { go(plans[seat][at]) }
}
let every_plan = [[a, b, c] for a in 1..2 for b in 1..2 for c in 1..2]
let following(plans) = g.exact.with(strategy: "planned", plans: plans)
"#;

/// Nobody gains by another plan, and floats make the same moves as fractions.
const IS_BEST: &str = r#"
let plan(table) = [if any([row.at == at and row.move == "go(2)" for row in table]) then 2 else 1 for at in 1..3]
let plans = [plan(g.exact.policy(n)) for n in 1..count]
for n in 1..count {
  let best = g.exact.final.chips[n].mean
  expect following(plans).final.chips[n].mean == best
  expect g.final.chips[n].mean ~= best and g.final.chips[n].sd ~= g.exact.final.chips[n].sd
  expect [row.move for row in g.policy(n)] == [row.move for row in g.exact.policy(n)]
  expect [row.mean for row in g.policy(n)] ~= [row.mean for row in g.exact.policy(n)]
  for own in every_plan {
    let tried = following([if seat == n then own else plans[seat] for seat in 1..count])
    if tried.winner.chance("unfinished") == 0 { expect sign * tried.final.chips[n].mean <= sign * best }
  }
}
expect g.exact.advice[1].mean == g.exact.final.chips[1].mean
"#;

fn aim(maximise: bool) -> &'static str {
    if maximise { "maximise" } else { "minimise" }
}

proptest! {
    #![proptest_config(crate::testing::seeded(20))]

    #[test]
    fn a_tally_ends_as_a_variable_does(to in targets(), pay in amounts(), start in -9i64..9, maximise: bool) {
        let [tallied, plain] = ["tally", "shared"].map(|kind| WITH_FUEL.replace("KIND", kind).replace("AIM", aim(maximise)));
        passes(&format!(
            "let to = {to:?}\nlet pay = {pay:?}\nlet start = {start}\ngame tallied {tallied}\ngame plain {plain}{AS_A_VARIABLE}"
        ))?;
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn no_plan_beats_best_play(
        (to, pay, mixed) in (targets(), amounts(), amounts()),
        count in select(vec![1, 1, 1, 2, 2, 3]),
        interests in select(vec![-1, -1, 1, 0]),
        unit in select(vec!["1", "1/10", "1000/7", "10^12"]),
        maximise: bool,
    ) {
        let mut other = mixed;
        if interests != 0 {
            other.iter_mut().flatten().flatten().zip(pay.iter().flatten().flatten()).for_each(|(other, own)| *other = interests * own);
        }
        let script = format!(
            "let to = {to:?}\nlet pay = {pay:?}\nlet other = {other:?}\nlet count = {count}\nlet unit = {unit}\nlet sign = {}{}",
            if maximise { 1 } else { -1 },
            WITH_CYCLES.replace("AIM", aim(maximise)),
        );
        let checks = match count > 1 || has_a_best_plan(&to, &pay, maximise) {
            true => IS_BEST,
            false => r#"for it in [g, g.exact] { expect error "eval::value" { show it.final.chips[1].mean } }"#,
        };
        passes(&(script + checks))?;
    }
}

/// For a lone player, by working backwards from ever longer games in which a square without a sure way to the end is
/// the worst there is. Their values grow by a twentieth a move at least if a cycle pays, and else settle.
fn has_a_best_plan(to: &[Vec<Vec<i64>>], pay: &[Vec<Vec<i64>>], maximise: bool) -> bool {
    let mut is_sure = [true; 4];
    for _ in 0..3 {
        let mut can_end = [false, false, false, true];
        for (way, at) in (0..18).map(|step| (step % 2, step / 2 % 3)) {
            let after = || to[way][at].iter().map(|to| *to as usize - 1);
            can_end[at] |= after().all(|to| is_sure[to]) && after().any(|to| can_end[to]);
        }
        is_sure = can_end;
    }
    let mut values = is_sure.map(|is_sure| if is_sure { 0.0 } else { f64::NEG_INFINITY });
    for _ in 0..10_000 {
        let before = values;
        for at in (0..3).filter(|at| is_sure[*at]) {
            let worth = |way: usize, face: usize| {
                (if maximise { 1 } else { -1 } * pay[way][at][face]) as f64
                    + before[to[way][at][face] as usize - 1]
            };
            values[at] =
                [0, 1].map(|way| (worth(way, 0) + worth(way, 1)) / 2.0).into_iter().fold(f64::MIN, f64::max);
        }
    }
    values[0].abs() < 200.0
}
