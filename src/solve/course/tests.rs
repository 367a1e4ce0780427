//! Holds `after_turns` and `long_run` to dense matrices of plain floats, on random chains.

use dashu_int::UBig;
use proptest::collection::vec;
use proptest::prelude::*;

use super::{after_turns, long_run};
use crate::budget::Budget;
use crate::number::Weights;
use crate::solve::analysis::Precision;
use crate::solve::builder::FinalStates;
use crate::solve::{Action, Die, Ending, Halt, Model, Next, Policy, Sampler};

/// For each state a row, of which one entry is rolled.
#[derive(Debug)]
struct Table(Vec<Vec<(usize, Next)>>);

struct TableModel<'a>(&'a Table, Vec<Weights>);

impl Model for TableModel<'_> {
    fn start(&self) -> (Vec<i64>, Option<Ending>) {
        (vec![0, 0], None)
    }

    fn step(&self, state: &mut [i64], _: Action, sampler: &mut dyn Sampler) -> Result<Next, Halt> {
        let from = state[1] as usize;
        let (to, next) = self.0.0[from][sampler.roll(Die { weights: &self.1[from], faces: &() })?];
        state[1] = to as i64;
        Ok(next)
    }
}

fn tables() -> impl Strategy<Value = Table> {
    let next = prop_oneof![8 => Just(Next::NewTurn), 4 => Just(Next::SameTurn), 1 => Just(Next::Over(Ending::Nobody))];
    (1..8usize).prop_flat_map(move |states| vec(vec((0..states, next.clone()), 1..3), states)).prop_map(Table)
}

type Matrix = Vec<Vec<f64>>;

/// Each row is scaled back to a sum of 1.
fn product(a: &Matrix, b: &Matrix) -> Matrix {
    let row = |row: &Vec<f64>| {
        let sums: Vec<f64> =
            (0..b.len()).map(|to| row.iter().zip(b).map(|(x, via)| x * via[to]).sum()).collect();
        sums.iter().map(|sum| sum / sums.iter().sum::<f64>()).collect()
    };
    a.iter().map(row).collect()
}

/// Its states are those of the table, then the same once the game is over, and then the turn that never ends.
fn turn_matrix(Table(rows): &Table) -> Matrix {
    let size = rows.len();
    let mut turn = vec![vec![0.0; 2 * size + 1]; 2 * size + 1];
    (size..=2 * size).for_each(|state| turn[state][state] = 1.0);
    for (from, row) in turn.iter_mut().enumerate().take(size) {
        let mut within: Vec<f64> = (0..size).map(|state| f64::from(state == from)).collect();
        for _ in 0..4000 {
            for (state, mass) in std::mem::replace(&mut within, vec![0.0; size]).into_iter().enumerate() {
                for (to, next) in &rows[state] {
                    *match next {
                        Next::SameTurn => &mut within[*to],
                        Next::NewTurn => &mut row[*to],
                        Next::Over(_) => &mut row[size + to],
                    } += mass / rows[state].len() as f64;
                }
            }
        }
        row[2 * size] = within.iter().sum();
    }
    turn
}

fn power(matrix: &Matrix, exponent: u64) -> Vec<f64> {
    let (mut now, mut square) =
        (vec![(0..matrix.len()).map(|state| f64::from(state == 0)).collect()], matrix.clone());
    for bit in 0..exponent.checked_ilog2().map_or(0, |last| last + 1) {
        if exponent >> bit & 1 == 1 {
            now = product(&now, &square);
        }
        square = product(&square, &square);
    }
    now.swap_remove(0)
}

fn assert_agrees(found: &FinalStates, expected: &[f64]) {
    let size = expected.len() / 2;
    let mut chances = vec![0.0; size];
    let add = |state: &[i64], _: &_, chance: &crate::number::Number| {
        chances[state[1] as usize] += chance.to_f64();
        Ok(())
    };
    found.for_each(&Budget::default(), add).unwrap();
    chances.push(found.endless().map_or(0.0, |chance| chance.to_f64()));
    let expected =
        (0..size).map(|state| expected[state] + expected[size + state]).chain([expected[2 * size]]);
    for (found, expected) in chances.iter().zip(expected) {
        assert!((found - expected).abs() < 1e-10, "{found} is not {expected}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(128))]

    #[test]
    fn turns_and_the_long_run_agree_with_dense_matrices(table in tables(), few in 0..12u64, more in 0..420u64) {
        let model = &TableModel(&table, table.0.iter().map(|row| Weights::even(row.len())).collect());
        let (turn, policy, budget) = (turn_matrix(&table), &Policy::default(), &Budget::default());
        let after = |turns: u64, precision| after_turns(&UBig::from(turns), &[], model, policy, precision, budget).unwrap();
        // Staying put half of the time takes the period away, and leaves the long run as it is.
        let mut lazy = turn.clone();
        (0..lazy.len()).for_each(|state| lazy[state][state] += 1.0);
        lazy.iter_mut().flatten().for_each(|chance| *chance /= 2.0);
        for precision in [Precision::Floating, Precision::Exact] {
            assert_agrees(&after(few, precision), &power(&turn, few));
            assert_agrees(&long_run(model, policy, precision, budget).unwrap(), &power(&lazy, 1 << 24));
        }
        for turns in [more, 20_000 + more] {
            assert_agrees(&after(turns, Precision::Floating), &power(&turn, turns));
        }
    }
}
