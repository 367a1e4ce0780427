//! Arithmetic modulo a prime just under 2^61, on residues that lie either side of zero.

use dashu_int::IBig;

pub(super) const BITS: usize = 61;

/// This many products of residues, and one more, can be added up in an `i128`.
pub(super) const LAZY_TERMS: usize = 64;

/// How far below 2^61 a prime may lie for `reduce` to work. There are some 400,000 of them.
const GREATEST_GAP: i64 = 1 << 24;

#[derive(Clone, Copy, Debug)]
pub(super) struct Prime {
    pub value: i64,
    /// The inverse of `value` modulo 2^64.
    wrapping_inverse: i64,
}

impl Prime {
    /// From the greatest down.
    pub fn all() -> impl Iterator<Item = Self> {
        (1..GREATEST_GAP).step_by(2).map(|gap| Self::candidate((1 << BITS) - gap)).filter(|it| it.is_prime())
    }

    fn candidate(value: i64) -> Self {
        // Each step of Newton's method doubles the three bits that are right to begin with.
        let improve = |inverse: i64, _| inverse.wrapping_mul(2i64.wrapping_sub(value.wrapping_mul(inverse)));
        Self { value, wrapping_inverse: (0..5).fold(value, improve) }
    }

    /// Miller and Rabin's test, which these bases make certain for 64 bits.
    fn is_prime(self) -> bool {
        let twos = (self.value - 1).trailing_zeros();
        [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37].into_iter().all(|base| {
            let first = self.power(base, (self.value - 1) >> twos);
            let squares = std::iter::successors(Some(first), |last| Some(self.times(*last, *last)));
            first == 1 || squares.take(twos as usize).any(|square| square == -1)
        })
    }

    /// A residue of at most 0.51 times the prime in size, so that small numbers stand for themselves.
    #[inline]
    pub fn reduce(self, number: i128) -> i64 {
        let two_to_64 = ((1 << BITS) - self.value) << (64 - BITS);
        let folded = i128::from((number >> 64) as i64) * i128::from(two_to_64) + i128::from(number as u64);
        let multiple = ((folded + (1 << (BITS - 1))) >> BITS) as i64;
        (folded as i64).wrapping_sub(multiple.wrapping_mul(self.value))
    }

    pub fn reduce_big(self, number: &IBig) -> i64 {
        self.reduce((number % self.value).into())
    }

    #[inline]
    pub fn times(self, a: i64, b: i64) -> i64 {
        self.reduce(i128::from(a) * i128::from(b))
    }

    fn power(self, base: i64, exponent: i64) -> i64 {
        (0..BITS).rev().fold(1, |power, bit| {
            let square = self.times(power, power);
            if exponent >> bit & 1 == 1 { self.times(square, base) } else { square }
        })
    }

    pub fn inverse(self, residue: i64) -> Option<i64> {
        (residue != 0).then(|| self.power(residue, self.value - 2))
    }

    /// Divides a multiple of the prime, of which the low 64 bits are enough if the quotient fits in them.
    #[inline]
    pub fn divide_exactly(self, low_bits: i64) -> i64 {
        low_bits.wrapping_mul(self.wrapping_inverse)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As in the Prime Pages' list of primes just less than a power of two.
    #[test]
    fn the_first_primes_are_the_published_ones() {
        let gaps: Vec<_> = Prime::all().take(5).map(|prime| (1 << BITS) - prime.value).collect();
        assert_eq!(gaps, [1, 31, 45, 229, 259]);
    }

    #[test]
    fn residues_are_right_and_small_at_the_extremes() {
        for prime in [1, GREATEST_GAP - 1].map(|gap| Prime::candidate((1 << BITS) - gap)) {
            let modulus = i128::from(prime.value);
            for number in [i128::MIN, i128::MAX, -1, 0, modulus, -modulus, modulus / 2, modulus / 2 + 1] {
                let residue = i128::from(prime.reduce(number));
                assert_eq!(residue.rem_euclid(modulus), number.rem_euclid(modulus));
                assert!(residue.abs() * 100 <= modulus * 51);
            }
        }
    }
}
