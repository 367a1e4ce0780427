//! The rules of a board, as a model for the engine.

use std::sync::Arc;

use super::jumps::Jumps;
use super::kernel;
use crate::solve::simulate::kernel::BatchKernel;
use crate::solve::{Action, Ending, Halt, MOVER, Model, Next, Sampler};
use crate::value::Total;

/// The limit on the size of a board keeps squares within 32 bits.
pub(crate) type Square = u32;

/// Where a position keeps the first of the tokens.
const TOKENS: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overshoot {
    Clamp,
    Stay,
    Bounce,
}

pub(crate) struct Board {
    pub last: Square,
    pub jumps: Jumps,
    pub die: Arc<Total>,
    /// The outcomes of `die`, ascending.
    pub results: Vec<i64>,
    pub overshoot: Overshoot,
    /// Ascending, like `enter`.
    pub again: Vec<i64>,
    /// `None` if any result lets a token in.
    pub enter: Option<Vec<i64>>,
    pub starts: Vec<Square>,
    pub first: usize,
}

impl Board {
    /// The square on which a roll lands before any teleporter, or `None` if the token stays put.
    #[inline]
    pub fn landing(&self, from: Square, result: i64) -> Option<Square> {
        let may_enter =
            || result > 0 && self.enter.as_ref().is_none_or(|enter| enter.binary_search(&result).is_ok());
        if result == 0 || from == self.last || (from == 0 && !may_enter()) {
            return None;
        }
        let (target, last) = (i64::from(from).saturating_add(result), i64::from(self.last));
        let square = match self.overshoot {
            _ if target <= last => target,
            Overshoot::Clamp => last,
            Overshoot::Stay => return None,
            Overshoot::Bounce => last - (target - last),
        };
        Some(square.max(0) as Square)
    }

    /// The square on which a roll ends.
    #[inline]
    pub fn end(&self, from: Square, result: i64) -> Square {
        self.landing(from, result).map_or(from, |landed| self.jumps.end(landed))
    }

    pub fn rolls_again(&self, result: i64) -> bool {
        self.again.binary_search(&result).is_ok()
    }

    /// Where the first player's token starts.
    pub fn origin(&self) -> Square {
        self.starts[self.first]
    }

    /// The distinct squares after one roll, ascending.
    pub fn landings(&self, from: Square) -> Vec<Square> {
        let mut squares: Vec<Square> = self.results.iter().map(|result| self.end(from, *result)).collect();
        squares.sort_unstable();
        squares.dedup();
        squares
    }

    /// `None` if the game is over at once, or the weights of the die are too large for tables.
    pub fn kernel(&self) -> Option<Box<dyn BatchKernel + '_>> {
        self.start().1.is_none().then(|| kernel::kernel(self)).flatten()
    }

    pub fn tokens_in(position: &[i64]) -> &[i64] {
        &position[TOKENS..]
    }
}

impl Model for Board {
    fn start(&self) -> (Vec<i64>, Option<Ending>) {
        let winner = self.seats_in_turn().find(|seat| self.starts[*seat] == self.last);
        let tokens = self.starts.iter().map(|square| i64::from(*square));
        ([self.first as i64].into_iter().chain(tokens).collect(), winner.map(Ending::Won))
    }

    fn step(&self, position: &mut [i64], _: Action, sampler: &mut dyn Sampler) -> Result<Next, Halt> {
        let mover = position[MOVER] as usize;
        let result = self.results[sampler.roll((&*self.die).into())?];
        let square = self.end(position[TOKENS + mover] as Square, result);
        position[TOKENS + mover] = square.into();
        if square == self.last {
            return Ok(Next::Over(Ending::Won(mover)));
        }
        if self.rolls_again(result) {
            return Ok(Next::SameTurn);
        }
        position[MOVER] = ((mover + 1) % self.starts.len()) as i64;
        Ok(Next::NewTurn)
    }

    fn fewest_states(&self) -> f64 {
        self.fewest_joint_positions()
    }
}
