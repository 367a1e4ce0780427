//! The rows of the questions in the table of built-ins.

use super::{distributions, ever, example, sampled};
use crate::eval::builtins::Expression::{Condition, OfPosition, OfPositionAndTallies};
use crate::eval::builtins::{Builtin, Group, Run};

pub(crate) static QUESTIONS: Group = Group {
    title: "Questions about the course of a `game`",
    entries: &[
        Builtin {
            name: "ever",
            parameters: &["condition"],
            summary: "The chance that `condition` holds after at least one move, seen from the seat of the player who made it.",
            example: "greed.ever(pot == 4)",
            run: Run::Question { takes: Condition, run: ever },
        },
        Builtin {
            name: "example",
            parameters: &["condition"],
            summary: "A play with the fewest moves, by any legal moves and possible rolls, after whose last `condition` holds.",
            example: "greed.example(pot == 12).dice",
            run: Run::Question { takes: Condition, run: example::example },
        },
        Builtin {
            name: "at_end",
            parameters: &["expression"],
            summary: "The distribution of `expression` when the game ends, seen from seat 1. It may read tallies.",
            example: "greed.at_end(pot mod 2).chance(0)",
            run: Run::Question { takes: OfPositionAndTallies, run: distributions::at_end },
        },
        Builtin {
            name: "after_turns",
            parameters: &["turns", "expression"],
            summary: r#"The same after so many turns. A game that is over stays as it ended, and a turn that never ends gives `"unfinished"`."#,
            example: "greed.after_turns(2, pot).mean",
            run: Run::Question { takes: OfPositionAndTallies, run: distributions::after_turns },
        },
        Builtin {
            name: "long_run",
            parameters: &["expression"],
            summary: "The average of `after_turns` over ever more turns: the share of them that ends with each value of `expression`.",
            example: "greed.long_run(pot > 8).chance(true)",
            run: Run::Question { takes: OfPosition, run: distributions::long_run },
        },
        Builtin {
            name: "usage",
            parameters: &[],
            summary: "A table with a row for each move, ending and block of an `if` or `else`: its `line`, the `rule`, whether it is `reachable` by any moves, and how many `times` it is expected to happen in a game.",
            example: "greed.usage[1].times",
            run: Run::Usage,
        },
    ],
};

pub(crate) static SIMULATION_QUESTIONS: Group = Group {
    title: "Questions about the course of a simulated `game`",
    entries: &[
        Builtin {
            name: "ever",
            parameters: &["condition"],
            summary: "The share of the games in which `condition` held after a move. One that was cut off counts as far as it went.",
            example: "greed.simulate(1000, seed: 1).ever(pot == 4)",
            run: Run::Question { takes: Condition, run: sampled::ever },
        },
        Builtin {
            name: "at_end",
            parameters: &["expression"],
            summary: "The distribution of `expression` at the end of the games, seen from seat 1.",
            example: "greed.simulate(1000, seed: 1).at_end(pot mod 2).mean",
            run: Run::Question { takes: OfPositionAndTallies, run: sampled::at_end },
        },
    ],
};
