//! The table of what makes a pool, and of the questions about its members.

use super::row::{Builtin, Group, Run};
use crate::value::pools;

pub(super) static FUNCTIONS: &[Builtin] = &[Builtin {
    name: "pool",
    parameters: &["n", "dice?"],
    summary: "A pool of `n` members, each the total of `dice`; `n` may be dice too. Given only a list of dice, the pool of all their members.",
    example: "pool([d6, 2d8]).highest.max",
    run: Run::Pure(pools::pool),
}];

pub(in crate::eval) static POOL: Group = Group {
    title: "Queries of a pool",
    entries: &[
        Builtin {
            name: "highest",
            parameters: &["k?"],
            summary: "The pool of the `k` highest members: 1 by default, and all if there are fewer.",
            example: "4d6.highest(3).chance(18)",
            run: Run::Pure(pools::highest),
        },
        Builtin {
            name: "lowest",
            parameters: &["k?"],
            summary: "The same for the lowest.",
            example: "2d20.lowest.mean",
            run: Run::Pure(pools::lowest),
        },
        Builtin {
            name: "count",
            parameters: &["faces", "again?", "times:"],
            summary: "Dice: how many members show that face, or one of that list. Each die that shows one of `again` adds another, at most `times` times in a row, or without end.",
            example: "3d6.count(5..6).at_least(2)",
            run: Run::Pure(pools::count),
        },
        Builtin {
            name: "largest_set",
            parameters: &[],
            summary: "Dice: the most members that are alike.",
            example: "5d6.largest_set.chance(5)",
            run: Run::Pure(pools::largest_set),
        },
        Builtin {
            name: "longest_run",
            parameters: &[],
            summary: "Dice: the most consecutive whole numbers among the members.",
            example: "5d6.longest_run.chance(5)",
            run: Run::Pure(pools::longest_run),
        },
        Builtin {
            name: "sets",
            parameters: &[],
            summary: "Dice whose faces are lists: the sizes of the groups of like members, descending.",
            example: "5d6.sets.chance([3, 2])",
            run: Run::Pure(pools::sets),
        },
        Builtin {
            name: "sorted",
            parameters: &[],
            summary: "Dice whose faces are the members, as an ascending list.",
            example: "2d2.sorted.outcomes",
            run: Run::Pure(pools::sorted),
        },
        Builtin {
            name: "beats",
            parameters: &["other"],
            summary: "Dice: with both pools sorted from the highest and paired off, in how many pairs this one is strictly higher.",
            example: "3d6.beats(2d6).chance(2)",
            run: Run::Pure(pools::beats),
        },
        Builtin {
            name: "reroll",
            parameters: &["faces", "times?"],
            summary: "The pool with each die rolled again while it shows one of `faces`, at most `times` times: 1 by default, or `infinity`.",
            example: "2d6.reroll([1, 2]).mean",
            run: Run::Pure(pools::reroll),
        },
        Builtin {
            name: "explode",
            parameters: &["faces?", "times?"],
            summary: "The pool with each die rolled again and added to itself while it shows one of `faces`, by default its greatest; at most `times` times, or without end.",
            example: "d6.explode.mean",
            run: Run::Pure(pools::explode),
        },
    ],
};

pub(in crate::eval) static BAG: Group = Group {
    title: "Queries of a bag",
    entries: &[Builtin {
        name: "deal",
        parameters: &["n"],
        summary: "The pool of `n` of its items, none put back.",
        example: "bag(1..13, copies: 4).deal(2).largest_set.chance(2)",
        run: Run::Pure(pools::deal),
    }],
};
