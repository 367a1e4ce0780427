//! Double-double arithmetic (Dekker, 1971): numbers of 32 digits as the sum of two floats. No fused operation is
//! used, so every machine gives the same digits.

use dashu_ratio::RBig;

use crate::solve::semiring::{Scalar, Semiring};

/// No single operation errs by more than this, relative to the size of its operands.
pub(super) const UNIT: f64 = 1.0 / (1u128 << 100) as f64;

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(crate) struct DoubleDouble {
    pub high: f64,
    low: f64,
}

/// A number made ready to multiply many others.
#[derive(Clone, Copy)]
pub(super) struct Multiplier {
    pub whole: DoubleDouble,
    halves: [f64; 2],
}

/// A running sum. After `n` terms it is within (n + 4)² × `UNIT` / 8 of the sum of their sizes.
#[derive(Clone, Copy, Default)]
pub(super) struct RunningSum(DoubleDouble);

impl From<f64> for DoubleDouble {
    #[inline]
    fn from(high: f64) -> Self {
        Self { high, low: 0.0 }
    }
}

impl DoubleDouble {
    pub fn of(ratio: &RBig) -> Self {
        let high = ratio.to_f64().value();
        Self { high, low: RBig::try_from(high).map_or(0.0, |high| (ratio - high).to_f64().value()) }
    }

    /// Exactly `a + b`, by Knuth's TwoSum.
    #[inline]
    pub(super) fn sum(a: f64, b: f64) -> Self {
        let high = a + b;
        let from_b = high - a;
        Self { high, low: (a - (high - from_b)) + (b - from_b) }
    }

    #[inline]
    pub fn plus(self, other: Self) -> Self {
        RunningSum(self).plus(other).total()
    }

    #[inline]
    pub fn minus(self, other: Self) -> Self {
        self.plus(Self { high: -other.high, low: -other.low })
    }

    #[inline]
    pub fn times(self, other: Self) -> Self {
        RunningSum(Multiplier::new(self).times(other)).total()
    }

    /// The difference, to nearly the digits of one float.
    #[inline]
    pub fn roughly_minus(self, other: Self) -> f64 {
        (self.high - other.high) + (self.low - other.low)
    }

    pub fn over(self, other: Self) -> Self {
        let first = self.high / other.high;
        Self::sum(first, self.minus(other.times(first.into())).high / other.high)
    }
}

impl Semiring for DoubleDouble {
    const ZERO: Self = Self { high: 0.0, low: 0.0 };
    const ONE: Self = Self { high: 1.0, low: 0.0 };

    fn is_zero(&self) -> bool {
        self.high == 0.0
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        *self = Self::plus(*self, *other);
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        Self::times(*self, *other)
    }
}

impl Scalar for DoubleDouble {
    fn of(ratio: &RBig) -> Self {
        Self::of(ratio)
    }

    fn inverse(&self) -> Self {
        Self::ONE.over(*self)
    }
}

/// Veltkamp's splitting: two floats of 26 bits each that add up to `float`, so that their products are exact.
#[inline]
fn split(float: f64) -> [f64; 2] {
    let spread = float * 134_217_729.0;
    let upper = spread - (spread - float);
    [upper, float - upper]
}

impl Multiplier {
    #[inline]
    pub fn new(whole: DoubleDouble) -> Self {
        Self { whole, halves: split(whole.high) }
    }

    /// The product, fit to be added: its low part may be a few times too large.
    #[inline]
    pub fn times(&self, other: DoubleDouble) -> DoubleDouble {
        let ([a, b], [c, d], high) = (self.halves, split(other.high), self.whole.high * other.high);
        let lost = ((a * c - high) + a * d + b * c) + b * d;
        DoubleDouble { high, low: lost + (self.whole.high * other.low + self.whole.low * other.high) }
    }
}

impl RunningSum {
    #[inline]
    pub fn plus(self, term: DoubleDouble) -> Self {
        let DoubleDouble { high, low } = DoubleDouble::sum(self.0.high, term.high);
        Self(DoubleDouble { high, low: self.0.low + (low + term.low) })
    }

    #[inline]
    pub fn total(self) -> DoubleDouble {
        DoubleDouble::sum(self.0.high, self.0.low)
    }

    /// This less `other`, to the digits of one float.
    #[inline]
    pub fn excess_over(self, other: DoubleDouble) -> f64 {
        self.plus(DoubleDouble { high: -other.high, low: -other.low }).total().high
    }
}
