//! Holds the layers, the rotated table and the reasoning about shapes to the general solver.

use std::sync::Arc;

use proptest::prelude::*;

use super::{Boxed, HOLES, SuperSix, SuperSixAnalysis, layers};
use crate::budget::{Budget, MemoryLimit, Stop};
use crate::number::Number;
use crate::solve::analysis::{Analysis, Precision};
use crate::solve::builder::explore;
use crate::solve::chain::Reward;
use crate::solve::decision::BestPlay;
use crate::solve::{ChainAnalysis, Ending, Error, Model as _};
use crate::testing::{seeded, spent_after};
use crate::value::{FaultKind, Total};

const REWARDS: [Reward; 2] = [Reward::ROLLS, Reward::TURNS];

fn game(hands: Vec<i64>, lid: u8, first: usize) -> Arc<SuperSix> {
    let die = Arc::new(Total::even(6).unwrap());
    Arc::new(SuperSix { hands, lid, first, die })
}

/// Many have hands of one stick, which is where the special cases are.
fn games() -> impl Strategy<Value = (Vec<i64>, u8, usize)> {
    prop::sample::select(vec![(2, 25), (3, 8), (4, 4), (5, 3), (6, 2), (7, 2)]).prop_flat_map(
        |(players, most)| {
            let hands = prop::collection::vec(prop_oneof![1 => Just(1), 3 => 1..=most as i64], players);
            (hands, prop_oneof![1 => Just(0), 3 => 0..32u8], 0..players)
        },
    )
}

fn general(game: &Arc<SuperSix>) -> ChainAnalysis {
    let game = game.clone();
    ChainAnalysis::new(move |budget| explore(&*game, budget), Precision::Floating)
}

/// Each player stops once so many holes are filled.
fn boxed(table: Arc<SuperSix>, opening: bool, stops_at: i64) -> Boxed {
    let players = table.hands.len();
    Boxed {
        table,
        opening,
        strategies: vec![crate::solve::Strategy::Own; players],
        stops_at: vec![stops_at; players],
    }
}

fn float(number: Number) -> f64 {
    let Number::Approximate(float) = number else { panic!("{number:?} is not approximate") };
    float
}

fn close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-10 * b.max(1.0)
}

/// `None` for a seat that cannot win.
fn odds(model: &dyn Analysis, players: usize) -> Vec<Option<f64>> {
    let mut odds = vec![None; players];
    for (ending, chance) in model.endings(&Budget::default()).unwrap() {
        let Some(Ending::Won(seat)) = ending else { panic!("nobody wins in {ending:?}") };
        odds[seat] = Some(float(chance));
    }
    odds
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_answer_is_the_general_solvers((hands, lid, first) in games()) {
        let (game, budget) = (game(hands, lid, first), &Budget::default());
        let (plain, tuned) = (general(&game), SuperSixAnalysis::new(game.clone(), Precision::Floating));
        // Directly too, because the model keeps small games from them.
        let expected = layers::solve(&game, budget).unwrap();
        let tuned_odds = odds(&tuned, game.hands.len());
        for (seat, chance) in odds(&plain, game.hands.len()).into_iter().enumerate() {
            prop_assert_eq!(tuned_odds[seat].is_some(), chance.is_some());
            prop_assert!(close(tuned_odds[seat].unwrap_or(0.0), chance.unwrap_or(0.0)));
            prop_assert!(close(expected.wins[seat], chance.unwrap_or(0.0)));
        }
        prop_assert!(!plain.may_be_endless(budget).unwrap());
        for (reward, layered) in REWARDS.into_iter().zip([expected.rolls, expected.turns]) {
            let mean = float(plain.mean(reward, budget).unwrap());
            prop_assert!(close(layered, mean) && close(float(tuned.mean(reward, budget).unwrap()), mean));
            let variance = |model: &dyn Analysis| float(model.variance(reward, budget).unwrap());
            prop_assert!(close(variance(&tuned), variance(&plain)));
            prop_assert_eq!(tuned.support(reward, budget).unwrap(), plain.support(reward, budget).unwrap());
        }
        let early = |model: &dyn Analysis| model.most_finishing_within(Reward::ROLLS, 2, budget).unwrap();
        prop_assert!(close(early(&tuned), early(&plain)));
    }

    #[test]
    fn the_number_of_positions_lies_between_its_bounds((hands, lid, first) in games()) {
        let game = game(hands, lid, first);
        let positions = explore(&*game, &Budget::default()).unwrap().chain.states() as f64;
        prop_assert!((game.fewest_states()..=game.most_positions()).contains(&positions));
    }

    #[test]
    fn no_strategy_keeps_a_boxed_game_below_its_bound(
        (hands, lid, first) in games(), opening: bool, stops_at in 0..7i64,
    ) {
        let game = boxed(game(hands, lid, first), opening, stops_at);
        let explored = BestPlay::new(Precision::Floating, Arc::default()).explore(&game, &Budget::default()).unwrap();
        prop_assert!(game.fewest_states() <= explored.chain.states() as f64);
    }
}

