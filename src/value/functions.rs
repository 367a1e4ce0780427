//! The built-in functions that need nothing but their arguments.

use std::cmp::Ordering;

pub(crate) use super::arguments::Arguments;
use super::{Dice, Fault, FaultKind, List, Total, Value, compare};
use crate::number::{Arithmetic, Number, NumberError};

pub(crate) type Function = fn(&Arguments) -> Result<Value, Fault>;

pub(crate) fn round(arguments: &Arguments) -> Result<Value, Fault> {
    let digits = if arguments.optional(1).is_some() { arguments.whole(1)? } else { 0 };
    Ok(arguments.number(0)?.round(digits)?.into())
}

pub(crate) fn length(arguments: &Arguments) -> Result<Value, Fault> {
    Ok(arguments.list(0)?.len().into())
}

pub(crate) fn sum(arguments: &Arguments) -> Result<Value, Fault> {
    let mut total = Value::from(0i64);
    for (step, item) in arguments.list(0)?.iter().enumerate() {
        arguments.budget.check_at(step)?;
        if !matches!(item, Value::Number(_) | Value::Dice(_)) {
            return Err(arguments.odd_item(0, "numbers or dice", &item));
        }
        total =
            Arithmetic::Add.apply(&total, &item, arguments.budget).map_err(|fault| fault.of_operand(0))?;
    }
    Ok(total)
}

pub(crate) fn sort(arguments: &Arguments) -> Result<Value, Fault> {
    if arguments.optional(1).is_some() {
        return super::table_functions::sort_by(arguments);
    }
    let list = arguments.list(0)?;
    if let Value::Bag(_) = arguments.value(0) {
        return Ok(list.clone().into());
    }
    for (step, item) in list.iter().enumerate() {
        arguments.budget.check_at(step)?;
        compare::strict_order(&list.at(0), &item).map_err(|fault| fault.of_operand(0))?;
    }
    arguments.budget.reserve(2 * list.len() * size_of::<Value>())?;
    if let Some(mut ints) = list.iter().map(|item| item.as_i64()).collect::<Option<Vec<i64>>>() {
        ints.sort_unstable();
        return Ok(List::collect(ints, arguments.budget)?.into());
    }
    let mut items: Vec<Value> = list.iter().collect();
    items.sort_by(|a, b| compare::strict_order(a, b).unwrap_or(Ordering::Equal));
    Ok(List::new(items)?.into())
}

pub(crate) fn reverse(arguments: &Arguments) -> Result<Value, Fault> {
    Ok(List::collect(arguments.list(0)?.iter().rev(), arguments.budget)?.into())
}

/// Whether some item of a list of truths is `wanted`.
pub(crate) fn has_truth(arguments: &Arguments, wanted: bool) -> Result<bool, Fault> {
    arguments.list(0)?.iter().try_fold(false, |found, item| match item {
        Value::Truth(truth) => Ok(found || truth == wanted),
        _ => Err(arguments
            .odd_item(0, "truths", &item)
            .with_help("test each item, as in `[x > 0 for x in xs]`")),
    })
}

/// The least or the greatest of one list, or of several numbers.
pub(crate) fn extreme(arguments: &Arguments, wanted: Ordering) -> Result<Value, Fault> {
    let better = |best: Number, next: Number| if next.total_cmp(&best) == wanted { next } else { best };
    if arguments.values.len() > 1 {
        let first = arguments.number(0)?.clone();
        let best = (1..arguments.values.len())
            .try_fold(first, |best, at| arguments.number(at).map(|next| better(best, next.clone())));
        return Ok(best?.into());
    }
    let mut best = None;
    for item in arguments.list(0)?.iter() {
        let Value::Number(next) = item else { return Err(arguments.odd_item(0, "numbers", &item)) };
        best = Some(match best {
            Some(best) => better(best, next),
            None => next,
        });
    }
    best.map(Value::from).ok_or_else(|| {
        let kind = if matches!(arguments.value(0), Value::Bag(_)) { "bag" } else { "list" };
        let message = format!("an empty {kind} has no `{}`", arguments.function);
        Fault::bad_value(
            message,
            "check its `length` first, or add a value to fall back on, as in `xs + [0]`",
        )
        .of_operand(0)
    })
}

