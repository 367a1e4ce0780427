//! Line charts, in panels one below the other.

use super::axis::{Axis, PlotArea, extremes, is_drawable};
use super::canvas::{COLOURS, Canvas, FONT, INK, MARGIN, Spot, WIDTH, fit, widest};
use crate::number::Number;
use crate::value::Value;

pub(crate) const MOST_LINES: usize = 12;
pub(crate) const MOST_PANELS: usize = 6;

/// A line of more points gets no dots.
const MOST_DOTS: usize = 50;
const DASHES: [&str; 5] = ["none", "8 4", "2 3", "10 3 2 3", "5 6"];
const LABEL_HEIGHT: f64 = 16.0;

#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub x: f64,
    /// Not a number where the line has a gap.
    pub y: f64,
    pub margin: f64,
}

impl Point {
    pub fn new(x: f64, value: &Value) -> Self {
        let number = value.as_number();
        Self { x, y: number.map_or(f64::NAN, Number::to_f64), margin: number.map_or(0.0, Number::margin) }
    }
}

pub(crate) struct ChartLine {
    pub name: String,
    /// From left to right.
    pub points: Vec<Point>,
}

/// Lines that share a scale.
pub(crate) struct Panel {
    pub label: String,
    pub lines: Vec<ChartLine>,
}

impl Panel {
    fn points(&self) -> impl Iterator<Item = &Point> {
        self.lines.iter().flat_map(|line| &line.points)
    }

    fn axis(&self, stroke: Stroke) -> Axis {
        let reach = self.points().flat_map(|point| [point.y - point.margin, point.y, point.y + point.margin]);
        let (low, high) =
            extremes(reach.chain((stroke == Stroke::Columns).then_some(0.0))).unwrap_or((0.0, 1.0));
        let low = if low > 0.0 && low < high / 2.0 { 0.0 } else { low };
        let whole = self.points().all(|point| !is_drawable(point.y) || point.y.fract() == 0.0);
        let air = (high - low) * if self.points().any(is_off_scale) { 0.15 } else { 0.04 };
        Axis::spanning((if low == 0.0 { low } else { low - air }, high + air), 8.0, whole)
    }
}

