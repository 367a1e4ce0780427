//! A sparse square matrix of floats without a diagonal, row by row.

use std::ops::Range;

use crate::budget::{Budget, Stop};

pub(super) struct Matrix {
    /// The entries of row `r` are `bounds[r]..bounds[r + 1]`.
    bounds: Vec<u32>,
    columns: Vec<u32>,
    weights: Vec<f64>,
}

impl Matrix {
    /// `fill` gives the entries of a row, at most `most` in all. Those in one
    /// column are added up, and those on the diagonal are dropped.
    pub fn new(
        size: usize,
        most: usize,
        mut fill: impl FnMut(usize, &mut Vec<(u32, f64)>),
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (mut bounds, mut columns, mut weights) = (budget.filled(0, size + 1)?, vec![], vec![]);
        budget.grow(&mut columns, most)?;
        budget.grow(&mut weights, most)?;
        let mut entries = vec![];
        for row in 0..size {
            budget.check_at(row)?;
            entries.clear();
            fill(row, &mut entries);
            entries.sort_by_key(|(column, _)| *column);
            for alike in entries.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike[0].0 as usize != row) {
                columns.push(alike[0].0);
                weights.push(alike.iter().map(|(_, weight)| weight).sum());
            }
            bounds[row + 1] = columns.len() as u32;
        }
        columns.shrink_to_fit();
        weights.shrink_to_fit();
        Ok(Self { bounds, columns, weights })
    }

    fn size(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn count(&self) -> usize {
        self.columns.len()
    }

    #[inline]
    pub fn span(&self, row: usize) -> Range<usize> {
        self.bounds[row] as usize..self.bounds[row + 1] as usize
    }

    #[inline]
    pub fn entries(&self, span: Range<usize>) -> impl DoubleEndedIterator<Item = (usize, f64)> + Clone {
        span.map(|at| (self.columns[at] as usize, self.weights[at]))
    }

    /// In the order of their columns.
    #[inline]
    pub fn row(&self, row: usize) -> impl DoubleEndedIterator<Item = (usize, f64)> + Clone {
        self.entries(self.span(row))
    }

    /// For each row, where its entries pass the diagonal.
    pub fn middles(&self, budget: &Budget) -> Result<Vec<u32>, Stop> {
        budget.reserve(size_of_val(&self.bounds[..]))?;
        let lower = |row: usize| self.row(row).take_while(|(column, _)| *column < row).count() as u32;
        Ok((0..self.size()).map(|row| self.bounds[row] + lower(row)).collect())
    }

    pub fn transposed(&self, budget: &Budget) -> Result<Self, Stop> {
        let mut bounds = budget.filled(0, self.size() + 1)?;
        self.columns.iter().for_each(|column| bounds[*column as usize] += 1);
        (0..self.size()).for_each(|row| bounds[row + 1] += bounds[row]);
        let (mut columns, mut weights) = (budget.filled(0, self.count())?, budget.filled(0.0, self.count())?);
        for row in (0..self.size()).rev() {
            budget.check_at(row)?;
            for (column, weight) in self.row(row) {
                bounds[column] -= 1;
                (columns[bounds[column] as usize], weights[bounds[column] as usize]) = (row as u32, weight);
            }
        }
        Ok(Self { bounds, columns, weights })
    }
}
