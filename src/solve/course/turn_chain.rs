//! Play from turn to turn, as a chain that never ends.

use std::sync::Arc;

use dashu_int::UBig;
use dashu_ratio::RBig;
use foldhash::HashMap;

use super::recurrence::Recurrence;
use crate::budget::{Budget, Stop};
use crate::number::Number;
use crate::solve::analysis::Precision;
use crate::solve::builder::{FinalStates, StateSpace, StateTable, Successors};
use crate::solve::chain::{Amount, Chain, Edge, Reward, Target, components};
use crate::solve::memo::Memo;
use crate::solve::transient::{Reached, Walk};
use crate::solve::{Error, Limit, Model, Policy};

/// The Cesàro limit of `after_turns`.
pub(crate) fn long_run(
    model: &dyn Model,
    policy: &Policy,
    precision: Precision,
    budget: &Budget,
) -> Result<FinalStates, Error> {
    let walk = TurnChain::new(None, model, policy, budget)?;
    let (chances, error) = Recurrence::of(&walk.chain, precision, budget)?.limit(&walk.chain, budget)?;
    walk.listed(chances.into_iter().map(|(state, chance)| (state, Arc::default(), chance)), error, budget)
}

/// Its states are those of the model, then one for a turn that never ends, and then one for each final state. All
/// but the first kind are absorbing, and stay as they are turn after turn. Here the setup counts as a turn.
pub(super) struct TurnChain {
    pub chain: Chain,
    /// That of each transition.
    chances: Vec<RBig>,
    tables: Successors,
    /// In floats. `None` if it is out of reach.
    recurrence: Memo<Option<Recurrence>>,
}

impl TurnChain {
    /// With only the states that play can come to within so many `turns`.
    pub fn new(
        turns: Option<u64>,
        model: &dyn Model,
        policy: &Policy,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let (mut chain, tables) = StateSpace::induced_within(turns, model, policy, budget)?;
        if model.is_before_setup(&model.start().0) {
            make_the_setup_a_turn(&mut chain);
        }
        let chain = without_dead_ends(chain, tables.states.len(), budget)?;
        let chances = chain.transitions.iter().map(|transition| transition.chance.clone()).collect();
        Ok(Self { chain, chances, tables, recurrence: Memo::default() })
    }

    /// The state for a turn that never ends.
    pub fn endless(&self) -> usize {
        self.tables.states.len()
    }

    pub fn after_steps(
        &self,
        steps: &UBig,
        precision: Precision,
        budget: &Budget,
    ) -> Result<FinalStates, Error> {
        let Reached { states, mut weights, total, error } =
            self.after(steps, precision, budget).map_err(|error| match error {
                Error::TooLarge(Limit::Steps | Limit::SquaredSteps) => Limit::Turns.into(),
                other => other,
            })?;
        for (step, weight) in weights.iter_mut().enumerate() {
            budget.check_at(if total.is_long() { usize::MAX } else { step })?;
            *weight = weight.divide(&total)?;
        }
        self.listed(
            states.into_iter().zip(weights).map(|(state, chance)| (state, Arc::default(), chance)),
            error,
            budget,
        )
    }

    /// Puts the states of the model in place of the numbers in `entries`.
    pub fn listed(
        &self,
        entries: impl Iterator<Item = (usize, Arc<[Amount]>, Number)>,
        error: f64,
        budget: &Budget,
    ) -> Result<FinalStates, Error> {
        let mut state = vec![0; self.tables.states.width()];
        let (mut states, mut listed, mut endless) = (StateTable::new(state.len()), vec![], None);
        for (number, earned, chance) in entries {
            budget.check_at(listed.len())?;
            match number.checked_sub(self.endless()) {
                None => self.tables.states.read(number, &mut state),
                Some(0) => {
                    endless = Some(chance);
                    continue;
                }
                Some(end) => self.tables.read_end(end, &mut state),
            }
            budget.grow(&mut listed, 1)?;
            listed.push((states.insert(&state, budget)?, earned, chance));
        }
        Ok(FinalStates::new(states, listed, endless, error))
    }
}

