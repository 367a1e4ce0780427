//! What a game played in turns must say about itself.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use super::Handful;
use super::choices::Move;
use super::simulate::lanes::Tuned;
use crate::budget::{Budget, Stop};
use crate::value::{Dice, Fault};

/// A position is a row of whole numbers, of one length for each game. This one is the mover's seat, from 0.
pub(crate) const MOVER: usize = 0;

/// The rules of one game, written once. Rolling is a callback, so the same `step` serves solving, sampling and replay.
pub(crate) trait Game: Send + Sync {
    /// The starting position, and the result if the game is over before it starts.
    fn start(&self) -> (Vec<i64>, Option<Ending>);

    /// Makes one move, with as many rolls as it takes. After an error `position` is in no defined state.
    fn step(&self, position: &mut [i64], roller: &mut dyn Roller) -> Result<Next, Halt>;

    fn layout(&self) -> &dyn Layout {
        &Unadorned
    }

    /// Steps to the end in a loop of its own, if that is quicker, and gives the result and the number of turns.
    /// Each step then calls `Roller::begin_move`.
    fn play_out(
        &self,
        _position: &mut [i64],
        _roller: &mut dyn Roller,
    ) -> Option<Result<(Ending, u64), Halt>> {
        None
    }

    /// A quicker way to simulate it, which gives the very tally that `step` would.
    fn tuned(&self) -> Option<Box<dyn Tuned + '_>> {
        None
    }
}

/// What a game may tell about its positions, with or without choices.
pub(crate) trait Layout {
    /// Replaces `position` by the one that stands for all that play alike, so that fewer are solved.
    /// It must not change which moves are legal.
    fn simplify(&self, _position: &mut [i64]) {}

    /// A number of simplified positions that the game surely has, so that a huge one is refused at once.
    fn least_positions(&self) -> f64 {
        1.0
    }

    /// How many numbers of a position mean something. Any after them are the game's workspace.
    fn width(&self) -> usize {
        usize::MAX
    }

    /// Where a position holds the things whose final values can be asked.
    fn parts(&self) -> &[Range<usize>] {
        &[]
    }

    /// The order in which positions are shown.
    fn order(&self, a: &[i64], b: &[i64]) -> Ordering {
        a.cmp(b)
    }

    /// Lets the game forget whatever the last simulated game of this `thread` has made.
    fn begin_simulated_game(&self, _thread: usize, _position: &mut [i64]) {}

    /// Makes these numbers of a simulated position keep their meaning after its game.
    fn make_lasting(&self, _numbers: Range<usize>, _position: &mut [i64]) {}

    /// Explains running out of memory or time, given how far each number of a position has ranged.
    fn outgrown(&self, fault: Fault, _spreads: &[u64]) -> Fault {
        fault
    }
}

/// The layout of a game that tells nothing.
struct Unadorned;

impl Layout for Unadorned {}

/// Takes one `step` after another until the game ends, and gives the result and the number of turns.
#[inline(always)]
pub(super) fn step_to_the_end(mut step: impl FnMut() -> Result<Next, Halt>) -> Result<(Ending, u64), Halt> {
    let mut turns = 1;
    loop {
        match step()? {
            Next::Over(ending) => return Ok((ending, turns)),
            next => turns += u64::from(next == Next::NewTurn),
        }
    }
}

pub(crate) trait Roller {
    /// Gives the index of the result among the outcomes of `dice`.
    fn roll(&mut self, dice: &Arc<Dice>) -> Result<usize, Halt>;

    /// One roll of several like dice. Gives the index of each result, ascending.
    fn roll_handful(&mut self, handful: &Handful, budget: &Budget) -> Result<Vec<usize>, Halt>;

    /// Picks evenly from 0 to `count` - 1, which is no roll.
    fn pick(&mut self, count: usize) -> Result<usize, Halt>;

    /// A game whose moves are logged and count towards the limit on a play says so before each.
    fn begin_move(&mut self, _chosen: Move) -> Result<(), Halt> {
        Ok(())
    }
}

/// What follows a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Next {
    SameTurn,
    NewTurn,
    Over(Ending),
}

/// Ordered as the outcomes of `winner` are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ending {
    /// By this seat.
    Won(usize),
    Everyone,
    /// A draw, or a loss for all.
    Nobody,
}

/// Why a move could not be made.
#[derive(Debug)]
pub(crate) enum Halt {
    /// The roller gives no more; it knows why.
    NoRoll,
    Fault(Fault),
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Fault(stop.into())
    }
}

impl From<Halt> for Fault {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Fault(fault) => fault,
            Halt::NoRoll => unreachable!("only a play runs out of rolls"),
        }
    }
}
