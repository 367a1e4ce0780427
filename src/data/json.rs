//! Shown values as JSON, in the two forms that are promised: a line of `--json`, and a file that `save` writes.

use std::{cell, io};

use serde::ser::{Error, Serialize, SerializeMap, Serializer};
use serde_json::ser::Formatter;

use crate::budget::{Budget, Buffer, Stop};
use crate::number::Number;
use crate::report::rows::Cell;
use crate::report::{Chart, Item, Page, Shown};
use crate::value::{Fault, FaultKind, Listing, Tail, Value};

/// Larger whole numbers lose digits in most readers of JSON.
const LARGEST_INTEGER: u64 = 1 << 53;

impl Shown {
    /// The line that `croupier run --json` prints. Its form stays the same in later releases.
    pub fn json(&self) -> String {
        self.json_within(&Budget::default()).expect("values are always valid JSON")
    }

    /// Fails only when the budget is spent. The JSON of a distribution lists every outcome, so it may be far
    /// larger than the value.
    pub(crate) fn json_within(&self, budget: &Budget) -> io::Result<String> {
        let mut line = Buffer { bytes: Vec::with_capacity(128), budget };
        let items = Json(&self.items[..], Form::Line);
        serde_json::Serializer::new(&mut line).collect_map([("show", items)])?;
        Ok(String::from_utf8(line.bytes).expect("JSON is UTF-8"))
    }
}

pub(crate) fn file(item: &Item, budget: &Budget) -> Result<Vec<u8>, Fault> {
    let (mut file, next_has_rows) = (Buffer { bytes: vec![], budget }, cell::Cell::new(false));
    let formatter = FileFormatter { next_has_rows: &next_has_rows, open: vec![] };
    let mut serializer = serde_json::Serializer::with_formatter(&mut file, formatter);
    Json(item, Form::File(&next_has_rows)).serialize(&mut serializer).map_err(|error| {
        let error = io::Error::from(error);
        Stop::behind(&error).map_or_else(|| Fault::new(FaultKind::Size, error.to_string()), Fault::from)
    })?;
    file.append(b"\n")?;
    Ok(file.bytes)
}

#[derive(Clone, Copy)]
enum Form<'a> {
    /// Keeps fractions exact, and names the kind of each object under `$type`, which no field can be called.
    Line,
    /// Has plain numbers and no tags. The flag is the `next_has_rows` of its formatter.
    File(&'a cell::Cell<bool>),
}

impl Form<'_> {
    fn object<S: Serializer>(self, serializer: S, tag: &str) -> Result<S::SerializeMap, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        if let Self::Line = self {
            object.serialize_entry("$type", tag)?;
        }
        Ok(object)
    }

    fn array<S: Serializer>(
        self,
        serializer: S,
        has_rows: bool,
        items: impl Iterator<Item: Serialize>,
    ) -> Result<S::Ok, S::Error> {
        if let Self::File(next_has_rows) = self {
            next_has_rows.set(has_rows);
        }
        serializer.collect_seq(items)
    }
}

/// Gives each row of a table a line of its own, so that a changed row is one changed line.
struct FileFormatter<'a> {
    /// Whether the array that is about to begin holds rows.
    next_has_rows: &'a cell::Cell<bool>,
    /// The line end within each array that is open, which is empty unless it holds rows.
    open: Vec<&'static str>,
}

impl Formatter for FileFormatter<'_> {
    fn begin_array<W: ?Sized + io::Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.open.push(if self.next_has_rows.get() { "\n" } else { "" });
        out.write_all(b"[")
    }

    fn begin_array_value<W: ?Sized + io::Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        out.write_all(if first { b"" } else { b"," })?;
        out.write_all(self.open.last().unwrap_or(&"").as_bytes())
    }

    fn end_array<W: ?Sized + io::Write>(&mut self, out: &mut W) -> io::Result<()> {
        write!(out, "{}]", self.open.pop().unwrap_or_default())
    }

    /// Serde has no integers of any size, so their digits are handed over as bytes.
    fn write_byte_array<W: ?Sized + io::Write>(&mut self, out: &mut W, digits: &[u8]) -> io::Result<()> {
        out.write_all(digits)
    }
}

macro_rules! object {
    ($form:expr, $serializer:expr, $tag:expr $(, $key:literal => $value:expr)*) => {{
        #[allow(unused_mut)]
        let mut object = $form.object($serializer, $tag)?;
        $(object.serialize_entry($key, &$value)?;)*
        object
    }};
}

struct Json<'a, T>(T, Form<'a>);

impl Serialize for Json<'_, &[Item]> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.1.array(serializer, true, self.0.iter().map(|item| Json(item, self.1)))
    }
}

impl Serialize for Json<'_, &Item> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(item, form) = *self;
        match item {
            Item::Plain(value) => Json(value.clone(), form).serialize(serializer),
            Item::List(_, items) => Json(&items[..], form).serialize(serializer),
            Item::Record(record, items) => {
                let entries = record.fields().iter().zip(items);
                serializer.collect_map(entries.map(|(field, item)| (field.as_str(), Json(item, form))))
            }
            Item::Distribution(chart) => Json(&**chart, form).serialize(serializer),
            Item::Object(page, _) => {
                let Page { tag, file_entry, entries, .. } = &**page;
                let mut object = form.object(serializer, tag)?;
                if let (Form::File(_), Some((name, value))) = (form, file_entry) {
                    object.serialize_entry(name, &Json(value.clone(), form))?;
                }
                entries
                    .iter()
                    .try_for_each(|(name, item)| object.serialize_entry(name, &Json(item, form)))?;
                object.end()
            }
        }
    }
}

