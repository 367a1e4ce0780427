//! What large boards cost: work can be stopped, and hopeless work is not begun.

use std::sync::Arc;

use super::*;
use crate::budget::Budget;
use crate::solve::Error;
use crate::solve::Model;
use crate::solve::builder::explore;
use crate::testing::spent_after;
use crate::value::Total;

fn plain(last: Square, sides: i64, players: usize) -> Board {
    let budget = &Budget::default();
    Board {
        last,
        jumps: Jumps::new(&[], last, false, budget).unwrap(),
        die: Arc::new(Total::even(sides as u64).unwrap()),
        results: (1..=sides).collect(),
        overshoot: Overshoot::Clamp,
        again: vec![],
        enter: None,
        starts: vec![0; players],
        first: 0,
    }
}

#[test]
fn the_searches_look_at_the_budget_every_few_thousand_squares() {
    // The wide die is searched by runs of results.
    for sides in [1, 20] {
        // `traps` searches forwards and then backwards.
        let board = plain(100_000, sides, 1);
        assert!(board.is_finishable(&spent_after(20)).is_err() && board.traps(&spent_after(40)).is_err());
    }
}

#[test]
fn a_race_with_too_many_joint_positions_is_refused_before_any_is_listed() {
    // After ten turns, each token can be on any of 51 squares.
    let board = plain(100, 6, 6);
    assert!(board.fewest_states() >= 51f64.powi(6));
    assert!(matches!(explore(&board, &spent_after(1)), Err(Error::TooLarge(_))));
}

#[test]
fn boards_are_simulated_from_tables() {
    assert!([1, 3].iter().all(|players| plain(100, 6, *players).kernel().is_some()));
}
