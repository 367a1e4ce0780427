//! Which events of a model can happen, and how often. The model adds 1 to a tally of its own for each.

use std::sync::Arc;

use super::analysis::Precision;
use super::builder::StateSpace;
use super::chain::ordered::{Cut, OrderedChain};
use super::chain::{Reward, Transition};
use super::{Actions, Error, Model, Policy, Strategy};
use crate::budget::Budget;
use crate::number::Number;

pub(crate) struct Frequency {
    /// By any actions.
    pub is_reachable: bool,
    /// How often it is expected to happen under the policy, which may be infinitely often.
    pub times: Number,
}

/// For each event, `is_possible` is false if that is known never to happen.
pub(crate) fn frequencies(
    model: &dyn Model,
    policy: &Policy,
    is_possible: &[bool],
    precision: Precision,
    budget: &Budget,
) -> Result<Vec<Frequency>, Error> {
    let (chain, events) = (StateSpace::induced(model, policy, false, budget)?.0.chain, is_possible.len());
    let mut is_taken = budget.filled(false, chain.transitions.len())?;
    chain.edges.iter().for_each(|edge| is_taken[edge.transition as usize] = true);
    let mut reached = events_of(&chain.transitions, &is_taken, events);

    // Play that comes to a recurrent state takes each of its edges infinitely often.
    let transient = Arc::new(OrderedChain::new(chain.clone(), Cut::Recurrent, budget)?);
    let mut is_recurrent = budget.filled(true, chain.states())?;
    transient.former.iter().for_each(|state| is_recurrent[*state as usize] = transient.start_is_cut);
    is_taken.fill(false);
    for state in (0..chain.states()).filter(|state| is_recurrent[*state]) {
        chain.edges_of(state).iter().for_each(|edge| is_taken[edge.transition as usize] = true);
    }
    let recurs = events_of(&chain.transitions, &is_taken, events);
    drop(chain);
    let totals = match transient.start_is_cut {
        true => vec![precision.zero(); events],
        false => precision.equations(transient).totals(events, budget)?,
    };

    let takes_every_action = model.strategies().iter().all(|strategy| *strategy == Strategy::Random);
    if model.has_choices() && !takes_every_action && model.start().1.is_none() {
        search(model, is_possible, &mut reached, budget)?;
    }
    let frequency = |(event, total)| Frequency {
        is_reachable: reached[event],
        times: if recurs[event] { Number::INFINITY } else { total },
    };
    Ok(totals.into_iter().enumerate().map(frequency).collect())
}

/// For each event, whether it happens on a transition that `is_taken`.
fn events_of(transitions: &[Transition], is_taken: &[bool], events: usize) -> Vec<bool> {
    let mut happens = vec![false; events];
    let taken = transitions.iter().zip(is_taken).filter(|(_, is_taken)| **is_taken);
    taken.for_each(|(transition, _)| note(transition, &mut happens));
    happens
}

fn note(transition: &Transition, happens: &mut [bool]) {
    for (event, happens) in happens.iter_mut().enumerate() {
        *happens |= !transition.rewards.of(Reward::tally(event)).is_zero();
    }
}

/// Tries every action, breadth first, until all that is possible has been `reached`. So it often ends even where
/// the strategies keep an infinite game finite.
fn search(
    model: &dyn Model,
    is_possible: &[bool],
    reached: &mut [bool],
    budget: &Budget,
) -> Result<(), Error> {
    let (mut space, mut state, mut enabled) =
        (StateSpace::new(model, budget)?, model.start().0, Actions::new());
    let (mut next, mut noted) = (space.number_of(model, &state, budget)?, 0);
    while next < space.successors.states.len() && reached != is_possible {
        space.successors.states.read(next, &mut state);
        enabled.clear();
        model.actions(&state, &mut enabled)?;
        for action in &enabled {
            space.try_action(model, &state, *action, budget)?;
        }
        space.transitions()[noted..].iter().for_each(|transition| note(transition, reached));
        (next, noted) = (next + 1, space.transitions().len());
    }
    Ok(())
}
