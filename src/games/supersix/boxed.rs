//! Super Six as it is sold: after placing a stick, a player rolls on or stops.

use std::sync::Arc;

use super::{LID, Roll, SuperSix};
use crate::solve::{Action, Actions, Ending, Error, Halt, MOVER, Model, Next, Sampler, Strategy};

const ROLL: Action = 0;
const STOP: Action = 1;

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

    pub fn name_of(action: Action) -> &'static str {
        if action == ROLL { "roll" } else { "stop" }
    }

    fn starting_with(&self, phase: i64) -> Vec<i64> {
        self.table.start().0.into_iter().chain([phase]).collect()
    }
}

impl Model for Boxed {
    fn start(&self) -> (Vec<i64>, Option<Ending>) {
        (self.starting_with(if self.opening { self.strategies.len() as i64 } else { 0 }), None)
    }

    fn strategies(&self) -> &[Strategy] {
        &self.strategies
    }

    fn has_choices(&self) -> bool {
        true
    }

    fn actions(&self, position: &[i64], moves: &mut Actions) -> Result<(), Error> {
        moves.push(ROLL);
        moves.extend((position.last() == Some(&MAY_STOP)).then_some(STOP));
        Ok(())
    }

    fn step(&self, position: &mut [i64], chosen: Action, sampler: &mut dyn Sampler) -> Result<Next, Halt> {
        let (phase, position) = position.split_last_mut().expect("a position has a phase");
        if chosen == ROLL {
            match self.table.roll(position, sampler)? {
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

    fn own_choice(&self, position: &[i64], _: &[Action]) -> Result<usize, Error> {
        let stops = i64::from(position[LID].count_ones()) >= self.stops_at[position[MOVER] as usize];
        Ok(if stops { STOP } else { ROLL } as usize)
    }

    fn canonicalize(&self, position: &mut [i64]) {
        self.table.canonicalize(position);
    }

    /// Rolling on opens more positions than a strategy can close.
    fn fewest_states(&self) -> f64 {
        self.table.fewest_states() / 4.0
    }
}
