//! The weights of a sum of dice whose faces are consecutive whole numbers.

use dashu_base::BitTest;
use dashu_int::{IBig, UBig, Word};

use super::COMBINING;
use crate::budget::Budget;
use crate::number::Number;
use crate::value::{Fault, Finite};

/// The words in each side of one multiplication, which then takes a small part of a second.
const BLOCK_WORDS: usize = 1 << 18;

/// A forecast for a result of so many `words`, whose two halves are multiplied block by block.
pub(super) fn seconds_to_convolve(words: f64) -> f64 {
    (words / 2.0 / BLOCK_WORDS as f64).powi(2) * 0.3
}

/// Of `n` dice: the coefficients of ((1 - x^m) / (1 - x))^n, by the recurrence that its derivative gives.
pub(super) fn of_alike(n: i64, sides: usize, budget: &Budget) -> Result<Vec<Number>, Fault> {
    let (m, length) = (sides as i64, n as usize * (sides - 1) + 1);
    let mut ways = vec![Number::ONE];
    for index in 0..length - 1 {
        budget.check_at(index)?;
        if 2 * (index + 1) >= length {
            ways.push(ways[length - 2 - index].clone());
            continue;
        }
        let k = index as i64;
        let term =
            |back: usize, factor: i64| match index.checked_sub(back).and_then(|at| ways[at].to_natural()) {
                Some(ways) => IBig::from(ways) * factor,
                None => IBig::ZERO,
            };
        let sum = term(0, k + n) + term(sides - 1, k + 1 - m - n * m) + term(sides, n * m - n - k + m);
        ways.push(Number::whole(sum / (k + 1))?);
    }
    Ok(ways)
}

/// Of `a + b`, or of `a - b`. They add up to `total`.
pub(super) fn of_two(
    a: &Finite,
    b: &Finite,
    subtract: bool,
    total: &Number,
    budget: &Budget,
) -> Result<Vec<Number>, Fault> {
    let (a, b) = (WeightRun { faces: a, reversed: false }, WeightRun { faces: b, reversed: subtract });
    budget.reserve((a.len() + b.len()).saturating_mul(32 + total.heap_bytes()))?;
    if b.faces.is_even() {
        spread(a, b.len(), budget)
    } else if a.faces.is_even() {
        spread(b, a.len(), budget)
    } else {
        convolve(a, b, total, BLOCK_WORDS, budget)
    }
}

#[derive(Clone, Copy)]
struct WeightRun<'a> {
    faces: &'a Finite,
    reversed: bool,
}

impl WeightRun<'_> {
    fn len(&self) -> usize {
        self.faces.list().len()
    }

    fn at(&self, index: usize) -> &Number {
        self.faces.weight(if self.reversed { self.len() - 1 - index } else { index })
    }

    /// Up to `count` of them from `first` on, as the digits of one number, each `width` words wide.
    fn packed(&self, first: usize, count: usize, width: usize) -> UBig {
        let mut words: Vec<Word> = vec![0; count.min(self.len() - first) * width];
        for (digit, index) in words.chunks_mut(width).zip(first..) {
            let weight = natural(self.at(index));
            digit[..weight.as_words().len()].copy_from_slice(weight.as_words());
        }
        UBig::from_words(&words)
    }
}

pub(super) fn natural(weight: &Number) -> UBig {
    weight.to_natural().expect("the weights of dice are whole")
}

/// Adding an even die of `window` faces sums each `window` neighbouring weights of the other die.
fn spread(uneven: WeightRun, window: usize, budget: &Budget) -> Result<Vec<Number>, Fault> {
    let length = uneven.len() + window - 1;
    let (mut weights, mut sum) = (Vec::with_capacity(length), Number::ZERO);
    for index in 0..length {
        budget.check_at(index)?;
        if index < uneven.len() {
            sum = sum.add(uneven.at(index))?;
        }
        if index >= window {
            sum = sum.subtract(uneven.at(index - window))?;
        }
        weights.push(sum.clone());
    }
    Ok(weights)
}

/// Kronecker substitution: with digits wide enough for `total` nothing carries, so multiplying two numbers
/// convolves their digits.
fn convolve(
    a: WeightRun,
    b: WeightRun,
    total: &Number,
    block_words: usize,
    budget: &Budget,
) -> Result<Vec<Number>, Fault> {
    let width = natural(total).bit_len().div_ceil(Word::BITS as usize);
    let block = (block_words / width).max(1);
    let mut weights = budget.filled(Number::ZERO, a.len() + b.len() - 1)?;
    for i in (0..a.len()).step_by(block) {
        let left = a.packed(i, block, width);
        for j in (0..b.len()).step_by(block) {
            let done = i as u64 * b.len() as u64 + j as u64 * block.min(a.len() - i) as u64;
            budget.progress(COMBINING, done, Some(a.len() as u64 * b.len() as u64))?;
            let product = &left * b.packed(j, block, width);
            for (weight, digit) in weights[i + j..].iter_mut().zip(product.as_words().chunks(width)) {
                *weight = weight.add(&Number::whole(UBig::from_words(digit))?)?;
            }
        }
    }
    Ok(weights)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Total;

    #[test]
    fn blocks_of_any_length_give_the_weights_of_all_the_dice_together() {
        let budget = Budget::default();
        let [a, b, both] =
            [20, 13, 33].map(|count| Total::even(6).unwrap().times(count, &budget).unwrap().faces);
        let weights = |faces| WeightRun { faces, reversed: false };
        for block_words in [1, 2, 7, 64, 132, 1000] {
            let found = convolve(weights(&a), weights(&b), both.total(), block_words, &budget).unwrap();
            assert_eq!(found.len(), both.list().len());
            assert!(found.iter().enumerate().all(|(at, weight)| weight.total_cmp(both.weight(at)).is_eq()));
        }
    }
}
