//! The weights of many states, packed so that adding a multiple of one to another allocates nothing.

use dashu_int::{UBig, Word};

use crate::budget::{Budget, Stop};

/// Some states by their numbers, each with a weight of `width` words, the lowest first.
pub(super) struct Row {
    /// What each weight is still to be multiplied by.
    pub factor: UBig,
    states: Vec<u32>,
    width: usize,
    words: Vec<Word>,
}

impl Row {
    pub fn of(state: u32, weight: UBig) -> Self {
        Self { factor: weight, states: vec![state], width: 1, words: vec![1] }
    }

    pub fn states(&self) -> &[u32] {
        &self.states
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// In the order of the states, and without the factor.
    pub fn weights(&self) -> impl Iterator<Item = UBig> {
        self.words.chunks_exact(self.width).map(UBig::from_words)
    }
}

/// A sparse accumulator, which builds one row after another.
#[derive(Default)]
pub(super) struct Accumulator {
    states: Vec<u32>,
    width: usize,
    words: Vec<Word>,
    /// For each state, 1 more than its place in the row, or 0.
    places: Vec<u32>,
}

impl Accumulator {
    /// Begins a sum of products whose two factors have up to so many `words` together.
    pub fn begin(&mut self, words: usize) {
        // One more holds the carries.
        self.width = words + 1;
    }

    /// Where the weight of `state` lies.
    #[inline]
    pub fn place(&mut self, state: u32, budget: &Budget) -> Result<u32, Stop> {
        match self.places.get(state as usize) {
            Some(place @ 1..) => Ok(*place - 1),
            _ => self.insert(state, budget),
        }
    }

    #[cold]
    fn insert(&mut self, state: u32, budget: &Budget) -> Result<u32, Stop> {
        if self.places.len() <= state as usize {
            self.places.resize(state as usize + 1, 0);
        }
        budget.grow(&mut self.words, self.width)?;
        self.words.resize(self.words.len() + self.width, 0);
        self.states.push(state);
        self.places[state as usize] = self.states.len() as u32;
        Ok(self.states.len() as u32 - 1)
    }

    /// Adds the weights of `row` from `first` on, each times `factor` in place of its own, to those at `places`.
    pub fn add(&mut self, places: &[u32], row: &Row, first: usize, factor: &[Word]) {
        let weights = &row.words[first * row.width..];
        // A width that is known when compiling unrolls the innermost loop.
        match row.width {
            1 => self.add_of_width(1, places, weights, factor),
            2 => self.add_of_width(2, places, weights, factor),
            3 => self.add_of_width(3, places, weights, factor),
            4 => self.add_of_width(4, places, weights, factor),
            5 => self.add_of_width(5, places, weights, factor),
            6 => self.add_of_width(6, places, weights, factor),
            width => self.add_of_width(width, places, weights, factor),
        }
    }

    #[inline(always)]
    fn add_of_width(&mut self, width: usize, places: &[u32], weights: &[Word], factor: &[Word]) {
        for (place, weight) in places.iter().zip(weights.chunks_exact(width)) {
            add_product(&mut self.words[*place as usize * self.width..][..self.width], weight, factor);
        }
    }

    /// The row, no wider than its greatest weight.
    pub fn finish(&mut self, factor: UBig, budget: &Budget) -> Result<Row, Stop> {
        let weights = || self.words.chunks_exact(self.width);
        let width =
            weights().filter_map(|weight| weight.iter().rposition(|word| *word != 0)).max().unwrap_or(0) + 1;
        let mut words = vec![];
        budget.grow(&mut words, self.states.len() * width)?;
        weights().for_each(|weight| words.extend_from_slice(&weight[..width]));
        self.words.clear();
        self.states.iter().for_each(|state| self.places[*state as usize] = 0);
        Ok(Row { factor, states: std::mem::take(&mut self.states), width, words })
    }
}

/// `sum += a * b` by long multiplication, where `sum` has room for that.
#[inline(always)]
fn add_product(sum: &mut [Word], a: &[Word], b: &[Word]) {
    let mut overflows = false;
    for (shift, digit) in b.iter().enumerate() {
        let (low, top) = sum[shift..=shift + a.len()].split_at_mut(a.len());
        let mut carry = 0;
        for (sum, word) in low.iter_mut().zip(a) {
            (*sum, carry) = word.carrying_mul_add(*digit, *sum, carry);
        }
        (top[0], overflows) = top[0].carrying_add(carry, overflows);
    }
    let mut at = a.len() + b.len();
    while overflows {
        (sum[at], overflows) = sum[at].overflowing_add(1);
        at += 1;
    }
}
