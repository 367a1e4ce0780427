//! `read`: makes a table of a CSV file.

use std::path::Path;
use std::sync::Arc;

use arcstr::ArcStr;

use super::evaluator::{Evaluator, Mode};
use super::failure::{Evaluated, NoValue, this_is};
use crate::budget::Budget;
use crate::data::csv::{self, CsvTable, Literal};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::number::Number;
use crate::source::Source;
use crate::span::Span;
use crate::syntax::tree::Quoted;
use crate::value::{Fault, List, Record, Value};

impl Evaluator<'_> {
    /// `span` is the argument's, so the path starts from the file that holds the call.
    pub(super) fn read(&mut self, name: &Value, span: Span) -> Evaluated {
        let text = name.as_text().cloned().ok_or_else(|| {
            Diagnostic::new(Code::Type, "`read` needs the name of a file as a text")
                .label(span, this_is(name))
                .with_help("put the name in quotes: `read(\"board.csv\")`")
        })?;
        let path = self.beside(&Quoted { text, span })?;
        let identity = self.host.identify(&path);
        if let Some(table) = self.files.tables.get(&identity) {
            return Ok(table.clone());
        }
        if self.mode == Mode::Check && self.files.may_have_saved(&path) {
            return Err(NoValue::Unknown);
        }
        let table = self.table_at(&path).map_err(|error| match error.0.labels.is_empty() {
            true => error.label(span, "this file"),
            false => error.via(span, "in the file read here"),
        })?;
        self.note_read(&identity, &table);
        self.files.tables.insert(identity, table.clone());
        Ok(table)
    }

    fn table_at(&mut self, path: &Path) -> Result<Value> {
        let bytes = self.host.read(path).map_err(|error| self.unreadable(path, "csv", &error))?;
        let name = path.to_string_lossy();
        let (text, fault) = csv::decode(&name, bytes, self.context.sources.next_id());
        let source = self.context.sources.add(name.into(), Some(path.into()), text);
        fault.map_or_else(|| table_of(&source, self.budget()), Err)
    }
}

fn table_of(source: &Source, budget: &Budget) -> Result<Value> {
    let table = CsvTable::scan(source, budget)?;
    let fields: Arc<[ArcStr]> = table.fields.iter().map(ArcStr::from).collect();
    let mut steps = 0;
    let records = table.rows().map(|row| -> Result<Value> {
        let (span, cells) = row?;
        let mut values = Vec::with_capacity(cells.len());
        for cell in cells {
            steps += 1;
            budget.check_at(steps)?;
            values.push(
                value_of(cell, budget).map_err(|fault| Diagnostic::from(fault).label(span, "in this row"))?,
            );
        }
        Ok(Value::Record(Record::new(fields.clone(), values, Some(span))?))
    });
    Ok(List::try_collect(records, budget)?.into())
}

fn value_of(cell: Literal, budget: &Budget) -> Result<Value, Fault> {
    let (negative, size) = match cell {
        Literal::Text(text) => return Ok(Value::text(&*text)),
        Literal::Truth(truth) => return Ok(truth.into()),
        Literal::Integer(integer) => return Ok(integer.into()),
        Literal::Infinity { negative } => (negative, Number::INFINITY),
        Literal::Exact { negative, digits, exponent, over } => {
            // A cell as short as `1e999999` is long work.
            if exponent.abs() > 1000 || digits.len() > 1000 {
                budget.check()?;
            }
            let number = Number::decimal(&digits, exponent)?;
            match over {
                Some(over) => (negative, number.divide(&Number::decimal(&over, 0)?)?),
                None => (negative, number),
            }
        }
    };
    Ok(if negative { size.negate()? } else { size }.into())
}
