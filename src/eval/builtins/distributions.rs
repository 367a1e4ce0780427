//! The table of questions that every distribution answers.

use super::row::{Builtin, Group, Run};
use crate::number::Number;
use crate::value::{Arguments, Fault, Value, compare, dice_functions};

pub(in crate::eval) static DISTRIBUTION: Group = Group {
    title: "Queries of a distribution",
    entries: &[
        Builtin {
            name: "chance",
            parameters: &["x"],
            summary: "The chance of exactly `x`.",
            example: "2d6.chance(7)",
            run: Run::Statistic {
                run: |a| Ok(a.distribution().chance(a.value(1), a.budget)?.into()),
                check: |a| a.distribution().check_outcome(a.value(1)).map(|()| None),
            },
        },
        Builtin {
            name: "at_most",
            parameters: &["n"],
            summary: "The chance of `n` or less.",
            example: "2d6.at_most(4)",
            run: Run::Statistic {
                run: |a| Ok(a.distribution().at_most(a.number(1)?, a.budget)?.into()),
                check: check_bound,
            },
        },
        Builtin {
            name: "at_least",
            parameters: &["n"],
            summary: "The chance of `n` or more.",
            example: "2d6.at_least(10)",
            run: Run::Statistic {
                run: |a| Ok(a.distribution().at_least(a.number(1)?, a.budget)?.into()),
                check: check_bound,
            },
        },
        Builtin {
            name: "mean",
            parameters: &[],
            summary: "The average outcome; `infinity` if play may be endless.",
            example: "d6.mean",
            run: Run::Statistic {
                run: |a| Ok(a.distribution().mean(a.budget)?.into()),
                check: check_numeric,
            },
        },
        Builtin {
            name: "variance",
            parameters: &[],
            summary: "The average squared distance from the mean.",
            example: "d6.variance",
            run: Run::Statistic {
                run: |a| Ok(a.distribution().variance(a.budget)?.into()),
                check: check_numeric,
            },
        },
        Builtin {
            name: "sd",
            parameters: &[],
            summary: "The standard deviation, as an approximate number.",
            example: "d6.sd",
            run: Run::Statistic { run: |a| Ok(a.distribution().sd(a.budget)?.into()), check: check_numeric },
        },
        Builtin {
            name: "min",
            parameters: &[],
            summary: "The least outcome.",
            example: "3d6.min",
            run: Run::Statistic { run: |a| a.distribution().min(a.budget), check: check_numeric },
        },
        Builtin {
            name: "max",
            parameters: &[],
            summary: "The greatest outcome; `infinity` if there is no bound.",
            example: "3d6.max",
            run: Run::Statistic { run: |a| a.distribution().max(a.budget), check: check_numeric },
        },
        Builtin {
            name: "mode",
            parameters: &[],
            summary: "The likeliest outcome, the first among ties.",
            example: "3d6.mode",
            run: Run::Statistic { run: |a| a.distribution().mode(a.budget), check: |_| Ok(None) },
        },
        Builtin {
            name: "median",
            parameters: &[],
            summary: "The same as `quantile(50%)`.",
            example: "d6.median",
            run: Run::Statistic { run: |a| a.distribution().median(a.budget), check: check_numeric },
        },
        Builtin {
            name: "quantile",
            parameters: &["p"],
            summary: "The least outcome `x` with `at_most(x) >= p`.",
            example: "d100.quantile(90%)",
            run: Run::Statistic {
                run: |a| a.distribution().quantile(share(a)?, a.budget),
                check: |a| share(a).and(check_numeric(a)),
            },
        },
        Builtin {
            name: "outcomes",
            parameters: &[],
            summary: "Those with a chance above 0: numbers ascending, and then the others.",
            example: "(2 * d4).outcomes",
            run: Run::Statistic {
                run: |a| Ok(a.distribution().outcomes(a.budget)?.into()),
                check: |_| Ok(None),
            },
        },
        Builtin {
            name: "finished",
            parameters: &[],
            summary: "The same distribution, given that the game ends. Dice always do.",
            example: "d6.finished.mean",
            run: Run::Statistic { run: dice_functions::finished, check: |a| Ok(Some(a.value(0).clone())) },
        },
    ],
};

fn check_numeric(arguments: &Arguments) -> Result<Option<Value>, Fault> {
    arguments.distribution().check_numeric().map(|()| None)
}

fn check_bound(arguments: &Arguments) -> Result<Option<Value>, Fault> {
    arguments.number(1).and(check_numeric(arguments))
}

/// The argument of `quantile`.
fn share<'a>(arguments: &'a Arguments) -> Result<&'a Number, Fault> {
    let share = arguments.number(1)?;
    if share.sign().is_lt() || compare::order_numbers(share, &Number::ONE).is_gt() {
        let message =
            format!("a quantile is asked at a share from 0 to 1, not at {}", arguments.value(1).brief());
        return Err(
            Fault::bad_value(message, "write it like `quantile(90%)` or `quantile(0.9)`").of_operand(1)
        );
    }
    Ok(share)
}
