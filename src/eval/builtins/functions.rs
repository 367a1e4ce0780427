//! The table of functions, and of the queries of the smallest values.

use std::cmp::Ordering;

use super::row::{Builtin, FileFormat, Group, ResultKind, Run};
use crate::number::Number;
use crate::value::Value;
use crate::value::{functions, rolls};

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
        run: Run::Pure(functions::round),
    },
    Builtin {
        name: "sqrt",
        parameters: &["x"],
        summary: "The square root, as an approximate number.",
        example: "sqrt(2)",
        run: Run::Pure(functions::sqrt),
    },
    Builtin {
        name: "text",
        parameters: &["x"],
        summary: "Any value as a text.",
        example: r#""a chance of " + text(1/3)"#,
        run: Run::Pure(|a| Ok(Value::text(a.value(0).to_text(a.budget)?))),
    },
    Builtin {
        name: "length",
        parameters: &["list"],
        summary: "How many items it has.",
        example: "length([5, 9, 9])",
        run: Run::Typed(ResultKind::Whole, functions::length),
    },
    Builtin {
        name: "sum",
        parameters: &["list"],
        summary: "Its numbers or dice added up; 0 if it is empty.",
        example: "sum(1..100)",
        run: Run::Pure(functions::sum),
    },
    Builtin {
        name: "sort",
        parameters: &["list", "by:"],
        summary: "Its numbers or texts in ascending order; or the rows of a table by the field that `by` names, equal ones keeping their order.",
        example: "sort([3, 1, 2])",
        run: Run::Pure(functions::sort),
    },
    Builtin {
        name: "reverse",
        parameters: &["list"],
        summary: "Its items from the last to the first.",
        example: "reverse(1..3)",
        run: Run::Pure(functions::reverse),
    },
    Builtin {
        name: "any",
        parameters: &["list"],
        summary: "Whether some item is `true`.",
        example: "any([n > 2 for n in 1..3])",
        run: Run::Typed(ResultKind::Truth, |a| Ok(functions::has_truth(a, true)?.into())),
    },
    Builtin {
        name: "every",
        parameters: &["list"],
        summary: "Whether no item is `false`.",
        example: "every([n > 2 for n in 1..3])",
        run: Run::Typed(ResultKind::Truth, |a| Ok((!functions::has_truth(a, false)?).into())),
    },
    Builtin {
        name: "min",
        parameters: &["numbers…"],
        summary: "The least of one list, or of several numbers.",
        example: "min(4, 2, 7)",
        run: Run::Pure(|a| functions::extreme(a, Ordering::Less)),
    },
    Builtin {
        name: "max",
        parameters: &["numbers…"],
        summary: "The greatest of one list, or of several numbers.",
        example: "max([4, 2, 7])",
        run: Run::Pure(|a| functions::extreme(a, Ordering::Greater)),
    },
    Builtin {
        name: "infinity",
        parameters: &[],
        summary: "The number that is greater than all others.",
        example: "10^1000 < infinity",
        run: Run::Constant(|| Number::INFINITY.into()),
    },
    Builtin {
        name: "d",
        parameters: &["sides"],
        summary: "A die that shows 1 to `sides`.",
        example: "d(2 * 10).mean",
        run: Run::Pure(functions::d),
    },
    Builtin {
        name: "die",
        parameters: &["faces", "weights?", "chances:"],
        summary: "A die with these faces, equally likely unless `weights` are given, or `chances` that add up to 1. `die(e for x in dice)` is the dice of any expression.",
        example: r#"die(["a", "b"], weights: [3, 1]).chance("a")"#,
        run: Run::Pure(functions::die),
    },
    Builtin {
        name: "chance",
        parameters: &["condition"],
        summary: "The chance that a condition holds, with a `for` for each roll. An `if` among them is taken as given.",
        example: "chance(a > b for a in 2d6 for b in d12)",
        run: Run::Pure(rolls::chance),
    },
    Builtin {
        name: "read",
        parameters: &["file"],
        summary: "The table in a CSV file, whose path starts from the folder of the script.",
        example: r#"read("board.csv")[1]"#,
        run: Run::Read(FileFormat::Csv),
    },
];

pub(in crate::eval) static ARROW: Group = Group {
    title: "Queries of a teleporter",
    entries: &[
        Builtin {
            name: "from",
            parameters: &[],
            summary: "Its source.",
            example: "(3 -> 1).from",
            run: Run::Pure(|a| Ok(a.arrow().from.clone().into())),
        },
        Builtin {
            name: "to",
            parameters: &[],
            summary: "Its destination.",
            example: "(3 -> 1).to",
            run: Run::Pure(|a| Ok(a.arrow().to.clone().into())),
        },
    ],
};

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
