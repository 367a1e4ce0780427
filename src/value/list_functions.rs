//! The built-in functions that make lists, take parts of them, and sum them up.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::{Arguments, Fault, List, Value, compare, operators};
use crate::budget::Budget;
use crate::number::{Arithmetic, Number};

/// As with `in`, items of other kinds are passed over, unless all are.
pub(crate) fn count(arguments: &Arguments) -> Result<Value, Fault> {
    let (list, wanted, budget) = (arguments.list(0)?, arguments.value(1), arguments.budget);
    if let Value::Bag(bag) = arguments.value(0)
        && let Some(copies) = bag.copies_of(wanted)
    {
        return Ok(copies.into());
    }
    list.extent().walkable()?;
    let is_comparable = |item: &Value| item.kind() == wanted.kind();
    let has_comparable = list.iter().any(|item| is_comparable(&item));
    let with_help = |fault: Fault| match wanted {
        Value::List(_) if !has_comparable => {
            fault.with_help("to count any of several, write `length([x for x in xs if x in [2, 5]])`")
        }
        _ => fault,
    };
    let mut count = 0usize;
    for (step, item) in list.iter().enumerate() {
        budget.check_at(step)?;
        if is_comparable(&item) || !has_comparable {
            count += usize::from(compare::equal(&item, wanted, budget).map_err(with_help)?);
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
