//! Holds the layers, the rotated table and the reasoning about shapes to the general solver.

use std::sync::Arc;

use proptest::prelude::*;

use super::{SuperSix, SuperSixModel, layers};
use crate::budget::{Budget, MemoryLimit, Stop};
use crate::solve::chain::Counter;
use crate::solve::explore::explore;
use crate::solve::model::{Model, Precision};
use crate::solve::{ChainModel, Ending, Layout};
use crate::testing::seeded;
use crate::value::{Dice, FaultKind, Number};

const COUNTERS: [Counter; 2] = [Counter::Rolls, Counter::Turns];

fn game(hands: Vec<i64>, lid: u8, first: usize) -> Arc<SuperSix> {
    let die = Arc::new(Dice::standard(1, 6, &Budget::default()).unwrap());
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

fn general(game: &Arc<SuperSix>) -> ChainModel {
    let game = game.clone();
    ChainModel::new(move |budget| explore(&*game, budget), Precision::Floating)
}

fn float(number: Number) -> f64 {
    let Number::Approximate(float) = number else { panic!("{number:?} is not approximate") };
    float
}

fn close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-10 * b.max(1.0)
}

/// `None` for a seat that cannot win.
fn odds(model: &dyn Model, players: usize) -> Vec<Option<f64>> {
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
        let (plain, tuned) = (general(&game), SuperSixModel::new(game.clone(), Precision::Floating));
        // Directly too, because the model keeps small games from them.
        let tally = layers::solve(&game, budget).unwrap();
        let tuned_odds = odds(&tuned, game.hands.len());
        for (seat, chance) in odds(&plain, game.hands.len()).into_iter().enumerate() {
            prop_assert_eq!(tuned_odds[seat].is_some(), chance.is_some());
            prop_assert!(close(tuned_odds[seat].unwrap_or(0.0), chance.unwrap_or(0.0)));
            prop_assert!(close(tally.wins[seat], chance.unwrap_or(0.0)));
        }
        prop_assert!(!plain.may_be_endless(budget).unwrap());
        for (counter, layered) in COUNTERS.into_iter().zip([tally.rolls, tally.turns]) {
            let mean = float(plain.mean(counter, budget).unwrap());
            prop_assert!(close(layered, mean) && close(float(tuned.mean(counter, budget).unwrap()), mean));
            let variance = |model: &dyn Model| float(model.variance(counter, budget).unwrap());
            prop_assert!(close(variance(&tuned), variance(&plain)));
            prop_assert_eq!(tuned.reach(counter, budget).unwrap(), plain.reach(counter, budget).unwrap());
        }
    }

    #[test]
    fn the_number_of_positions_lies_between_its_bounds((hands, lid, first) in games()) {
        let game = game(hands, lid, first);
        let positions = explore(&*game, &Budget::default()).unwrap().chain.states() as f64;
        prop_assert!((game.least_positions()..=game.most_positions()).contains(&positions));
    }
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
    let tally = layers::solve(&game(vec![200, 150], 0, 0), &Budget::default()).unwrap();
    assert!((tally.wins.iter().sum::<f64>() - 1.0).abs() < 1e-12);
}

#[test]
fn a_huge_game_is_refused_but_its_shortest_play_is_known() {
    let budget = &Budget::default();
    for hands in [vec![9; 12], vec![2; 1000], vec![1_000_000_000_000_000; 1000], vec![10_000; 2]] {
        let least = hands[0] as u64;
        let model = SuperSixModel::new(game(hands, 0, 0), Precision::Floating);
        assert_eq!(model.endings(budget).unwrap_err().0.kind, FaultKind::Size);
        assert_eq!(model.reach(Counter::Rolls, budget).unwrap().unwrap().least, least);
    }
}

#[test]
fn memory_is_reserved_before_the_work() {
    let mut budget = Budget::default();
    budget.memory = Some(MemoryLimit { bytes: 1 << 30, in_use: || 0 });
    let refusal = layers::solve(&game(vec![7; 7], 0, 0), &budget).unwrap_err();
    assert_eq!(refusal.0.kind, FaultKind::Stopped(Stop::Memory(1 << 30)));
}
