//! Checks the error bound of a floating mean or variance, and solves in fractions if it is wider than promised.
//! Large outcomes magnify the errors of their chances.

use std::sync::Arc;

use crate::budget::Budget;
use crate::number::Number;
use crate::solve::linear::floating::{BOUND, finite};
use crate::value::{Distribution, Fault, Finite};

/// What a sum of products of floats may be off by, relative to the sum of their sizes.
const ROUNDING: f64 = 1e-14;

/// How far the floating chances of a distribution can be trusted, and what to do beyond that.
#[derive(Clone)]
pub(crate) struct MomentCheck {
    /// The most by which they are off in all, besides their rounding.
    error: f64,
    /// Solved only if it is needed.
    in_fractions: Arc<dyn Distribution>,
    /// Whether the question is about its finished plays.
    given_finishing: bool,
}

impl MomentCheck {
    pub fn new(error: f64, in_fractions: Arc<dyn Distribution>) -> Self {
        Self { error, in_fractions, given_finishing: false }
    }

    pub(super) fn error(&self) -> f64 {
        self.error
    }

    /// For the chances that are left of these, once they are divided by the `chance` of finishing.
    pub(super) fn given_finishing(&self, chance: f64) -> Self {
        Self { error: 2.0 * self.error / chance, given_finishing: true, ..self.clone() }
    }

    /// The bound allows for cancellation between positive and negative outcomes.
    pub(super) fn mean(&self, chances: &Finite, budget: &Budget) -> Result<Number, Fault> {
        let mean = chances.mean(budget)?;
        let sizes =
            numbers(chances).enumerate().map(|(at, number)| chances.rough_chance_at(at) * number.abs());
        let largest = numbers(chances).map(f64::abs).fold(0.0, f64::max);
        if ROUNDING * sizes.sum::<f64>() + self.error * largest <= BOUND * mean.to_f64().abs().max(1.0) {
            return Ok(mean);
        }
        Ok(finite(self.fractions(budget)?.mean(budget)?.to_f64())?)
    }

    pub(super) fn variance(&self, chances: &Finite, budget: &Budget) -> Result<Number, Fault> {
        let variance = chances.variance(budget)?;
        let spread = numbers(chances).last().unwrap_or(0.0) - numbers(chances).next().unwrap_or(0.0);
        // Below 1 this is stricter than promised, so that the square root keeps the promise too.
        let size = variance.to_f64().max(variance.to_f64().sqrt()).max(BOUND);
        if self.error * spread * spread <= BOUND * size {
            return Ok(variance);
        }
        Ok(finite(self.fractions(budget)?.variance(budget)?.to_f64())?)
    }

    fn fractions(&self, budget: &Budget) -> Result<Arc<dyn Distribution>, Fault> {
        let finished = if self.given_finishing { self.in_fractions.finished(budget)? } else { None };
        Ok(finished.unwrap_or_else(|| self.in_fractions.clone()))
    }
}

fn numbers(chances: &Finite) -> impl Iterator<Item = f64> {
    chances.list().iter().filter_map(|outcome| outcome.as_number().map(Number::to_f64))
}
