//! The functions of bags that are instructions, and the lists that stand for a bag's items or parts.
//!
//! Each is defined here on values. The machine has a quicker way for bags that are packed, and comes back to these
//! for any other bag and for every error.

use std::cmp::Ordering;

use super::shape;
use crate::budget::Budget;
use crate::number::Arithmetic;
use crate::value::{Arguments, Bag, Fault, List, Value, list_functions, operators, parts};

/// The first operand is a bag. An item is a scalar, of the type that the bag's items have if it has any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BagFunction {
    Length,
    /// Of whole numbers, like `Least` and `Greatest`.
    Sum,
    Least,
    Greatest,
    /// How many copies it has of an item.
    Count,
    /// The item at a position, from 1, of its ascending list.
    Item,
    /// The bag of one of each item.
    Distinct,
    /// Whether another bag is the same.
    Equal,
    /// With an item put in, or taken out.
    Add,
    Remove,
    /// With all the items of another bag put in, or taken out.
    Union,
    Difference,
    /// How many parts it has: of a size, if that is a second operand.
    PartCount,
    /// One of those parts. The last operand is its position, from 1.
    Part,
}

impl BagFunction {
    pub fn apply(self, operands: &[Value], budget: &Budget) -> Result<Value, Fault> {
        let (bag, last) = (bag_in(&operands[0]), &operands[operands.len() - 1]);
        let values: Vec<_> = operands.iter().cloned().map(Some).collect();
        let arguments = |function| Arguments { function, values: &values, budget };
        let result = match self {
            Self::Length => bag.items().len().into(),
            Self::Sum => list_functions::sum(&arguments("sum"))?,
            Self::Least => list_functions::extreme(&arguments("min"), Ordering::Less)?,
            Self::Greatest => list_functions::extreme(&arguments("max"), Ordering::Greater)?,
            Self::Count => list_functions::count(&arguments("count"))?,
            Self::Item => operators::index(&bag.items().clone().into(), last)?,
            Self::Distinct => bag.one_of_each().into(),
            Self::Equal => (bag == bag_in(last)).into(),
            Self::Add | Self::Union => Arithmetic::Add.apply(&operands[0], last, budget)?,
            Self::Remove | Self::Difference => Arithmetic::Subtract.apply(&operands[0], last, budget)?,
            Self::PartCount => Listing::Parts.list(operands, budget)?.len().into(),
            Self::Part => {
                operators::index(&Listing::Parts.list(&operands[..operands.len() - 1], budget)?.into(), last)?
            }
        };
        shape::size(&result).map(|_| result)
    }
}

/// A list that is read off a bag, without being written out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Listing {
    /// Ascending.
    Items,
    /// Those of a size, if that is a second operand.
    Parts,
}

impl Listing {
    pub fn list(self, operands: &[Value], budget: &Budget) -> Result<List, Fault> {
        if self == Self::Items {
            return Ok(bag_in(&operands[0]).items().clone());
        }
        let values: Vec<_> = operands.iter().cloned().map(Some).collect();
        let parts = parts::parts(&Arguments { function: "parts", values: &values, budget })?;
        Ok(parts.as_list().expect("the parts are a list").clone())
    }
}

pub(crate) fn bag_in(value: &Value) -> &Bag {
    let Value::Bag(bag) = value else { unreachable!("the operand has the type of a bag") };
    bag
}

/// The error for drawing `count` items, or one, from a bag that holds only so many.
#[cold]
pub(crate) fn cannot_draw(count: Option<i64>, held: usize) -> Fault {
    match count {
        None => Fault::bad_value(
            "cannot draw from an empty bag",
            "draw only `if length(…) > 0`, or fill the bag again first",
        ),
        Some(..0) => Fault::bad_value("a `count` cannot be negative", "write it like `count: 5`"),
        Some(count) => Fault::bad_value(
            format!("cannot draw {count} from a bag of {held}"),
            format!("draw no more than there is, as in `count: min({count}, length(…))`"),
        ),
    }
}
