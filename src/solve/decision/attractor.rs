//! Attractors: from which states can play be brought to a goal, and in how few steps?

use std::collections::VecDeque;

use crate::budget::Budget;
use crate::solve::Error;
use crate::solve::builder::StateSpace;
use crate::solve::chain::Edge;

pub(super) const NEVER: u32 = u32::MAX;

pub(super) struct Predecessors<'a> {
    pub space: &'a StateSpace,
    pub budget: &'a Budget,
    /// The actions that can lead to state `s` are `sources[first_source[s]..first_source[s + 1]]`.
    first_source: Vec<u32>,
    sources: Vec<u32>,
    state_of_action: Vec<u32>,
}

/// The fewest actions in which the goal can come up, or `NEVER`.
pub(super) struct Distances {
    pub of_state: Vec<u32>,
    pub of_action: Vec<u32>,
}

impl Distances {
    /// The first of the actions of `state` that are nearest to the goal.
    pub fn nearest_action(&self, space: &StateSpace, state: usize) -> Option<u32> {
        let nearest = space.actions(state).min_by_key(|action| self.of_action[*action]);
        nearest.filter(|action| self.of_action[*action] != NEVER).map(|action| action as u32)
    }
}

impl<'a> Predecessors<'a> {
    pub fn new(space: &'a StateSpace, budget: &'a Budget) -> Result<Self, Error> {
        let targets = |action: usize| space.edges_of(action).iter().filter_map(|edge| edge.to.state());
        let mut first_source = budget.filled(0u32, space.states() + 1)?;
        (0..space.action_count()).flat_map(targets).for_each(|to| first_source[to] += 1);
        (0..space.states()).for_each(|state| first_source[state + 1] += first_source[state]);
        let mut sources = budget.filled(0, first_source[space.states()] as usize)?;
        let mut state_of_action = budget.filled(0, space.action_count())?;
        for state in 0..space.states() {
            budget.check_at(state)?;
            for action in space.actions(state) {
                state_of_action[action] = state as u32;
                for to in targets(action) {
                    first_source[to] -= 1;
                    sources[first_source[to] as usize] = action as u32;
                }
            }
        }
        Ok(Self { space, budget, first_source, sources, state_of_action })
    }

    /// How far each state is from any end, by the actions that are `usable(state, action)`. A state whose mover
    /// `resists` is only as near as its farthest usable action, and is at the goal if it has none.
    pub fn to_an_end(
        &self,
        usable: impl Fn(usize, usize) -> bool,
        resists: impl Fn(usize) -> bool,
    ) -> Result<Distances, Error> {
        self.search(|edge| edge.to.end().is_some(), |_| false, usable, resists)
    }

    /// Whether each state can come to one that is `marked`, by the actions that are `usable(state, action)`.
    pub fn can_come_to(
        &self,
        marked: impl Fn(usize) -> bool,
        usable: impl Fn(usize, usize) -> bool,
    ) -> Result<Vec<bool>, Error> {
        Ok(self
            .search(|_| false, marked, usable, |_| false)?
            .of_state
            .iter()
            .map(|distance| *distance != NEVER)
            .collect())
    }

    /// Whether play may go on for ever from each state, under `policy`.
    pub fn may_be_endless(&self, policy: &[u32]) -> Result<Vec<bool>, Error> {
        let is_taken = |state: usize, action: usize| policy[state] as usize == action;
        let distances = self.to_an_end(is_taken, |_| false)?;
        self.can_come_to(|state| distances.of_state[state] == NEVER, is_taken)
    }

    fn search(
        &self,
        is_goal_edge: impl Fn(&Edge) -> bool,
        is_goal: impl Fn(usize) -> bool,
        usable: impl Fn(usize, usize) -> bool,
        resists: impl Fn(usize) -> bool,
    ) -> Result<Distances, Error> {
        let (space, budget) = (self.space, self.budget);
        let (of_state, of_action) =
            (budget.filled(NEVER, space.states())?, budget.filled(NEVER, space.action_count())?);
        let (mut found, mut queue) = (Distances { of_state, of_action }, VecDeque::new());
        let mut missing = budget.filled(1u32, space.states())?;
        for (state, missing) in missing.iter_mut().enumerate() {
            if resists(state) {
                *missing = space.actions(state).filter(|action| usable(state, *action)).count() as u32;
            }
            if *missing == 0 || is_goal(state) {
                (found.of_state[state], *missing) = (0, 0);
                queue.push_back(state);
            }
        }
        let mut arrive =
            |action: usize, distance: u32, found: &mut Distances, queue: &mut VecDeque<usize>| {
                let state = self.state_of_action[action] as usize;
                if found.of_action[action] == NEVER && usable(state, action) {
                    found.of_action[action] = distance;
                    if missing[state] == 1 {
                        found.of_state[state] = distance;
                        queue.push_back(state);
                    }
                    missing[state] = missing[state].saturating_sub(1);
                }
            };
        for action in
            (0..space.action_count()).filter(|action| space.edges_of(*action).iter().any(&is_goal_edge))
        {
            arrive(action, 1, &mut found, &mut queue);
        }
        while let Some(state) = queue.pop_front() {
            budget.check_at(state)?;
            for action in
                &self.sources[self.first_source[state] as usize..self.first_source[state + 1] as usize]
            {
                arrive(*action as usize, found.of_state[state] + 1, &mut found, &mut queue);
            }
        }
        Ok(found)
    }
}
