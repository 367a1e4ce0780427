//! Bounds what a coalition could gain by actions that floating point cannot tell from the best.
//!
//! Each such action gains at most the rounding of a value, so the gain is at most that times the number of actions
//! in a game. Actions within an end component (de Alfaro, 1997) can be repeated for ever and are not counted: unless
//! they earn something, in all they gain no more than the values of its states differ.

use super::policy_iteration::COST_OF_TIES;
use super::value_function::ValueScalar;
use crate::budget::{Budget, Stop};
use crate::solve::builder::StateSpace;
use crate::solve::chain::components::{self, Components};
use crate::solve::chain::{Amount, Edge};

/// Twice this many actions, each gaining `f64::NOISE`, stay below the promised 1e-10.
const MOST_STEPS: f64 = 2.0 * COST_OF_TIES / f64::NOISE;

/// The decision process that is left to one coalition when the others keep to their actions.
pub(super) struct Deviations<'a> {
    pub space: &'a StateSpace,
    /// For each action, whether it may be made.
    pub usable: Vec<bool>,
    /// Of each state and of each end, more being better for the coalition.
    pub values: Vec<f64>,
    pub end_values: Vec<f64>,
    /// What each transition adds to the value, beside the end. Empty if none does.
    pub amounts: &'a [Amount],
    pub budget: &'a Budget,
}

impl Deviations<'_> {
    pub fn could_gain(mut self) -> Result<bool, Stop> {
        if self.amounts.is_empty() {
            self.stop_where_nothing_better_is_left()?;
        }
        let (space, (groups, inside)) = (self.space, self.end_components()?);
        // A gain on each lap, however slight, would add up without bound.
        let earns =
            |edge: &Edge| self.amounts.get(edge.transition as usize).is_some_and(|amount| !amount.is_zero());
        if (0..space.action_count()).any(|action| inside[action] && space.edges_of(action).iter().any(earns))
        {
            return Ok(true);
        }
        let cost_of_leaving = |members: &[u32]| {
            let values = members.iter().map(|state| self.values[*state as usize]);
            let (least, most) =
                values.fold((f64::MAX, f64::MIN), |(a, b), value| (a.min(value), b.max(value)));
            1.0 + (most - least) / most.abs().max(1.0) / f64::NOISE
        };
        let costs: Vec<f64> = groups.iter().map(cost_of_leaving).collect();
        let chances: Vec<f64> = space.transitions().iter().map(|it| it.chance.to_f64().value()).collect();
        let group = |state: usize| groups.component_of[state] as usize;
        // Value iteration from below. Once no estimate grows by half an action, twice the estimates bound the truth.
        let mut steps_left = costs.clone();
        loop {
            let mut growth = 0.0f64;
            for state in (0..space.states()).rev() {
                self.budget.check_at(state.wrapping_sub(1))?;
                for action in space.actions(state).filter(|action| self.usable[*action] && !inside[*action]) {
                    let after = |edge: &Edge| {
                        Some(chances[edge.transition as usize] * steps_left[group(edge.to.state()?)])
                    };
                    let actions =
                        costs[group(state)] + space.edges_of(action).iter().filter_map(after).sum::<f64>();
                    growth = growth.max(actions - steps_left[group(state)]);
                    steps_left[group(state)] = steps_left[group(state)].max(actions);
                }
            }
            let is_long = steps_left.iter().any(|actions| *actions > MOST_STEPS);
            if is_long || growth < 0.5 {
                return Ok(is_long);
            }
        }
    }

    /// Takes away the actions of each state from which no better value can be reached, however long that takes.
    fn stop_where_nothing_better_is_left(&mut self) -> Result<(), Stop> {
        let (space, found) = (self.space, self.components(&self.usable)?);
        let mut best_ahead = self.values.clone();
        for members in found.iter() {
            let states = || members.iter().map(|state| *state as usize);
            let actions =
                states().flat_map(|state| space.actions(state)).filter(|action| self.usable[*action]);
            let ahead = |edge: &Edge| match edge.to.state() {
                Some(to) => best_ahead[to],
                None => self.end_values[edge.to.end().unwrap_or_default()],
            };
            let best = actions.flat_map(|action| space.edges_of(action)).map(ahead).fold(f64::MIN, f64::max);
            for state in states() {
                best_ahead[state] = best_ahead[state].max(best);
                if best - self.values[state] <= f64::NOISE * best.abs().max(1.0) {
                    self.usable[space.actions(state)].fill(false);
                }
            }
        }
        Ok(())
    }

    /// The maximal end components, with every other state on its own, and which actions stay inside one.
    fn end_components(&self) -> Result<(Components, Vec<bool>), Stop> {
        let (space, mut inside) = (self.space, self.usable.clone());
        loop {
            let (found, mut changed) = (self.components(&inside)?, false);
            for state in 0..space.states() {
                let own = Some(found.component_of[state]);
                let leaves = |edge: &Edge| edge.to.state().map(|to| found.component_of[to]) != own;
                for action in space.actions(state).filter(|action| space.edges_of(*action).iter().any(leaves))
                {
                    changed |= std::mem::take(&mut inside[action]);
                }
            }
            if !changed {
                return Ok((found, inside));
            }
        }
    }

    /// The strongly connected components of the graph of the `kept` actions.
    fn components(&self, kept: &[bool]) -> Result<Components, Stop> {
        let (space, budget) = (self.space, self.budget);
        let (mut first_edge, mut edges) = (budget.filled(0, space.states() + 1)?, vec![]);
        for state in 0..space.states() {
            for action in space.actions(state).filter(|action| kept[*action]) {
                budget.grow(&mut edges, space.edges_of(action).len())?;
                edges.extend_from_slice(space.edges_of(action));
            }
            first_edge[state + 1] = edges.len();
        }
        let edges_of = |state: usize| &edges[first_edge[state]..first_edge[state + 1]];
        components::find(space.states(), 0..space.states(), edges_of, budget)
    }
}
