//! The arithmetic operations on two numbers.

use super::{Number, NumberError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Div,
    Mod,
    Power,
}

impl Arithmetic {
    /// The result, if it is a whole number of 64 bits. `None` for any other, and for every power.
    #[inline(always)]
    pub fn in_one_word(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => a.checked_div(b).filter(|quotient| quotient * b == a),
            Self::Div if b > 0 => Some(a.div_euclid(b)),
            Self::Mod if b > 0 => Some(a.rem_euclid(b)),
            Self::Div => Some(a.checked_div(b)? - i64::from(a > 0 && a % b != 0)),
            Self::Mod => {
                (b != 0).then(|| a.wrapping_rem(b)).map(|rest| if rest > 0 { rest + b } else { rest })
            }
            Self::Power => None,
        }
    }

    #[inline]
    pub fn of_numbers(self, a: &Number, b: &Number) -> Result<Number, NumberError> {
        match self {
            Self::Add => a.add(b),
            Self::Subtract => a.subtract(b),
            Self::Multiply => a.multiply(b),
            Self::Divide => a.divide(b),
            Self::Div => a.div(b),
            Self::Mod => a.modulo(b),
            Self::Power => a.power(b),
        }
    }
}
