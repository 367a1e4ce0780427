//! The table of the functions of texts and lists.

use std::cmp::Ordering;

use super::row::{Builtin, ResultKind, Run};
use crate::value::{Value, algebra, list_functions};

pub(super) static FUNCTIONS: &[Builtin] = &[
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
        run: Run::Typed(ResultKind::Whole, list_functions::length),
    },
    Builtin {
        name: "sum",
        parameters: &["list"],
        summary: "Its numbers or dice added up; 0 if it is empty.",
        example: "sum(1..100)",
        run: Run::Pure(list_functions::sum),
    },
    Builtin {
        name: "product",
        parameters: &["list"],
        summary: "Its numbers or dice multiplied; 1 if it is empty.",
        example: "product([1/2, 6])",
        run: Run::Pure(algebra::product),
    },
    Builtin {
        name: "mean",
        parameters: &["list"],
        summary: "The average of its numbers.",
        example: "mean([1, 2, 6])",
        run: Run::Pure(list_functions::mean),
    },
    Builtin {
        name: "min",
        parameters: &["numbers…"],
        summary: "The least of one list, or of several numbers.",
        example: "min(4, 2, 7)",
        run: Run::Pure(|a| list_functions::extreme(a, Ordering::Less)),
    },
    Builtin {
        name: "max",
        parameters: &["numbers…"],
        summary: "The greatest of one list, or of several numbers.",
        example: "max([4, 2, 7])",
        run: Run::Pure(|a| list_functions::extreme(a, Ordering::Greater)),
    },
    Builtin {
        name: "count",
        parameters: &["list", "x"],
        summary: "How many items equal `x`.",
        example: "count([6, 1, 6], 6)",
        run: Run::Typed(ResultKind::Whole, list_functions::count),
    },
    Builtin {
        name: "any",
        parameters: &["list"],
        summary: "Whether some item is `true`.",
        example: "any([n > 2 for n in 1..3])",
        run: Run::Typed(ResultKind::Truth, |a| Ok(list_functions::has_truth(a, true)?.into())),
    },
    Builtin {
        name: "every",
        parameters: &["list"],
        summary: "Whether no item is `false`.",
        example: "every([n > 2 for n in 1..3])",
        run: Run::Typed(ResultKind::Truth, |a| Ok((!list_functions::has_truth(a, false)?).into())),
    },
    Builtin {
        name: "sort",
        parameters: &["list", "by:"],
        summary: "Its numbers or texts in ascending order; or the rows of a table by the field that `by` names, equal ones keeping their order.",
        example: "sort([3, 1, 2])",
        run: Run::Pure(list_functions::sort),
    },
    Builtin {
        name: "reverse",
        parameters: &["list"],
        summary: "Its items from the last to the first.",
        example: "reverse(1..3)",
        run: Run::Pure(list_functions::reverse),
    },
    Builtin {
        name: "unique",
        parameters: &["list"],
        summary: "Its items without repeats, in the order in which they first come.",
        example: "unique([3, 1, 3])",
        run: Run::Pure(list_functions::unique),
    },
    Builtin {
        name: "range",
        parameters: &["from", "to", "step"],
        summary: "The numbers from `from` in steps, with `to` if it is met. The step may be a fraction, or negative.",
        example: "range(0, 10, 4)",
        run: Run::Pure(list_functions::range),
    },
    Builtin {
        name: "slice",
        parameters: &["list", "from", "to"],
        summary: "The items at these positions, both included; none if they are reversed.",
        example: "slice([5, 6, 7], 2, 3)",
        run: Run::Pure(list_functions::slice),
    },
];
