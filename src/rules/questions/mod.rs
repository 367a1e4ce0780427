//! Questions about the course of a game, whose argument is an expression of the rules.

mod distributions;
mod example;
mod queries;
mod sampled;
mod usage;

use std::sync::Arc;

pub(super) use distributions::{PositionCache, Positions};
pub(crate) use queries::{QUESTIONS, SIMULATION_QUESTIONS};
pub(super) use usage::usage;

use super::kind::{WrittenGame, written};
use super::machine::{CompiledQuestion, Observer};
use crate::eval::builtins::Call;
use crate::eval::declaration::Declared;
use crate::eval::failure::Failure;
use crate::solve::course::reachability;
use crate::value::Value;

fn ever(call: &Call) -> Result<Value, Failure> {
    let (game, budget) = (call.arguments.receiver::<Declared>(), call.arguments.budget);
    let (WrittenGame { chooser, rules, .. }, precision) = (written(game), game.in_turns().precision);
    let observer = Observer::new(compiled(call), budget);
    let chance = chooser.with_policy(precision, budget, |policy| {
        rules.run(budget, |model| reachability(&observer.until(model), policy, precision, budget))
    });
    let chance = chance.map_err(|fault| compiled(call).keeping_its_variables(fault));
    Ok(chance.map_err(game.distributions().add_help)?.into())
}

/// The last argument of a question.
fn compiled<'a>(call: &'a Call) -> &'a Arc<CompiledQuestion> {
    let last = call.arguments.values.last().and_then(Option::as_ref);
    last.and_then(Value::as_object).expect("the evaluator has it compiled")
}
