//! Many steps at once, by repeated squaring of a dense stochastic matrix.

use std::ops::Range;

use super::{FloatWeight, Moments, SparseVector};
use crate::budget::{Budget, Stop};

/// The binomial expansion of the raw moments of a sum: the moment of the product of two weights, those of its
/// two factors, and the coefficient.
const PRODUCT_RULE: [(usize, usize, usize, f64); 6] =
    [(0, 0, 0, 1.0), (1, 1, 0, 1.0), (1, 0, 1, 1.0), (2, 2, 0, 1.0), (2, 1, 1, 2.0), (2, 0, 2, 1.0)];

/// What a matrix does with an entry that is below this chance.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Floor {
    Drop(f64),
    /// Makes it 0, but remembers that it is possible.
    KeepSupport(f64),
}

/// Each row adds up to 1. A distribution is a matrix of one row.
#[derive(PartialEq)]
pub(crate) struct StochasticMatrix {
    columns: usize,
    moments: usize,
    floor: Floor,
    /// Row by row, and within a row moment by moment.
    entries: Vec<f64>,
    /// For each row, the columns outside which it is 0.
    spans: Vec<Range<usize>>,
    /// For each row, one bit for each column that is possible. Empty under `Floor::Drop`.
    support: Vec<Vec<u64>>,
}

impl StochasticMatrix {
    /// A row may list a column several times, and in any order.
    pub fn new<W: FloatWeight>(
        [rows, columns]: [usize; 2],
        floor: Floor,
        budget: &Budget,
        mut row_of: impl FnMut(usize) -> Result<SparseVector<W>, Stop>,
    ) -> Result<Self, Stop> {
        let mut matrix = Self::zeros(rows, columns, W::MOMENTS, floor, budget)?;
        for index in 0..rows {
            budget.check()?;
            for (column, weight) in row_of(index)? {
                let entries = matrix.entries_mut(index)[column..].iter_mut().step_by(columns);
                entries.zip(weight.moments().raw()).for_each(|(entry, moment)| *entry += moment);
                if let Some(bits) = matrix.support.get_mut(index) {
                    bits[column / 64] |= 1 << (column % 64);
                }
            }
            matrix.normalise(index);
        }
        Ok(matrix)
    }

    fn zeros(
        rows: usize,
        columns: usize,
        moments: usize,
        floor: Floor,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let entries = budget.filled(0.0, rows.saturating_mul(columns).saturating_mul(moments))?;
        let support = match floor {
            Floor::Drop(_) => vec![],
            Floor::KeepSupport(_) => vec![vec![0; columns.div_ceil(64)]; rows],
        };
        Ok(Self { columns, moments, floor, entries, spans: vec![], support })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.entries[..])
    }

    pub fn squared(&self, budget: &Budget) -> Result<Self, Stop> {
        self.times(self, budget)
    }

    /// Moves `distribution` on by all the steps of the matrix.
    pub fn advance<W: FloatWeight>(
        &self,
        distribution: &mut SparseVector<W>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let before = Self::new([1, self.columns], self.floor, budget, |_| Ok(std::mem::take(distribution)))?;
        *distribution = before.times(self, budget)?.row(0);
        Ok(())
    }

    /// This times the square matrix `other`, which has the same kind of weights and of floor.
    fn times(&self, other: &Self, budget: &Budget) -> Result<Self, Stop> {
        let rows = self.spans.len();
        let mut product = Self::zeros(rows, self.columns, self.moments, self.floor, budget)?;
        for index in 0..rows {
            budget.check()?;
            other.multiply(self.entries(index), product.entries_mut(index));
            product.normalise(index);
            if let Some(bits) = product.support.get_mut(index) {
                for via in (0..self.columns).filter(|via| self.is_possible(index, *via)) {
                    bits.iter_mut().zip(&other.support[via]).for_each(|(bits, more)| *bits |= more);
                }
            }
        }
        Ok(product)
    }

    fn row<W: FloatWeight>(&self, index: usize) -> SparseVector<W> {
        let weight = |column: usize| {
            let raw = [0, 1, 2].map(|moment| self.entries(index).get(moment * self.columns + column));
            W::from_moments(Moments::from_raw(raw.map(|moment| moment.copied().unwrap_or(0.0))))
        };
        let possible = (0..self.columns).filter(|column| self.is_possible(index, *column));
        possible.map(|column| (column, weight(column))).collect()
    }

    #[inline]
    fn is_possible(&self, index: usize, column: usize) -> bool {
        match self.support.get(index) {
            Some(bits) => bits[column / 64] >> (column % 64) & 1 == 1,
            None => self.entries(index)[column] > 0.0,
        }
    }

    #[inline]
    fn entries(&self, index: usize) -> &[f64] {
        &self.entries[index * self.columns * self.moments..][..self.columns * self.moments]
    }

    fn entries_mut(&mut self, index: usize) -> &mut [f64] {
        &mut self.entries[index * self.columns * self.moments..][..self.columns * self.moments]
    }

    /// Scales the next row to add up to 1. Left alone, an error in that sum would double with each squaring,
    /// and soon drown a tiny chance of leaving.
    fn normalise(&mut self, index: usize) {
        let (Floor::Drop(floor) | Floor::KeepSupport(floor)) = self.floor;
        let (columns, row) = (self.columns, self.entries_mut(index));
        let sum: f64 = row[..columns].iter().sum();
        let mut span = 0..0;
        for column in 0..columns {
            let is_kept = row[column] >= floor;
            let entries = row[column..].iter_mut().step_by(columns);
            entries.for_each(|entry| *entry = if is_kept { *entry / sum } else { 0.0 });
            if is_kept {
                span = if span.is_empty() { column } else { span.start }..column + 1;
            }
        }
        self.spans.push(span);
    }

    /// Adds `row` times the matrix to `product`. Wider vectors make the same operations, so the same digits.
    fn multiply(&self, row: &[f64], product: &mut [f64]) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            #[target_feature(enable = "avx2")]
            fn with_avx2(matrix: &StochasticMatrix, row: &[f64], product: &mut [f64]) {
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
        /// Adding several rows in one pass saves most loads and stores of the product.
        const AT_ONCE: usize = 4;
        let size = self.columns;
        let used: Vec<usize> = (0..size).filter(|state| row[*state] != 0.0).collect();
        for group in used.chunks(AT_ONCE) {
            let states: [usize; AT_ONCE] = std::array::from_fn(|index| group[index % group.len()]);
            let spans = states.map(|state| &self.spans[state]);
            let start = spans.iter().map(|span| span.start).min().unwrap_or(0);
            let width = spans.iter().map(|span| span.end).max().unwrap_or(0) - start;
            for &(moment, left, right, times) in PRODUCT_RULE.iter().filter(|rule| rule.0 < self.moments) {
                let factor = |index| group.get(index).map_or(0.0, |state| times * row[left * size + state]);
                let [p, q, r, s] = [0, 1, 2, 3].map(factor);
                let [a, b, c, d] = states.map(|state| &self.entries(state)[right * size + start..][..width]);
                let sums = &mut product[moment * size + start..][..width];
                for ((((sum, a), b), c), d) in sums.iter_mut().zip(a).zip(b).zip(c).zip(d) {
                    *sum += (p * a + q * b) + (r * c + s * d);
                }
            }
        }
    }
}
