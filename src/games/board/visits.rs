//! How many rolls of a lone game are expected to land on each square, and to end on each.

use std::sync::Arc;

use dashu_ratio::RBig;

use super::{Board, Square};
use crate::budget::Budget;
use crate::number::Number;
use crate::solve::Error;
use crate::solve::analysis::Precision;
use crate::solve::chain::ordered::{Cut, OrderedChain};
use crate::solve::compensated::CompensatedSum;

/// Both are indexed by square.
pub(crate) struct Visits {
    /// Before any teleporter. A token that stays put lands where it is.
    pub landed: Vec<Number>,
    pub ended: Vec<Number>,
}

/// A sum of rolls, in one of the two precisions.
trait VisitSum: Clone + Default {
    /// How many additions may pass between two looks at the budget.
    const PER_CHECK: usize;

    fn add(&mut self, times: &Number, chance: &Number);
    fn into_number(self) -> Result<Number, Error>;
}

impl VisitSum for CompensatedSum {
    const PER_CHECK: usize = 1 << 16;

    fn add(&mut self, times: &Number, chance: &Number) {
        CompensatedSum::add(self, times.to_f64() * chance.to_f64());
    }

    fn into_number(self) -> Result<Number, Error> {
        self.to_number()
    }
}

impl VisitSum for RBig {
    const PER_CHECK: usize = 1;

    fn add(&mut self, times: &Number, chance: &Number) {
        let [times, chance] = [times, chance].map(|number| number.to_ratio().expect("fractions are finite"));
        *self += &*times * &*chance;
    }

    fn into_number(self) -> Result<Number, Error> {
        Ok(Number::exact(self)?)
    }
}

impl Board {
    pub fn visits(&self, precision: Precision, budget: &Budget) -> Result<Visits, Error> {
        let chain =
            Arc::new(OrderedChain::new(self.token_chain(self.origin(), budget)?, Cut::Recurrent, budget)?);
        let stays =
            if chain.start_is_cut { vec![] } else { precision.equations(chain.clone()).visits(budget)? };
        let stays = Arc::into_inner(chain).expect("the equations are gone").former.into_iter().zip(stays);
        let chances = (0..self.results.len()).map(|face| {
            budget.check_at(face)?;
            let chance = Number::exact(self.face_chance(face))?;
            Ok(if precision == Precision::Exact { chance } else { Number::Approximate(chance.to_f64()) })
        });
        let chances = chances.collect::<Result<Vec<_>, Error>>()?;
        match precision {
            Precision::Floating => self.add_up::<CompensatedSum>(stays, &chances, budget),
            Precision::Exact => self.add_up::<RBig>(stays, &chances, budget),
        }
    }

    /// `stays` has each square that is rolled from only finitely often, and how often that is expected.
    fn add_up<T: VisitSum>(
        &self,
        stays: impl Iterator<Item = (Square, Number)>,
        chances: &[Number],
        budget: &Budget,
    ) -> Result<Visits, Error> {
        let squares = self.last as usize + 1;
        let roll = |from: Square, result: i64| {
            [self.landing(from, result).unwrap_or(from), self.end(from, result)].map(|square| square as usize)
        };
        let mut work = 0usize;
        let mut pace = || {
            work += 1;
            if work.is_multiple_of(T::PER_CHECK) { budget.check() } else { Ok(()) }
        };
        let mut sums = [budget.filled(T::default(), squares)?, budget.filled(T::default(), squares)?];
        let mut for_ever = self.reachable(budget)?;
        for_ever[self.last as usize] = false;
        for (from, times) in stays.filter(|(from, _)| *from != self.last) {
            for_ever[from as usize] = false;
            for (result, chance) in self.results.iter().zip(chances) {
                pace()?;
                sums.iter_mut().zip(roll(from, *result)).for_each(|(sums, to)| sums[to].add(&times, chance));
            }
        }
        budget.reserve(squares * size_of::<Number>())?;
        let [landed, ended] =
            sums.map(|sums| sums.into_iter().map(T::into_number).collect::<Result<Vec<_>, _>>());
        let (mut landed, mut ended) = (landed?, ended?);
        for from in (0..self.last).filter(|from| for_ever[*from as usize]) {
            for result in &self.results {
                pace()?;
                let [landing, end] = roll(from, *result);
                (landed[landing], ended[end]) = (Number::INFINITY, Number::INFINITY);
            }
        }
        Ok(Visits { landed, ended })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::samples::boards;
    use super::*;

    /// The expected landings and endings of the first 2^50 rolls and of the first 2^51, by repeated squaring.
    fn by_doubling(board: &Board) -> [[Vec<f64>; 2]; 2] {
        let size = board.last as usize + 1;
        let mut one_roll = [vec![vec![0.0; size]; size], vec![vec![0.0; size]; size]];
        for from in 0..board.last {
            for (face, &result) in board.results.iter().enumerate() {
                let chance = board.die.faces().rough_chance_at(face);
                one_roll[0][from as usize][board.landing(from, result).unwrap_or(from) as usize] += chance;
                one_roll[1][from as usize][board.end(from, result) as usize] += chance;
            }
        }
        let times = |row: &[f64], matrix: &[Vec<f64>]| -> Vec<f64> {
            (0..size).map(|to| (0..size).map(|via| row[via] * matrix[via][to]).sum()).collect()
        };
        let (mut power, mut stays) = (one_roll[1].clone(), vec![0.0; size]);
        (power[size - 1][size - 1], stays[board.origin() as usize]) = (1.0, 1.0);
        let mut after = |doublings| {
            for _ in 0..doublings {
                stays = times(&stays, &power)
                    .iter()
                    .zip(&stays)
                    .map(|(later, earlier)| later + earlier)
                    .collect();
                let squared = power.iter().map(|row| times(row, &power));
                power = squared
                    .map(|row| row.iter().map(|chance| chance / row.iter().sum::<f64>()).collect())
                    .collect();
            }
            one_roll.each_ref().map(|matrix| times(&stays, matrix))
        };
        [after(50), after(1)]
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(400))]

        #[test]
        fn visits_are_the_limit_of_ever_more_rolls(board in boards(12, 2)) {
            let [long, longer] = by_doubling(&board);
            for precision in [Precision::Floating, Precision::Exact] {
                let Visits { landed, ended } = board.visits(precision, &Budget::default()).unwrap();
                let expected = long.iter().flatten().zip(longer.iter().flatten());
                for (found, (long, longer)) in landed.iter().chain(&ended).zip(expected) {
                    prop_assert_eq!(found.is_infinite(), *longer > 1.5 * long);
                    prop_assert!(found.is_infinite() || (found.to_f64() - long).abs() <= 1e-10 * long);
                    prop_assert!(found.is_infinite() || found.is_exact() == (precision == Precision::Exact));
                }
            }
        }
    }
}
