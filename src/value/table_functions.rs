//! The built-in functions that pick the fields of records and tables by texts.

use std::cmp::Ordering;

use arcstr::ArcStr;

use super::{Arguments, Fault, List, Record, Value, compare};
use crate::words;

impl Arguments<'_> {
    /// `example` is a call with a record in this place.
    pub(super) fn record(&self, index: usize, example: &str) -> Result<&Record, Fault> {
        let help = match self.value(index) {
            Value::Record(record) => return Ok(record),
            Value::List(rows) if matches!(rows.iter().next(), Some(Value::Record(_))) => {
                "take one row of the table, as in `rows[1]`".into()
            }
            _ => format!("write it as in `{example}`"),
        };
        let message = format!("`{}` needs a record, not {}", self.function, self.value(index).kind());
        Err(Fault::wrong_type(message, help).of_operand(index))
    }

    pub(super) fn field_name(&self, index: usize) -> Result<&ArcStr, Fault> {
        self.value(index).as_text().ok_or_else(|| {
            let message = format!("a field is named by a text, not by {}", self.value(index).kind());
            Fault::wrong_type(message, "write its name in quotes").of_operand(index)
        })
    }

    /// The field of `record` that the argument at `index` names.
    pub(super) fn field_of<'r>(&self, record: &'r Record, index: usize) -> Result<&'r Value, Fault> {
        let name = self.field_name(index)?;
        record.get(name).ok_or_else(|| {
            let fields = record.fields().iter().map(ArcStr::as_str);
            let help = match words::nearest(name, fields.clone()) {
                Some(nearest) => format!("did you mean `\"{nearest}\"`?"),
                None => {
                    let quoted = fields.map(|field| format!("\"{}\"", words::excerpt(field)));
                    format!("its fields are {}", words::names(quoted, "and"))
                }
            };
            let message = format!(
                "{} has no field {}",
                Value::Record(record.clone()).brief(),
                self.value(index).brief()
            );
            Fault::bad_value(message, help).of_operand(index)
        })
    }

    /// The rows of the table that is the first argument.
    pub(super) fn rows(&self) -> Result<impl Iterator<Item = Result<Record, Fault>>, Fault> {
        Ok(self.list(0)?.iter().enumerate().map(|(step, item)| {
            self.budget.check_at(step)?;
            let Value::Record(row) = item else {
                let help = "make a table of it, as in `[{ value: x } for x in xs]`";
                return Err(self.odd_item(0, "records", &item).with_help(help));
            };
            Ok(row)
        }))
    }
}

pub(crate) fn fields(arguments: &Arguments) -> Result<Value, Fault> {
    let names = arguments.record(0, "fields({ gold: 3 })")?.fields().iter().cloned();
    Ok(List::collect(names.map(Value::text), arguments.budget)?.into())
}

pub(crate) fn field(arguments: &Arguments) -> Result<Value, Fault> {
    arguments.field_of(arguments.record(0, r#"field({ gold: 3 }, "gold")"#)?, 1).cloned()
}

/// `sort(table, by: name)`
pub(super) fn sort_by(arguments: &Arguments) -> Result<Value, Fault> {
    let (list, name) = (arguments.list(0)?, arguments.field_name(1)?);
    arguments.budget.reserve(2 * list.len() * size_of::<(Value, Record)>())?;
    let mut keyed: Vec<(Value, Record)> = Vec::with_capacity(list.len());
    for row in arguments.rows()? {
        let row = row?;
        let key = arguments.field_of(&row, 1)?.clone();
        compare::strict_order(keyed.first().map_or(&key, |(first, _)| first), &key).map_err(|fault| {
            let name = words::excerpt(name);
            fault
                .of_operand(1)
                .with_help(format!("sort by a field that holds only numbers or only texts, unlike `{name}`"))
        })?;
        keyed.push((key, row));
    }
    keyed.sort_by(|(a, _), (b, _)| compare::strict_order(a, b).unwrap_or(Ordering::Equal));
    Ok(List::collect(keyed.into_iter().map(|(_, row)| Value::Record(row)), arguments.budget)?.into())
}
