//! A play of Super Six: its queries, its log, its score sheet and its picture.

use arcstr::ArcStr;

use super::SuperSix;
use super::declaration::{SuperSixGame, super_six};
use super::model::HOLES;
use crate::budget::Budget;
use crate::eval::builtins::{Builtin, Group, Run};
use crate::eval::declaration::Declared;
use crate::eval::declaration::interactive::Position;
use crate::games::turns::picture::{Plot, by_player};
use crate::games::turns::replay::{MoveNames, Step};
use crate::games::turns::{Narrated, Play, ScoreSheet, TurnGame};
use crate::report::svg::lines::Stroke;
use crate::report::table::{self, Table, TextCell};
use crate::solve::MOVER;
use crate::solve::chain::Earnings;
use crate::value::{Arguments, Fault, List, Value};
use crate::words;

/// With more players than this, their sticks share one column.
const MOST_HAND_COLUMNS: usize = 12;

/// A larger hand is only counted.
const MOST_DRAWN: i64 = 40;

pub(crate) static PLAY_QUERIES: Group = Group {
    title: "Queries of a play of `supersix`",
    entries: &[
        Builtin {
            name: "sticks",
            parameters: &[],
            summary: "Everyone's sticks at the end, in seat order.",
            example: "evening.play(dice: [4, 6, 4]).sticks",
            run: Run::Pure(|a| hands(table_of(a), a.receiver::<Play>().position(), a.budget)),
        },
        Builtin {
            name: "holes",
            parameters: &[],
            summary: "The filled holes at the end, ascending.",
            example: "evening.play(dice: [4, 6, 2]).holes",
            run: Run::Pure(|a| holes(a.receiver::<Play>().position(), a.budget)),
        },
        Builtin {
            name: "cylinder",
            parameters: &[],
            summary: "How many sticks have dropped.",
            example: "evening.play(dice: [4, 6, 4]).cylinder",
            run: Run::Pure(|a| Ok(table_of(a).cylinder_in(a.receiver::<Play>().position()).into())),
        },
    ],
};

fn table_of<'a>(arguments: &'a Arguments) -> &'a SuperSix {
    &super_six(arguments.receiver::<Play>().game()).table
}

pub(super) fn hands(table: &SuperSix, position: &[i64], budget: &Budget) -> Result<Value, Fault> {
    Ok(List::collect(SuperSix::hands_in(position)[..table.hands.len()].iter().copied(), budget)?.into())
}

pub(super) fn holes(position: &[i64], budget: &Budget) -> Result<Value, Fault> {
    Ok(List::collect(SuperSix::holes_in(position), budget)?.into())
}

impl TurnGame for SuperSixGame {
    fn log_fields(&self) -> Vec<ArcStr> {
        ["roll", "player", "die", "sticks", "holes", "cylinder"].map(ArcStr::from).into()
    }

    fn fields_by_seat(&self) -> Vec<ArcStr> {
        vec!["sticks".into()]
    }

    /// Stopping is no roll, and has no row.
    fn log_row(
        &self,
        number: usize,
        player: Value,
        Step { after, rolled, .. }: &Step,
        _: &MoveNames,
        budget: &Budget,
    ) -> Result<Option<Vec<Value>>, Fault> {
        let Some(die) = rolled.first() else { return Ok(None) };
        let (sticks, cylinder) = (hands(&self.table, after, budget)?, self.table.cylinder_in(after));
        Ok(Some(vec![number.into(), player, die.clone(), sticks, holes(after, budget)?, cylinder.into()]))
    }

    fn position(&self, players: &[ArcStr], position: &[i64], _: &Earnings) -> Result<Position, Fault> {
        let hole = |hole| format!("{hole}{}", peg(SuperSix::holes_in(position).any(|filled| filled == hole)));
        let lid = ("lid".into(), Vec::from_iter((1..=HOLES as i64).map(hole)).join("  "));
        let hand = |(player, sticks): (&ArcStr, &i64)| {
            let drawn = if *sticks <= MOST_DRAWN { "|".repeat(*sticks as usize) } else { String::new() };
            (player.to_string(), format!("{drawn} {}", words::count(*sticks as usize, "stick")).trim().into())
        };
        Ok([lid].into_iter().chain(players.iter().zip(SuperSix::hands_in(position)).map(hand)).collect())
    }

    fn narrate(&self, players: &[ArcStr], Narrated { step, .. }: &Narrated) -> Result<String, Fault> {
        let player = &players[step.before[MOVER] as usize];
        let Some(face) = step.rolled.first().and_then(Value::as_i64) else {
            return Ok(format!("{player} stops"));
        };
        Ok(if face > HOLES as i64 {
            format!("{player} rolls {face} and drops a stick into the cylinder")
        } else if SuperSix::holes_in(step.before).any(|filled| filled == face) {
            format!("{player} rolls {face} and takes the stick out of hole {face}")
        } else {
            format!("{player} rolls {face} and puts a stick into hole {face}")
        })
    }

    fn log_table(&self, sheet: &ScoreSheet) -> Option<Table> {
        Some(score_table(sheet, &self.sticks, &self.holes, &sheet.rowless))
    }

    fn plot(&self, _: &Declared, sheet: &ScoreSheet, budget: &Budget) -> Result<Plot, Fault> {
        let panel = by_player(sheet, "sticks", Some(&self.sticks), budget)?;
        Ok(Plot { label: "roll", stroke: Stroke::Steps, panels: vec![panel] })
    }
}

fn peg(is_filled: bool) -> &'static str {
    if is_filled { "●" } else { "○" }
}

/// `sticks` and `holes` are those at the start, and `stops` the rolls after which the player chose to stop.
fn score_table(sheet: &ScoreSheet, sticks: &Value, holes: &Value, stops: &[usize]) -> Table {
    let apart = sheet.players.len() <= MOST_HAND_COLUMNS;
    let hands: Vec<&str> =
        if apart { sheet.players.iter().map(|name| name.as_str()).collect() } else { vec!["sticks"] };
    let headings = [
        &["roll", "player", "die"][..],
        hands.as_slice(),
        &["1 2 3 4 5", "cylinder"],
        &["then"][..stops.len().min(1)],
    ]
    .concat();
    let position = |sticks: &Value, holes: &Value, cylinder: &Value| {
        let mut cells = match sticks.as_list() {
            Some(hands) if apart => hands.iter().map(|hand| TextCell::of(&hand)).collect(),
            _ => vec![TextCell::of(sticks)],
        };
        let is_filled = |hole| {
            holes.as_list().is_some_and(|holes| holes.iter().any(|filled| filled.as_i64() == Some(hole)))
        };
        let lid: Vec<&str> = (1..=5).map(|hole| peg(is_filled(hole))).collect();
        cells.extend([TextCell::left(&lid.join(" ")), TextCell::of(cylinder)]);
        cells
    };
    table::with_headings(&headings, sheet.log.len() + 1, |index| {
        match index.checked_sub(1).map(|at| sheet.log.at(at)) {
            Some(Value::Record(row)) => {
                let (roll, after) = row.values().split_at(3);
                let stop = stops.binary_search(&index).is_ok().then(|| TextCell::left("stops"));
                roll.iter()
                    .map(TextCell::of)
                    .chain(position(&after[0], &after[1], &after[2]))
                    .chain(stop)
                    .collect()
            }
            _ => ["", "(start)", ""]
                .into_iter()
                .map(TextCell::left)
                .chain(position(sticks, holes, &0i64.into()))
                .collect(),
        }
    })
}
