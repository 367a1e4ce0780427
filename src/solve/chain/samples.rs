//! Random small chains for property tests, with edges that count nothing or much, and play that may not end.

use dashu_ratio::RBig;
use proptest::collection::vec;
use proptest::prelude::*;

use super::{Amount, Chain, Earnings, Edge, Reward, Rewards, Target, Transition};
use crate::number::Number;

/// One edge of a row: where it leads, its weight, its rolls and its turns.
pub(crate) type WeightedEdge = (Target, u64, u32, u32);

/// Those that `rewards` gives.
pub(crate) fn all_rewards() -> [Reward; 4] {
    [Reward::ROLLS, Reward::TURNS, Reward::tally(0), Reward::tally(1)]
}

/// The counts, and two tallies of either sign that follow from them: one in thirds, and one in thousands.
pub(crate) fn rewards(rolls: u32, turns: u32) -> Rewards {
    let (mut earned, [rolled, turned]) = (Earnings::default(), [rolls, turns].map(RBig::from));
    let amounts =
        [&rolled - RBig::from(4) * &turned / RBig::from(3), (RBig::ONE - rolled) * RBig::from(1000)];
    for (tally, amount) in amounts.into_iter().enumerate() {
        earned.add(tally, &Amount::new(&Number::exact(amount).unwrap()).unwrap()).unwrap();
    }
    Rewards { counts: [rolls, turns], tallies: (!earned.is_nothing()).then(|| earned.into()) }
}

/// Starts in state 0, and has two ends besides the endless one.
pub(crate) fn chain_of(rows: &[Vec<WeightedEdge>]) -> Chain {
    let mut chain = Chain { start: 0, first_edge: vec![0], edges: vec![], transitions: vec![], ends: 3 };
    for row in rows {
        let total: u64 = row.iter().map(|(_, weight, ..)| weight).sum();
        for &(to, weight, rolls, turns) in row {
            chain.edges.push(Edge { to, transition: chain.transitions.len() as u32 });
            chain.transitions.push(Transition {
                chance: RBig::from(weight) / RBig::from(total),
                rewards: rewards(rolls, turns),
            });
        }
        chain.first_edge.push(chain.edges.len() as u32);
    }
    chain
}

pub(crate) fn chains(most_states: usize) -> impl Strategy<Value = Chain> {
    (1..=most_states, prop::bool::weighted(0.3)).prop_flat_map(|(states, forwards)| {
        let row = |state: usize| {
            let onward = (if forwards { state + 1 } else { 0 })..states + 2;
            let target = onward.prop_map(move |to| {
                if to < states { Target::to_state(to) } else { Target::to_end(to + 1 - states) }
            });
            vec((target, 1u64..5, prop::sample::select(vec![0, 1, 1, 1, 3]), 0u32..2), 1..4)
        };
        (0..states).map(row).collect::<Vec<_>>().prop_map(|rows| chain_of(&rows))
    })
}
