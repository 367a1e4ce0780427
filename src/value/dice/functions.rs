//! The built-ins that make a pool, and those that ask about its members.

use std::fmt;

use super::chosen::Chosen;
use super::pool::{Keep, Pool};
use super::{Dice, Total, name};
use crate::limits;
use crate::value::{Arguments, Fault, FaultKind, List, Value, advice};

pub(crate) fn pool(arguments: &Arguments) -> Result<Value, Fault> {
    let (first, budget) = (arguments.value(0), arguments.budget);
    let Some(second) = arguments.optional(1) else {
        let pool = joined(first, arguments).map_err(|fault| fault.of_operand(0))?;
        return Ok(Dice::of_pool(pool, name(format_args!("pool({first})"))).into());
    };
    let die =
        dice(second).and_then(|dice| dice.total_or_endless(budget)).map_err(|fault| fault.of_operand(1))?;
    let pool = match first {
        Value::Dice(count) => count.total(budget).and_then(|count| Pool::of_rolled_count(count, die.clone())),
        _ => Ok(Pool::of(members(arguments, 0)?, die.clone())),
    };
    let pool = pool.map_err(|fault| fault.of_operand(0))?.of_totals_of(dice(second)?.members.as_ref());
    Ok(Dice::of_pool(pool, name(format_args!("pool({first}, {second})"))).into())
}

/// The pool of the members of all the items of `list`.
fn joined(list: &Value, arguments: &Arguments) -> Result<Pool, Fault> {
    let Value::List(list) = list else {
        let message = format!("`pool` needs a list of dice, or a number and dice, not just {}", list.kind());
        return Err(Fault::wrong_type(message, "write it like `pool([d6, d8])` or `pool(3, d6)`"));
    };
    let mut pool = Pool::default();
    for item in list.iter() {
        let item = dice(&item)?;
        match &item.members {
            Some(members) => pool.join(members, arguments.budget)?,
            None => {
                pool.join(&Pool::of(1, item.total_or_endless(arguments.budget)?.clone()), arguments.budget)?
            }
        }
    }
    Ok(pool)
}

fn dice(value: &Value) -> Result<&Dice, Fault> {
    let help = match value {
        Value::Dice(dice) => return Ok(dice),
        Value::Number(_) => {
            let number = value.brief();
            format!(
                "a die with so many sides is `d({number})`, and one that always shows it `die([{number}])`"
            )
        }
        Value::List(_) => format!("make a die of these faces: `die({})`", value.brief()),
        Value::Distribution(_) => advice::as_dice(),
        _ => "give dice, such as `d6`".into(),
    };
    Err(Fault::wrong_type(format!("a pool is made of dice, not of {}", value.kind()), help))
}

/// The argument at `index` as a number of dice or cards, or of times.
fn natural(arguments: &Arguments, index: usize) -> Result<u64, Fault> {
    u64::try_from(arguments.whole(index)?).map_err(|_| {
        let message = format!("this argument of `{}` cannot be negative", arguments.function);
        Fault::bad_value(message, "give 0 or more").of_operand(index)
    })
}

fn members(arguments: &Arguments, index: usize) -> Result<u32, Fault> {
    match natural(arguments, index)? {
        count if count > limits::SIZE as u64 => Err(Pool::too_many_members().of_operand(index)),
        count => Ok(count as u32),
    }
}

/// The members of the argument at `index`.
fn pool_at<'a>(arguments: &'a Arguments, index: usize) -> Result<&'a Pool, Fault> {
    let (query, dice) = (arguments.function, dice(arguments.value(index)).map_err(|f| f.of_operand(index))?);
    dice.members.as_ref().ok_or_else(|| {
        let help = match query {
            "reroll" => "reroll before adding, as in `2d6.reroll([1, 2]) + 3`",
            "explode" => "explode before adding, as in `2d6.explode + 3`",
            _ => "list the dice instead of adding them, as in `pool([d6, d8]).highest`",
        };
        let message = format!("`{query}` needs a pool, but this is a total, which has no members");
        Fault::wrong_type(message, format!("{help}; to take a total as one die, put it in `pool(1, …)`"))
            .of_operand(index)
    })
}

/// The argument at `index`: one face of `pool`, or a list of them.
fn chosen(arguments: &Arguments, index: usize, pool: &Pool) -> Result<Chosen, Fault> {
    let given = arguments.value(index);
    let faces = given.as_items().map_or_else(|| List::new(vec![given.clone()]), |faces| Ok(faces.clone()))?;
    Chosen::new(&faces, &pool.a_face_of_each_kind(), arguments.budget)
        .map_err(|fault| fault.of_operand(index))
}

/// `None` stands for no end.
fn times(arguments: &Arguments, index: usize, default: Option<u64>) -> Result<Option<u64>, Fault> {
    match arguments.optional(index) {
        None => Ok(default),
        Some(Value::Number(times)) if times.is_infinite() && times.sign().is_gt() => Ok(None),
        Some(_) => natural(arguments, index).map(Some),
    }
}

