//! Arithmetic on whole numbers, whose results must fit in 64 bits.

use crate::number::{Arithmetic, Number};
use crate::value::{Fault, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Calculation {
    Add,
    Subtract,
    Multiply,
    Div,
    Mod,
    Min,
    Max,
}

impl Calculation {
    #[inline]
    pub fn of(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            _ => self.arithmetic().in_one_word(a, b),
        }
    }

    /// Why `of` has no answer.
    #[cold]
    pub fn fault(self, a: i64, b: i64) -> Fault {
        let result = self.arithmetic().of_numbers(&Number::Int(a), &Number::Int(b));
        result.map_or_else(Fault::from, |result| overflow(&result.into()))
    }

    #[inline]
    fn arithmetic(self) -> Arithmetic {
        match self {
            Self::Add => Arithmetic::Add,
            Self::Subtract => Arithmetic::Subtract,
            Self::Multiply => Arithmetic::Multiply,
            Self::Div => Arithmetic::Div,
            Self::Mod => Arithmetic::Mod,
            Self::Min | Self::Max => unreachable!("these always have an answer"),
        }
    }
}

pub(super) fn overflow(value: &Value) -> Fault {
    let message = format!("{} does not fit in the 64 bits that rules count with", value.brief());
    Fault::bad_value(message, "cap it with `min`, or end the game before it grows so far")
}
