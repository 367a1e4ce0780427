//! Lays out rows in aligned columns.

use dashu_base::UnsignedAbs;
use dashu_ratio::RBig;
use unicode_width::UnicodeWidthStr;

use super::{chart, escape_controls};
use crate::number::{Number, numerals};
use crate::value::{CrossTable, List, Record, Value};

/// A longer table is shown by its two ends.
const MOST_ROWS: usize = 500;
const HEAD_ROWS: usize = 30;
const TAIL_ROWS: usize = 10;

/// A table of more columns has no room for a decimal beside each fraction.
const NARROW: usize = 6;

/// Of a two-way table.
const MOST_COLUMNS: usize = 200;

/// The most characters of a value in one cell.
const CELL: usize = 80;

/// A longer fraction says less to a reader than its first digits do.
const FRACTION: usize = 32;

/// The cells of a table that are shown.
pub(crate) struct Table {
    pub(super) headings: Vec<TextCell>,
    pub(super) rows: Vec<Vec<TextCell>>,
    /// Before which row others are left out, and a note that says so.
    pub(super) gap: Option<(usize, String)>,
    /// Says that columns are left out.
    pub(super) foot: Option<String>,
}

pub(crate) struct TextCell {
    pub(super) text: String,
    pub(super) right: bool,
    /// The value as a fraction and as a short decimal, if it is exact, not whole, and short enough.
    fraction: Option<(String, String)>,
}

impl TextCell {
    pub fn left(text: &str) -> Self {
        Self {
            text: escape_controls(text).replace('\n', "\\n").replace('\t', "\\t"),
            right: false,
            fraction: None,
        }
    }

    pub fn right(text: &str) -> Self {
        Self { right: true, ..Self::left(text) }
    }

    pub fn of(value: &Value) -> Self {
        match value {
            Value::Text(text) if text.item.len() <= 4 * CELL => Self::left(&text.item),
            Value::Number(number) => {
                let text = match numerals::is_written_as_fraction(number) {
                    true => long_decimal(number).unwrap_or_else(|| value.cut_to(FRACTION)),
                    false => value.cut_to(CELL),
                };
                let fraction = short_fraction(number).map(|fraction| (fraction, chart::rounded(value)));
                Self { fraction, ..Self::right(&text) }
            }
            _ => Self::left(&value.cut_to(CELL)),
        }
    }

    pub fn width(&self) -> usize {
        self.text.width()
    }
}

fn short_fraction(number: &Number) -> Option<String> {
    let ratio = (number.is_exact() && !number.is_whole() && number.heap_bytes() < 200)
        .then(|| number.to_ratio())??;
    Some(ratio.to_string()).filter(|fraction| fraction.len() <= FRACTION)
}

/// Writes `0.625` as `5/8` in a column that has a fraction such as `5/54`. `with_decimals`, it is `5/8 ≈ 0.625`, so that
/// the rows can be compared.
pub(crate) fn match_fractions(rows: &mut [Vec<TextCell>], with_decimals: bool) {
    for column in 0..rows.first().map_or(0, Vec::len) {
        let cells = || rows.iter().filter_map(|row| row.get(column));
        if !cells().any(|cell| cell.fraction.as_ref().is_some_and(|(fraction, _)| *fraction == cell.text)) {
            continue;
        }
        let width = cells().filter_map(|cell| Some(cell.fraction.as_ref()?.1.len())).max().unwrap_or(0);
        for cell in rows.iter_mut().filter_map(|row| row.get_mut(column)) {
            match (cell.fraction.take(), with_decimals) {
                (Some((fraction, decimal)), true) => cell.text = format!("{fraction} ≈ {decimal:width$}"),
                (Some((fraction, _)), false) => cell.text = fraction,
                (None, true) if cell.right => cell.text += &" ".repeat(width + 3),
                (None, _) => {}
            }
        }
    }
}

/// All the digits of a number such as a spreadsheet saves, if they are shorter than its fraction.
fn long_decimal(number: &Number) -> Option<String> {
    const PLACES: usize = 24;
    let ratio = (number.heap_bytes() < 200).then(|| number.to_ratio())??;
    let scaled = &*ratio * RBig::from(10u128.pow(PLACES as u32));
    let digits = format!("{:0>1$}", scaled.numerator().unsigned_abs().to_string(), PLACES + 1);
    let (whole, places) = digits.split_at(digits.len() - PLACES);
    let sign = if number.sign().is_lt() { "-" } else { "" };
    let decimal = format!("{sign}{whole}.{}", places.trim_end_matches('0'));
    (scaled.is_int() && decimal.len() <= FRACTION.min(ratio.to_string().len())).then_some(decimal)
}

