//! The chance of being in each state, kept so that states without any cost no time.

use std::ops::Range;

use crate::budget::{Budget, Stop};
use crate::solve::semiring::Scalar;

/// States are marked as holding mass this many at a time: one cache line of floats.
const BLOCK: usize = 8;

pub(in crate::solve) struct Pile<T> {
    /// Zero outside the marked blocks.
    masses: Vec<T>,
    marked: Vec<bool>,
    blocks: Vec<u32>,
}

impl<T: Scalar> Pile<T> {
    pub fn new(states: usize, budget: &Budget) -> Result<Self, Stop> {
        let blocks = states.div_ceil(BLOCK);
        let (masses, marked) = (budget.filled(T::ZERO, blocks * BLOCK)?, budget.filled(false, blocks)?);
        Ok(Self { masses, marked, blocks: vec![] })
    }

    #[inline]
    pub fn get(&self, state: usize) -> &T {
        &self.masses[state]
    }

    #[inline]
    pub fn entry(&mut self, state: usize) -> &mut T {
        if !self.marked[state / BLOCK] {
            self.marked[state / BLOCK] = true;
            self.blocks.push((state / BLOCK) as u32);
        }
        &mut self.masses[state]
    }

    /// Every state that holds mass, among some that do not, which may lie past the last state.
    pub fn states(&self) -> impl Iterator<Item = usize> + '_ {
        self.blocks.iter().flat_map(|block| members(*block))
    }

    pub fn total(&self) -> T {
        let sum = |block: &u32| self.masses[members(*block)].iter().fold(T::ZERO, |sum, mass| sum.plus(mass));
        self.blocks.iter().fold(T::ZERO, |total, block| total.plus(&sum(block)))
    }

    pub fn scale(&mut self, factor: &T) {
        for state in self.blocks.iter().flat_map(|block| members(*block)) {
            self.masses[state] = self.masses[state].times(factor);
        }
    }

    /// Hands out the mass of `states`, ascending, and is empty afterwards unless `take` fails.
    #[inline]
    pub fn drain(&mut self, mut take: impl FnMut(usize, T) -> Result<(), Stop>) -> Result<(), Stop> {
        // Where many blocks are marked, reading the marks is quicker than sorting.
        if 16 * self.blocks.len() > self.marked.len() {
            self.blocks.clear();
            self.blocks
                .extend((0..).zip(&self.marked).filter(|(_, marked)| **marked).map(|(block, _)| block));
        } else {
            self.blocks.sort_unstable();
        }
        for block in self.blocks.drain(..) {
            self.marked[block as usize] = false;
            for state in members(block) {
                take(state, std::mem::replace(&mut self.masses[state], T::ZERO))?;
            }
        }
        Ok(())
    }
}

#[inline]
fn members(block: u32) -> Range<usize> {
    block as usize * BLOCK..(block as usize + 1) * BLOCK
}