pub(crate) fn d(arguments: &Arguments) -> Result<Value, Fault> {
    let sides = u64::try_from(arguments.whole(0)?).unwrap_or(0);
    Ok(Dice::standard(1, sides).map_err(|fault| fault.of_operand(0))?.into())
}

pub(crate) fn die(arguments: &Arguments) -> Result<Value, Fault> {
    let faces = arguments.list(0)?;
    if faces.is_empty() {
        return Err(Fault::bad_value("a die needs at least one face", "list them, as in `die([1, 1, 2])`")
            .of_operand(0));
    }
    let weights = match (arguments.optional(1), arguments.optional(2)) {
        (Some(_), None) => {
            weights(arguments, 1, "weight", faces.len()).map_err(|fault| fault.of_operand(1))?
        }
        (None, Some(_)) => chances(arguments, faces.len()).map_err(|fault| fault.of_operand(2))?,
        (None, None) => vec![],
        (Some(_), Some(_)) => {
            let fault = Fault::new(FaultKind::Arguments, "a die has `weights` or `chances`, not both");
            return Err(fault.with_help("leave one of them out").of_operand(2));
        }
    };
    let weighted = faces.iter().zip(weights.into_iter().chain(std::iter::repeat(Number::ONE)));
    Ok(Dice::single(Total::weighted(weighted, arguments.budget).map_err(|fault| fault.of_operand(0))?).into())
}

fn chances(arguments: &Arguments, faces: usize) -> Result<Vec<Number>, Fault> {
    let chances = weights(arguments, 2, "chance", faces)?;
    let total = chances.iter().try_fold(Number::ZERO, |sum, chance| -> Result<_, Fault> {
        arguments.budget.check()?;
        Ok(sum.add(chance)?)
    })?;
    if total.total_cmp(&Number::ONE).is_ne() {
        let message = format!("the chances add up to {}, not to 1", Value::from(total).brief());
        return Err(Fault::bad_value(
            message,
            "correct them, or give them as `weights`, which are scaled to fit",
        ));
    }
    Ok(chances)
}

/// The argument at `index`, which has a `noun` for each of the `faces`.
fn weights(arguments: &Arguments, index: usize, noun: &str, faces: usize) -> Result<Vec<Number>, Fault> {
    let list = arguments.list(index)?;
    if list.len() != faces {
        let message = format!("the faces number {faces}, but the {noun}s {}", list.len());
        return Err(Fault::bad_value(message, format!("give one {noun} for each face")));
    }
    arguments.budget.reserve(2 * faces * size_of::<Number>())?;
    let weights = list.iter().map(|item| match item {
        Value::Number(weight) if !weight.is_exact() => Err(Fault::wrong_type(
            format!("dice are exact, but a {noun} is not"),
            "make it exact with `round(x, digits)`",
        )),
        Value::Number(weight) if weight.sign().is_lt() => Err(Fault::bad_value(
            format!("a {noun} cannot be negative"),
            "give 0 to a face that never comes up",
        )),
        Value::Number(weight) => Ok(weight),
        _ => Err(arguments.odd_item(index, "numbers", &item)),
    });
    let weights: Vec<Number> = weights.collect::<Result<_, _>>()?;
    if weights.iter().all(Number::is_zero) {
        return Err(Fault::bad_value(
            format!("every {noun} is 0"),
            format!("give at least one face a {noun} above 0"),
        ));
    }
    Ok(weights)
}

pub(crate) fn finished(arguments: &Arguments) -> Result<Value, Fault> {
    let finished = arguments.distribution().finished(arguments.budget)?;
    Ok(finished.map_or_else(|| arguments.value(0).clone(), Value::shared_distribution))
}

pub(crate) fn sqrt(arguments: &Arguments) -> Result<Value, Fault> {
    let root = arguments.number(0)?.sqrt().map_err(|error| match error {
        NumberError::NegativeBase => {
            let message = format!("{} has no square root", arguments.value(0).brief());
            Fault::bad_value(message, "take `abs` of the number first")
        }
        other => other.into(),
    });
    Ok(root?.into())
}
