//! Holds the factors to the equations that they are to solve, in fractions.

use dashu_ratio::RBig;
use proptest::collection::vec;
use proptest::prelude::*;

use super::{LuFactors, WorkRow};
use crate::budget::Budget;

/// Each state moves evenly to its targets and to the state before it; the first leaks instead.
fn moves(targets: &[Vec<usize>], state: usize) -> (Vec<Option<usize>>, RBig) {
    let listed = targets[state].iter().map(|to| Some(to % targets.len()));
    (listed.chain([state.checked_sub(1)]).collect(), RBig::ONE / RBig::from(targets[state].len() + 1))
}

fn fill(targets: &[Vec<usize>]) -> impl Fn(usize, &mut WorkRow<RBig>) {
    move |state, row| {
        let (moves, chance) = moves(targets, state);
        for to in moves {
            match to {
                Some(to) => row.to(to, &chance),
                None => row.leak(&chance),
            }
        }
    }
}

fn assert_solves(targets: &[Vec<usize>], factors: &LuFactors<RBig>) {
    let given: Vec<RBig> = (0..targets.len()).map(|state| RBig::from(state % 3)).collect();
    let (mut backward, mut forward) = (given.clone(), given.clone());
    factors.solve_backward(&mut backward, &Budget::default()).unwrap();
    factors.solve_forward(&mut forward, &Budget::default()).unwrap();
    let (mut gathered, mut scattered) = (given.clone(), given);
    for state in 0..targets.len() {
        let (moves, chance) = moves(targets, state);
        for to in moves.into_iter().flatten() {
            gathered[state] += &chance * &backward[to];
            scattered[to] += &chance * &forward[state];
        }
    }
    assert_eq!((gathered, scattered), (backward, forward));
}

/// State 0 leads to all and all lead to it, so eliminating it first would fill the whole matrix.
fn star(size: usize) -> Vec<Vec<usize>> {
    (0..size).map(|state| if state == 0 { (0..size).collect() } else { vec![0] }).collect()
}

#[test]
fn a_bad_order_is_replaced() {
    let targets = star(200);
    let factors = LuFactors::new(200, fill(&targets), &Budget::default()).unwrap();
    assert!(factors.entries.len() < 5 * 200);
    assert_solves(&targets, &factors);
}

#[test]
fn too_much_work_is_refused_and_spoils_nothing() {
    let (targets, budget, mut factors) = (star(200), Budget::default(), LuFactors::default());
    assert!(!factors.factor(200, fill(&targets), 10, &budget).unwrap());
    assert!(factors.factor(200, fill(&targets), 10_000, &budget).unwrap());
    assert_solves(&targets, &factors);
    assert!(factors.factor_narrow(5, fill(&star(5)), &budget).unwrap());
    assert_solves(&star(5), &factors);
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn the_solutions_satisfy_their_equations(targets in vec(vec(0usize..1000, 0..5), 1..70)) {
        assert_solves(&targets, &LuFactors::new(targets.len(), fill(&targets), &Budget::default()).unwrap());
    }
}
