//! The dice of a seed. `docs/language.md` specifies them, and they never change.

use dashu_base::{BitTest, Gcd};
use dashu_int::UBig;

use super::urn::index_at;
use crate::budget::Budget;
use crate::number::{Number, Weights};
use crate::solve::Error;

/// 2^64 over the golden ratio.
pub(super) const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// The SplitMix64 generator of Steele, Lea and Flood.
#[derive(Clone)]
pub(crate) struct Stream(u64);

impl Stream {
    /// The stream that the dice of a play come from.
    #[inline]
    pub fn of_dice(seed: u64) -> Self {
        Self(Self(seed).word())
    }

    /// The stream that the random choices of a play come from.
    pub fn of_choices(seed: u64) -> Self {
        Self(seed).branch(1)
    }

    /// The stream whose state is this one's word number `index`, from 0.
    #[inline]
    pub fn branch(&self, index: u64) -> Self {
        Self::of_dice(self.0.wrapping_add(index.wrapping_mul(GOLDEN)))
    }

    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Evenly from 0 to `bound` - 1: as many bits as that takes, drawn again while they are too large.
    fn below(&mut self, bound: &UBig) -> UBig {
        let bits = (bound - 1u8).bit_len();
        let words = bits.div_ceil(64);
        loop {
            let drawn = (0..words).fold(UBig::ZERO, |high, _| (high << 64) | UBig::from(self.word()));
            let ticket = drawn >> (64 * words - bits);
            if ticket < *bound {
                return ticket;
            }
        }
    }

    /// As `below` draws it, for a `count` of 2 or more.
    #[inline]
    pub fn index(&mut self, count: usize) -> usize {
        let unused = (count as u64 - 1).leading_zeros();
        std::iter::repeat_with(|| (self.word() >> unused) as usize)
            .find(|index| *index < count)
            .unwrap_or_default()
    }

    /// The index of one of the different items of a bag, as `face` draws it from the die with these weights.
    pub fn item(&mut self, copies: &[u32]) -> usize {
        let unit =
            copies.iter().fold(0, |unit, own| if unit == 1 || *own == 0 { unit } else { own.gcd(unit) });
        let tickets = (copies.iter().sum::<u32>() / unit) as usize;
        index_at(copies, if tickets == 1 { 0 } else { self.index(tickets) * unit as usize })
    }

    /// The index of one of `faces`, whose weights are whole numbers.
    pub fn face(&mut self, faces: &Weights, budget: &Budget) -> Result<usize, Error> {
        let total = faces.total().to_natural().expect("the weights of dice are whole");
        let ticket = Number::whole(self.below(&total))?;
        match ticket {
            Number::Int(index) if faces.uneven().is_none() => Ok(index as usize),
            _ => faces.first_reaching(|running| running.total_cmp(&ticket).is_gt(), budget),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values that Rosetta Code's page on SplitMix64 gives for this seed.
    #[test]
    fn the_generator_is_splitmix64() {
        let mut stream = Stream(1_234_567);
        assert_eq!([stream.word(), stream.word()], [6_457_827_717_110_365_317, 3_203_168_211_198_807_973]);
    }

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        /// The one item with a single copy leaves `weights` without a common factor.
        #[test]
        fn an_item_is_drawn_as_the_face_of_its_die(
            mut weights in proptest::collection::vec(0u32..4, 0..5), at in 0usize..5, factor in 1u32..5, seed: u64,
        ) {
            weights.insert(at.min(weights.len()), 1);
            let copies = Vec::from_iter(weights.iter().map(|weight| weight * factor));
            let number = |whole: u32| Number::Int(whole.into());
            let total = number(weights.iter().sum());
            let die = Weights::new(weights.len(), Some(weights.into_iter().map(number).collect()), total);
            let (mut quick, mut plain) = (Stream(seed), Stream(seed));
            let face = plain.face(&die, &Budget::default()).ok();
            assert_eq!((Some(quick.item(&copies)), quick.word()), (face, plain.word()));
        }
    }
}
