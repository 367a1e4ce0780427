//! What may follow the dot after a value: its fields or settings, and its built-in queries.

use super::builtins::{ARROW, BAG, Builtin, DISTRIBUTION, ESTIMATE, Group, POOL};
use super::declaration::Declared;
use crate::budget::Budget;
use crate::number::Number;
use crate::value::{Fault, Value};

/// The built-in queries that `receiver` answers.
pub(crate) fn queries(receiver: &Value) -> impl Iterator<Item = &'static Builtin> + use<> {
    let groups: &[&Group] = match receiver {
        Value::Number(Number::Estimate(_)) => const { &[&ESTIMATE] },
        Value::Arrow(_) => const { &[&ARROW] },
        Value::Bag(_) => const { &[&BAG] },
        Value::Dice(_) => const { &[&DISTRIBUTION, &POOL] },
        Value::Distribution(_) => const { &[&DISTRIBUTION] },
        _ => receiver.as_queryable().map_or(&[], |object| object.queries()),
    };
    groups.iter().flat_map(|group| group.entries)
}

/// The field, setting or variable of `value` that is called `name`. These come before the built-in queries.
pub(crate) fn own_part(value: &Value, name: &str, budget: &Budget) -> Option<Result<Value, Fault>> {
    match value {
        Value::Record(record) => record.get(name).cloned().map(Ok),
        _ => value.as_object::<Declared>()?.setting(name, budget),
    }
}

/// The names of its queries, and then of its fields or settings.
pub(crate) fn names(value: &Value) -> Vec<String> {
    let fields = if let Value::Record(record) = value { record.fields() } else { &[] };
    let queries = queries(value).map(|query| query.name.to_string());
    queries.chain(fields.iter().map(ToString::to_string)).chain(settings(value)).collect()
}

/// The names that `with` takes.
pub(crate) fn settings(value: &Value) -> Vec<String> {
    value.as_object::<Declared>().map(Declared::setting_names).unwrap_or_default()
}

/// Those that the rules of a game declare.
pub(crate) fn strategies(value: &Value) -> Vec<String> {
    value.as_object::<Declared>().map(Declared::strategy_names).unwrap_or_default()
}
