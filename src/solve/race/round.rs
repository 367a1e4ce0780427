//! One round of a race: what each token's turn does, and with what weight each player wins in it.
//!
//! An extra roll is one that does not end its turn.

use dashu_ratio::RBig;

use crate::solve::semiring::{Scalar, Semiring};
use crate::solve::transient::Moments;

/// What flows over a track: a chance, perhaps with the moments of its extra rolls, or only the fact that it can.
pub(super) trait RollWeight: Semiring + Send + 'static {
    fn of_roll(chance: &RBig, is_extra: bool) -> Self;

    /// Whether it may be dropped. Nothing exact ever is.
    fn is_below(&self, _floor: f64) -> bool {
        self.is_zero()
    }
}

impl RollWeight for Moments {
    fn of_roll(chance: &RBig, is_extra: bool) -> Self {
        Self::without_reward(f64::of(chance)).shifted(is_extra.into())
    }
}

impl RollWeight for f64 {
    fn of_roll(chance: &RBig, _: bool) -> Self {
        Self::of(chance)
    }

    #[inline]
    fn is_below(&self, floor: f64) -> bool {
        *self <= floor
    }
}

impl RollWeight for RBig {
    fn of_roll(chance: &RBig, _: bool) -> Self {
        chance.clone()
    }
}

impl RollWeight for bool {
    fn of_roll(_: &RBig, _: bool) -> Self {
        true
    }
}

/// What one turn does to one token.
#[derive(Clone, Copy)]
pub(super) struct TurnWeights<W> {
    /// Not finished before the turn.
    pub before: W,
    pub finishing: W,
    /// Not finished after it.
    pub after: W,
}

/// The weight with which each player wins in one round, from the `turns` of the tokens in `order`.
pub(super) fn wins_in_round<W: Semiring>(order: &[usize], turns: &[TurnWeights<W>], wins: &mut Vec<W>) {
    wins.clear();
    let (mut earlier, mut later) = (W::ONE, W::ONE);
    for turn in order.iter().map(|token| &turns[*token]) {
        wins.push(earlier.times(&turn.finishing));
        earlier = earlier.times(&turn.after);
    }
    for (win, token) in wins.iter_mut().zip(order).rev() {
        *win = win.times(&later);
        later = later.times(&turns[*token].before);
    }
}
