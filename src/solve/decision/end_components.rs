//! Bounds what a coalition could gain by actions that floating point cannot tell from the best.
//!
//! Each such action gains at most the rounding of a value, so the gain is at most that times the number of actions
//! in a game. Actions within an end component (de Alfaro, 1997) can be repeated for ever and are not counted: unless
//! they earn something, in all they gain no more than the values of its states differ.

use std::sync::Arc;

use super::attractor::{NEVER, Predecessors};
use super::policy_iteration::COST_OF_TIES;
use super::value_function::{ValueFunction, ValueScalar};
use crate::budget::{Budget, Stop};
use crate::solve::Error;
use crate::solve::builder::StateSpace;
use crate::solve::chain::components::{self, Components};
use crate::solve::chain::ordered::{Cut, OrderedChain};
use crate::solve::chain::{Amount, Chain, Edge, Target};
use crate::solve::linear::floating;

/// Sweeps count about a step each, so after this many the slowest policy so far is solved for.
const SWEEPS_PER_SOLVE: usize = 8;

/// The decision process that is left to one coalition when the others keep to their actions.
pub(super) struct Deviations<'a> {
    pub space: &'a StateSpace,
    pub predecessors: &'a Predecessors<'a>,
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
    /// `precise` has the values with all their digits.
    pub fn could_gain<A: ValueScalar>(mut self, precise: &ValueFunction<A>) -> Result<bool, Error> {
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
            let (first, mut least, mut most) = (members[0] as usize, 0.0f64, 0.0f64);
            for state in &members[1..] {
                let excess = precise.of_state[*state as usize].minus(&precise.of_state[first]);
                let excess = excess.per(&precise.unit)?.to_f64();
                (least, most) = (least.min(excess), most.max(excess));
            }
            Ok(1.0 + (most - least) / self.values[first].abs().max(1.0) / A::NOISE)
        };
        let costs: Vec<f64> = groups.iter().map(cost_of_leaving).collect::<Result<_, Error>>()?;
        // Twice this many actions, each gaining the noise, stay below the promised 1e-10.
        let most_steps = 2.0 * COST_OF_TIES / A::NOISE;
        let chances: Vec<f64> = space.transitions().iter().map(|it| it.chance.to_f64().value()).collect();
        let group = |state: usize| groups.component_of[state] as usize;
        // Value iteration from below. Once no estimate grows by half an action, twice the estimates bound the truth.
        let (mut steps_left, mut slowest) = (costs.clone(), self.budget.filled(None, costs.len())?);
        for sweep in 1.. {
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
                    if actions >= steps_left[group(state)] {
                        (steps_left[group(state)], slowest[group(state)]) = (actions, Some(action as u32));
                    }
                }
            }
            if steps_left.iter().any(|actions| *actions > most_steps) {
                break;
            }
            if growth < 0.5 {
                return Ok(false);
            }
            if sweep % SWEEPS_PER_SOLVE == 0 {
                let chain = Arc::new(self.quotient(&groups, &slowest)?);
                let cost = |state: usize| costs.get(chain.former[state] as usize).copied().unwrap_or(0.0);
                let Some(solved) = floating::estimate_costs(chain.clone(), cost, self.budget)? else { break };
                for (group, solved) in chain.former.iter().zip(solved) {
                    steps_left.get_mut(*group as usize).into_iter().for_each(|left| *left = left.max(solved));
                }
            }
        }
        Ok(true)
    }

    /// The chain that has a state for each of the `groups`, with its one action or none, and a start that leads to all.
    fn quotient(&self, groups: &Components, actions: &[Option<u32>]) -> Result<OrderedChain, Stop> {
        let (budget, end) = (self.budget, Target::to_end(1));
        let transitions = self.space.transitions().to_vec();
        let mut chain = Chain { start: 0, first_edge: vec![0], edges: vec![], transitions, ends: 2 };
        let stop = [Edge { to: end, transition: chain.transitions.len() as u32 }];
        chain.transitions.push(chain.certain(0));
        budget.grow(&mut chain.first_edge, actions.len() + 1)?;
        for action in actions {
            let edges = action.map_or(&stop[..], |action| self.space.edges_of(action as usize));
            budget.grow(&mut chain.edges, edges.len())?;
            chain.edges.extend(edges.iter().map(|edge| Edge {
                to: edge.to.state().map_or(end, |to| Target::to_state(groups.component_of[to] as usize)),
                ..*edge
            }));
            chain.first_edge.push(chain.edges.len() as u32);
        }
        chain.start_evenly_among((0..actions.len()).map(Target::to_state), 0, budget)?;
        OrderedChain::new(chain, Cut::Doomed, budget)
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
    fn end_components(&self) -> Result<(Components, Vec<bool>), Error> {
        let (space, mut inside) = (self.space, self.usable.clone());
        loop {
            // A state that cannot stay takes with it all that cannot avoid it. Components alone would find those
            // one at a time.
            let moves_on = |state: usize, action: usize| {
                inside[action] && space.edges_of(action).iter().any(|edge| edge.to.state() != Some(state))
            };
            let forced = self.predecessors.to_an_end(moves_on, |_| true)?;
            inside
                .iter_mut()
                .zip(forced.of_action)
                .for_each(|(inside, distance)| *inside &= distance == NEVER);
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