/// The first row of `list` if it is a table: a list of records with the same fields.
pub(crate) fn first_row(list: &List) -> Option<Record> {
    let Value::Record(model) = list.iter().next()? else { return None };
    let alike = |item: Value| matches!(item, Value::Record(row) if row.aligned_with(&model).is_some());
    (!model.fields().is_empty() && list.iter().all(alike)).then_some(model)
}

pub(crate) fn of_records(list: &List, model: &Record) -> Table {
    let headings: Vec<&str> = model.fields().iter().map(|field| field.as_str()).collect();
    with_headings(&headings, list.len(), |index| match list.at(index) {
        Value::Record(row) => row.aligned_with(model).into_iter().flatten().map(TextCell::of).collect(),
        _ => vec![],
    })
}

/// The corner names the fields of the rows and of the columns, as in `total \ up`.
pub(crate) fn of_cross_table(table: &CrossTable) -> Table {
    let (rows, columns) = (&table.rows, &table.columns);
    let shown = columns.headings.len().min(MOST_COLUMNS);
    let mut headings = vec![format!("{} \\ {}", rows.field, columns.field)];
    headings.extend(columns.headings[..shown].iter().map(|heading| TextCell::of(heading).text));
    let headings: Vec<&str> = headings.iter().map(String::as_str).collect();
    let cells = with_headings(&headings, rows.headings.len(), |row| {
        let cells = (0..shown).map(|column| table.at(row, column).map_or(TextCell::left(""), TextCell::of));
        [TextCell::of(&rows.headings[row])].into_iter().chain(cells).collect()
    });
    let more = columns.headings.len() - shown;
    Table { foot: (more > 0).then(|| format!("… {more} more columns …")), ..cells }
}

/// A table of `count` rows, of which only those that are shown are made.
pub(crate) fn with_headings(headings: &[&str], count: usize, row: impl Fn(usize) -> Vec<TextCell>) -> Table {
    let skipped = if count > MOST_ROWS { HEAD_ROWS..count - TAIL_ROWS } else { count..count };
    let mut rows: Vec<Vec<TextCell>> = (0..skipped.start).chain(skipped.end..count).map(row).collect();
    match_fractions(&mut rows, headings.len() <= NARROW);
    let heading = |(column, text): (usize, &&str)| TextCell {
        right: rows.iter().any(|row| row.get(column).is_some_and(|cell| cell.right)),
        ..TextCell::left(text)
    };
    let headings = headings.iter().enumerate().map(heading).collect();
    let gap = (!skipped.is_empty()).then(|| (HEAD_ROWS, format!("… {} more rows …", skipped.len())));
    Table { headings, rows, gap, foot: None }
}

impl Table {
    pub(super) fn text(self) -> String {
        let (columns, mut rows) = (self.headings.len(), self.rows);
        rows.insert(0, self.headings);
        let rule = |column| TextCell::left(&"─".repeat(column_width(&rows, column)));
        rows.insert(1, (0..columns).map(rule).collect());
        let mut lines = aligned(&rows);
        if let Some((at, note)) = self.gap {
            lines.insert(2 + at, note);
        }
        lines.extend(self.foot);
        lines.join("\n")
    }
}

pub(crate) fn aligned(rows: &[Vec<TextCell>]) -> Vec<String> {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns).map(|column| column_width(rows, column)).collect();
    let line = |row: &Vec<TextCell>| {
        let padded = row.iter().zip(&widths).map(|(cell, width)| {
            let padding = " ".repeat(width - cell.width());
            if cell.right { padding + &cell.text } else { cell.text.clone() + &padding }
        });
        padded.collect::<Vec<_>>().join("  ").trim_end().to_string()
    };
    rows.iter().map(line).collect()
}

pub(crate) fn column_width(rows: &[Vec<TextCell>], column: usize) -> usize {
    rows.iter().filter_map(|row| row.get(column)).map(TextCell::width).max().unwrap_or(0)
}
