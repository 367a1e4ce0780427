//! A game with nothing left to choose, as a Markov chain, and what its graph alone tells.

pub(crate) mod components;
mod counts;
pub(super) mod model;
#[cfg(test)]
pub(crate) mod samples;
pub(crate) mod settle;
mod transitions;

use dashu_ratio::RBig;
pub(crate) use transitions::Transitions;

use crate::budget::{Budget, Stop};

/// What is counted as play goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counter {
    Rolls,
    Turns,
}

impl Counter {
    pub fn name(self) -> &'static str {
        match self {
            Self::Rolls => "rolls",
            Self::Turns => "turns",
        }
    }
}

/// Where an edge leads: to a state, or out of the game by one of its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Target(u32);

impl Target {
    const END: u32 = 1 << 31;

    /// States and ends are each numbered below this.
    pub const MOST: usize = Self::END as usize;

    /// End 0 of every chain, which stands for play that never ends.
    pub const ENDLESS: Self = Self(Self::END);

    #[inline]
    pub fn to_state(state: usize) -> Self {
        Self(state as u32)
    }

    #[inline]
    pub fn to_end(end: usize) -> Self {
        Self(end as u32 | Self::END)
    }

    #[inline]
    pub fn state(self) -> Option<usize> {
        (self.0 < Self::END).then_some(self.0 as usize)
    }

    #[inline]
    pub fn end(self) -> Option<usize> {
        self.0.checked_sub(Self::END).map(|end| end as usize)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edge {
    pub to: Target,
    /// An index into the table of transitions, which is short: most edges are alike but for their target.
    pub transition: u32,
}

/// The chance of an edge, and what it adds to each counter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Transition {
    /// Above 0.
    pub chance: RBig,
    pub rolls: u32,
    /// 1 if the move ends a turn or the game, and else 0.
    pub turns: u32,
}

impl Transition {
    #[inline]
    pub fn count(&self, counter: Counter) -> u32 {
        match counter {
            Counter::Rolls => self.rolls,
            Counter::Turns => self.turns,
        }
    }
}

/// The chances of each state's edges add up to exactly 1. Edges may repeat a target or lead back to their own state.
#[derive(Clone, Debug)]
pub(crate) struct Chain {
    pub start: usize,
    /// The edges of state `s` are `first_edge[s]..first_edge[s + 1]`.
    pub first_edge: Vec<u32>,
    pub edges: Vec<Edge>,
    pub transitions: Vec<Transition>,
    /// How many ends there are, the endless one included.
    pub ends: usize,
}

impl Chain {
    pub fn states(&self) -> usize {
        self.first_edge.len() - 1
    }

    #[inline]
    pub fn edges_of(&self, state: usize) -> &[Edge] {
        &self.edges[self.first_edge[state] as usize..self.first_edge[state + 1] as usize]
    }

    #[inline]
    pub fn transition(&self, edge: Edge) -> &Transition {
        &self.transitions[edge.transition as usize]
    }

    /// Adds a new start, which leads evenly to each of `targets` by a move of `count` rolls and turns.
    pub fn start_evenly_among(
        &mut self,
        targets: impl Iterator<Item = Target>,
        count: u32,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (first, transition) = (self.edges.len(), self.transitions.len() as u32);
        budget.grow(&mut self.edges, targets.size_hint().0)?;
        self.edges.extend(targets.map(|to| Edge { to, transition }));
        let chance = RBig::ONE / RBig::from(self.edges.len() - first);
        self.transitions.push(Transition { chance, rolls: count, turns: count });
        self.start = self.states();
        self.first_edge.push(self.edges.len() as u32);
        Ok(())
    }
}