/// The edges of the setup get one turn, so that step 1 is the position after it. No edge leads back to the start.
fn make_the_setup_a_turn(chain: &mut Chain) {
    let (count, mut copies) = (chain.edges_of(0).len(), HashMap::default());
    for edge in &mut chain.edges[..count] {
        edge.transition = *copies.entry(edge.transition).or_insert_with(|| {
            let mut copy = chain.transitions[edge.transition as usize].clone();
            copy.rewards.counts[Reward::TURNS.index()] = 1;
            chain.transitions.push(copy);
            chain.transitions.len() as u32 - 1
        });
    }
}

/// Makes each state without edges absorbing, and leads each from which no turn can be completed to `endless`.
fn without_dead_ends(mut chain: Chain, endless: usize, budget: &Budget) -> Result<Chain, Stop> {
    let found = components::find(chain.states(), [chain.start], |state| chain.edges_of(state), budget)?;
    let mut completes_a_turn = budget.filled(true, chain.states())?;
    for (index, members) in found.iter().enumerate() {
        budget.check_at(index)?;
        let gets_on = |edge: &Edge| {
            let outside = edge.to.state().filter(|to| found.component_of[*to] as usize != index);
            chain.transition(*edge).count(Reward::TURNS) > 0 || outside.is_some_and(|to| completes_a_turn[to])
        };
        let mut edges = members.iter().map(|state| chain.edges_of(*state as usize));
        if !edges.any(|edges| edges.is_empty() || edges.iter().any(gets_on)) {
            members.iter().for_each(|state| completes_a_turn[*state as usize] = false);
        }
    }
    let transition = chain.transitions.len() as u32;
    chain.transitions.push(chain.certain(1));
    let (mut first_edge, mut edges) = (vec![0], vec![]);
    budget.grow(&mut edges, chain.edges.len() + chain.states())?;
    for (state, completes_a_turn) in completes_a_turn.into_iter().enumerate() {
        match chain.edges_of(state) {
            [] => edges.push(Edge { to: Target::to_state(state), transition }),
            own if completes_a_turn => edges.extend(own),
            _ => edges.push(Edge { to: Target::to_state(endless), transition }),
        }
        first_edge.push(edges.len() as u32);
    }
    Ok(Chain { first_edge, edges, ..chain })
}

impl Walk for TurnChain {
    fn states(&self) -> usize {
        self.chain.states()
    }

    fn start(&self) -> usize {
        self.chain.start
    }

    fn chances(&self) -> &[RBig] {
        &self.chances
    }

    #[inline]
    fn edges<'w, T>(&self, state: usize, weights: &'w [T]) -> impl Iterator<Item = (usize, &'w T)> {
        let edges = self.chain.edges_of(state).iter();
        edges
            .filter(|edge| self.chain.transition(**edge).count(Reward::TURNS) > 0)
            .filter_map(|edge| Some((edge.to.state()?, &weights[edge.transition as usize])))
    }

    #[inline]
    fn is_absorbing(&self, state: usize) -> bool {
        self.chain.edges_of(state).iter().all(|edge| edge.to == Target::to_state(state))
    }

    fn with_inner_edges(&self) -> Option<(&Chain, Reward)> {
        Some((&self.chain, Reward::TURNS))
    }

    fn convergence(
        &self,
        masses: impl Iterator<Item = (usize, f64)> + Clone,
        period: u64,
        budget: &Budget,
    ) -> Result<Option<f64>, Error> {
        let find = || Error::if_known(Recurrence::of(&self.chain, Precision::Floating, budget));
        Ok(self.recurrence.get_or_try(find)?.as_ref().and_then(|known| known.drift(masses, period)))
    }
}
