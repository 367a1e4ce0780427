//! The states of a model with their actions: a stochastic game in explicit form. More can be added at any time.

use std::ops::Range;

use super::state_table::StateTable;
use super::successors::Successors;
use super::{Explored, growth};
use crate::budget::Budget;
use crate::solve::chain::{Chain, Edge, Reward, Target, Transition};
use crate::solve::{
    Action, Actions, Error, Halt, MOVER, Measure, Model, Next, Objective, Policy, Sampler, Strategy,
};

const NO_CHOOSER: u16 = u16::MAX;

/// A listing that gets this far is refused if it is forecast not to fit. Best play may come to far fewer states
/// than the game has.
const LONG_LISTING: usize = 1 << 16;

/// In place of the action of a state.
const UNLISTED: u32 = u32::MAX;

/// The state of a `Best` player has each enabled action. Any other has one: what its player's strategy does there.
pub(in crate::solve) struct StateSpace {
    pub successors: Successors,
    /// The actions of state `s` are `first_action[s]..first_action[s + 1]`, and their edges likewise.
    first_action: Vec<u32>,
    first_edge: Vec<u32>,
    choosers: Vec<u16>,
}

impl StateSpace {
    pub fn new(model: &dyn Model, budget: &Budget) -> Result<Self, Error> {
        Self::empty(model, matches!(model.objective(), Objective::Mean { of: Measure::Score, .. }), budget)
    }

    fn empty(model: &dyn Model, keep_final_states: bool, budget: &Budget) -> Result<Self, Error> {
        let successors = Successors::new(model, keep_final_states, budget)?;
        Ok(Self { successors, first_action: vec![0], first_edge: vec![0], choosers: vec![] })
    }

    /// The chain that `policy` induces from the start. With `keep_final_states`, each of those is an end of its own:
    /// that of end `e` is number `e - 1` in the table, and its mover means nothing.
    pub fn induced(
        model: &dyn Model,
        policy: &Policy,
        keep_final_states: bool,
        budget: &Budget,
    ) -> Result<(Explored, Option<StateTable>), Error> {
        let (mut space, (start, over)) = (Self::empty(model, keep_final_states, budget)?, model.start());
        space.number_of(model, &start, budget)?;
        match over {
            Some(ending) => {
                space.successors.add_ending(ending, budget)?;
                space.first_edge.push(1);
            }
            None => space.expand(usize::MAX, model, policy, budget)?,
        }
        Ok(space.into_chain())
    }

    /// For a complete space in which each state has one action, so that the edges are in the order of a chain.
    pub fn into_chain(self) -> (Explored, Option<StateTable>) {
        let Successors { mut edges, outcomes, endings, final_states, .. } = self.successors;
        edges.shrink_to_fit();
        let (first_edge, transitions) = (self.first_edge, outcomes.transitions.list);
        let chain = Chain { start: 0, first_edge, edges, transitions, ends: endings.len() };
        (Explored { chain, endings }, final_states)
    }

    /// The chain that `policy` induces, or as much of it as play can come to within so many `turns`. It has a state
    /// for each of the table and then one for each end. Those have no edges, nor have the states at the horizon.
    pub fn induced_within(
        turns: Option<u64>,
        model: &dyn Model,
        policy: &Policy,
        budget: &Budget,
    ) -> Result<(Chain, Successors), Error> {
        let (mut space, (start, over)) = (Self::empty(model, true, budget)?, model.start());
        space.number_of(model, &start, budget)?;
        let action_of = match over.map_or(turns, |_| Some(0)) {
            Some(turns) => space
                .expand_turns(turns, model, policy, budget)
                .map_err(|error| space.successors.blame(error))?,
            None => space
                .expand(usize::MAX, model, policy, budget)
                .map(|()| (0..space.states() as u32).collect())?,
        };
        let (mut first_edge, mut edges) = (vec![0], vec![]);
        budget.grow(&mut edges, space.successors.edges.len())?;
        let to_state = |to: Target| to.end().map_or(to, |end| Target::to_state(action_of.len() + end));
        for action in action_of.iter().chain(std::iter::repeat_n(&UNLISTED, space.successors.endings.len())) {
            let own = if *action == UNLISTED { &[] } else { space.edges_of(*action as usize) };
            edges.extend(own.iter().map(|edge| Edge { to: to_state(edge.to), ..*edge }));
            first_edge.push(edges.len() as u32);
        }
        let chain = Chain { start: 0, first_edge, edges, transitions: space.transitions().to_vec(), ends: 1 };
        Ok((chain, space.successors))
    }

