//! The table of the functions for counting, and for lists, records and tables.

use super::row::{Builtin, FileFormat, ResultKind, Run};
use crate::value::{algebra, list_functions, table_functions, tabulate};

pub(super) static FUNCTIONS: &[Builtin] = &[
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
        name: "count",
        parameters: &["list", "x"],
        summary: "How many items equal `x`.",
        example: "count([6, 1, 6], 6)",
        run: Run::Typed(ResultKind::Whole, list_functions::count),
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
    Builtin {
        name: "fields",
        parameters: &["record"],
        summary: "The names of its fields, in order.",
        example: "fields({ copper: 1, gold: 3 })",
        run: Run::Pure(table_functions::fields),
    },
    Builtin {
        name: "field",
        parameters: &["record", "name"],
        summary: "The field that a text names.",
        example: r#"field({ copper: 1, gold: 3 }, "gold")"#,
        run: Run::Pure(table_functions::field),
    },
    Builtin {
        name: "tabulate",
        parameters: &["distributions", "query?"],
        summary: r#"A record of distributions side by side: their `"chance"` of each outcome, or `"at_least"` or `"at_most"`."#,
        example: r#"tabulate({ one: d4, two: 2d2 }, "at_least")[3]"#,
        run: Run::Statistic { run: tabulate::tabulate, check: tabulate::check },
    },
    Builtin {
        name: "read_json",
        parameters: &["file"],
        summary: "The value in a JSON file, whose path starts from the folder of the script.",
        example: r#"read_json("board.json").last"#,
        run: Run::Read(FileFormat::Json),
    },
];
