//! Where play is, together with what it has earned of some tallies by then.

use std::sync::Arc;

use dashu_int::UBig;

use super::turn_chain::TurnChain;
use crate::budget::Budget;
use crate::phase;
use crate::solve::analysis::Precision;
use crate::solve::builder::{FinalStates, StateSpace, StateTable};
use crate::solve::chain::ordered::{Cut, OrderedChain};
use crate::solve::chain::{Chain, Edge, Reward, Target};
use crate::solve::tally::final_totals;
use crate::solve::transient::Walk;
use crate::solve::{Error, Limit, Model, Policy};

/// The states in which a game ends, each with its totals of `rewards`.
pub(crate) fn at_end(
    rewards: &[Reward],
    model: &dyn Model,
    policy: &Policy,
    precision: Precision,
    budget: &Budget,
) -> Result<FinalStates, Error> {
    if rewards.is_empty() {
        return FinalStates::of(model, policy, precision, budget);
    }
    let (explored, states) = StateSpace::induced(model, policy, true, budget)?;
    let totals =
        final_totals(&OrderedChain::new(explored.chain, Cut::Doomed, budget)?, rewards, precision, budget)?;
    let entries = totals.ends.into_iter().map(|total| (total.end - 1, total.earned, total.chance)).collect();
    let states = states.expect("the final states were kept");
    Ok(FinalStates::new(states, entries, totals.endless, totals.error))
}

/// The same after so many `turns`. Only the states that play can come to by then are listed.
pub(crate) fn after_turns(
    turns: &UBig,
    rewards: &[Reward],
    model: &dyn Model,
    policy: &Policy,
    precision: Precision,
    budget: &Budget,
) -> Result<FinalStates, Error> {
    let steps = turns + u8::from(model.is_before_setup(&model.start().0));
    let horizon = u64::try_from(&steps).ok();
    let walk = TurnChain::new(horizon, model, policy, budget)?;
    if rewards.is_empty() {
        return walk.after_steps(&steps, precision, budget);
    }
    let unrolled =
        unrolled(&walk, horizon.and_then(|steps| steps.try_into().ok()).unwrap_or(i64::MAX), budget)?;
    let totals =
        final_totals(&OrderedChain::new(unrolled, Cut::Doomed, budget)?, rewards, precision, budget)?;
    let entries = totals.ends.into_iter().map(|total| (total.end - 1, total.earned, total.chance));
    let endless = totals.endless.map(|chance| (walk.endless(), Arc::default(), chance));
    walk.listed(entries.chain(endless), totals.error, budget)
}

/// The product of `walk` with a count of its steps. It ends after so many `steps`, or sooner if nothing can change
/// any more, and then in end `s + 1` for state `s`.
fn unrolled(walk: &TurnChain, steps: i64, budget: &Budget) -> Result<Chain, Error> {
    let first = &walk.chain;
    let is_settled = |state: usize| {
        let earns_nothing = |edge: &Edge| first.transition(*edge).rewards.tallies.is_none();
        walk.is_absorbing(state) && first.edges_of(state).iter().all(earns_nothing)
    };
    let (transitions, ends) =
        (first.transitions.iter().cloned().chain([first.certain(0)]).collect(), first.states() + 1);
    let mut chain = Chain { start: 0, first_edge: vec![0], edges: vec![], transitions, ends };
    let (mut states, mut pair) = (StateTable::new(2), [first.start as i64, 0]);
    states.insert(&pair, budget)?;
    while chain.states() < states.len() {
        if chain.states().is_multiple_of(1024) {
            budget.progress(phase::TOTALS, chain.states() as u64, None)?;
        }
        states.read(chain.states(), &mut pair);
        let (state, done) = (pair[0] as usize, pair[1]);
        budget.grow(&mut chain.edges, first.edges_of(state).len())?;
        if done == steps || is_settled(state) {
            let to = if state == walk.endless() { Target::ENDLESS } else { Target::to_end(state + 1) };
            chain.edges.push(Edge { to, transition: first.transitions.len() as u32 });
        } else {
            for edge in first.edges_of(state) {
                let to = edge.to.state().expect("the chain has no ends") as i64;
                let done = done + i64::from(first.transition(*edge).count(Reward::TURNS));
                chain.edges.push(Edge { to: Target::to_state(states.insert(&[to, done], budget)?), ..*edge });
            }
        }
        if chain.edges.len() >= Target::MOST {
            return Err(Limit::Turns.into());
        }
        budget.grow(&mut chain.first_edge, 1)?;
        chain.first_edge.push(chain.edges.len() as u32);
    }
    Ok(chain)
}
