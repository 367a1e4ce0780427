//! Which values a variable can hold. It keeps the shape of its starting value: the kinds, and the lengths of lists.

use super::calculation::overflow;
use super::types::ScalarType;
use crate::solve::chain::Amount;
use crate::value::{Fault, Value};
use crate::words;

/// The help for a list that would change its length.
pub(crate) const AS_A_BAG: &str = "a list keeps its length, so start with `bag(…)`, which can grow and shrink; if the order matters, start the list at its full length, and mark the items that are not in use";

/// How many scalars and bags `value` is made of, if a variable can hold it.
pub(crate) fn size(value: &Value) -> Result<usize, Fault> {
    value.extent().walkable()?;
    match value {
        Value::List(items) => items.iter().map(|item| size(&item)).sum(),
        Value::Bag(bag) => {
            let mut ends = bag.runs().first().into_iter().chain(bag.runs().last());
            ends.try_fold(1, |_, (item, _)| size(item))
        }
        _ if ScalarType::of(value).is_some() => Ok(1),
        Value::Number(number) if number.is_whole() => Err(overflow(value)),
        _ => {
            let help = "a variable holds whole numbers, truths, texts, bags, or lists of those; `round` a fraction, and make anything else a `param`";
            Err(Fault::wrong_type(format!("a variable cannot hold {}", describe(value)), help))
        }
    }
}

/// Whether `value` has the shape of `model`. `role` names what holds it.
pub(crate) fn check(model: &Value, value: &Value, role: &str) -> Result<(), Fault> {
    match (model, value) {
        (Value::List(models), Value::List(items)) if models.len() == items.len() => models
            .iter()
            .zip(items.iter())
            .try_for_each(|(model, item)| check(&model, &item, &format!("an item of {role}"))),
        (Value::Number(_), Value::Number(number)) if number.is_whole() => size(value).map(drop),
        (Value::Bag(_), Value::Bag(_)) => size(value).map(drop),
        (Value::Truth(_), Value::Truth(_)) | (Value::Text(_), Value::Text(_)) => Ok(()),
        _ => {
            let help = match (model, value) {
                (Value::Number(_), Value::Number(_)) => "divide with `div`, or `round` the result",
                (Value::Number(_), Value::Dice(_)) => "roll the dice, as in `roll(d6)`",
                (Value::List(_), Value::List(_) | Value::Bag(_)) => AS_A_BAG,
                (Value::Bag(_), Value::List(_)) => "make a bag of the list with `bag(…)`",
                (Value::Bag(_), Value::Number(_)) => {
                    "to put an item into the bag, write `+=`; several dice keep their faces, and are not added up, in `bag(roll(d6, count: 2))`"
                }
                (Value::Bag(_), Value::Text(_) | Value::Truth(_)) => {
                    "to put an item into the bag, write `+=`"
                }
                _ => "a variable keeps the kind of its starting value; use a second one for the other kind",
            };
            Err(Fault::wrong_type(
                format!("{role} holds {}, and cannot change to {}", describe(model), describe(value)),
                help,
            ))
        }
    }
}

/// `value` as what a tally starts with or is changed by.
pub(crate) fn amount(value: &Value) -> Result<Amount, Fault> {
    let help = match value {
        Value::Number(number) if let Some(amount) = Amount::new(number) => return Ok(amount),
        Value::Number(number) if number.is_infinite() => {
            return Err(Fault::bad_value("a tally cannot hold `infinity`", "use a large number instead"));
        }
        Value::Number(_) => "make it exact with `round(…, 9)`",
        Value::Dice(_) => "roll the dice in a move, as in `roll(d6)`",
        Value::Truth(_) => "to count a truth, write `if … then 1 else 0`",
        _ => "give each number a tally of its own, and keep anything else in a variable",
    };
    let kind = if value.as_number().is_some() { "an approximate one" } else { value.kind() };
    Err(Fault::wrong_type(format!("a tally takes an exact number, not {kind}"), help))
}

fn describe(value: &Value) -> String {
    match value {
        Value::List(items) => format!("a list of {}", words::count(items.len(), "item")),
        Value::Number(number) if number.is_whole() => "a whole number".into(),
        Value::Number(_) => value.brief(),
        _ => value.kind().into(),
    }
}
