//! `example`: a shortest play after which a condition holds.

use super::compiled;
use crate::eval::builtins::Call;
use crate::eval::declaration::Declared;
use crate::eval::failure::Failure;
use crate::games::turns::{Play, replay, suggest_a_smaller_game};
use crate::rules::kind::written;
use crate::rules::machine::Observer;
use crate::solve::Model;
use crate::solve::builder::witness::WitnessSearch;
use crate::value::{Fault, List, Value};

pub(super) fn example(call: &Call) -> Result<Value, Failure> {
    let (game, budget) = (call.arguments.receiver::<Declared>(), call.arguments.budget);
    let observer = Observer::new(compiled(call), budget);
    let found = written(game).rules.run(budget, |model| {
        let mut last = vec![];
        let is_wanted = |seat, action, after: &[i64]| {
            let holds = observer.holds(model, seat, action, after)?;
            last.extend(after.iter().filter(|_| holds));
            Ok(holds)
        };
        let Some(witness) =
            WitnessSearch::new(model, replay::describe).shortest(usize::MAX, budget, is_wanted)?
        else {
            return Ok(None);
        };
        let moves = witness.iter().filter(|step| model.counts_towards_limit(step.action));
        let moves = moves.map(|step| model.name_of(step.action, &step.state)).collect::<Result<_, _>>()?;
        let steps = witness.len() + usize::from(model.ends_for_want_of_a_move(&last));
        Ok(Some((witness.into_iter().flat_map(|step| step.rolled).collect(), moves, steps)))
    });
    let found = found.map_err(|fault| compiled(call).keeping_its_variables(fault));
    let (dice, moves, steps) = found.map_err(suggest_a_smaller_game)?.ok_or_else(|| {
        Fault::bad_value(
            "there is no example: this never holds after a move, whatever is played and rolled",
            "it is seen from the seat of the player who has just moved; to test that it cannot happen, write `expect error \"eval::value\" { … }`",
        )
    })?;
    Ok(Play::of_steps(call, List::new(dice)?, List::new(moves)?, steps)?)
}