/// A query as a script writes it. Its second argument, if any, goes by the name `second`. It has no third.
struct Query<'a> {
    arguments: &'a Arguments<'a>,
    second: &'static str,
}

impl fmt::Display for Query<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { arguments, second: name } = self;
        write!(f, "{}.{}", arguments.value(0), arguments.function)?;
        match (arguments.optional(1), arguments.optional(2)) {
            (None, None) => Ok(()),
            (Some(first), None) => write!(f, "({first})"),
            (None, Some(second)) => write!(f, "({name}: {second})"),
            (Some(first), Some(second)) => write!(f, "({first}, {name}: {second})"),
        }
    }
}

fn as_pool(arguments: &Arguments, pool: Pool) -> Value {
    Dice::of_pool(pool, name(format_args!("{}", Query { arguments, second: "times" }))).into()
}

fn as_total(arguments: &Arguments, total: Total) -> Value {
    let written = || name(format_args!("{}", Query { arguments, second: "again" }));
    Dice::of_total(total, || written().filter(|_| arguments.optional(3).is_none())).into()
}

pub(crate) fn highest(arguments: &Arguments) -> Result<Value, Fault> {
    keep(arguments, Keep::Highest)
}

pub(crate) fn lowest(arguments: &Arguments) -> Result<Value, Fault> {
    keep(arguments, Keep::Lowest)
}

fn keep(arguments: &Arguments, end: fn(u32) -> Keep) -> Result<Value, Fault> {
    let pool = pool_at(arguments, 0)?;
    let count = if arguments.optional(1).is_some() { natural(arguments, 1)? } else { 1 };
    Ok(as_pool(arguments, pool.keeping(end(count.try_into().unwrap_or(u32::MAX)))?))
}

pub(crate) fn reroll(arguments: &Arguments) -> Result<Value, Fault> {
    let pool = pool_at(arguments, 0)?;
    let (faces, times) = (chosen(arguments, 1, pool)?, times(arguments, 2, Some(1))?);
    Ok(as_pool(arguments, pool.with_each("reroll", |die| die.reroll(&faces, times, arguments.budget))?))
}

pub(crate) fn explode(arguments: &Arguments) -> Result<Value, Fault> {
    let pool = pool_at(arguments, 0)?;
    let faces = arguments.optional(1).map(|_| chosen(arguments, 1, pool)).transpose()?;
    let times = times(arguments, 2, None)?;
    let pool = pool.with_each("explode", |die| die.explode(faces.as_ref(), times, arguments.budget))?;
    Ok(as_pool(arguments, pool.exploded()))
}

pub(crate) fn count(arguments: &Arguments) -> Result<Value, Fault> {
    let pool = pool_at(arguments, 0)?;
    let faces = chosen(arguments, 1, pool)?;
    let again = arguments.optional(2).map(|_| chosen(arguments, 2, pool)).transpose()?;
    if again.is_none() && arguments.optional(3).is_some() {
        let fault = Fault::new(
            FaultKind::Arguments,
            "`times` ends the dice that `again` adds, but there is no `again`",
        );
        return Err(fault
            .with_help("say which faces add a die, as in `d6.count(6, again: 6, times: 9)`")
            .of_operand(3));
    }
    Ok(as_total(arguments, pool.count(&faces, again.as_ref(), times(arguments, 3, None)?, arguments.budget)?))
}

pub(crate) fn beats(arguments: &Arguments) -> Result<Value, Fault> {
    Ok(as_total(arguments, pool_at(arguments, 0)?.beats(pool_at(arguments, 1)?, arguments.budget)?))
}

pub(crate) fn largest_set(arguments: &Arguments) -> Result<Value, Fault> {
    Ok(as_total(arguments, pool_at(arguments, 0)?.largest_set(arguments.budget)?))
}

pub(crate) fn longest_run(arguments: &Arguments) -> Result<Value, Fault> {
    Ok(as_total(arguments, pool_at(arguments, 0)?.longest_run(arguments.budget)?))
}

pub(crate) fn sets(arguments: &Arguments) -> Result<Value, Fault> {
    Ok(as_total(arguments, pool_at(arguments, 0)?.sets(arguments.budget)?))
}

pub(crate) fn sorted(arguments: &Arguments) -> Result<Value, Fault> {
    Ok(as_total(arguments, pool_at(arguments, 0)?.sorted(arguments.budget)?))
}

pub(crate) fn deal(arguments: &Arguments) -> Result<Value, Fault> {
    let Value::Bag(bag) = arguments.value(0) else { unreachable!("a query is found by its receiver") };
    let (count, held) = (natural(arguments, 1)?, bag.items().len());
    if count > held as u64 {
        let message = format!("cannot deal {} from a bag of {held}", arguments.value(1).brief());
        return Err(Fault::bad_value(message, format!("deal at most {held}")).of_operand(1));
    }
    Ok(as_pool(arguments, Pool::dealt(bag.clone(), count as u32)))
}
