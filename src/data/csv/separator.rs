//! Finds the character that parts the cells of a CSV file.

use super::cell::Numeral;
use super::header::all_texts;
use super::rows::{CsvRow, CsvRows, Separator};
use super::{SAMPLE, counts, line_of, spaces};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::source::Source;
use crate::words;

/// Those that are least likely to stand inside a cell come first.
const CANDIDATES: [u8; 4] = *b"\t;,|";

pub(super) fn name(separator: Separator) -> String {
    match separator {
        Separator::Spaces => "space".into(),
        Separator::Byte(b'\t') => "tab".into(),
        Separator::Byte(b';') => "semicolon".into(),
        Separator::COMMA => "comma".into(),
        Separator::Byte(other) => format!("`{}`", char::from(other)),
    }
}

pub(super) fn rows_of<'a>(source: &'a Source, budget: &Budget) -> Result<CsvRows<'a>> {
    let first = source.text.split('\n').next().unwrap_or_default();
    if let Some(separator) = declared(first) {
        return Ok(CsvRows { at: first.len() + 1, ..CsvRows::new(source, Separator::Byte(separator)) });
    }
    let (mut best, mut highest) = (CsvRows::new(source, Separator::COMMA), 0);
    for separator in CANDIDATES.into_iter().filter(|separator| source.text.contains(char::from(*separator))) {
        let rows = CsvRows::new(source, Separator::Byte(separator));
        let (mut score, mut splits_all, mut is_counted) = (0, true, false);
        for (index, row) in rows.clone().take(SAMPLE).enumerate() {
            budget.check()?;
            match row {
                Ok(row) if row.width > 1 => score += 2 + 2 * row.numbers() / row.cells.len(),
                Ok(row) if (is_counted || index == 0) && counts::count(&row).is_some() => is_counted = true,
                _ => splits_all = false,
            }
        }
        // A bar is too common in texts to count unless it is on every line.
        if splits_all || (score > highest && separator != b'|') {
            (best, highest) = (rows, score);
        }
        if splits_all {
            let header = best.clone().map_while(Result::ok).find(|row| row.width > 1);
            // Tabs may be mixed with spaces, but a header settles any other separator.
            if separator != b'\t' && header.as_ref().is_some_and(all_texts) {
                return Ok(best);
            }
            break;
        }
    }
    if let Some(rows) = spaces::rows_of(&best, budget)? {
        return Ok(rows);
    }
    refuse_decimal_commas(&best)?;
    Ok(best)
}

/// Excel's `sep=;`, which may be quoted or padded like a row.
fn declared(line: &str) -> Option<u8> {
    let (key, rest) = line.trim_start_matches('"').split_once('=')?;
    let separator = rest.bytes().next().filter(|byte| *byte != b'"' && !byte.is_ascii_alphanumeric())?;
    let is_alone = rest.bytes().all(|byte| byte == separator || b"\" ".contains(&byte));
    (key.eq_ignore_ascii_case("sep") && separator.is_ascii() && is_alone).then_some(separator)
}

/// One word over lines like `1,5` is a header over decimals, or a title over two columns.
fn refuse_decimal_commas(rows: &CsvRows) -> Result<()> {
    let mut sample = rows.clone().take(SAMPLE).map_while(Result::ok);
    let Some(top) = sample.next().filter(|top| rows.separator == Separator::COMMA && top.width == 1) else {
        return Ok(());
    };
    let below: Vec<CsvRow> = sample.collect();
    let line = |row: &CsvRow| rows.source.slice(row.span);
    let could_be_decimals = top.numbers() == 0
        && below.first().is_some_and(|row| !row.follows_gap)
        && below.iter().all(|row| row.width <= 2 && Numeral::parse(line(row)).is_some());
    let Some(row) = below.iter().find(|row| could_be_decimals && row.width == 2) else { return Ok(()) };
    let (number, written) = (line_of(rows.source, row.span), words::excerpt(line(row)));
    Err(Diagnostic::new(Code::CsvAmbiguous, format!("`{written}` on line {number} may be one number or two"))
        .label(row.span, "two cells, or a decimal comma")
        .label(top.span, "a title, or the name of the only column")
        .with_help("for two columns add a header such as `from,to`; for one, make `sep=;` the first line"))
}
