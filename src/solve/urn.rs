//! Drawing without replacement. How many of each item come out follows the multivariate hypergeometric distribution.

use std::any::Any;

use dashu_int::UBig;
use dashu_ratio::RBig;
use smallvec::SmallVec;

use super::{Error, Halt, Limit};
use crate::budget::{Budget, Stop};
use crate::limits;
use crate::number::count_hands;

/// A number for each different item of an urn, in the order of the items.
pub(crate) type Copies = SmallVec<[u32; 64]>;

/// Items in some order, of which several may be alike. A sampler asks only for what it needs.
pub(crate) trait Urn {
    /// How many items it holds.
    fn size(&self) -> usize;

    /// None of them is 0.
    fn copies(&self) -> Copies;

    /// What the different items stand for, for a sampler that reports them. The engine never looks.
    fn items(&self) -> Box<dyn Any>;
}

/// How many items come before the first copy of the one with this `index`.
pub(crate) fn rank_of(copies: &[u32], index: usize) -> usize {
    copies[..index].iter().sum::<u32>() as usize
}

/// The index of the different item that has this `rank` among all the copies.
pub(super) fn index_at(copies: &[u32], rank: usize) -> usize {
    let mut end = 0;
    let is_passed = |copies: &u32| {
        end += *copies as usize;
        end > rank
    };
    copies.iter().position(is_passed).expect("the rank is less than the size")
}

/// Of `count` items that are drawn from `size`, exactly `taken` are among the `copies` of one item.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Hypergeometric {
    pub size: u32,
    pub copies: u32,
    pub count: u32,
    pub taken: u32,
}

impl Hypergeometric {
    pub const CERTAIN: Self = Self { size: 0, copies: 0, count: 0, taken: 0 };

    pub fn chance(self, budget: &Budget) -> Result<RBig, Stop> {
        // The distribution is symmetric in the two, and the smaller makes smaller numbers.
        let (few, many) = (self.count.min(self.copies), self.count.max(self.copies));
        let ways =
            binomial(many, self.taken, budget)? * binomial(self.size - many, few - self.taken, budget)?;
        Ok(RBig::from_parts(ways.into(), binomial(self.size, few, budget)?))
    }
}

fn binomial(n: u32, k: u32, budget: &Budget) -> Result<UBig, Stop> {
    (0..k.min(n - k)).try_fold(UBig::ONE, |ways, step| {
        budget.check_at(16 * step as usize + 15)?;
        Ok(ways * (n - step) / (step + 1))
    })
}

/// Draws `count` items by deciding for one item after another how many of it are taken, which replaces its number
/// among `all`. Where that is open, `decide` gets the case in which the most are taken, and how many cases there are.
pub(super) fn take_in_turn(
    all: &mut [u32],
    count: usize,
    mut decide: impl FnMut(Hypergeometric, usize) -> Result<u32, Halt>,
) -> Result<(), Halt> {
    let (mut size, mut count) = (all.iter().sum::<u32>(), count as u32);
    for own in all {
        let copies = *own;
        let (fewest, most) = (count.saturating_sub(size - copies), count.min(copies));
        *own = match (most - fewest) as usize {
            0 => most,
            others => decide(Hypergeometric { size, copies, count, taken: most }, others + 1)?,
        };
        (size, count) = (size - copies, count - *own);
    }
    Ok(())
}

/// Refuses a draw of `count` items that has more results than one action may have.
pub(super) fn check_hands(copies: &[u32], count: usize, budget: &Budget) -> Result<(), Error> {
    if copies.len().checked_pow(count as u32).is_some_and(|orders| orders <= limits::SIZE) {
        return Ok(());
    }
    let count = count.min(rank_of(copies, copies.len()) - count);
    match count_hands(copies.iter().map(|copies| *copies as usize), count, budget)? {
        ..=limits::SIZE => Ok(()),
        _ => Err(Limit::Draws.into()),
    }
}

/// Draws `count` items one at a time, and gives how many of each are taken. `rank_below` picks among so many.
pub(super) fn draw_one_by_one<E>(
    urn: &dyn Urn,
    count: usize,
    mut rank_below: impl FnMut(usize) -> Result<usize, E>,
) -> Result<Copies, E> {
    let (mut left, size) = (urn.copies(), urn.size());
    let mut taken = Copies::from_elem(0, left.len());
    for drawn in 0..count {
        let index = index_at(&left, rank_below(size - drawn)?);
        (left[index], taken[index]) = (left[index] - 1, taken[index] + 1);
    }
    Ok(taken)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 103,776 of the 2,598,960 poker hands hold exactly two aces.
    #[test]
    fn two_aces_among_five_cards() {
        let chance = Hypergeometric { size: 52, copies: 4, count: 5, taken: 2 }.chance(&Budget::default());
        assert_eq!(chance.unwrap(), RBig::from_parts(103_776.into(), 2_598_960u32.into()));
    }
}