    /// Lists the one action of each state turn by turn, with the setup as a turn. That is not the order of their
    /// numbers, so it gives the action of each.
    fn expand_turns(
        &mut self,
        turns: u64,
        model: &dyn Model,
        policy: &Policy,
        budget: &Budget,
    ) -> Result<Vec<u32>, Error> {
        let (mut state, mut enabled) = (vec![0; self.successors.states.width()], Actions::new());
        let (mut action_of, mut this_turn, mut next_turn) = (vec![UNLISTED], vec![0], vec![]);
        for _ in 0..turns {
            while let Some(number) = this_turn.pop() {
                if action_of[number] != UNLISTED {
                    continue;
                }
                action_of[number] = self.action_count() as u32;
                self.successors.states.read(number, &mut state);
                enabled.clear();
                self.expand_one(&state, &mut enabled, model, policy, budget)?;
                let (edges, is_setup) =
                    (self.edges_of(action_of[number] as usize), model.is_before_setup(&state));
                budget.grow(&mut action_of, edges.len())?;
                action_of.resize(self.successors.states.len(), UNLISTED);
                for edge in edges {
                    let ends_turn = self.transitions()[edge.transition as usize].count(Reward::TURNS) > 0;
                    let waiting = if ends_turn || is_setup { &mut next_turn } else { &mut this_turn };
                    waiting.extend(edge.to.state().filter(|to| action_of[*to] == UNLISTED));
                }
            }
            if next_turn.is_empty() {
                break;
            }
            std::mem::swap(&mut this_turn, &mut next_turn);
        }
        Ok(action_of)
    }

    /// How many states have their actions listed.
    pub fn states(&self) -> usize {
        self.choosers.len()
    }

    pub fn action_count(&self) -> usize {
        self.first_edge.len() - 1
    }

    #[inline]
    pub fn actions(&self, state: usize) -> Range<usize> {
        self.first_action[state] as usize..self.first_action[state + 1] as usize
    }

    /// The seat of the `Best` player who has a choice here.
    #[inline]
    pub fn chooser(&self, state: usize) -> Option<usize> {
        Some(self.choosers[state]).filter(|seat| *seat != NO_CHOOSER).map(usize::from)
    }

    #[inline]
    pub fn edges(&self, actions: Range<usize>) -> &[Edge] {
        &self.successors.edges[self.first_edge[actions.start] as usize..self.first_edge[actions.end] as usize]
    }

    #[inline]
    pub fn edges_of(&self, action: usize) -> &[Edge] {
        self.edges(action..action + 1)
    }

    pub fn transitions(&self) -> &[Transition] {
        &self.successors.outcomes.transitions.list
    }

    /// Adds `state` if it is new. Its actions are listed by the next `complete`.
    pub fn number_of(&mut self, model: &dyn Model, state: &[i64], budget: &Budget) -> Result<usize, Error> {
        let mut canonical = state.to_vec();
        model.canonicalize(&mut canonical);
        Ok(self.successors.states.insert(&canonical, budget)?)
    }

    /// The edges of an action that need not be taken. Their states are listed by the next `complete`.
    pub fn try_action(
        &mut self,
        model: &dyn Model,
        state: &[i64],
        action: Action,
        budget: &Budget,
    ) -> Result<Vec<Edge>, Error> {
        let kept = self.successors.edges.len();
        let added =
            self.successors.add(state, budget, |after, outcomes| step(model, after, action, outcomes));
        added.map_err(|error| self.successors.blame(error))?;
        Ok(self.successors.edges.split_off(kept))
    }

    /// Lists the actions of every state that has none yet, and so of all that follow from them.
    pub fn complete(&mut self, model: &dyn Model, budget: &Budget) -> Result<(), Error> {
        self.complete_within(usize::MAX, model, budget).map(drop)
    }

    /// The same, but stops once there are so many `edges`. Says whether all the actions together have fewer.
    pub fn complete_within(
        &mut self,
        edges: usize,
        model: &dyn Model,
        budget: &Budget,
    ) -> Result<bool, Error> {
        self.expand(edges, model, &Policy::default(), budget)?;
        Ok(self.successors.edges.len() < edges)
    }

