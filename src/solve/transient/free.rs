//! Moves mass along the edges that count nothing, all within one tick.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::{Pile, Weights};
use crate::budget::{Budget, Stop};
use crate::solve::chain::components;
use crate::solve::chain::{Chain, Edge, Reward};
use crate::solve::linear::elimination::{Factors, Row};
use crate::solve::meter::Meter;
use crate::solve::semiring::{Scalar, Semiring};

/// The free edges between states. States that they join in cycles form a group, and none leads to a later group.
pub(super) struct FreeMoves<W: Weights> {
    first_edge: Vec<u32>,
    edges: Vec<Edge>,
    /// The chance of each transition.
    chances: Vec<W::Mass>,
    group_of: Vec<u32>,
    /// The members of group `g` are `members[first_member[g]..first_member[g + 1]]`, ascending.
    first_member: Vec<u32>,
    members: Vec<u32>,
    factors: HashMap<usize, Factors<W::Mass>>,
    /// One bit for each group that holds mass.
    waiting: Vec<u64>,
    scratch: Vec<W::Mass>,
}

impl<W: Weights> FreeMoves<W> {
    /// `None` if there are none.
    pub fn new(chain: &Chain, reward: Reward, budget: &Budget) -> Result<Option<Self>, Stop> {
        let is_free =
            |edge: &&Edge| chain.transition(**edge).reward(reward) == 0 && edge.to.state().is_some();
        if !chain.edges.iter().any(|edge| is_free(&edge)) {
            return Ok(None);
        }
        let (mut first_edge, mut edges) = (budget.filled(0, chain.states() + 1)?, vec![]);
        for state in 0..chain.states() {
            budget.check_at(state)?;
            budget.grow(&mut edges, chain.edges_of(state).len())?;
            edges.extend(chain.edges_of(state).iter().filter(is_free));
            first_edge[state + 1] = edges.len() as u32;
        }
        let edges_of = |state: usize| &edges[first_edge[state] as usize..first_edge[state + 1] as usize];
        let found = components::find(chain.states(), 0..chain.states(), edges_of, budget)?;
        let (mut first_member, mut members) = (vec![0], vec![]);
        budget.grow(&mut members, chain.states())?;
        for group in found.iter() {
            members.extend(group);
            let first = members.len() - group.len();
            members[first..].sort_unstable();
            first_member.push(members.len() as u32);
        }
        Ok(Some(Self {
            chances: chain.transitions.iter().map(|transition| W::Mass::of(&transition.chance)).collect(),
            waiting: vec![0; first_member.len().div_ceil(64)],
            group_of: found.component_of,
            factors: HashMap::default(),
            scratch: vec![],
            first_edge,
            edges,
            first_member,
            members,
        }))
    }

    /// Turns the mass that enters each state in this tick into all that passes through it.
    pub fn spread(
        &mut self,
        pile: &mut Pile<W::Mass>,
        chain: &Chain,
        reward: Reward,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let (mut lowest, mut word) = (usize::MAX, 0);
        for state in pile.states().filter(|state| !W::is_nothing(pile.get(*state))) {
            let group = self.group_of[state] as usize;
            self.waiting[group / 64] |= 1 << (group % 64);
            (lowest, word) = (lowest.min(group / 64), word.max(group / 64));
        }
        while word >= lowest {
            while let Some(bit) = self.waiting[word].checked_ilog2() {
                self.waiting[word] ^= 1 << bit;
                let group = 64 * word + bit as usize;
                self.circulate(group, pile, chain, reward, meter)?;
                for &state in &self.members[span(&self.first_member, group)] {
                    let mass = pile.get(state as usize).clone();
                    let edges = &self.edges[span(&self.first_edge, state as usize)];
                    meter.spend((edges.len() as u64 + 1) * W::cost(&mass))?;
                    for edge in edges {
                        let to = edge.to.state().expect("free edges lead to states");
                        let onward = self.group_of[to] as usize;
                        if onward != group {
                            pile.entry(to).add_product(&mass, &self.chances[edge.transition as usize]);
                            self.waiting[onward / 64] |= 1 << (onward % 64);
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

    /// Counts the returns of mass that goes round within `group`.
    #[inline]
    fn circulate(
        &mut self,
        group: usize,
        pile: &mut Pile<W::Mass>,
        chain: &Chain,
        reward: Reward,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let (members, chances) = (&self.members[span(&self.first_member, group)], &self.chances);
        let within = |edge: &Edge| {
            let to = edge.to.state().filter(|_| chain.transition(*edge).reward(reward) == 0)?;
            members.binary_search(&(to as u32)).ok()
        };
        if let [state] = *members {
            let state = state as usize;
            if self.edges[span(&self.first_edge, state)].iter().any(|edge| edge.to.state() == Some(state)) {
                let leaving = chain.edges_of(state).iter().filter(|edge| within(edge).is_none());
                let leak =
                    leaving.fold(W::Mass::ZERO, |sum, edge| sum.plus(&chances[edge.transition as usize]));
                *pile.entry(state) = pile.get(state).times(&leak.inverse());
            }
            return Ok(());
        }
        let fill = |member: usize, row: &mut Row<W::Mass>| {
            for edge in chain.edges_of(members[member] as usize) {
                let chance = &chances[edge.transition as usize];
                match within(edge) {
                    Some(to) => row.to(to, chance),
                    None => row.leak(chance),
                }
            }
        };
        let factors = match self.factors.entry(group) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Factors::new(members.len(), fill, meter.budget)?),
        };
        self.scratch.extend(members.iter().map(|state| pile.get(*state as usize).clone()));
        factors.solve_forward(&mut self.scratch, meter.budget)?;
        members
            .iter()
            .zip(self.scratch.drain(..))
            .for_each(|(state, mass)| *pile.entry(*state as usize) = mass);
        Ok(())
    }
}

#[inline]
fn span(firsts: &[u32], index: usize) -> std::ops::Range<usize> {
    firsts[index] as usize..firsts[index + 1] as usize
}
