//! The actions that are played in a state, and their summaries with chances and rewards in floating point.

use crate::budget::Budget;
use crate::solve::builder::OutcomeEnumerator;
use crate::solve::builder::summaries::{Summaries, Summary};
use crate::solve::chain::Reward;
use crate::solve::{Action, Actions, Bound, Error, Limit, MOVER, Places, Strategy, Structure};

/// The mean of a reward.
#[derive(Clone, Copy, Default)]
pub(super) struct Earned {
    pub mean: f64,
    /// That of its absolute value, which bounds the rounding.
    pub size: f64,
}

impl Earned {
    #[inline]
    pub fn add(&mut self, other: &Self) {
        (self.mean, self.size) = (self.mean + other.mean, self.size + other.size);
    }
}

#[derive(Clone, Copy)]
pub(super) struct Term {
    pub chance: f64,
    /// In a graph, the nodes are numbered first and the leaves after them.
    pub to: u32,
}

/// A transition's chance, and that times its amount of each of two rewards.
pub(super) struct Weight {
    pub chance: f64,
    pub earned: [Earned; 2],
}

/// What one thread has learnt of the actions of a model.
pub(super) struct KnownActions {
    rewards: [Option<Reward>; 2],
    summaries: Summaries,
    ways: OutcomeEnumerator,
    weights: Vec<Weight>,
}

impl KnownActions {
    pub fn new(rewards: [Option<Reward>; 2]) -> Self {
        Self { rewards, summaries: Summaries::default(), ways: OutcomeEnumerator::new(), weights: vec![] }
    }
}

pub(super) struct ActionSource<'a> {
    pub known: &'a mut KnownActions,
    pub model: &'a dyn Structure,
    pub budget: &'a Budget,
}

impl ActionSource<'_> {
    pub fn is_tracing(&self) -> bool {
        self.known.summaries.is_tracing()
    }

    pub fn credit(&mut self, ways: usize) {
        self.known.summaries.credit(ways);
    }

    /// Lists the enabled actions, or just the one that the mover's own strategy takes unless it `tries_all`.
    /// If it is traced, gives the box in which they are the same, as `Structure` does.
    #[inline]
    pub fn played(
        &mut self,
        state: &[i64],
        tries_all: bool,
        actions: &mut Actions,
        bounds: &mut Vec<Bound>,
    ) -> Result<Option<Places>, Error> {
        let model = self.model;
        let is_traced = self.is_tracing() && model.begin_trace();
        actions.clear();
        let listed = model.actions(state, actions).and_then(|()| {
            if actions.len() > 1 && !tries_all && model.strategies()[state[MOVER] as usize] == Strategy::Own {
                actions[0] = actions[model.own_choice(state, actions)?];
                actions.truncate(1);
            }
            Ok(())
        });
        let fixed = is_traced.then(|| model.end_trace(state, bounds));
        listed.map(|()| fixed)
    }

    /// With it come the weights of all transitions.
    #[inline]
    pub fn summary(&mut self, state: &[i64], action: Action) -> Result<(Summary<'_>, &[Weight]), Error> {
        let KnownActions { rewards, summaries, ways, weights } = &mut *self.known;
        let summary = summaries.of(self.model, state, action, ways, self.budget)?.ok_or(Limit::Outcomes)?;
        for transition in &ways.transitions.list[weights.len()..] {
            let chance = transition.chance.to_f64().value();
            let mean =
                |reward: Option<Reward>| reward.map_or(0.0, |it| chance * transition.rewards.of(it).to_f64());
            weights.push(Weight {
                chance,
                earned: rewards.map(mean).map(|mean| Earned { mean, size: mean.abs() }),
            });
        }
        Ok((summary, weights))
    }
}
