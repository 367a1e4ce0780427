//! The chances of the states in which a game ends, or is stopped.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::StateSpace;
use super::state_table::StateTable;
use crate::budget::Budget;
use crate::number::Number;
use crate::solve::analysis::Precision;
use crate::solve::chain::ordered::{Cut, OrderedChain};
use crate::solve::{Error, Model, Policy};

pub(crate) struct FinalStates {
    states: StateTable,
    /// For each end, its chance if it is possible.
    chances: Vec<Option<Number>>,
    /// The most by which those are off in all, besides their rounding.
    pub error: f64,
}

impl FinalStates {
    pub fn of(
        model: &dyn Model,
        policy: &Policy,
        precision: Precision,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let (explored, states) = StateSpace::induced(model, policy, true, budget)?;
        let states = states.expect("the final states were kept");
        let chain = Arc::new(OrderedChain::new(explored.chain, Cut::Doomed, budget)?);
        let (chances, error) = precision.equations(chain.clone()).fine_end_chances(budget)?;
        let chances = chances.into_iter().zip(&chain.possible_ends);
        Ok(Self {
            states,
            chances: chances.map(|(chance, possible)| possible.then_some(chance)).collect(),
            error,
        })
    }

    /// Without a state yet.
    pub(in crate::solve) fn empty(width: usize, error: f64) -> Self {
        Self { states: StateTable::new(width), chances: vec![None], error }
    }

    pub(in crate::solve) fn add(
        &mut self,
        state: &[i64],
        chance: &Number,
        budget: &Budget,
    ) -> Result<(), Error> {
        let end = 1 + self.states.insert(state, budget)?;
        budget.grow(&mut self.chances, 1)?;
        self.chances.resize(1 + self.states.len(), None);
        self.chances[end] = Some(self.chances[end].as_ref().unwrap_or(&Number::ZERO).add(chance)?);
        Ok(())
    }

    pub(in crate::solve) fn set_endless(&mut self, chance: Number) {
        self.chances[0] = Some(chance);
    }

    /// Shows each possible state to `visit`, with its chance.
    pub fn for_each<'a>(
        &'a self,
        budget: &Budget,
        mut visit: impl FnMut(&[i64], &'a Number) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut state = vec![0; self.states.width()];
        for (number, chance) in self.chances[1..].iter().enumerate() {
            budget.check_at(number)?;
            if let Some(chance) = chance {
                self.states.read(number, &mut state);
                visit(&state, chance)?;
            }
        }
        Ok(())
    }

    /// The chance of endless play, if that is possible.
    pub fn endless(&self) -> Option<Number> {
        self.chances[0].clone()
    }

    /// The chance of each value that `part` of a state can end with.
    pub fn of_part(
        &self,
        part: Range<usize>,
        budget: &Budget,
    ) -> Result<BTreeMap<Box<[i64]>, Number>, Error> {
        let mut sums = BTreeMap::new();
        self.for_each(budget, |state, chance| {
            let sum = sums.entry(state[part.clone()].into()).or_insert(Number::ZERO);
            *sum = sum.add(chance)?;
            Ok(())
        })?;
        Ok(sums)
    }
}
