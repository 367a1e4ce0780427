//! A play written up, for text and JSON.

use std::sync::Arc;

use arcstr::ArcStr;

use super::game::TurnGame;
use crate::report::layout::Block;
use crate::report::{Item, Page};
use crate::value::{Fault, List, Record, Value};

pub(crate) struct ScoreSheet {
    pub players: Vec<ArcStr>,
    /// The answer to each of the play's queries, its `log` and `moves` aside.
    pub facts: Vec<(&'static str, Value)>,
    pub log: List,
    /// For each move that has no row in the log, how many rows came before it.
    pub rowless: Vec<usize>,
    /// How it ended, in a sentence.
    pub result: String,
}

impl ScoreSheet {
    /// Each row of the log, with its number.
    pub fn rows(&self) -> impl Iterator<Item = (f64, Record)> {
        self.log.iter().enumerate().filter_map(|(index, row)| match row {
            Value::Record(row) => Some(((index + 1) as f64, row)),
            _ => None,
        })
    }

    pub(super) fn page(self, game: Arc<dyn TurnGame>) -> Result<Page, Fault> {
        let players = List::new(self.players.iter().cloned().map(Value::text).collect())?;
        let facts = self.facts.iter().cloned().chain([("log", self.log.clone().into())]);
        Ok(Page {
            tag: "play",
            file_entry: Some(("players", players.into())),
            entries: facts.map(|(name, value)| (name, Item::Plain(value))).collect(),
            layout: Box::new(move |_| {
                game.log_table(&self)
                    .map(Block::Table)
                    .into_iter()
                    .chain([Block::Text(self.result.clone())])
                    .collect()
            }),
        })
    }
}
