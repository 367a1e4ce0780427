//! Equality, order and closeness.

use std::cmp::Ordering;
use std::sync::Arc;

use dashu_base::Abs;
use dashu_ratio::RBig;

use super::{Fault, FaultKind, Value};
use crate::budget::Budget;
use crate::number::{Estimate, Number};

use crate::number::TIE;

/// `a == b`
pub(crate) fn equal(a: &Value, b: &Value, budget: &Budget) -> Result<bool, Fault> {
    Matcher { numbers: &equal_numbers, as_written: false, budget, steps: 0 }.whole(a, b)
}

/// `a ~= b within tolerance`
pub(crate) fn close(
    a: &Value,
    b: &Value,
    tolerance: Option<&Number>,
    budget: &Budget,
) -> Result<bool, Fault> {
    if let Some(odd) =
        [a, b].into_iter().find(|side| !matches!(side, Value::Number(_) | Value::List(_) | Value::Record(_)))
    {
        let message = format!("`~=` compares numbers and lists of them, not {}", odd.kind());
        return Err(Fault::wrong_type(message, "compare anything else with `==`"));
    }
    Matcher { numbers: &|a, b| Ok(close_numbers(a, b, tolerance)), as_written: false, budget, steps: 0 }
        .whole(a, b)
}

/// Whether no script could tell the two apart. Where that is hard to know, they count as different.
pub(crate) fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::List(a), Value::List(b)) if a.is_shared_with(b) => true,
        (Value::Number(Number::Approximate(a)), Value::Number(Number::Approximate(b))) => a == b,
        (Value::Object(a), Value::Object(b)) if Arc::ptr_eq(a, b) => true,
        (Value::Distribution(a), Value::Distribution(b)) => Arc::ptr_eq(a, b),
        _ => Matcher { numbers: &equal_numbers, as_written: true, budget: &Budget::default(), steps: 0 }
            .whole(a, b)
            .unwrap_or(false),
    }
}

/// What follows `within`.
pub(crate) fn tolerance(value: &Value) -> Result<&Number, Fault> {
    let help = "write it like `within 0.01`";
    match value.as_number() {
        Some(number) if number.sign().is_ge() => Ok(number),
        Some(_) => Err(Fault::bad_value("a tolerance cannot be negative", help).of_operand(0)),
        None => Err(Fault::wrong_type(format!("a tolerance is a number, not {}", value.kind()), help)),
    }
}

/// `item in list`
pub(crate) fn contains(list: &Value, item: &Value, budget: &Budget) -> Result<bool, Fault> {
    if let Value::Bag(bag) = list
        && let Some(copies) = bag.copies_of(item)
    {
        return Ok(copies > 0);
    }
    let Some(list) = list.as_items() else {
        let message = format!("`in` looks in a list, not in {}", list.kind());
        let help = if list.as_distribution().is_some() {
            "ask for `.chance(x)`; whether it is possible at all, its `.outcomes` tell"
        } else {
            "write it like `x in [1, 2, 3]`"
        };
        return Err(Fault::wrong_type(message, help).of_operand(1));
    };
    if let (Some((first, last)), Some(int)) = (list.as_range(), item.as_i64()) {
        return Ok((first..=last).contains(&int));
    }
    list.extent().walkable()?;
    // A list may mix kinds, as the outcomes of a game that may not end do.
    let mut comparable = list.is_empty();
    let mut matcher = Matcher { numbers: &equal_numbers, as_written: false, budget, steps: 0 };
    for candidate in list.iter().filter(|candidate| candidate.kind() == item.kind()) {
        comparable = true;
        if matcher.matches(item, &candidate)? {
            return Ok(true);
        }
    }
    if comparable { Ok(false) } else { Err(different_kinds(item, &list.at(0))) }
}

/// The order behind `<`, `<=`, `>` and `>=`.
pub(crate) fn order(a: &Value, b: &Value) -> Result<Ordering, Fault> {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => Ok(order_numbers(a, b)),
        _ => strict_order(a, b),
    }
}

/// A total order on numbers, or on texts, for sorting.
pub(crate) fn strict_order(a: &Value, b: &Value) -> Result<Ordering, Fault> {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => Ok(a.total_cmp(b)),
        (Value::Text(a), Value::Text(b)) if Arc::ptr_eq(a, b) => Ok(Ordering::Equal),
        (Value::Text(a), Value::Text(b)) => Ok(a.item.cmp(&b.item)),
        _ if a.kind() != b.kind() => Err(different_kinds(a, b)),
        _ => {
            let message = format!("{} is neither less nor greater than another", a.kind());
            Err(Fault::wrong_type(
                message,
                "only numbers and texts have an order; compare one of their parts",
            ))
        }
    }
}

pub(crate) fn order_numbers(a: &Number, b: &Number) -> Ordering {
    if !(a.is_exact() && b.is_exact()) {
        let (x, y) = (a.to_f64(), b.to_f64());
        let size = x.abs().max(y.abs());
        if size.is_normal() && (x - y).abs() <= TIE * size {
            return Ordering::Equal;
        }
    }
    a.total_cmp(b)
}

