//! Distributions side by side, as `tabulate` gives them: lines of chances on one scale.

use std::ops::Range;

use super::axis::{Axis, is_drawable};
use super::canvas::Canvas;
use super::lines::{self, ChartLine, Panel, Point, Stroke};
use crate::report::chart::rounded;
use crate::value::tabulate::OUTCOME;
use crate::value::{List, Record, Value};

/// So many rows are always drawn.
const SHORT: usize = 50;

/// Beyond those, a tail at either end is left out in which no line moves by this share of the scale.
const UNSEEN: f64 = 1e-3;

/// What is drawn of a table of chances by ascending outcome.
pub(super) struct Comparison {
    /// How many of the first rows have a place on the axis.
    pub rows: usize,
    /// The outcome of the row after them.
    rest: Option<Value>,
}

impl Comparison {
    /// `None` for any other table.
    pub fn of(table: &List, model: &Record) -> Option<Self> {
        if model.fields().len() < 2 || model.fields()[0] != OUTCOME {
            return None;
        }
        let (mut rows, mut rest, mut last) = (0, None, f64::NEG_INFINITY);
        for row in table.iter() {
            let Value::Record(row) = row else { return None };
            let cells = row.aligned_with(model)?;
            let outcome = cells[0].as_number()?.to_f64();
            // A sum of chances may pass 1 by rounding.
            let is_chance =
                |cell: &&Value| cell.as_number().is_some_and(|n| (0.0..=1.0 + 1e-9).contains(&n.to_f64()));
            if outcome < last || outcome <= -1e300 || !cells[1..].iter().all(is_chance) {
                return None;
            }
            last = outcome;
            if is_drawable(outcome) { rows += 1 } else { rest = rest.or(Some(cells[0].clone())) }
        }
        (rows > 0).then_some(Self { rows, rest })
    }

    /// `lines` have a point for each of the rows.
    pub fn draw(&self, canvas: &mut Canvas, mut lines: Vec<ChartLine>) {
        let kept = self.between_tails(&lines);
        let (first, last) = (lines[0].points[kept.start].x, lines[0].points[kept.end - 1].x);
        for line in &mut lines {
            line.points.truncate(kept.end);
            line.points.drain(..kept.start);
        }
        let across = Axis::through(lines[0].points.iter().map(|point| point.x));
        lines.iter_mut().for_each(break_at_gaps);
        lines::draw(canvas, &across, OUTCOME, &[Panel { label: "chance".into(), lines }], Stroke::Markers);
        if kept.start > 0 {
            canvas.note(&format!("Before {first}, no line moves by more than 0.1% of the scale."));
        }
        if kept.end < self.rows {
            canvas.note(&format!("Past {last}, no line moves by more than 0.1% of the scale."));
        }
        if let Some(rest) = &self.rest {
            canvas.note(&format!("Not drawn: the outcome {}.", rounded(rest)));
        }
    }

    /// The rows between the tails that would only squeeze them.
    fn between_tails(&self, lines: &[ChartLine]) -> Range<usize> {
        let high = lines.iter().flat_map(|line| &line.points).fold(0.0, |high, point| point.y.max(high));
        let (mut start, mut end) = (self.rows, SHORT);
        for ChartLine { points, .. } in lines {
            // The chances of a large die are level to their end, and are no tail.
            let is_level = |y: f64| y > 0.0 && points.iter().all(|point| point.y == 0.0 || point.y == y);
            let differs = |y: f64| move |point: &Point| (point.y - y).abs() > UNSEEN * high;
            let (first, last) = (points[0].y, points[self.rows - 1].y);
            let from = points.iter().position(differs(first)).map_or(self.rows, |at| at - 1);
            let to = points.iter().rposition(differs(last)).map_or(0, |at| at + 2);
            start = start.min(if is_level(first) { 0 } else { from });
            end = end.max(if is_level(last) { self.rows } else { to });
        }
        let end = end.min(self.rows);
        let start = start.min(end.saturating_sub(SHORT));
        // A few flat rows at the start squeeze nothing, and show where the outcomes begin.
        if 4 * start < end { 0..end } else { start..end }
    }
}

/// A line across outcomes that have no row would show chances that they do not have.
fn break_at_gaps(line: &mut ChartLine) {
    let steps = line.points.windows(2).map(|pair| pair[1].x - pair[0].x);
    let least = steps.filter(|step| *step > 0.0).fold(f64::INFINITY, f64::min);
    let mut last = f64::INFINITY;
    for point in std::mem::take(&mut line.points) {
        if point.x - last > 1.5 * least {
            line.points.push(Point { x: last + least, y: f64::NAN, margin: 0.0 });
        }
        last = point.x;
        line.points.push(point);
    }
}
