//! One strongly connected component of an arena: its values, the moves that they call for, and how long those last.

use super::ValueIteration;
use crate::budget::Budget;
use crate::solve::Error;
use crate::solve::builder::StateSpace;
use crate::solve::decision::action_values::tie_at;
use crate::solve::decision::objectives::{Coalition, Objectives};

/// A move this close to the best may truly be the best.
const NEARLY: f64 = 1e-9;

/// Keeps the error below 1e-11.
const MOST_STEPS: f64 = 2000.0;

/// One component, copied out so that sweeping it stays in the cache. What lies outside is already a constant.
pub(super) struct Component<'a> {
    space: &'a StateSpace,
    objectives: &'a Objectives,
    budget: &'a Budget,
    pub width: usize,
    chances: Vec<f64>,
    /// For each end, one worth for each stake.
    pub end_values: Vec<f64>,
    /// Each state's place among the members of its component.
    places: Vec<u32>,
    pub states: Vec<LocalState>,
    actions: Vec<LocalAction>,
    /// For each move, one for each stake.
    constants: Vec<f64>,
    pub edges: Vec<(u32, f64)>,
    pub values: Vec<f64>,
    /// The values before the latest sweep.
    pub before: Vec<f64>,
    pub worths: Vec<f64>,
    /// Whether a move has changed since this was cleared.
    pub switched: bool,
}

#[derive(Clone, Copy)]
pub(super) struct LocalState {
    pub first_action: u32,
    pub end_action: u32,
    pub chosen: u32,
    reward: u16,
    /// -1 for a side that minimises.
    pub sign: f32,
}

#[derive(Clone, Copy)]
struct LocalAction {
    first_edge: u32,
    end_edge: u32,
    /// One, plus the steps that follow outside the component.
    steps: f32,
    nearly_best: bool,
}

impl<'a> Component<'a> {
    pub fn new(space: &'a StateSpace, objectives: &'a Objectives, budget: &'a Budget) -> Result<Self, Error> {
        let chances =
            space.transitions().iter().map(|transition| transition.chance.to_f64().value()).collect();
        let worths =
            |end: usize| objectives.rewards.iter().map(move |reward| reward.ends[end].to_f64().value());
        let end_values = (0..space.successors.endings.len()).flat_map(worths).collect();
        let (states, actions, constants, edges, values, before, worths) = Default::default();
        let (width, places) = (objectives.rewards.len(), budget.filled(0, space.states())?);
        Ok(Self {
            space,
            objectives,
            budget,
            width,
            chances,
            end_values,
            places,
            states,
            actions,
            constants,
            edges,
            values,
            before,
            worths,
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
                    if let Some(counter) = self.objectives.rewards[0].counted {
                        self.constants[at] +=
                            chance * f64::from(space.transitions()[edge.transition as usize].reward(counter));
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
                    nearly_best: true,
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
    pub fn worth(&self, action: u32, reward: usize, width: usize) -> f64 {
        let constant = self.constants[action as usize * width + reward];
        self.inner_edges(action)
            .iter()
            .fold(constant, |sum, (to, chance)| sum + chance * self.values[*to as usize * width + reward])
    }

    /// Puts the worth of each move of `state` to its mover into `worths`, more being better, and gives the most.
    #[inline]
    pub fn weigh(&mut self, state: LocalState) -> f64 {
        self.worths.clear();
        let mut best = f64::NEG_INFINITY;
        for action in state.first_action..state.end_action {
            let worth = f64::from(state.sign) * self.worth(action, state.reward.into(), self.width);
            best = if worth > best { worth } else { best };
            self.worths.push(worth);
        }
        best
    }

    pub fn first_at_least(&self, state: LocalState, least: f64) -> u32 {
        state.first_action + self.worths.iter().position(|worth| *worth >= least).unwrap_or(0) as u32
    }

    /// Writes the values and the moves back, and marks the moves that are nearly best.
    pub fn decide(&mut self, members: &[u32], iterated: &mut ValueIteration) {
        for (place, member) in members.iter().map(|member| *member as usize).enumerate() {
            let state = self.states[place];
            let (mut policy, mut strictly_best) = (state.chosen, state.chosen);
            if state.end_action - state.first_action > 1 {
                let best = self.weigh(state);
                let size = best.abs().max(1.0);
                if self.width == 1 {
                    (policy, strictly_best) =
                        (self.first_at_least(state, best - tie_at(best)), self.first_at_least(state, best));
                }
                iterated.conceded = iterated
                    .conceded
                    .max((best - self.worths[(policy - state.first_action) as usize]) / size);
                for (action, worth) in
                    self.actions[state.first_action as usize..].iter_mut().zip(&self.worths)
                {
                    action.nearly_best = *worth >= best - NEARLY * size;
                }
            }
            let global = |action: u32| self.space.actions(member).start as u32 + action - state.first_action;
            (iterated.policy[member], iterated.strictly_best[member]) =
                (global(policy), global(strictly_best));
            iterated.values[member * self.width..][..self.width]
                .copy_from_slice(&self.values[place * self.width..][..self.width]);
        }
    }

    /// Says whether the nearly best moves surely end the game soon. Once no estimate of the steps left
    /// would grow by half a step, twice the estimates bound the truth.
    pub fn bound_steps(&mut self, members: &[u32], iterated: &mut ValueIteration) -> Result<bool, Error> {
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
                let nearly_best = (state.first_action..state.end_action)
                    .filter(|action| self.actions[*action as usize].nearly_best);
                let longest = nearly_best.map(steps).fold(0.0, f64::max);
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