fn equal_numbers(a: &Number, b: &Number) -> Result<bool, Fault> {
    match [a, b].iter().position(|side| !side.is_exact() && !side.is_infinite()) {
        None => Ok(a.total_cmp(b).is_eq()),
        Some(side) => {
            let (message, help) = match [a, b][side] {
                Number::Estimate(_) => (
                    "an estimate is never known to be exactly equal to another number",
                    "compare with `~=`, or ask the game for fractions, with `.exact` in place of the simulation",
                ),
                _ => (
                    "an approximate number is never known to be exactly equal to another",
                    "compare with `~=`; if it is a game's answer, `.exact` after the game gives fractions",
                ),
            };
            Err(Fault::new(FaultKind::Approximate, message).with_help(help).of_operand(side))
        }
    }
}

/// Decided in exact arithmetic, so that it holds for numbers of any size and right at the tolerance.
pub(crate) fn close_numbers(a: &Number, b: &Number, tolerance: Option<&Number>) -> bool {
    let (Some(x), Some(y)) = (a.to_ratio(), b.to_ratio()) else {
        return a.total_cmp(b).is_eq();
    };
    let (x, y) = (x.as_relaxed(), y.as_relaxed());
    let distance = (x - y).abs();
    match tolerance {
        Some(tolerance) => tolerance.to_ratio().is_none_or(|tolerance| distance <= *tolerance.as_relaxed()),
        None => {
            let size = x.clone().abs().max(y.clone().abs());
            let ten = RBig::from(10).relax();
            distance <= (size * ten.pow(-8)).max(ten.pow(-10))
                || RBig::try_from(Estimate::leeway(a.margin(), b.margin()))
                    .ok()
                    .is_none_or(|leeway| distance <= leeway.relax())
        }
    }
}

fn different_kinds(a: &Value, b: &Value) -> Fault {
    let help = match (a, b) {
        (Value::Number(_), Value::Text(_)) | (Value::Text(_), Value::Number(_)) => {
            "write the number without quotes, or make a text of the other side with `text(…)`"
        }
        _ if a.as_distribution().is_some() || b.as_distribution().is_some() => {
            "ask the distribution for a number, as in `.mean`, `.chance(3)` or `.at_least(3)`"
        }
        (Value::Bag(_), Value::List(_)) | (Value::List(_), Value::Bag(_)) => {
            "make a bag of the list with `bag(…)`, or a list of the bag with `sort(…)`"
        }
        (Value::Bag(_), _) | (_, Value::Bag(_)) => {
            "look for an item with `in`, or compare the bag's `length`"
        }
        (Value::List(_), _) | (_, Value::List(_)) => {
            "compare one item, as in `xs[1]`, or look for it with `in`"
        }
        _ => "compare values of the same kind",
    };
    Fault::wrong_type(format!("cannot compare {} with {}", a.kind(), b.kind()), help)
}

/// Walks two values side by side, with its own test for a pair of numbers.
struct Matcher<'a> {
    numbers: &'a dyn Fn(&Number, &Number) -> Result<bool, Fault>,
    /// Whether the order of fields and of faces matters too.
    as_written: bool,
    budget: &'a Budget,
    steps: usize,
}

impl Matcher<'_> {
    fn whole(&mut self, a: &Value, b: &Value) -> Result<bool, Fault> {
        a.extent().walkable().or_else(|_| b.extent().walkable())?;
        self.matches(a, b)
    }

    fn matches(&mut self, a: &Value, b: &Value) -> Result<bool, Fault> {
        self.steps += 1;
        if a.is_long() {
            self.budget.check()?
        } else {
            self.budget.check_at(self.steps)?
        }
        match (a, b) {
            (Value::Number(a), Value::Number(b)) => (self.numbers)(a, b),
            (Value::Truth(a), Value::Truth(b)) => Ok(a == b),
            (Value::Text(a), Value::Text(b)) => Ok(a.item == b.item),
            (Value::Arrow(a), Value::Arrow(b)) => {
                Ok((self.numbers)(&a.item.from, &b.item.from)? && (self.numbers)(&a.item.to, &b.item.to)?)
            }
            (Value::List(a), Value::List(b)) => Ok(a.len() == b.len() && self.all(a.iter().zip(b.iter()))?),
            (Value::Bag(a), Value::Bag(b)) => Ok(a == b),
            (Value::Record(a), Value::Record(b)) if self.as_written && a.fields() != b.fields() => Ok(false),
            (Value::Record(a), Value::Record(b)) => match b.aligned_with(a) {
                Some(aligned) => self.all(a.values().iter().cloned().zip(aligned.into_iter().cloned())),
                None => Ok(false),
            },
            (Value::Object(object), other) | (other, Value::Object(object))
                if let Some(equal) = object.item.equals(other) =>
            {
                Ok(equal)
            }
            (Value::Dice(a), Value::Dice(b)) if self.as_written => Ok(a.is_written_as(b)),
            (Value::Dice(a), Value::Dice(b)) => Ok(a.total(self.budget)?.is_same_as(b.total(self.budget)?)),
            _ if a.kind() != b.kind() => Err(different_kinds(a, b)),
            _ => {
                let message = format!("{} cannot be compared with another as a whole", a.kind());
                Err(Fault::wrong_type(message, "ask both the same question, and compare the answers"))
            }
        }
    }

    fn all(&mut self, pairs: impl Iterator<Item = (Value, Value)>) -> Result<bool, Fault> {
        for (a, b) in pairs {
            if !self.matches(&a, &b)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
