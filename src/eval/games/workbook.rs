//! Plays a simple Super Six game for the workbook, whose formulas carry the results.

use super::{Declared, Engine, Play};
use crate::budget::Budget;
use crate::games::supersix::SuperSix;
use crate::games::turns::replay::{PlaySetup, Step, play};
use crate::report::xlsx::{self, Position, Record};
use crate::solve::{MOVER, Model, Policy};
use crate::value::{Fault, Value};

/// `None` unless `value` is a Super Six game or a play of one. `seed` is that of the run.
pub(in crate::eval) fn workbook(value: &Value, seed: u64, budget: &Budget) -> Option<Result<Vec<u8>, Fault>> {
    let played = value.as_object::<Play>();
    let game: &Declared = played.map(Play::game).or_else(|| value.as_object())?;
    let Engine::SuperSix(seats, rules, chooser) = &game.engine else { return None };
    if chooser.is_some() {
        let help = match played {
            Some(_) => "save its `.log` for a plain sheet of the rolls",
            None => {
                r#"declare the game with `rules: "simple"`, or save the `.play().log` of this one as a plain sheet"#
            }
        };
        let message =
            "the workbook plays only the simple rules of Super Six, and this game has the boxed ones";
        return Some(Err(Fault::bad_value(message, help)));
    }
    let live = PlaySetup { seed, dice: None, limit: Record::ROLLS as u64 };
    let (setup, rows) = played.map_or((live, Record::ROLLS), |played| (played.setup(), played.rolls()));
    let write = || {
        Record::check_size(seats.names.len(), rows, budget)?;
        let record = Record {
            names: &seats.names,
            start: position(rules, &rules.start().0),
            rolls: rolls(rules, &setup, budget)?,
            is_live: played.is_none(),
            seed: setup.dice.is_none().then_some(setup.seed),
        };
        xlsx::workbook(&record, budget)
    };
    Some(write())
}

fn rolls(rules: &SuperSix, setup: &PlaySetup, budget: &Budget) -> Result<Vec<(i64, Position)>, Fault> {
    let mut rolls = vec![];
    let mut watch = |step: Step| {
        rolls.extend(
            step.rolled.iter().filter_map(Value::as_i64).map(|die| (die, position(rules, step.after))),
        );
        Ok(budget.check_at(rolls.len())?)
    };
    // The dice were those of a play, so they fit.
    let _ = play(rules, &Policy::default(), setup, budget, &mut watch)?;
    Ok(rolls)
}

fn position(rules: &SuperSix, position: &[i64]) -> Position {
    let sticks = SuperSix::hands_in(position).to_vec();
    Position {
        next: (!sticks.contains(&0)).then_some(position[MOVER] as usize),
        sticks,
        holes: SuperSix::holes_in(position).collect(),
        cylinder: rules.cylinder_in(position),
    }
}
