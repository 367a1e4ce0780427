//! The weights of a finite distribution, whatever its outcomes stand for.

use std::sync::{Arc, OnceLock};

use super::{Number, NumberError};
use crate::budget::{Budget, Stop};

/// Outcome `i` has the chance `weight(i) / total()`. Whole weights keep sums of dice free of fractions.
#[derive(Clone)]
pub(crate) struct Weights(Arc<Shared>);

struct Shared {
    outcomes: usize,
    /// `None` if each is 1.
    weights: Option<Box<[Number]>>,
    total: Number,
    /// The weight of the outcomes up to and including each, so that many questions cost one pass.
    running: OnceLock<Vec<Number>>,
}

impl Weights {
    /// The weights of so many `outcomes` add up to `total`.
    pub fn new(outcomes: usize, weights: Option<Vec<Number>>, total: Number) -> Self {
        Self(Arc::new(Shared { outcomes, weights: weights.map(Box::from), total, running: OnceLock::new() }))
    }

    pub fn even(outcomes: usize) -> Self {
        Self::new(outcomes, None, Number::from(outcomes as u64))
    }

    pub fn outcomes(&self) -> usize {
        self.0.outcomes
    }

    pub fn weight(&self, index: usize) -> &Number {
        self.0.weights.as_ref().map_or(&Number::ONE, |weights| &weights[index])
    }

    /// `None` if each is 1.
    pub fn uneven(&self) -> Option<&[Number]> {
        self.0.weights.as_deref()
    }

    pub fn total(&self) -> &Number {
        &self.0.total
    }

    /// Tells these weights and their clones from all others, as long as one of them is alive.
    #[inline]
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// The weight of the first `count` outcomes.
    pub fn of_first<E: From<Stop> + From<NumberError>>(
        &self,
        count: usize,
        budget: &Budget,
    ) -> Result<Number, E> {
        let Shared { weights, total, running, .. } = &*self.0;
        match (weights, count) {
            (None, _) => Ok(Number::from(count as u64)),
            (Some(_), 0) => Ok(total.subtract(total)?),
            (Some(weights), _) => {
                if running.get().is_none() {
                    budget.reserve(weights.len().saturating_mul(16 + total.heap_bytes()))?;
                    let mut sums: Vec<Number> = Vec::with_capacity(weights.len());
                    for (index, weight) in weights.iter().enumerate() {
                        budget.check_at(index)?;
                        sums.push(sums.last().unwrap_or(&Number::ZERO).add(weight)?);
                    }
                    running.get_or_init(|| sums);
                }
                Ok(running.wait()[count - 1].clone())
            }
        }
    }

    /// The first outcome at which the running weight passes the test `enough`, or else the last.
    pub fn first_reaching<E: From<Stop> + From<NumberError>>(
        &self,
        enough: impl Fn(&Number) -> bool,
        budget: &Budget,
    ) -> Result<usize, E> {
        let (mut low, mut high) = (0, self.outcomes() - 1);
        while low < high {
            let middle = low.midpoint(high);
            if enough(&self.of_first::<E>(middle + 1, budget)?) { high = middle } else { low = middle + 1 }
        }
        Ok(low)
    }
}
