//! Plain elimination over fractions, which beats lifting when the rows are few and their numbers very long.

use std::ops::Range;

use dashu_base::BitTest;
use dashu_int::IBig;
use dashu_ratio::RBig;

use super::Fractions;
use super::system::IntegerSystem;
use crate::budget::{Budget, Stop};
use crate::solve::linear::elimination::{LuFactors, WorkRow};

const MOST_ROWS: usize = 16;

/// The lengths of all diagonals together. Below these lifting is as quick, and above them a single greatest
/// common divisor would hold up Ctrl-C.
const BITS: Range<usize> = 4096..1 << 20;

pub(super) struct RationalElimination {
    diagonal: Vec<IBig>,
    factors: LuFactors<RBig>,
}

impl RationalElimination {
    /// `None` if lifting suits the system better.
    pub fn new(system: &IntegerSystem, budget: &Budget) -> Result<Option<Self>, Stop> {
        if system.size() > MOST_ROWS {
            return Ok(None);
        }
        let number = |place: u32| system.numbers[place as usize].clone();
        let diagonal: Vec<_> = system.diagonal.iter().copied().map(number).collect();
        if !BITS.contains(&diagonal.iter().map(BitTest::bit_len).sum()) {
            return Ok(None);
        }
        // Read forwards, a row may leak less than nothing, which does no harm in fractions.
        let fill = |index: usize, row: &mut WorkRow<RBig>| {
            row.leak(&RBig::ONE);
            for term in system.terms_of(index) {
                let share = RBig::from_parts_signed(number(term.weight), diagonal[index].clone());
                row.to(term.unknown as usize, &share);
                row.leak(&-share);
            }
        };
        let factors = LuFactors::new(system.size(), fill, budget)?;
        Ok(Some(Self { diagonal, factors }))
    }

    pub fn solve(
        &self,
        right: impl IntoIterator<Item = (usize, IBig)>,
        wanted: Range<usize>,
        budget: &Budget,
    ) -> Result<Fractions, Stop> {
        let mut values = vec![RBig::ZERO; self.diagonal.len()];
        for (row, number) in right {
            budget.check()?;
            values[row] = RBig::from_parts_signed(number, self.diagonal[row].clone());
        }
        self.factors.solve_backward(&mut values, budget)?;
        Fractions::of(&values[wanted], budget)
    }
}
