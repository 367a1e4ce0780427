//! The values and the best action of any state, from its graph and the values of the stored states.

use smallvec::SmallVec;

use super::Layered;
use super::bounded::{Bounded, ROUNDING};
use super::expander::Expander;
use super::fold::{Folder, Valuation};
use super::graph::Extent;
use super::payoff::{Aim, Combination};
use super::rows::Rows;
use crate::budget::Budget;
use crate::platform::of_this_thread;
use crate::solve::builder::StateTable;
use crate::solve::{Actions, Error, MOVER, Structure};

/// The choices that a thread remembers, at some 30 bytes each.
const MOST_CHOICES: usize = 1 << 20;

pub(super) struct Lookahead {
    pub expander: Expander,
    folder: Folder,
    /// The latest states that were decided, and which of its actions is best in each.
    decided: Option<StateTable>,
    choices: Vec<u32>,
}

impl Lookahead {
    pub fn new(aim: &Aim) -> Self {
        let expander = Expander::for_play([aim.payoff.earned, None]);
        Self { expander, folder: Folder::default(), decided: None, choices: vec![] }
    }
}

impl Layered {
    /// Which of the enabled actions is best in a state that follows from a solved one.
    pub fn choice_in(&self, state: &[i64], model: &dyn Structure, budget: &Budget) -> Result<usize, Error> {
        let Lookahead { expander, folder, decided, choices } = &mut *of_this_thread(&self.lookaheads);
        let (plan, mut turned) = (&self.space.plan, SmallVec::<[i64; 32]>::from_slice(state));
        plan.turn(state, &mut turned);
        if let Some(known) = decided.as_ref().and_then(|decided| decided.find(&turned)) {
            return Ok(choices[known] as usize);
        }
        let mut table = decided
            .take()
            .filter(|it| it.len() < MOST_CHOICES)
            .unwrap_or_else(|| StateTable::new(state.len()));
        choices.truncate(table.len());
        // Rounding depends on the graph, so each state has one that decides it: its own if it is stored, or else that
        // of the stored state that play has come from, which is likely to be at hand.
        let (mut at_rest, mut node_state) = (turned.to_vec(), vec![]);
        plan.put_to_rest(&mut at_rest);
        let is_stored = |state: &[i64]| self.space.states.find(state).is_some();
        let stored = [&turned[..], &at_rest[..]].into_iter().find(|state| is_stored(state));
        for (root, is_root_stored) in
            stored.map(|root| (root, true)).into_iter().chain([(&turned[..], false)])
        {
            let extent =
                Extent { has_inner_nodes: !is_root_stored || plan.is_at_rest(root), tries_all: false };
            let graph = expander.graph(root, extent, plan, model, budget)?;
            folder.choose(graph, root, self.aim.valuation(root[MOVER], &self.best), &self.space, model)?;
            // Where a cycle is cut depends on the root.
            let nodes = graph.nodes.iter().enumerate().take(if graph.is_cut && !is_root_stored {
                1
            } else {
                usize::MAX
            });
            for (index, _) in nodes.filter(|(index, node)| node.actions.len() > 1 || *index == 0) {
                graph.read_node(index, root, plan, &mut node_state);
                if (index == 0 || !is_stored(&node_state))
                    && table.insert(&node_state, budget)? == choices.len()
                {
                    choices.push(folder.choices[index]);
                }
            }
            if let Some(known) = table.find(&turned) {
                *decided = Some(table);
                return Ok(choices[known] as usize);
            }
        }
        unreachable!("a state is the root of its own graph")
    }

    /// The value of `wanted` in a covered `state`, or with `tries_all` after each of its actions.
    /// `None` if it is out of reach.
    pub(super) fn values(
        &mut self,
        wanted: &Combination,
        state: &[i64],
        tries_all: bool,
        model: &dyn Structure,
        budget: &Budget,
    ) -> Result<Option<Vec<Bounded>>, Error> {
        let (mut root, mut sums) = (state.to_vec(), vec![]);
        let is_turned = self.space.plan.turn(state, &mut root);
        let extent = Extent { has_inner_nodes: true, tries_all };
        for (weight, payoff) in &wanted.parts {
            if !self.evaluate(payoff, model, budget)? {
                return Ok(None);
            }
            let (Self { space, aim, best, .. }, follows) = (&*self, *payoff != self.aim.payoff);
            let Lookahead { expander, folder, .. } = &mut *of_this_thread(&self.lookaheads);
            let mut other = (follows && payoff.earned.is_some())
                .then(|| Expander::new([aim.payoff.earned, payoff.earned]));
            let graph =
                other.as_mut().unwrap_or(expander).graph(&root, extent, &space.plan, model, budget)?;
            let mut of = aim.valuation(root[MOVER], best);
            if follows {
                folder.choose(graph, &root, of, space, model)?;
                of = Valuation { payoff, entries: self.entries(payoff), sign: 1.0, follows: true };
            }
            folder.load(graph, &root, of, space, model)?;
            let whole = folder.fold(graph, of, &mut Rows::default()).expect("all its leaves are solved");
            let each =
                folder.actions.iter().map(|action| Bounded { value: of.sign * action.value, ..*action });
            let found: Vec<Bounded> = if tries_all { each.collect() } else { vec![whole] };
            let weight = if is_turned && payoff.is_odd { -weight } else { *weight };
            sums.resize(found.len(), Bounded { value: wanted.constant, error: 0.0 });
            for (sum, Bounded { value, error }) in sums.iter_mut().zip(found) {
                sum.error +=
                    weight.abs() * error + 2.0 * ROUNDING * (sum.value.abs() + (weight * value).abs());
                sum.value += weight * value;
            }
        }
        if sums.is_empty() {
            let mut enabled = Actions::new();
            model.actions(state, &mut enabled)?;
            sums.resize(
                if tries_all { enabled.len() } else { 1 },
                Bounded { value: wanted.constant, error: 0.0 },
            );
        }
        Ok(Some(sums))
    }
}
