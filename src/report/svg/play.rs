//! A play as each player's sticks, square or variables over time.

use arcstr::ArcStr;

use super::axis::Axis;
use super::canvas::{Canvas, FONT, WIDTH, fit};
use super::lines::{self, Line, MOST_LINES, MOST_PANELS, Panel, Point, Stroke};
use crate::budget::Budget;
use crate::report::{Layout, Sheet, sheet};
use crate::value::{Fault, Record, Value};

/// The columns of a `game`'s log that come before its variables.
const MOVE_COLUMNS: usize = 4;

/// `personal` names the variables of a `game` of which each player has one, and `start` has the starting values.
pub(crate) fn play(
    title: &str,
    sheet: &Sheet,
    personal: &[ArcStr],
    start: &[(ArcStr, Value)],
    budget: &Budget,
) -> Result<String, Fault> {
    let (label, stroke, mut panels) = match &sheet.layout {
        Layout::SuperSix { sticks, .. } => {
            ("roll", Stroke::Steps, vec![by_player(sheet, "sticks", Some(sticks), budget)?])
        }
        Layout::Board => ("roll", Stroke::Straight, vec![squares(sheet, budget)?]),
        Layout::Moves => ("move", Stroke::Steps, variables(sheet, personal, start, budget)?),
    };
    if panels.iter().all(|panel| panel.lines.is_empty()) {
        let cause = if sheet.log.is_empty() { "has no moves" } else { "has no variable that is a number" };
        let message = format!("this play {cause}, so there is nothing to draw");
        return Err(Fault::bad_value(message, "save it to a `.json` file instead"));
    }
    let mut canvas = Canvas::new(WIDTH, title);
    canvas.note(&fit(&sheet::result(sheet), 2.0 * WIDTH, FONT));
    let has_more_variables = panels.len() > MOST_PANELS;
    panels.truncate(MOST_PANELS);
    lines::draw(&mut canvas, &Axis::across((0.0, sheet.log.len() as f64), true), label, &panels, stroke);
    if sheet.players.len() > MOST_LINES {
        canvas.note(&format!("Only the first {MOST_LINES} of {} players are drawn.", sheet.players.len()));
    }
    if has_more_variables {
        canvas.note(&format!("Only the first {MOST_PANELS} variables are drawn."));
    }
    Ok(canvas.finish())
}

/// Each row of the log, with its number.
fn rows(sheet: &Sheet) -> impl Iterator<Item = (f64, Record)> {
    sheet.log.iter().enumerate().filter_map(|(index, row)| match row {
        Value::Record(row) => Some(((index + 1) as f64, row)),
        _ => None,
    })
}

fn players_lines(sheet: &Sheet) -> Vec<Line> {
    sheet
        .players
        .iter()
        .take(MOST_LINES)
        .map(|name| Line { name: name.to_string(), points: vec![] })
        .collect()
}

/// For a `column` that holds a list with a number for each player.
fn by_player(sheet: &Sheet, column: &str, start: Option<&Value>, budget: &Budget) -> Result<Panel, Fault> {
    let mut lines = players_lines(sheet);
    budget.reserve(2 * lines.len() * sheet.log.len() * size_of::<Point>())?;
    let later = rows(sheet).filter_map(|(time, row)| Some((time, row.get(column)?.clone())));
    for (time, values) in start.map(|start| (0.0, start.clone())).into_iter().chain(later) {
        budget.check_at(time as usize)?;
        for (line, value) in lines.iter_mut().zip(values.as_list().into_iter().flat_map(|list| list.iter())) {
            line.points.push(Point::new(time, &value));
        }
    }
    Ok(Panel { label: column.into(), lines })
}

/// A roll is a slope, and a teleporter an upright jump.
fn squares(sheet: &Sheet, budget: &Budget) -> Result<Panel, Fault> {
    let mut lines = players_lines(sheet);
    budget.reserve(6 * sheet.log.len() * size_of::<Point>())?;
    for (time, row) in rows(sheet) {
        budget.check_at(time as usize)?;
        let [_, player, _, from, landed, ended] = row.values() else { continue };
        let is_mover = |line: &&mut Line| player.as_text().is_some_and(|name| *name == line.name);
        if let Some(Line { points, .. }) = lines.iter_mut().find(is_mover) {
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

/// One panel more than can be drawn, at most.
fn variables(
    sheet: &Sheet,
    personal: &[ArcStr],
    start: &[(ArcStr, Value)],
    budget: &Budget,
) -> Result<Vec<Panel>, Fault> {
    let Some((_, first)) = rows(sheet).next() else { return Ok(vec![]) };
    let mut panels = vec![];
    for (name, value) in first.iter().skip(MOVE_COLUMNS) {
        let start = start.iter().find(|(own, _)| own == name).map(|(_, start)| start);
        match value {
            _ if panels.len() > MOST_PANELS => break,
            Value::List(values) if personal.contains(name) && values.at(0).as_number().is_some() => {
                panels.push(by_player(sheet, name, start, budget)?);
            }
            Value::Number(_) => {
                budget.reserve(2 * sheet.log.len() * size_of::<Point>())?;
                let points = rows(sheet).filter_map(|(time, row)| Some(Point::new(time, row.get(name)?)));
                let line = Line {
                    name: name.to_string(),
                    points: start.map(|start| Point::new(0.0, start)).into_iter().chain(points).collect(),
                };
                panels.push(Panel { label: name.to_string(), lines: vec![line] });
            }
            _ => {}
        }
    }
    Ok(panels)
}
