//! What the operators do to each kind of value.

use std::sync::Arc;

use super::{Arrow, Dice, Fault, List, Placed, Value, advice, print};
use crate::budget::Budget;
use crate::limits;
use crate::number::Arithmetic;
use crate::number::Number;
use crate::span::Span;

impl Arithmetic {
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "div", "mod", "^"][self as usize]
    }

    pub fn apply(self, a: &Value, b: &Value, budget: &Budget) -> Result<Value, Fault> {
        let combines_dice = matches!(self, Self::Add | Self::Subtract | Self::Multiply);
        match (a, b) {
            (Value::Number(a), Value::Number(b)) => {
                let result = self.of_numbers(a, b)?;
                if result.is_long() || a.is_long() {
                    budget.check()?;
                }
                Ok(result.into())
            }
            (Value::Text(_), Value::Text(_)) | (Value::List(_), Value::List(_)) if self == Self::Add => {
                join(&[a.clone(), b.clone()], budget)
            }
            (Value::Bag(bag), _) if matches!(self, Self::Add | Self::Subtract) => {
                Ok(bag.change(self, b, budget).map_err(|fault| fault.of_operand(1))?.into())
            }
            (Value::Dice(_) | Value::Number(_), Value::Dice(_) | Value::Number(_)) if combines_dice => {
                Ok(Dice::combine(a, self, b, budget)?.into())
            }
            _ => Err(self.mismatch(a, b)),
        }
    }

    fn mismatch(self, a: &Value, b: &Value) -> Fault {
        let either = |test: fn(&Value) -> bool| test(a) || test(b);
        let symbol = self.symbol();
        let is_dice = |side: &Value| matches!(side, Value::Dice(_));
        let takes_rolls =
            either(is_dice) && [a, b].into_iter().all(|side| is_dice(side) || side.as_number().is_some());
        let of_dice = takes_rolls.then(|| advice::of_each_roll(&format!("x {symbol} 2")));
        let help = if either(|side| matches!(side, Value::Distribution(_))) {
            "a game's distributions are not independent, so they do not combine; ask for numbers first, as in `.mean`"
        } else if either(|side| matches!(side, Value::Bag(_))) {
            match self {
                Self::Add | Self::Subtract => {
                    "put the bag first, as in `b + [1]`, or make a list of it with `sort(b)`"
                }
                _ => {
                    "work item by item, as in `bag([2 * x for x in b])`; to repeat the items, write `bag(b, copies: 2)`"
                }
            }
        } else if either(|side| matches!(side, Value::List(_))) {
            match self {
                Self::Add => {
                    "`+` joins two lists, as in `xs + [1]`; to add to each item, write `[x + 1 for x in xs]`"
                }
                Self::Subtract if a.kind() == b.kind() => {
                    "to leave items out, write `[x for x in xs if not (x in ys)]`"
                }
                Self::Multiply => {
                    "work item by item, as in `[2 * x for x in xs]`; to repeat one, write `[0 for k in 1..5]`"
                }
                _ => "work item by item, as in `[2 * x for x in xs]`",
            }
        } else if self == Self::Add && either(|side| matches!(side, Value::Text(_))) {
            "make a text of the other side first, as in `\"round \" + text(3)`"
        } else if let Some(help) = &of_dice {
            help
        } else if either(|side| matches!(side, Value::Truth(_))) {
            "to count a truth, write `if condition then 1 else 0`"
        } else {
            "give it a number on each side"
        };
        Fault::wrong_type(format!("`{symbol}` does not work on {} and {}", a.kind(), b.kind()), help)
    }
}

/// Joins `parts`, which are all texts or all lists, in one pass.
pub(crate) fn join(parts: &[Value], budget: &Budget) -> Result<Value, Fault> {
    if parts.iter().all(|part| part.as_list().is_some()) {
        let lists = || parts.iter().filter_map(Value::as_list);
        let length = lists().map(List::len).sum();
        List::check_length(length)?;
        let mut values = Vec::new();
        budget.grow(&mut values, length)?;
        values.extend(lists().flat_map(List::iter));
        return Ok(List::new(values)?.into());
    }
    let texts = || parts.iter().filter_map(Value::as_text).map(|text| text.as_str());
    let bytes: usize = texts().map(str::len).sum();
    if bytes > 4 * limits::SIZE
        || (bytes > limits::SIZE && texts().flat_map(str::chars).count() > limits::SIZE)
    {
        return Err(print::text_too_long());
    }
    budget.reserve(2 * bytes)?;
    Ok(Value::text(texts().collect::<String>()))
}

pub(crate) fn negate(value: &Value, budget: &Budget) -> Result<Value, Fault> {
    match value {
        Value::Number(number) => Ok(number.negate()?.into()),
        Value::Dice(_) => Arithmetic::Subtract.apply(&Value::from(0i64), value, budget),
        _ => {
            Err(Fault::wrong_type(format!("`-` does not work on {}", value.kind()), "put a number after it"))
        }
    }
}

/// `first..last`
pub(crate) fn range(first: &Value, last: &Value, budget: &Budget) -> Result<Value, Fault> {
    if let (Some(first), Some(last)) = (first.as_i64(), last.as_i64()) {
        return Ok(List::range(first, last)?.into());
    }
    let first = whole(first, "the start of a range").map_err(|fault| fault.of_operand(0))?;
    let last = whole(last, "the end of a range").map_err(|fault| fault.of_operand(1))?;
    let offsets = List::range(0, last.subtract(first)?.to_i64_saturating().unwrap_or(i64::MAX))?;
    let items = offsets.iter().map(|offset| Arithmetic::Add.apply(&first.clone().into(), &offset, budget));
    Ok(List::try_collect(items, budget)?.into())
}

