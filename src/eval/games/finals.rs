//! `final`: how the variables of a `game` stand when it ends.

use std::sync::Arc;

use arcstr::ArcStr;

use super::choosing::Chooser;
use super::written::Written;
use super::{Declared, titled};
use crate::budget::Budget;
use crate::games::rules::Program;
use crate::games::turns::{Deferred, Doubt, Finals, UNFINISHED, suggest};
use crate::solve::analysis::{Analysis, Precision};
use crate::solve::builder::FinalStates;
use crate::solve::memo::Memo;
use crate::solve::simulate::{SampleCounts, Sampling};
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
    entries.sort_by(|(a, _), (b, _)| program.order(program.parts[part].start, a, b));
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

/// What the variables of one game share.
struct Ends {
    chooser: Chooser,
    program: Arc<Program>,
    model: Arc<dyn Analysis>,
    way_round: fn(Fault) -> Fault,
    /// That in which the players choose.
    precision: Precision,
    /// With their chances in each precision.
    positions: [Memo<FinalStates>; 2],
}

impl Ends {
    fn of_part(self: &Arc<Self>, part: usize, precision: Precision) -> Deferred {
        let ends = self.clone();
        Deferred::new("final", self.way_round, move |budget: &Budget| ends.solve(part, precision, budget))
    }

    fn solve(
        self: &Arc<Self>,
        part: usize,
        precision: Precision,
        budget: &Budget,
    ) -> Result<Arc<dyn Distribution>, Fault> {
        let positions = self.positions[precision as usize].get_or_try(|| {
            self.chooser.follow(self.precision, budget, |model, policy, _| {
                FinalStates::of(model, policy, precision, budget)
            })
        })?;
        let chances = positions.of_part(self.program.parts[part].clone(), budget)?;
        let entries = chances.iter().map(|(registers, chance)| (&**registers, chance.clone()));
        let outcomes = outcomes(&self.program, part, entries, positions.endless().is_some())?;
        let doubt = (precision == Precision::Floating)
            .then(|| Doubt::new(positions.error, Arc::new(self.of_part(part, Precision::Exact))));
        let finals = Finals::new("final", outcomes, positions.endless(), self.model.clone(), precision)?;
        Ok(Arc::new(finals.with_doubt(doubt)))
    }
}

pub(super) fn solved(game: &Declared) -> Result<Value, Fault> {
    let answer = game.solved().finals.get_or_try(|| {
        let written = game.written();
        let ends = Arc::new(Ends {
            chooser: written.chooser.clone(),
            program: written.program.clone(),
            model: game.solved().model.clone(),
            way_round: game.way_round_solving(),
            precision: game.precision,
            positions: Default::default(),
        });
        record(&game.name, &written.program, |part| {
            Ok(Value::distribution(ends.of_part(part, game.precision)))
        })
    });
    answer.cloned()
}

/// Without a `tally`, each distribution is `unplayed`.
pub(super) fn sampled(
    game: &Declared,
    tally: Result<&SampleCounts, Value>,
    setup: Sampling,
    budget: &Budget,
) -> Result<Value, Fault> {
    let Written { program, chooser, .. } = game.written();
    record(&game.name, program, |part| match &tally {
        Ok(tally) if tally.finals(part).is_some() => {
            Ok(Value::shared_distribution(of_sample(program, part, tally, setup.seed, budget)?))
        }
        // To keep so many values for a question that may never come would fill the memory.
        Ok(_) => {
            let (program, chooser) = (program.clone(), chooser.clone());
            let play_again = move |budget: &Budget| {
                let tally = chooser.simulate(Sampling { only_part: Some(part), ..setup }, budget)?;
                of_sample(&program, part, &tally, setup.seed, budget)
            };
            Ok(Value::distribution(Deferred::new(
                "final",
                |fault| suggest("simulate fewer games", fault),
                play_again,
            )))
        }
        Err(unplayed) => Ok(unplayed.clone()),
    })
}

fn of_sample(
    program: &Program,
    part: usize,
    tally: &SampleCounts,
    seed: u64,
    budget: &Budget,
) -> Result<Arc<dyn Distribution>, Fault> {
    let counts = outcomes(program, part, tally.finals(part).into_iter().flatten(), tally.unfinished > 0)?;
    let unfinished = (Value::text(UNFINISHED), tally.unfinished);
    Ok(Arc::new(Sampled::new("final", counts.into_iter(), unfinished, seed, budget)?))
}
