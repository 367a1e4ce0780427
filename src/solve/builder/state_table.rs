//! A numbered set of states, each in as few bits as the values seen so far need.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use smallvec::SmallVec;

use crate::budget::{Budget, Stop};

const VACANT: u32 = u32::MAX;

/// Where one number of a state is kept. No field straddles two words.
#[derive(Clone, Copy, Default)]
struct Field {
    least: i64,
    /// The most by which a value may exceed `least`; one less than a power of two.
    mask: u64,
    word: u32,
    shift: u32,
}

pub(in crate::solve) struct StateTable {
    fields: Vec<Field>,
    words: usize,
    rows: Vec<u64>,
    /// The numbers of the states, by hash, with linear probing. The high bits, which no number needs, hold a
    /// fingerprint of the hash, so that a probe seldom fetches the row of another state from memory.
    table: Vec<u32>,
    key: Vec<u64>,
}

impl StateTable {
    /// For states of `width` numbers each.
    pub fn new(width: usize) -> Self {
        Self {
            fields: vec![Field::default(); width],
            words: 1,
            rows: vec![],
            table: vec![VACANT; 16],
            key: vec![0],
        }
    }

    pub fn len(&self) -> usize {
        self.rows.len() / self.words
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.rows[..]) + size_of_val(&self.table[..])
    }

    pub fn width(&self) -> usize {
        self.fields.len()
    }

    /// For each number of a state, how far apart its values lie in a sample that spans the whole set.
    pub fn ranges(&self) -> Vec<u64> {
        let (mut state, mut ranges) = (vec![0; self.width()], vec![(i64::MAX, i64::MIN); self.width()]);
        for number in (0..self.len()).rev().step_by(1 + (self.len() >> 16)).chain(0..self.len().min(1)) {
            self.read(number, &mut state);
            ranges
                .iter_mut()
                .zip(&state)
                .for_each(|(range, value)| *range = (range.0.min(*value), range.1.max(*value)));
        }
        ranges.into_iter().map(|(least, greatest)| greatest.abs_diff(least)).collect()
    }

    pub fn find(&self, state: &[i64]) -> Option<usize> {
        let mut key: SmallVec<[u64; 4]> = SmallVec::from_elem(0, self.words);
        pack(&self.fields, state, &mut key).then(|| self.probe(&key).ok())?
    }

    pub fn read(&self, number: usize, state: &mut [i64]) {
        let row = &self.rows[number * self.words..][..self.words];
        for (value, field) in state.iter_mut().zip(&self.fields) {
            *value = field.least.wrapping_add((row[field.word as usize] >> field.shift & field.mask) as i64);
        }
    }

    /// The number of `state`, which is added if it is new.
    #[inline]
    pub fn insert(&mut self, state: &[i64], budget: &Budget) -> Result<usize, Stop> {
        if !pack(&self.fields, state, &mut self.key) {
            self.widen(state, budget)?;
        }
        let (slot, fingerprint) = match self.probe(&self.key) {
            Ok(number) => return Ok(number),
            Err(vacancy) => vacancy,
        };
        let number = self.len();
        budget.grow(&mut self.rows, self.words)?;
        self.rows.extend_from_slice(&self.key);
        self.table[slot] = fingerprint | number as u32;
        if 2 * number >= self.table.len() {
            self.rehash(2 * self.table.len(), budget)?;
        }
        Ok(number)
    }

    /// The number of `key`, or else the vacant slot where it belongs and its fingerprint.
    #[inline]
    fn probe(&self, key: &[u64]) -> Result<usize, (usize, u32)> {
        let wrap = self.table.len() - 1;
        let hash = key.iter().fold(0, |hash, word| FixedState::default().hash_one(hash ^ word));
        let (mut slot, fingerprint) = (hash as usize & wrap, (hash >> 32) as u32 & !(wrap as u32));
        while self.table[slot] != VACANT {
            let number = (self.table[slot] ^ fingerprint) as usize;
            if number <= wrap && self.rows[number * self.words..].iter().zip(key).all(|(a, b)| a == b) {
                return Ok(number);
            }
            slot = (slot + 1) & wrap;
        }
        Err((slot, fingerprint))
    }

    fn rehash(&mut self, slots: usize, budget: &Budget) -> Result<(), Stop> {
        self.table = vec![];
        self.table = budget.filled(VACANT, slots)?;
        for (number, row) in self.rows.chunks_exact(self.words).enumerate() {
            budget.check_at(number)?;
            let (slot, fingerprint) = self.probe(row).expect_err("each state has one row");
            self.table[slot] = fingerprint | number as u32;
        }
        Ok(())
    }

    /// Makes room for `state` and packs it. A field grows on the side that it needs, and by two bits
    /// at least, so that all rows are rewritten only a few times.
    #[cold]
    fn widen(&mut self, state: &[i64], budget: &Budget) -> Result<(), Stop> {
        let (mut fields, mut word, mut shift) = (self.fields.clone(), 0, 0);
        for (field, &value) in fields.iter_mut().zip(state) {
            if self.rows.is_empty() {
                field.least = value;
            } else if value.wrapping_sub(field.least) as u64 > field.mask {
                let (above, below) =
                    (value.wrapping_sub(field.least) as u64, field.least.wrapping_sub(value) as u64);
                let needed = if below < above { below.saturating_add(field.mask) } else { above };
                let mask = u64::MAX >> needed.max(field.mask.saturating_mul(4)).max(3).leading_zeros();
                if below < above {
                    field.least = field.least.wrapping_sub((mask - field.mask) as i64);
                }
                field.mask = mask;
            }
            let bits = field.mask.count_ones();
            if shift + bits > 64 {
                (word, shift) = (word + 1, 0);
            }
            (field.word, field.shift) = (word, shift % 64);
            shift += bits;
        }
        let words = word as usize + 1;
        let (mut rows, mut values) = (budget.filled(0, self.len() * words)?, vec![0; fields.len()]);
        for (number, row) in rows.chunks_exact_mut(words).enumerate() {
            budget.check_at(number)?;
            self.read(number, &mut values);
            pack(&fields, &values, row);
        }
        (self.fields, self.words, self.rows, self.key) = (fields, words, rows, vec![0; words]);
        pack(&self.fields, state, &mut self.key);
        self.rehash(self.table.len(), budget)
    }
}

/// Says whether every value fits.
#[inline]
fn pack(fields: &[Field], state: &[i64], key: &mut [u64]) -> bool {
    let (mut excess, mut word, mut bits) = (0, 0, 0);
    for (field, value) in fields.iter().zip(state) {
        let offset = value.wrapping_sub(field.least) as u64;
        excess |= offset & !field.mask;
        if field.word != word {
            key[word as usize] = bits;
            (word, bits) = (field.word, 0);
        }
        bits |= offset << field.shift;
    }
    key[word as usize] = bits;
    excess == 0
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn states_are_numbered_as_in_a_plain_list(
            all in prop::collection::vec(prop::array::uniform4(prop_oneof![8 => -1i64..2, 2 => -99i64..99, 1 => any::<i64>()]), 1..80),
        ) {
            let (mut packed, mut plain) = (StateTable::new(4), vec![]);
            for state in all {
                if !plain.contains(&state) {
                    plain.push(state);
                }
                let number = packed.insert(&state, &Budget::default()).unwrap();
                prop_assert_eq!(plain[number], state);
            }
            for (number, state) in plain.iter().enumerate() {
                let mut read = [0; 4];
                packed.read(number, &mut read);
                prop_assert_eq!(read, *state);
            }
        }
    }
}
