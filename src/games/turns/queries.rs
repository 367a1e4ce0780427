//! The queries of every game that is played in turns.

use super::game::InTurns;
use super::{advice, play, simulation};
use crate::eval::builtins::{Builtin, Group, Run};
use crate::eval::declaration::Declared;
use crate::solve::analysis::Precision;
use crate::value::{Arguments, Fault, Value};

pub(crate) static QUERIES: Group = Group {
    title: "Queries of every game played in turns",
    entries: &[
        Builtin {
            name: "winner",
            parameters: &[],
            summary: r#"The distribution of who wins: a player's name, `"everyone"`, `"nobody"`, or `"unfinished"` if play never ends."#,
            example: r#"evening.winner.chance("Blanka")"#,
            run: Run::Game(|call| Ok(call.arguments.receiver::<Declared>().distributions().winner.clone())),
        },
        Builtin {
            name: "rolls",
            parameters: &[],
            summary: "The distribution of the number of rolls by all players together. Endless play counts as `infinity`.",
            example: "evening.rolls.mean",
            run: Run::Game(|call| Ok(call.arguments.receiver::<Declared>().distributions().rolls.clone())),
        },
        Builtin {
            name: "turns",
            parameters: &[],
            summary: "The same for turns. Rolling again belongs to the same turn, and the winning turn counts.",
            example: "evening.turns.median",
            run: Run::Game(|call| Ok(call.arguments.receiver::<Declared>().distributions().turns.clone())),
        },
        Builtin {
            name: "exact",
            parameters: &[],
            summary: "The same game, answering in fractions. `with` keeps that.",
            example: "evening.exact.rolls.chance(3)",
            run: Run::Pure(exact),
        },
        Builtin {
            name: "simulate",
            parameters: &["games", "seed?", "limit?"],
            summary: "So many games, rolled from `seed` and each cut off after `limit` rolls (by default a million).",
            example: "evening.simulate(10_000, seed: 1).rolls.mean",
            run: Run::Solve { run: simulation::simulate, check: simulation::check },
        },
        Builtin {
            name: "play",
            parameters: &["seed?", "limit?", "dice?", "moves:"],
            summary: "One game, rolled from `seed` or replayed from `dice`, and cut off after `limit` rolls (by default a million). The players make `moves` first, and then follow their strategies.",
            example: "evening.play(seed: 7).winner",
            run: Run::Solve { run: play::play, check: play::check },
        },
        Builtin {
            name: "advice",
            parameters: &[],
            summary: "For the first player at the start, a table of the legal moves, the best first: `move`, and the `chance` of winning after it (or the `mean` that is aimed at). In Super Six that player has just placed a stick.",
            example: r#"evening.with(rules: "boxed", holes: 1..4).advice[1]"#,
            run: Run::Solve { run: advice::advice, check: advice::check_advice },
        },
        Builtin {
            name: "policy",
            parameters: &["player?"],
            summary: "A table of the positions in which the first player, or `player`, has a choice, each with the `move` of their strategy and its `chance` or `mean`.",
            example: r#"evening.with(rules: "boxed").policy("Anna")[1]"#,
            run: Run::Solve { run: advice::policy, check: advice::check_policy },
        },
    ],
};

fn exact(arguments: &Arguments) -> Result<Value, Fault> {
    let game: &Declared = arguments.receiver();
    Ok(game.with_game(InTurns { precision: Precision::Exact, ..game.in_turns().clone() }))
}