/// `from -> to`, of any two numbers.
pub(crate) fn arrow(from: &Value, to: &Value, origin: Option<Span>) -> Result<Value, Fault> {
    let (Value::Number(from), Value::Number(to)) = (from, to) else {
        let message = format!("`->` joins two squares, not {} and {}", from.kind(), to.kind());
        return Err(Fault::wrong_type(message, "write it like `3 -> 1`"));
    };
    Ok(Value::Arrow(Arc::new(Placed { item: Arrow { from: from.clone(), to: to.clone() }, origin })))
}

/// `list[position]`
pub(crate) fn index(list: &Value, position: &Value) -> Result<Value, Fault> {
    if let Value::Bag(_) = list {
        let help = "take the item from its ascending list, as in `sort(b)[1]`";
        return Err(Fault::wrong_type("the items of a bag have no positions", help).of_operand(0));
    }
    let Value::List(list) = list else {
        let help = match list {
            Value::Record(_) => "read a field by its name, as in `row.sticks` or `field(row, name)`",
            _ if list.as_distribution().is_some() => {
                "ask for `.chance(x)`, or take an item of its `.outcomes`"
            }
            _ => "only a list has positions, as in `[5, 9][1]`",
        };
        return Err(
            Fault::wrong_type(format!("{} has no items to pick from", list.kind()), help).of_operand(0)
        );
    };
    Ok(list.at(offset(position, list.len())?))
}

/// The offset from 0 of a `position` that counts from 1, in a list of this `length`.
pub(crate) fn offset(position: &Value, length: usize) -> Result<usize, Fault> {
    let whole = whole(position, "a position").map_err(|fault| fault.of_operand(1))?;
    match whole.to_i64_saturating().and_then(|position| usize::try_from(position).ok()) {
        Some(position) if (1..=length).contains(&position) => Ok(position - 1),
        _ => {
            let help = match length {
                0 => "the list is empty; check its `length` first".into(),
                _ if whole.sign().is_lt() => {
                    "positions count from 1, and the last item is `xs[length(xs)]`".into()
                }
                _ => format!("positions count from 1, and this list ends at {length}"),
            };
            Err(Fault::bad_value(format!("there is no item at position {}", position.brief()), help)
                .of_operand(1))
        }
    }
}

/// `value` as an exact whole number; `role` names it in the message.
pub(crate) fn whole<'a>(value: &'a Value, role: &str) -> Result<&'a Number, Fault> {
    let help = "make it one with `round`, `floor` or `ceil`";
    match value {
        Value::Number(number) if number.is_whole() => Ok(number),
        Value::Number(number) if number.is_exact() || number.is_infinite() => {
            Err(Fault::bad_value(format!("{role} must be a whole number, not {}", value.brief()), help))
        }
        Value::Number(_) => {
            Err(Fault::wrong_type(format!("{role} must be a whole number, not an approximate one"), help))
        }
        _ => Err(Fault::wrong_type(
            format!("{role} must be a whole number, not {}", value.kind()),
            match value {
                Value::Dice(_) => "give a number such as `3`; in a `move`, `roll(d6)` is one",
                Value::List(_) | Value::Bag(_) => "give one number; that of its items is `length(…)`",
                _ => "give a number such as `3`",
            },
        )),
    }
}

/// `value` as a condition; `role` names it in the message.
#[inline]
pub(crate) fn truth(value: &Value, role: &str) -> Result<bool, Fault> {
    match value {
        Value::Truth(truth) => Ok(*truth),
        _ => {
            let message = format!("{role} needs `true` or `false`, not {}", value.kind());
            let help = match role {
                "`or`" => "each side is a whole comparison, as in `x == 1 or x == 2`; or write `x in [1, 2]`",
                _ => "compare it with something, as in `x > 0` or `x == \"Anna\"`",
            };
            Err(Fault::wrong_type(message, help))
        }
    }
}

#[cfg(test)]
mod tests {
    use dashu_ratio::RBig;
    use proptest::prelude::*;

    use super::Arithmetic;

    fn words() -> impl Strategy<Value = i64> {
        prop_oneof![3 => -9i64..9, 1 => any::<i64>(), 1 => Just(i64::MIN), 1 => Just(i64::MAX)]
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn one_word_has_every_result_of_fractions_that_fits(a in words(), b in words()) {
            let (x, y) = (RBig::from(a), RBig::from(b));
            let quotient = (b != 0).then(|| &x / &y);
            let floor = quotient.as_ref().map(|quotient| RBig::from(quotient.floor()));
            for (arithmetic, plain) in [
                (Arithmetic::Add, Some(&x + &y)),
                (Arithmetic::Subtract, Some(&x - &y)),
                (Arithmetic::Multiply, Some(&x * &y)),
                (Arithmetic::Mod, floor.as_ref().map(|floor| &x - &y * floor)),
                (Arithmetic::Div, floor),
                (Arithmetic::Divide, quotient),
            ] {
                let fitting = plain.filter(RBig::is_int).and_then(|whole| whole.floor().try_into().ok());
                prop_assert_eq!(arithmetic.in_one_word(a, b), fitting, "{}", arithmetic.symbol());
            }
        }
    }
}
