//! Compares the action values of each state, and breaks ties among the greedy actions.

use std::cmp::Ordering;

use super::attractor::{NEVER, Predecessors};
use super::objectives::{Coalition, Objectives};
use super::value_function::{ValueFunction, ValueScalar, share};
use crate::budget::Budget;
use crate::solve::Error;
use crate::solve::builder::StateSpace;

/// In floating point, actions this close to the best are tied: a hundred times the rounding of their values,
/// and a hundredth of the promised bound.
pub(super) const TIE: f64 = 1e-12;

/// `TIE`, unless `value` is so large that its rounding is more.
#[inline]
pub(in crate::solve) fn tie_at(value: f64) -> f64 {
    TIE.max(f64::NOISE * value.abs())
}

/// How each action's value, under some policy, compares with the others of its state.
pub(super) struct ActionValues {
    /// For each action, whether it is as good as the best.
    pub tied: Vec<bool>,
    /// For each state, the first of its best actions, with no tolerance.
    pub best: Vec<u32>,
    /// For each state, how its best action compares with playing for ever.
    pub versus_endless: Vec<Ordering>,
}

impl ActionValues {
    /// Looks only at the actions that are `allowed`; a state with none keeps its first.
    pub fn new<A: ValueScalar>(
        space: &StateSpace,
        objectives: &Objectives,
        values: &[ValueFunction<A>],
        allowed: &[bool],
        tolerance: f64,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let best = (0..space.states()).map(|state| space.actions(state).start as u32).collect();
        let (tied, versus_endless) =
            (budget.filled(false, space.action_count())?, budget.filled(Ordering::Equal, space.states())?);
        let (mut action_values, tolerance) = (Self { tied, best, versus_endless }, share::<A>(tolerance));
        let noise = share::<A>(A::NOISE);
        for state in 0..space.states() {
            budget.check_at(state * 16 + 15)?;
            action_values.tied[space.actions(state).start] = true;
            let Some(coalition) = objectives.coalition(space, state) else { continue };
            let values = &values[coalition.reward];
            let actions = space.actions(state).filter(|action| allowed[*action]);
            let weighed: Vec<(usize, A)> =
                actions.map(|action| (action, values.of_action(space.edges_of(action)))).collect();
            let better = |best: &(usize, A), next: &(usize, A)| {
                if coalition.maximises { next.1 > best.1 } else { next.1 < best.1 }
            };
            let Some((first, best)) =
                weighed.iter().reduce(|best, next| if better(best, next) { next } else { best })
            else {
                continue;
            };
            let (least, rounding) = (tolerance.times(&values.unit), values.margin(best, &noise));
            let margin = if rounding > least { rounding } else { least };
            let beats =
                |a: &A, b: &A| if coalition.maximises { a.minus(b) > margin } else { b.minus(a) > margin };
            action_values.tied[space.actions(state).start] = false;
            weighed.iter().for_each(|(action, value)| action_values.tied[*action] = !beats(best, value));
            action_values.best[state] = *first as u32;
            let endless = values.of_endless_play();
            action_values.versus_endless[state] = if objectives.proper_only {
                Ordering::Greater
            } else {
                beats(best, endless).cmp(&beats(endless, best))
            };
        }
        Ok(action_values)
    }

    /// The first tied action of each state, unless play could then go on for ever although the mover can do better:
    /// that mover takes the tied action that is fewest actions from an end. A player who would rather play for ever
    /// is assumed to take whichever tied action keeps furthest from an end.
    pub fn break_ties(&self, predecessors: &Predecessors) -> Result<Vec<u32>, Error> {
        let space = predecessors.space;
        let first = |state: usize| {
            space
                .actions(state)
                .find(|action| self.tied[*action])
                .map_or(self.best[state], |action| action as u32)
        };
        let mut policy: Vec<u32> = (0..space.states()).map(first).collect();
        let stalls = |state: usize| self.versus_endless[state].is_lt();
        let may_play = |policy: &[u32], state: usize, action: usize, free: bool| {
            if free { self.tied[action] } else { policy[state] as usize == action }
        };
        let despite_stalling = predecessors.to_an_end(
            |state, action| may_play(&policy, state, action, self.versus_endless[state].is_ne()),
            stalls,
        )?;
        // Among three or more players, a loser may be able to stall whatever the winner does.
        let if_nobody_stalls = predecessors.to_an_end(
            |state, action| may_play(&policy, state, action, self.versus_endless[state].is_gt()),
            |_| false,
        )?;
        loop {
            let now = predecessors
                .to_an_end(|state, action| may_play(&policy, state, action, stalls(state)), stalls)?;
            let mut changed = false;
            for state in (0..space.states())
                .filter(|state| self.versus_endless[*state].is_gt() && now.of_state[*state] == NEVER)
            {
                if let Some(nearest) = despite_stalling
                    .nearest_action(space, state)
                    .or_else(|| if_nobody_stalls.nearest_action(space, state))
                {
                    changed |= std::mem::replace(&mut policy[state], nearest) != nearest;
                }
            }
            if !changed {
                return Ok(policy);
            }
        }
    }

    /// Lets `coalition` play for ever wherever that is better than what it gets now, which no single switch would
    /// show. With `zero_sum`, the others may answer with any tied action. Says whether anything changed.
    pub fn stall(
        &self,
        predecessors: &Predecessors,
        objectives: &Objectives,
        coalition: Coalition,
        zero_sum: bool,
        policy: &mut [u32],
    ) -> Result<bool, Error> {
        let space = predecessors.space;
        let is_own = |state: usize| objectives.coalition(space, state) == Some(coalition);
        let wants = |state: usize| is_own(state) && self.versus_endless[state].is_lt();
        if !(0..space.states()).any(wants) {
            return Ok(false);
        }
        let usable = |state: usize, action: usize| match is_own(state) {
            true => wants(state) && self.tied[action],
            false if zero_sum => self.tied[action],
            false => policy[state] as usize == action,
        };
        let forced = predecessors.to_an_end(usable, is_own)?;
        let staying = |state: usize| {
            space.actions(state).find(|action| self.tied[*action] && forced.of_action[*action] == NEVER)
        };
        let mut changed = false;
        for state in (0..space.states()).filter(|state| wants(*state) && forced.of_state[*state] == NEVER) {
            if let Some(action) = staying(state) {
                changed |= std::mem::replace(&mut policy[state], action as u32) != action as u32;
            }
        }
        Ok(changed)
    }
}
