//! A play of a `game`: its queries, its log and its picture.

use arcstr::ArcStr;

use super::kind::{WrittenGame, written};
use super::{finals, narration};
use crate::budget::Budget;
use crate::eval::builtins::{Builtin, Group, Run};
use crate::eval::declaration::Declared;
use crate::eval::declaration::interactive::Position;
use crate::games::turns::picture::{Plot, by_player};
use crate::games::turns::replay::{MoveNames, Step};
use crate::games::turns::{Narrated, Play, ScoreSheet, TurnGame};
use crate::report::svg::lines::{ChartLine, MOST_PANELS, Panel, Point, Stroke};
use crate::solve::chain::Earnings;
use crate::solve::simulate::{SampleCounts, Sampling};
use crate::solve::{Action, Model};
use crate::value::{Fault, List, Record, Value};

/// The fields of the log that come before the variables.
const MOVE_FIELDS: [&str; 4] = ["turn", "player", "move", "rolled"];

pub(crate) static PLAY_QUERIES: Group = Group {
    title: "Queries of a play of `game`",
    entries: &[Builtin {
        name: "final",
        parameters: &[],
        summary: "A record of the variables and tallies at the end.",
        example: "greed.play(dice: [3, 3, 4]).final",
        run: Run::Pure(|a| final_values(a.receiver::<Play>())),
    }],
};

fn final_values(play: &Play) -> Result<Value, Fault> {
    let game = written(play.game());
    let values = game.values_with(play.position(), play.earned())?;
    Ok(Value::Record(Record::new(game.fields().into(), values, None)?))
}

impl WrittenGame {
    /// The names of the variables and the tallies.
    pub fn fields(&self) -> Vec<ArcStr> {
        let variables = self.rules.program.variables.iter().map(|variable| variable.name.clone());
        self.rules.tallies.interleave(variables.collect(), |tally| tally.name.clone())
    }

    /// A value for each of the `fields`.
    pub(super) fn values_with(&self, position: &[i64], earned: &Earnings) -> Result<Vec<Value>, Fault> {
        self.rules.tallies.with_values(self.rules.program.values_in(position)?, earned)
    }
}

impl TurnGame for WrittenGame {
    fn log_fields(&self) -> Vec<ArcStr> {
        MOVE_FIELDS.into_iter().map(ArcStr::from).chain(self.fields()).collect()
    }

    fn fields_by_seat(&self) -> Vec<ArcStr> {
        let own = self.rules.program.variables.iter().filter(|variable| variable.each);
        let tallies = self.rules.tallies.list.iter().filter(|tally| tally.each).map(|tally| &tally.name);
        own.map(|variable| &variable.name).chain(tallies).cloned().collect()
    }

    fn log_row(
        &self,
        _: usize,
        player: Value,
        Step { before, after, earned, rolled, chosen, turn }: &Step,
        name_of: &MoveNames,
        _: &Budget,
    ) -> Result<Option<Vec<Value>>, Fault> {
        let Some(chosen) = chosen else { return Ok(None) };
        let mut values =
            vec![(*turn).into(), player, name_of(*chosen, before)?, List::new(rolled.to_vec())?.into()];
        values.extend(self.values_with(after, earned)?);
        Ok(Some(values))
    }

    fn position(&self, players: &[ArcStr], position: &[i64], earned: &Earnings) -> Result<Position, Fault> {
        narration::position(self, players, position, earned)
    }

    fn narrate(&self, players: &[ArcStr], step: &Narrated) -> Result<String, Fault> {
        narration::sentence(self, players, step)
    }

    fn is_automatic(&self, model: &dyn Model, action: Action) -> bool {
        !model.counts_towards_limit(action)
    }

    fn plot(&self, game: &Declared, sheet: &ScoreSheet, budget: &Budget) -> Result<Plot, Fault> {
        Ok(Plot { label: "move", stroke: Stroke::Steps, panels: variables(game, sheet, budget)? })
    }

    fn sampled_finals(
        &self,
        game: &Declared,
        counts: Option<&SampleCounts>,
        sampling: Sampling,
        budget: &Budget,
    ) -> Result<Option<Value>, Fault> {
        finals::sampled(game, counts, sampling, budget).map(Some)
    }
}

/// One panel more than can be drawn, at most.
fn variables(game: &Declared, sheet: &ScoreSheet, budget: &Budget) -> Result<Vec<Panel>, Fault> {
    let Some((_, first)) = sheet.rows().next() else { return Ok(vec![]) };
    let mut panels = vec![];
    for (name, value) in first.iter().skip(MOVE_FIELDS.len()) {
        let start = game.own_value(name);
        match value {
            _ if panels.len() > MOST_PANELS => break,
            Value::List(values) if game.is_each(name) == Some(true) && values.at(0).as_number().is_some() => {
                panels.push(by_player(sheet, name, start.as_ref(), budget)?);
            }
            Value::Number(_) => {
                budget.reserve(2 * sheet.log.len() * size_of::<Point>())?;
                let points = sheet.rows().filter_map(|(time, row)| Some(Point::new(time, row.get(name)?)));
                let line = ChartLine {
                    name: name.to_string(),
                    points: start.map(|start| Point::new(0.0, &start)).into_iter().chain(points).collect(),
                };
                panels.push(Panel { label: name.to_string(), lines: vec![line] });
            }
            _ => {}
        }
    }
    Ok(panels)
}
