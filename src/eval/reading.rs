//! `read` and `read_json`: make a value of a file.

use std::path::Path;
use std::sync::Arc;

use arcstr::ArcStr;

use super::builtins::FileFormat;
use super::evaluator::{Evaluator, Mode};
use super::failure::{Evaluated, NoValue, this_is};
use crate::budget::Budget;
use crate::data::csv::{self, CsvTable, Literal};
use crate::data::{file, read_json};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::number::Number;
use crate::source::Source;
use crate::span::Span;
use crate::syntax::tree::Quoted;
use crate::value::{Fault, List, Record, Value};
use crate::words;

impl Evaluator<'_> {
    /// `span` is the argument's, so the path starts from the file that holds the call.
    pub(super) fn read(&mut self, format: FileFormat, name: &Value, span: Span) -> Evaluated {
        let (function, extension) = match format {
            FileFormat::Csv => ("read", "csv"),
            FileFormat::Json => ("read_json", "json"),
        };
        let text = name.as_text().cloned().ok_or_else(|| {
            Diagnostic::new(Code::Type, format!("`{function}` needs the name of a file as a text"))
                .label(span, this_is(name))
                .with_help(format!("put the name in quotes: `{function}(\"board.{extension}\")`"))
        })?;
        let path = self.beside(&Quoted { text, span })?;
        let key = (self.host.identify(&path), format);
        if let Some(value) = self.files.values.get(&key) {
            return Ok(value.clone());
        }
        if self.mode == Mode::Check && self.files.may_have_saved(&path) {
            return Err(NoValue::Unknown);
        }
        let bytes = self.host.read(&path).map_err(|error| self.unreadable(&path, extension, &error));
        let value = bytes.and_then(|bytes| match format {
            FileFormat::Csv => self.table_in(&path, bytes, span),
            FileFormat::Json => self.json_in(&path, bytes),
        });
        let value = value.map_err(|error| match error.0.labels.is_empty() {
            true => error.label(span, "this file"),
            false => error.via(span, "in the file read here"),
        })?;
        self.note_read(&key.0, &value);
        self.files.values.insert(key, value.clone());
        Ok(value)
    }

    /// The path was `written` there.
    fn table_in(&mut self, path: &Path, bytes: Vec<u8>, written: Span) -> Result<Value> {
        let name = path.to_string_lossy();
        let (text, fault) = csv::decode(&name, bytes, self.context.sources.next_id());
        let source = self.context.sources.add(name.into(), Some(path.into()), text);
        match fault {
            Some(error) if error.help() == Some(csv::READ_AS_JSON) => {
                let written = words::excerpt(self.context.sources.slice(written));
                Err(error.with_help(format!("{}: `read_json({written})`", csv::READ_AS_JSON)))
            }
            Some(error) => Err(error),
            None => table_of(&source, self.budget()),
        }
    }

    fn json_in(&mut self, path: &Path, bytes: Vec<u8>) -> Result<Value> {
        let name = path.to_string_lossy();
        file::check_size(&name, &bytes)?;
        let (text, fault, _) = file::text_of(&bytes, self.context.sources.next_id());
        let source = self.context.sources.add(name.into(), Some(path.into()), text);
        // A file that is no JSON at all, such as a workbook, is not mended by another encoding.
        let value = read_json::value_of(&source, self.budget())?;
        fault.map_or(Ok(value), Err)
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
