//! One step of a distribution along a chain, at a cost that follows its support and not the size of the chain.

use std::collections::VecDeque;
use std::mem;
use std::ops::Range;

use crate::budget::{Budget, Stop};
use crate::solve::meter::Meter;
use crate::solve::semiring::Semiring;

/// The states that hold some mass, ascending, each with its mass.
pub(crate) type SparseVector<T> = Vec<(usize, T)>;

pub(crate) fn total<T: Semiring>(vector: &[(usize, T)]) -> T {
    vector.iter().fold(T::ZERO, |mut sum, (_, mass)| {
        sum.add(mass);
        sum
    })
}

/// An edge as `step` follows it.
pub(crate) struct WeightedEdge<'a, T> {
    pub to: usize,
    pub reward: usize,
    pub weight: &'a T,
}

/// Adds the product of `vector` and the matrix of a chain to `by_reward`, which has an accumulator for each reward
/// that an edge may earn. The `meter` is charged for all edges of a state, even those that `edges_of` filters out.
#[inline]
pub(crate) fn step<'a, T: Semiring + 'a, E: Iterator<Item = WeightedEdge<'a, T>>>(
    vector: impl IntoIterator<Item = &'a (usize, T)>,
    edges_of: impl Fn(usize) -> E,
    by_reward: &mut [SparseAccumulator<T>],
    meter: &mut Meter,
) -> Result<(), Stop> {
    for (state, mass) in vector {
        let edges = edges_of(*state);
        meter.spend(edges.size_hint().1.unwrap_or(1) as u64 * mass.cost())?;
        edges.for_each(|edge| by_reward[edge.reward].entry(edge.to).add_product(mass, edge.weight));
    }
    Ok(())
}

/// States are marked this many at a time: one cache line of floats.
const BLOCK: usize = 8;

/// A sparse accumulator (Gilbert, Moler and Schreiber): a dense vector with a list of the parts that are in use.
pub(crate) struct SparseAccumulator<T> {
    /// Zero outside the marked blocks.
    masses: Vec<T>,
    is_marked: Vec<bool>,
    marked: VecDeque<u32>,
}

impl<T: Semiring> SparseAccumulator<T> {
    pub fn new(states: usize, budget: &Budget) -> Result<Self, Stop> {
        let blocks = states.div_ceil(BLOCK);
        let (masses, is_marked) = (budget.filled(T::ZERO, blocks * BLOCK)?, budget.filled(false, blocks)?);
        Ok(Self { masses, is_marked, marked: VecDeque::new() })
    }

    /// How many states it has room for.
    pub fn capacity(&self) -> usize {
        self.masses.len()
    }

    #[inline]
    pub fn get(&self, state: usize) -> &T {
        &self.masses[state]
    }

    #[inline]
    pub fn entry(&mut self, state: usize) -> &mut T {
        if !self.is_marked[state / BLOCK] {
            self.is_marked[state / BLOCK] = true;
            self.marked.push_back((state / BLOCK) as u32);
        }
        &mut self.masses[state]
    }

    #[inline]
    pub fn take(&mut self, state: usize) -> T {
        mem::replace(&mut self.masses[state], T::ZERO)
    }

    /// Every state that holds mass, among some that do not, which may lie past the last state.
    pub fn states(&self) -> impl Iterator<Item = usize> + '_ {
        self.marked.iter().flat_map(|block| members(*block))
    }

    pub fn total(&self) -> T {
        let sum = |block: &u32| self.masses[members(*block)].iter().fold(T::ZERO, |sum, mass| sum.plus(mass));
        self.marked.iter().fold(T::ZERO, |total, block| total.plus(&sum(block)))
    }

    pub fn scale(&mut self, factor: &T) {
        for state in self.marked.iter().flat_map(|block| members(*block)) {
            self.masses[state] = self.masses[state].times(factor);
        }
    }

    /// Hands each mass to `visit`, ascending, until none is left. What `visit` adds is handed to it in turn.
    #[inline]
    pub fn drain(
        &mut self,
        mut visit: impl FnMut(&mut Self, usize, T) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        // Where many blocks are marked, reading the marks is quicker than sorting.
        if 16 * self.marked.len() > self.is_marked.len() {
            self.marked.clear();
            self.marked.extend((0..).zip(&self.is_marked).filter(|(_, is)| **is).map(|(block, _)| block));
        } else {
            self.marked.make_contiguous().sort_unstable();
        }
        while let Some(block) = self.marked.pop_front() {
            self.is_marked[block as usize] = false;
            for state in members(block) {
                if !self.masses[state].is_zero() {
                    let mass = self.take(state);
                    visit(self, state, mass)?;
                }
            }
        }
        Ok(())
    }

    /// Empties this into `vector`, in place of what was there.
    #[inline]
    pub fn gather(&mut self, vector: &mut SparseVector<T>, budget: &Budget) -> Result<(), Stop> {
        vector.clear();
        budget.grow(vector, self.marked.len() * BLOCK)?;
        self.drain(|_, state, mass| {
            vector.push((state, mass));
            Ok(())
        })
    }
}

#[inline]
fn members(block: u32) -> Range<usize> {
    block as usize * BLOCK..(block as usize + 1) * BLOCK
}
