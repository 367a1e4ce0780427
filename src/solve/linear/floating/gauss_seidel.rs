//! The equations of one component in plain floats, laid out for Gauss-Seidel sweeps.

use std::ops::Range;

use super::bicgstab::Preconditioned;
use super::correction::Direction;
use super::refine::reuse;
use crate::budget::{Budget, Stop};
use crate::solve::chain::{Chain, Edge};

/// Before this many rows are swept, the distant values that they need are prefetched together.
const BLOCK: usize = 512;

/// A value this many rows back has probably left the nearest caches.
const DISTANT: usize = 1 << 14;

/// `x[i]` is `stays[i]` times the sum of `b[i]` and the entries of row `i`, each a chance times another `x`.
/// Forwards the matrix is transposed and the states are reversed, so that a sweep again follows most edges.
///
/// An unknown *lags* if a sweep needs it before it comes to it. Guesses for those fix all the others, so a
/// sweep takes guesses to better guesses, and the vectors of an iteration are only as long as that.
#[derive(Default)]
pub(super) struct GaussSeidel {
    row_ends: Vec<u32>,
    /// For each entry, an index into `x`.
    columns: Vec<u32>,
    /// For each entry; or empty if all have the chance `even`, which halves what a sweep must read.
    transitions: Vec<u32>,
    even: Option<f64>,
    /// How long play is expected to stay in a state before it moves to another; times `even`, if there is one.
    stays: Vec<f64>,
    chances: Vec<f64>,
    /// In the order in which they are first needed.
    lagging: Vec<u32>,
    /// For each block.
    distant: Vec<Vec<u32>>,
    /// The unknowns, and then the guesses.
    x: Vec<f64>,
}

impl GaussSeidel {
    pub fn new(chances: Vec<f64>) -> Self {
        Self { chances, ..Self::default() }
    }

    pub fn chances(&self) -> &[f64] {
        &self.chances
    }

    pub fn load(
        &mut self,
        chain: &Chain,
        states: &Range<usize>,
        direction: Direction,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let Self { row_ends, columns, transitions, even, stays, chances, .. } = self;
        let (size, top) = (states.len(), states.end - 1);
        let edges =
            &chain.edges[chain.first_edge[states.start] as usize..chain.first_edge[states.end] as usize];
        let chance = |edge: &Edge| chances[edge.transition as usize];
        *even = Some(chance(&edges[0])).filter(|first| edges.iter().all(|edge| chance(edge) == *first));
        reuse(row_ends, size, budget)?;
        reuse(stays, size, budget)?;
        reuse(columns, edges.len(), budget)?;
        reuse(transitions, if even.is_some() { 0 } else { edges.len() }, budget)?;
        if direction == Direction::Forward {
            row_ends.resize(size, 0);
        }
        // A row's last term should be the one that the sweep has only just worked out.
        let leaving =
            |state| chain.edges_of(state).iter().rev().filter(move |edge| edge.to.state() != Some(state));
        let inner = |edge: &Edge| edge.to.state().filter(|to| *to >= states.start);
        for state in states.clone() {
            budget.check_at(state)?;
            let mut leaves = 0.0;
            for edge in leaving(state) {
                leaves += chance(edge);
                match (inner(edge), direction) {
                    (None, _) => {}
                    (Some(to), Direction::Forward) => row_ends[top - to] += 1,
                    (Some(to), Direction::Backward) => {
                        columns.push((to - states.start) as u32);
                        transitions.extend(even.is_none().then_some(edge.transition));
                    }
                }
            }
            stays.push(even.unwrap_or(1.0) / leaves);
            row_ends.extend((direction == Direction::Backward).then_some(columns.len() as u32));
        }
        if direction == Direction::Forward {
            stays.reverse();
            let mut filled = 0;
            row_ends.iter_mut().for_each(|count| (*count, filled) = (filled, filled + *count));
            columns.resize(filled as usize, 0);
            transitions.resize(if even.is_some() { 0 } else { filled as usize }, 0);
            for state in states.clone().rev() {
                budget.check_at(state)?;
                for (to, edge) in leaving(state).filter_map(|edge| Some((inner(edge)?, edge))) {
                    let entry = row_ends[top - to] as usize;
                    (columns[entry], row_ends[top - to]) = ((top - state) as u32, entry as u32 + 1);
                    if let Some(transition) = transitions.get_mut(entry) {
                        *transition = edge.transition;
                    }
                }
            }
        }
        self.find_lagging(budget)
    }

