//! A table as lines or columns, with its first column across.

use super::axis::{Axis, extremes, is_drawable};
use super::canvas::{Canvas, FONT, WIDTH, fit};
use super::comparison::Comparison;
use super::lines::{self, ChartLine, MOST_LINES, MOST_PANELS, Panel, Point, Stroke};
use crate::budget::Budget;
use crate::report::chart::rounded;
use crate::report::table::first_row;
use crate::value::{Fault, List, Value};

/// A line looks flat on a scale that is this many times its size, or its rise and fall.
const ALIKE: f64 = 10.0;

/// More columns than this would be too thin to tell apart.
const MOST_COLUMNS: usize = 120;

const EXAMPLE: &str =
    "a chart needs rows like `{ sides: 6, mean: 3.5 }`: the first field goes across, and the others up";

/// Nothing if `rows` is not a table.
pub(crate) fn table(rows: &List, budget: &Budget) -> Result<Option<String>, Fault> {
    let Some(model) = first_row(rows) else { return Ok(None) };
    let fields = model.fields();
    let cell = |row: usize, field: &str| match rows.at(row) {
        Value::Record(record) => record.get(field).expect("the rows are alike").clone(),
        _ => unreachable!("the rows are records"),
    };
    let (key, columns) = if fields.len() == 1 { (None, fields) } else { (Some(&fields[0]), &fields[1..]) };
    budget.reserve(rows.len() * (16 + size_of::<Point>() * columns.len().min(MOST_LINES)))?;
    let comparison = Comparison::of(rows, &model);
    let drawn = comparison.as_ref().map_or(rows.len(), |comparison| comparison.rows);
    let (across, places) = across(drawn, |row| key.map_or((row + 1).into(), |key| cell(row, key)));
    let (mut lines, mut left_out) = (vec![], vec![]);
    for field in columns {
        budget.check()?;
        if lines.len() < MOST_LINES && (0..rows.len()).any(|row| cell(row, field).as_number().is_some()) {
            let points = places.iter().map(|(row, x)| Point::new(*x, &cell(*row, field))).collect();
            lines.push(ChartLine { name: field.to_string(), points });
        } else {
            left_out.push(field.as_str());
        }
    }
    if lines.is_empty() {
        let after = if key.is_some() { " after its first column" } else { "" };
        return Err(Fault::wrong_type(format!("this table has no numbers to draw{after}"), EXAMPLE));
    }
    // A line between names would suggest that something lies between them.
    let is_named = key.is_some_and(|key| (0..rows.len()).all(|row| cell(row, key).as_text().is_some()));
    let stroke =
        if is_named && rows.len() * lines.len() <= MOST_COLUMNS { Stroke::Columns } else { Stroke::Markers };
    let is_full = lines.len() == MOST_LINES;
    let key = key.map_or("row", |key| key.as_str());
    let mut canvas = Canvas::new(WIDTH, &format!("{} by {key}", names(&lines)));
    match comparison {
        Some(comparison) => comparison.draw(&mut canvas, lines),
        None => lines::draw(&mut canvas, &across, key, &panels(lines, stroke), stroke),
    }
    if !left_out.is_empty() {
        let names = fit(&left_out.join(", "), 300.0, FONT);
        let most = if is_full { format!("up to {MOST_LINES}") } else { "only".into() };
        canvas.note(&format!("Not drawn: {names}. A chart has {most} columns of numbers."));
    }
    Ok(Some(canvas.finish()))
}

/// The axis for the keys of `count` rows, and each row with its place on it, from left to right.
fn across(count: usize, key: impl Fn(usize) -> Value) -> (Axis, Vec<(usize, f64)>) {
    let place = |row| Some((row, key(row).as_number()?.to_f64())).filter(|(_, x)| is_drawable(*x));
    let Some(mut places) = (0..count).map(place).collect::<Option<Vec<_>>>() else {
        let name = |row| key(row).as_text().map_or_else(|| rounded(&key(row)), ToString::to_string);
        return (Axis::of_names(count, name), (0..count).map(|row| (row, row as f64)).collect());
    };
    places.sort_by(|a, b| a.1.total_cmp(&b.1));
    (Axis::through(places.iter().map(|(_, x)| *x)), places)
}

fn names(lines: &[ChartLine]) -> String {
    lines.iter().map(|line| line.name.as_str()).collect::<Vec<_>>().join(", ")
}

/// The least and the greatest value of a line.
type Range = (f64, f64);

/// Whether two lines can share a scale without one of them looking flat.
fn are_alike(a: Range, b: Range, stroke: Stroke) -> bool {
    let size = |(low, high): Range| high.max(-low);
    // A sum of chances may pass 1 by rounding.
    let is_chance = |(low, high): Range| low >= 0.0 && high <= 1.0 + 1e-9;
    let shared = a.1.max(b.1) - a.0.min(b.0);
    let is_flattened = |(low, high): Range| low < high && ALIKE * (high - low) < shared;
    // Chances and bars are there to be compared by their heights, however little each varies.
    let by_height = is_chance(a) || stroke == Stroke::Columns;
    let (smaller, larger) = (size(a).min(size(b)), size(a).max(size(b)));
    smaller == 0.0
        || (is_chance(a) == is_chance(b)
            && larger <= ALIKE * smaller
            && (by_height || !(is_flattened(a) || is_flattened(b))))
}

fn panels(lines: Vec<ChartLine>, stroke: Stroke) -> Vec<Panel> {
    let mut groups: Vec<(Vec<Range>, Vec<ChartLine>)> = vec![];
    for line in lines {
        let range = extremes(line.points.iter().map(|point| point.y)).unwrap_or_default();
        let suits = |others: &[Range]| others.iter().all(|other| are_alike(range, *other, stroke));
        let last = (groups.len() == MOST_PANELS).then_some(MOST_PANELS - 1);
        match groups.iter().position(|(others, _)| suits(others)).or(last) {
            Some(group) => {
                groups[group].0.push(range);
                groups[group].1.push(line);
            }
            None => groups.push((vec![range], vec![line])),
        }
    }
    groups.into_iter().map(|(_, lines)| Panel { label: names(&lines), lines }).collect()
}
