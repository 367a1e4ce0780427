//! The two-way table that `grid` makes of three fields of a table.

use arcstr::ArcStr;

use super::face::order;
use super::{Arguments, Fault, List, Record, Value, WrittenSize, compare};
use crate::limits;

pub(crate) struct CrossTable {
    pub rows: Headings,
    pub columns: Headings,
    /// The field that the cells are taken from.
    pub cell: ArcStr,
    /// Those that are filled, by their row and column, ascending.
    pub cells: Vec<((usize, usize), Value)>,
}

/// The headings along one side.
pub(crate) struct Headings {
    pub field: ArcStr,
    /// Distinct and ascending.
    pub headings: Vec<Value>,
}

impl CrossTable {
    /// From the arguments of `grid`.
    pub fn new(arguments: &Arguments) -> Result<Self, Fault> {
        let (table, budget) = (arguments.list(0)?, arguments.budget);
        let cell = arguments.field_name(3)?.clone();
        table.extent().walkable()?;
        budget.reserve(table.len() * 6 * size_of::<Value>())?;
        let (rows, columns) = (Headings::new(arguments, 1)?, Headings::new(arguments, 2)?);
        if rows.headings.len().saturating_mul(columns.headings.len()) > limits::SIZE {
            return Err(Fault::too_many(
                "cells in a grid",
                "keep fewer rows of the table, or round their numbers",
            ));
        }
        let (mut cells, mut size) = (vec![], WrittenSize::new(budget));
        for row in arguments.rows()? {
            let row = row?;
            let Some(value) = row.get(&cell) else { continue };
            if !size.add(value)? {
                let message = format!("a cell of a grid cannot hold {}", value.kind());
                return Err(Fault::wrong_type(message, "ask it for a number, such as `.mean`").of_operand(3));
            }
            cells.push(((rows.place(&row), columns.place(&row)), value.clone()));
        }
        if let (true, Some(row)) = (cells.is_empty(), arguments.rows()?.next()) {
            // No row has the field, so its name is wrong.
            arguments.field_of(&row?, 3)?;
        }
        cells.sort_by_key(|(place, _)| *place);
        for (step, [((row, column), a), (next, b)]) in cells.array_windows().enumerate() {
            budget.check_at(step)?;
            if (*row, *column) == *next && !agree(a, b, arguments)? {
                let place = format!("{} and {}", rows.describe(*row), columns.describe(*column));
                let message = format!("the cell for {place} is both {} and {}", a.brief(), b.brief());
                let help = "keep one row for each cell, as in `[row for row in table if …]`";
                return Err(Fault::bad_value(message, help).of_operand(0));
            }
        }
        cells.dedup_by_key(|(place, _)| *place);
        Ok(Self { rows, columns, cell, cells })
    }

    pub fn at(&self, row: usize, column: usize) -> Option<&Value> {
        let index = self.cells.binary_search_by_key(&(row, column), |(place, _)| *place).ok()?;
        Some(&self.cells[index].1)
    }

    /// As in `move by total and up`.
    pub fn title(&self) -> String {
        format!("{} by {} and {}", self.cell, self.rows.field, self.columns.field)
    }

    /// A record of `row`, `column` and `value` for each cell that is filled.
    pub fn records(&self, arguments: &Arguments) -> Result<List, Fault> {
        let record = Record::rows(["row", "column", "value"]);
        let records = self.cells.iter().map(|((row, column), value)| {
            record([&self.rows.headings[*row], &self.columns.headings[*column], value].map(Value::clone))
        });
        List::try_collect(records, arguments.budget)
    }
}

impl Headings {
    /// Of the field that the argument at `index` names.
    fn new(arguments: &Arguments, index: usize) -> Result<Self, Fault> {
        let (field, mut headings) = (arguments.field_name(index)?.clone(), vec![]);
        for row in arguments.rows()? {
            let heading = arguments.field_of(&row?, index)?.clone();
            if !has_order(&heading) {
                let message = format!("{} cannot head a row or a column", heading.brief());
                let help = "choose a field of numbers, texts or truths, or make texts with `text(…)`";
                return Err(Fault::wrong_type(message, help).of_operand(index));
            }
            headings.push(heading);
        }
        headings.sort_by(order);
        headings.dedup_by(|a, b| order(a, b).is_eq());
        headings.shrink_to_fit();
        Ok(Self { field, headings })
    }

    fn place(&self, row: &Record) -> usize {
        let own = row.get(&self.field).expect("every row has given its heading");
        self.headings.partition_point(|heading| order(heading, own).is_lt())
    }

    fn describe(&self, place: usize) -> String {
        format!("`{}` {}", self.field, self.headings[place].brief())
    }
}

fn has_order(value: &Value) -> bool {
    match value {
        Value::List(list) => list.iter().all(|item| has_order(&item)),
        _ => matches!(value, Value::Number(_) | Value::Text(_) | Value::Truth(_)),
    }
}

/// Whether two values for one cell are the same. Approximate numbers are if `<` cannot tell them apart.
fn agree(a: &Value, b: &Value, arguments: &Arguments) -> Result<bool, Fault> {
    if let (Value::Number(a), Value::Number(b)) = (a, b) {
        return Ok(compare::order_numbers(a, b).is_eq());
    }
    Ok(Fault::if_known(compare::equal(a, b, arguments.budget))?.unwrap_or_else(|| compare::is_same(a, b)))
}
