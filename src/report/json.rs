//! Shown values as JSON, in the forms that `docs/command-line.md` promises.

use std::io;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Chart, Item, Settings, Sheet};
use crate::budget::{Budget, Buffer};
use crate::value::{Listing, Number, Tail, Value};

/// Larger whole numbers lose digits in most readers of JSON.
const LARGEST_INTEGER: u64 = 1 << 53;

/// Fails only when the budget is spent.
pub(super) fn of_show(items: &[Item], budget: &Budget) -> io::Result<String> {
    let mut line = Buffer { bytes: Vec::with_capacity(128), budget };
    serde_json::Serializer::new(&mut line).collect_map([("show", items)])?;
    Ok(String::from_utf8(line.bytes).expect("JSON is UTF-8"))
}

/// An object that names its kind under `$type`, which no field of a record can be called.
macro_rules! tagged {
    ($serializer:expr, $kind:expr $(, $key:literal => $value:expr)*) => {{
        let mut object = $serializer.serialize_map(None)?;
        object.serialize_entry("$type", $kind)?;
        $(object.serialize_entry($key, &$value)?;)*
        object
    }};
}

struct Json<'a, T>(&'a T);

impl Serialize for Item {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Plain(value) => Json(value).serialize(serializer),
            Self::List(_, items) => serializer.collect_seq(items),
            Self::Record(record, items) => {
                serializer.collect_map(record.fields().iter().map(|field| field.as_str()).zip(items))
            }
            Self::Distribution(chart) => chart.serialize(serializer),
            Self::Game(game) => {
                tagged!(serializer, game.keyword, "name" => game.name.as_str(), "settings" => Json(&**game))
                    .end()
            }
            Self::Play(sheet) => sheet.serialize(serializer),
            Self::Simulation(survey) => {
                let [games, seed] = [survey.games, survey.seed].map(Number::from);
                let mut object =
                    tagged!(serializer, "simulation", "games" => Json(&games), "seed" => Json(&seed));
                survey
                    .charts
                    .iter()
                    .try_for_each(|(name, chart)| object.serialize_entry(name.as_str(), chart))?;
                object.end()
            }
        }
    }
}

impl Serialize for Json<'_, Value> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Number(number) => Json(number).serialize(serializer),
            Value::Truth(truth) => truth.serialize(serializer),
            Value::Text(text) => text.item.as_str().serialize(serializer),
            Value::List(list) => serializer.collect_seq(list.iter().map(Item::Plain)),
            Value::Record(record) => serializer.collect_map(record.iter().map(|(field, value)| (field.as_str(), Json(value)))),
            Value::Teleporter(jump) => {
                tagged!(serializer, "teleporter", "from" => Json(&jump.item.from), "to" => Json(&jump.item.to)).end()
            }
            Value::Action(action) => tagged!(serializer, "action", "text" => action.item.to_string()).end(),
            Value::StopAt(_) => tagged!(serializer, "strategy", "text" => self.0.to_string()).end(),
            Value::Dice(_) | Value::Distribution(_) | Value::Object(_) => self.0.to_string().serialize(serializer),
        }
    }
}

impl Serialize for Json<'_, Number> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Number::Int(int) if int.unsigned_abs() <= LARGEST_INTEGER => int.serialize(serializer),
            Number::Approximate(f64::INFINITY) => tagged!(serializer, "infinity").end(),
            Number::Approximate(f64::NEG_INFINITY) => {
                tagged!(serializer, "infinity", "negative" => true).end()
            }
            Number::Approximate(float) => float.serialize(serializer),
            Number::Estimate(estimate) => {
                let margin = Number::Approximate(estimate.margin);
                tagged!(serializer, "estimate", "value" => estimate.value, "margin" => Json(&margin)).end()
            }
            exact => {
                tagged!(serializer, "exact", "text" => exact.to_string(), "value" => exact.to_f64()).end()
            }
        }
    }
}

impl Serialize for Chart {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = tagged!(serializer, "distribution", "chances" => Json(&self.listing));
        if let Some(seed) = self.listing.seed {
            object.serialize_entry("games", &Json(self.listing.chances.total()))?;
            object.serialize_entry("seed", &Json(&Number::from(seed)))?;
        }
        if let Some(tail) = &self.listing.tail {
            object.serialize_entry("tail", &Json(tail))?;
        }
        self.summary.iter().try_for_each(|(name, value)| object.serialize_entry(name, &Json(value)))?;
        object.end()
    }
}

impl Serialize for Json<'_, Tail> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([("from", Json(&Number::from(self.0.from))), ("chance", Json(&self.0.chance))])
    }
}

impl Serialize for Json<'_, Listing> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Entry<'a>(&'a Listing, usize);

        impl Serialize for Entry<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let Self(listing @ Listing { chances, .. }, index) = *self;
                let chance = match listing.estimate_at(index) {
                    Some(estimate) => estimate.into(),
                    None => chances
                        .chance_at(index)
                        .map_err(|fault| serde::ser::Error::custom(fault.0.message))?,
                };
                serializer.collect_map([
                    ("outcome", Json(&chances.list().at(index))),
                    ("chance", Json(&chance.into())),
                ])
            }
        }

        serializer.collect_seq((0..self.0.chances.list().len()).map(|index| Entry(self.0, index)))
    }
}

impl Serialize for Json<'_, Settings> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.settings.iter().map(|(name, _, item)| (name.as_str(), item)))
    }
}

impl Serialize for Sheet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = tagged!(serializer, "play");
        self.facts.iter().try_for_each(|(name, value)| object.serialize_entry(name, &Json(value)))?;
        object.serialize_entry("log", &Json(&Value::from(self.log.clone())))?;
        object.end()
    }
}
