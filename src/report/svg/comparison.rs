//! Distributions side by side, as `tabulate` gives them: lines of chances on one scale.

use super::axis::{Axis, is_drawable};
use super::canvas::Canvas;
use super::lines::{self, ChartLine, Panel, Stroke};
use crate::report::chart::rounded;
use crate::value::tabulate::OUTCOME;
use crate::value::{List, Record, Value};

/// So many rows are always drawn.
const SHORT: usize = 50;

/// After those, a tail is left out in which no line moves by this share of the scale.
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
        let kept = self.before_tail(&lines);
        lines.iter_mut().for_each(|line| line.points.truncate(kept));
        let (across, last) =
            (Axis::through(lines[0].points.iter().map(|point| point.x)), lines[0].points[kept - 1].x);
        lines::draw(canvas, &across, OUTCOME, &[Panel { label: "chance".into(), lines }], Stroke::Dotted);
        if kept < self.rows {
            canvas.note(&format!("Past {last}, no line moves by more than 0.1% of the scale."));
        }
        if let Some(rest) = &self.rest {
            canvas.note(&format!("Not drawn: the outcome {}.", rounded(rest)));
        }
    }

    /// How many rows come before a tail that would only squeeze the others.
    fn before_tail(&self, lines: &[ChartLine]) -> usize {
        let high = lines.iter().flat_map(|line| &line.points).fold(0.0, |high, point| point.y.max(high));
        let before_rest = |line: &ChartLine| {
            let end = line.points[self.rows - 1];
            // The chances of a large die are level to their end, and are no tail.
            if end.y > 0.0 && line.points.iter().all(|point| point.y == 0.0 || point.y == end.y) {
                return self.rows;
            }
            line.points
                .iter()
                .rposition(|point| (point.y - end.y).abs() > UNSEEN * high)
                .map_or(0, |last| last + 2)
        };
        lines.iter().map(before_rest).fold(SHORT, usize::max).min(self.rows)
    }
}
