//! `final`: how the variables of a `game` stand when it ends.

use std::sync::Arc;

use arcstr::ArcStr;

use super::{Declared, titled};
use crate::budget::Budget;
use crate::games::rules::Program;
use crate::solve::answers::{Deferred, Finals, UNFINISHED, suggest_simulating};
use crate::solve::explore::finals::FinalPositions;
use crate::solve::memo::Memo;
use crate::solve::simulate::Tally;
use crate::value::{Distribution, Fault, List, Record, Sampled, Title, Value, compare};

/// A record of the variables, with `distribution` for each of the program's parts.
fn record(
    game: &ArcStr,
    program: &Program,
    mut distribution: impl FnMut(usize) -> Result<Value, Fault>,
) -> Result<Value, Fault> {
    let (mut parts, mut values) = (0.., vec![]);
    for variable in &program.variables {
        let own = parts.by_ref().take(if variable.each { program.players.len() } else { 1 });
        let titled = |(seat, part): (usize, usize)| {
            let player = variable.each.then(|| program.players[seat].clone());
            let title = Title { game: game.clone(), variable: Some(variable.name.clone()), player };
            Ok(titled::with(title, distribution(part)?))
        };
        let own: Vec<Value> = own.enumerate().map(titled).collect::<Result<_, Fault>>()?;
        values.push(if variable.each { List::new(own)?.into() } else { own[0].clone() });
    }
    Ok(Value::Record(Record::new(
        program.variables.iter().map(|variable| variable.name.clone()).collect(),
        values,
        None,
    )?))
}

/// Turns the registers of a part into its values, in the order of outcomes.
fn outcomes<'a, T>(
    program: &Program,
    part: usize,
    entries: impl Iterator<Item = (&'a [i64], T)>,
    may_be_endless: bool,
) -> Result<Vec<(Value, T)>, Fault> {
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_key(|(registers, _)| *registers);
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

pub(super) fn solved(game: &Declared) -> Result<Value, Fault> {
    let answer = game.solved().finals.get_or_try(|| {
        let (written, precision, model) = (game.written(), game.precision, &game.solved().model);
        let shared =
            Arc::new((written.chooser.clone(), written.program.clone(), model.clone(), Memo::default()));
        record(&game.name, &written.program, |part| {
            let shared = shared.clone();
            let solve = move |budget: &Budget| {
                let (chooser, program, model, positions) = &*shared;
                let positions: &FinalPositions = positions.get_or_try(|| {
                    chooser.run(precision, budget, |choices, strategist| {
                        strategist.follow(choices, budget, |game| FinalPositions::of(game, precision, budget))
                    })
                })?;
                let chances = positions.of_part(program.parts[part].clone(), budget)?;
                let outcomes = outcomes(
                    program,
                    part,
                    chances.iter().map(|(registers, chance)| (&**registers, chance.clone())),
                    positions.endless().is_some(),
                )?;
                Ok(Arc::new(Finals::new("final", outcomes, positions.endless(), model.clone(), precision)?)
                    as Arc<dyn Distribution>)
            };
            Ok(Value::distribution(Deferred::new("final", suggest_simulating, solve)))
        })
    });
    answer.cloned()
}

/// Without a `tally`, each distribution is `unplayed`.
pub(super) fn sampled(
    game: &ArcStr,
    program: &Program,
    tally: Result<&Tally, Value>,
    seed: u64,
    budget: &Budget,
) -> Result<Value, Fault> {
    record(game, program, |part| match &tally {
        Ok(tally) => {
            let counts = outcomes(program, part, tally.finals(part), tally.unfinished > 0)?;
            Ok(Value::distribution(Sampled::new(
                "final",
                counts.into_iter(),
                (Value::text(UNFINISHED), tally.unfinished),
                seed,
                budget,
            )?))
        }
        Err(unplayed) => Ok(unplayed.clone()),
    })
}
