//! The table of the functions of bags.

use super::row::{Builtin, Run};
use crate::value::{bag, parts};

pub(super) static FUNCTIONS: &[Builtin] = &[
    Builtin {
        name: "bag",
        parameters: &["items?", "copies?"],
        summary: "A bag of these whole numbers, texts or truths. `copies` is one number for all, or a list of one for each.",
        example: "bag([5, 1], copies: [1, 2]) + 3",
        run: Run::Pure(bag::bag),
    },
    Builtin {
        name: "parts",
        parameters: &["bag", "size?"],
        summary: "The different bags that can be taken from it, or those of one `size`: smaller first, then by their items.",
        example: "parts(bag([1, 1, 5]), size: 2)",
        run: Run::Pure(parts::parts),
    },
];
