//! Backward induction in floating point, one strongly connected component at a time, with a proof of its error.
//!
//! If no update would change a value by more than `r`, and the moves that are nearly best end the game within
//! `t` moves on average however they are picked, then every value is within `r × t` of the truth.

mod component;
mod converge;

use component::Component;
use converge::Convergence;

use super::objectives::Objectives;
use crate::budget::Budget;
use crate::solve::Error;
use crate::solve::builder::StateSpace;
use crate::solve::chain::components;

/// In a larger game, induction that goes round in circles is not followed by a search for an equilibrium.
const MOST_IMPROVED: usize = 5000;

/// What sweeping knows of each state so far.
#[derive(Default)]
pub(super) struct ValueIteration {
    /// One for each stake.
    pub values: Vec<f64>,
    /// The best move by the rule for ties, and by value alone.
    pub policy: Vec<u32>,
    pub strictly_best: Vec<u32>,
    /// Half or more of the mean number of moves left, if the nearly best are picked so as to last longest.
    pub steps: Vec<f32>,
    /// The most that a tie has given away in one move.
    pub conceded: f64,
    pub unproven: bool,
}

impl ValueIteration {
    /// A bound on what the rule for ties gives away in a whole game, relative to the size of the values.
    pub fn cost_of_ties(&self) -> f64 {
        self.conceded * 2.0 * f64::from(self.steps.iter().copied().fold(0.0, f32::max))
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
                budget.progress("finding best play", (done + work) as u64, Some((states - known) as u64))
            };
            let settled = match component.settle(self.unproven, &|| progress(0))? {
                // Improving the strategies of so many states would take long, and go round the same circle.
                Convergence::Circles if states > MOST_IMPROVED => return Err(Error::NoEquilibrium),
                outcome => outcome == Convergence::Settled,
            };
            component.decide(members, self);
            self.unproven = self.unproven || !settled || !component.bound_steps(members, self)?;
            if done >> 12 != (done + members.len()) >> 12 {
                progress(members.len())?;
            }
            done += members.len();
        }
        Ok(())
    }
}
