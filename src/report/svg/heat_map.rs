//! A two-way table as a heat map: numbers on a scale of colours, and a colour for each other value.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::axis::{Axis, extremes, is_drawable};
use super::canvas::{Canvas, FONT, MARGIN, fit, text_width, widest};
use super::heat::{draw_scale, heat};
use crate::budget::Budget;
use crate::number::{Number, numerals};
use crate::report::chart::rounded;
use crate::value::{CrossTable, Fault, FaultKind, Value};

/// Rows, and columns.
const MOST_HEADINGS: usize = 500;

/// The most room for all the cells, across and down, if their values are to be written in them.
const ROOM: f64 = 1400.0;
const ROW_HEIGHT: f64 = 26.0;
const WIDEST_LABEL: f64 = 110.0;

/// Okabe and Ito's colours, lightened for black letters, and then paler ones. Every second is warm.
const CATEGORIES: [&str; 12] = [
    "#7cc4ee", "#f0b84a", "#4fc4a0", "#f5ee7e", "#dba0c1", "#e8834a", "#5b93d0", "#c9a98a", "#cfe8f8",
    "#fbe0c0", "#c4ebd5", "#b5b552",
];
const BLANK: &str = "#efefef";
const OTHERS: &str = "#c8c8c8";

pub(crate) fn heat_map(table: &CrossTable, budget: &Budget) -> Result<String, Fault> {
    let (rows, columns) = (&table.rows.headings, &table.columns.headings);
    if rows.len().max(columns.len()) > MOST_HEADINGS {
        let message = format!(
            "a heat map has at most {MOST_HEADINGS} rows and columns, and this has {} by {}",
            rows.len(),
            columns.len()
        );
        return Err(Fault::new(FaultKind::Size, message)
            .with_help("keep fewer rows of the table, or save it as `.csv`"));
    }
    budget.reserve(table.cells.len() * 600)?;
    let fitted = |text: String| fit(&text, WIDEST_LABEL, FONT);
    let [down, across] = [rows, columns].map(|side| side.iter().map(name).map(fitted).collect::<Vec<_>>());
    let mut labels = Vec::with_capacity(table.cells.len());
    for (step, (_, value)) in table.cells.iter().enumerate() {
        budget.check_at(step)?;
        labels.push(fitted(label(value)));
    }
    let roomy = (widest(labels.iter().chain(&across)) + 12.0).max(34.0);
    let is_labelled = roomy * columns.len() as f64 <= ROOM && ROW_HEIGHT * rows.len() as f64 <= ROOM;
    let side = |most: f64, count: usize| {
        if is_labelled { most } else { (700.0 / count as f64).floor().clamp(2.0, most) }
    };
    let (width, height) = (side(roomy, columns.len()), side(ROW_HEIGHT, rows.len()));
    let (left, top) = (MARGIN + 30.0 + widest(&down), 96.0);
    let (right, bottom) = (left + width * columns.len() as f64, top + height * rows.len() as f64);

    let mut canvas = Canvas::new((right + 2.0 * MARGIN).max(560.0).ceil(), &table.title());
    let colours = Colours::new(table);
    // Blank cells are grey, since the least number is nearly white.
    canvas.rect((left, top), (right - left, bottom - top), &format!(r#"fill="{BLANK}""#));
    let border = if width.min(height) >= 6.0 { r##" stroke="#ffffff""## } else { "" };
    for (step, (((row, column), value), label)) in table.cells.iter().zip(&labels).enumerate() {
        budget.check_at(step)?;
        let (x, y) = (left + width * *column as f64, top + height * *row as f64);
        canvas.rect(
            (x, y),
            (width, height),
            &format!(r#"class="cell" fill="{}"{border}"#, colours.of(value)),
        );
        if is_labelled {
            canvas.text(
                (x + width / 2.0, y + height / 2.0 + 4.5),
                r#"class="value" text-anchor="middle""#,
                label,
            );
        }
    }
    for (column, heading) in
        across.iter().enumerate().step_by(((widest(&across) + 8.0) / width).ceil() as usize)
    {
        let x = left + width * (column as f64 + 0.5);
        canvas.text((x, top - 8.0), r#"class="x-tick" text-anchor="middle""#, heading);
    }
    for (row, heading) in down.iter().enumerate().step_by((16.0 / height).ceil() as usize) {
        let y = top + height * (row as f64 + 0.5) + 4.5;
        canvas.text((left - 8.0, y), r#"class="y-tick" text-anchor="end""#, heading);
    }
    let (bold, middle) = (r#"text-anchor="middle" font-weight="bold""#, top.midpoint(bottom));
    let title = |field: &str, room: f64| fit(field, room + 80.0, FONT + 1.0);
    canvas.text(
        (left.midpoint(right), top - 28.0),
        &format!(r#"class="x-label" {bold}"#),
        &title(&table.columns.field, right - left),
    );
    let upright = format!(r#"class="y-label" {bold} transform="rotate(-90 32 {middle:.1})""#);
    canvas.text((32.0, middle), &upright, &title(&table.rows.field, bottom - top));
    canvas.bottom = bottom + 14.0;
    colours.draw_legend(&mut canvas, &table.cell);
    Ok(canvas.finish())
}

/// What tells a value apart in a heading or in the legend.
fn name(value: &Value) -> String {
    value.as_text().map_or_else(|| rounded(value), ToString::to_string)
}

/// What is written in a cell.
fn label(value: &Value) -> String {
    match value {
        Value::Number(number) if !number.is_whole() && number.to_f64().abs() < 100.0 => {
            numerals::significant(number, 3)
        }
        _ => name(value),
    }
}

fn amount(value: &Value) -> Option<f64> {
    value.as_number().map(Number::to_f64).filter(|number| is_drawable(*number))
}

struct Colours {
    /// For the numbers, if there are any.
    scale: Option<Axis>,
    /// The commonest of the other values, by name.
    categories: Vec<(String, &'static str)>,
    has_others: bool,
}

impl Colours {
    fn new(table: &CrossTable) -> Self {
        let values = || table.cells.iter().map(|(_, value)| value);
        let whole = values().filter_map(amount).all(|number| number.fract() == 0.0);
        let scale = extremes(values().filter_map(amount)).map(|range| Axis::spanning(range, 6.0, whole));
        let mut counts = BTreeMap::<String, usize>::new();
        values()
            .filter(|value| amount(value).is_none())
            .for_each(|value| *counts.entry(name(value)).or_default() += 1);
        let mut names: Vec<&String> = counts.keys().collect();
        // Beside a scale, a warm colour would pass for a number.
        let palette = CATEGORIES.into_iter().step_by(if scale.is_some() { 2 } else { 1 });
        let has_others = names.len() > palette.len();
        names.sort_by_key(|name| Reverse(counts[*name]));
        names.truncate(palette.len());
        names.sort();
        Self { scale, categories: names.into_iter().cloned().zip(palette).collect(), has_others }
    }

    fn of(&self, value: &Value) -> String {
        if let Some((scale, amount)) = self.scale.as_ref().zip(amount(value)) {
            return heat(scale.share(amount));
        }
        let name = name(value);
        self.categories.iter().find(|(known, _)| *known == name).map_or(OTHERS, |(_, colour)| colour).into()
    }

    fn draw_legend(&self, canvas: &mut Canvas, title: &str) {
        let left = MARGIN + 30.0;
        canvas.bottom += 16.0;
        canvas.text((left, canvas.bottom), r#"class="legend" font-weight="bold""#, &fit(title, 400.0, FONT));
        if let Some(scale) = &self.scale {
            draw_scale(canvas, (left, canvas.bottom + 8.0), 440.0, scale);
            canvas.bottom += 44.0;
        }
        let named = self.categories.iter().map(|(name, colour)| (fit(name, 300.0, FONT), *colour));
        let mut x = f64::INFINITY;
        for (name, colour) in named.chain(self.has_others.then(|| ("others".into(), OTHERS))) {
            let room = 44.0 + text_width(&name, FONT);
            if x + room > canvas.width {
                (x, canvas.bottom) = (left, canvas.bottom + 22.0);
            }
            canvas.rect((x, canvas.bottom - 12.0), (18.0, 14.0), &format!(r#"class="key" fill="{colour}""#));
            canvas.text((x + 24.0, canvas.bottom), r#"class="name""#, &name);
            x += room;
        }
    }
}
