//! Generating functions: weights by a number of rolls, which multiply as polynomials do.

use super::round::RollWeight;
use crate::budget::{Budget, Stop};
use crate::solve::transient::total;

/// What is left out of a product.
#[derive(Clone, Copy)]
pub(super) struct Truncation {
    /// Terms for this many rolls or more.
    pub limit: usize,
    /// Terms at either end that are below this, in floating point.
    pub floor: f64,
}

impl Truncation {
    /// Enough for a short race; the limit doubles as it is needed.
    pub const FIRST: Self = Self { limit: 16, floor: 0.0 };
}

#[derive(Clone)]
pub(super) struct Series<A> {
    /// The rolls of the first of the weights.
    first: usize,
    weights: Vec<A>,
}

impl<A: RollWeight> Series<A> {
    /// With no terms; the first to be pushed is for `first` rolls.
    pub fn starting(first: usize) -> Self {
        Self { first, weights: vec![] }
    }

    pub fn push(&mut self, weight: A) {
        if self.is_empty() && weight.is_zero() {
            self.first += 1;
        } else {
            self.weights.push(weight);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.weights.is_empty()
    }

    pub fn terms(&self) -> impl Iterator<Item = (usize, &A)> {
        (self.first..).zip(&self.weights)
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    fn end(&self) -> usize {
        self.first + self.weights.len()
    }

    pub fn add(&mut self, other: &Self) {
        if self.is_empty() {
            self.clone_from(other);
        } else if !other.is_empty() {
            let (first, end) = (self.first.min(other.first), self.end().max(other.end()));
            self.weights.splice(0..0, vec![A::ZERO; self.first - first]);
            self.weights.resize(end - first, A::ZERO);
            self.first = first;
            other.terms().for_each(|(rolls, weight)| self.weights[rolls - first].add(weight));
        }
    }

    pub fn times(&self, other: &Self, truncation: Truncation, budget: &Budget) -> Result<Self, Stop> {
        if self.is_empty() || other.is_empty() {
            return Ok(Self::starting(0));
        }
        let first = self.first + other.first;
        let length = (self.end() + other.end() - 1).min(truncation.limit).saturating_sub(first);
        let mut weights = budget.filled(A::ZERO, length)?;
        for (shift, factor) in other.weights.iter().enumerate().take(length) {
            if shift % 16 == 15 {
                budget.check()?;
            }
            if !factor.is_zero() {
                weights[shift..]
                    .iter_mut()
                    .zip(&self.weights)
                    .for_each(|(sum, term)| sum.add(&term.times(factor)));
            }
        }
        let is_kept = |weight: &A| !weight.is_below(truncation.floor);
        weights.truncate(weights.iter().rposition(is_kept).map_or(0, |last| last + 1));
        let skipped = weights.iter().position(is_kept).unwrap_or(0);
        weights.drain(..skipped);
        Ok(Self { first: first + skipped, weights })
    }
}

/// The series of some tokens that have not finished, in two parts.
pub(super) struct UnfinishedSeries<A> {
    /// All of them are lost.
    lost: Series<A>,
    /// At least one is live.
    pub live: Series<A>,
}

impl<A: RollWeight> UnfinishedSeries<A> {
    pub fn starting(first: usize) -> Self {
        Self { lost: Series::starting(first), live: Series::starting(first) }
    }

    /// That of no tokens.
    pub fn one() -> Self {
        Self { lost: Series { first: 0, weights: vec![A::ONE] }, live: Series::starting(0) }
    }

    /// Appends the term of one token that is spread over `held`.
    pub fn push(&mut self, held: &[(usize, A)], lost: usize) {
        let (live, lost) = held.split_at(held.partition_point(|(state, _)| *state < lost));
        self.lost.push(total(lost));
        self.live.push(total(live));
    }

    /// Adds one roll to every term.
    pub fn delay(&mut self) {
        self.lost.first += 1;
        self.live.first += 1;
    }

    pub fn either(&self) -> Series<A> {
        let mut sum = self.live.clone();
        sum.add(&self.lost);
        sum
    }

    pub fn add(&mut self, other: &Self) {
        self.lost.add(&other.lost);
        self.live.add(&other.live);
    }

    pub fn times(&self, other: &Self, truncation: Truncation, budget: &Budget) -> Result<Self, Stop> {
        let mut live = self.live.times(&other.either(), truncation, budget)?;
        live.add(&self.lost.times(&other.live, truncation, budget)?);
        Ok(Self { lost: self.lost.times(&other.lost, truncation, budget)?, live })
    }
}
