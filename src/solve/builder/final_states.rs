//! The chances of the states in which a game ends, or is stopped.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::StateSpace;
use super::state_table::StateTable;
use crate::budget::Budget;
use crate::number::Number;
use crate::solve::analysis::Precision;
use crate::solve::chain::Amount;
use crate::solve::chain::ordered::{Cut, OrderedChain};
use crate::solve::{Error, Model, Policy};

pub(crate) struct FinalStates {
    states: StateTable,
    /// Each that is possible, by its number, with the totals of the rewards that were followed, and the chance of both.
    entries: Vec<(usize, Arc<[Amount]>, Number)>,
    endless: Option<Number>,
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
        let mut chances = chances
            .into_iter()
            .zip(&chain.possible_ends)
            .map(|(chance, possible)| possible.then_some(chance));
        let endless = chances.next().flatten();
        let entries =
            chances.enumerate().filter_map(|(number, chance)| Some((number, Arc::default(), chance?)));
        Ok(Self::new(states, entries.collect(), endless, error))
    }

    pub(in crate::solve) fn new(
        states: StateTable,
        entries: Vec<(usize, Arc<[Amount]>, Number)>,
        endless: Option<Number>,
        error: f64,
    ) -> Self {
        Self { states, entries, endless, error }
    }

    /// Shows each possible state to `visit`, with its totals and its chance.
    pub fn for_each<'a>(
        &'a self,
        budget: &Budget,
        mut visit: impl FnMut(&[i64], &[Amount], &'a Number) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut state = vec![0; self.states.width()];
        for (step, (number, earned, chance)) in self.entries.iter().enumerate() {
            budget.check_at(step)?;
            self.states.read(*number, &mut state);
            visit(&state, earned, chance)?;
        }
        Ok(())
    }

    /// The chance of endless play, if that is possible.
    pub fn endless(&self) -> Option<Number> {
        self.endless.clone()
    }

    /// The chance of each value that `part` of a state can end with.
    pub fn of_part(
        &self,
        part: Range<usize>,
        budget: &Budget,
    ) -> Result<BTreeMap<Box<[i64]>, Number>, Error> {
        let mut sums = BTreeMap::new();
        self.for_each(budget, |state, _, chance| {
            let sum = sums.entry(state[part.clone()].into()).or_insert(Number::ZERO);
            *sum = sum.add(chance)?;
            Ok(())
        })?;
        Ok(sums)
    }
}
