//! The support of a first-passage time: the totals of a reward with which play can finish,
//! from the graph of a chain and none of its chances.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use super::ordered::OrderedChain;
use super::{Reward, Target};
use crate::budget::{Budget, Stop};
use crate::solve::analysis::Support;
use crate::solve::{Error, Limit};

/// Each edge of `state` after which play can still finish, with its count.
fn onward(chain: &OrderedChain, state: usize, reward: Reward) -> impl Iterator<Item = (Target, u64)> {
    let edges = chain.edges_of(state).iter().filter(|edge| edge.to != Target::ENDLESS);
    edges.map(move |edge| (edge.to, chain.transition(*edge).count(reward).into()))
}

/// `None` if play cannot finish.
pub(super) fn support(
    chain: &OrderedChain,
    reward: Reward,
    budget: &Budget,
) -> Result<Option<Support>, Stop> {
    let Some(least) = least(chain, reward, budget)? else { return Ok(None) };
    Ok(Some(Support { least, greatest: greatest(chain, reward, budget)? }))
}

/// By Dijkstra's method.
fn least(chain: &OrderedChain, reward: Reward, budget: &Budget) -> Result<Option<u64>, Stop> {
    let mut nearest = budget.filled(u64::MAX, chain.states())?;
    let mut queue = BinaryHeap::from([Reverse((0, Target::to_state(chain.start)))]);
    let mut steps = 0;
    while let Some(Reverse((count, at))) = queue.pop() {
        let Some(state) = at.state() else { return Ok(Some(count)) };
        steps += 1;
        budget.check_at(steps)?;
        if count > nearest[state] {
            continue;
        }
        for (to, more) in onward(chain, state, reward) {
            if let Some(next) = to.state() {
                if count + more >= nearest[next] {
                    continue;
                }
                nearest[next] = count + more;
            }
            queue.push(Reverse((count + more, to)));
        }
    }
    Ok(None)
}

/// The longest path. There is none exactly if an edge within a component earns something.
fn greatest(chain: &OrderedChain, reward: Reward, budget: &Budget) -> Result<Option<u64>, Stop> {
    let mut longest = budget.filled(0, chain.states())?;
    for members in chain.components() {
        let mut most = 0;
        for state in members.clone() {
            budget.check_at(state)?;
            for (to, count) in onward(chain, state, reward) {
                match to.state() {
                    Some(next) if members.contains(&next) && count > 0 => return Ok(None),
                    next => most = most.max(count + next.map_or(0, |next| longest[next])),
                }
            }
        }
        longest[members].fill(most);
    }
    Ok(Some(longest[chain.start]))
}

/// Counts from the first of a pair to the second.
type Runs = Vec<(u64, u64)>;

/// Ascending. There must be a greatest, so that all states of a component are reached with the same counts.
pub(super) fn possible(chain: &OrderedChain, reward: Reward, budget: &Budget) -> Result<Vec<u64>, Error> {
    let mut arriving: HashMap<usize, Runs> = HashMap::from_iter([(chain.start, vec![(0, 0)])]);
    let mut finishing = Runs::new();
    for members in chain.components().rev() {
        let mut runs: Runs = members.clone().filter_map(|state| arriving.remove(&state)).flatten().collect();
        join(&mut runs);
        for state in members.clone() {
            budget.check_at(if runs.len() > 64 { usize::MAX } else { state })?;
            for (to, count) in onward(chain, state, reward) {
                let later = match to.state() {
                    Some(next) if members.contains(&next) => continue,
                    Some(next) => arriving.entry(next).or_default(),
                    None => &mut finishing,
                };
                if later.capacity() - later.len() < runs.len() {
                    join(later);
                    budget.grow(later, runs.len() + later.len())?;
                }
                later.extend(runs.iter().map(|(first, last)| (first + count, last + count)));
            }
        }
    }
    join(&mut finishing);
    if finishing.iter().map(|(first, last)| (last - first + 1) as usize).sum::<usize>() > crate::limits::SIZE
    {
        return Err(Limit::Support.into());
    }
    Ok(finishing.into_iter().flat_map(|(first, last)| first..=last).collect())
}

/// Sorts the runs, and makes one of those that touch.
fn join(runs: &mut Runs) {
    runs.sort();
    runs.dedup_by(|next, kept| {
        let touches = next.0 <= kept.1 + 1;
        if touches {
            kept.1 = kept.1.max(next.1);
        }
        touches
    });
}
