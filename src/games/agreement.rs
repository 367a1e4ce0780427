//! Asks random small games every question, in floating point and in fractions.

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;

use crate::Session;
use crate::games::board::Board;
use crate::games::board::samples::boards;
use crate::host::Silent;

const QUESTIONS: &str = r#"
let results = g.players + ["everyone", "nobody", "unfinished"]
let chances(d, outcomes) = [d.chance(outcome) for outcome in outcomes]
expect chances(g.winner, results) ~= chances(g.exact.winner, results)
expect sum(chances(g.exact.winner, results)) == 1
expect g.winner.outcomes == [result for result in results if g.exact.winner.chance(result) > 0]
expect g.winner.mode == g.exact.winner.mode

let can_end = g.winner.outcomes != ["unfinished"]
let lengths(game) = [game.rolls, game.turns] + (if can_end then [game.rolls.finished, game.turns.finished] else [])
if can_end {
  expect chances(g.winner.finished, results) ~= chances(g.exact.winner.finished, results)
}
for index in 1..length(lengths(g)) {
  let float = lengths(g)[index]
  let exact = lengths(g.exact)[index]
  expect [float.mean, float.variance, float.sd] ~= [exact.mean, exact.variance, exact.sd]
  expect [float.min, float.max] == [exact.min, exact.max]
  expect [float.quantile(0), float.quantile(1)] == [exact.min, exact.max]
  for n in 0..12 {
    expect [float.chance(n), float.at_most(n), float.at_least(n)] ~= [exact.chance(n), exact.at_most(n), exact.at_least(n)]
    expect sum(chances(exact, 0..n)) == exact.at_most(n)
    expect exact.at_most(n) + exact.at_least(n + 1) == 1
  }
  expect float.chance(infinity) ~= exact.chance(infinity)
  if not can_end or float.finished.mean < 50 {
    expect float.at_most(10^12) ~= 1 - exact.chance(infinity)
    expect float.mode == exact.mode
    for p in [1/6, 1/3, 50%, 75%, 99%] {
      let x = exact.quantile(p)
      expect float.quantile(p) == x and exact.at_most(x) >= p
      expect x == infinity or exact.at_most(x - 1) < p
    }
  }
  if can_end and exact.finished.max < infinity {
    expect float.outcomes == exact.outcomes
    expect sum(chances(exact, exact.outcomes)) == 1 and min(chances(exact, exact.outcomes)) > 0
    expect sum([n * exact.finished.chance(n) for n in exact.finished.outcomes]) == exact.finished.mean
  }
}
"#;

const BOARD_QUESTIONS: &str = r#"
let lone = g.with(players: 1, first: 1, start: g.start[first])
for n in [0, 1, 2, 9, 40] {
  expect g.after(n).outcomes == g.exact.after(n).outcomes
  expect chances(g.after(n), 0..g.last) ~= chances(g.exact.after(n), 0..g.last)
  expect g.exact.after(n).chance(g.last) == lone.exact.rolls.at_most(n)
}
# The first is stepped, and the second comes from squaring.
let before = g.after(9_999)
let inflow(to) = sum([
  before.chance(from) * g.die.chance(face) for from in 0..g.last for face in g.die.outcomes if g.step(from, face) == to
])
expect chances(g.after(10_000), 0..g.last) ~= [inflow(to) for to in 0..g.last]
expect g.after(10_000).outcomes == [to for to in 0..g.last if any([to in g.landings(from) for from in before.outcomes])]
expect g.after(10^40).chance(g.last) ~= lone.winner.chance("Player 1")
"#;

fn check(script: &str) -> Result<(), TestCaseError> {
    Session::new().run("agreement", script, &mut Silent).map_err(|error| {
        let from = error.0.labels.first().map_or(0, |label| label.span.start as usize);
        let line = script[from..].lines().next().unwrap_or_default();
        TestCaseError::fail(format!("{error}: {line} ({})", error.help().unwrap_or_default()))
    })
}

fn declaration(board: &Board) -> String {
    let Board { last, jumps, die, results, overshoot, again, enter, starts, first } = board;
    let teleporters: Vec<String> = jumps.pairs.iter().map(|(from, to)| format!("{from},{to}")).collect();
    let weights: Vec<String> = (0..results.len()).map(|face| die.faces().weight(face).to_string()).collect();
    let (weights, enter) = (weights.join(", "), enter.as_ref().unwrap_or(results));
    let (chain, players, first) = (jumps.chained, starts.len(), first + 1);
    format!(
        "let first = {first}
        board g {{
          last: {last}, teleporters: {teleporters:?}, chain: {chain}, die: die({results:?}, weights: [{weights}])
          overshoot: \"{overshoot:?}\", again: {again:?}, enter: {enter:?}
          players: {players}, start: {starts:?}, first: first
        }}"
    )
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { max_shrink_iters: 50, ..crate::testing::seeded(40) })]

    #[test]
    fn floats_agree_with_fractions_on_a_lone_board(board in boards(14, 1)) {
        check(&(declaration(&board) + QUESTIONS + BOARD_QUESTIONS))?;
    }

    #[test]
    fn floats_agree_with_fractions_in_a_race(board in boards(5, 3)) {
        check(&(declaration(&board) + QUESTIONS + BOARD_QUESTIONS))?;
    }

    #[test]
    fn floats_agree_with_fractions_in_super_six(
        sticks in vec(1..3, 2..4),
        holes in btree_set(1..6, 0..3),
        first in 1..3,
    ) {
        let (players, holes) = (sticks.len(), Vec::from_iter(holes));
        check(&format!("supersix g {{ players: {players}, sticks: {sticks:?}, holes: {holes:?}, first: {first} }}{QUESTIONS}"))?;
    }
}
