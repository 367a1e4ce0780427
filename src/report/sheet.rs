//! A play as a score sheet.

use super::table::{self, Cell};
use super::{Item, Layout, Page, PlayResult, Sheet};
use crate::value::{Fault, List, Value};
use crate::words;

/// With more players than this, their sticks share one column.
const MOST_HAND_COLUMNS: usize = 12;

impl Sheet {
    pub fn page(self) -> Result<Page, Fault> {
        let players = List::new(self.players.iter().cloned().map(Value::text).collect())?;
        let facts = self.facts.iter().cloned().chain([("log", self.log.clone().into())]);
        Ok(Page {
            tag: "play",
            file_entry: Some(("players", players.into())),
            entries: facts.map(|(name, value)| (name, Item::Plain(value))).collect(),
            text: Box::new(move |_| text(&self)),
        })
    }
}

fn text(sheet: &Sheet) -> String {
    let rolls = match (&sheet.layout, table::first_row(&sheet.log)) {
        (Layout::SuperSix { sticks, holes, stops }, _) => super_six(sheet, sticks, holes, stops) + "\n",
        (Layout::Board | Layout::Moves, Some(model)) => table::of_records(&sheet.log, &model) + "\n",
        (Layout::Board | Layout::Moves, None) => String::new(),
    };
    rolls + &result(sheet)
}

fn super_six(sheet: &Sheet, sticks: &Value, holes: &Value, stops: &[usize]) -> String {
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
            Some(hands) if apart => hands.iter().map(|hand| Cell::of(&hand)).collect(),
            _ => vec![Cell::of(sticks)],
        };
        let is_filled = |hole| {
            holes.as_list().is_some_and(|holes| holes.iter().any(|filled| filled.as_i64() == Some(hole)))
        };
        let lid: Vec<&str> = (1..=5).map(|hole| if is_filled(hole) { "●" } else { "○" }).collect();
        cells.extend([Cell::left(&lid.join(" ")), Cell::of(cylinder)]);
        cells
    };
    table::with_headings(&headings, sheet.log.len() + 1, |index| {
        match index.checked_sub(1).map(|at| sheet.log.at(at)) {
            Some(Value::Record(row)) => {
                let (roll, after) = row.values().split_at(3);
                let stop = stops.binary_search(&index).is_ok().then(|| Cell::left("stops"));
                roll.iter()
                    .map(Cell::of)
                    .chain(position(&after[0], &after[1], &after[2]))
                    .chain(stop)
                    .collect()
            }
            _ => ["", "(start)", ""]
                .into_iter()
                .map(Cell::left)
                .chain(position(sticks, holes, &0i64.into()))
                .collect(),
        }
    })
}

pub(super) fn result(sheet: &Sheet) -> String {
    let (rolls, turns) = (words::count(sheet.rolls, "roll"), words::count(sheet.turns, "turn"));
    let seed = sheet.seed.map(|seed| format!(" (seed {seed})")).unwrap_or_default();
    match &sheet.result {
        PlayResult::Won(winner) => format!("{winner} wins after {rolls} in {turns}{seed}."),
        PlayResult::OutOfDice => format!("The game is unfinished: the dice ran out after {rolls}{seed}."),
        PlayResult::Limit(limit) => {
            let limit =
                if *limit == sheet.rolls as u64 { rolls } else { words::count(*limit as usize, "move") };
            format!("Warning: the game is unfinished. Nobody has won within the limit of {limit}{seed}.")
        }
    }
}
