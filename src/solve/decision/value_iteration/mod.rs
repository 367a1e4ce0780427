//! Topological value iteration in floating point, one strongly connected component at a time, with an error bound.
//!
//! If the Bellman residual is at most `r`, and every policy of near-optimal actions has an expected hitting time
//! of at most `t`, then every value is within `r × t` of the truth.

mod component;
mod converge;

use component::Component;
use converge::{Convergence, RESIDUAL};

use super::objectives::Objectives;
use crate::budget::Budget;
use crate::phase;
use crate::solve::Error;
use crate::solve::builder::StateSpace;
use crate::solve::chain::components;

/// In a larger game, values that oscillate are not followed by policy iteration, which would be slow and cycle too.
const MOST_IMPROVED: usize = 5000;

/// What value iteration has found for each state so far.
#[derive(Default)]
pub(super) struct ValueIteration {
    /// One for each reward function.
    pub values: Vec<f64>,
    /// The best action by the rule for ties, and by value alone.
    pub policy: Vec<u32>,
    pub strictly_best: Vec<u32>,
    /// At least half of the expected hitting time under the slowest policy that uses only near-optimal actions.
    pub steps: Vec<f32>,
    /// The most value that the rule for ties has given away in one step.
    pub conceded: f64,
    /// Whether some component has no error bound, so that its values are only a starting point.
    pub unproven: bool,
}

impl ValueIteration {
    /// A bound on what the rule for ties gives away in a whole game, relative to the size of the values.
    pub fn cost_of_ties(&self) -> f64 {
        self.conceded * 2.0 * f64::from(self.steps.iter().copied().fold(0.0, f32::max))
    }

    /// A bound on the error of every value, given the size of the `largest` amount that is earned on the way.
    pub fn error(&self, largest: f64) -> f64 {
        let size = self.values.iter().fold(largest, |size, value| value.abs().max(size));
        2.0 * f64::from(self.steps.iter().copied().fold(0.0, f32::max)) * RESIDUAL * size
    }

    /// Takes in the states that are new in `space`. No old state leads to them.
    pub fn extend(
        &mut self,
        space: &StateSpace,
        objectives: &Objectives,
        budget: &Budget,
    ) -> Result<(), Error> {
        let (known, states, width) = (self.policy.len(), space.states(), objectives.rewards.len());
        let edges_of = |state: usize| if state < known { &[][..] } else { space.edges(space.actions(state)) };
        let found = components::find(states, known..states, edges_of, budget)?;
        budget.reserve((states - known) * (8 * width + 16))?;
        self.values.resize(states * width, 0.0);
        self.policy.resize(states, 0);
        self.strictly_best.resize(states, 0);
        self.steps.resize(states, 0.0);
        let mut component = Component::new(space, objectives, budget)?;
        let mut done = 0;
        for members in found.iter().filter(|members| members[0] as usize >= known) {
            component.gather(members, self)?;
            let progress = |work: usize| {
                budget.progress(phase::VALUE_ITERATION, (done + work) as u64, Some((states - known) as u64))
            };
            let converged = match component.converge(self.unproven, &|| progress(0))? {
                // Improving the strategies of so many states would take long, and go round the same circle.
                Convergence::Oscillating if states > MOST_IMPROVED => return Err(Error::NoEquilibrium),
                outcome => outcome == Convergence::Converged,
            };
            component.decide(members, self);
            self.unproven = self.unproven || !converged || !component.bound_hitting_time(members, self)?;
            if done >> 12 != (done + members.len()) >> 12 {
                progress(members.len())?;
            }
            done += members.len();
        }
        self.unproven |= self.values[known * width..].iter().any(|value| !value.is_finite());
        Ok(())
    }
}
