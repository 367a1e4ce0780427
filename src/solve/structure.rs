//! What a model may tell about its rules beyond single steps, so that the engine can save work.

use super::Model;

/// The same model, for another thread.
pub(crate) type Fork<'a> = Box<dyn Structure + Send + 'a>;

/// A set of the places of a state, one bit each.
pub(crate) type Places = u64;

#[inline]
pub(crate) fn each_place(mut places: Places, mut visit: impl FnMut(usize)) {
    while places != 0 {
        visit(places.trailing_zeros() as usize);
        places &= places - 1;
    }
}

/// The values that one place of a state may have: those in a range, with these `bits` under a `mask`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bound {
    pub place: usize,
    pub least: i64,
    pub most: i64,
    pub mask: i64,
    pub bits: i64,
}

impl Bound {
    pub fn any(place: usize) -> Self {
        Self { place, least: i64::MIN, most: i64::MAX, mask: 0, bits: 0 }
    }

    /// Only the value that it has in `state`.
    pub fn point(place: usize, state: &[i64]) -> Self {
        Self { least: state[place], most: state[place], ..Self::any(place) }
    }

    pub fn is_point(&self) -> bool {
        self.least == self.most
    }

    #[inline]
    pub fn holds_in(&self, state: &[i64]) -> bool {
        let value = state[self.place];
        (self.least <= value) & (value <= self.most) & (value & self.mask == self.bits)
    }

    /// For two bounds on one place that have a value in common.
    #[inline]
    pub fn and(&self, other: &Self) -> Self {
        let (least, most) = (self.least.max(other.least), self.most.min(other.most));
        Self { place: self.place, least, most, mask: self.mask | other.mask, bits: self.bits | other.bits }
    }

    /// For two such bounds: whether every value of this one is among the other's.
    #[inline]
    pub fn implies(&self, other: &Self) -> bool {
        self.is_point() || self.and(other) == *self
    }
}

/// A trace is concolic execution: while the model is asked about one state, it finds a box of states in which it
/// would take the same path through its rules, and so give the same answers.
pub(crate) trait Structure: Model {
    fn fork(&self) -> Fork<'_>;

    /// Says `false` if the model cannot be traced. Until `end_trace`, it may be asked about only one state.
    fn begin_trace(&self) -> bool;

    /// The places that the latest `step` has changed by the same amount, perhaps 0, anywhere in the box.
    /// It has given each other place the same value anywhere in the box.
    fn shifted(&self) -> Places;

    /// Gives the places that the box fixes to their values in `state`, and adds the `bounds` on others.
    fn end_trace(&self, state: &[i64], bounds: &mut Vec<Bound>) -> Places;

    /// If there are two seats and no rule tells them apart: for each place, its counterpart for the other seat.
    fn mirror(&self) -> Option<&[usize]>;

    /// Sums that may tell how far play has come, such as the number of pieces left. Mirroring keeps them.
    /// They only order the work, and no answer rests on them.
    fn quantities(&self, state: &[i64], quantities: &mut Vec<i64>);
}
