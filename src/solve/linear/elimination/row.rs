//! The row that is being eliminated, spread over an array so that adding to an entry takes one step.

use crate::budget::{Budget, Stop};
use crate::solve::semiring::Scalar;

/// Takes the chances of leaving one state. Targets may repeat, and the state itself is ignored.
pub(crate) struct WorkRow<T> {
    /// The place of this row in the order of elimination.
    at: u32,
    /// The place of each state in that order; empty if it is their own.
    pub(super) places: Vec<u32>,
    /// Zero wherever `present` is false.
    values: Vec<T>,
    present: Vec<bool>,
    /// The entries before `at`, descending.
    earlier: Vec<u32>,
    pub(super) later: Vec<u32>,
    pub(super) leaked: T,
}

impl<T: Scalar> WorkRow<T> {
    /// A move to another of the states that are solved together.
    #[inline]
    pub fn to(&mut self, state: usize, chance: &T) {
        let value = self.entry(self.places.get(state).map_or(state as u32, |place| *place));
        *value = value.plus(chance);
    }

    /// A move to anywhere else.
    #[inline]
    pub fn leak(&mut self, chance: &T) {
        self.leaked = self.leaked.plus(chance);
    }

    pub(super) fn new() -> Self {
        let (places, values, present, earlier, later) = Default::default();
        Self { at: 0, places, values, present, earlier, later, leaked: T::ZERO }
    }

    pub(super) fn make_room(&mut self, size: usize, budget: &Budget) -> Result<(), Stop> {
        if self.values.len() < size {
            (self.values, self.present) = (budget.filled(T::ZERO, size)?, budget.filled(false, size)?);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn begin(&mut self, at: usize) {
        (self.at, self.present[at], self.leaked) = (at as u32, true, T::ZERO);
    }

    pub(super) fn entries(&self) -> usize {
        self.earlier.len() + self.later.len()
    }

    #[inline]
    pub(super) fn entry(&mut self, place: u32) -> &mut T {
        if !std::mem::replace(&mut self.present[place as usize], true) {
            if place > self.at {
                self.later.push(place);
            } else if self.earlier.last().is_none_or(|last| *last > place) {
                self.earlier.push(place);
            } else {
                self.earlier.insert(self.earlier.partition_point(|other| *other > place), place);
            }
        }
        &mut self.values[place as usize]
    }

    #[inline]
    pub(super) fn take(&mut self, place: u32) -> T {
        self.present[place as usize] = false;
        std::mem::replace(&mut self.values[place as usize], T::ZERO)
    }

    #[inline]
    pub(super) fn take_earliest(&mut self) -> Option<(u32, T)> {
        self.earlier.pop().map(|place| (place, self.take(place)))
    }
}
