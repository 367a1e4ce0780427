//! Super Six as it is sold: after placing a stick, a player rolls on or stops.

use std::sync::Arc;

use super::{LID, Roll, SuperSix};
use crate::solve::choices::{Choices, Move, Moves, Strategy};
use crate::solve::{Ending, Game, Halt, Layout, MOVER, Next, Roller};
use crate::value::{Fault, Value};

const ROLL: Move = 0;
const STOP: Move = 1;

/// A position is that of the simple game and one number more: `MAY_STOP`, or else how many players
/// still have to make their opening roll.
const MAY_STOP: i64 = -1;

pub(crate) struct Boxed {
    pub table: Arc<SuperSix>,
    pub opening: bool,
    pub strategies: Vec<Strategy>,
    /// For each seat with a strategy of its own, the number of filled holes at which it stops.
    pub stops_at: Vec<i64>,
}

impl Boxed {
    /// The starting position, but the first player has just placed a stick and the opening is over.
    pub fn mid_turn(&self) -> Vec<i64> {
        self.starting_with(MAY_STOP)
    }

    fn starting_with(&self, phase: i64) -> Vec<i64> {
        self.table.start().0.into_iter().chain([phase]).collect()
    }
}

impl Choices for Boxed {
    fn start(&self) -> (Vec<i64>, Option<Ending>) {
        (self.starting_with(if self.opening { self.strategies.len() as i64 } else { 0 }), None)
    }

    fn strategies(&self) -> &[Strategy] {
        &self.strategies
    }

    fn legal(&self, position: &mut [i64], moves: &mut Moves) -> Result<(), Halt> {
        moves.push(ROLL);
        moves.extend((position.last() == Some(&MAY_STOP)).then_some(STOP));
        Ok(())
    }

    fn make(&self, position: &mut [i64], chosen: Move, roller: &mut dyn Roller) -> Result<Next, Halt> {
        let (phase, position) = position.split_last_mut().expect("a position has a phase");
        if chosen == ROLL {
            match self.table.roll(position, roller)? {
                Roll::Won(seat) => return Ok(Next::Over(Ending::Won(seat))),
                Roll::Placed | Roll::Dropped if *phase <= 0 => {
                    *phase = MAY_STOP;
                    return Ok(Next::SameTurn);
                }
                _ => {}
            }
        }
        *phase = (*phase - 1).max(0);
        Ok(self.table.pass(position))
    }

    fn own_choice(&self, position: &mut [i64], _: &[Move]) -> Result<usize, Halt> {
        let stops = i64::from(position[LID].count_ones()) >= self.stops_at[position[MOVER] as usize];
        Ok(if stops { STOP } else { ROLL } as usize)
    }

    fn name_of(&self, chosen: Move, _: &[i64]) -> Result<Value, Fault> {
        Ok(Value::text(if chosen == ROLL { "roll" } else { "stop" }))
    }
}

impl Layout for Boxed {
    fn simplify(&self, position: &mut [i64]) {
        self.table.simplify(position);
    }

    /// Rolling on opens more positions than a strategy can close.
    fn least_positions(&self) -> f64 {
        self.table.least_positions() / 4.0
    }
}
