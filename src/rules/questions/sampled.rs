//! `ever` and `at_end` of a simulation, which plays its own games again.

use std::sync::Arc;

use foldhash::HashMap;

use super::compiled;
use super::distributions::{Moment, check_apart_from_endless};
use crate::budget::Budget;
use crate::eval::builtins::Call;
use crate::eval::declaration::Declared;
use crate::eval::failure::Failure;
use crate::games::turns::simulation::Simulation;
use crate::games::turns::{Deferred, UNFINISHED, suggest_fewer_games};
use crate::number::{Estimate, Number};
use crate::rules::kind::{WrittenGame, written};
use crate::rules::machine::{AtEndPlayout, CompiledQuestion, EndValues, Observer, UntilPlayout};
use crate::solve::analysis::Precision;
use crate::solve::course::REACHED;
use crate::solve::simulate::{Sampling, simulate};
use crate::value::{Distribution, Fault, Sampled, Scale, Value};

/// A game that is cut off counts by what has happened until then.
pub(super) fn ever(call: &Call) -> Result<Value, Failure> {
    let (simulation, budget) = (call.arguments.receiver::<Simulation>(), call.arguments.budget);
    let (WrittenGame { chooser, rules, .. }, question) = (written(simulation.game()), compiled(call));
    let counts = chooser.with_policy(Precision::Floating, budget, |policy| {
        rules.run(budget, |model| {
            let game = model.playouts(policy, 0);
            let playout = || UntilPlayout { game: game(), observer: Observer::new(question, budget), policy };
            simulate(playout, None, simulation.sampling, budget)
        })
    });
    let counts = counts.map_err(suggest_fewer_games)?;
    let reached = counts.endings().find(|(ending, _)| *ending == REACHED).map_or(0, |(_, count)| count);
    Ok(Number::from(Estimate::chance(reached as f64, simulation.sampling.games as f64)).into())
}

pub(super) fn at_end(call: &Call) -> Result<Value, Failure> {
    let (simulation, question) = (call.arguments.receiver::<Simulation>(), compiled(call).clone());
    let (title, this) = (Moment::End.title(simulation.game(), &question), call.arguments.value(0).clone());
    let play_again = move |budget: &Budget| {
        let simulation: &Simulation = this.as_object().expect("a query is found by its receiver");
        count_values(simulation.game(), &question, simulation.sampling, budget)
    };
    let values = Deferred::new("final", suggest_fewer_games, play_again);
    Ok(Value::labelled_distribution(Arc::new(values), Some(title), Scale::Amount))
}

fn count_values(
    game: &Declared,
    question: &CompiledQuestion,
    sampling: Sampling,
    budget: &Budget,
) -> Result<Arc<dyn Distribution>, Fault> {
    let (WrittenGame { chooser, rules, .. }, values) = (written(game), EndValues::default());
    let counts = chooser.with_policy(Precision::Floating, budget, |policy| {
        rules.run(budget, |model| {
            let game = model.playouts(policy, 0);
            let playout = || AtEndPlayout::new(game(), Observer::new(question, budget), &values);
            simulate(playout, None, Sampling { only_part: Some(0), ..sampling }, budget)
        })
    })?;
    let by_number: HashMap<i64, u64> =
        counts.finals(0).into_iter().flatten().map(|(number, count)| (number[0], count)).collect();
    let outcomes: Vec<(Value, u64)> =
        values.into_sorted().filter_map(|(value, number)| Some((value, *by_number.get(&number)?))).collect();
    if counts.unfinished > 0 {
        outcomes.iter().try_for_each(|(outcome, _)| check_apart_from_endless(outcome, question))?;
    }
    let unfinished = (Value::text(UNFINISHED), counts.unfinished);
    Ok(Arc::new(Sampled::new("final", outcomes.into_iter(), unfinished, sampling.seed, budget)?))
}
