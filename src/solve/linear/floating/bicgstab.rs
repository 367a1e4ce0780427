//! BiCGSTAB (van der Vorst, 1992). The caller verifies the result by its residual.

use super::correction::Direction;
use crate::budget::{Budget, Stop};

/// Equations `A x = b`, turned into others whose matrix is near the identity.
pub(super) trait Preconditioned {
    fn right_side<'s>(&'s mut self, b: &'s [f64]) -> Result<&'s [f64], Stop>;

    /// The new matrix maps `vector` to `vector` less this.
    fn remainder(&mut self, vector: &[f64]) -> Result<&[f64], Stop>;

    /// Turns `b` into `x`, given the solution that was `found` for the new equations.
    fn finish(&mut self, found: &[f64], values: &mut [f64]) -> Result<(), Stop>;
}

/// When to give up.
#[derive(Clone, Copy)]
pub(super) enum Patience {
    /// As soon as multigrid would be quicker.
    Hasty,
    /// Once the residual has not been halved for so many steps, and as many more as it took to get there.
    Steps(usize),
}

/// In steps with one sweep to a product, about what multigrid takes to set up, and then to halve the residual.
const MULTIGRID_STEPS: [usize; 2] = [20, 5];

/// Vectors that are kept from one solve to the next.
#[derive(Default)]
pub(super) struct BiCgStab([Vec<f64>; 5]);

pub(super) struct Goal {
    /// Backwards the size of a vector is its largest entry, and forwards the sum of them all.
    pub direction: Direction,
    /// The size of residual that is enough.
    pub residual: f64,
    pub patience: Patience,
}

impl BiCgStab {
    /// Turns `b`, whose size is about 1, into `x`. Says `false` if it stalls.
    pub fn solve(
        &mut self,
        problem: &mut impl Preconditioned,
        goal: Goal,
        values: &mut [f64],
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let right_side = problem.right_side(values)?;
        let size = right_side.len();
        for vector in &mut self.0 {
            super::refine::reuse(vector, size, budget)?;
            vector.resize(size, 0.0);
        }
        let [x, residual, search, of_search, of_residual] =
            self.0.each_mut().map(|vector| &mut vector[..size]);
        residual.copy_from_slice(right_side);
        search.copy_from_slice(residual);
        let mut rho: f64 = (0..size).map(|at| shadow(at) * residual[at]).sum();
        let (mut first, mut best, mut best_step) = (None, f64::INFINITY, 0);
        for step in 0.. {
            let remainder = &problem.remainder(search)?[..size];
            let mut along = 0.0;
            for at in 0..size {
                of_search[at] = search[at] - remainder[at];
                along += shadow(at) * of_search[at];
            }
            let alpha = if rho == 0.0 { 0.0 } else { rho / along };
            (0..size).for_each(|at| residual[at] -= alpha * of_search[at]);
            let remainder = &problem.remainder(residual)?[..size];
            let [mut before, mut mixed, mut after] = [0.0; 3];
            for at in 0..size {
                let (old, new) = (residual[at], residual[at] - remainder[at]);
                of_residual[at] = new;
                (before, mixed, after) = (before + old * old, mixed + old * new, after + new * new);
            }
            let omega = damping(before, mixed, after);
            let (mut next_rho, mut left, mut found) = (0.0, Norms::default(), Norms::default());
            for at in 0..size {
                x[at] += alpha * search[at] + omega * residual[at];
                residual[at] -= omega * of_residual[at];
                next_rho += shadow(at) * residual[at];
                left.take(residual[at]);
                found.take(x[at]);
            }
            if !(left.sum + found.sum).is_finite() {
                break;
            }
            let [left, found] = [left, found].map(|size| size.of(goal.direction));
            // Below the rounding of `x` the residual that is carried along is no longer the true one.
            if left <= goal.residual.max(found * f64::EPSILON) {
                return problem.finish(x, values).map(|()| true);
            }
            if left < best / 2.0 {
                (best, best_step) = (left, step);
            }
            let halvings = ((*first.get_or_insert(left) / best) as u64).max(1).ilog2() as usize;
            let most = match goal.patience {
                Patience::Hasty => MULTIGRID_STEPS[0] + MULTIGRID_STEPS[1] * halvings,
                Patience::Steps(steps) => steps + 2 * best_step,
            };
            if step > most {
                break;
            }
            let beta = next_rho / rho * (alpha / omega);
            (0..size).for_each(|at| search[at] = residual[at] + beta * (search[at] - omega * of_search[at]));
            rho = next_rho;
        }
        Ok(false)
    }
}

/// The shadow residual: a fixed vector without pattern, to which no residual is likely to be orthogonal.
#[inline]
fn shadow(at: usize) -> f64 {
    let mixed = (at as u32).wrapping_add(1).wrapping_mul(0x9e37_79b9);
    f64::from(((mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b) >> 1) as i32)
}

/// The step that shrinks the residual most, kept away from 0, where the method breaks down. Taking the
/// cosine as at least 0.01 lets the residual grow by 0.005% at worst.
fn damping(before: f64, mixed: f64, after: f64) -> f64 {
    if after == 0.0 {
        return 0.0;
    }
    let cosine = mixed / (before.sqrt() * after.sqrt());
    cosine.abs().max(0.01).copysign(cosine) * (before / after).sqrt()
}

#[derive(Default)]
struct Norms {
    largest: f64,
    sum: f64,
}

impl Norms {
    #[inline]
    fn take(&mut self, entry: f64) {
        self.largest = super::larger(self.largest, entry.abs());
        self.sum += entry.abs();
    }

    fn of(&self, direction: Direction) -> f64 {
        match direction {
            Direction::Backward => self.largest,
            Direction::Forward => self.sum,
        }
    }
}
