//! Splits numbers of either sign into gains and losses. The solvers never subtract, so they take the two apart.

use dashu_ratio::RBig;

use crate::budget::{Budget, Stop};
use crate::solve::chain::{Chain, Reward};

/// Part 0 of `number` is its gain, and part 1 its loss. Neither is below 0, and one is 0.
pub(super) fn part(number: &RBig, part: usize) -> RBig {
    if (*number < RBig::ZERO) == (part == 1) { number.clone() * number.sign() } else { RBig::ZERO }
}

pub(super) struct Parts<T> {
    /// Both parts of each number.
    pub of: [Vec<T>; 2],
    /// How many parts need solving: 1 if there is no loss.
    pub count: usize,
}

impl<T: Copy> Parts<T> {
    pub fn new(
        numbers: impl ExactSizeIterator<Item = RBig>,
        convert: impl Fn(&RBig) -> T,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let zeros = || budget.filled(convert(&RBig::ZERO), numbers.len());
        let mut parts = Self { of: [zeros()?, zeros()?], count: 1 };
        for (at, number) in numbers.enumerate().filter(|(_, number)| !number.is_zero()) {
            budget.check_at(at)?;
            let own = usize::from(number < RBig::ZERO);
            (parts.of[own][at], parts.count) = (convert(&part(&number, own)), parts.count.max(own + 1));
        }
        Ok(parts)
    }

    /// Of what each transition earns, which without a `reward` is nothing.
    pub fn of_reward(
        chain: &Chain,
        reward: Option<Reward>,
        convert: impl Fn(&RBig) -> T,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let amounts = chain
            .transitions
            .iter()
            .map(|transition| reward.map_or(RBig::ZERO, |reward| transition.rewards.of(reward).to_ratio()));
        Self::new(amounts, convert, budget)
    }
}
