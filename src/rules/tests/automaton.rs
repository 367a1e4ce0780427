//! Holds simulation by the automaton to plain stepping, on random games that ask a sampler for everything.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::transcript;
use crate::solve::simulate::automaton::{Allowance, FORCED};

/// `SETUP`, `FIRST` and `SECOND` stand for some of the `ACTS`.
const GAME: &str = r#"
game g {
  players: seats
  strategy: plan
  shared at = 1
  shared deck = bag([1, 1, 2, 3])
  shared note = "a"
  each up = false
  tally paid = 0
  SETUP
  skip if skips and up and seat == 2
  move go { FIRST }
  move wait if chooses and at != 2 { SECOND }
  mover wins if at == 4
  nobody wins if at == 0 and up
  strategy wary { wait if up; go }
}
let seen(d) = [[x, round(60 * d.chance(x).value)] for x in d.outcomes]
let sample = g.simulate(60, seed: seed, limit: most)
show [seen(d) for d in [sample.winner, sample.rolls, sample.turns]]
show [seen(d) for d in [sample.final.at, sample.final.deck, sample.final.note, sample.final.paid]]
show sample.ever(at == 3 and not up)
show seen(sample.at_end([at, paid, 1 / (at + 1)]))
show seen(sample.at_end(1 / at))
"#;

const ACTS: &[&str] = &[
    "at = (at + roll(d6)) mod 5",
    "at = (at + roll(2d6)) mod 5",
    "at = (at + 1) mod 5",
    "at = roll(d(at + 2)) mod 5",
    "at = roll(die(0..4, weights: [at, 2, 2, 0, 2]))",
    "at = roll(die([0, 3, 4], weights: [10^20, 10^20 + 1, 10^20]))",
    "let two = roll(d3, count: 2); at = (at + two[1] + 2 * two[2]) mod 5",
    "if at == 1 { at = sum(roll(d6, count: 5)) mod 5 }",
    "if length(deck) > 0 { at = (at + draw(deck)) mod 5 }",
    "if at == 3 and length(deck) > 1 { paid += sum(draw(deck, count: 2)) }",
    "while roll(d6) > 1 { up = not up }",
    "up = not up",
    "if roll(d2) == 1 { again }",
    "paid += at",
    "paid -= roll(d4) / 3",
    "if at == 2 { paid += 1 / 10007 }",
    r#"if at == 3 { note = "b" + text(roll(d2)) }"#,
    "if roll(d20) == 1 { expect at != 3 }",
];

fn acts() -> impl Strategy<Value = String> {
    vec(select(ACTS), 1..4).prop_map(|acts| acts.iter().map(|act| format!("if true {{ {act} }}\n")).collect())
}

proptest! {
    #![proptest_config(crate::testing::seeded(48))]

    /// With room for everything, with room for little, and giving way at the first chance.
    #[test]
    fn the_automaton_plays_as_plain_stepping_does(
        setup in select(&["", "setup { at = roll(d4); paid += 1 }", "setup { if roll(d3) == 1 { nobody wins } }"][..]),
        (first, second) in (acts(), acts()),
        plan in select(&["best", "random", "wary"][..]),
        (seats, skips, chooses) in (1..3usize, any::<bool>(), any::<bool>()),
        (seed, most) in (any::<u32>(), prop_oneof![0..8u32, Just(60)]),
        (bytes, threads) in (200..4000usize, 1..3usize),
    ) {
        // A game with an endless loop cannot be solved.
        let plan = if plan == "best" && format!("{first}{second}").contains("while") { "random" } else { plan };
        let game = GAME.replace("SETUP", setup).replace("FIRST", &first).replace("SECOND", &second);
        let script = format!(
            "let seats = {seats}; let plan = {plan:?}; let skips = {skips}; let chooses = {chooses}
             let seed = {seed}; let most = {most}{game}"
        );
        let with = |allowance, threads| {
            FORCED.set(Some(allowance));
            let shown = transcript(&script, threads);
            FORCED.set(None);
            shown
        };
        let plain = with(None, 1);
        prop_assert!(plain.len() > 1 || plain[0].contains("expectation"), "{plain:?}");
        for (bytes, loss) in [(1 << 20, f64::INFINITY), (bytes, f64::INFINITY), (1 << 20, 0.0)] {
            prop_assert_eq!(&with(Some(Allowance { bytes, loss }), threads), &plain, "{}", script);
        }
    }
}
