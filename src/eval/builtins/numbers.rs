//! The table of the functions of numbers, and of the queries of an estimate.

use super::row::{Builtin, Group, ResultKind, Run};
use crate::number::Number;
use crate::value::algebra;

pub(super) static FUNCTIONS: &[Builtin] = &[
    Builtin {
        name: "abs",
        parameters: &["x"],
        summary: "The number without its sign.",
        example: "abs(-3)",
        run: Run::Pure(|a| Ok(a.number(0)?.abs()?.into())),
    },
    Builtin {
        name: "floor",
        parameters: &["x"],
        summary: "The whole number at or below it.",
        example: "floor(7/2)",
        run: Run::Typed(ResultKind::Whole, |a| Ok(a.number(0)?.floor()?.into())),
    },
    Builtin {
        name: "ceil",
        parameters: &["x"],
        summary: "The whole number at or above it.",
        example: "ceil(7/2)",
        run: Run::Typed(ResultKind::Whole, |a| Ok(a.number(0)?.ceil()?.into())),
    },
    Builtin {
        name: "round",
        parameters: &["x", "digits?"],
        summary: "To a whole number, or to `digits` places; halves go away from zero. The result is exact.",
        example: "round(2/3, 2)",
        run: Run::Pure(algebra::round),
    },
    Builtin {
        name: "sqrt",
        parameters: &["x"],
        summary: "The square root, as an approximate number.",
        example: "sqrt(2)",
        run: Run::Pure(algebra::sqrt),
    },
    Builtin {
        name: "log",
        parameters: &["x", "base?"],
        summary: "The logarithm, by default the natural one. It is approximate, but exact for a whole power of `base`.",
        example: "log(1000, 10)",
        run: Run::Pure(algebra::log),
    },
    Builtin {
        name: "exp",
        parameters: &["x"],
        summary: "e to this power, as an approximate number.",
        example: "exp(1)",
        run: Run::Pure(|a| Ok(a.number(0)?.exp()?.into())),
    },
    // These two are not `Typed`, since a typed whole number has only 64 bits.
    Builtin {
        name: "factorial",
        parameters: &["n"],
        summary: "In how many orders `n` things can stand.",
        example: "factorial(5)",
        run: Run::Pure(algebra::factorial),
    },
    Builtin {
        name: "choose",
        parameters: &["n", "k"],
        summary: "In how many ways `k` of `n` things can be picked; 0 if `k` is below 0 or above `n`.",
        example: "choose(52, 5)",
        run: Run::Pure(algebra::choose),
    },
    Builtin {
        name: "infinity",
        parameters: &[],
        summary: "The number that is greater than all others.",
        example: "10^1000 < infinity",
        run: Run::Constant(|| Number::INFINITY.into()),
    },
];

pub(in crate::eval) static ESTIMATE: Group = Group {
    title: "Queries of an estimate",
    entries: &[
        Builtin {
            name: "value",
            parameters: &[],
            summary: "The number before the `±`, as an approximate number.",
            example: "evening.simulate(1000, seed: 1).rolls.mean.value",
            run: Run::Pure(|a| Ok(Number::Approximate(a.number(0)?.to_f64()).into())),
        },
        Builtin {
            name: "margin",
            parameters: &[],
            summary: "The number after it, within which the truth lies 95 times in 100.",
            example: "evening.simulate(1000, seed: 1).rolls.mean.margin",
            run: Run::Pure(|a| Ok(Number::Approximate(a.number(0)?.margin()).into())),
        },
    ],
};
