//! Many simulated games as a value.

use std::sync::Arc;

use arcstr::ArcStr;

use super::seats::Seats;
use super::winner::Winner;
use super::{Declared, finals, play, titled};
use crate::budget::Budget;
use crate::eval::builtins::{Builtin, Call, Group, Run};
use crate::eval::failure::Failure;
use crate::games::turns::{Deferred, UNFINISHED};
use crate::solve::simulate::{Histogram, SampleCounts, Sampling};
use crate::value::functions::Arguments;
use crate::value::{Distribution, Fault, Number, Object, Sampled, Value};

/// Years of work, and few enough for a float to count them.
const MOST_GAMES: u64 = 1_000_000_000_000_000;

pub(in crate::eval) static QUERIES: Group = Group {
    title: "Queries of a simulation",
    entries: &[
        Builtin {
            name: "winner",
            parameters: &[],
            summary: r#"The distribution of who won. A game that was cut off is `"unfinished"`."#,
            example: r#"evening.simulate(1000, seed: 1).winner.chance("Anna")"#,
            run: Run::Pure(|a| Ok(a.receiver::<Simulation>().winner.clone())),
        },
        Builtin {
            name: "rolls",
            parameters: &[],
            summary: "The distribution of the rolls in a game. One that was cut off counts as `infinity`.",
            example: "evening.simulate(1000, seed: 1).rolls.mean",
            run: Run::Pure(|a| Ok(a.receiver::<Simulation>().rolls.clone())),
        },
        Builtin {
            name: "turns",
            parameters: &[],
            summary: "The same for turns.",
            example: "evening.simulate(1000, seed: 1).turns.median",
            run: Run::Pure(|a| Ok(a.receiver::<Simulation>().turns.clone())),
        },
        Builtin {
            name: "games",
            parameters: &[],
            summary: "How many games were played.",
            example: "evening.simulate(1000, seed: 1).games",
            run: Run::Pure(|a| Ok(Number::from(a.receiver::<Simulation>().setup.games).into())),
        },
        Builtin {
            name: "seed",
            parameters: &[],
            summary: "Its seed.",
            example: "evening.simulate(1000, seed: 1).seed",
            run: Run::Pure(|a| Ok(Number::from(a.receiver::<Simulation>().setup.seed).into())),
        },
    ],
};

pub(in crate::eval) static GAME_QUERIES: Group = Group {
    title: "Queries of a simulation of `game`",
    entries: &[Builtin {
        name: "final",
        parameters: &[],
        summary: "A record with the distribution of each variable at the end; for an `each` variable, a list of them.",
        example: "greed.simulate(1000, seed: 1).final.pot.mean",
        run: Run::Pure(|a| {
            Ok(a.receiver::<Simulation>().finals.clone().expect("a query is found by its receiver"))
        }),
    }],
};

pub(in crate::eval) struct Simulation {
    /// That of the game.
    pub name: ArcStr,
    pub setup: Sampling,
    /// How many games were cut off.
    pub unfinished: u64,
    winner: Value,
    rolls: Value,
    turns: Value,
    /// For a `game`.
    pub finals: Option<Value>,
}

impl Object for Simulation {
    fn kind(&self) -> &'static str {
        "a simulation"
    }

    fn title(&self) -> String {
        format!("simulation of {}", self.name)
    }
}

impl Simulation {
    pub fn distributions(&self) -> impl Iterator<Item = &dyn Distribution> {
        [&self.winner, &self.rolls, &self.turns].into_iter().filter_map(Value::as_distribution)
    }
}

pub(super) fn simulate(call: &Call) -> Result<Value, Failure> {
    let (game, budget) = (call.arguments.receiver::<Declared>(), call.arguments.budget);
    let setup = Sampling {
        games: games(&call.arguments)?,
        seed: play::seed(call, 2)?,
        limit: play::limit(call, 3)?,
        only_part: None,
    };
    let finals = |tally: Result<&SampleCounts, Value>| {
        game.as_written().map(|_| finals::sampled(game, tally, setup, budget)).transpose()
    };
    let (unfinished, finals, [winner, rolls, turns]) = match Fault::if_only_checking(budget) {
        Err(skipped) => (
            0,
            finals(Err(Value::shared_distribution(unplayed("final", skipped.clone()))))?,
            ["winner", "rolls", "turns"].map(|subject| unplayed(subject, skipped.clone())),
        ),
        Ok(()) => {
            let tally = game.simulate(setup, budget)?;
            let sampled = distributions(&tally, game.seats(), setup.seed, budget)?;
            (tally.unfinished, finals(Ok(&tally))?, sampled.map(|sampled| Arc::new(sampled) as _))
        }
    };
    Ok(Value::object(Simulation {
        name: game.name.clone(),
        setup,
        unfinished,
        finals,
        winner: titled::of_game(&game.name, Value::distribution(Winner::new(game.seats(), winner))),
        rolls: titled::of_game(&game.name, Value::shared_distribution(rolls)),
        turns: titled::of_game(&game.name, Value::shared_distribution(turns)),
    }))
}

fn games(arguments: &Arguments) -> Result<u64, Fault> {
    let games = u64::try_from(arguments.whole(1)?).ok().filter(|games| (1..=MOST_GAMES).contains(games));
    games.ok_or_else(|| {
        Fault::bad_value("a simulation plays from 1 to 10^15 games", "write it like `simulate(100_000)`")
            .of_operand(1)
    })
}

/// Has the queries of a distribution, and answers each with `skipped`.
fn unplayed(subject: &'static str, skipped: Fault) -> Arc<dyn Distribution> {
    Arc::new(Deferred::new(subject, |fault| fault, move |_| Err(skipped.clone())))
}

fn distributions(
    tally: &SampleCounts,
    seats: &Seats,
    seed: u64,
    budget: &Budget,
) -> Result<[Sampled; 3], Fault> {
    let lengths = |subject, lengths: &Histogram| {
        let finished = lengths.iter().map(|(length, count)| (Number::from(length).into(), count));
        Sampled::new(subject, finished, (Number::INFINITY.into(), tally.unfinished), seed, budget)
    };
    let winners = tally.endings().map(|(ending, count)| (seats.winner(ending), count));
    let winner = Sampled::new("winner", winners, (Value::text(UNFINISHED), tally.unfinished), seed, budget)?;
    Ok([winner, lengths("rolls", &tally.rolls)?, lengths("turns", &tally.turns)?])
}
