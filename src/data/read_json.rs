//! Makes a value of a JSON file.
//!
//! `serde_json` checks the file, and then splits one array or object at a time into the raw texts of its parts.
//! That keeps every digit of a number, and gives each part its place in the file.

use std::fmt;
use std::sync::Arc;

use arcstr::ArcStr;
use foldhash::{HashMap, HashSet};
use serde::de::{self, Deserializer as _, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::csv;
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::number::{Number, NumberError};
use crate::source::Source;
use crate::span::Span;
use crate::value::{Fault, List, Record, Value};
use crate::words;

pub(crate) fn value_of(source: &Source, budget: &Budget) -> Result<Value> {
    let mut reader = Reader { source, budget, steps: 0, shapes: HashSet::default() };
    let whole: &RawValue = reader.parse(&source.text)?;
    reader.value(whole.get(), 0)
}

struct Reader<'a> {
    source: &'a Source,
    budget: &'a Budget,
    steps: usize,
    /// The lists of fields so far, which like records share.
    shapes: HashSet<Arc<[ArcStr]>>,
}

/// Every `raw` is a slice of the source.
impl<'a> Reader<'a> {
    fn value(&mut self, raw: &'a str, depth: usize) -> Result<Value> {
        self.steps += 1;
        // A number as short as `1e999999` is long work.
        if raw.len() > 1000 || (raw.ends_with(|last: char| last.is_ascii_digit()) && raw.contains(['e', 'E']))
        {
            self.budget.check()?;
        }
        self.budget.check_at(self.steps)?;
        Ok(match raw.as_bytes()[0] {
            b'[' | b'{' if depth == limits::NESTING => {
                let message = "arrays and objects cannot lie more than 100 levels deep";
                return Err(Diagnostic::new(Code::LimitNesting, message)
                    .label(self.span(&raw[..1]), "this would be level 101")
                    .with_help("flatten the data, for example to an array of objects"));
            }
            b'[' => self.list(raw, depth + 1)?,
            b'{' => self.record(raw, depth + 1)?,
            b'"' => Value::text(self.parse::<String>(raw)?),
            b'n' => Value::text(""),
            b't' | b'f' => (raw == "true").into(),
            _ => number(raw).map(Value::from).map_err(|error| {
                Diagnostic::from(Fault::from(error))
                    .label(self.span(raw), "this number")
                    .with_help("write a shorter number, or put it in quotes to read it as a text")
            })?,
        })
    }

    fn list(&mut self, raw: &'a str, depth: usize) -> Result<Value> {
        let mut items = vec![];
        each_part(raw, |_, item| Ok(List::push(&mut items, self.value(item, depth)?, self.budget)?))?;
        Ok(List::new(items)?.into())
    }

    fn record(&mut self, raw: &'a str, depth: usize) -> Result<Value> {
        let (mut fields, mut values, mut keys) = (vec![], vec![], HashMap::default());
        each_part(raw, |key, value| {
            self.budget.check_at(keys.len())?;
            let field = ArcStr::from(csv::field_of_key(&self.parse::<String>(key)?, keys.len()));
            if let Some(earlier) = keys.insert(field.clone(), key) {
                let message = format!("two keys of one object give the field `{}`", words::excerpt(&field));
                return Err(Diagnostic::new(Code::JsonSyntax, message)
                    .label(self.span(key), "again")
                    .label(self.span(earlier), "first")
                    .with_help("rename one of them; spaces and punctuation do not tell keys apart"));
            }
            if value != "null" {
                fields.push(field);
                values.push(self.value(value, depth)?);
            }
            Ok(())
        })?;
        let shape = self.shapes.get(&fields[..]).cloned().unwrap_or_else(|| fields.into());
        self.shapes.insert(shape.clone());
        Ok(Value::Record(Record::new(shape, values, Some(self.span(raw)))?))
    }

    fn span(&self, raw: &str) -> Span {
        let start = raw.as_ptr().addr() - self.source.text.as_ptr().addr();
        Span::new(self.source.id, start..start + raw.len())
    }

    fn parse<T: de::Deserialize<'a>>(&self, raw: &'a str) -> Result<T> {
        serde_json::from_str(raw).map_err(|error| {
            let found = culprit(raw, &error);
            let help = match found.chars().next() {
                _ if raw.trim().is_empty() => "the file is empty; a JSON file holds one value, such as `[]`",
                _ if error.is_eof() => "a JSON file holds one whole value: close every bracket and text in it",
                Some('N' | 'I') => "JSON has no word for an infinite or a missing number: write `null`, or a text in quotes",
                Some('/' | '#') => "JSON has no comments: delete this one",
                Some(']' | '}') => "check that the brackets match, and that no comma follows the last item",
                _ if self.source.name.to_lowercase().ends_with(".csv") => "a CSV file is read with `read`",
                _ => "JSON has double quotes round keys and texts, commas between items, and one value in all, as in `{ \"to\": [9, 0.5, true] }`",
            };
            let reason = error.to_string();
            let reason = reason.split(" at line ").next().unwrap_or_default().replace("EOF", "the end of the file");
            Diagnostic::new(Code::JsonSyntax, format!("`{}` is not JSON", self.source.name))
                .label(self.span(found), reason)
                .with_help(help)
        })
    }
}

/// The character of `text` at which parsing failed, or its last if the text ends too soon.
fn culprit<'t>(text: &'t str, error: &serde_json::Error) -> &'t str {
    let line: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let after = if error.is_eof() { text.trim_end().len() } else { line + error.column() };
    let start = text.floor_char_boundary(after.saturating_sub(1));
    &text[start..text.ceil_char_boundary(start + 1)]
}

fn number(raw: &str) -> Result<Number, NumberError> {
    if let Ok(int) = raw.parse() {
        return Ok(Number::Int(int));
    }
    let unsigned = raw.trim_start_matches('-');
    let (mantissa, power) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, places) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    // An exponent beyond 64 bits is past the limit whatever its sign.
    let exponent = power.parse().unwrap_or(i64::MAX).saturating_sub(places.len() as i64);
    let size = Number::decimal(&format!("{whole}{places}"), exponent)?;
    if raw.starts_with('-') { size.negate() } else { Ok(size) }
}

/// Hands over the key and the value of each part of a valid array or object. The keys of an array are empty.
fn each_part<'a>(raw: &'a str, mut take: impl FnMut(&'a str, &'a str) -> Result<()>) -> Result<()> {
    let mut outcome = Ok(());
    let parts = Parts(|key, value| {
        outcome = take(key, value);
        outcome.is_ok()
    });
    let split = serde_json::Deserializer::from_str(raw).deserialize_any(parts);
    outcome.map(|()| split.expect("the whole file has been checked"))
}

/// Visits parts until its function gives `false`.
struct Parts<F>(F);

impl<'a, F: FnMut(&'a str, &'a str) -> bool> Visitor<'a> for Parts<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> Result<(), A::Error> {
        while items.next_element::<&RawValue>()?.is_some_and(|item| self.0("", item.get())) {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut entries: A) -> Result<(), A::Error> {
        while entries
            .next_entry::<&RawValue, &RawValue>()?
            .is_some_and(|(key, value)| self.0(key.get(), value.get()))
        {}
        Ok(())
    }
}
