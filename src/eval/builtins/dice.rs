//! The table of the functions that make dice.

use super::row::{Builtin, Run};
use crate::value::{dice_functions, rolls};

pub(super) static FUNCTIONS: &[Builtin] = &[
    Builtin {
        name: "d",
        parameters: &["sides"],
        summary: "A die that shows 1 to `sides`.",
        example: "d(2 * 10).mean",
        run: Run::Pure(dice_functions::d),
    },
    Builtin {
        name: "die",
        parameters: &["faces", "weights?", "chances:"],
        summary: "A die with these faces, equally likely unless `weights` are given, or `chances` that add up to 1. `die(e for x in dice)` is the dice of any expression.",
        example: r#"die(["a", "b"], weights: [3, 1]).chance("a")"#,
        run: Run::Pure(dice_functions::die),
    },
    Builtin {
        name: "chance",
        parameters: &["condition"],
        summary: "The chance that a condition holds, with a `for` for each roll. An `if` among them is taken as given.",
        example: "chance(a > b for a in 2d6 for b in d12)",
        run: Run::Pure(rolls::chance),
    },
];
