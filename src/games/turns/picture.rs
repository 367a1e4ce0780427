//! A play as lines over time. Each game says what the lines are.

use super::sheet::ScoreSheet;
use crate::budget::Budget;
use crate::report::svg::axis::Axis;
use crate::report::svg::canvas::{Canvas, FONT, WIDTH, fit};
use crate::report::svg::lines::{self, ChartLine, MOST_LINES, MOST_PANELS, Panel, Point, Stroke};
use crate::value::{Fault, Value};

pub(crate) struct Plot {
    /// What a row of the log is: a `roll` or a `move`.
    pub label: &'static str,
    pub stroke: Stroke,
    pub panels: Vec<Panel>,
}

pub(super) fn draw(
    title: &str,
    sheet: &ScoreSheet,
    Plot { label, stroke, mut panels }: Plot,
) -> Result<String, Fault> {
    if panels.iter().all(|panel| panel.lines.is_empty()) {
        let cause = if sheet.log.is_empty() { "has no moves" } else { "has no variable that is a number" };
        let message = format!("this play {cause}, so there is nothing to draw");
        return Err(Fault::bad_value(message, "save it to a `.json` file instead"));
    }
    let mut canvas = Canvas::new(WIDTH, title);
    canvas.note(&fit(&sheet.result, 2.0 * WIDTH, FONT));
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

/// An empty line for each player who is drawn.
pub(crate) fn players_lines(sheet: &ScoreSheet) -> Vec<ChartLine> {
    sheet
        .players
        .iter()
        .take(MOST_LINES)
        .map(|name| ChartLine { name: name.to_string(), points: vec![] })
        .collect()
}

/// For a `column` that holds a list with a number for each player.
pub(crate) fn by_player(
    sheet: &ScoreSheet,
    column: &str,
    start: Option<&Value>,
    budget: &Budget,
) -> Result<Panel, Fault> {
    let mut lines = players_lines(sheet);
    budget.reserve(2 * lines.len() * sheet.log.len() * size_of::<Point>())?;
    let later = sheet.rows().filter_map(|(time, row)| Some((time, row.get(column)?.clone())));
    for (time, values) in start.map(|start| (0.0, start.clone())).into_iter().chain(later) {
        budget.check_at(time as usize)?;
        for (line, value) in lines.iter_mut().zip(values.as_list().into_iter().flat_map(|list| list.iter())) {
            line.points.push(Point::new(time, &value));
        }
    }
    Ok(Panel { label: column.into(), lines })
}
