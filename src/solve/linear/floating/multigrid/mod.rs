//! Algebraic multigrid by pairwise aggregation, after Notay, as a preconditioner.
//!
//! A sweep carries what it knows only a few states far, so a wide walk needs as many sweeps as it is wide, or the
//! square of that. Here the error that sweeps leave is found on a smaller chain, and so on down to a single state.

mod aggregation;
mod matrix;

use std::ops::Range;

use aggregation::Rates;
use matrix::Matrix;

use super::bicgstab::Preconditioned;
use super::correction::Direction;
use crate::budget::{Budget, Stop};
use crate::solve::chain::Chain;

/// A correction that is constant on each aggregate falls short, so it is stretched by this. Fixed weights keep the
/// cycle linear, which BiCGSTAB needs. Those of a K-cycle stall on walks that drift against a wall.
const STRETCH: f64 = 1.5;

pub(super) struct Multigrid<'a> {
    levels: Vec<Level>,
    /// The rate of leaving the one state that is left below them.
    leak: f64,
    residual: Vec<f64>,
    solution: Vec<f64>,
    budget: &'a Budget,
}

/// `x[i]` is `stays[i]` times the sum of `b[i]` and the entries of row `i`, each a rate times another `x`.
struct Level {
    /// Transposed for the forward direction.
    moves: Matrix,
    /// Where each row passes the diagonal.
    middles: Vec<u32>,
    stays: Vec<f64>,
    aggregate_of: Vec<u32>,
    /// Whether the next level gets two cycles for each of this one, which makes a W-cycle.
    twice: bool,
    /// For the next level: its residual, and the solutions of its cycles.
    coarse: [Vec<f64>; 3],
}

impl<'a> Multigrid<'a> {
    /// For the `states` of one component. `None` if they do not coarsen, as when chances are too small for floats.
    pub fn new(
        chain: &Chain,
        states: &Range<usize>,
        chances: &[f64],
        direction: Direction,
        budget: &'a Budget,
    ) -> Result<Option<Self>, Stop> {
        let mut rates = Rates::of(chain, states, chances, budget)?;
        let (mut levels, mut cycles, finest) = (vec![], 1, rates.moves.count());
        while rates.leaks.len() > 1 {
            let (coarse, aggregate_of) = rates.coarsened(budget)?;
            let size = coarse.leaks.len();
            if 2 * size > rates.leaks.len() {
                return Ok(None);
            }
            // No level may take more work than the finest, though a tangled chain keeps most of its edges.
            let twice = size > 1 && 2 * cycles * coarse.moves.count() <= finest;
            cycles <<= usize::from(twice);
            let stays = rates.stays(budget)?;
            let moves = match direction {
                Direction::Backward => rates.moves,
                Direction::Forward => rates.moves.transposed(budget)?,
            };
            let (middles, zeros) = (moves.middles(budget)?, || budget.filled(0.0, size));
            let room = [zeros()?, zeros()?, zeros()?];
            levels.push(Level { moves, middles, stays, aggregate_of, twice, coarse: room });
            rates = coarse;
        }
        let [residual, solution] = [(); 2].map(|()| budget.filled(0.0, states.len()));
        Ok(Some(Self { levels, leak: rates.leaks[0], residual: residual?, solution: solution?, budget }))
    }
}

/// From the right: BiCGSTAB seeks the `b` that a cycle turns into the solution, so its residual is the true one.
impl Preconditioned for Multigrid<'_> {
    fn right_side<'s>(&'s mut self, b: &'s [f64]) -> Result<&'s [f64], Stop> {
        Ok(b)
    }

    fn remainder(&mut self, vector: &[f64]) -> Result<&[f64], Stop> {
        self.residual.copy_from_slice(vector);
        cycle(&mut self.levels, self.leak, &mut self.residual, &mut self.solution, self.budget)?;
        Ok(&self.residual)
    }

    fn finish(&mut self, found: &[f64], values: &mut [f64]) -> Result<(), Stop> {
        self.remainder(found)?;
        values.copy_from_slice(&self.solution);
        Ok(())
    }
}

/// Finds `x` roughly, by a sweep up, a correction from the next level and a sweep down. Turns `b` into its residual.
fn cycle(levels: &mut [Level], leak: f64, b: &mut [f64], x: &mut [f64], budget: &Budget) -> Result<(), Stop> {
    let Some((level, coarser)) = levels.split_first_mut() else {
        x[0] = std::mem::take(&mut b[0]) / leak;
        return Ok(());
    };
    let Level { moves, middles, stays, aggregate_of, twice, coarse: [residual, first, second] } = level;
    let lower = |row: usize| moves.entries(moves.span(row).start..middles[row] as usize);
    // The nearest column comes last, since a sweep has only just worked it out.
    let upper = |row: usize| moves.entries(middles[row] as usize..moves.span(row).end).rev();
    for row in 0..b.len() {
        budget.check_at(row)?;
        x[row] = gather(b[row], lower(row), x) * stays[row];
    }
    residual.fill(0.0);
    for (row, aggregate) in aggregate_of.iter().enumerate() {
        residual[*aggregate as usize] += gather(0.0, upper(row), x);
    }
    cycle(coarser, leak, residual, first, budget)?;
    if *twice {
        // The same as two stretched corrections in a row.
        cycle(coarser, leak, residual, second, budget)?;
        for (first, second) in first.iter_mut().zip(second) {
            *first = STRETCH * ((2.0 - STRETCH) * *first + STRETCH * *second);
        }
    }
    x.iter_mut().zip(aggregate_of).for_each(|(x, aggregate)| *x += first[*aggregate as usize]);
    for row in (0..b.len()).rev() {
        budget.check_at(row)?;
        let stale = gather(0.0, lower(row), x);
        (x[row], b[row]) = (gather(b[row] + stale, upper(row), x) * stays[row], -stale);
    }
    // Each equation held when it was swept, so it is off by what its lower terms have changed since.
    b.iter_mut().enumerate().for_each(|(row, b)| *b = gather(*b, lower(row), x));
    Ok(())
}

#[inline]
fn gather(mut sum: f64, entries: impl Iterator<Item = (usize, f64)>, x: &[f64]) -> f64 {
    for (column, rate) in entries {
        sum += rate * x[column];
    }
    sum
}

#[cfg(test)]
mod tests;
