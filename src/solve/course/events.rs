//! Which events of a model can happen, and how often. The model adds 1 to a tally of its own for each.

use std::sync::Arc;

use crate::budget::Budget;
use crate::number::Number;
use crate::solve::analysis::Precision;
use crate::solve::builder::StateSpace;
use crate::solve::builder::witness::search;
use crate::solve::chain::ordered::{Cut, OrderedChain};
use crate::solve::chain::{Earnings, Transition};
use crate::solve::{Error, Model, Policy, Strategy};

pub(crate) struct Frequency {
    /// By any actions.
    pub is_reachable: bool,
    /// How often it is expected to happen under the policy, which may be infinitely often.
    pub times: Number,
}

/// For each event, `is_possible` is false if it is known that no action but the setup makes it happen.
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
    let has_all = |reached: &[bool]| reached.iter().zip(is_possible).all(|(reached, can)| *reached || !can);
    if model.has_choices() && !takes_every_action && !has_all(&reached) {
        // The search stops as soon as it can, so it often ends even where the strategies keep an infinite game finite.
        search(model, usize::MAX, budget, |way| {
            note(way.earned, &mut reached);
            Ok(has_all(&reached))
        })?;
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
    let earnings = taken.filter_map(|(transition, _)| transition.rewards.tallies.as_deref());
    earnings.for_each(|earned| note(earned, &mut happens));
    happens
}

fn note(earned: &Earnings, happens: &mut [bool]) {
    for (event, happens) in happens.iter_mut().enumerate() {
        *happens |= !earned.of(event).is_zero();
    }
}
