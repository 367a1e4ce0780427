//! Software floats of 38 digits that are never negative, and whose range no game exhausts.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::UBig;
use dashu_ratio::RBig;

use super::double_double::DoubleDouble;
use crate::solve::semiring::{Scalar, Semiring};

/// The mantissa times 2^`exponent`. Every operation is within 2^-124 of its size.
#[derive(Clone, Copy, Debug)]
pub(super) struct SoftFloat {
    /// The high and the low half, since a `u128` would be padded. The top bit is set unless this is zero.
    halves: [u64; 2],
    exponent: i64,
}

impl SoftFloat {
    #[inline]
    pub fn new(mantissa: u128, exponent: i64) -> Self {
        if mantissa == 0 {
            return Self::ZERO;
        }
        let shift = mantissa.leading_zeros();
        let mantissa = mantissa << shift;
        Self { halves: [(mantissa >> 64) as u64, mantissa as u64], exponent: exponent - i64::from(shift) }
    }

    #[inline]
    fn mantissa(&self) -> u128 {
        u128::from(self.halves[0]) << 64 | u128::from(self.halves[1])
    }

    /// The mantissa at an exponent that is no smaller.
    #[inline]
    fn aligned(&self, exponent: i64) -> u128 {
        self.mantissa().checked_shr((exponent - self.exponent).min(128) as u32).unwrap_or(0)
    }

    /// Zero if `other` is greater.
    pub fn less(&self, other: &Self) -> Self {
        let exponent = self.exponent.max(other.exponent);
        Self::new(self.aligned(exponent).saturating_sub(other.aligned(exponent)), exponent)
    }

    /// This less `other`, which may be the greater.
    pub fn difference(&self, other: &Self) -> f64 {
        self.less(other).to_f64() - other.less(self).to_f64()
    }

    /// Infinite or zero beyond the range of a float.
    pub fn to_f64(self) -> f64 {
        self.scaled(self.mantissa() as f64)
    }

    /// Not finite above the range of a float.
    pub fn to_double_double(self) -> DoubleDouble {
        let high = self.mantissa() as f64;
        let low = self.mantissa().wrapping_sub(high as u128) as i128 as f64;
        DoubleDouble::sum(self.scaled(high), self.scaled(low))
    }

    fn scaled(self, mantissa: f64) -> f64 {
        let exponent = (self.exponent + 127).clamp(-2000, 2000);
        let power = |exponent: i64| f64::from_bits(((exponent + 1023) as u64) << 52);
        mantissa * power(-127) * power(exponent / 2) * power(exponent - exponent / 2)
    }
}

impl Semiring for SoftFloat {
    const ZERO: Self = Self { halves: [0; 2], exponent: i64::MIN / 4 };
    const ONE: Self = Self { halves: [1 << 63, 0], exponent: -127 };

    fn is_zero(&self) -> bool {
        self.halves[0] == 0
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        let (large, small) = if self.exponent < other.exponent { (other, &*self) } else { (&*self, other) };
        let (sum, carried) = large.mantissa().overflowing_add(small.aligned(large.exponent));
        let sum = if carried { sum >> 1 | 1 << 127 } else { sum };
        *self =
            Self { halves: [(sum >> 64) as u64, sum as u64], exponent: large.exponent + i64::from(carried) };
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        let wide = |[high, low]: [u64; 2]| (u128::from(high), u128::from(low));
        let ((a, b), (c, d)) = (wide(self.halves), wide(other.halves));
        Self::new(a * c + ((a * d) >> 64) + ((b * c) >> 64), self.exponent + other.exponent + 128)
    }
}

impl Scalar for SoftFloat {
    fn of(ratio: &RBig) -> Self {
        let (numerator, denominator) = (ratio.numerator().unsigned_abs(), ratio.denominator());
        let shift = 127 + denominator.bit_len() as i64 - numerator.bit_len() as i64;
        let quotient = match usize::try_from(shift) {
            Ok(shift) => (numerator << shift) / denominator,
            Err(_) => numerator / (denominator << shift.unsigned_abs() as usize),
        };
        Self::new(quotient.try_into().expect("the quotient has 127 or 128 bits"), -shift)
    }

    fn inverse(&self) -> Self {
        let quotient = (UBig::ONE << 254) / UBig::from(self.mantissa());
        Self::new(quotient.try_into().expect("the quotient has 127 or 128 bits"), -254 - self.exponent)
    }
}
