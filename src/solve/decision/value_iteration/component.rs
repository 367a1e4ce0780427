//! One strongly connected component: its values, their greedy actions, and a bound on the hitting time of those.

use super::ValueIteration;
use crate::budget::Budget;
use crate::solve::Error;
use crate::solve::builder::StateSpace;
use crate::solve::decision::action_values::tie_at;
use crate::solve::decision::objectives::{Coalition, Objectives};

/// An action this close to the best is near-optimal. That is far more than the error of the values, so the
/// truly optimal actions are among those.
const NEAR_OPTIMAL: f64 = 1e-9;

/// The hitting time is at most twice this, which with a residual of 1e-15 keeps the error below 1e-11.
const MOST_STEPS: f64 = 2000.0;

/// One component, copied out so that sweeping it stays in the cache. What lies outside is already a constant.
pub(super) struct Component<'a> {
    space: &'a StateSpace,
    objectives: &'a Objectives,
    budget: &'a Budget,
    pub width: usize,
    chances: Vec<f64>,
    /// For each transition, what it earns of each reward function. Empty if nothing is earned on the way.
    amounts: Vec<f64>,
    /// For each end, one value for each reward function.
    pub end_values: Vec<f64>,
    /// Each state's place among the members of its component.
    places: Vec<u32>,
    pub states: Vec<LocalState>,
    actions: Vec<LocalAction>,
    /// For each action, one for each reward function.
    constants: Vec<f64>,
    pub edges: Vec<(u32, f64)>,
    pub values: Vec<f64>,
    /// The values before the latest sweep.
    pub before: Vec<f64>,
    pub action_values: Vec<f64>,
    /// Whether an action has changed since this was cleared.
    pub switched: bool,
}

#[derive(Clone, Copy)]
pub(super) struct LocalState {
    pub first_action: u32,
    pub end_action: u32,
    pub chosen: u32,
    reward: u16,
    /// -1 for a coalition that minimises.
    pub sign: f32,
}

#[derive(Clone, Copy)]
struct LocalAction {
    first_edge: u32,
    end_edge: u32,
    /// One, plus the steps that follow outside the component.
    steps: f32,
    near_optimal: bool,
}

impl<'a> Component<'a> {
    pub fn new(space: &'a StateSpace, objectives: &'a Objectives, budget: &'a Budget) -> Result<Self, Error> {
        let chances =
            space.transitions().iter().map(|transition| transition.chance.to_f64().value()).collect();
        let of_end =
            |end: usize| objectives.rewards.iter().map(move |reward| reward.ends[end].to_f64().value());
        let end_values = (0..space.successors.endings.len()).flat_map(of_end).collect();
        let of_transition =
            |at: usize| objectives.rewards.iter().map(move |reward| reward.amounts[at].to_f64());
        let amounts = (0..objectives.rewards[0].amounts.len()).flat_map(of_transition).collect();
        let (states, actions, constants, edges, values, before, action_values) = Default::default();
        let (width, places) = (objectives.rewards.len(), budget.filled(0, space.states())?);
        Ok(Self {
            space,
            objectives,
            budget,
            width,
            chances,
            amounts,
            end_values,
            places,
            states,
            actions,
            constants,
            edges,
            values,
            before,
            action_values,
            switched: false,
        })
    }

    pub fn gather(&mut self, members: &[u32], iterated: &ValueIteration) -> Result<(), Error> {
        let (space, width) = (self.space, self.width);
        (0..).zip(members).for_each(|(place, state)| self.places[*state as usize] = place);
        self.states.clear();
        self.actions.clear();
        self.constants.clear();
        self.edges.clear();
        self.values.clear();
        for (place, state) in members.iter().map(|state| *state as usize).enumerate() {
            self.budget.check_at(place)?;
            let first_action = self.actions.len() as u32;
            for action in space.actions(state) {
                let (first_edge, at, mut steps) = (self.edges.len() as u32, self.constants.len(), 1.0);
                self.constants.resize(at + width, 0.0);
                for edge in space.edges_of(action) {
                    let chance = self.chances[edge.transition as usize];
                    if !self.amounts.is_empty() {
                        let amounts = &self.amounts[edge.transition as usize * width..];
                        self.constants[at..]
                            .iter_mut()
                            .zip(amounts)
                            .for_each(|(sum, amount)| *sum += chance * amount);
                    }
                    let outside = match (edge.to.state(), edge.to.end()) {
                        (Some(to), _) if members.get(self.places[to] as usize) == Some(&(to as u32)) => {
                            self.budget.grow(&mut self.edges, 1)?;
                            self.edges.push((self.places[to], chance));
                            continue;
                        }
                        (Some(to), _) => {
                            steps += chance * f64::from(iterated.steps[to]);
                            &iterated.values[to * width..]
                        }
                        (None, end) => &self.end_values[end.unwrap_or_default() * width..],
                    };
                    self.constants[at..]
                        .iter_mut()
                        .zip(outside)
                        .for_each(|(sum, value)| *sum += chance * value);
                }
                self.actions.push(LocalAction {
                    first_edge,
                    end_edge: self.edges.len() as u32,
                    steps: steps as f32,
                    near_optimal: true,
                });
            }
            let Coalition { reward, maximises } =
                self.objectives.coalition(space, state).unwrap_or(Coalition { reward: 0, maximises: true });
            let (end_action, sign) = (self.actions.len() as u32, if maximises { 1.0 } else { -1.0 });
            self.states.push(LocalState {
                first_action,
                end_action,
                chosen: first_action,
                reward: reward as u16,
                sign,
            });
            // A game that is cut off counts as endless.
            self.values.extend_from_slice(&self.end_values[..width]);
        }
        Ok(())
    }

