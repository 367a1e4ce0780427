//! Many simulated games as a value.

use std::sync::Arc;

use super::deferred::Deferred;
use super::final_distribution::UNFINISHED;
use super::play;
use super::seats::Seats;
use super::winner::Winner;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::eval::builtins::{Builtin, Call, Group, Run};
use crate::eval::declaration::Declared;
use crate::eval::failure::Failure;
use crate::eval::object::Queryable;
use crate::eval::present;
use crate::number::Number;
use crate::report::chart::simulated_games;
use crate::report::layout::{Block, ChartParts};
use crate::report::{Item, Page};
use crate::solve::simulate::{Histogram, SampleCounts, Sampling};
use crate::value::{Arguments, Distribution, Fault, Sampled, Scale, Title, Value};
use crate::words;

/// Years of work, and few enough for a float to count them.
const MOST_GAMES: u64 = 1_000_000_000_000_000;

pub(crate) static QUERIES: Group = Group {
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
            run: Run::Pure(|a| Ok(Number::from(a.receiver::<Simulation>().sampling.games).into())),
        },
        Builtin {
            name: "seed",
            parameters: &[],
            summary: "Its seed.",
            example: "evening.simulate(1000, seed: 1).seed",
            run: Run::Pure(|a| Ok(Number::from(a.receiver::<Simulation>().sampling.seed).into())),
        },
    ],
};

/// The queries of a simulation that are distributions, in the order in which they are shown.
const SUBJECTS: [&str; 3] = ["winner", "rolls", "turns"];

pub(crate) struct Simulation {
    game: Value,
    pub sampling: Sampling,
    /// How many games were cut off.
    unfinished: u64,
    winner: Value,
    rolls: Value,
    turns: Value,
    /// If the game has variables.
    pub finals: Option<Value>,
}

impl Queryable for Simulation {
    fn noun(&self) -> &'static str {
        "a simulation"
    }

    fn title(&self) -> String {
        format!("simulation of {}", self.game().name())
    }

    #[allow(clippy::misnamed_getters, reason = "the kind's own `queries` are those of the game")]
    fn queries(&self) -> &'static [&'static Group] {
        self.game().kind().simulation_queries
    }

    fn source(&self) -> Option<&Value> {
        Some(&self.game)
    }

    fn page(&self, _: &Value, budget: &Budget) -> Result<Page> {
        let Sampling { games, seed, limit, .. } = self.sampling;
        let mut heading = format!("{} of {} (seed {seed})", simulated_games(games), self.game().name());
        if self.unfinished > 0 {
            let limit = words::count(limit as usize, "roll");
            heading += &format!("\nWarning: {} did not finish within the limit of {limit}.", self.unfinished);
        }
        let distributions =
            [&self.winner, &self.rolls, &self.turns].into_iter().filter_map(Value::as_distribution);
        let charts = distributions.map(|shown| present::chart(shown, budget).map(Arc::new));
        let charts: Vec<_> = charts.collect::<Result<_>>()?;
        let counts = [("games", games), ("seed", seed)]
            .map(|(name, count)| (name, Item::Plain(Number::from(count).into())));
        let items = charts.iter().cloned().map(Item::Distribution);
        let entries = counts.into_iter().chain(SUBJECTS.into_iter().zip(items)).collect();
        let layout = move |_| {
            // The bars of turns would look like those of rolls, so only their figures are given.
            let parts = [ChartParts::Bars, ChartParts::Bars, ChartParts::Figures];
            let blocks =
                charts.iter().zip(parts).map(|(chart, parts)| vec![Block::Chart(chart.clone(), parts)]);
            let sections = SUBJECTS.iter().map(|name| Some(name.to_string())).zip(blocks);
            vec![Block::Sections(
                [(None, vec![Block::Text(heading.clone())])].into_iter().chain(sections).collect(),
            )]
        };
        Ok(Page { tag: "simulation", file_entry: None, entries, layout: Box::new(layout) })
    }

    fn saving_help(&self) -> &'static str {
        "choose one of its distributions, such as `.rolls`"
    }
}

impl Simulation {
    pub fn game(&self) -> &Declared {
        self.game.as_object().expect("a simulation is of a game")
    }

    /// Without `counts`, each distribution plays the games when it is asked.
    fn of(call: &Call, sampling: Sampling, counts: Option<&SampleCounts>) -> Result<Value, Fault> {
        let (declared, budget) = (call.arguments.receiver::<Declared>(), call.arguments.budget);
        let game = declared.in_turns();
        let [winner, rolls, turns] = match counts {
            Some(counts) => distributions(counts, &game.seats, sampling.seed, budget)?,
            None => [0, 1, 2].map(|index| {
                let (solver, seats) = (game.solver.clone(), game.seats.clone());
                let play = move |budget: &Budget| {
                    let counts = solver.simulate(sampling, budget)?;
                    Ok(distributions(&counts, &seats, sampling.seed, budget)?[index].clone())
                };
                Arc::new(Deferred::new(SUBJECTS[index], |fault| fault, play)) as _
            }),
        };
        let title = || Some(Title::of_game(declared.name()));
        Ok(Value::queryable(Self {
            game: call.arguments.value(0).clone(),
            sampling,
            unfinished: counts.map_or(0, |counts| counts.unfinished),
            finals: game.game.sampled_finals(declared, counts, sampling, budget)?,
            winner: Value::labelled_distribution(
                Arc::new(Winner::new(&game.seats, winner)),
                title(),
                Scale::Nominal,
            ),
            rolls: Value::labelled_distribution(rolls, title(), Scale::Length),
            turns: Value::labelled_distribution(turns, title(), Scale::Length),
        }))
    }
}

pub(super) fn simulate(call: &Call) -> Result<Value, Failure> {
    let (game, budget) = (call.arguments.receiver::<Declared>(), call.arguments.budget);
    let sampling = sampling(call)?;
    let counts = game.in_turns().solver.simulate(sampling, budget)?;
    Ok(Simulation::of(call, sampling, Some(&counts))?)
}

pub(super) fn check(call: &Call) -> Result<Option<Value>, Failure> {
    Ok(Some(Simulation::of(call, sampling(call)?, None)?))
}

fn sampling(call: &Call) -> Result<Sampling, Fault> {
    let (games, seed, limit) = (games(&call.arguments)?, play::seed(call, 2)?, play::limit(call, 3)?);
    Ok(Sampling { games, seed, limit, only_part: None })
}

fn games(arguments: &Arguments) -> Result<u64, Fault> {
    let games = u64::try_from(arguments.whole(1)?).ok().filter(|games| (1..=MOST_GAMES).contains(games));
    games.ok_or_else(|| {
        Fault::bad_value("a simulation plays from 1 to 10^15 games", "write it like `simulate(100_000)`")
            .of_operand(1)
    })
}

/// One for each of the `SUBJECTS`.
fn distributions(
    counts: &SampleCounts,
    seats: &Seats,
    seed: u64,
    budget: &Budget,
) -> Result<[Arc<dyn Distribution>; 3], Fault> {
    let lengths = |subject, lengths: &Histogram| {
        let finished = lengths.iter().map(|(length, count)| (Number::from(length).into(), count));
        Sampled::new(subject, finished, (Number::INFINITY.into(), counts.unfinished), seed, budget)
    };
    let winners = counts.endings().map(|(ending, count)| (seats.winner(ending), count));
    let winner = Sampled::new("winner", winners, (Value::text(UNFINISHED), counts.unfinished), seed, budget)?;
    Ok([winner, lengths("rolls", &counts.rolls)?, lengths("turns", &counts.turns)?]
        .map(|it| Arc::new(it) as _))
}