impl Serialize for Json<'_, Value> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(ref value, form) = *self;
        match value {
            Value::Number(number) => Json(number, form).serialize(serializer),
            Value::Truth(truth) => truth.serialize(serializer),
            Value::Text(text) => text.item.as_str().serialize(serializer),
            Value::List(list) => {
                let is_table = matches!(list.iter().next(), Some(Value::Record(_)));
                form.array(serializer, is_table, list.iter().map(|item| Json(item, form)))
            }
            Value::Bag(bag) => {
                object!(form, serializer, "bag", "items" => Json(Value::from(bag.items().clone()), form))
                    .end()
            }
            Value::Record(record) => serializer
                .collect_map(record.iter().map(|(field, value)| (field.as_str(), Json(value.clone(), form)))),
            Value::Arrow(arrow) => {
                let [from, to] = [&arrow.item.from, &arrow.item.to].map(|end| Json(end, form));
                object!(form, serializer, "teleporter", "from" => from, "to" => to).end()
            }
            Value::Object(object) if let (Form::Line, Some(tag)) = (form, object.item.plain_tag()) => {
                object!(form, serializer, tag, "text" => value.to_string()).end()
            }
            _ => serializer.collect_str(value),
        }
    }
}

impl Serialize for Json<'_, &Number> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(number, form) = *self;
        match (number, form) {
            (Number::Int(int), _) if int.unsigned_abs() <= LARGEST_INTEGER => int.serialize(serializer),
            (Number::Approximate(float), _) if float.is_finite() => float.serialize(serializer),
            (Number::Estimate(estimate), _) => {
                let [value, margin] = [estimate.value, estimate.margin].map(|part| float(part, form));
                object!(form, serializer, "estimate", "value" => value, "margin" => margin).end()
            }
            (_, Form::File(_)) => match Cell::number(number) {
                Cell::Number(Number::Approximate(float)) => float.serialize(serializer),
                Cell::Number(whole) => serializer.serialize_bytes(whole.to_string().as_bytes()),
                _ => serializer.collect_str(number),
            },
            (Number::Approximate(f64::NEG_INFINITY), _) => {
                object!(form, serializer, "infinity", "negative" => true).end()
            }
            (Number::Approximate(_), _) => object!(form, serializer, "infinity").end(),
            _ => object!(form, serializer, "exact", "text" => number.to_string(), "value" => number.to_f64())
                .end(),
        }
    }
}

fn float(float: f64, form: Form) -> Json<Value> {
    Json(Number::Approximate(float).into(), form)
}

impl Serialize for Json<'_, &Chart> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(Chart { listing, summary, .. }, form) = *self;
        let mut object = object!(form, serializer, "distribution", "chances" => Json(listing, form));
        for (name, tail) in [("head", &listing.head), ("tail", &listing.tail)] {
            tail.iter().try_for_each(|tail| object.serialize_entry(name, &Json(tail, form)))?;
        }
        if let Some(seed) = listing.seed {
            object.serialize_entry("games", &Json(listing.chances.total(), form))?;
            object.serialize_entry("seed", &Json(&Number::from(seed), form))?;
        }
        summary
            .iter()
            .try_for_each(|(name, value)| object.serialize_entry(name, &Json(value.clone(), form)))?;
        object.end()
    }
}

impl Serialize for Json<'_, &Tail> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(Tail { from, chance }, form) = *self;
        serializer.collect_map([("from", Json(from, form)), ("chance", Json(chance, form))])
    }
}

impl Serialize for Json<'_, &Listing> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(listing, form) = *self;
        form.array(serializer, true, (0..listing.chances.list().len()).map(|at| Json((listing, at), form)))
    }
}

/// The outcome at an index, with its chance.
impl Serialize for Json<'_, (&Listing, usize)> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self((listing @ Listing { chances, .. }, index), form) = *self;
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("outcome", &Json(chances.list().at(index), form))?;
        match (listing.estimate_at(index), form) {
            (Some(estimate), Form::File(_)) => {
                object.serialize_entry("chance", &float(estimate.value, form))?;
                object.serialize_entry("margin", &float(estimate.margin, form))?;
                object.serialize_entry("games", &Json(chances.weight(index), form))?;
            }
            (Some(estimate), Form::Line) => {
                object.serialize_entry("chance", &Json(&Number::from(estimate), form))?
            }
            (None, _) => {
                let chance = chances.chance_at(index).map_err(|fault| Error::custom(fault.0.message))?;
                object.serialize_entry("chance", &Json(&chance, form))?;
            }
        }
        object.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::{List, Record};

    #[test]
    fn a_file_has_a_line_for_each_row_and_whole_numbers_in_full() {
        let list = |items: &[Value]| Value::from(List::new(items.into()).unwrap());
        let row = |cell: Value| Record::rows(["a"])([cell]).unwrap();
        let [huge, quarter] =
            [("1", 30), ("25", -2)].map(|(digits, power)| Number::decimal(digits, power).unwrap());
        let numbers = list(&[huge.into(), quarter.into(), Number::INFINITY.into()]);
        let table = list(&[row(numbers), row(list(&[row(list(&[]))]))]);
        let expected = r#"[
{"a":[1000000000000000000000000000000,0.25,"infinity"]},
{"a":[
{"a":[]}
]}
]
"#;
        assert_eq!(
            String::from_utf8(file(&Item::Plain(table), &Budget::default()).unwrap()).unwrap(),
            expected
        );
    }
}
