//! Floats that remember what is possible.

use dashu_ratio::RBig;

use crate::solve::semiring::{LEAST_MASS, Scalar, Semiring};

/// A chance whose products are rounded up to `LEAST_MASS`, so that underflow takes no state out of the support.
#[derive(Clone, Copy)]
pub(super) struct NonVanishing(pub f64);

impl Semiring for NonVanishing {
    const ZERO: Self = Self(0.0);
    const ONE: Self = Self(1.0);

    #[inline]
    fn is_zero(&self) -> bool {
        self.0 == 0.0
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        self.0 += other.0;
    }

    /// Neither stands for 0.
    #[inline]
    fn times(&self, other: &Self) -> Self {
        Self((self.0 * other.0).max(LEAST_MASS))
    }
}

impl Scalar for NonVanishing {
    fn of(ratio: &RBig) -> Self {
        Self(f64::of(ratio).max(LEAST_MASS))
    }

    fn inverse(&self) -> Self {
        Self(self.0.recip())
    }
}
