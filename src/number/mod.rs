//! Exact and extended numbers: whole numbers, fractions, floats with infinity, and estimates.

mod arithmetic;
mod error;
mod estimate;
mod logarithm;
mod multisets;
pub(crate) mod numerals;
mod operator;
mod weights;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::Arc;

use dashu_base::{BitTest, Sign, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

pub(crate) use self::error::NumberError;
pub(crate) use self::estimate::Estimate;
pub(crate) use self::multisets::count_hands;
pub(crate) use self::operator::Arithmetic;
pub(crate) use self::weights::Weights;
use crate::limits;

/// Approximate numbers that differ by less than this share of their size count as equal.
pub(crate) const TIE: f64 = 1e-12;

#[derive(Clone, Debug)]
pub(crate) enum Number {
    Int(i64),
    /// Exact, and never a whole number that fits in `Int`.
    Big(Arc<RBig>),
    /// May be infinite, but is never NaN.
    Approximate(f64),
    /// In arithmetic it is its value, as an approximate number.
    Estimate(Arc<Estimate>),
}

/// A number of this many bits or fewer is surely within the limit on digits.
const SAFE_BITS: usize = (limits::DIGITS as f64 * std::f64::consts::LOG2_10) as usize;

impl Number {
    pub const ZERO: Self = Self::Int(0);
    pub const ONE: Self = Self::Int(1);
    pub const INFINITY: Self = Self::Approximate(f64::INFINITY);
    /// The `heap_bytes` of a `Big` beside its digits.
    pub const BIG_OVERHEAD: usize = 64;

    pub fn exact(ratio: RBig) -> Result<Self, NumberError> {
        if ratio.is_int()
            && let Ok(int) = i64::try_from(ratio.numerator())
        {
            return Ok(Self::Int(int));
        }
        let numerator = ratio
            .numerator()
            .as_ubig()
            .map_or_else(|| Cow::Owned(ratio.numerator().unsigned_abs()), Cow::Borrowed);
        if has_too_many_digits(&numerator) || has_too_many_digits(ratio.denominator()) {
            return Err(NumberError::TooManyDigits);
        }
        Ok(Self::Big(Arc::new(ratio)))
    }

    pub fn whole(whole: impl Into<IBig>) -> Result<Self, NumberError> {
        Self::exact(RBig::from(whole.into()))
    }

    /// The number `digits` × 10^`exponent`.
    pub fn decimal(digits: &str, exponent: i64) -> Result<Self, NumberError> {
        let leading = digits.trim_start_matches('0');
        let significant = leading.trim_end_matches('0');
        if significant.is_empty() {
            return Ok(Self::ZERO);
        }
        let exponent = exponent.saturating_add((leading.len() - significant.len()) as i64);
        if significant.len() > limits::DIGITS || exponent.unsigned_abs() > 2 * limits::DIGITS as u64 {
            return Err(NumberError::TooManyDigits);
        }
        let significant: IBig = significant.parse().expect("the parser lets only digits through");
        let scale = UBig::from(10u8).pow(exponent.unsigned_abs() as usize);
        Self::exact(if exponent < 0 {
            RBig::from_parts(significant, scale)
        } else {
            (significant * scale).into()
        })
    }

    pub fn is_exact(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Big(_))
    }

    pub fn is_whole(&self) -> bool {
        match self {
            Self::Int(_) => true,
            Self::Big(ratio) => ratio.is_int(),
            _ => false,
        }
    }

    pub fn is_infinite(&self) -> bool {
        matches!(self, Self::Approximate(float) if float.is_infinite())
    }

    /// How it compares with zero.
    pub fn sign(&self) -> Ordering {
        match self {
            Self::Int(int) => int.cmp(&0),
            Self::Big(ratio) if ratio.sign() == Sign::Negative => Ordering::Less,
            Self::Big(_) => Ordering::Greater,
            _ => self.to_f64().partial_cmp(&0.0).unwrap_or(Ordering::Equal),
        }
    }

    pub fn is_zero(&self) -> bool {
        self.sign().is_eq()
    }

    /// The nearest float, which is infinite or zero for an exact number beyond their range.
    pub fn to_f64(&self) -> f64 {
        match self {
            Self::Int(int) => *int as f64,
            Self::Big(ratio) => ratio.to_f64().value(),
            Self::Approximate(float) => *float,
            Self::Estimate(estimate) => estimate.value,
        }
    }

    /// 0 unless it is an estimate.
    pub fn margin(&self) -> f64 {
        if let Self::Estimate(estimate) = self { estimate.margin } else { 0.0 }
    }

    /// The value as a fraction, which even a float has unless it is infinite.
    pub fn to_ratio(&self) -> Option<Cow<'_, RBig>> {
        match self {
            Self::Int(int) => Some(Cow::Owned(RBig::from(*int))),
            Self::Big(ratio) => Some(Cow::Borrowed(ratio)),
            _ => RBig::try_from(self.to_f64()).ok().map(Cow::Owned),
        }
    }

    /// The value of an exact whole number that is not negative.
    pub fn to_natural(&self) -> Option<UBig> {
        match self {
            Self::Int(int) => UBig::try_from(*int).ok(),
            Self::Big(ratio) if ratio.is_int() => ratio.numerator().as_ubig().cloned(),
            _ => None,
        }
    }

    /// The value of an exact whole number, cut to the range of 64 bits.
    pub fn to_i64_saturating(&self) -> Option<i64> {
        match self {
            Self::Int(int) => Some(*int),
            _ if self.is_whole() => Some(if self.sign().is_lt() { i64::MIN } else { i64::MAX }),
            _ => None,
        }
    }

    /// Roughly the memory that it takes beyond its own two words.
    pub fn heap_bytes(&self) -> usize {
        match self {
            Self::Big(ratio) => {
                Self::BIG_OVERHEAD + (ratio.numerator().bit_len() + ratio.denominator().bit_len()) / 8
            }
            _ => 0,
        }
    }

    /// Whether one operation on it takes long enough to be worth a look at the budget.
    #[inline]
    pub fn is_long(&self) -> bool {
        self.heap_bytes() > 1000
    }

    /// The true order, with no tolerance.
    pub fn total_cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            _ if !self.is_exact() && !other.is_exact() => {
                self.to_f64().partial_cmp(&other.to_f64()).unwrap_or(Ordering::Equal)
            }
            _ => match (self.to_ratio(), other.to_ratio()) {
                (Some(a), Some(b)) => a.cmp(&b),
                (None, _) => self.sign(),
                (_, None) => other.sign().reverse(),
            },
        }
    }
}

impl From<u64> for Number {
    fn from(natural: u64) -> Self {
        i64::try_from(natural).map_or_else(|_| Self::Big(Arc::new(natural.into())), Self::Int)
    }
}

fn has_too_many_digits(magnitude: &UBig) -> bool {
    let bits = magnitude.bit_len();
    bits > SAFE_BITS + 1 || (bits > SAFE_BITS && *magnitude >= UBig::from(10u8).pow(limits::DIGITS))
}

/// Refuses, before it is computed, a number known to have at least this many bits.
pub(crate) fn check_bits(bits: f64) -> Result<(), NumberError> {
    if bits > SAFE_BITS as f64 * 1.001 { Err(NumberError::TooManyDigits) } else { Ok(()) }
}
