//! Makes a chain absorbing and puts its components in topological order, from its graph and none of its numbers.

use std::ops::{Deref, Range};

use super::components;
use super::{Chain, Edge, Target};
use crate::budget::{Budget, Stop};

/// A chain in which every state can be reached from the start and can reach an end, so that its equations
/// have one solution. Its states are numbered component by component, and no edge leads to a later component.
/// Within one their former order is reversed, so that where play mostly moves on, edges mostly lead back.
pub(crate) struct OrderedChain {
    chain: Chain,
    /// Where each strongly connected component begins, and where the last one ends.
    bounds: Vec<u32>,
    /// The number that each state had before.
    pub former: Vec<u32>,
    pub start_is_cut: bool,
    /// For each end, whether play can come to it.
    pub possible_ends: Vec<bool>,
}

/// Which states are replaced by the endless end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cut {
    /// All from which play cannot finish.
    Doomed,
    /// Only those that play, once there, visits for ever.
    Recurrent,
}

impl OrderedChain {
    /// If the start itself is cut, one state stays in its place, and leads straight to the endless end.
    pub fn new(chain: Chain, cut: Cut, budget: &Budget) -> Result<Self, Stop> {
        let found = components::find(chain.states(), [chain.start], |state| chain.edges_of(state), budget)?;
        // For each component that is kept, the number that its next state gets.
        let mut next_number = budget.filled(None, found.iter().len())?;
        let (mut bounds, mut kept) = (vec![0], 0);
        for (index, members) in found.iter().enumerate() {
            let component = |state: usize| found.component_of[state] as usize;
            let leaves = |edge: &Edge| match (edge.to.state(), cut) {
                (None, _) => edge.to != Target::ENDLESS || cut == Cut::Recurrent,
                (Some(to), Cut::Doomed) => next_number[component(to)].is_some(),
                (Some(to), Cut::Recurrent) => component(to) != index,
            };
            if members.iter().any(|state| chain.edges_of(*state as usize).iter().any(leaves)) {
                next_number[index] = Some(kept);
                kept += members.len() as u32;
                budget.grow(&mut bounds, 1)?;
                bounds.push(kept);
            }
        }
        let mut renumbered = budget.filled(Target::ENDLESS, chain.states())?;
        let mut former = budget.filled(0, kept as usize)?;
        for (state, component) in found.component_of.iter().enumerate().rev() {
            if let Some(Some(number)) = next_number.get_mut(*component as usize) {
                (renumbered[state], former[*number as usize]) =
                    (Target::to_state(*number as usize), state as u32);
                *number += 1;
            }
        }
        drop((found, next_number));
        let start = renumbered[chain.start].state();
        if start.is_none() {
            (former, bounds) = (vec![chain.start as u32], vec![0, 1]);
        }
        let start_is_cut = start.is_none();
        let mut ordered = Self { chain, bounds, former, start_is_cut, possible_ends: vec![] };
        ordered.chain.start = start.unwrap_or(0);
        ordered.renumber(&renumbered, budget)?;
        Ok(ordered)
    }

    /// Rewrites the edges where they lie, last state first, and then turns them round. Edges that are still needed
    /// when their room is taken are put aside; on a board, whose order is about reversed, those are few.
    fn renumber(&mut self, renumbered: &[Target], budget: &Budget) -> Result<(), Stop> {
        let Chain { first_edge: old_first, edges, ends, .. } = &mut self.chain;
        let mut first_edge = budget.filled(0, self.former.len() + 1)?;
        self.possible_ends = budget.filled(false, *ends)?;
        // Former states below `cleared` have left their room. Until it is written, `first_edge` says where to.
        let (mut aside, mut cleared, mut written) = (Vec::<Edge>::new(), 0, 0);
        let room = |state: usize| old_first[state] as usize..old_first[state + 1] as usize;
        for (state, &former) in self.former.iter().enumerate().rev() {
            budget.check_at(state)?;
            let (former, count) = (former as usize, room(former as usize).len());
            while (old_first[cleared] as usize) < written + count {
                let waiting = renumbered[cleared]
                    .state()
                    .or(self.start_is_cut.then_some(0).filter(|_| cleared == former));
                if let Some(waiting) = waiting.filter(|waiting| *waiting <= state) {
                    first_edge[waiting] = aside.len() as u32;
                    budget.grow(&mut aside, room(cleared).len())?;
                    aside.extend_from_slice(&edges[room(cleared)]);
                }
                cleared += 1;
            }
            let (done, rest) = edges.split_at_mut(written + count);
            let source = match former < cleared {
                true => &aside[first_edge[state] as usize..],
                false => &rest[room(former).start - written - count..],
            };
            for (slot, edge) in done[written..].iter_mut().rev().zip(source) {
                *slot = Edge { to: edge.to.state().map_or(edge.to, |to| renumbered[to]), ..*edge };
                if let Some(end) = slot.to.end() {
                    self.possible_ends[end] = true;
                }
            }
            written += count;
            first_edge[state] = written as u32;
        }
        edges.truncate(written);
        edges.shrink_to_fit();
        edges.reverse();
        first_edge.iter_mut().for_each(|from_the_end| *from_the_end = written as u32 - *from_the_end);
        *old_first = first_edge;
        Ok(())
    }

    /// The states of each component; those nearest to the ends come first.
    pub fn components(&self) -> impl DoubleEndedIterator<Item = Range<usize>> + ExactSizeIterator + '_ {
        self.bounds.windows(2).map(|bounds| bounds[0] as usize..bounds[1] as usize)
    }
}

impl Deref for OrderedChain {
    type Target = Chain;

    fn deref(&self) -> &Chain {
        &self.chain
    }
}
