//! A play of a board: its queries, its log and its picture.

use arcstr::ArcStr;

use super::declaration::BoardGame;
use super::queries::numbers;
use super::{Board, Square};
use crate::budget::Budget;
use crate::eval::builtins::{Builtin, Group, Run};
use crate::eval::declaration::Declared;
use crate::eval::declaration::interactive::Position;
use crate::games::turns::picture::{Plot, players_lines};
use crate::games::turns::replay::{MoveNames, Step};
use crate::games::turns::{Narrated, Play, ScoreSheet, TurnGame};
use crate::report::svg::lines::{ChartLine, Panel, Point, Stroke};
use crate::solve::MOVER;
use crate::solve::chain::Earnings;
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

impl BoardGame {
    /// The squares on which the mover's token starts, lands and ends.
    fn way(&self, Step { before, after, rolled, .. }: &Step) -> [i64; 3] {
        let seat = before[MOVER] as usize;
        let (from, ended) = (Board::tokens_in(before)[seat], Board::tokens_in(after)[seat]);
        let landing = rolled[0].as_i64().and_then(|result| self.board.landing(from as Square, result));
        [from, landing.map_or(from, i64::from), ended]
    }
}

impl TurnGame for BoardGame {
    fn log_fields(&self) -> Vec<ArcStr> {
        ["roll", "player", "die", "from", "landed", "ended"].map(ArcStr::from).into()
    }

    fn log_row(
        &self,
        number: usize,
        player: Value,
        step: &Step,
        _: &MoveNames,
        _: &Budget,
    ) -> Result<Option<Vec<Value>>, Fault> {
        let [from, landed, ended] = self.way(step);
        Ok(Some(vec![
            number.into(),
            player,
            step.rolled[0].clone(),
            from.into(),
            landed.into(),
            ended.into(),
        ]))
    }

    fn position(&self, players: &[ArcStr], position: &[i64], _: &Earnings) -> Result<Position, Fault> {
        let token = |(player, square): (&ArcStr, _)| {
            (player.to_string(), format!("on {square} of {}", self.board.last))
        };
        Ok(players.iter().zip(Board::tokens_in(position)).map(token).collect())
    }

    fn narrate(&self, players: &[ArcStr], Narrated { step, .. }: &Narrated) -> Result<String, Fault> {
        let [from, landed, ended] = self.way(step);
        let moves = if landed == from {
            format!("stays on {from}")
        } else {
            format!("moves from {from} to {landed}")
        };
        let jumps = if ended == landed { String::new() } else { format!(", which leads to {ended}") };
        Ok(format!("{} rolls {} and {moves}{jumps}", players[step.before[MOVER] as usize], step.rolled[0]))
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
