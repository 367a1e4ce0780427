//! Finds moves and rolls that lead to a position, for the message of an error there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::{Choices, Move, Moves};
use crate::budget::Budget;
use crate::solve::explore::paths::Paths;
use crate::solve::explore::positions::Positions;
use crate::solve::{Halt, Handful, Next, Roller};
use crate::value::{Dice, List, Value};

/// The search is breadth first for this many moves tried, which gives a shortest way. It then heads for
/// the goal by the nearest positions, and gives up after five times as many.
const THOROUGH: usize = 1_000_000;

pub(crate) struct Stride {
    pub position: Vec<i64>,
    pub chosen: Move,
    pub rolled: Vec<Value>,
}

/// A short way from the start to `goal`, if one is found soon.
pub(crate) fn to(game: &dyn Choices, goal: &[i64], budget: &Budget) -> Option<Vec<Stride>> {
    let mut position = game.start().0;
    let (mut positions, mut came_from) = (Positions::new(goal.len()), vec![(0, 0)]);
    positions.insert(&position, budget).ok()?;
    let distance = |position: &[i64]| {
        position.iter().zip(goal).fold(0u64, |sum, (a, b)| sum.saturating_add(a.abs_diff(*b)))
    };
    let (mut nearest, mut next_in_order, mut tried) = (BinaryHeap::new(), 0, 0);
    let mut recorder = Recorder::new();
    let mut state = loop {
        if let Some(state) = positions.find(goal) {
            break state;
        }
        let state = match tried {
            ..THOROUGH => Some(next_in_order).filter(|state| *state < positions.len())?,
            _ if tried > 5 * THOROUGH => return None,
            _ => std::iter::from_fn(|| nearest.pop())
                .map(|Reverse((_, state))| state)
                .find(|state| *state >= next_in_order)?,
        };
        next_in_order += usize::from(tried < THOROUGH);
        budget.check_at(state).ok()?;
        positions.read(state, &mut position);
        let mut legal = Moves::new();
        // Other positions may have errors of their own.
        let _ = game.legal(&mut position, &mut legal);
        for chosen in legal {
            recorder.find_way(game, &position, chosen, |after, outcome| {
                tried += 1;
                if matches!(outcome, Ok(Next::SameTurn | Next::NewTurn))
                    && positions.insert(after, budget) == Ok(came_from.len())
                {
                    nearest.push(Reverse((distance(after), came_from.len())));
                    came_from.push((state, chosen));
                }
                tried > 5 * THOROUGH
            });
        }
    };
    let (mut way, mut target) = (vec![], goal.to_vec());
    while state != 0 {
        let chosen;
        (state, chosen) = came_from[state];
        positions.read(state, &mut position);
        let arrives = |after: &[i64], outcome: &Result<Next, Halt>| {
            matches!(outcome, Ok(Next::SameTurn | Next::NewTurn)) && after.starts_with(&target)
        };
        let rolled = recorder.find_way(game, &position, chosen, arrives)?;
        target = position[..goal.len()].to_vec();
        way.push(Stride { position: target.clone(), chosen, rolled });
    }
    way.reverse();
    Some(way)
}

/// The move `chosen`, with the first rolls on which it fails.
pub(crate) fn failing(game: &dyn Choices, position: &[i64], chosen: Move) -> Stride {
    let (mut registers, mut tried) = (game.start().0, 0);
    registers[..position.len()].copy_from_slice(position);
    let rolled = Recorder::new().find_way(game, &registers, chosen, |_, outcome| {
        tried += 1;
        outcome.is_err() || tried > THOROUGH
    });
    Stride {
        position: position.into(),
        chosen,
        rolled: rolled.filter(|_| tried <= THOROUGH).unwrap_or_default(),
    }
}

/// Goes through the ways of a move, keeping the results of the present one.
struct Recorder {
    paths: Paths,
    rolled: Vec<Value>,
}

impl Recorder {
    fn new() -> Self {
        Self { paths: Paths::new(), rolled: vec![] }
    }

    /// The rolls of the first way of the move whose outcome is `wanted`.
    fn find_way(
        &mut self,
        game: &dyn Choices,
        position: &[i64],
        chosen: Move,
        mut wanted: impl FnMut(&[i64], &Result<Next, Halt>) -> bool,
    ) -> Option<Vec<Value>> {
        let mut after = position.to_vec();
        loop {
            self.rolled.clear();
            after.copy_from_slice(position);
            let outcome = game.make(&mut after, chosen, self);
            if wanted(&after, &outcome) {
                self.paths.rewind();
                return Some(self.rolled.clone());
            }
            if !self.paths.advance() {
                return None;
            }
        }
    }
}

impl Roller for Recorder {
    fn roll(&mut self, dice: &Arc<Dice>) -> Result<usize, Halt> {
        let face = self.paths.roll(dice)?;
        self.rolled.push(dice.faces().list().at(face));
        Ok(face)
    }

    fn roll_handful(&mut self, handful: &Handful, budget: &Budget) -> Result<Vec<usize>, Halt> {
        let faces = self.paths.roll_handful(handful, budget)?;
        self.rolled.push(
            List::collect(faces.iter().map(|face| handful.dice.faces().list().at(*face)), budget)?.into(),
        );
        Ok(faces)
    }

    fn pick(&mut self, count: usize) -> Result<usize, Halt> {
        self.paths.pick(count)
    }
}
