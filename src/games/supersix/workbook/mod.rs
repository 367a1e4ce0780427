//! A spreadsheet that plays the simple rules by formulas, and opens on a game that the engine played.

mod about;
mod addresses;
mod formulas;
mod look;
mod recorded;
mod rolls;
mod write;

use recorded::{RecordedPlay, TableState};

use super::SuperSix;
use super::declaration::{SuperSixGame, super_six};
use crate::budget::Budget;
use crate::eval::declaration::Declared;
use crate::games::turns::replay::{self, PlaySetup};
use crate::games::turns::{ONLY_ROLL, Play};
use crate::solve::{MOVER, Model, Policy};
use crate::value::{Fault, Value};

/// `value` is a Super Six game or a play of one. `seed` is that of the run.
pub(super) fn of(value: &Value, seed: u64, budget: &Budget) -> Result<Vec<u8>, Fault> {
    let played = value.as_object::<Play>();
    let game: &Declared = played.map(Play::game).or_else(|| value.as_object()).expect("its kind was asked");
    let SuperSixGame { table, boxed, .. } = super_six(game);
    if boxed.is_some() {
        let help = match played {
            Some(_) => "save its `.log` for a plain sheet of the rolls",
            None => {
                r#"declare the game with `rules: "simple"`, or save the `.play().log` of this one as a plain sheet"#
            }
        };
        let message =
            "the workbook plays only the simple rules of Super Six, and this game has the boxed ones";
        return Err(Fault::bad_value(message, help));
    }
    let live = PlaySetup { seed, dice: None, moves: None, limit: RecordedPlay::ROLLS as u64, steps: None };
    let (setup, rows) = played.map_or((live, RecordedPlay::ROLLS), |played| (played.setup(), played.rolls()));
    write::check_size(table.hands.len(), rows, budget)?;
    let record = RecordedPlay {
        names: &game.in_turns().seats.names,
        start: table_state(table, &table.start().0),
        rolls: rolls(table, &setup, budget)?,
        is_live: played.is_none(),
        seed: setup.dice.is_none().then_some(setup.seed),
    };
    write::workbook(&record, budget)
}

fn rolls(table: &SuperSix, setup: &PlaySetup, budget: &Budget) -> Result<Vec<(i64, TableState)>, Fault> {
    let mut rolls = vec![];
    // The dice were those of a play, so they fit.
    let _ = replay::play(table, ONLY_ROLL, &Policy::default(), setup, budget, &mut |step| {
        rolls.extend(
            step.rolled.iter().filter_map(Value::as_i64).map(|die| (die, table_state(table, step.after))),
        );
        Ok(budget.check_at(rolls.len())?)
    })?;
    Ok(rolls)
}

fn table_state(table: &SuperSix, position: &[i64]) -> TableState {
    let sticks = SuperSix::hands_in(position).to_vec();
    TableState {
        next: (!sticks.contains(&0)).then_some(position[MOVER] as usize),
        sticks,
        holes: SuperSix::holes_in(position).collect(),
        cylinder: table.cylinder_in(position),
    }
}
