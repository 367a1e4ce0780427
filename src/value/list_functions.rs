//! The built-in functions that make lists, take parts of them, and sum them up.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::arguments::Arguments;
use super::{Fault, List, Value, compare, operators};
use crate::budget::Budget;
use crate::number::{Arithmetic, Number};

/// As with `in`, items of other kinds are passed over, unless all are.
pub(crate) fn count(arguments: &Arguments) -> Result<Value, Fault> {
    let (list, wanted, budget) = (arguments.list(0)?, arguments.value(1), arguments.budget);
    list.extent().walkable()?;
    let is_comparable = |item: &Value| item.kind() == wanted.kind();
    let has_comparable = list.iter().any(|item| is_comparable(&item));
    let mut count = 0usize;
    for (step, item) in list.iter().enumerate() {
        budget.check_at(step)?;
        if is_comparable(&item) || !has_comparable {
            count += usize::from(compare::equal(&item, wanted, budget)?);
        }
    }
    Ok(count.into())
}

pub(crate) fn unique(arguments: &Arguments) -> Result<Value, Fault> {
    let (list, budget) = (arguments.list(0)?, arguments.budget);
    list.extent().walkable()?;
    let (mut kept, mut places) = (Vec::<Value>::new(), HashMap::<u64, usize>::default());
    'items: for (step, item) in list.iter().enumerate() {
        budget.check_at(step)?;
        // What `==` refuses, such as an approximate number, is refused even if nothing is like it.
        compare::equal(&item, &item, budget).map_err(|fault| fault.of_operand(0))?;
        let mut key = fingerprint(&item, budget)?;
        while let Some(place) = places.get(&key) {
            if compare::equal(&kept[*place], &item, budget)? {
                continue 'items;
            }
            key = key.wrapping_add(1);
        }
        if places.len() == places.capacity() {
            budget.reserve(3 * places.len() * size_of::<(u64, usize)>())?;
        }
        places.insert(key, kept.len());
        List::push(&mut kept, item, budget)?;
    }
    Ok(List::new(kept)?.into())
}

/// A hash that values share if they are equal.
fn fingerprint(value: &Value, budget: &Budget) -> Result<u64, Fault> {
    let state = FixedState::default();
    let inside = match value {
        Value::Number(Number::Int(int)) => state.hash_one(int),
        Value::Number(number) => state.hash_one(number.to_ratio()),
        Value::Text(text) => state.hash_one(&text.item),
        Value::List(list) => list
            .iter()
            .try_fold(0, |hash, item| Ok::<_, Fault>(state.hash_one((hash, fingerprint(&item, budget)?))))?,
        // The order of the fields does not matter.
        Value::Record(record) => record.iter().try_fold(0u64, |hash, (name, item)| {
            Ok::<_, Fault>(hash.wrapping_add(state.hash_one((name, fingerprint(item, budget)?))))
        })?,
        // Equal dice may be written differently.
        _ if let Some(dice) = value.as_distribution() => {
            let moments = [Fault::if_known(dice.mean(budget))?, Fault::if_known(dice.variance(budget))?];
            state.hash_one(moments.each_ref().map(|moment| moment.as_ref().and_then(Number::to_ratio)))
        }
        _ => state.hash_one(value.to_string()),
    };
    Ok(state.hash_one((value.kind(), inside)))
}

pub(crate) fn mean(arguments: &Arguments) -> Result<Value, Fault> {
    let (list, budget) = (arguments.list(0)?, arguments.budget);
    if list.is_empty() {
        let help = "handle that case first, as in `if xs == [] then 0 else mean(xs)`";
        return Err(Fault::bad_value("an empty list has no `mean`", help).of_operand(0));
    }
    let mut total = Value::from(Number::ZERO);
    for (step, item) in list.iter().enumerate() {
        budget.check_at(step)?;
        if item.as_number().is_none() {
            return Err(arguments.odd_item(0, "numbers", &item));
        }
        total = Arithmetic::Add.apply(&total, &item, budget)?;
    }
    Arithmetic::Divide.apply(&total, &list.len().into(), budget)
}

pub(crate) fn range(arguments: &Arguments) -> Result<Value, Fault> {
    let (from, to, step) = (arguments.number(0)?, arguments.number(1)?, arguments.number(2)?);
    if from.is_infinite() {
        let message = format!("a range cannot start at {from}");
        return Err(Fault::bad_value(message, "start at a finite number").of_operand(0));
    }
    if step.is_zero() || step.is_infinite() {
        let help = "give a step such as `2`, or `-1` to count down";
        return Err(Fault::bad_value(format!("a range cannot go in steps of {step}"), help).of_operand(2));
    }
    let steps = to.subtract(from)?.div(step)?;
    // The cast saturates, so that a count beyond all limits stays beyond them.
    let length = (steps.to_f64() + 1.0) as usize;
    // Each item is worked out from the first, so that approximate steps do not drift.
    let item = |index: usize| {
        let offset = step.multiply(&Number::from(index as u64))?;
        Arithmetic::Add.apply(arguments.value(0), &offset.into(), arguments.budget)
    };
    Ok(List::try_collect((0..length).map(item), arguments.budget)?.into())
}

pub(crate) fn slice(arguments: &Arguments) -> Result<Value, Fault> {
    let list = arguments.list(0)?;
    let position = |index: usize| {
        operators::whole(arguments.value(index), "a position").map_err(|fault| fault.of_operand(index))
    };
    if position(1)?.total_cmp(position(2)?).is_gt() {
        return Ok(List::new(vec![])?.into());
    }
    let offset = |index: usize| {
        operators::offset(arguments.value(index), list.len()).map_err(|fault| fault.of_operand(index))
    };
    Ok(List::collect((offset(1)?..=offset(2)?).map(|index| list.at(index)), arguments.budget)?.into())
}
