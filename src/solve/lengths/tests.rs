//! Holds transient analysis and the searches of the graph to equations, which share no code with them.

use std::sync::Arc;

use proptest::prelude::*;

use super::Lengths;
use crate::budget::Budget;
use crate::number::Number;
use crate::solve::analysis::{Analysis, Precision};
use crate::solve::builder::Explored;
use crate::solve::chain::ordered::{Cut, OrderedChain};
use crate::solve::chain::samples::{chain_of, chains};
use crate::solve::chain::{Chain, Edge, Reward, Target};
use crate::solve::linear::exact;
use crate::solve::{ChainAnalysis, Ending};

fn analysis(chain: &Chain, precision: Precision) -> Arc<dyn Analysis> {
    let (chain, endings) = (chain.clone(), [None, Some(Ending::Won(0)), Some(Ending::Won(1))]);
    Arc::new(ChainAnalysis::new(
        move |_| Ok(Explored { chain: chain.clone(), endings: endings.into() }),
        precision,
    ))
}

/// The chance of each count below `counts`, from a chain that keeps the count in its states and has an end for each.
fn by_equations(chain: &Chain, reward: Reward, counts: usize) -> Vec<Number> {
    let (mut first_edge, mut edges, budget) = (vec![0], vec![], Budget::default());
    for (count, state) in (0..counts).flat_map(|count| (0..chain.states()).map(move |state| (count, state))) {
        edges.extend(chain.edges_of(state).iter().map(|edge| {
            let count = count + chain.transition(*edge).count(reward) as usize;
            let to = match edge.to.state() {
                _ if count >= counts => Target::ENDLESS,
                Some(to) => Target::to_state(count * chain.states() + to),
                None => Target::to_end(count + 1),
            };
            Edge { to, ..*edge }
        }));
        first_edge.push(edges.len() as u32);
    }
    let counting = Chain { first_edge, edges, ends: counts + 1, ..chain.clone() };
    let settled = OrderedChain::new(counting, Cut::Doomed, &budget).unwrap();
    exact::equations(Arc::new(settled)).end_chances(&budget).unwrap().split_off(1)
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn each_count_has_the_chance_that_equations_give(chain in chains(6), by_turns: bool) {
        let (reward, budget) = (if by_turns { Reward::TURNS } else { Reward::ROLLS }, &Budget::default());
        let [exact, floating] = [Precision::Exact, Precision::Floating]
            .map(|precision| Lengths::new(analysis(&chain, precision), reward, precision));
        // No path without a counting cycle is longer.
        let (truth, mut left) = (by_equations(&chain, reward, 19), Number::ONE);
        for (count, chance) in truth.iter().enumerate() {
            let bound = Number::from(count as u64);
            prop_assert!(exact.chance(&bound, budget).unwrap().total_cmp(chance).is_eq());
            prop_assert!(exact.at_least(&bound, budget).unwrap().total_cmp(&left).is_eq());
            for (float, fraction) in [(floating.chance(&bound, budget), chance), (floating.at_least(&bound, budget), &left)] {
                prop_assert!((float.unwrap().to_f64() - fraction.to_f64()).abs() <= 1e-11 * fraction.to_f64());
            }
            left = left.subtract(chance).unwrap();
        }
        let possible: Vec<i64> = (0..).zip(&truth).filter(|(_, chance)| !chance.is_zero()).map(|(count, _)| count).collect();
        prop_assert_eq!(floating.min(budget).unwrap().to_i64_saturating(), possible.first().copied());
        let beyond = left.total_cmp(&exact.endless(budget).unwrap()).is_gt();
        let outcomes = floating.outcomes(budget).unwrap().map(|list| list.iter().filter_map(Number::to_i64_saturating).collect());
        prop_assert_eq!(outcomes, (!beyond).then_some(possible));

        let within: f64 = truth.iter().map(Number::to_f64).sum();
        prop_assert!(floating.analysis.most_finishing_within(reward, 18, budget).unwrap() >= within - 1e-12);
    }
}

/// Two rooms that never meet, one of sixths and one of tenths, whose floats err in opposite directions.
#[test]
fn rounding_does_not_add_up_over_a_million_steps() {
    const RARE: u64 = 60_000_000;
    const STEPS: u64 = 1_000_000;
    let room = |first: usize, size: usize| {
        let moves =
            (first..first + size).map(|to| (Target::to_state(to), (RARE - 1) * 30 / size as u64, 1, 1));
        vec![moves.chain([(Target::to_end(1), 30, 1, 1)]).collect(); size]
    };
    let door = vec![vec![(Target::to_state(1), 1, 0, 0), (Target::to_state(7), 1, 0, 0)]];
    let chain = chain_of(&[door, room(1, 6), room(7, 10)].concat());
    let lengths = Lengths::new(analysis(&chain, Precision::Floating), Reward::ROLLS, Precision::Floating);
    let tail = lengths.at_least(&Number::from(STEPS + 1), &Budget::default()).unwrap().to_f64();
    let truth = (STEPS as f64 * (-1.0 / RARE as f64).ln_1p()).exp();
    assert!((tail - truth).abs() < 1e-12, "{tail} against {truth}");
}

/// Once play is past the first roll, each roll ends it half the time, and 2^-30 is the first power below 1e-9.
#[test]
fn lengths_are_listed_as_far_however_rarely_play_finishes() {
    let first = vec![(Target::to_state(1), 1, 1, 1), (Target::ENDLESS, 99, 1, 1)];
    let later = vec![(Target::to_state(1), 1, 1, 1), (Target::to_end(1), 1, 1, 1)];
    let analysis = analysis(&chain_of(&[first, later]), Precision::Floating);
    let listing =
        Lengths::new(analysis, Reward::ROLLS, Precision::Floating).table(&Budget::default()).unwrap();
    assert_eq!(listing.tail.unwrap().0, 32);
}
