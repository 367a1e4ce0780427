//! Holds the roll of a die that is never made to the roll of one that is.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::transcript;

/// The die is made if `ROLL` has it in a list.
const SCRIPT: &str = r#"
game g {
  shared load = start
  shared moves = 0
  shared last = 0
  move go {
    let face = ROLL
    last = sum([at for at in 1..3 if faces[at] == face])
    load[last mod 3 + 1] -= step
    moves += roll(d3)
    if numeric and face == 3 and moves > 2 { last = (face * 2^62) div 2^62; moves += face; load[face] += 0 }
  }
  mover wins if moves > 3
}
let seen(d) = [[x, round(40 * d.chance(x).value)] for x in d.outcomes]
show g.play(seed: seed, limit: most).dice
let sample = g.simulate(40, seed: seed, limit: most)
show [seen(d) for d in [sample.rolls, sample.final.last, sample.final.moves, sample.final.load]]
show [[x, g.exact.final.last.chance(x)] for x in g.exact.final.last.outcomes]
show g.exact.rolls.mean
"#;

const FACES: &[&str] = &["1..3", "[3, -1, 2]", "[2, 1, 2]", r#"["b", "c", "a"]"#, "[1/2, 3, 1/3]"];

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    /// Weights run out, share factors, match the total of the `d3`, and outgrow 32 bits.
    #[test]
    fn a_loaded_die_rolls_as_if_it_were_made(
        faces in select(FACES),
        start in vec(0..5i64, 3),
        scale in select(&[1, 1, 6, 1 << 29, 1 << 40][..]),
        step in -1..2i64,
        (seed, most) in (any::<u32>(), 1..12u32),
    ) {
        let start: Vec<i64> = start.iter().map(|weight| weight * scale).collect();
        let numeric = !faces.contains('"');
        let [quick, plain] = ["roll( die(faces, weights: load)    )", "roll([die(faces, weights: load)][1])"].map(|roll| {
            let script = format!(
                "let faces = {faces}; let start = {start:?}; let step = {}; let seed = {seed}; let most = {most}
                 let numeric = {numeric}{}",
                step * scale,
                SCRIPT.replace("ROLL", roll),
            );
            // An error quotes its line.
            transcript(&script, 1).join("\n").replace(roll, "ROLL")
        });
        prop_assert!(!plain.contains("eval::") || plain.contains("weight"), "{plain}");
        prop_assert_eq!(quick, plain);
    }
}
