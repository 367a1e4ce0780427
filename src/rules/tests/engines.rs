//! Writes random boards and Super Six setups as rules, which must answer as the built-in games do.

use proptest::collection::{btree_map, btree_set, vec};
use proptest::prelude::*;
use proptest::sample::select;

use super::passes;

const BOARD: &str = r#"
let target(at) = sum([jump.to - at for jump in built.teleporters if jump.from == at]) + at
game written {
  players: built.players
  first: built.first
  param last = built.last
  each square = built.start[seat]
  move throw {
    let face = roll(built.die)
    let to = max(0, square + face)
    let stays = face == 0 or square == 0 and (face < 0 or not (face in entering))
    if to > last {
      if built.overshoot == "stay" { stays = true }
      to = if built.overshoot == "bounce" then max(0, 2 * last - to) else last
    }
    if not stays { square = target(to) }
    if face in built.again { again }
  }
  mover wins if square == last
}
let p = built.play(limit: 60)
expect written.play(dice: p.dice).final.square == p.squares
"#;

const SIMPLE: &str = r#"
game written {
  players: built.players
  first: built.first
  each sticks = built.sticks[seat]
  shared lid = [hole in built.holes for hole in 1..5]
  move throw {
    let face = roll(d6)
    if face == 6 { sticks -= 1; again } else {
      sticks += if lid[face] then 1 else -1
      lid[face] = not lid[face]
    }
  }
  mover wins if sticks == 0
}
let p = built.play(limit: 60)
expect written.play(dice: p.dice).final == { sticks: p.sticks, lid: [hole in p.holes for hole in 1..5] }
"#;

const BOXED: &str = r#"
game written {
  players: built.players
  first: built.first
  strategy: plans
  each sticks = built.sticks[seat]
  shared filled = length(built.holes)
  shared openers = if built.opening then length(players) else 0
  shared placed = false
  move roll {
    let face = roll(d6)
    placed = face > filled
    if placed { sticks -= 1 } else { sticks += 1; filled -= 1 }
    if placed and face < 6 { filled += 1 }
    if openers > 0 { openers -= 1; placed = false }
    if placed { again }
  }
  move stop if placed { placed = false }
  mover wins if sticks == 0
  strategy wary { stop if filled >= enough; roll }
}
"#;

const SAME_ANSWERS: &str = r#"
let answers(g) = [g.winner.chance(who) for who in g.players + ["unfinished"]] +
  [g.rolls.mean, g.turns.mean] + [g.rolls.at_most(n) for n in 1..6] + [g.turns.at_most(n) for n in 1..4]
expect answers(written) ~= answers(built)
"#;

const SAME_PLAY: &str = r#"
let q = written.play(dice: p.dice)
expect [q.winner, q.rolls, q.turns] == [p.winner, p.rolls, p.turns]
"#;

const SAME_TALLY: &str = r#"
let seen(d) = [[outcome, round(50 * d.chance(outcome).value)] for outcome in d.outcomes]
let tally(s) = [seen(s.winner), seen(s.rolls), seen(s.turns)]
let sample(g) = g.simulate(50, seed: 7, limit: 12)
expect tally(sample(written)) == tally(sample(built))
"#;

prop_compose! {
    fn boards()(last in 1..9usize)(
        last in Just(last),
        jumps in btree_map(0..last, 0..=last, 0..=last.min(3)),
        faces in vec(-2..6i64, 1..4),
        starts in vec(0..last, 1..4),
        overshoot in select(&["clamp", "stay", "bounce"][..]),
        (again, enter, first) in (0..3usize, 0..3usize, 0..6usize),
    ) -> String {
        let jumps: Vec<String> = jumps.iter().map(|(from, to)| format!("{from} -> {to}")).collect();
        let (again, entering) = (&faces[..again.min(faces.len() - 1)], &faces[enter.min(faces.len() - 1)..]);
        format!(
            "let entering = die({entering:?}).outcomes
             board built {{ last: {last}, teleporters: [{}], die: die({faces:?}), players: {}, start: {starts:?}
               first: {}, overshoot: {overshoot:?}, enter: entering, again: [n for n in -2..5 if n in {again:?}] }}",
            jumps.join(", "), starts.len(), first % starts.len() + 1,
        )
    }
}

prop_compose! {
    fn setups()(sticks in vec(1..3usize, 2..4), holes in btree_set(1..=5usize, 0..3), first in 0..6usize) -> (usize, String) {
        let (players, holes) = (sticks.len(), Vec::from_iter(holes));
        (players, format!("players: {players}, sticks: {sticks:?}, holes: {holes:?}, first: {}", first % players + 1))
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    #[test]
    fn a_board_as_rules(board in boards()) {
        passes(&format!("{board}{BOARD}{SAME_PLAY}{SAME_ANSWERS}"))?;
    }

    /// Rules with only one move are played out in a loop of their own, and any others a step at a time.
    #[test]
    fn playing_out_and_stepping_give_the_tally_of_the_board(board in boards()) {
        let stepped = BOARD.replace("move throw", "move never if false {}\nmove throw");
        passes(&format!("{board}{BOARD}{SAME_TALLY}"))?;
        passes(&format!("{board}{stepped}{SAME_TALLY}"))?;
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(16))]

    #[test]
    fn simple_super_six_as_rules((_, setup) in setups()) {
        passes(&format!("supersix built {{ {setup} }}{SIMPLE}{SAME_PLAY}{SAME_ANSWERS}"))?;
    }

    #[test]
    fn boxed_super_six_as_rules(
        (players, setup) in setups(),
        plans in vec(select(&["best", "random", "wary"][..]), 3),
        enough in 1..5usize,
        opening: bool,
    ) {
        passes(&format!(
            r#"let plans = {:?}; let enough = {enough}
            supersix built {{ {setup}, rules: "boxed", opening: {opening}
              strategy: [if plan == "wary" then stop_at(enough) else plan for plan in plans] }}{BOXED}{SAME_ANSWERS}"#,
            &plans[..players],
        ))?;
    }
}
