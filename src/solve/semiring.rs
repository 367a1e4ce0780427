//! The arithmetic of chances. It has no subtraction, so no digits cancel in any method that keeps to it.

use dashu_base::BitTest;
use dashu_int::UBig;
use dashu_ratio::RBig;

/// A smaller float counts as nothing, which keeps clear of slow subnormal numbers.
pub(crate) const LEAST_MASS: f64 = 1e-300;

/// Weights that multiply along a path, and add where paths meet.
pub(crate) trait Semiring: Clone {
    const ZERO: Self;
    const ONE: Self;

    fn is_zero(&self) -> bool;
    fn add(&mut self, other: &Self);
    fn times(&self, other: &Self) -> Self;

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        let mut sum = self.clone();
        sum.add(other);
        sum
    }

    #[inline]
    fn add_product(&mut self, a: &Self, b: &Self) {
        self.add(&a.times(b));
    }

    /// About how many floating products take as long as one product with this.
    #[inline]
    fn cost(&self) -> u64 {
        1
    }
}

/// A semiring with division, which is what elimination needs.
pub(crate) trait Scalar: Semiring {
    /// How many products may pass between two looks at the budget.
    const PRODUCTS_PER_CHECK: u64 = 1 << 18;

    fn of(ratio: &RBig) -> Self;

    /// One over this, which is not zero.
    fn inverse(&self) -> Self;

    /// Whether a transient analysis may drop so little mass.
    #[inline]
    fn is_negligible(&self) -> bool {
        self.is_zero()
    }
}

impl Semiring for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;

    #[inline]
    fn is_zero(&self) -> bool {
        *self == 0.0
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        *self += other;
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        self * other
    }
}

impl Scalar for f64 {
    fn of(ratio: &RBig) -> Self {
        ratio.to_f64().value()
    }

    #[inline]
    fn inverse(&self) -> Self {
        self.recip()
    }

    #[inline]
    fn is_negligible(&self) -> bool {
        *self < LEAST_MASS
    }
}

impl Semiring for RBig {
    const ZERO: Self = RBig::ZERO;
    const ONE: Self = RBig::ONE;

    fn is_zero(&self) -> bool {
        RBig::is_zero(self)
    }

    fn add(&mut self, other: &Self) {
        *self += other;
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    /// The last term is for the greatest common divisor.
    fn cost(&self) -> u64 {
        let [above, below] =
            [self.numerator().bit_len(), self.denominator().bit_len()].map(|bits| bits as u64 / 64);
        100 + 4 * above + 20 * above * below
    }
}

impl Scalar for RBig {
    const PRODUCTS_PER_CHECK: u64 = 16;

    fn of(ratio: &RBig) -> Self {
        ratio.clone()
    }

    fn inverse(&self) -> Self {
        RBig::ONE / self
    }
}

/// Numerators over a denominator that is kept elsewhere.
impl Semiring for UBig {
    const ZERO: Self = UBig::ZERO;
    const ONE: Self = UBig::ONE;

    fn is_zero(&self) -> bool {
        UBig::is_zero(self)
    }

    fn add(&mut self, other: &Self) {
        *self += other;
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn cost(&self) -> u64 {
        50 + self.bit_len() as u64 / 32
    }
}

/// The Boolean semiring, which says only what is possible.
impl Semiring for bool {
    const ZERO: Self = false;
    const ONE: Self = true;

    fn is_zero(&self) -> bool {
        !self
    }

    fn add(&mut self, other: &Self) {
        *self |= other;
    }

    fn times(&self, other: &Self) -> Self {
        self & other
    }
}
