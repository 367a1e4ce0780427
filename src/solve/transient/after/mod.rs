//! Where a walk from state to state is after a number of steps, however many.

mod exact;
mod squaring;
mod stepping;

use dashu_int::UBig;
use dashu_ratio::RBig;

use crate::budget::Budget;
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
                let (weights, total) = exact::after(self, steps, budget)?;
                let states = weights.keys().copied().collect();
                (
                    states,
                    weights.into_values().map(Number::whole).collect::<Result<_, _>>()?,
                    Number::whole(total)?,
                )
            }
            Precision::Floating => {
                let chances = match squaring::after(self, steps, budget)? {
                    Some(chances) => chances,
                    None => stepping::after(self, steps, budget)?,
                };
                let states = chances.iter().map(|(state, _)| *state).collect();
                let total = Number::Approximate(chances.iter().map(|(_, chance)| chance).sum());
                (states, chances.into_iter().map(|(_, chance)| Number::Approximate(chance)).collect(), total)
            }
        })
    }

    fn onward(&self, state: usize) -> impl Iterator<Item = usize> {
        (0..self.chances.len()).map(move |face| (self.next)(state, face))
    }
}