fn is_off_scale(point: &Point) -> bool {
    !point.y.is_nan() && !is_drawable(point.y)
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stroke {
    /// Straight from point to point, with a dot on each.
    Markers,
    Straight,
    /// Level until the next point.
    Steps,
    /// No line, but a column from 0 for each point.
    Columns,
}

pub(crate) fn draw(canvas: &mut Canvas, across: &Axis, label: &str, panels: &[Panel], stroke: Stroke) {
    let axes: Vec<Axis> = panels.iter().map(|panel| panel.axis(stroke)).collect();
    let names = |panel: &Panel| panel.lines.iter().map(|line| fit(&line.name, 170.0, FONT)).collect();
    let names: Vec<Vec<String>> = panels.iter().map(names).collect();
    let left = axes.iter().map(|axis| 52.0 + axis.label_width()).fold(across.overhang(), f64::max);
    let right = WIDTH - MARGIN - 40.0 - widest(names.iter().flatten());
    let height = if panels.len() == 1 { 310.0 } else { 200.0 };
    for ((panel, up), names) in panels.iter().zip(&axes).zip(&names) {
        let top = canvas.bottom + 20.0;
        let frame = PlotArea { left, right, top, bottom: top + height, across, up };
        frame.draw(canvas, label, &panel.label);
        if stroke == Stroke::Columns {
            draw_columns(canvas, &frame, panel, names);
            continue;
        }
        // Players often have equal counts, so their steps are set side by side, well within one unit.
        let count = panel.lines.len() as f64;
        let apart =
            if stroke == Stroke::Steps { (0.4 * height / (up.high - up.low) / count).min(3.0) } else { 0.0 };
        for (index, line) in panel.lines.iter().enumerate() {
            let shift = apart * index as f64 - apart * (count - 1.0) / 2.0;
            canvas.add(&format!(r#"<g transform="translate(0 {shift:.1})">"#));
            draw_line(canvas, &frame, line, index, stroke);
            canvas.add("</g>");
        }
        label_lines(canvas, &frame, panel, names);
    }
    if panels.iter().flat_map(Panel::points).any(is_off_scale) {
        canvas.note("A triangle marks a value that is infinite, or too large to draw.");
    }
    if panels.iter().flat_map(Panel::points).any(|point| point.margin > 0.0) {
        canvas.note("The upright lines are the margins of estimates.");
    }
}

fn colour(index: usize) -> &'static str {
    COLOURS[index % COLOURS.len()]
}

fn pen(index: usize) -> String {
    let (colour, dashes) = (colour(index), DASHES[index % DASHES.len()]);
    format!(
        r#"fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}" stroke-linejoin="round""#
    )
}

fn draw_line(canvas: &mut Canvas, frame: &PlotArea, line: &ChartLine, index: usize, stroke: Stroke) {
    let spot = |point: &Point| frame.spot(point.x, point.y);
    let fill = format!(r#"fill="{}""#, colour(index));
    let (mut path, mut last) = (String::new(), None::<Spot>);
    let points = thinned(&line.points, |point| spot(point).0);
    for (at, point) in points.iter().enumerate() {
        let (x, y) = spot(point);
        if is_off_scale(point) {
            draw_triangle(canvas, (x, y), point, &fill);
        }
        if !is_drawable(point.y) {
            last = None;
            continue;
        }
        path += &match last {
            None => format!("M{x:.1} {y:.1}"),
            Some(_) if stroke == Stroke::Steps => format!("H{x:.1}V{y:.1}"),
            Some(_) => format!("L{x:.1} {y:.1}"),
        };
        let is_alone = last.is_none() && points.get(at + 1).is_none_or(|next| !is_drawable(next.y));
        if is_alone || (stroke == Stroke::Markers && points.len() <= MOST_DOTS) {
            canvas.dot((x, y), 3.5, &format!(r#"class="point" {fill}"#));
        }
        if point.margin > 0.0 {
            let end = |sign: f64| frame.spot(point.x, point.y + sign * point.margin);
            canvas.whisker(end(-1.0), end(1.0), colour(index));
        }
        last = Some((x, y));
    }
    canvas.add(&format!(r#"<path class="line" d="{path}" {}/>"#, pen(index)));
}

fn draw_triangle(canvas: &mut Canvas, (x, y): Spot, point: &Point, fill: &str) {
    let (left, base) = (x - 6.0, y + 10.0 * point.y.signum());
    canvas.add(&format!(r#"<path class="infinite" d="M{x:.1} {y:.1}L{left:.1} {base:.1}h12z" {fill}/>"#));
}

/// The columns of one place stand side by side, in the order in which the legend lists them.
fn draw_columns(canvas: &mut Canvas, frame: &PlotArea, panel: &Panel, names: &[String]) {
    let count = panel.lines.len() as f64;
    let room = (frame.right - frame.left) / (frame.across.high - frame.across.low);
    let breadth = (0.8 * room / count).min(70.0);
    for (index, (line, name)) in panel.lines.iter().zip(names).enumerate() {
        let fill = format!(r#"fill="{}""#, colour(index));
        let shift = breadth * (index as f64 - (count - 1.0) / 2.0);
        for point in &line.points {
            let spot = |height: f64| (frame.spot(point.x, height).0 + shift, frame.spot(point.x, height).1);
            let ((x, y), (_, ground)) = (spot(point.y), spot(0.0));
            if is_off_scale(point) {
                draw_triangle(canvas, (x, y), point, &fill);
            } else if is_drawable(point.y) {
                let (corner, size) =
                    ((x - 0.47 * breadth, y.min(ground)), (0.94 * breadth, (y - ground).abs()));
                canvas.rect(corner, size, &format!(r#"class="bar" {fill}"#));
                if point.margin > 0.0 {
                    canvas.whisker(spot(point.y - point.margin), spot(point.y + point.margin), INK);
                }
            }
        }
        let y = frame.top + LABEL_HEIGHT * (index as f64 + 0.5);
        canvas.rect((frame.right + 22.0, y - 6.0), (14.0, 12.0), &fill);
        canvas.text((frame.right + 41.0, y + 4.5), r#"class="name""#, name);
    }
}

/// Keeps of the points in one column of pixels the first, the last, the extremes and one that is off the scale.
fn thinned(points: &[Point], pixel: impl Fn(&Point) -> f64) -> Vec<Point> {
    let mut kept = vec![];
    for column in points.chunk_by(|a, b| pixel(a).floor() == pixel(b).floor()) {
        let drawable = || (0..column.len()).filter(|at| is_drawable(column[*at].y));
        let by_height = |a: &usize, b: &usize| column[*a].y.total_cmp(&column[*b].y);
        let (lowest, highest) = (drawable().min_by(by_height), drawable().max_by(by_height));
        let chosen = [Some(0), lowest, highest, column.iter().position(is_off_scale), Some(column.len() - 1)];
        let mut chosen: Vec<usize> = chosen.into_iter().flatten().collect();
        chosen.sort_unstable();
        chosen.dedup();
        kept.extend(chosen.into_iter().map(|at| column[at]));
    }
    kept
}

/// Each name stands level with the end of its line, or as near as the others allow.
fn label_lines(canvas: &mut Canvas, frame: &PlotArea, panel: &Panel, names: &[String]) {
    let end = |line: &ChartLine| {
        let last = line.points.iter().rfind(|point| !point.y.is_nan());
        last.map_or(frame.bottom, |point| frame.spot(point.x, point.y).1)
    };
    let mut labels: Vec<(usize, f64)> = panel.lines.iter().map(end).enumerate().collect();
    labels.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut free = frame.top;
    for (_, y) in &mut labels {
        *y = y.max(free);
        free = *y + LABEL_HEIGHT;
    }
    free = frame.bottom;
    for (index, y) in labels.into_iter().rev() {
        let y = y.min(free);
        free = y - LABEL_HEIGHT;
        canvas.line((frame.right + 10.0, y), (frame.right + 36.0, y), &pen(index));
        canvas.text((frame.right + 41.0, y + 4.5), r#"class="name""#, &names[index]);
    }
}
