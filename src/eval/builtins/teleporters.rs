//! The table of the queries of a teleporter.

use super::row::{Builtin, Group, Run};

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
