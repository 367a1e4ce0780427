//! GTH elimination in floats, for components so small that the bits of one word list the entries of a row.

use std::ops::Range;

use crate::solve::chain::Chain;

pub(super) const MOST: usize = 64;

pub(super) struct SmallFactors {
    /// The lower and the upper factor, the latter divided by the pivots. The diagonal holds their inverses.
    matrix: Box<[[f64; MOST]; MOST]>,
    /// For each row, the entries before the diagonal and those after it.
    before: [u64; MOST],
    after: [u64; MOST],
}

#[inline]
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize % MOST);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

impl SmallFactors {
    pub fn new() -> Self {
        Self { matrix: Box::new([[0.0; MOST]; MOST]), before: [0; MOST], after: [0; MOST] }
    }

    pub fn factor(&mut self, chain: &Chain, states: &Range<usize>, chances: &[f64]) {
        let (mut row, mut leaks) = ([0.0; MOST], [0.0; MOST]);
        for (at, state) in (0..MOST).zip(states.clone()) {
            let (mut present, mut leak) = (0u64, 0.0);
            for edge in chain.edges_of(state) {
                let chance = chances[edge.transition as usize];
                match edge.to.state().and_then(|to| to.checked_sub(states.start)) {
                    Some(to) => (row[to % MOST], present) = (row[to % MOST] + chance, present | 1 << to),
                    None => leak += chance,
                }
            }
            let earlier = (1 << at) - 1;
            let mut pending = present & earlier;
            while let Some(via) = ones(pending).next() {
                let (chance, onward) = (std::mem::take(&mut row[via]), self.after[via]);
                ones(onward).for_each(|to| row[to] += chance * self.matrix[via][to]);
                (self.matrix[at][via], leak) = (chance, leak + chance * leaks[via]);
                (present, pending) = (present | onward, pending & (pending - 1) | onward & earlier);
            }
            (self.before[at], self.after[at], row[at]) = (present & earlier, present & !earlier << 1, 0.0);
            let inverse = ones(self.after[at]).fold(leak, |pivot, to| pivot + row[to]).recip();
            ones(self.after[at]).for_each(|to| self.matrix[at][to] = std::mem::take(&mut row[to]) * inverse);
            (self.matrix[at][at], leaks[at]) = (inverse, leak * inverse);
        }
    }

    pub fn solve_backward(&self, values: &mut [f64]) {
        let gather = |values: &[f64], at: usize, entries: u64| {
            ones(entries).fold(values[at], |sum, to| sum + self.matrix[at][to] * values[to])
        };
        (0..values.len())
            .for_each(|at| values[at] = gather(values, at, self.before[at]) * self.matrix[at][at]);
        (0..values.len()).rev().for_each(|at| values[at] = gather(values, at, self.after[at]));
    }

    pub fn solve_forward(&self, values: &mut [f64]) {
        let scatter = |values: &mut [f64], at: usize, entries: u64| {
            let value = values[at];
            ones(entries).for_each(|to| values[to] += self.matrix[at][to] * value);
        };
        (0..values.len()).for_each(|at| scatter(values, at, self.after[at]));
        for at in (0..values.len()).rev() {
            values[at] *= self.matrix[at][at];
            scatter(values, at, self.before[at]);
        }
    }
}
