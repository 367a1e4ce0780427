//! The rows of the workbook that hold the rolls.

use std::io::Write;

use rust_xlsxwriter::Format;

use super::addresses::{Addresses, DIE, FIRST_HAND, FIRST_ROLL_ROW, PLAYER};
use super::look::Styles;
use super::recorded::{RecordedPlay, TableState};
use crate::budget::Budget;
use crate::report::xlsx::plain::escaped;
use crate::report::xlsx::{XlsxResult, cell, letters, package};

pub(super) struct Rolls<'a> {
    pub places: &'a Addresses,
    pub record: &'a RecordedPlay<'a>,
    pub styles: &'a Styles,
}

pub(super) struct RollCell<'a> {
    pub column: u16,
    pub formula: Option<&'a dyn Fn() -> String>,
    /// The result of the formula, if there is one.
    pub content: Content<'a>,
    pub format: &'a Format,
}

pub(super) enum Content<'a> {
    Name(&'a str),
    Number(i64),
    Empty,
}

impl Rolls<'_> {
    /// Hands over the cells of `row`, from left to right.
    pub fn each_cell(&self, row: u32, take: &mut dyn FnMut(RollCell) -> XlsxResult) -> XlsxResult {
        let Self { places, record, styles } = *self;
        let index = (row - FIRST_ROLL_ROW) as usize;
        let (die, after) = record.rolls.get(index).map(|(die, after)| (*die, after)).unzip();
        let (seat, before) = after.map(|_| record.before(index)).unzip();
        let number = |number: Option<i64>| number.map_or(Content::Empty, Content::Number);

        let content = seat.map_or(Content::Empty, |seat| Content::Name(&record.names[seat]));
        take(RollCell {
            column: PLAYER,
            formula: Some(&|| places.player(row)),
            content,
            format: &styles.player,
        })?;
        let live_die: &dyn Fn() -> String = &|| places.die(row);
        let formula = record.is_live.then_some(live_die);
        take(RollCell { column: DIE, formula, content: number(die), format: &styles.die })?;

        let mut put = |column: u16, formula: &dyn Fn() -> String, result: Option<i64>, format: &Format| {
            take(RollCell { column, formula: Some(formula), content: number(result), format })
        };
        for (column, seat) in (FIRST_HAND..=places.last_hand).zip(0..) {
            put(column, &|| places.hand(row, column), after.map(|after| after.sticks[seat]), &styles.number)?;
        }
        for (column, hole) in (places.first_hole..=places.last_hole).zip(1..) {
            let is_filled = after.map(|after| after.holes.contains(&hole).into());
            put(column, &|| places.hole(row, column), is_filled, &styles.number)?;
        }
        put(places.cylinder, &|| places.cylinder(row), after.map(|after| after.cylinder), &styles.number)?;

        let own_sticks = |position: Option<&TableState>| Some(position?.sticks[seat?]);
        let change = own_sticks(after).zip(own_sticks(before)).map(|(now, then)| now - then);
        let from_one = |seat: Option<usize>| seat.map(|seat| seat as i64 + 1);
        put(places.seat, &|| places.seat(row), from_one(seat), &styles.helper)?;
        put(places.change, &|| places.change(row), change, &styles.helper)?;
        put(places.left, &|| places.left(row), own_sticks(after), &styles.helper)?;
        put(places.next, &|| places.next(row), from_one(after.and_then(|after| after.next)), &styles.helper)
    }

    /// Writes the sheet `xml`, which ends at the row `above`, and the rest of the rolls as a spreadsheet does when
    /// a row is filled down: the first states each formula, and the others refer to it.
    pub fn fill_down(&self, xml: &str, above: u32, out: &mut dyn Write, budget: &Budget) -> XlsxResult {
        let Addresses { next: last_column, last_row, .. } = *self.places;
        let (_, model) = xml.rsplit_once("<row ").expect("a sheet has rows");
        let style = |column: u16| {
            let (_, rest) = model.split_once(&format!(r#"<c r="{}" s=""#, cell(above, column)))?;
            rest.split('"').next()
        };
        // What stands before the number of the row, what follows it, and the reference to the formula.
        let pieces: Vec<[String; 3]> = (0..=last_column)
            .map(|column| {
                let style = style(column).unwrap_or_default();
                [
                    format!(r#"<c r="{}"#, letters(column)),
                    format!(r#"" s="{style}""#),
                    format!(r#"<f t="shared" si="{column}""#),
                ]
            })
            .collect();
        package::add_rows(xml, &cell(last_row, last_column), out, |out| {
            let mut line = vec![];
            for row in above + 1..=last_row {
                budget.progress("writing the workbook", row.into(), Some(last_row.into()))?;
                let number = (row + 1).to_string();
                line.clear();
                write!(line, r#"<row r="{number}">"#)?;
                self.each_cell(row, &mut |RollCell { column, formula, content, .. }| {
                    let [opening, style, shared] = &pieces[usize::from(column)];
                    let kind = if matches!(content, Content::Number(_)) { ">" } else { r#" t="str">"# };
                    [opening, &number, style, kind].iter().for_each(|piece| line.extend(piece.as_bytes()));
                    match formula {
                        Some(formula) if row == above + 1 => {
                            write!(
                                line,
                                r#"{shared} ref="{}:{}">"#,
                                cell(row, column),
                                cell(last_row, column)
                            )?;
                            escaped(&formula(), &mut line)?;
                            line.extend(b"</f>");
                        }
                        Some(_) => [shared, "/>"].iter().for_each(|piece| line.extend(piece.as_bytes())),
                        None => {}
                    }
                    line.extend(b"<v>");
                    match content {
                        Content::Name(name) => escaped(name, &mut line)?,
                        Content::Number(number) => write!(line, "{number}")?,
                        Content::Empty => {}
                    }
                    line.extend(b"</v></c>");
                    Ok(())
                })?;
                line.extend(b"</row>");
                out.write_all(&line)?;
            }
            Ok(())
        })
    }
}
