//! Rows of cells as a plain sheet.
//!
//! The library makes the file with its headings. It would hold every row in memory, some 700 bytes each,
//! so the rows go straight into the compressed XML.

use std::io::{self, Write};

use rust_xlsxwriter::{Format, Workbook};
use unicode_width::UnicodeWidthStr;

use super::{
    A4, DARK, MOST_COLUMNS, MOST_ROWS, WHITE, XlsxFault, XlsxResult, cell, check_text, letters, package,
    too_large,
};
use crate::budget::Budget;
use crate::number::Number;
use crate::report::rows::{Cell, Rows};
use crate::value::Fault;

const USE_CSV: &str = "save it as `.csv`, which has no such limit";

/// In a larger table the headings alone decide the widths.
const MOST_MEASURED_CELLS: usize = 100_000;

pub(crate) fn sheet(rows: &Rows, budget: &Budget) -> Result<Vec<u8>, Fault> {
    for (has, most, what) in [
        (rows.height, MOST_ROWS - 1, "rows below its headings"),
        (rows.columns.len(), MOST_COLUMNS, "columns"),
    ] {
        if has > most {
            return Err(too_large(
                format!("a sheet holds at most {most} {what}, and this has {has}"),
                USE_CSV,
            ));
        }
    }
    write(rows, budget).map_err(|error| error.0)
}

fn write(rows: &Rows, budget: &Budget) -> XlsxResult<Vec<u8>> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_name("Table")?;
    let Some(last_column) = (rows.columns.len() as u16).checked_sub(1) else { return package::pack(book) };
    let style = Format::new().set_bold().set_font_color(WHITE).set_background_color(DARK);
    for (column, (heading, width)) in (0..).zip(rows.columns.iter().zip(widths(rows, budget)?)) {
        match heading {
            Cell::Number(number) if number.to_f64().is_finite() => {
                sheet.write_number_with_format(0, column, number.to_f64(), &style)?
            }
            Cell::Truth(truth) => sheet.write_boolean_with_format(0, column, *truth, &style)?,
            _ => {
                let words = words_of(heading);
                check_text(&words, USE_CSV)?;
                sheet.write_string_with_format(0, column, words, &style)?
            }
        };
        sheet.set_column_width(column, (width + 3).clamp(12, 60) as f64)?;
    }
    sheet.set_freeze_panes(1, 0)?.set_repeat_rows(0, 0)?.set_paper_size(A4);
    package::with_first_sheet(&package::pack(book)?, |xml, out| {
        package::add_rows(xml, &cell(rows.height as u32, last_column), out, |out| {
            Ok(write_rows(rows, out, budget)?)
        })
    })
}

fn words_of(heading: &Cell) -> String {
    match heading {
        Cell::Empty => String::new(),
        Cell::Number(number) => number.to_string(),
        Cell::Truth(truth) => truth.to_string(),
        Cell::Text(text) => text.to_string(),
    }
}

fn widths(rows: &Rows, budget: &Budget) -> Result<Vec<usize>, Fault> {
    let mut widths: Vec<usize> = rows.columns.iter().map(|heading| words_of(heading).width()).collect();
    if rows.height * widths.len() <= MOST_MEASURED_CELLS {
        rows.each_row(budget, |cells| {
            for (width, cell) in widths.iter_mut().zip(cells) {
                if let Cell::Text(text) = cell {
                    *width = text.width().max(*width);
                }
            }
            Ok(())
        })?;
    }
    Ok(widths)
}

fn write_rows(rows: &Rows, out: &mut dyn Write, budget: &Budget) -> Result<(), Fault> {
    let columns: Vec<String> = (0..rows.columns.len() as u16).map(letters).collect();
    let mut number = 1;
    rows.each_row(budget, |cells| {
        number += 1;
        row(&number.to_string(), &columns, cells, out).map_err(|XlsxFault(fault)| fault)
    })
}

fn row(number: &str, columns: &[String], cells: &[Cell], out: &mut dyn Write) -> XlsxResult {
    write!(out, r#"<row r="{number}">"#)?;
    for (column, cell) in columns.iter().zip(cells) {
        write!(out, r#"<c r="{column}{number}""#)?;
        match cell {
            Cell::Empty => write!(out, "/>")?,
            Cell::Truth(truth) => write!(out, r#" t="b"><v>{}</v></c>"#, u8::from(*truth))?,
            Cell::Number(Number::Int(whole)) => write!(out, "><v>{whole}</v></c>")?,
            Cell::Number(number) => match number.to_f64() {
                float if float.is_finite() => write!(out, "><v>{float:?}</v></c>")?,
                _ => text(&number.to_string(), out)?,
            },
            Cell::Text(words) => text(words, out)?,
        }
    }
    Ok(write!(out, "</row>")?)
}

/// The rest of a cell that holds `text`.
fn text(text: &str, out: &mut dyn Write) -> XlsxResult {
    check_text(text, USE_CSV)?;
    write!(out, r#" t="inlineStr"><is><t xml:space="preserve">"#)?;
    escaped(text, out)?;
    Ok(write!(out, "</t></is></c>")?)
}

/// What XML cannot hold is written like `_x0001_`, and so is an `_` that would be read as the start of that.
pub(crate) fn escaped(text: &str, out: &mut dyn Write) -> io::Result<()> {
    let mut written = 0;
    for (at, character) in text.char_indices() {
        let escape = match character {
            '&' => "&amp;".into(),
            '<' => "&lt;".into(),
            '>' => "&gt;".into(),
            '\t' | '\n' => continue,
            '_' if !looks_escaped(&text.as_bytes()[at..]) => continue,
            '_' | '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => format!("_x{:04X}_", character as u32),
            _ => continue,
        };
        write!(out, "{}{escape}", &text[written..at])?;
        written = at + character.len_utf8();
    }
    out.write_all(&text.as_bytes()[written..])
}

fn looks_escaped(text: &[u8]) -> bool {
    matches!(text.get(..6), Some([b'_', b'x', digits @ ..]) if digits.iter().all(u8::is_ascii_hexdigit))
}

#[cfg(test)]
mod tests {
    #[test]
    fn escapes_what_xml_cannot_hold() {
        let mut out = vec![];
        super::escaped("a\u{1}\r\n<é>_x0041_ _xy\u{ffff}", &mut out).unwrap();
        assert_eq!(String::from_utf8(out).unwrap(), "a_x0001__x000D_\n&lt;é&gt;_x005F_x0041_ _xy_xFFFF_");
    }
}
