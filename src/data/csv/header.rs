//! Finds where the table in a CSV file begins, and names its fields.

use pest::unicode::{XID_CONTINUE, XID_START};
use unicode_normalization::UnicodeNormalization;

use super::cell::{Numeral, is_text, unguarded};
use super::rows::{CsvRow, CsvRows, RawCell, Separator, is_blank};
use super::{SAMPLE, counts, line_of, spaces};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::source::Source;
use crate::words;

/// An end of `from -> to`. A heading that names one tells a header from a title.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ArrowEnd {
    From,
    To,
}

/// The end that a field such as `from_square` or `destination` is named after.
pub(crate) fn side_named(field: &str) -> Option<ArrowEnd> {
    const FROM: &[&str] =
        &["from", "source", "src", "start", "starting", "begin", "origin", "von", "van", "desde", "honnan"];
    const TO: &[&str] = &[
        "to",
        "destination",
        "dest",
        "dst",
        "end",
        "ending",
        "finish",
        "target",
        "nach",
        "naar",
        "hasta",
        "hova",
    ];
    let field = field.to_ascii_lowercase();
    let has = |names: &[&str]| field.split('_').any(|word| names.contains(&word.trim_end_matches("square")));
    match (has(FROM), has(TO)) {
        (true, false) => Some(ArrowEnd::From),
        (false, true) => Some(ArrowEnd::To),
        _ => None,
    }
}

/// The header if there is one, and the rows of data.
pub(super) fn find<'a>(mut rows: CsvRows<'a>, budget: &Budget) -> Result<(Option<CsvRow<'a>>, CsvRows<'a>)> {
    let mut sample = vec![];
    for row in rows.clone().take(SAMPLE) {
        budget.check()?;
        sample.push(row?);
    }
    let is_spaced = rows.separator == Separator::Spaces;
    if !is_spaced {
        sample.drain(..titles(&sample, rows.source)?);
    }
    let is_counted =
        matches!(&sample[..], [top, next, ..] if counts::count(top).is_some() && next.cells.len() > 1);
    let count = is_counted.then(|| sample.remove(0));
    let Some((first, below)) = sample.split_first_mut() else { return Ok((None, rows)) };
    if let Some(next) = below.first().filter(|_| is_spaced) {
        spaces::join_headings(first, next.width, rows.source);
    }
    let header = is_header(first, below, rows.source)?.then(|| first.clone());
    rows.at = if header.is_some() { first.span.range().end + 1 } else { first.span.range().start };
    if let Some(count) = count {
        counts::check(&count, &rows, budget)?;
        rows.skips_counts = true;
    }
    Ok((header, rows))
}

/// A number, even a mistyped one such as `3->11`, is neither a title nor the name of a lone column.
pub(super) fn is_wordy(text: &str) -> bool {
    is_text(text) && (text.contains(char::is_alphabetic) || !text.contains(char::is_numeric))
}

pub(super) fn all_texts(row: &CsvRow) -> bool {
    row.cells.iter().all(|cell| is_text(&cell.text))
}

pub(super) fn side_of(cell: &RawCell) -> Option<ArrowEnd> {
    side_named(&field(&cell.text))
}

fn names_a_side(row: &CsvRow, side: ArrowEnd) -> bool {
    row.cells.iter().any(|cell| side_of(cell) == Some(side))
}

pub(super) fn names_both_sides(row: &CsvRow) -> bool {
    names_a_side(row, ArrowEnd::From) && names_a_side(row, ArrowEnd::To)
}

/// How many rows stand above the table.
fn titles(rows: &[CsvRow], source: &Source) -> Result<usize> {
    let wordy = rows.iter().take_while(|row| is_wordy(&row.cells[0].text)).count();
    let Some(wide) = rows.iter().position(|row| row.cells.len() > 1) else {
        let is_titled = wordy > 1 && wordy < rows.len() && rows[wordy - 1].follows_gap;
        return Ok(if is_titled && !rows[wordy..].iter().any(all_texts) { wordy - 1 } else { 0 });
    };
    if wide > wordy {
        return Ok(wordy);
    }
    let is_plain_header = names_both_sides(&rows[wide])
        || (wide == 0
            && rows[0].cells.len() == rows[0].width
            && rows.iter().all(|row| row.width == rows[0].width)
            && rows[0].cells.iter().all(|cell| field(&cell.text) == cell.text));
    let over_data =
        |at: &usize| all_texts(&rows[*at]) && rows.get(at + 1).is_some_and(|next| !all_texts(next));
    if let Some(at) = (wide + 1..wordy).find(over_data).filter(|_| !is_plain_header) {
        let (header, above) = (&rows[at], &rows[wide..at]);
        let is_prose = |row: &CsvRow| {
            let line = source.slice(row.span);
            line.contains(", ") || line.starts_with("# ") || row.cells[0].text.ends_with(':')
        };
        let is_note = |row: &CsvRow| {
            (row.cells.len() < header.cells.len() && row.cells[0].column <= header.cells[0].column)
                || (is_prose(row) && !is_prose(header))
        };
        let is_full = rows[at + 1..].iter().all(|row| row.cells.len() <= header.cells.len());
        if (is_full && above.iter().all(is_note)) || (names_both_sides(header) && above.len() < 10) {
            return Ok(at);
        }
        if is_full
            && header.follows_gap
            && rows[at + 1..].iter().all(|row| !row.follows_gap && !all_texts(row))
        {
            let (first, second) = (line_of(source, rows[wide].span), line_of(source, header.span));
            return Err(Diagnostic::new(
                Code::CsvAmbiguous,
                format!("the table may begin on line {first} or on line {second}"),
            )
            .label(header.span, "a header, or a row")
            .label(rows[wide].span, "a title, or a part of the table")
            .with_help("delete what is no part of the table, or else the empty line inside it"));
        }
    }
    // A lone name over data may be a header whose other cells are empty.
    let is_sparse_header = wide > 0 && !all_texts(&rows[wide]) && {
        let (row, data) = (&rows[wide - 1], &rows[wide]);
        let is_a_side = !row.cells[0].text.contains(' ') && side_of(&row.cells[0]).is_some();
        row.width == data.width && (row.cells[0].column > data.cells[0].column || is_a_side)
    };
    if wide > 0 && !is_sparse_header {
        check_title(&rows[wide - 1], &rows[wide], source)?;
    }
    Ok(wide - usize::from(is_sparse_header))
}

