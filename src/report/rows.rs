//! Tables and distributions as rows of cells, in the columns that `docs/files.md` promises.

use std::sync::Arc;

use arcstr::ArcStr;

use super::table;
use crate::budget::Budget;
use crate::number::{Estimate, Number};
use crate::value::{CrossTable, Fault, List, Listing, Record, Value};

pub(crate) enum Cell {
    Empty,
    /// Never an estimate, and never too large for a float unless it is whole.
    Number(Number),
    Truth(bool),
    Text(ArcStr),
}

impl Cell {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Number(number) => Self::number(number),
            Value::Truth(truth) => Self::Truth(*truth),
            Value::Text(text) => Self::Text(text.item.clone()),
            other => Self::Text(other.to_string().into()),
        }
    }

    pub fn number(number: &Number) -> Self {
        match number {
            Number::Int(_) => Self::Number(number.clone()),
            Number::Big(_) if number.is_whole() => Self::Number(number.clone()),
            _ => match number.to_f64() {
                float if float.is_finite() => Self::Number(Number::Approximate(float)),
                _ => Self::Text(number.to_string().into()),
            },
        }
    }

    fn float(float: f64) -> Self {
        Self::number(&Number::Approximate(float))
    }
}

/// Adds the cells of the row at an index.
type Fill = Box<dyn Fn(usize, &mut Vec<Cell>) -> Result<(), Fault>>;

/// Its rows are made one at a time, so that a long table is never held twice.
pub(crate) struct Rows {
    /// The heading of each.
    pub columns: Vec<Cell>,
    /// The headings aside.
    pub height: usize,
    fill: Fill,
}

impl Rows {
    /// Hands over the cells of each row in turn, one for each column.
    pub fn each_row(
        &self,
        budget: &Budget,
        mut take: impl FnMut(&[Cell]) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut cells = Vec::with_capacity(self.columns.len());
        for index in 0..self.height {
            if index % 64 == 0 {
                budget.check()?;
            }
            cells.clear();
            (self.fill)(index, &mut cells)?;
            take(&cells)?;
        }
        Ok(())
    }

    /// `None` unless `list` is empty, or all records with the same fields.
    pub fn of_table(list: &List) -> Option<Self> {
        if list.is_empty() {
            return Some(Self::headings(&[]));
        }
        let model = table::first_row(list)?;
        let mut shapes = vec![FieldColumns::Single; model.fields().len()];
        for row in list.iter() {
            for (shape, value) in shapes.iter_mut().zip(fields(&row, &model)) {
                if matches!(value, Value::Number(Number::Estimate(_))) {
                    *shape = FieldColumns::WithMargin;
                }
            }
        }
        Some(Self::of_records(list.clone(), model, shapes, &[]))
    }

    /// The head, the finite outcomes, the tail, and then endless play.
    pub fn of_distribution(listing: Listing) -> Self {
        let names = ["outcome", "chance", "margin", "games"];
        let columns = Self::headings(&names[..if listing.seed.is_some() { 4 } else { 2 }]).columns;
        let heads = usize::from(listing.head.is_some());
        let height = heads + listing.chances.list().len() + usize::from(listing.tail.is_some());
        let tail_at = if listing.tail.is_some() { heads + listing.finite_count() } else { height };
        let fill = move |row: usize, cells: &mut Vec<Cell>| {
            let Listing { chances, head, tail, .. } = &listing;
            let (end, side) = if row < heads { (head, "less") } else { (tail, "more") };
            if let Some(end) = end.as_ref().filter(|_| row < heads || row == tail_at) {
                cells.push(Cell::Text(arcstr::format!("{} or {side}", end.from)));
                cells.push(Cell::number(&end.chance));
                return Ok(());
            }
            let index = row - heads - usize::from(row > tail_at);
            cells.push(Cell::of(&chances.list().at(index)));
            if let Some(Estimate { value, margin }) = listing.estimate_at(index) {
                cells.extend([Cell::float(value), Cell::float(margin), Cell::number(chances.weight(index))]);
            } else {
                cells.push(Cell::number(&chances.chance_at(index)?));
            }
            Ok(())
        };
        Self { columns, height, fill: Box::new(fill) }
    }

    /// A table in which each of the fields `by_seat` holds a list, and becomes a column for each of the `players`.
    pub fn with_seats(rows: &List, by_seat: &[ArcStr], players: &[ArcStr]) -> Self {
        let Some(model) = table::first_row(rows) else { return Self::headings(&[]) };
        let shape = |field| if by_seat.contains(field) { FieldColumns::Seats } else { FieldColumns::Single };
        let shapes = model.fields().iter().map(shape).collect();
        Self::of_records(rows.clone(), model, shapes, players)
    }

    /// The first column has the headings of the rows, below the name of their field.
    pub fn of_cross_table(table: Arc<CrossTable>) -> Self {
        let corner = Cell::Text(table.rows.field.clone());
        let columns = [corner].into_iter().chain(table.columns.headings.iter().map(Cell::of)).collect();
        let height = table.rows.headings.len();
        let fill = move |row: usize, cells: &mut Vec<Cell>| {
            cells.push(Cell::of(&table.rows.headings[row]));
            let cell = |column| table.at(row, column).map_or(Cell::Empty, Cell::of);
            cells.extend((0..table.columns.headings.len()).map(cell));
            Ok(())
        };
        Self { columns, height, fill: Box::new(fill) }
    }

    fn headings(names: &[&str]) -> Self {
        let columns = names.iter().map(|name| Cell::Text((*name).into())).collect();
        Self { columns, height: 0, fill: Box::new(|_, _| Ok(())) }
    }

    fn of_records(list: List, model: Record, shapes: Vec<FieldColumns>, players: &[ArcStr]) -> Self {
        let mut columns = vec![];
        for (field, shape) in model.fields().iter().zip(&shapes) {
            match shape {
                FieldColumns::Single => columns.push(field.clone()),
                // No field that a script writes has a space in its name, so these clash with none.
                FieldColumns::WithMargin => {
                    columns.extend([field.clone(), arcstr::format!("{field} margin")])
                }
                FieldColumns::Seats => {
                    columns.extend(players.iter().map(|name| arcstr::format!("{field} {name}")))
                }
            }
        }
        let (columns, height) = (columns.into_iter().map(Cell::Text).collect(), list.len());
        let fill = move |index: usize, cells: &mut Vec<Cell>| {
            for (shape, value) in shapes.iter().zip(fields(&list.at(index), &model)) {
                match (shape, value) {
                    (FieldColumns::Seats, Value::List(seats)) => {
                        cells.extend(seats.iter().map(|seat| Cell::of(&seat)))
                    }
                    (FieldColumns::WithMargin, Value::Number(Number::Estimate(estimate))) => {
                        cells.extend([Cell::float(estimate.value), Cell::float(estimate.margin)])
                    }
                    (FieldColumns::WithMargin, _) => cells.extend([Cell::of(value), Cell::Empty]),
                    _ => cells.push(Cell::of(value)),
                }
            }
            Ok(())
        };
        Self { columns, height, fill: Box::new(fill) }
    }
}

/// The columns that one field takes.
#[derive(Clone, Copy)]
enum FieldColumns {
    Single,
    WithMargin,
    Seats,
}

fn fields<'v>(row: &'v Value, model: &Record) -> Vec<&'v Value> {
    match row {
        Value::Record(row) => row.aligned_with(model).unwrap_or_default(),
        _ => vec![],
    }
}
