//! Holds simulation to the solver, and a batch kernel to the plain simulator, for the tests of each game.

use proptest::prelude::*;

use super::kernel::BatchKernel;
use super::{SampleCounts, Sampling, Stepwise};
use crate::budget::Budget;
use crate::solve::analysis::{Analysis, Precision};
use crate::solve::builder::explore;
use crate::solve::chain::Reward;
use crate::solve::{ChainAnalysis, Model, Policy};

/// With limits on both sides of the ends of words, and games enough to refill the lanes.
pub(crate) fn setups() -> impl Strategy<Value = Sampling> {
    (1u64..600, any::<u64>(), prop_oneof![0u64..70, Just(2000)]).prop_map(|(games, seed, limit)| Sampling {
        games,
        seed,
        limit,
        only_part: None,
    })
}

pub(super) fn counts_of(
    game: &(impl Model + Sync),
    kernel: Option<&dyn BatchKernel>,
    setup: Sampling,
    budget: &Budget,
) -> Result<SampleCounts, crate::solve::Error> {
    let policy = &Policy::default();
    super::run(&|| Stepwise::new(game, policy), kernel, None, setup, budget)
}

pub(crate) fn assert_same_as_plain(game: &(impl Model + Sync), kernel: &dyn BatchKernel, setup: Sampling) {
    let mut budget = Budget::default();
    let plain = counts_of(game, None, setup, &budget).unwrap();
    assert_eq!(plain.games(), setup.games);
    for threads in [1, 3] {
        budget.threads = threads;
        assert_eq!(counts_of(game, Some(kernel), setup, &budget).unwrap(), plain);
    }
}

/// Each winner and each length must come up about as often as its chance says, and never if that is 0.
pub(crate) fn assert_agrees_with_solver(game: impl Model + Send + Sync + 'static, seed: u64) {
    let (budget, setup) = (Budget::default(), Sampling { games: 3000, seed, limit: 150, only_part: None });
    let counts = counts_of(&game, None, setup, &budget).unwrap();
    let model = ChainAnalysis::new(move |budget| explore(&game, budget), Precision::Floating);
    // Up to `lost` of the chance lies in games that were cut off.
    let assert_near = |count: u64, chance: f64, lost: f64, what: &str| {
        let (games, count) = (setup.games as f64, count as f64);
        let noise = if chance > 0.0 { 5.0 * (games * chance).sqrt() + 3.0 } else { 0.0 };
        let range = games * (chance - lost) - noise..=games * chance + noise;
        assert!(range.contains(&count), "{what}: {count} is not in {range:?}");
    };
    let mut late = 0.0;
    for (reward, histogram) in [(Reward::ROLLS, &counts.rolls), (Reward::TURNS, &counts.turns)] {
        let (mut clock, lost) = (model.first_passage(reward, &budget).unwrap(), late);
        let (mut seen, mut so_far) = (histogram.iter().peekable(), (0, 0.0));
        for length in 0..=setup.limit {
            let tick = clock.step(&budget).unwrap();
            let count = seen.next_if(|(next, _)| *next == length).map_or(0, |(_, count)| count);
            so_far = (so_far.0 + count, so_far.1 + tick.finishing.to_f64());
            assert_near(count, tick.finishing.to_f64(), lost, &format!("{length} {reward:?}"));
            assert_near(so_far.0, so_far.1, lost, &format!("at most {length} {reward:?}"));
            if reward == Reward::ROLLS {
                late = tick.remaining.to_f64();
            }
        }
        assert_eq!(so_far.0 + counts.unfinished, setup.games);
    }
    let mut winners = 0;
    for (ending, chance) in model.endings(&budget).unwrap().into_iter().filter(|(end, _)| end.is_some()) {
        let count = counts.endings().find(|(seen, _)| Some(*seen) == ending).map_or(0, |(_, count)| count);
        assert_near(count, chance.to_f64(), late, &format!("{ending:?}"));
        winners += count;
    }
    assert_eq!(winners + counts.unfinished, setup.games);
}
