//! `final`: how the variables of a `game` stand when it ends.

use std::sync::Arc;

use arcstr::ArcStr;

use super::kind::{WrittenGame, written};
use super::machine::CompiledGame;
use super::questions::Positions;
use crate::budget::Budget;
use crate::eval::builtins::{Builtin, Group, Run};
use crate::eval::declaration::Declared;
use crate::games::turns::simulation::Simulation;
use crate::games::turns::{Deferred, FinalTally, Solver, UNFINISHED, sampled_tally, suggest_fewer_games};
use crate::solve::analysis::Precision;
use crate::solve::chain::Reward;
use crate::solve::simulate::{SampleCounts, Sampling};
use crate::solve::tally::TallyTotal;
use crate::value::{Distribution, Fault, List, Record, Sampled, Scale, Title, Value, compare};

pub(crate) static QUERIES: Group = Group {
    title: "Queries of `game`",
    entries: &[Builtin {
        name: "final",
        parameters: &[],
        summary: "A record with the distribution of each variable and tally when the game ends; for an `each` one, a list of them in seat order.",
        example: "greed.final.pot.mean",
        run: Run::Game(|call| Ok(solved(call.arguments.receiver())?)),
    }],
};

pub(crate) static SIMULATION_QUERIES: Group = Group {
    title: "Queries of a simulation of `game`",
    entries: &[Builtin {
        name: "final",
        parameters: &[],
        summary: "A record with the distribution of each variable and tally at the end; for an `each` one, a list of them.",
        example: "greed.simulate(1000, seed: 1).final.pot.mean",
        run: Run::Pure(|a| {
            Ok(a.receiver::<Simulation>().finals.clone().expect("a query is found by its receiver"))
        }),
    }],
};

/// A record of the variables and the tallies, with a distribution `of_part` for each of the program's parts, and
/// one `of_tally` for each of the engine's tallies.
fn record(
    game: &Declared,
    is_exact: bool,
    mut of_part: impl FnMut(usize) -> Result<Arc<dyn Distribution>, Fault>,
    mut of_tally: impl FnMut(usize) -> Result<Arc<dyn Distribution>, Fault>,
) -> Result<Value, Fault> {
    let own @ WrittenGame { rules, .. } = written(game);
    let program = &rules.program;
    let titled = |distribution, name: &ArcStr, seat: Option<usize>| {
        let player = seat.map(|seat| program.players[seat].clone());
        let title = Title { game: game.name().clone(), variable: Some(name.clone()), player, is_exact };
        Value::labelled_distribution(distribution, Some(title), Scale::Amount)
    };
    let (mut parts, mut values) = (0.., vec![]);
    for variable in &program.variables {
        let own = parts.by_ref().take(if variable.each { program.players.len() } else { 1 });
        let titled = |(seat, part)| Ok(titled(of_part(part)?, &variable.name, variable.each.then_some(seat)));
        let own: Vec<Value> = own.enumerate().map(titled).collect::<Result<_, Fault>>()?;
        values.push(if variable.each { List::new(own)?.into() } else { own[0].clone() });
    }
    let values = rules
        .tallies
        .interleave_values(values, |tally, number, seat| Ok(titled(of_tally(number)?, &tally.name, seat)))?;
    Ok(Value::Record(Record::new(own.fields().into(), values, None)?))
}

/// Turns the registers of a part into its values, in the order of outcomes.
fn outcomes<'a, T>(
    rules: &CompiledGame,
    part: usize,
    entries: impl Iterator<Item = (&'a [i64], T)>,
    may_be_endless: bool,
) -> Result<Vec<(Value, T)>, Fault> {
    let (program, mut entries) = (&rules.program, Vec::from_iter(entries));
    entries.sort_by(|(a, _), (b, _)| rules.order(program.parts[part].start, a, b));
    let mut outcomes = program.values_of_part(part, entries)?;
    if may_be_endless
        && outcomes.iter().any(|(outcome, _)| outcome.as_text().is_some_and(|text| text == UNFINISHED))
    {
        let message =
            "this variable can end as `\"unfinished\"`, which here also stands for play that does not end";
        return Err(Fault::bad_value(message, "give the variable another word"));
    }
    if outcomes.first().is_some_and(|(outcome, _)| outcome.as_text().is_some()) {
        outcomes.sort_by(|(a, _), (b, _)| compare::strict_order(a, b).unwrap_or(std::cmp::Ordering::Equal));
    }
    Ok(outcomes)
}

