//! The chances of the positions in which a game ends.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::explore_ends;
use super::positions::Positions;
use crate::budget::Budget;
use crate::solve::Game;
use crate::solve::analysis::Precision;
use crate::solve::chain::settle::{Cut, Settled};
use crate::value::{Fault, Number};

pub(crate) struct FinalPositions {
    positions: Positions,
    /// For each end, its chance if it is possible.
    chances: Vec<Option<Number>>,
    /// The most by which those are off in all, besides their rounding.
    pub error: f64,
}

impl FinalPositions {
    pub fn of(game: &dyn Game, precision: Precision, budget: &Budget) -> Result<Self, Fault> {
        let (explored, positions) = explore_ends(game, budget)?;
        let chain = Arc::new(Settled::new(explored.chain, Cut::Doomed, budget)?);
        let (chances, error) = precision.equations(chain.clone()).fine_end_chances(budget)?;
        let chances = chances.into_iter().zip(&chain.possible_ends);
        Ok(Self {
            positions,
            chances: chances.map(|(chance, possible)| possible.then_some(chance)).collect(),
            error,
        })
    }

    /// The chance of endless play, if that is possible.
    pub fn endless(&self) -> Option<Number> {
        self.chances[0].clone()
    }

    /// The chance of each value that `part` of a position can end with.
    pub fn of_part(
        &self,
        part: Range<usize>,
        budget: &Budget,
    ) -> Result<BTreeMap<Box<[i64]>, Number>, Fault> {
        let (mut position, mut sums) = (vec![0; self.positions.width()], BTreeMap::new());
        for (number, chance) in self.chances[1..].iter().enumerate() {
            budget.check_at(number)?;
            if let Some(chance) = chance {
                self.positions.read(number, &mut position);
                let sum = sums.entry(position[part.clone()].into()).or_insert(Number::ZERO);
                *sum = sum.add(chance)?;
            }
        }
        Ok(sums)
    }
}
