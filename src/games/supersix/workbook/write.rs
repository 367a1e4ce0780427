//! Writes the inputs and the formulas, with a recorded play as their cached results.

use rust_xlsxwriter::{DataValidation, DataValidationRule, Formula, Workbook, Worksheet};

use super::addresses::{
    Addresses, COLUMNS_BESIDE_HANDS, DIE, FIRST_HAND, FIRST_ROLL_ROW, HEADING_ROW, START_ROW, STARTER_ROW,
    TITLE_ROW, WINNER,
};
use super::look::{self, Styles};
use super::recorded::{RecordedPlay, TableState};
use super::rolls::{Content, RollCell, Rolls};
use super::{about, formulas};
use crate::budget::Budget;
use crate::limits;
use crate::report::xlsx::{MOST_COLUMNS, MOST_ROWS, XlsxResult, check_text, package, too_large};
use crate::value::Fault;

/// About what a formula takes in the library's table and as XML.
const BYTES_A_CELL: usize = 600;

/// The library writes the rolls down to here, each with its own formulas. Those below share theirs.
const LAST_SPELT_ROW: u32 = START_ROW + SPELT_ROLLS as u32;
const SPELT_ROLLS: usize = 1000;

/// About what a later cell takes in the record and in the compressed file.
const BYTES_A_SHARED_CELL: usize = 30;

/// The XML of more could pass the 4 GB that a part of the file may have.
const MOST_CELLS: usize = 50_000_000;

/// The library guesses the type of a cached result from its look, and would make a number of the name `007` or `Nan`.
/// This goes before such a name, and is taken out of the finished sheet.
const TEXT_MARK: char = '\u{fdd0}';

/// Comes before a game of this size is recorded.
pub(super) fn check_size(players: usize, rolls: usize, budget: &Budget) -> Result<(), Fault> {
    const { assert!(limits::PLAYERS + COLUMNS_BESIDE_HANDS <= MOST_COLUMNS) };
    const SHORTEN: &str = "give the play a lower `limit`, or save it as `.csv`";
    let most_rolls = MOST_ROWS - FIRST_ROLL_ROW as usize;
    if rolls > most_rolls {
        let message = format!("a sheet has room for {most_rolls} rolls, and this play has {rolls}");
        return Err(too_large(message, SHORTEN));
    }
    let columns = players + COLUMNS_BESIDE_HANDS;
    if columns * rolls > MOST_CELLS {
        let message =
            format!("a workbook has room for 50 million cells, and this play needs {}", columns * rolls);
        return Err(too_large(message, SHORTEN));
    }
    let spelt = rolls.clamp(RecordedPlay::ROLLS, SPELT_ROLLS);
    Ok(budget.reserve(columns * (spelt * BYTES_A_CELL + rolls * BYTES_A_SHARED_CELL))?)
}

fn result(record: &RecordedPlay) -> String {
    match record.rolls.last() {
        Some((_, TableState { next: None, .. })) => {
            marked(&record.names[record.before(record.rolls.len() - 1).0])
        }
        _ => formulas::no_winner(record.rolls.len()),
    }
}

/// `record` has passed `check_size`.
pub(super) fn workbook(record: &RecordedPlay, budget: &Budget) -> Result<Vec<u8>, Fault> {
    record.names.iter().try_for_each(|name| check_text(name, "give the player a shorter name"))?;
    write(record, budget).map_err(|error| error.0)
}

fn write(record: &RecordedPlay, budget: &Budget) -> XlsxResult<Vec<u8>> {
    let places =
        Addresses::new(record.names.len() as u16, record.rolls.len().max(RecordedPlay::ROLLS) as u32);
    let (mut book, styles) = (Workbook::new(), Styles::new());
    let sheet = book.add_worksheet().set_name("Super Six")?.set_formula_result_default("");
    look::format_sheet(sheet, &places, record, &styles)?;
    inputs(sheet, &places, record, &styles)?;
    restrict_inputs(sheet, &places, record)?;
    let winner = Formula::new(places.winner()).set_result(result(record));
    sheet.write_formula_with_format(TITLE_ROW, WINNER, winner, &styles.winner)?;
    let rolls = Rolls { places: &places, record, styles: &styles };
    for row in FIRST_ROLL_ROW..=places.last_row.min(LAST_SPELT_ROW) {
        budget.check()?;
        rolls.each_cell(row, &mut |cell| write_cell(sheet, row, cell))?;
    }
    about::notes(sheet, &places)?;
    about::page(book.add_worksheet(), &places, record)?;
    let bytes = package::pack(book)?;
    let is_long = places.last_row > LAST_SPELT_ROW;
    if !is_long && !record.names.iter().any(|name| needs_mark(name)) {
        return Ok(bytes);
    }
    package::with_first_sheet(&bytes, |xml, out| {
        let xml = xml.replace(&format!("<v>{TEXT_MARK}"), "<v>");
        if is_long {
            rolls.fill_down(&xml, LAST_SPELT_ROW, out, budget)
        } else {
            Ok(out.write_all(xml.as_bytes())?)
        }
    })
}

