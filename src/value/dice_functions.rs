//! The built-in functions that make dice, and `finished`.

use super::{Arguments, Dice, Fault, FaultKind, Total, Value};
use crate::number::Number;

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
