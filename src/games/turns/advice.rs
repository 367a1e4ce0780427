//! `advice` and `policy`: the values of the moves in one position, and the chosen move in every position.

use std::sync::Arc;

use arcstr::ArcStr;

use super::choices::Chooser;
use super::errors::suggest_a_smaller_game;
use super::game::InTurns;
use super::replay::MoveNames;
use crate::budget::Budget;
use crate::eval::builtins::Call;
use crate::eval::declaration::Declared;
use crate::eval::failure::Failure;
use crate::solve::chain::Amount;
use crate::solve::decision::{BestPlay, ValuedAction};
use crate::solve::{Actions, Error, Model, Objective};
use crate::value::{Fault, List, Record, Value};

pub(super) fn advice(call: &Call) -> Result<Value, Failure> {
    let ((game, chooser), budget) = (receiver(call)?, call.arguments.budget);
    let table = chooser.run(game.precision, budget, |model, best_play, name_of| {
        let Some((position, so_far)) = chooser.rules.advised_position(model, budget)? else {
            return Ok(List::new(vec![])?);
        };
        let mut legal = Actions::new();
        model.actions(&position, &mut legal)?;
        if legal.len() == 1 && chooser.rules.is_without_choices(model, budget)? {
            return Err(no_choices().into());
        }
        advice_in(&position, &so_far, model, best_play, name_of, budget)
    });
    Ok(table.map_err(suggest_a_smaller_game)?.into())
}

/// The mover has `so_far` of the tally or the count that they aim at.
pub(super) fn advice_in(
    position: &[i64],
    so_far: &Amount,
    model: &dyn Model,
    best_play: &BestPlay,
    name_of: &MoveNames,
    budget: &Budget,
) -> Result<List, Error> {
    let row = Record::rows(["move", value_field(model)]);
    let moves = best_play.advice(model, position, so_far, budget)?;
    Ok(List::try_collect(moves.into_iter().map(|valued| row(cells(name_of, position, valued)?)), budget)?)
}

pub(super) fn check_advice(call: &Call) -> Result<Option<Value>, Failure> {
    receiver(call)?;
    Ok(None)
}

pub(super) fn policy(call: &Call) -> Result<Value, Failure> {
    let ((game, chooser), budget) = (receiver(call)?, call.arguments.budget);
    let (seat, rules) = (seat(game, call)?, &chooser.rules);
    let table = chooser.run(game.precision, budget, |model, best_play, name_of| {
        if !model.has_choices() {
            return Err(no_choices().into());
        }
        let fields: Arc<[ArcStr]> =
            rules.position_fields().into_iter().chain(["move".into(), value_field(model).into()]).collect();
        let mut choices = best_play.choices_of(model, seat, budget)?;
        choices.sort_unstable_by(|(a, _), (b, _)| rules.order(a, b));
        let row = |(position, valued): (Vec<i64>, ValuedAction)| {
            let mut values = rules.position_values(&position, budget)?;
            values.extend(cells(name_of, &position, valued)?);
            Ok(Value::Record(Record::new(fields.clone(), values, None)?))
        };
        List::try_collect(choices.into_iter().map(row), budget)
    });
    Ok(table.map_err(suggest_a_smaller_game)?.into())
}

pub(super) fn check_policy(call: &Call) -> Result<Option<Value>, Failure> {
    seat(receiver(call)?.0, call)?;
    Ok(None)
}

fn receiver<'a>(call: &'a Call) -> Result<(&'a InTurns, &'a Chooser), Fault> {
    let game = call.arguments.receiver::<Declared>().in_turns();
    Ok((game, game.solver.chooser().map_err(|help| no_choices().with_help(help))?))
}

/// That of the player whom `policy` is asked about.
fn seat(InTurns { seats, .. }: &InTurns, call: &Call) -> Result<usize, Fault> {
    match call.arguments.optional(1) {
        None => Ok(seats.first),
        Some(player @ (Value::Text(_) | Value::Number(_))) => seats.of(player).map_err(|it| it.of_operand(1)),
        Some(other) => {
            let message = format!("a player is a name or a seat number, not {}", other.kind());
            Err(Fault::wrong_type(message, seats.hint(other)).of_operand(1))
        }
    }
}

fn no_choices() -> Fault {
    Fault::bad_value(
        "nobody ever has a choice in this game",
        "add a `move` that is legal in the same position as another",
    )
}

fn value_field(model: &dyn Model) -> &'static str {
    if model.objective() == Objective::Win { "chance" } else { "mean" }
}

fn cells(name_of: &MoveNames, position: &[i64], valued: ValuedAction) -> Result<[Value; 2], Fault> {
    let name = valued.chosen.map_or(Ok(Value::text("random")), |chosen| name_of(chosen, position))?;
    Ok([name, valued.worth.into()])
}