    /// A `Best` player gets every action, unless `policy` knows the best.
    fn expand(
        &mut self,
        edges: usize,
        model: &dyn Model,
        policy: &Policy,
        budget: &Budget,
    ) -> Result<(), Error> {
        let (mut state, mut enabled) = (vec![0; self.successors.states.width()], Actions::new());
        while self.states() < self.successors.states.len() && self.successors.edges.len() < edges {
            self.successors.states.read(self.states(), &mut state);
            enabled.clear();
            let expanded = self.expand_one(&state, &mut enabled, model, policy, budget);
            expanded.map_err(|error| self.successors.blame(error))?;
            if self.states() == LONG_LISTING {
                policy.check_listing()?;
            }
            if growth::is_due(self.states()) && !model.write_only().is_empty() {
                let edges_of = |state: usize| self.edges(self.actions(state));
                if let Some(place) =
                    growth::find(&self.successors.states, self.states(), edges_of, model.write_only())
                {
                    return Err(Error::EndlessGrowth(place));
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn expand_one(
        &mut self,
        state: &[i64],
        enabled: &mut Actions,
        model: &dyn Model,
        policy: &Policy,
        budget: &Budget,
    ) -> Result<(), Error> {
        model.actions(state, enabled)?;
        let (seat, mut chooser) = (state[MOVER] as usize, NO_CHOOSER);
        let (strategy, mut taken) = ((enabled.len() > 1).then(|| model.strategies()[seat]), &enabled[..]);
        match strategy {
            Some(Strategy::Own) => taken = &taken[model.own_choice(state, enabled)?..][..1],
            Some(Strategy::Best) => match policy.best_choice(model, state)? {
                Some(best) => taken = &taken[best..][..1],
                None => chooser = seat as u16,
            },
            Some(Strategy::Random) | None => {}
        }
        if strategy == Some(Strategy::Random) {
            self.successors.add(state, budget, |after, outcomes| {
                step(model, after, taken[outcomes.pick(taken.len())?], outcomes)
            })?;
            self.end_action(budget)?;
        } else {
            for action in taken {
                let successors = &mut self.successors;
                let summarise = |model| successors.add_summarised(model, state, *action, budget);
                if !model.structure().map_or(Ok(false), summarise)? {
                    successors.add(state, budget, |after, outcomes| step(model, after, *action, outcomes))?;
                }
                self.end_action(budget)?;
            }
        }
        budget.grow(&mut self.first_action, 1)?;
        self.first_action.push(self.action_count() as u32);
        self.choosers.push(chooser);
        Ok(())
    }

    #[inline]
    fn end_action(&mut self, budget: &Budget) -> Result<(), Error> {
        budget.grow(&mut self.first_edge, 1)?;
        self.first_edge.push(self.successors.edges.len() as u32);
        Ok(())
    }

    /// The chain that `policy`, an action for each state, induces from `roots`. These are its first states,
    /// if they are distinct; the list says which state each was.
    pub fn chain(&self, roots: &[u32], policy: &[u32], budget: &Budget) -> Result<(Chain, Vec<u32>), Error> {
        const UNSEEN: u32 = u32::MAX;
        let (mut numbers, mut former) = (budget.filled(UNSEEN, self.states())?, vec![]);
        let mut number = |state: usize, former: &mut Vec<u32>| {
            if numbers[state] == UNSEEN {
                numbers[state] = former.len() as u32;
                former.push(state as u32);
            }
            Target::to_state(numbers[state] as usize)
        };
        for root in roots {
            number(*root as usize, &mut former);
        }
        let (mut first_edge, mut edges) = (vec![0], vec![]);
        while let Some(&state) = former.get(first_edge.len() - 1) {
            budget.check_at(first_edge.len())?;
            let own = self.edges_of(policy[state as usize] as usize);
            budget.grow(&mut edges, own.len())?;
            edges.extend(own.iter().map(|edge| Edge {
                to: edge.to.state().map_or(edge.to, |to| number(to, &mut former)),
                ..*edge
            }));
            first_edge.push(edges.len() as u32);
        }
        edges.shrink_to_fit();
        let (transitions, ends) = (self.transitions().to_vec(), self.successors.endings.len());
        Ok((Chain { start: 0, first_edge, edges, transitions, ends }, former))
    }
}

#[inline]
fn step(
    model: &dyn Model,
    state: &mut [i64],
    action: Action,
    outcomes: &mut dyn Sampler,
) -> Result<Next, Halt> {
    let next = model.step(state, action, outcomes)?;
    model.canonicalize(state);
    Ok(next)
}
