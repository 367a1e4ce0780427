//! The queries of every game that is played in turns.

use std::sync::Arc;

use super::seats::Seats;
use super::solved;
use super::{Declared, Engine, choosing, play, simulation};
use crate::eval::builtins::{Builtin, Group, Run};
use crate::solve::Model;

pub(in crate::eval) static QUERIES: Group = Group {
    title: "Queries of every game played in turns",
    entries: &[
        Builtin {
            name: "winner",
            parameters: &[],
            summary: r#"The distribution of who wins: a player's name, `"everyone"`, `"nobody"`, or `"unfinished"` if play never ends."#,
            example: r#"evening.winner.chance("Blanka")"#,
            run: Run::Pure(|a| Ok(a.receiver::<Declared>().solved().winner.clone())),
        },
        Builtin {
            name: "rolls",
            parameters: &[],
            summary: "The distribution of the number of rolls by all players together. Endless play counts as `infinity`.",
            example: "evening.rolls.mean",
            run: Run::Pure(|a| Ok(a.receiver::<Declared>().solved().rolls.clone())),
        },
        Builtin {
            name: "turns",
            parameters: &[],
            summary: "The same for turns. Rolling again belongs to the same turn, and the winning turn counts.",
            example: "evening.turns.median",
            run: Run::Pure(|a| Ok(a.receiver::<Declared>().solved().turns.clone())),
        },
        Builtin {
            name: "exact",
            parameters: &[],
            summary: "The same game, answering in fractions. `with` keeps that.",
            example: "evening.exact.rolls.chance(3)",
            run: Run::Pure(solved::exact),
        },
        Builtin {
            name: "simulate",
            parameters: &["games", "seed?", "limit?"],
            summary: "So many games, rolled from `seed` and each cut off after `limit` rolls (by default a million).",
            example: "evening.simulate(10_000, seed: 1).rolls.mean",
            run: Run::Game(simulation::simulate),
        },
        Builtin {
            name: "play",
            parameters: &["seed?", "limit?", "dice?"],
            summary: "One game, rolled from `seed` or replayed from `dice`, and cut off after `limit` rolls (by default a million).",
            example: "evening.play(seed: 7).winner",
            run: Run::Game(play::play),
        },
        Builtin {
            name: "advice",
            parameters: &[],
            summary: "For the first player at the start, a table of the legal moves, the best first: `move`, and the `chance` of winning after it (or the `mean` that is aimed at). In Super Six that player has just placed a stick.",
            example: r#"evening.with(rules: "boxed", holes: 1..4).advice[1]"#,
            run: Run::Pure(choosing::advice),
        },
        Builtin {
            name: "policy",
            parameters: &["player?"],
            summary: "A table of the positions in which the first player, or `player`, has a choice, each with the `move` of their strategy and its `chance` or `mean`.",
            example: r#"evening.with(rules: "boxed").policy("Anna")[1]"#,
            run: Run::Pure(choosing::policy),
        },
    ],
};

impl Declared {
    pub(super) fn seats(&self) -> &Seats {
        match &self.engine {
            Engine::SuperSix(seats, ..) | Engine::Board(seats, _) | Engine::Written(seats, _) => seats,
            Engine::Shells(_) => unreachable!("a query is found by its receiver"),
        }
    }

    /// Those of a game without choices.
    pub(super) fn plain_rules(&self) -> Arc<dyn Model + Send + Sync> {
        match &self.engine {
            Engine::SuperSix(_, game, None) => game.clone(),
            Engine::Board(_, game) => game.clone(),
            _ => unreachable!("this game is played by its strategies"),
        }
    }
}
