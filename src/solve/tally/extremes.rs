//! The least and the greatest total of a reward of either sign, by the method of Bellman and Ford.

use std::collections::VecDeque;
use std::ops::Range;

use dashu_base::Sign;

use crate::budget::Budget;
use crate::solve::Error;
use crate::solve::chain::ordered::OrderedChain;
use crate::solve::chain::{Amount, Reward, Target};

/// Marks a state whose longest path enters its component there.
const FROM_OUTSIDE: u32 = u32::MAX;

/// The greatest total with which play can finish, or for the negative sign the least. `None` if a cycle takes it
/// beyond any bound. Play must be able to finish.
pub(super) fn extreme(
    chain: &OrderedChain,
    reward: Reward,
    sign: Sign,
    budget: &Budget,
) -> Result<Option<Amount>, Error> {
    let lengths: Vec<Amount> = chain.amounts(reward).map(|amount| amount.times(sign)).collect();
    // For each state, the longest path to it so far, and the state before it on that path.
    let mut longest: Vec<Option<Amount>> = budget.filled(None, chain.states())?;
    let (mut before, mut is_queued) =
        (budget.filled(FROM_OUTSIDE, chain.states())?, budget.filled(false, chain.states())?);
    let (mut to_an_end, mut queue, mut work) = (None, VecDeque::new(), 0);
    longest[chain.start] = Some(Amount::ZERO);
    for members in chain.components().rev() {
        queue.extend(members.clone().rev().filter(|state| longest[*state].is_some()));
        queue.iter().for_each(|state| is_queued[*state] = true);
        let mut until_check = members.len();
        while let Some(state) = queue.pop_front() {
            work += 1;
            budget.check_at(work)?;
            is_queued[state] = false;
            let so_far = longest[state].clone().expect("only a state with a path is queued");
            for edge in chain.edges_of(state).iter().filter(|edge| edge.to != Target::ENDLESS) {
                let length = Some(so_far.plus(&lengths[edge.transition as usize])?);
                let known = edge.to.state().map_or(&mut to_an_end, |to| &mut longest[to]);
                if length <= *known {
                    continue;
                }
                *known = length;
                if let Some(to) = edge.to.state().filter(|to| members.contains(to)) {
                    before[to] = state as u32;
                    queue.extend((!std::mem::replace(&mut is_queued[to], true)).then_some(to));
                }
            }
            until_check -= 1;
            if until_check == 0 && !queue.is_empty() {
                if has_cycle(&before, members.clone()) {
                    return Ok(None);
                }
                until_check = members.len();
            }
        }
    }
    Ok(to_an_end.map(|length| length.times(sign)))
}

/// Whether going back from one of `members` leads round in a circle. Only a cycle of positive length makes that so.
fn has_cycle(before: &[u32], members: Range<usize>) -> bool {
    let mut reached_from = vec![None; members.len()];
    members.clone().any(|first| {
        let mut state = first;
        while members.contains(&state) {
            match reached_from[state - members.start] {
                Some(earlier) => return earlier == first,
                None => reached_from[state - members.start] = Some(first),
            }
            state = before[state] as usize;
        }
        false
    })
}
