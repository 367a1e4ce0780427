//! Holds every way of solving a race to the joint chain in fractions.

use proptest::prelude::*;

use super::*;
use crate::budget::Budget;
use crate::games::board::samples::boards;
use crate::games::board::{Jumps, Overshoot};
use crate::number::Number;
use crate::solve::builder::explore;
use crate::solve::chain::Reward;
use crate::testing::seeded;
use crate::value::Total;

const REWARDS: [Reward; 2] = [Reward::ROLLS, Reward::TURNS];

fn races() -> impl Strategy<Value = Arc<Board>> {
    let several = prop_oneof![boards(9, 2), boards(5, 3), boards(3, 4)];
    several.prop_filter("a lone token", |board| board.starts.len() > 1).prop_map(Arc::new)
}

fn joint(board: &Arc<Board>, precision: Precision) -> ChainAnalysis {
    let board = board.clone();
    ChainAnalysis::new(move |budget| explore(&*board, budget), precision)
}

fn race(board: &Arc<Board>, method: Method, precision: Precision) -> Arc<dyn Analysis> {
    board.race_by(method, joint(board, precision), precision)
}

/// Ten times closer than is promised; and equal, if `found` is exact.
#[track_caller]
fn assert_close(found: &Number, truth: &Number) {
    let allowed = 1e-11 * truth.to_f64().max(1.0);
    let is_close = (found.to_f64() - truth.to_f64()).abs() <= allowed;
    assert!(
        if found.is_exact() { found.total_cmp(truth).is_eq() } else { is_close },
        "{found:?} for {truth:?}"
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn sums_match_the_joint_chain(board in races()) {
        let (budget, truth) = (&Budget::default(), joint(&board, Precision::Exact));
        let endings = |model: &dyn Analysis| {
            let mut endings = model.endings(budget).unwrap();
            endings.sort_by_key(|(ending, _)| *ending);
            endings.into_iter().unzip::<_, _, Vec<_>, Vec<_>>()
        };
        let (possible, chances) = endings(&truth);
        for method in [Method::Cheapest, Method::Rounds, Method::Steady, Method::Strides] {
            let race = race(&board, method, Precision::Floating);
            let found = endings(&*race);
            prop_assert_eq!(&found.0, &possible);
            found.1.iter().zip(&chances).for_each(|(found, truth)| assert_close(found, truth));
            for reward in REWARDS.into_iter().filter(|_| possible != [None]) {
                assert_close(&race.mean(reward, budget).unwrap(), &truth.mean(reward, budget).unwrap());
                assert_close(&race.variance(reward, budget).unwrap(), &truth.variance(reward, budget).unwrap());
            }
        }
    }

    #[test]
    fn first_passages_match_the_joint_chain(board in races()) {
        let (budget, truth) = (&Budget::default(), joint(&board, Precision::Exact));
        for precision in [Precision::Floating, Precision::Exact] {
            let race = race(&board, Method::Rounds, precision);
            assert_close(&race.finish_chance(budget).unwrap(), &truth.finish_chance(budget).unwrap());
            for reward in REWARDS {
                let mut passages = [&*race, &truth].map(|model| model.first_passage(reward, budget).unwrap());
                let (mut finished, mut earlier) = (0.0, 1.0);
                for _ in 0..=20 {
                    let [found, truth] = passages.each_mut().map(|passage| passage.step(budget).unwrap());
                    assert_close(&found.finishing, &truth.finishing);
                    // The joint passage sees one count sooner that play is lost.
                    let bounds = truth.remaining.to_f64() - 1e-12..=earlier + 1e-12;
                    prop_assert!(bounds.contains(&found.remaining.to_f64()));
                    if !race.may_be_endless(budget).unwrap() {
                        assert_close(&found.remaining, &truth.remaining);
                    }
                    earlier = truth.remaining.to_f64();
                    finished += truth.finishing.to_f64();
                }
                prop_assert!(race.most_finishing_within(reward, 20, budget).unwrap() >= finished - 1e-12);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn graph_facts_match_the_joint_chain(board in races()) {
        let (budget, truth) = (&Budget::default(), joint(&board, Precision::Exact));
        let race = race(&board, Method::Rounds, Precision::Exact);
        prop_assert_eq!(race.may_be_endless(budget).unwrap(), truth.may_be_endless(budget).unwrap());
        for reward in REWARDS {
            let support = truth.support(reward, budget).unwrap();
            prop_assert_eq!(race.support(reward, budget).unwrap(), support);
            if support.is_some_and(|support| support.greatest.is_some()) {
                let [found, truth] = [&*race, &truth].map(|model| model.possible_counts(reward, budget).unwrap());
                prop_assert_eq!(found, truth);
            }
        }
        prop_assert!(board.fewest_states() <= explore(&*board, budget).unwrap().chain.states() as f64);
    }
}

/// One face wins from anywhere, so the number of turns is geometric, however the other faces move the tokens.
#[test]
fn rounding_does_not_add_up_over_a_million_turns_with_rolls_again() {
    const TURNS: u32 = 1_000_000;
    let (budget, results) = (&Budget::default(), vec![-1, 1, 2, 20]);
    let weights = [3_000_000, 2_000_000, 3_000_001, 1].map(Number::Int);
    let die =
        Arc::new(Total::weighted(results.iter().map(|face| (*face).into()).zip(weights), budget).unwrap());
    let win = 1.0 / 3_000_002f64;
    let still_playing = (f64::from(TURNS - 1) * (-win).ln_1p()).exp();
    for players in [1, 2] {
        let board = Arc::new(Board {
            last: 20,
            jumps: Jumps::new(&[(2, 0), (3, 1)], 20, false, budget).unwrap(),
            die: die.clone(),
            results: results.clone(),
            overshoot: Overshoot::Clamp,
            again: vec![-1, 1],
            enter: None,
            starts: vec![0; players],
            first: 0,
        });
        let mut passage =
            race(&board, Method::Cheapest, Precision::Floating).first_passage(Reward::TURNS, budget).unwrap();
        let step = (0..=TURNS).map(|_| passage.step(budget).unwrap()).last().unwrap();
        // Left to add up, the rounding of the chances would come to about 1e-10.
        for (found, truth) in [(step.finishing, win), (step.remaining, 1.0 - win)] {
            let error = found.to_f64() / (still_playing * truth) - 1.0;
            assert!(error.abs() < 1e-12, "{players} players are off by {error:e}");
        }
    }
}
