//! The arguments of a built-in, and what it says of one of the wrong kind.

use std::any::Any;

use super::{Arrow, Distribution, Fault, List, Value, advice, operators};
use crate::budget::Budget;
use crate::number::Number;

/// The arguments of one call in the order of the parameters, a query's receiver first.
pub(crate) struct Arguments<'a> {
    pub function: &'a str,
    /// Only an optional one can be missing.
    pub values: &'a [Option<Value>],
    pub budget: &'a Budget,
}

impl Arguments<'_> {
    pub fn optional(&self, index: usize) -> Option<&Value> {
        self.values.get(index)?.as_ref()
    }

    pub fn value(&self, index: usize) -> &Value {
        self.optional(index).expect("required arguments are checked before the call")
    }

    pub fn number(&self, index: usize) -> Result<&Number, Fault> {
        self.value(index).as_number().ok_or_else(|| self.needs(index, "a number"))
    }

    /// A whole number, cut to the range of 64 bits.
    pub fn whole(&self, index: usize) -> Result<i64, Fault> {
        if let Some(int) = self.value(index).as_i64() {
            return Ok(int);
        }
        let role = format!("this argument of `{}`", self.function);
        let whole = operators::whole(self.value(index), &role).map_err(|fault| fault.of_operand(index))?;
        Ok(whole.to_i64_saturating().unwrap_or_default())
    }

    /// A list, or the ascending list of a bag.
    pub fn list(&self, index: usize) -> Result<&List, Fault> {
        self.value(index).as_items().ok_or_else(|| self.needs(index, "a list"))
    }

    /// The game, play or simulation that a query is asked of.
    pub fn receiver<T: Any>(&self) -> &T {
        self.value(0).as_object().expect("a query is found by its receiver")
    }

    pub fn distribution(&self) -> &dyn Distribution {
        self.value(0).as_distribution().expect("a query is found by its receiver")
    }

    pub fn arrow(&self) -> &Arrow {
        let Value::Arrow(arrow) = self.value(0) else { unreachable!("a query is found by its receiver") };
        &arrow.item
    }

    fn needs(&self, index: usize, wanted: &str) -> Fault {
        let (name, given) = (self.function, self.value(index));
        let help = match (given, wanted) {
            (Value::Dice(_), "a list") => {
                "dice stand for their total: ask for a figure such as `.mean`, or go through their throws as lists, as in `die(… for hand in 2d6.sorted)`".into()
            }
            (Value::Dice(_), _) if matches!(name, "abs" | "floor" | "ceil" | "round") => {
                advice::of_each_roll(&format!("{name}(x)"))
            }
            _ if given.as_distribution().is_some() => {
                "ask the distribution for a figure first, such as `.mean` or `.chance(3)`".into()
            }
            (Value::List(_) | Value::Bag(_), _) => "work item by item, as in `[… for x in xs]`".into(),
            (Value::Text(_), "a list") if name == "play" && index == 4 => {
                format!("list the moves, as in `moves: [{}]`", given.brief())
            }
            (_, "a list") if name == "play" => "list the results, as in `play(dice: [1, 6, 3])`".into(),
            (Value::Text(_), "a list") => {
                format!("a text is not a list of letters: list the items, as in `{name}([…])`")
            }
            (_, "a list") => format!("put the items in brackets, as in `{name}([1, 2, 3])`"),
            _ => "put a number here, such as `2`".into(),
        };
        Fault::wrong_type(format!("`{name}` needs {wanted}, not {}", given.kind()), help).of_operand(index)
    }

    pub(super) fn odd_item(&self, index: usize, wanted: &str, item: &Value) -> Fault {
        let message =
            format!("`{}` needs a list of {wanted}, but one item is {}", self.function, item.kind());
        let help = match item {
            Value::Truth(_) => "to count those that hold, write `count([x > 3 for x in xs], true)`",
            _ => "pick what you need from each item, as in `[row.sticks for row in rows]`",
        };
        Fault::wrong_type(message, help).of_operand(index)
    }
}

pub(crate) type Function = fn(&Arguments) -> Result<Value, Fault>;