fn needs_mark(name: &str) -> bool {
    name.parse::<f64>().is_ok() || name.starts_with(['#', TEXT_MARK]) || matches!(name, "TRUE" | "FALSE")
}

fn marked(name: &str) -> String {
    if needs_mark(name) { format!("{TEXT_MARK}{name}") } else { name.into() }
}

fn inputs(sheet: &mut Worksheet, places: &Addresses, record: &RecordedPlay, styles: &Styles) -> XlsxResult {
    let (first, start) = record.before(0);
    sheet.write_string_with_format(STARTER_ROW, DIE, record.names[first].as_str(), &styles.name_input)?;
    for (column, (name, sticks)) in (FIRST_HAND..).zip(record.names.iter().zip(&start.sticks)) {
        sheet.write_string_with_format(HEADING_ROW, column, name.as_str(), &styles.name_input)?;
        sheet.write_number_with_format(START_ROW, column, *sticks as f64, &styles.number_input)?;
    }
    for (column, hole) in (places.first_hole..=places.last_hole).zip(1..) {
        sheet.write_number_with_format(HEADING_ROW, column, hole as f64, &styles.heading)?;
        sheet.write_number_with_format(
            START_ROW,
            column,
            u8::from(start.holes.contains(&hole)),
            &styles.start,
        )?;
    }
    sheet.write_number_with_format(START_ROW, places.cylinder, start.cylinder as f64, &styles.start)?;
    let first_seat = Formula::new(places.first_seat()).set_result((first + 1).to_string());
    sheet.write_formula_with_format(START_ROW, places.next, first_seat, &styles.helper)?;
    Ok(())
}

fn restrict_inputs(sheet: &mut Worksheet, places: &Addresses, record: &RecordedPlay) -> XlsxResult {
    let whole = |rule, message| DataValidation::new().allow_whole_number(rule).set_error_message(message);
    let starter = DataValidation::new()
        .allow_list_formula(Formula::new(places.hands(HEADING_ROW)))
        .set_error_message("Choose one of the names in row 3.")?;
    sheet.add_data_validation(STARTER_ROW, DIE, STARTER_ROW, DIE, &starter)?;
    let sticks = whole(DataValidationRule::GreaterThanOrEqualTo(1), "Type a whole number, 1 or more.")?;
    sheet.add_data_validation(START_ROW, FIRST_HAND, START_ROW, places.last_hand, &sticks)?;
    let holes = whole(DataValidationRule::Between(0, 1), "Type 1 for a filled hole, or 0 for an empty one.")?;
    sheet.add_data_validation(START_ROW, places.first_hole, START_ROW, places.last_hole, &holes)?;
    if !record.is_live {
        let dice = whole(DataValidationRule::Between(1, 6), "Type a whole number from 1 to 6.")?;
        sheet.add_data_validation(FIRST_ROLL_ROW, DIE, places.last_row, DIE, &dice)?;
    }
    Ok(())
}

fn write_cell(sheet: &mut Worksheet, row: u32, cell: RollCell) -> XlsxResult {
    let RollCell { column, formula, content, format } = cell;
    match (formula, content) {
        (Some(formula), content) => {
            let result = match content {
                Content::Name(name) => marked(name),
                Content::Number(number) => number.to_string(),
                Content::Empty => String::new(),
            };
            sheet.write_formula_with_format(
                row,
                column,
                Formula::new(formula()).set_result(result),
                format,
            )?
        }
        (None, Content::Number(die)) => sheet.write_number_with_format(row, column, die as f64, format)?,
        (None, _) => sheet.write_blank(row, column, format)?,
    };
    Ok(())
}
