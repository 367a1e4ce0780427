//! A play of a board: its queries, its log and its picture.

use arcstr::ArcStr;

use super::declaration::BoardGame;
use super::queries::numbers;
use super::{Board, Square};
use crate::budget::Budget;
use crate::eval::builtins::{Builtin, Group, Run};
use crate::eval::declaration::Declared;
use crate::games::turns::picture::{Plot, players_lines};
use crate::games::turns::replay::{MoveNames, Step};
use crate::games::turns::{Play, ScoreSheet, TurnGame};
use crate::report::svg::lines::{ChartLine, Panel, Point, Stroke};
use crate::solve::MOVER;
use crate::value::{Fault, Value};

pub(crate) static PLAY_QUERIES: Group = Group {
    title: "Queries of a play of `board`",
    entries: &[Builtin {
        name: "squares",
        parameters: &[],
        summary: "Where each token is at the end, in seat order.",
        example: "small.with(players: 2).play(dice: [3, 4]).squares",
        run: Run::Pure(|a| numbers(Board::tokens_in(a.receiver::<Play>().position()), a.budget)),
    }],
};

impl TurnGame for BoardGame {
    fn log_fields(&self) -> Vec<ArcStr> {
        ["roll", "player", "die", "from", "landed", "ended"].map(ArcStr::from).into()
    }

    fn log_row(
        &self,
        number: usize,
        player: Value,
        Step { before, after, rolled, .. }: &Step,
        _: &MoveNames,
        _: &Budget,
    ) -> Result<Option<Vec<Value>>, Fault> {
        let seat = before[MOVER] as usize;
        let (from, ended) = (Board::tokens_in(before)[seat], Board::tokens_in(after)[seat]);
        let landing = rolled[0].as_i64().and_then(|result| self.board.landing(from as Square, result));
        let landed = landing.map_or(from, i64::from);
        Ok(Some(vec![number.into(), player, rolled[0].clone(), from.into(), landed.into(), ended.into()]))
    }

    fn plot(&self, _: &Declared, sheet: &ScoreSheet, budget: &Budget) -> Result<Plot, Fault> {
        Ok(Plot { label: "roll", stroke: Stroke::Straight, panels: vec![squares(sheet, budget)?] })
    }
}

/// A roll is a slope, and a teleporter an upright jump.
fn squares(sheet: &ScoreSheet, budget: &Budget) -> Result<Panel, Fault> {
    let mut lines = players_lines(sheet);
    budget.reserve(6 * sheet.log.len() * size_of::<Point>())?;
    for (time, row) in sheet.rows() {
        budget.check_at(time as usize)?;
        let [_, player, _, from, landed, ended] = row.values() else { continue };
        let is_mover = |line: &&mut ChartLine| player.as_text().is_some_and(|name| *name == line.name);
        if let Some(ChartLine { points, .. }) = lines.iter_mut().find(is_mover) {
            points.extend([Point::new(time - 1.0, from), Point::new(time, landed), Point::new(time, ended)]);
        }
    }
    let ends = sheet.facts.iter().find(|(name, _)| *name == "squares").and_then(|(_, ends)| ends.as_list());
    for (line, end) in lines.iter_mut().zip(ends.into_iter().flat_map(|ends| ends.iter())) {
        line.points.push(Point::new(sheet.log.len() as f64, &end));
        line.points.insert(0, Point { x: 0.0, ..line.points[0] });
    }
    Ok(Panel { label: "square".into(), lines })
}
