//! Games in which players choose, and the strategies that they follow. `docs/methods.md` explains best play.
//!
//! `arena` lists positions and moves. `sweep` finds best play quickly, and proves it where play cannot stall;
//! elsewhere, and for fractions, `improve` goes on from there. `ties` picks among equal moves, `advice` values
//! them, and `following` makes of a game and its strategies one with nothing left to choose. A `strategist` keeps
//! the `solution` between questions.

mod advice;
mod arena;
mod attract;
mod following;
mod improve;
mod interests;
mod rounding;
mod solution;
mod strategist;
mod sweep;
#[cfg(test)]
mod tests;
mod ties;
pub(crate) mod way;
mod worth;

use foldhash::HashSet;
use smallvec::SmallVec;

pub(crate) use advice::{Verdict, no_choices};
pub(crate) use strategist::{SharedSolution, Strategist};

use super::chain::Reward;
use super::game::step_to_the_end;
use super::{Ending, Halt, Layout, Next, Roller};
use crate::value::{Fault, Number, Value};

/// Names a move in a way that only its game understands.
pub(crate) type Move = u64;

/// In the order in which they are written, which breaks ties.
pub(crate) type Moves = SmallVec<[Move; 16]>;

/// The rules of a game with choices. Positions and rolls are as in `Game`.
pub(crate) trait Choices: Layout + Send + Sync {
    fn start(&self) -> (Vec<i64>, Option<Ending>);

    /// One for each seat.
    fn strategies(&self) -> &[Strategy];

    /// Adds the legal moves, of which there is at least one. The position still means the same afterwards.
    fn legal(&self, position: &mut [i64], moves: &mut Moves) -> Result<(), Halt>;

    fn make(&self, position: &mut [i64], chosen: Move, roller: &mut dyn Roller) -> Result<Next, Halt>;

    /// Which of several `legal` moves a mover with `Strategy::Own` makes, as an index.
    fn own_choice(&self, position: &mut [i64], legal: &[Move]) -> Result<usize, Halt>;

    /// As a text: `hold`, or `take(1)`.
    fn name_of(&self, chosen: Move, position: &[i64]) -> Result<Value, Fault>;

    /// The move, if the rules have just one, so that nobody ever chooses.
    fn only_move(&self) -> Option<Move> {
        None
    }

    /// Whether play from the start, in which just these moves come up, is all that there is to the game.
    /// If not, it may have choices in positions that this start does not lead to.
    fn is_all_of_the_game(&self, _moves: &HashSet<Move>) -> bool {
        false
    }

    /// Makes the `only` move until the game ends, and gives the result and the number of turns.
    fn play_out(
        &self,
        position: &mut [i64],
        only: Move,
        roller: &mut dyn Roller,
    ) -> Result<(Ending, u64), Halt> {
        step_to_the_end(
            #[inline(always)]
            || self.make(position, only, roller),
        )
    }

    fn aim(&self) -> Aim {
        Aim::Win
    }

    /// What a game that ends in `position` is worth under `Measure::Score`.
    fn score(&self, _position: &mut [i64]) -> Result<Number, Fault> {
        Ok(Number::ZERO)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    Best,
    Random,
    /// One that the game itself knows.
    Own,
}

/// What `Strategy::Best` plays for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    Win,
    /// In a game for one. Only strategies under which the game surely ends count.
    Mean {
        of: Measure,
        maximise: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    Count(Reward),
    Score,
}