    #[inline]
    fn inner_edges(&self, action: u32) -> &[(u32, f64)] {
        let LocalAction { first_edge, end_edge, .. } = self.actions[action as usize];
        &self.edges[first_edge as usize..end_edge as usize]
    }

    #[inline]
    pub fn action_value(&self, action: u32, reward: usize, width: usize) -> f64 {
        let constant = self.constants[action as usize * width + reward];
        self.inner_edges(action)
            .iter()
            .fold(constant, |sum, (to, chance)| sum + chance * self.values[*to as usize * width + reward])
    }

    /// Puts the value of each action of `state` to its mover into `values`, more being better, and gives the most.
    #[inline]
    pub fn weigh(&mut self, state: LocalState) -> f64 {
        self.action_values.clear();
        let mut best = f64::NEG_INFINITY;
        for action in state.first_action..state.end_action {
            let value = f64::from(state.sign) * self.action_value(action, state.reward.into(), self.width);
            best = if value > best { value } else { best };
            self.action_values.push(value);
        }
        best
    }

    pub fn first_at_least(&self, state: LocalState, least: f64) -> u32 {
        state.first_action + self.action_values.iter().position(|value| *value >= least).unwrap_or(0) as u32
    }

    /// Writes the values and the actions back, and marks the actions that are nearly best.
    pub fn decide(&mut self, members: &[u32], iterated: &mut ValueIteration) {
        for (place, member) in members.iter().map(|member| *member as usize).enumerate() {
            let state = self.states[place];
            let (mut taken, mut strictly_best) = (state.chosen, state.chosen);
            if state.end_action - state.first_action > 1 {
                let best = self.weigh(state);
                let size = best.abs().max(1.0);
                if self.width == 1 {
                    (taken, strictly_best) =
                        (self.first_at_least(state, best - tie_at(best)), self.first_at_least(state, best));
                }
                iterated.conceded = iterated
                    .conceded
                    .max((best - self.action_values[(taken - state.first_action) as usize]) / size);
                for (action, value) in
                    self.actions[state.first_action as usize..].iter_mut().zip(&self.action_values)
                {
                    action.near_optimal = *value >= best - NEAR_OPTIMAL * size;
                }
            }
            let global = |action: u32| self.space.actions(member).start as u32 + action - state.first_action;
            (iterated.policy[member], iterated.strictly_best[member]) =
                (global(taken), global(strictly_best));
            iterated.values[member * self.width..][..self.width]
                .copy_from_slice(&self.values[place * self.width..][..self.width]);
        }
    }

    /// Bounds the expected hitting time of near-optimal policies, and says whether it is short enough. Once no
    /// estimate would grow by half a step, twice the estimates are an upper bound.
    pub fn bound_hitting_time(
        &mut self,
        members: &[u32],
        iterated: &mut ValueIteration,
    ) -> Result<bool, Error> {
        self.values.fill(0.0);
        loop {
            let (mut growth, mut most) = (0.0f64, 0.0f64);
            for (place, state) in self.states.iter().enumerate() {
                self.budget.check_at(place)?;
                let steps = |action: u32| {
                    let outside = f64::from(self.actions[action as usize].steps);
                    self.inner_edges(action)
                        .iter()
                        .fold(outside, |sum, (to, chance)| sum + chance * self.values[*to as usize])
                };
                let near_optimal = (state.first_action..state.end_action)
                    .filter(|action| self.actions[*action as usize].near_optimal);
                let longest = near_optimal.map(steps).fold(0.0, f64::max);
                (growth, most) = (growth.max(longest - self.values[place]), most.max(longest));
                self.values[place] = longest;
            }
            if most > MOST_STEPS {
                return Ok(false);
            }
            if growth < 0.49 || self.edges.is_empty() {
                members
                    .iter()
                    .zip(&self.values)
                    .for_each(|(state, steps)| iterated.steps[*state as usize] = *steps as f32);
                return Ok(true);
            }
        }
    }
}