/// At larger tables the reasoning may miss a way back, which only costs time.
#[test]
fn reasoning_tells_which_small_games_can_repeat() {
    for (players, most) in [(2, 3i64), (3, 3), (4, 3), (5, 2)] {
        for (deal, filled) in
            (0..most.pow(players)).flat_map(|deal| (0..=HOLES).map(move |filled| (deal, filled)))
        {
            let hands = (0..players).map(|seat| deal / most.pow(seat) % most + 1).collect();
            let game = game(hands, (1 << filled) - 1, 0);
            let longest =
                general(&game).support(Reward::ROLLS, &Budget::default()).unwrap().unwrap().greatest;
            assert_eq!(game.surely_can_repeat(), longest.is_none(), "{:?} with {filled} filled", game.hands);
        }
    }
}

#[test]
fn too_many_positions_are_refused_before_any_is_listed() {
    // A long duel, a full table, and a crowd whose first round alone is too much.
    for hands in [vec![100_000; 2], vec![20; 7], vec![2; 34]] {
        let table = game(hands, 0b11, 0);
        let (model, boxed) =
            (SuperSixAnalysis::new(table.clone(), Precision::Floating), boxed(table.clone(), true, 3));
        let refusals = [
            explore(&*table, &spent_after(1)).err(),
            model.variance(Reward::ROLLS, &spent_after(1)).err(),
            BestPlay::new(Precision::Floating, Arc::default()).explore(&boxed, &spent_after(1)).err(),
        ];
        assert!(refusals.iter().all(|error| matches!(error, Some(Error::TooLarge(_)))), "{:?}", table.hands);
    }
}

#[test]
fn the_simple_game_is_simulated_in_lanes() {
    assert!(game(vec![9; 3], 0, 0).kernel().is_some());
}

#[test]
fn threads_change_no_digit() {
    let game = game(vec![6, 5, 4, 6, 5], 0b101, 3);
    let on = |threads| {
        let mut budget = Budget::default();
        budget.threads = threads;
        layers::solve(&game, &budget).unwrap()
    };
    let alone = on(1);
    assert_eq!([on(2), on(7)], [alone.clone(), alone]);
}

#[test]
fn a_long_duel_loses_no_chance() {
    let expected = layers::solve(&game(vec![200, 150], 0, 0), &Budget::default()).unwrap();
    assert!((expected.wins.iter().sum::<f64>() - 1.0).abs() < 1e-12);
}

#[test]
fn a_huge_game_is_refused_but_its_shortest_play_is_known() {
    let budget = &Budget::default();
    for hands in [vec![9; 12], vec![2; 1000], vec![1_000_000_000_000_000; 1000], vec![10_000; 2]] {
        let (least, sticks) = (hands[0] as u64, hands.iter().sum::<i64>());
        let model = SuperSixAnalysis::new(game(hands, 0, 0), Precision::Floating);
        let refusal = crate::value::Fault::from(model.endings(budget).unwrap_err()).0;
        assert_eq!(refusal.kind, FaultKind::Size);
        assert!(refusal.message.contains(if sticks > 15_000 { "sticks" } else { "positions" }));
        assert_eq!(model.support(Reward::ROLLS, budget).unwrap().unwrap().least, least);
    }
}

#[test]
fn memory_is_reserved_before_the_work() {
    let mut budget = Budget::default();
    budget.memory = Some(MemoryLimit { bytes: 1 << 30, in_use: || 0 });
    let refusal = layers::solve(&game(vec![7; 7], 0, 0), &budget).unwrap_err();
    assert_eq!(refusal.0.kind, FaultKind::Stopped(Stop::Memory(1 << 30)));
}
