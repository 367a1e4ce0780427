//! BiCGSTAB (van der Vorst, 1992), preconditioned by Gauss-Seidel sweeps.
//! The caller verifies the result by its residual.

use super::correction::Direction;
use super::gauss_seidel::GaussSeidel;
use crate::budget::{Budget, Stop};

/// The fewest steps that are tried without halving the residual. A wide grid gets as many more as it takes to cross.
const STEPS_WITHOUT_PROGRESS: usize = 100;

/// Vectors that are kept from one solve to the next.
#[derive(Default)]
pub(super) struct BiCgStab([Vec<f64>; 5]);

pub(super) struct Preconditioned<'a> {
    pub sweeps: &'a mut GaussSeidel,
    /// How many sweeps make one product.
    pub repeats: usize,
    /// Backwards the size of a vector is its largest entry, and forwards the sum of them all.
    pub direction: Direction,
    /// The size of residual that is enough.
    pub goal: f64,
    pub budget: &'a Budget,
}

impl Preconditioned<'_> {
    /// Sweeps from the guesses that are in place.
    fn sweep(&mut self, source: impl Fn(usize) -> f64) -> Result<&[f64], Stop> {
        for _ in 0..self.repeats {
            self.budget.check()?;
            self.sweeps.sweep(&source);
        }
        Ok(self.sweeps.guesses())
    }

    /// What sweeps make of `guesses` if `b` is zero. The preconditioned matrix maps `guesses` to `guesses` less this.
    fn swept(&mut self, guesses: &[f64]) -> Result<&[f64], Stop> {
        self.sweeps.guesses().copy_from_slice(guesses);
        // Adding -0 changes nothing, not even a sign, so it is left out.
        self.sweep(|_| -0.0)
    }
}

impl BiCgStab {
    /// Turns `b`, whose size is about 1, into `x`. Says `false` if it stalls.
    pub fn solve(&mut self, mut problem: Preconditioned, values: &mut [f64]) -> Result<bool, Stop> {
        let size = problem.sweeps.guesses().len();
        for vector in &mut self.0 {
            super::refine::reuse(vector, size, problem.budget)?;
            vector.resize(size, 0.0);
        }
        let [x, residual, search, of_search, of_residual] =
            self.0.each_mut().map(|vector| &mut vector[..size]);
        problem.sweeps.guesses().fill(0.0);
        residual.copy_from_slice(problem.sweep(|row| values[row])?);
        search.copy_from_slice(residual);
        let mut rho: f64 = (0..size).map(|at| shadow(at) * residual[at]).sum();
        let (mut best, mut best_step) = (f64::INFINITY, 0);
        for step in 0.. {
            let swept = &problem.swept(search)?[..size];
            let mut along = 0.0;
            for at in 0..size {
                of_search[at] = search[at] - swept[at];
                along += shadow(at) * of_search[at];
            }
            let alpha = if rho == 0.0 { 0.0 } else { rho / along };
            (0..size).for_each(|at| residual[at] -= alpha * of_search[at]);
            let swept = &problem.swept(residual)?[..size];
            let [mut before, mut mixed, mut after] = [0.0; 3];
            for at in 0..size {
                let (old, new) = (residual[at], residual[at] - swept[at]);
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
            let [left, found] = [left, found].map(|size| size.of(problem.direction));
            // Below the rounding of `x` the residual that is carried along is no longer the true one.
            if left <= problem.goal.max(found * f64::EPSILON) {
                problem.sweeps.guesses().copy_from_slice(x);
                problem.sweep(|row| values[row])?;
                values.copy_from_slice(problem.sweeps.unknowns());
                return Ok(true);
            }
            if left < best / 2.0 {
                (best, best_step) = (left, step);
            } else if step > STEPS_WITHOUT_PROGRESS + 2 * (size.isqrt() / problem.repeats + best_step) {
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
