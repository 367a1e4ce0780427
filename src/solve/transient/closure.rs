//! Moves mass along any number of edges that earn nothing, all within one step.

use std::collections::hash_map::Entry;
use std::ops::Range;

use foldhash::HashMap;

use super::SparseAccumulator;
use crate::budget::{Budget, Stop};
use crate::solve::chain::components;
use crate::solve::chain::{Chain, Edge, Reward};
use crate::solve::linear::elimination::{LuFactors, WorkRow};
use crate::solve::meter::Meter;
use crate::solve::semiring::Scalar;

/// The edges between states that earn nothing, with their strongly connected components. None leads to a later one.
pub(super) struct ZeroRewardClosure<M> {
    first_edge: Vec<u32>,
    edges: Vec<Edge>,
    /// The chance of each transition.
    chances: Vec<M>,
    component_of: Vec<u32>,
    /// The members of component `g` are `members[first_member[g]..first_member[g + 1]]`, ascending.
    first_member: Vec<u32>,
    members: Vec<u32>,
    factors: HashMap<usize, LuFactors<M>>,
    /// One bit for each component that holds mass.
    pending: Vec<u64>,
    scratch: Vec<M>,
}

impl<M: Scalar> ZeroRewardClosure<M> {
    /// `None` if there are none.
    pub fn new(chain: &Chain, reward: Reward, budget: &Budget) -> Result<Option<Self>, Stop> {
        let earns_nothing =
            |edge: &&Edge| chain.transition(**edge).count(reward) == 0 && edge.to.state().is_some();
        if !chain.edges.iter().any(|edge| earns_nothing(&edge)) {
            return Ok(None);
        }
        let (mut first_edge, mut edges) = (budget.filled(0, chain.states() + 1)?, vec![]);
        for state in 0..chain.states() {
            budget.check_at(state)?;
            budget.grow(&mut edges, chain.edges_of(state).len())?;
            edges.extend(chain.edges_of(state).iter().filter(earns_nothing));
            first_edge[state + 1] = edges.len() as u32;
        }
        let edges_of = |state: usize| &edges[first_edge[state] as usize..first_edge[state + 1] as usize];
        let found = components::find(chain.states(), 0..chain.states(), edges_of, budget)?;
        let (mut first_member, mut members) = (vec![0], vec![]);
        budget.grow(&mut members, chain.states())?;
        for component in found.iter() {
            members.extend(component);
            let first = members.len() - component.len();
            members[first..].sort_unstable();
            first_member.push(members.len() as u32);
        }
        Ok(Some(Self {
            chances: chain.transitions.iter().map(|transition| M::of(&transition.chance)).collect(),
            pending: vec![0; first_member.len().div_ceil(64)],
            component_of: found.component_of,
            factors: HashMap::default(),
            scratch: vec![],
            first_edge,
            edges,
            first_member,
            members,
        }))
    }

    /// Turns the mass that enters each state in this step into all that passes through it.
    pub fn apply(
        &mut self,
        masses: &mut SparseAccumulator<M>,
        chain: &Chain,
        reward: Reward,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let (mut lowest, mut word) = (usize::MAX, 0);
        for state in masses.states().filter(|state| !masses.get(*state).is_negligible()) {
            let component = self.component_of[state] as usize;
            self.pending[component / 64] |= 1 << (component % 64);
            (lowest, word) = (lowest.min(component / 64), word.max(component / 64));
        }
        while word >= lowest {
            while let Some(bit) = self.pending[word].checked_ilog2() {
                self.pending[word] ^= 1 << bit;
                let component = 64 * word + bit as usize;
                self.circulate(component, masses, chain, reward, meter)?;
                for &state in &self.members[span(&self.first_member, component)] {
                    let mass = masses.get(state as usize).clone();
                    let edges = &self.edges[span(&self.first_edge, state as usize)];
                    meter.spend((edges.len() as u64 + 1) * mass.cost())?;
                    for edge in edges {
                        let to = edge.to.state().expect("these edges lead to states");
                        let onward = self.component_of[to] as usize;
                        if onward != component {
                            masses.entry(to).add_product(&mass, &self.chances[edge.transition as usize]);
                            self.pending[onward / 64] |= 1 << (onward % 64);
                            lowest = lowest.min(onward / 64);
                        }
                    }
                }
            }
            let Some(lower) = word.checked_sub(1) else { break };
            word = lower;
        }
        Ok(())
    }

    /// Adds the returns of mass that goes round within `component`, by elimination.
    #[inline]
    fn circulate(
        &mut self,
        component: usize,
        masses: &mut SparseAccumulator<M>,
        chain: &Chain,
        reward: Reward,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let (members, chances) = (&self.members[span(&self.first_member, component)], &self.chances);
        let within = |edge: &Edge| {
            let to = edge.to.state().filter(|_| chain.transition(*edge).count(reward) == 0)?;
            members.binary_search(&(to as u32)).ok()
        };
        if let [state] = *members {
            let state = state as usize;
            if self.edges[span(&self.first_edge, state)].iter().any(|edge| edge.to.state() == Some(state)) {
                let leaving = chain.edges_of(state).iter().filter(|edge| within(edge).is_none());
                let leak = leaving.fold(M::ZERO, |sum, edge| sum.plus(&chances[edge.transition as usize]));
                *masses.entry(state) = masses.get(state).times(&leak.inverse());
            }
            return Ok(());
        }
        let fill = |member: usize, row: &mut WorkRow<M>| {
            for edge in chain.edges_of(members[member] as usize) {
                let chance = &chances[edge.transition as usize];
                match within(edge) {
                    Some(to) => row.to(to, chance),
                    None => row.leak(chance),
                }
            }
        };
        let factors = match self.factors.entry(component) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(LuFactors::new(members.len(), fill, meter.budget)?),
        };
        self.scratch.extend(members.iter().map(|state| masses.get(*state as usize).clone()));
        factors.solve_forward(&mut self.scratch, meter.budget)?;
        members
            .iter()
            .zip(self.scratch.drain(..))
            .for_each(|(state, mass)| *masses.entry(*state as usize) = mass);
        Ok(())
    }
}

#[inline]
fn span(firsts: &[u32], index: usize) -> Range<usize> {
    firsts[index] as usize..firsts[index + 1] as usize
}