/// The distribution of one of the program's parts over the final `positions`.
fn of_part(positions: &Arc<Positions>, part: usize, precision: Precision) -> Deferred {
    let shared = positions.clone();
    positions.defer(move |budget: &Budget| {
        let states = shared.chances(precision, budget)?;
        let chances = states.of_part(shared.rules.program.parts[part].clone(), budget)?;
        let entries = chances.iter().map(|(registers, chance)| (&**registers, chance.clone()));
        let outcomes = outcomes(&shared.rules, part, entries, states.endless().is_some())?;
        shared.distribution(outcomes, precision, || of_part(&shared, part, Precision::Exact), budget)
    })
}

fn solved(game: &Declared) -> Result<Value, Fault> {
    let (WrittenGame { rules, finals, .. }, precision) = (written(game), game.in_turns().precision);
    let answer = finals[precision as usize].get_or_try(|| {
        let positions = Positions::finals(game);
        let of_tally = |number: usize| {
            let (analysis, start) =
                (game.distributions().analysis.clone(), rules.tallies.starts[number].clone());
            let tally =
                Arc::new(FinalTally::new(TallyTotal::new(analysis, precision, Reward::tally(number), start)));
            Ok(Arc::new(positions.defer(move |_| Ok(tally.clone()))) as _)
        };
        record(
            game,
            precision == Precision::Exact,
            |part| Ok(Arc::new(of_part(&positions, part, precision))),
            of_tally,
        )
    });
    answer.cloned()
}

pub(super) fn sampled(
    game: &Declared,
    counts: Option<&SampleCounts>,
    sampling: Sampling,
    budget: &Budget,
) -> Result<Value, Fault> {
    let WrittenGame { rules, chooser, .. } = written(game);
    let of_tally = |number: usize| {
        let (chooser, only_part) = (chooser.clone(), Some(rules.program.parts.len() + number));
        let play_again = move |budget: &Budget| chooser.simulate(Sampling { only_part, ..sampling }, budget);
        sampled_tally(number, &rules.tallies.starts[number], counts, sampling.seed, play_again, budget)
    };
    let of_part = |part: usize| {
        if let Some(counts) = counts.filter(|counts| counts.finals(part).is_some()) {
            return of_sample(rules, part, counts, sampling.seed, budget);
        }
        // A simulation drops a variable with very many values, which would fill the memory for a question that may
        // never come.
        let (rules, chooser) = (rules.clone(), chooser.clone());
        let play_again = move |budget: &Budget| {
            let counts = chooser.simulate(Sampling { only_part: Some(part), ..sampling }, budget)?;
            of_sample(&rules, part, &counts, sampling.seed, budget)
        };
        Ok(Arc::new(Deferred::new("final", suggest_fewer_games, play_again)) as _)
    };
    record(game, false, of_part, of_tally)
}

fn of_sample(
    rules: &CompiledGame,
    part: usize,
    counts: &SampleCounts,
    seed: u64,
    budget: &Budget,
) -> Result<Arc<dyn Distribution>, Fault> {
    let values = outcomes(rules, part, counts.finals(part).into_iter().flatten(), counts.unfinished > 0)?;
    let unfinished = (Value::text(UNFINISHED), counts.unfinished);
    Ok(Arc::new(Sampled::new("final", values.into_iter(), unfinished, seed, budget)?))
}
