//! The value that an expression has in a position of a game, as an outcome of a distribution.

use std::cmp::Ordering;

use super::{Fault, Value, face};

/// Numbers come first and ascend, as a distribution lists them.
#[derive(Clone)]
pub(crate) struct Observed(pub Value);

impl Observed {
    pub fn check(value: &Value) -> Result<(), Fault> {
        value.extent().walkable()?;
        match value {
            Value::Number(number) if number.is_infinite() => Err(Fault::bad_value(
                "`infinity` cannot be an outcome here, since it stands for play that does not end",
                "use a large number or a text instead",
            )),
            Value::Number(_) | Value::Text(_) | Value::Truth(_) | Value::Bag(_) => Ok(()),
            Value::List(list) => list.iter().try_for_each(|item| Self::check(&item)),
            _ => Err(Fault::wrong_type(
                format!("{} cannot be an outcome", value.kind()),
                "ask about a number, a text, a truth, a bag, or a list of those",
            )),
        }
    }
}

impl Ord for Observed {
    fn cmp(&self, other: &Self) -> Ordering {
        face::order(&self.0, &other.0)
    }
}

impl PartialOrd for Observed {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Observed {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Observed {}
