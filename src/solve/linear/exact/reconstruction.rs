//! Rational reconstruction: the small fraction that a residue stands for, by the half-GCD form of Euclid's algorithm.

use std::mem::swap;

use dashu_base::{BitTest, Sign, UnsignedAbs};
use dashu_int::{IBig, UBig};

use crate::budget::{Budget, Stop};

/// Bits that a fraction must leave unused, so that it is hardly ever there by accident.
const SPARE_BITS: usize = 32;

/// Leading bits beyond the necessary ones, so that dropping the rest hardly changes the quotients.
const GUARD_BITS: usize = 8;

/// The numerator's length in bits and the denominator, if there is a convincing fraction. Lifting verifies it.
pub(super) fn fraction(residue: IBig, modulus: IBig, budget: &Budget) -> Result<Option<(usize, UBig)>, Stop> {
    let bits = modulus.bit_len();
    let residue = (residue % &modulus).unsigned_abs().into();
    let [_, [numerator, _, denominator]] = descend(modulus, residue, bits / 2, budget)?;
    let convincing = numerator.bit_len() + denominator.bit_len() + SPARE_BITS < bits;
    Ok(convincing.then(|| (numerator.bit_len(), denominator.unsigned_abs())))
}

/// A remainder, and the multiples of the two starting numbers that add up to it.
type Remainder<T> = [T; 3];

/// Runs Euclid's algorithm on `a` ≥ `b` ≥ 0 until the lesser remainder has at most `goal` bits.
fn descend(a: IBig, b: IBig, goal: usize, budget: &Budget) -> Result<[Remainder<IBig>; 2], Stop> {
    if let (Ok(a), Ok(b)) = (i128::try_from(&a), i128::try_from(&b)) {
        return Ok(descend_small(a, b, goal).map(|remainder| remainder.map(IBig::from)));
    }
    let (mut greater, mut lesser) = ([a, IBig::ONE, IBig::ZERO], [b, IBig::ZERO, IBig::ONE]);
    while lesser[0].bit_len() > goal {
        let bits = greater[0].bit_len();
        if bits > 1 << 14 {
            budget.check()?;
        }
        // To shed some bits, it is enough to look at twice as many.
        let shed = (bits - goal).min(bits / 4);
        if bits < 64 || bits - lesser[0].bit_len() + GUARD_BITS >= shed {
            let quotient = &greater[0] / &lesser[0];
            greater.iter_mut().zip(&lesser).for_each(|(greater, lesser)| *greater -= &quotient * lesser);
        } else {
            let hidden = bits - 2 * shed - GUARD_BITS;
            let steps = descend(&greater[0] >> hidden, &lesser[0] >> hidden, shed + GUARD_BITS, budget)?;
            [greater, lesser] = steps.map(|[_, of_greater, of_lesser]| {
                let sum: Remainder<IBig> =
                    std::array::from_fn(|part| &of_greater * &greater[part] + &of_lesser * &lesser[part]);
                if sum[0].sign() == Sign::Negative { sum.map(|part| -part) } else { sum }
            });
        }
        if greater[0] < lesser[0] {
            swap(&mut greater, &mut lesser);
        }
    }
    Ok([greater, lesser])
}

fn descend_small(a: i128, b: i128, goal: usize) -> [Remainder<i128>; 2] {
    let (mut greater, mut lesser) = ([a, 1, 0], [b, 0, 1]);
    while lesser[0].bit_len() > goal {
        let quotient = greater[0] / lesser[0];
        (greater, lesser) = (lesser, std::array::from_fn(|part| greater[part] - quotient * lesser[part]));
    }
    [greater, lesser]
}

#[cfg(test)]
mod tests {
    use dashu_base::ExtendedGcd;

    use super::*;

    #[test]
    fn a_fraction_is_found_once_the_modulus_is_long_enough() {
        for size in [0, 1, 7, 30, 100, 333, 1000, 5000] {
            let (numerator, denominator) = (IBig::from(-5).pow(size), UBig::from(6u8).pow(size));
            let found = |bits: usize| {
                let modulus = UBig::from(7u8).pow(bits * 100 / 280 + 1);
                let (_, inverse, _) = (&denominator).gcd_ext(&modulus);
                fraction(&numerator * inverse, modulus.into(), &Budget::default()).unwrap()
            };
            let needed = 2 * denominator.bit_len();
            assert_eq!(found(needed + 40).map(|(_, found)| found), Some(denominator.clone()));
            assert_eq!(found(needed * 3 / 4), None);
        }
    }
}
