//! Many turns at once, as a dense matrix that is squared without a subtraction.

use std::ops::Range;

use super::amount::{Spread, Weight};
use super::pile::Held;
use crate::budget::{Budget, Stop};

/// For the product of two weights: which moment of it, of the first and of the second, and how many times.
const PRODUCT_RULE: [(usize, usize, usize, f64); 6] =
    [(0, 0, 0, 1.0), (1, 1, 0, 1.0), (1, 0, 1, 1.0), (2, 2, 0, 1.0), (2, 1, 1, 2.0), (2, 0, 2, 1.0)];

/// The goal is a state like any other, so that each row adds up to 1.
#[derive(Clone)]
pub(super) struct Matrix {
    size: usize,
    moments: usize,
    /// Row by row, and within a row moment by moment.
    entries: Vec<f64>,
    /// For each row, the columns outside which it is 0.
    spans: Vec<Range<usize>>,
    /// Smaller entries are dropped.
    floor: f64,
}

impl Matrix {
    pub fn bytes<W: Weight>(size: usize) -> usize {
        size.saturating_mul(size).saturating_mul(W::MOMENTS * size_of::<f64>())
    }

    pub fn new<W: Weight>(
        size: usize,
        floor: f64,
        budget: &Budget,
        mut row_of: impl FnMut(usize) -> Result<Held<W>, Stop>,
    ) -> Result<Self, Stop> {
        let entries = budget.filled(0.0, size.saturating_mul(size).saturating_mul(W::MOMENTS))?;
        let mut matrix = Self { size, moments: W::MOMENTS, entries, spans: vec![], floor };
        for index in 0..size {
            budget.check()?;
            let row = matrix.row_mut(index);
            scatter(&row_of(index)?, row, size);
            matrix.close_row(index);
        }
        Ok(matrix)
    }

    fn row(&self, index: usize) -> &[f64] {
        &self.entries[index * self.size * self.moments..][..self.size * self.moments]
    }

    fn row_mut(&mut self, index: usize) -> &mut [f64] {
        &mut self.entries[index * self.size * self.moments..][..self.size * self.moments]
    }

    /// Scales the next row to add up to 1. Left alone, an error in that sum would double with each squaring,
    /// and soon drown a tiny chance of leaving.
    fn close_row(&mut self, index: usize) {
        let (size, floor, row) = (self.size, self.floor, self.row_mut(index));
        let sum: f64 = row[..size].iter().sum();
        let mut span = 0..0;
        for column in 0..size {
            let is_kept = row[column] >= floor;
            row[column..]
                .iter_mut()
                .step_by(size)
                .for_each(|entry| *entry = if is_kept { *entry / sum } else { 0.0 });
            if is_kept {
                span = if span.is_empty() { column } else { span.start }..column + 1;
            }
        }
        self.spans.push(span);
    }

    pub fn squared(&self, budget: &Budget) -> Result<Self, Stop> {
        let mut square = Self { entries: budget.filled(0.0, self.entries.len())?, spans: vec![], ..*self };
        for index in 0..self.size {
            budget.check()?;
            self.multiply(self.row(index), square.row_mut(index));
            square.close_row(index);
        }
        Ok(square)
    }

    /// Moves `held` on by all the turns of the matrix.
    pub fn advance<W: Weight>(&self, held: &mut Held<W>) {
        let [mut before, mut after] = [(); 2].map(|()| vec![0.0; self.size * self.moments]);
        scatter(held, &mut before, self.size);
        self.multiply(&before, &mut after);
        held.clear();
        for state in (0..self.size).filter(|state| after[*state] >= self.floor) {
            let moments =
                [0, 1, 2].map(|moment| after.get(moment * self.size + state).copied().unwrap_or(0.0));
            held.push((state, W::from_spread(Spread::from_moments(moments))));
        }
    }

    /// Adds `row` times the matrix to `product`. Wider vectors make the same operations, so the same digits.
    fn multiply(&self, row: &[f64], product: &mut [f64]) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            #[target_feature(enable = "avx2")]
            fn with_avx2(matrix: &Matrix, row: &[f64], product: &mut [f64]) {
                matrix.multiply_inline(row, product);
            }
            #[expect(unsafe_code, reason = "vector code for the processor at hand")]
            // SAFETY: the processor has just been found to have AVX2.
            return unsafe { with_avx2(self, row, product) };
        }
        self.multiply_inline(row, product);
    }

    #[inline(always)]
    fn multiply_inline(&self, row: &[f64], product: &mut [f64]) {
        const AT_ONCE: usize = 4;
        let size = self.size;
        let used: Vec<usize> = (0..size).filter(|state| row[*state] != 0.0).collect();
        for group in used.chunks(AT_ONCE) {
            let states: [usize; AT_ONCE] = std::array::from_fn(|index| group[index % group.len()]);
            let spans = states.map(|state| &self.spans[state]);
            let start = spans.iter().map(|span| span.start).min().unwrap_or(0);
            let width = spans.iter().map(|span| span.end).max().unwrap_or(0) - start;
            for &(moment, left, right, times) in PRODUCT_RULE.iter().filter(|rule| rule.0 < self.moments) {
                let factor = |index| group.get(index).map_or(0.0, |state| times * row[left * size + state]);
                let [p, q, r, s] = [0, 1, 2, 3].map(factor);
                let [a, b, c, d] = states.map(|state| &self.row(state)[right * size + start..][..width]);
                let sums = &mut product[moment * size + start..][..width];
                for ((((sum, a), b), c), d) in sums.iter_mut().zip(a).zip(b).zip(c).zip(d) {
                    *sum += (p * a + q * b) + (r * c + s * d);
                }
            }
        }
    }
}

fn scatter<W: Weight>(held: &Held<W>, row: &mut [f64], size: usize) {
    for (state, weight) in held {
        row[*state..]
            .iter_mut()
            .step_by(size)
            .zip(weight.spread().moments())
            .for_each(|(entry, value)| *entry = value);
    }
}
