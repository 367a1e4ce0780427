//! Holds simulation to the solver, and a tuned loop to the plain simulator, for the tests of each game.

use proptest::prelude::*;

use super::lanes::Tuned;
use super::{Setup, run, simulate};
use crate::budget::Budget;
use crate::solve::analysis::{Analysis, Precision};
use crate::solve::chain::Reward;
use crate::solve::explore::explore;
use crate::solve::{ChainAnalysis, Game};

/// With limits on both sides of the ends of words, and games enough to refill the lanes.
pub(crate) fn setups() -> impl Strategy<Value = Setup> {
    (1u64..600, any::<u64>(), prop_oneof![0u64..70, Just(2000)]).prop_map(|(games, seed, limit)| Setup {
        games,
        seed,
        limit,
    })
}

pub(crate) fn assert_same_as_plain(game: &dyn Game, tuned: &dyn Tuned, setup: Setup) {
    let mut budget = Budget::default();
    let plain = run(game, None, setup, None, &budget).unwrap();
    assert_eq!(plain.games(), setup.games);
    for threads in [1, 3] {
        budget.threads = threads;
        assert_eq!(run(game, Some(tuned), setup, None, &budget).unwrap(), plain);
    }
}

/// Each winner and each length must come up about as often as its chance says, and never if that is 0.
pub(crate) fn assert_agrees_with_solver(game: impl Game + 'static, seed: u64) {
    let (budget, setup) = (Budget::default(), Setup { games: 3000, seed, limit: 150 });
    let tally = simulate(&game, setup, &budget).unwrap();
    let model = ChainAnalysis::new(move |budget| Ok(explore(&game, budget)?), Precision::Floating);
    // Up to `lost` of the chance lies in games that were cut off.
    let assert_near = |count: u64, chance: f64, lost: f64, what: &str| {
        let (games, count) = (setup.games as f64, count as f64);
        let noise = if chance > 0.0 { 5.0 * (games * chance).sqrt() + 3.0 } else { 0.0 };
        let range = games * (chance - lost) - noise..=games * chance + noise;
        assert!(range.contains(&count), "{what}: {count} is not in {range:?}");
    };
    let mut late = 0.0;
    for (reward, histogram) in [(Reward::ROLLS, &tally.rolls), (Reward::TURNS, &tally.turns)] {
        let (mut clock, lost) = (model.first_passage(reward, &budget).unwrap(), late);
        let (mut counts, mut so_far) = (histogram.iter().peekable(), (0, 0.0));
        for length in 0..=setup.limit {
            let tick = clock.step(&budget).unwrap();
            let count = counts.next_if(|(next, _)| *next == length).map_or(0, |(_, count)| count);
            so_far = (so_far.0 + count, so_far.1 + tick.finishing.to_f64());
            assert_near(count, tick.finishing.to_f64(), lost, &format!("{length} {reward:?}"));
            assert_near(so_far.0, so_far.1, lost, &format!("at most {length} {reward:?}"));
            if reward == Reward::ROLLS {
                late = tick.remaining.to_f64();
            }
        }
        assert_eq!(so_far.0 + tally.unfinished, setup.games);
    }
    let mut winners = 0;
    for (ending, chance) in model.endings(&budget).unwrap().into_iter().filter(|(end, _)| end.is_some()) {
        let count = tally.endings().find(|(seen, _)| Some(*seen) == ending).map_or(0, |(_, count)| count);
        assert_near(count, chance.to_f64(), late, &format!("{ending:?}"));
        winners += count;
    }
    assert_eq!(winners + tally.unfinished, setup.games);
}
