//! The distribution of a random walk after a number of steps, however many. Its chain is never listed.

mod squaring;
mod stepping;

use dashu_int::UBig;
use dashu_ratio::RBig;
use foldhash::HashMap;

use super::{SparseVector, total};
use crate::budget::{Budget, Stop};
use crate::number::Number;
use crate::solve::Error;
use crate::solve::analysis::Precision;

/// In each step, one face of a die is rolled and decides the next state.
pub(crate) struct RandomWalk<F> {
    pub states: usize,
    pub start: usize,
    /// The chance of each face.
    pub chances: Vec<RBig>,
    /// From a state and a face.
    pub next: F,
}

impl<F: Fn(usize, usize) -> usize> RandomWalk<F> {
    /// Has every possible state, even one whose chance is too small for a float.
    /// Gives those states, ascending, with their weights and the total of those.
    pub fn after(
        &self,
        steps: &UBig,
        precision: Precision,
        budget: &Budget,
    ) -> Result<(Vec<usize>, Vec<Number>, Number), Error> {
        Ok(match precision {
            Precision::Exact => {
                let (numerators, denominator) = stepping::in_fractions(self, steps, budget)?;
                let states = numerators.iter().map(|(state, _)| *state).collect();
                let weights = numerators.into_iter().map(|(_, numerator)| Number::whole(numerator));
                (states, weights.collect::<Result<_, _>>()?, Number::whole(denominator)?)
            }
            Precision::Floating => {
                let chances = match squaring::after(self, steps, budget)? {
                    Some(chances) => chances,
                    None => stepping::in_floats(self, steps, budget)?,
                };
                let sum = Number::Approximate(total(&chances));
                let (states, weights) =
                    chances.into_iter().map(|(state, chance)| (state, Number::Approximate(chance))).unzip();
                (states, weights, sum)
            }
        })
    }

    /// One for each face.
    fn successors(&self, state: usize) -> impl Iterator<Item = usize> {
        (0..self.chances.len()).map(move |face| (self.next)(state, face))
    }
}

/// The states that a breadth-first search has found, numbered from 0 in that order.
struct Reachable {
    states: Vec<usize>,
    numbers: HashMap<usize, usize>,
    /// The successors of so many are among them.
    expanded: usize,
}

impl Reachable {
    fn new(start: usize) -> Self {
        Self { states: vec![start], numbers: HashMap::from_iter([(start, 0)]), expanded: 0 }
    }

    /// Says `false` if the search is complete.
    fn expand_next(
        &mut self,
        walk: &RandomWalk<impl Fn(usize, usize) -> usize>,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let Some(&state) = self.states.get(self.expanded) else { return Ok(false) };
        for to in walk.successors(state) {
            self.numbers.entry(to).or_insert_with(|| (self.states.push(to), self.states.len() - 1).1);
        }
        self.expanded += 1;
        budget.check().map(|()| true)
    }

    /// By number, of a state that is expanded.
    fn successors(
        &self,
        walk: &RandomWalk<impl Fn(usize, usize) -> usize>,
        number: usize,
    ) -> impl Iterator<Item = usize> {
        walk.successors(self.states[number]).map(|to| self.numbers[&to])
    }

    /// Turns a vector over numbers into one over states.
    fn by_state<T>(&self, mut vector: SparseVector<T>) -> SparseVector<T> {
        vector.iter_mut().for_each(|(at, _)| *at = self.states[*at]);
        vector.sort_unstable_by_key(|(state, _)| *state);
        vector
    }
}
