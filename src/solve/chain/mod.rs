//! A game with nothing left to choose, as a Markov chain, and what its graph alone tells.

pub(super) mod analysis;
pub(crate) mod components;
pub(crate) mod ordered;
#[cfg(test)]
pub(crate) mod samples;
mod support;
mod transitions;

use dashu_ratio::RBig;
use smallvec::{SmallVec, smallvec};
pub(crate) use transitions::Transitions;

use crate::budget::{Budget, Stop};

/// One of the quantities that transitions earn, as an index into their `rewards`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reward(pub u8);

impl Reward {
    pub const ROLLS: Self = Self(0);

    /// 1 for a move that ends a turn or the game, and else 0.
    pub const TURNS: Self = Self(1);

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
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

/// The chance of an edge, and what it earns.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Transition {
    /// Above 0.
    pub chance: RBig,
    /// Equally many in all transitions of a chain, and at least one.
    pub rewards: SmallVec<[u32; 2]>,
}

impl Transition {
    #[inline]
    pub fn reward(&self, reward: Reward) -> u32 {
        self.rewards[reward.index()]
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

    pub fn reward_count(&self) -> usize {
        self.transitions[0].rewards.len()
    }

    /// A table with a default entry for each reward.
    pub fn per_reward<T: Default>(&self) -> Vec<T> {
        (0..self.reward_count()).map(|_| T::default()).collect()
    }

    /// A transition of chance 1 that earns `amount` of each reward.
    pub fn certain(&self, amount: u32) -> Transition {
        Transition { chance: RBig::ONE, rewards: smallvec![amount; self.reward_count()] }
    }

    /// Adds a new start, which leads evenly to each of `targets` and earns `count` of each reward.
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
        self.transitions.push(Transition { chance, ..self.certain(count) });
        self.start = self.states();
        self.first_edge.push(self.edges.len() as u32);
        Ok(())
    }
}
