//! The table of the functions of records, tables and files.

use super::row::{Builtin, FileFormat, Run};
use crate::value::{table_functions, tabulate};

pub(super) static FUNCTIONS: &[Builtin] = &[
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
        name: "read",
        parameters: &["file"],
        summary: "The table in a CSV file, whose path starts from the folder of the script.",
        example: r#"read("board.csv")[1]"#,
        run: Run::Read(FileFormat::Csv),
    },
    Builtin {
        name: "read_json",
        parameters: &["file"],
        summary: "The value in a JSON file, whose path starts from the folder of the script.",
        example: r#"read_json("board.json").last"#,
        run: Run::Read(FileFormat::Json),
    },
    Builtin {
        name: "tabulate",
        parameters: &["distributions", "query?"],
        summary: r#"A record of distributions side by side: their `"chance"` of each outcome, or `"at_least"` or `"at_most"`."#,
        example: r#"tabulate({ one: d4, two: 2d2 }, "at_least")[3]"#,
        run: Run::Statistic { run: tabulate::tabulate, check: tabulate::check },
    },
];