    fn find_lagging(&mut self, budget: &Budget) -> Result<(), Stop> {
        let size = self.stays.len();
        let (mut guess_of, mut first) = (budget.filled(0, size)?, 0);
        reuse(&mut self.lagging, size, budget)?;
        self.distant = vec![vec![]; size.div_ceil(BLOCK)];
        for (row, end) in self.row_ends.iter().enumerate() {
            budget.check_at(row)?;
            let distant = &mut self.distant[row / BLOCK];
            for column in &mut self.columns[first..*end as usize] {
                let at = *column as usize;
                if at > row {
                    if guess_of[at] == 0 {
                        guess_of[at] = (size + self.lagging.len()) as u32;
                        self.lagging.push(*column);
                    }
                    *column = guess_of[at];
                } else if at + DISTANT < row && distant.last() != Some(column) {
                    distant.push(*column);
                }
            }
            first = *end as usize;
        }
        reuse(&mut self.x, size + self.lagging.len(), budget)?;
        self.x.resize(size + self.lagging.len(), 0.0);
        Ok(())
    }

    fn guesses(&mut self) -> &mut [f64] {
        &mut self.x[self.stays.len()..]
    }

    /// Solves each equation in turn for its own unknown, with `b` given by `source`, and renews the guesses.
    #[inline]
    fn sweep(&mut self, source: impl Fn(usize) -> f64) {
        let (mut x, columns) = (std::mem::take(&mut self.x), &self.columns[..]);
        let (transitions, chances) = (&self.transitions[..], &self.chances[..]);
        match self.even {
            Some(even) => self.each_row(&mut x, |row, entries, x, previous| {
                let sum = |columns: &[u32]| {
                    columns.iter().fold(source(row) / even, |sum, at| sum + x[*at as usize])
                };
                match &columns[entries] {
                    // Reading the value that was just stored would make every row wait for the store.
                    [others @ .., last] if *last as usize + 1 == row => sum(others) + previous,
                    all => sum(all),
                }
            }),
            None => self.each_row(&mut x, |row, entries, x, _| {
                let entries = columns[entries.clone()].iter().zip(&transitions[entries]);
                entries.fold(source(row), |sum, (column, transition)| {
                    sum + chances[*transition as usize] * x[*column as usize]
                })
            }),
        }
        let (unknowns, guesses) = x.split_at_mut(self.stays.len());
        guesses.iter_mut().zip(&self.lagging).for_each(|(guess, state)| *guess = unknowns[*state as usize]);
        self.x = x;
    }

    /// `sum` is given a row, its entries, the unknowns, and the unknown of the row before.
    #[inline]
    fn each_row(&self, x: &mut [f64], sum: impl Fn(usize, Range<usize>, &[f64], f64) -> f64) {
        let (mut row, mut first, mut previous) = (0, 0, 0.0);
        for ((ends, stays), distant) in
            self.row_ends.chunks(BLOCK).zip(self.stays.chunks(BLOCK)).zip(&self.distant)
        {
            // Reads that wait for nothing overlap, so these bring their values into the cache at little cost.
            std::hint::black_box(distant.iter().fold(0, |bits, column| bits ^ x[*column as usize].to_bits()));
            for (end, stay) in ends.iter().zip(stays) {
                previous = sum(row, first..*end as usize, x, previous) * stay;
                x[row] = previous;
                (row, first) = (row + 1, *end as usize);
            }
        }
    }
}

/// As a preconditioner, whose unknowns are the guesses.
pub(super) struct Sweeps<'a> {
    pub equations: &'a mut GaussSeidel,
    /// How many sweeps make one product.
    pub repeats: usize,
    pub budget: &'a Budget,
}

impl Sweeps<'_> {
    /// Sweeps from the guesses that are in place.
    fn sweep(&mut self, source: impl Fn(usize) -> f64) -> Result<&[f64], Stop> {
        for _ in 0..self.repeats {
            self.budget.check()?;
            self.equations.sweep(&source);
        }
        Ok(self.equations.guesses())
    }
}

impl Preconditioned for Sweeps<'_> {
    fn right_side<'s>(&'s mut self, b: &'s [f64]) -> Result<&'s [f64], Stop> {
        self.equations.guesses().fill(0.0);
        self.sweep(|row| b[row])
    }

    /// What sweeps make of `guesses` if `b` is zero.
    fn remainder(&mut self, guesses: &[f64]) -> Result<&[f64], Stop> {
        self.equations.guesses().copy_from_slice(guesses);
        // Adding -0 changes nothing, not even a sign, so it is left out.
        self.sweep(|_| -0.0)
    }

    fn finish(&mut self, guesses: &[f64], values: &mut [f64]) -> Result<(), Stop> {
        self.equations.guesses().copy_from_slice(guesses);
        self.sweep(|row| values[row])?;
        values.copy_from_slice(&self.equations.x[..values.len()]);
        Ok(())
    }
}
