//! The weights of many states, packed so that adding a multiple of one to another allocates nothing.

use dashu_int::{DoubleWord, UBig, Word};

use crate::budget::{Budget, Stop};

/// Some states by their numbers, each with a weight of `width` words, the lowest first.
pub(super) struct Row {
    states: Vec<u32>,
    width: usize,
    words: Vec<Word>,
}

impl Row {
    pub fn of(state: u32, weight: &UBig) -> Self {
        Self { states: vec![state], width: weight.as_words().len(), words: weight.as_words().into() }
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// The words of a sum of multiples of rows by these factors. One more word holds the carries.
    pub fn width_of_sum<'a>(terms: impl Iterator<Item = (&'a Self, &'a UBig)>) -> usize {
        terms.map(|(row, factor)| row.width + factor.as_words().len()).max().unwrap_or(0) + 1
    }

    pub fn entries(&self) -> impl Iterator<Item = (u32, &[Word])> {
        self.states.iter().copied().zip(self.words.chunks_exact(self.width))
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
    pub fn begin(&mut self, width: usize) {
        self.width = width;
    }

    /// Adds `weight` times `factor` to the weight of `state`.
    #[inline]
    pub fn add(&mut self, state: u32, weight: &[Word], factor: &[Word], budget: &Budget) -> Result<(), Stop> {
        let place = match self.places.get(state as usize) {
            Some(place @ 1..) => *place as usize - 1,
            _ => self.insert(state, budget)?,
        };
        let (long, short) = if weight.len() >= factor.len() { (weight, factor) } else { (factor, weight) };
        let sum = &mut self.words[place * self.width..][..self.width];
        for (shift, digit) in short.iter().enumerate() {
            add_multiple(&mut sum[shift..], long, *digit);
        }
        Ok(())
    }

    fn insert(&mut self, state: u32, budget: &Budget) -> Result<usize, Stop> {
        if self.places.len() <= state as usize {
            self.places.resize(state as usize + 1, 0);
        }
        budget.grow(&mut self.words, self.width)?;
        self.words.resize(self.words.len() + self.width, 0);
        self.states.push(state);
        self.places[state as usize] = self.states.len() as u32;
        Ok(self.states.len() - 1)
    }

    /// The row, no wider than its greatest weight.
    pub fn finish(&mut self, budget: &Budget) -> Result<Row, Stop> {
        let weights = || self.words.chunks_exact(self.width);
        let width =
            weights().filter_map(|weight| weight.iter().rposition(|word| *word != 0)).max().unwrap_or(0) + 1;
        let mut words = vec![];
        budget.grow(&mut words, self.states.len() * width)?;
        weights().for_each(|weight| words.extend_from_slice(&weight[..width]));
        self.words.clear();
        self.states.iter().for_each(|state| self.places[*state as usize] = 0);
        Ok(Row { states: std::mem::take(&mut self.states), width, words })
    }
}

/// `sum += number * digit`, where `sum` has room for that.
#[inline]
fn add_multiple(sum: &mut [Word], number: &[Word], digit: Word) {
    let (low, high) = sum.split_at_mut(number.len());
    let mut carry: Word = 0;
    for (sum, word) in low.iter_mut().zip(number) {
        let full = DoubleWord::from(*word) * DoubleWord::from(digit)
            + DoubleWord::from(*sum)
            + DoubleWord::from(carry);
        (*sum, carry) = (full as Word, (full >> Word::BITS) as Word);
    }
    for sum in high {
        let overflows;
        (*sum, overflows) = sum.overflowing_add(carry);
        if !overflows {
            break;
        }
        carry = 1;
    }
}
