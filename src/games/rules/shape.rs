//! The shape of a variable: which kinds it holds in which registers. It never changes.

use std::ops::Range;

use super::calculation::overflow;
use super::operand::{Kind, Operand, Register};
use crate::value::{Fault, Value};
use crate::words;

/// How many registers `value` takes, if a variable can hold it.
pub(crate) fn size(value: &Value) -> Result<usize, Fault> {
    value.extent().walkable()?;
    match value {
        Value::List(items) => items.iter().map(|item| size(&item)).sum(),
        _ if Operand::Constant(value.clone()).kind().is_some() => Ok(1),
        Value::Number(number) if number.is_whole() => Err(overflow(value)),
        _ => {
            let help = "a variable holds whole numbers, truths, texts, or lists of those; `round` a fraction, and make anything else a `param`";
            Err(Fault::wrong_type(format!("a variable cannot hold {}", describe(value)), help))
        }
    }
}

/// Gives the parts of `value` the registers from `next` on.
pub(crate) fn lay_out(value: &Value, next: &mut Register) -> Operand {
    match value {
        Value::List(items) => Operand::List(items.iter().map(|item| lay_out(&item, next)).collect()),
        _ => {
            *next += 1;
            Operand::Scalar(Operand::Constant(value.clone()).kind().unwrap_or(Kind::Whole), *next - 1)
        }
    }
}

/// Whether `value` is known to have the shape of `model`.
pub(crate) fn fits(model: &Operand, value: &Operand) -> bool {
    match model.length() {
        Some(length) => {
            value.length() == Some(length) && (0..length).all(|at| fits(&model.item(at), &value.item(at)))
        }
        None => model.kind().is_some() && model.kind() == value.kind(),
    }
}

/// How far apart the items of a list lie, if they are alike and evenly spaced in registers.
pub(super) fn stride(list: &Operand) -> Option<Register> {
    fn first_register(operand: &Operand) -> Option<Register> {
        match operand {
            Operand::Scalar(_, register) => Some(*register),
            Operand::List(items) => first_register(items.first()?),
            _ => None,
        }
    }
    fn is_moved(model: &Operand, other: &Operand, by: Register) -> bool {
        match (model, other) {
            (Operand::Scalar(kind, from), Operand::Scalar(other, to)) => kind == other && from + by == *to,
            (Operand::List(a), Operand::List(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| is_moved(a, b, by))
            }
            _ => false,
        }
    }
    let Operand::List(items) = list else { return None };
    let first = first_register(list)?;
    let stride = items.get(1).map_or(Some(1), |second| first_register(second)?.checked_sub(first))?;
    (0..).zip(items.iter()).all(|(at, item)| is_moved(&items[0], item, at * stride)).then_some(stride)
}

/// Whether `value` has the shape of `model`. `role` names what holds it.
pub(super) fn check(model: &Value, value: &Value, role: &str) -> Result<(), Fault> {
    match (model, value) {
        (Value::List(models), Value::List(items)) if models.len() == items.len() => models
            .iter()
            .zip(items.iter())
            .try_for_each(|(model, item)| check(&model, &item, &format!("an item of {role}"))),
        (Value::Number(_), Value::Number(number)) if number.is_whole() => size(value).map(drop),
        (Value::Truth(_), Value::Truth(_)) | (Value::Text(_), Value::Text(_)) => Ok(()),
        _ => {
            let help = match (model, value) {
                (Value::Number(_), Value::Number(_)) => "divide with `div`, or `round` the result",
                (Value::Number(_), Value::Dice(_)) => "roll the dice, as in `roll(d6)`",
                (Value::List(_), Value::List(_)) => {
                    "start the list at its full length, and mark the items that are not in use"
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

fn describe(value: &Value) -> String {
    match value {
        Value::List(items) => format!("a list of {}", words::count(items.len(), "item")),
        Value::Number(number) if number.is_whole() => "a whole number".into(),
        Value::Number(_) => value.brief(),
        _ => value.kind().into(),
    }
}

/// The registers of `shape` that hold texts.
pub(crate) fn text_registers(shape: &Operand) -> Vec<usize> {
    match shape {
        Operand::Scalar(Kind::Text, register) => vec![*register as usize],
        Operand::List(items) => items.iter().flat_map(text_registers).collect(),
        _ => vec![],
    }
}

/// The registers of `shapes`, which lie side by side after that of the mover.
pub(crate) fn ranges(shapes: impl Iterator<Item = Operand>) -> Vec<Range<usize>> {
    let mut end = 1;
    let range = |shape: Operand| {
        let start = end;
        end += shape.sample().and_then(|sample| size(&sample).ok()).unwrap_or_default();
        start..end
    };
    shapes.map(range).collect()
}
