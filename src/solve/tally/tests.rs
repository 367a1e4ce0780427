//! Holds the moments, the extremes and the chances of a tally to each other, and to following every path.

use std::collections::BTreeSet;

use dashu_ratio::RBig;
use proptest::prelude::*;

use super::*;
use crate::solve::builder::Explored;
use crate::solve::chain::{Chain, Target, samples};
use crate::solve::{ChainAnalysis, Ending};

const START: i64 = -7;

fn total_of(chain: &Chain, precision: Precision) -> TallyTotal {
    let (chain, endings) = (chain.clone(), [None, Some(Ending::Won(0)), Some(Ending::Nobody)]);
    let explore = move |_: &Budget| Ok(Explored { chain: chain.clone(), endings: endings.into() });
    TallyTotal::new(
        Arc::new(ChainAnalysis::new(explore, precision)),
        precision,
        Reward::tally(0),
        START.into(),
    )
}

/// The totals with which play can finish within so many `steps`.
fn reached(chain: &Chain, steps: usize) -> BTreeSet<Amount> {
    let (mut now, mut totals) = (BTreeSet::from([(chain.start, Amount::from(START))]), BTreeSet::new());
    for _ in 0..steps {
        for (state, total) in std::mem::take(&mut now) {
            for edge in chain.edges_of(state).iter().filter(|edge| edge.to != Target::ENDLESS) {
                let total = total.plus(&chain.transition(*edge).rewards.of(Reward::tally(0))).unwrap();
                match edge.to.state() {
                    Some(to) => now.insert((to, total)),
                    None => totals.insert(total),
                };
            }
        }
    }
    totals
}

/// The mean and the variance of finished play.
fn moments(chances: &TotalChances) -> [RBig; 2] {
    let sum = |power| {
        let term =
            |(total, chance): &(Amount, Number)| total.to_ratio().pow(power) * &*chance.to_ratio().unwrap();
        chances.totals.iter().map(term).fold(RBig::ZERO, |sum, term| sum + term)
    };
    let mean = sum(1) / sum(0);
    [mean.clone(), sum(2) / sum(0) - mean.sqr()]
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn extremes_are_those_of_all_paths(chain in samples::chains(5)) {
        let (total, budget) = (total_of(&chain, Precision::Floating), &Budget::default());
        // A path without a cycle has at most 5 steps, and after 45 a cycle that gains has shown.
        let (short, long) = (reached(&chain, 5), reached(&chain, 45));
        prop_assert_eq!(total.can_finish(budget).unwrap(), !short.is_empty());
        for (sign, short, long) in [(Sign::Negative, short.first(), long.first()), (Sign::Positive, short.last(), long.last())] {
            if short.is_some() {
                prop_assert_eq!(total.extreme(sign, budget).unwrap(), short.filter(|_| short == long).cloned());
            }
        }
    }

    #[test]
    fn chances_have_the_moments_of_the_reward(chain in samples::chains(3)) {
        let (exact, budget) = (total_of(&chain, Precision::Exact), &Budget::default());
        if exact.can_finish(budget).unwrap() {
            let truths = [exact.mean(budget), exact.variance(budget)].map(|it| it.unwrap().to_ratio().unwrap().into_owned());
            let (is_short, is_bounded) = (exact.analysis.mean(Reward::ROLLS, budget).unwrap().to_f64() < 3.0, exact.all_chances(budget).unwrap());
            if let Some(chances) = is_bounded {
                prop_assert_eq!(moments(&chances), truths);
            } else if is_short && exact.direction(budget).unwrap().is_some() {
                let likely = moments(&total_of(&chain, Precision::Floating).likely_chances(budget).unwrap());
                for (found, truth) in likely.into_iter().zip(truths) {
                    prop_assert!((found - truth).to_f64().value().abs() < 1e-6);
                }
            }
        }
    }
}
