//! The simple rules, as a model for the engine.

use std::sync::Arc;

use super::kernel;
use crate::solve::simulate::kernel::BatchKernel;
use crate::solve::{Action, Ending, Halt, MOVER, Model, Next, Sampler};
use crate::value::Total;

/// The holes that hold a stick. The sixth lets it through.
pub(crate) const HOLES: usize = 5;

/// Where a position keeps the filled holes, one bit each, and the first of the hands.
pub(super) const LID: usize = 1;
pub(super) const HANDS: usize = 2;

pub(crate) struct SuperSix {
    /// Each player's sticks at the start.
    pub hands: Vec<i64>,
    /// Bit `h - 1` is set if hole `h` is filled at the start.
    pub lid: u8,
    pub first: usize,
    /// A `d6`.
    pub die: Arc<Total>,
}

/// What a roll did with a stick.
pub(super) enum Roll {
    Placed,
    Dropped,
    Took,
    /// It was the last one of this seat.
    Won(usize),
}

impl SuperSix {
    #[inline]
    pub fn roll(&self, position: &mut [i64], sampler: &mut dyn Sampler) -> Result<Roll, Halt> {
        let (mover, face) = (position[MOVER] as usize, sampler.roll((&*self.die).into())?);
        let hole = if face < HOLES { 1 << face } else { 0 };
        let took = position[LID] & hole != 0;
        position[HANDS + mover] += if took { 1 } else { -1 };
        position[LID] ^= hole;
        Ok(match (position[HANDS + mover], hole) {
            (0, _) => Roll::Won(mover),
            (_, 0) => Roll::Dropped,
            _ if took => Roll::Took,
            _ => Roll::Placed,
        })
    }

    #[inline]
    pub fn pass(&self, position: &mut [i64]) -> Next {
        position[MOVER] =
            if position[MOVER] as usize + 1 == self.hands.len() { 0 } else { position[MOVER] + 1 };
        Next::NewTurn
    }

    pub fn kernel(&self) -> Option<Box<dyn BatchKernel + '_>> {
        Some(Box::new(kernel::SuperSixKernel::new(self)?))
    }

    pub fn hands_in(position: &[i64]) -> &[i64] {
        &position[HANDS..]
    }

    /// The filled holes, ascending.
    pub fn holes_in(position: &[i64]) -> impl Iterator<Item = i64> {
        (1..=HOLES as i64).filter(|hole| position[LID] >> (hole - 1) & 1 == 1)
    }

    /// The sticks that have dropped since the start.
    pub fn cylinder_in(&self, position: &[i64]) -> i64 {
        let from_hands: i64 =
            self.hands.iter().zip(Self::hands_in(position)).map(|(then, now)| then - now).sum();
        from_hands + i64::from(self.lid.count_ones()) - i64::from(position[LID].count_ones())
    }
}

impl Model for SuperSix {
    fn start(&self) -> (Vec<i64>, Option<Ending>) {
        ([self.first as i64, self.lid.into()].into_iter().chain(self.hands.iter().copied()).collect(), None)
    }

    fn step(&self, position: &mut [i64], _: Action, sampler: &mut dyn Sampler) -> Result<Next, Halt> {
        Ok(match self.roll(position, sampler)? {
            Roll::Won(seat) => Next::Over(Ending::Won(seat)),
            Roll::Dropped => Next::SameTurn,
            Roll::Placed | Roll::Took => self.pass(position),
        })
    }

    /// Only the number of filled holes matters.
    fn canonicalize(&self, position: &mut [i64]) {
        position[LID] = (1 << position[LID].count_ones()) - 1;
    }

    fn fewest_states(&self) -> f64 {
        self.fewest_positions()
    }
}
