//! Holds the questions about the course of a random game to the same game with a flag or a count of turns.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::passes;

/// `FLAG` and `COUNT` stand for what the variants add. Each entry of `table` is the next `at`, and what else happens.
const GAME: &str = r#"
game NAME {
  players: seats
  strategy: plan
  shared at = 1
  shared turn_count = 0
  each up = false
  tally steps = 0
  shared counted = 0
  let wanted = at == target and (up or not next.up)
  setup { if deals { at = roll(d3) } }
  skip if skips and up and seat == 2
  move go(way in 1..2) {
    let entry = table[at][way][roll(d2)]
    at = entry[1]
    if entry[2] == 1 { again } else { steps += at; COUNT }
    if entry[2] == 2 { up = not up }
    FLAG
    if entry[2] == 3 { mover wins }
  }
  nobody wins if turn_count == horizon
  strategy wary { go(2) if up; go(1) }
}
"#;

const FIXED: &str = r#"
let chances(d) = [[x, d.chance(x)] for x in d.outcomes]
expect plain.exact.ever(wanted) == flagged.exact.winner.chance("everyone")
let stopped = counting.exact
expect chances(plain.exact.after_turns(horizon, at)) == chances(stopped.final.at)
expect chances(plain.exact.after_turns(horizon, up)) == chances(stopped.final.up[1])
expect chances(plain.exact.after_turns(horizon, steps)) == chances(stopped.final.counted)
"#;

const ANY: &str = r#"
let agree(rough, exact) = every([rough.chance(x) ~= exact.chance(x) for x in exact.outcomes])
expect plain.ever(wanted) ~= plain.exact.ever(wanted)
expect agree(plain.after_turns(horizon, [at, all.up]), plain.exact.after_turns(horizon, [at, all.up]))
expect agree(plain.long_run(at), plain.exact.long_run(at))
expect agree(plain.at_end(at), plain.exact.final.at)
let sample = plain.simulate(200, limit: 40)
expect sample.at_end(at).outcomes == sample.final.at.outcomes
expect every([sample.at_end(at).chance(x).value ~= sample.final.at.chance(x).value for x in sample.final.at.outcomes])
if plain.exact.ever(wanted) > 0 {
  let p = plain.example(wanted)
  let mover = [n for n in 1..seats if plain.players[n] == p.log[length(p.log)].player][1]
  expect p.final.at == target and (p.final.up[mover] or not p.final.up[mover mod seats + 1])
}
"#;

/// The flag ends a game just where the question stops it, so the same seed must give the same count.
const SAME_GAMES: &str = r#"
expect sample.ever(wanted).value ~= flagged.simulate(200, limit: 40).winner.chance("everyone").value
"#;

fn scripts(plans: &'static [&'static str], most_seats: usize) -> impl Strategy<Value = String> {
    let entry = (1..=3u8, select(&[0u8, 0, 1, 2, 2, 3][..])).prop_map(|(to, what)| [to, what]);
    let settings = (1..=most_seats, select(plans), 1..=3u8, 1..5u8, any::<[bool; 2]>());
    (vec(vec(vec(entry, 2), 2), 3), settings).prop_map(
        |(table, (seats, plan, target, horizon, [deals, skips]))| {
            let game =
                |name, flag, count| GAME.replace("NAME", name).replace("FLAG", flag).replace("COUNT", count);
            format!(
                "let table = {table:?}; let seats = {seats}; let plan = {plan:?}; let target = {target}
            let horizon = {horizon}; let deals = {deals}; let skips = {skips}{}{}{}",
                game("plain", "", ""),
                game("flagged", "everyone wins if wanted", ""),
                game("counting", "", "turn_count += 1; counted += at"),
            )
        },
    )
}

proptest! {
    #![proptest_config(crate::testing::seeded(48))]

    #[test]
    fn under_fixed_strategies(script in scripts(&["random", "wary"], 3)) {
        passes(&format!("{script}{FIXED}{ANY}{SAME_GAMES}"))?;
    }

    #[test]
    fn under_best_play(script in scripts(&["best"], 2)) {
        passes(&format!("{script}{ANY}"))?;
    }
}

#[test]
fn the_resolver_knows_each_question_of_the_table() {
    use crate::eval::builtins::Run;
    use crate::rules::questions::{QUESTIONS, SIMULATION_QUESTIONS};

    for query in QUESTIONS.entries.iter().chain(SIMULATION_QUESTIONS.entries) {
        let takes_an_expression = matches!(query.run, Run::Question { .. });
        assert_eq!(crate::resolve::is_question(query.name), takes_an_expression, "{}", query.name);
    }
}
