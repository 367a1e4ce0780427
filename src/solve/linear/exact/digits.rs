//! Radix conversion by divide and conquer: big numbers to and from digits whose base is a prime, lowest first.

use dashu_base::{BitTest, DivRem};
use dashu_int::{IBig, UBig};

use super::prime::{BITS, Prime};

/// So few digits are converted one at a time.
const SHORT: usize = 128;

pub(super) struct Radix {
    prime: Prime,
    /// The prime to the powers 1, 2, 4, 8 and so on, as far as they have been needed.
    squares: Vec<IBig>,
}

impl Radix {
    pub fn new(prime: Prime) -> Self {
        Self { prime, squares: vec![prime.value.into()] }
    }

    /// Enough digits for a number of this many bits and its sign.
    pub fn digits_for(bits: usize) -> usize {
        (bits + 1) / BITS + 1
    }

    pub fn power(&self, exponent: usize) -> IBig {
        UBig::from(self.prime.value as u64).pow(exponent).into()
    }

    /// Where to cut `count` digits, and the place value of the first digit above the cut.
    fn cut(&mut self, count: usize) -> (usize, &IBig) {
        let level = (count - 1).ilog2() as usize;
        while self.squares.len() <= level {
            self.squares.push(self.squares[self.squares.len() - 1].sqr().into());
        }
        (1 << level, &self.squares[level])
    }

    /// The digits may have up to 120 bits.
    pub fn join<D: Copy + Into<i128>>(&mut self, digits: &[D]) -> IBig {
        if digits.len() <= SHORT {
            return self.join_short(digits);
        }
        let (low, high) = digits.split_at(self.cut(digits.len()).0);
        let (low, high) = (self.join(low), self.join(high));
        high * self.cut(digits.len()).1 + low
    }

    /// Horner's rule in place, on words without a sign under a top part that has one.
    fn join_short<D: Copy + Into<i128>>(&self, digits: &[D]) -> IBig {
        let (mut words, mut top, base) = ([[0; 8]; SHORT], 0, self.prime.value as u64);
        for (length, &digit) in digits.iter().rev().enumerate() {
            let mut carry: i128 = digit.into();
            for word in &mut words[..length] {
                carry += (u128::from(u64::from_le_bytes(*word)) * u128::from(base)) as i128;
                (*word, carry) = ((carry as u64).to_le_bytes(), carry >> 64);
            }
            carry += top * i128::from(base);
            (words[length], top) = ((carry as u64).to_le_bytes(), carry >> 64);
        }
        (IBig::from(top) << (64 * digits.len())) + UBig::from_le_bytes(words[..digits.len()].as_flattened())
    }

    /// Each digit is a residue as `Prime::reduce` gives it.
    pub fn split(&mut self, number: IBig) -> Vec<i64> {
        let mut digits = vec![0; Self::digits_for(number.bit_len())];
        self.split_into(number, &mut digits);
        let mut carry = 0;
        for digit in &mut digits {
            let owed = *digit + carry;
            *digit = self.prime.reduce(owed.into());
            carry = self.prime.divide_exactly(owed - *digit);
        }
        debug_assert_eq!(carry, 0);
        digits
    }

    fn split_into(&mut self, number: IBig, digits: &mut [i64]) {
        if let [digit] = digits {
            *digit = number.try_into().expect("one digit is less than the prime");
            return;
        }
        let (at, place_value) = self.cut(digits.len());
        let (high, low) = number.div_rem(place_value);
        self.split_into(low, &mut digits[..at]);
        self.split_into(high, &mut digits[at..]);
    }
}