/// `Ann,` right above `Bob,3` may as well be a row with an empty cell.
fn check_title(title: &CsvRow, data: &CsvRow, source: &Source) -> Result<()> {
    let heads_texts = data.cells[0].column == title.cells[0].column && is_text(&data.cells[0].text);
    if !heads_texts
        || title.width != data.width
        || data.follows_gap
        || all_texts(data)
        || names_both_sides(data)
    {
        return Ok(());
    }
    let message = format!("line {} may be a title or a row", line_of(source, title.span));
    Err(Diagnostic::new(Code::CsvAmbiguous, message)
        .label(title.span, "only one cell is filled, and no header follows")
        .with_help(
            "put a header that names every column above the first row, or an empty line below a title",
        ))
}

fn is_header(first: &CsvRow, below: &[CsvRow], source: &Source) -> Result<bool> {
    let top = &first.cells[0].text;
    if first.width == 1 && !is_wordy(top) && !top.starts_with('_') && below.iter().all(all_texts) {
        return Ok(false);
    }
    if all_texts(first) || names_both_sides(first) {
        return Ok(true);
    }
    let is_over_numbers = |top: &&RawCell| {
        let mut column = below.iter().filter_map(|row| {
            row.cells.binary_search_by_key(&top.column, |cell| cell.column).ok().map(|at| &row.cells[at])
        });
        column.clone().next().is_some() && column.all(|cell| Numeral::parse(&cell.text).is_some())
    };
    let Some(odd) = first.cells.iter().filter(|cell| is_text(&cell.text)).find(is_over_numbers) else {
        return Ok(false);
    };
    let message = format!("line {} may be a header or a row with a mistake", line_of(source, first.span));
    Err(Diagnostic::new(Code::CsvAmbiguous, message)
        .label(
            odd.span,
            format!(
                "`{}` is a text above numbers, but not all of its line is text",
                words::excerpt(&odd.text)
            ),
        )
        .with_help("correct this cell, or have a header with a letter in every name, as in `year 2024`"))
}

/// A name for each of `columns`.
pub(super) fn fields(header: Option<&CsvRow>, columns: &[usize], source: &Source) -> Result<Vec<String>> {
    let mut cells = header.iter().flat_map(|row| &row.cells).peekable();
    let mut seen = foldhash::HashMap::default();
    let mut name = |(index, column): (usize, &usize)| {
        let cell = cells.next_if(|cell| cell.column == *column);
        let name = cell.map(|cell| field(&cell.text)).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| unnamed(index));
        let Some(span) = cell.map(|cell| cell.span).or(header.map(|row| row.span)) else { return Ok(name) };
        let Some(earlier) = seen.insert(name.clone(), span) else { return Ok(name) };
        let message =
            format!("two columns on line {} are called `{}`", line_of(source, span), words::excerpt(&name));
        Err(Diagnostic::new(Code::CsvShape, message)
            .label(span, "again")
            .label(earlier, "first")
            .with_help("rename one of them; letter case and punctuation do not tell names apart"))
    };
    columns.iter().enumerate().map(&mut name).collect()
}

/// What a script writes after the dot: `Win rate (%)` is `win_rate`.
fn field(heading: &str) -> String {
    let heading = heading.trim_matches(is_blank);
    let heading: String = unguarded(heading).unwrap_or(heading).nfc().collect();
    if is_name(&heading) && !heading.starts_with(char::is_uppercase) {
        return heading;
    }
    let lower = heading.to_lowercase();
    let parts: Vec<&str> =
        lower.split(|character| !XID_CONTINUE(character)).filter(|part| !part.is_empty()).collect();
    let name = parts.join("_");
    if name.is_empty() || is_name(&name) { name } else { format!("_{name}") }
}

/// The field for the key at `index` of a JSON object: the key itself if it is a name, and else as for a heading.
pub(crate) fn field_of_key(key: &str, index: usize) -> String {
    let name = if is_name(key) { key.nfc().collect() } else { field(key) };
    if name.is_empty() { unnamed(index) } else { name }
}

fn unnamed(index: usize) -> String {
    format!("column{}", index + 1)
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first| first == '_' || XID_START(first)) && text.chars().all(XID_CONTINUE)
}
