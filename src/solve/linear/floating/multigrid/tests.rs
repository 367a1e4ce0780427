//! Counts the cycles that wide walks take. Refinement would hide a poor cycle, since it only makes the answer late.

use proptest::prelude::*;

use super::*;
use crate::solve::chain::{Target, samples};
use crate::solve::linear::floating::bicgstab::{BiCgStab, Goal, Patience};

/// A walk on a square, with a weight for each of four ways. It ends at the top, and the other sides are walls.
fn walk(side: usize, weights: [u64; 4]) -> Chain {
    let row = |state: usize| {
        let (x, y) = (state % side, state / side);
        let places =
            [(x.saturating_sub(1), y), ((x + 1).min(side - 1), y), (x, y.saturating_sub(1)), (x, y + 1)];
        let target = |(x, y)| if y == side { Target::to_end(1) } else { Target::to_state(y * side + x) };
        places.into_iter().zip(weights).map(|(place, weight)| (target(place), weight, 1, 1)).collect()
    };
    samples::chain_of(&(0..side * side).map(row).collect::<Vec<_>>())
}

struct Counted<'a>(Multigrid<'a>, usize);

impl Preconditioned for Counted<'_> {
    fn right_side<'s>(&'s mut self, b: &'s [f64]) -> Result<&'s [f64], Stop> {
        self.0.right_side(b)
    }

    fn remainder(&mut self, vector: &[f64]) -> Result<&[f64], Stop> {
        self.1 += 1;
        self.0.remainder(vector)
    }

    fn finish(&mut self, found: &[f64], values: &mut [f64]) -> Result<(), Stop> {
        self.0.finish(found, values)
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(6))]

    #[test]
    fn a_wide_walk_takes_few_cycles(side in 50usize..70, left in 8u64..13, up in 10u64..12) {
        let (chain, budget) = (walk(side, [left, 10, 10, up]), &Budget::default());
        let chances: Vec<f64> = chain.transitions.iter().map(|it| it.chance.to_f64().value()).collect();
        let states = 0..chain.states();
        for direction in [Direction::Backward, Direction::Forward] {
            let multigrid = Multigrid::new(&chain, &states, &chances, direction, budget).unwrap().unwrap();
            let (mut counted, mut x) = (Counted(multigrid, 0), vec![1.0; states.len()]);
            let goal = Goal { direction, residual: 1e-6, patience: Patience::Steps(100) };
            prop_assert!(BiCgStab::default().solve(&mut counted, goal, &mut x, budget).unwrap());
            prop_assert!(counted.1 <= 40, "{} cycles", counted.1);
            let mut residuals: Vec<f64> = x.iter().map(|x| 1.0 - x).collect();
            for from in states.clone() {
                for edge in chain.edges_of(from) {
                    let Some(to) = edge.to.state() else { continue };
                    let (row, column) = if direction == Direction::Backward { (from, to) } else { (to, from) };
                    residuals[row] += chances[edge.transition as usize] * x[column];
                }
            }
            prop_assert!(residuals.iter().all(|residual| residual.abs() < 2e-6));
        }
    }
}
