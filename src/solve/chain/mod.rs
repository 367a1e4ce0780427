//! A game with nothing left to choose, as a Markov chain, and what its graph alone tells.

pub(super) mod analysis;
pub(crate) mod components;
pub(crate) mod ordered;
mod rewards;
#[cfg(test)]
pub(crate) mod samples;
mod support;
mod transitions;

use dashu_ratio::RBig;
pub(crate) use rewards::{Amount, Earnings, Reward, Rewards};
pub(crate) use transitions::Transitions;

use crate::budget::{Budget, Stop};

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
    pub rewards: Rewards,
}

impl Transition {
    /// The amount of one of `Reward::COUNTS`.
    #[inline]
    pub fn count(&self, reward: Reward) -> u32 {
        self.rewards.counts[reward.index()]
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

    /// What each transition earns of `reward`.
    pub fn amounts(&self, reward: Reward) -> impl ExactSizeIterator<Item = Amount> + Clone {
        self.transitions.iter().map(move |transition| transition.rewards.of(reward))
    }

    /// A transition of chance 1 that earns `amount` of each count.
    pub fn certain(&self, amount: u32) -> Transition {
        Transition { chance: RBig::ONE, rewards: [amount; 2].into() }
    }

    /// Adds a new start, which leads evenly to each of `targets` and earns so much of each `count`.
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
