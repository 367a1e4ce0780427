//! The arithmetic that elimination needs, which has no subtraction.

use dashu_ratio::RBig;

pub(crate) trait Scalar: Clone {
    const ZERO: Self;

    /// How many products may pass between two looks at the budget.
    const PRODUCTS_PER_CHECK: u64 = 1 << 18;

    fn of(ratio: &RBig) -> Self;
    fn plus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;

    /// One over this, which is not zero.
    fn inverse(&self) -> Self;

    #[inline]
    fn add_product(&mut self, a: &Self, b: &Self) {
        *self = self.plus(&a.times(b));
    }
}

impl Scalar for f64 {
    const ZERO: Self = 0.0;

    fn of(ratio: &RBig) -> Self {
        ratio.to_f64().value()
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        self * other
    }

    #[inline]
    fn inverse(&self) -> Self {
        self.recip()
    }
}

impl Scalar for RBig {
    const ZERO: Self = RBig::ZERO;
    const PRODUCTS_PER_CHECK: u64 = 16;

    fn of(ratio: &RBig) -> Self {
        ratio.clone()
    }

    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn inverse(&self) -> Self {
        RBig::ONE / self
    }
}
