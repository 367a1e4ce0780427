//! Many even draws from one random word, after Lemire's method of multiplying and rejecting.

use crate::number::Weights;
use crate::solve::random::Stream;

/// Leaves eight bits of a word spare, so that fewer than one word in 256 is rejected.
const ROOM: u64 = 1 << 56;

/// How a word gives several tickets, each even on 0 to `total` - 1.
///
/// Read as a fraction, the word has the tickets as its first digits in base `total`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Batch {
    pub total: u64,
    /// How many tickets a word gives, from 1 to 56.
    pub size: u32,
    /// `total` to the power of `size`.
    product: u64,
    /// 2^64 mod `product`: without so many words, each row of tickets comes from equally many.
    surplus: u64,
}

impl Batch {
    /// `None` if the weights of `faces` add up to more than 2^56.
    pub fn of(faces: &Weights) -> Option<Self> {
        u64::try_from(faces.total().to_natural()?).ok().filter(|total| *total <= ROOM).map(Self::new)
    }

    pub(super) fn new(total: u64) -> Self {
        let (mut size, mut product) = (1, total);
        while size < ROOM.ilog2()
            && let Some(more) = product.checked_mul(total).filter(|more| *more <= ROOM)
        {
            (size, product) = (size + 1, more);
        }
        Self { total, size, product, surplus: product.wrapping_neg() % product }
    }

    /// The next word of `stream` that is fit for use.
    #[inline]
    pub(super) fn word(&self, stream: &mut Stream) -> u64 {
        loop {
            let word = stream.word();
            if self.accepts(word) {
                return word;
            }
        }
    }

    #[inline]
    fn accepts(&self, word: u64) -> bool {
        word.wrapping_mul(self.product) >= self.surplus
    }

    /// Takes the first digit off `word`. With a power of `total` as the base, that is several tickets at once.
    #[inline(always)]
    pub fn digit(word: &mut u64, base: u64) -> u64 {
        let shifted = u128::from(*word) * u128::from(base);
        *word = shifted as u64;
        (shifted >> 64) as u64
    }

    /// For each ticket, the index of its outcome among `faces`; `None` if there are too many to list.
    pub fn outcomes(&self, faces: &Weights) -> Option<Vec<usize>> {
        let tickets = |index| std::iter::repeat_n(index, faces.weight(index).to_f64() as usize);
        (self.total <= 4096).then(|| (0..faces.outcomes()).flat_map(tickets).collect())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        /// The words that give one row of tickets are a range, of which only the first can be rejected.
        #[test]
        fn each_row_of_tickets_comes_from_equally_many_words(
            total in prop_oneof![2u64..40, 2..=ROOM], row: u64,
        ) {
            let batch = Batch::new(total);
            let (row, product) = (u128::from(row % batch.product), u128::from(batch.product));
            let (first, end) = ((row << 64).div_ceil(product), ((row + 1) << 64).div_ceil(product));
            for mut word in [first as u64, (end - 1) as u64] {
                let tickets = (0..batch.size).map(|_| u128::from(Batch::digit(&mut word, total)));
                prop_assert_eq!(tickets.fold(0, |row, ticket| row * u128::from(total) + ticket), row);
            }
            prop_assert!(batch.accepts(first as u64 + 1) && batch.accepts((end - 1) as u64));
            prop_assert_eq!(end - first - u128::from(!batch.accepts(first as u64)), (1 << 64) / product);
        }
    }
}
