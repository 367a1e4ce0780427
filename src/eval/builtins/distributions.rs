//! The table of questions that every distribution answers.

use super::{Builtin, Group, Run};
use crate::value::functions;

pub(in crate::eval) static QUERIES: Group = Group {
    title: "Queries of a distribution",
    entries: &[
        Builtin {
            name: "chance",
            parameters: &["x"],
            summary: "The chance of exactly `x`.",
            example: "2d6.chance(7)",
            run: Run::Pure(|a| Ok(a.distribution().chance(a.value(1), a.budget)?.into())),
        },
        Builtin {
            name: "at_most",
            parameters: &["n"],
            summary: "The chance of `n` or less.",
            example: "2d6.at_most(4)",
            run: Run::Pure(|a| Ok(a.distribution().at_most(a.number(1)?, a.budget)?.into())),
        },
        Builtin {
            name: "at_least",
            parameters: &["n"],
            summary: "The chance of `n` or more.",
            example: "2d6.at_least(10)",
            run: Run::Pure(|a| Ok(a.distribution().at_least(a.number(1)?, a.budget)?.into())),
        },
        Builtin {
            name: "mean",
            parameters: &[],
            summary: "The average outcome; `infinity` if play may be endless.",
            example: "d6.mean",
            run: Run::Pure(|a| Ok(a.distribution().mean(a.budget)?.into())),
        },
        Builtin {
            name: "variance",
            parameters: &[],
            summary: "The average squared distance from the mean.",
            example: "d6.variance",
            run: Run::Pure(|a| Ok(a.distribution().variance(a.budget)?.into())),
        },
        Builtin {
            name: "sd",
            parameters: &[],
            summary: "The standard deviation, as an approximate number.",
            example: "d6.sd",
            run: Run::Pure(|a| Ok(a.distribution().sd(a.budget)?.into())),
        },
        Builtin {
            name: "min",
            parameters: &[],
            summary: "The least outcome.",
            example: "3d6.min",
            run: Run::Pure(|a| a.distribution().min(a.budget)),
        },
        Builtin {
            name: "max",
            parameters: &[],
            summary: "The greatest outcome; `infinity` if there is no bound.",
            example: "3d6.max",
            run: Run::Pure(|a| a.distribution().max(a.budget)),
        },
        Builtin {
            name: "mode",
            parameters: &[],
            summary: "The likeliest outcome, the first among ties.",
            example: "3d6.mode",
            run: Run::Pure(|a| a.distribution().mode(a.budget)),
        },
        Builtin {
            name: "median",
            parameters: &[],
            summary: "The same as `quantile(50%)`.",
            example: "d6.median",
            run: Run::Pure(|a| a.distribution().median(a.budget)),
        },
        Builtin {
            name: "quantile",
            parameters: &["p"],
            summary: "The least outcome `x` with `at_most(x) >= p`.",
            example: "d100.quantile(90%)",
            run: Run::Pure(functions::quantile),
        },
        Builtin {
            name: "outcomes",
            parameters: &[],
            summary: "Those with a chance above 0: numbers ascending, and then the others.",
            example: "(2 * d4).outcomes",
            run: Run::Pure(|a| Ok(a.distribution().outcomes(a.budget)?.into())),
        },
        Builtin {
            name: "finished",
            parameters: &[],
            summary: "The same distribution, given that the game ends. Dice always do.",
            example: "d6.finished.mean",
            run: Run::Pure(functions::finished),
        },
    ],
};
