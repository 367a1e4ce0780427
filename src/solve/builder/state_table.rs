//! A numbered set of states, each in as few bits as the values seen so far need.

use smallvec::SmallVec;

use super::field::Field;
use crate::budget::{Budget, Stop};

const VACANT: u32 = u32::MAX;

pub(in crate::solve) struct StateTable {
    fields: Vec<Field>,
    words: usize,
    rows: Vec<u64>,
    /// The numbers of the states, by hash, with linear probing. The high bits, which no number needs, hold a
    /// fingerprint of the hash, so that a probe seldom fetches the row of another state from memory.
    table: Vec<u32>,
    /// `false` if making the table was stopped, which only `truncate` mends.
    is_hashed: bool,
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
            is_hashed: true,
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

    /// `find` for the states that lie one after another in `states`. It goes through them all at each step of a
    /// search, so that their reads from memory overlap. `prefetch` reads what the caller will want of a state.
    #[inline]
    pub fn find_all(
        &self,
        states: &[i64],
        keys: &mut Vec<u64>,
        numbers: &mut Vec<Option<u32>>,
        prefetch: impl Fn(usize) -> u64,
    ) {
        let (count, words) = (states.len() / self.width(), self.words);
        keys.resize(count * (words + 1), 0);
        numbers.clear();
        let (keys, hashes) = keys.split_at_mut(count * words);
        for (at, hash) in hashes.iter_mut().enumerate() {
            let key = &mut keys[at * words..][..words];
            numbers.push(pack(&self.fields, &states[at * self.width()..], key).then_some(0));
            *hash = hash_of(key);
        }
        let wrap = self.table.len() - 1;
        std::hint::black_box(hashes.iter().fold(0, |all, hash| all ^ self.table[*hash as usize & wrap]));
        for (number, hash) in numbers.iter_mut().zip(&*hashes) {
            *number = number.and_then(|_| self.search(*hash, |_| true).ok()).map(|number| number as u32);
        }
        std::hint::black_box(
            numbers
                .iter()
                .flatten()
                .fold(0, |all, it| all ^ self.rows[*it as usize * words] ^ prefetch(*it as usize)),
        );
        for (at, number) in numbers.iter_mut().enumerate() {
            let key = &keys[at * words..][..words];
            if number.is_some_and(|number| !self.is_row(number as usize, key)) {
                *number = self.probe(key).ok().map(|number| number as u32);
            }
        }
    }

    #[inline]
    pub fn read(&self, number: usize, state: &mut [i64]) {
        let row = &self.rows[number * self.words..][..self.words];
        for (value, field) in state.iter_mut().zip(&self.fields) {
            *value = field.value(row);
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
        if 4 * number >= 3 * self.table.len() {
            self.rehash(2 * self.table.len(), budget)?;
        }
        Ok(number)
    }

    /// Forgets all states from the one with this `number` on.
    pub fn truncate(&mut self, number: usize) {
        if number < self.len() || !self.is_hashed {
            self.rows.truncate(number * self.words);
            self.rehash(self.table.len(), &Budget::default()).expect("that budget has no limits");
        }
    }

    pub fn shrink_to_fit(&mut self) {
        self.rows.shrink_to_fit();
    }

    /// The number of `key`, or else the vacant slot where it belongs and its fingerprint.
    #[inline]
    fn probe(&self, key: &[u64]) -> Result<usize, (usize, u32)> {
        self.search(hash_of(key), |number| self.is_row(number, key))
    }

    #[inline]
    fn is_row(&self, number: usize, key: &[u64]) -> bool {
        self.rows[number * self.words..].iter().zip(key).all(|(a, b)| a == b)
    }

    /// The same for the first state with the fingerprint of `hash` that `is_wanted`.
    #[inline]
    fn search(&self, hash: u64, is_wanted: impl Fn(usize) -> bool) -> Result<usize, (usize, u32)> {
        let wrap = self.table.len() - 1;
        let (mut slot, fingerprint) = (hash as usize & wrap, (hash >> 32) as u32 & !(wrap as u32));
        while self.table[slot] != VACANT {
            let number = (self.table[slot] ^ fingerprint) as usize;
            if number <= wrap && is_wanted(number) {
                return Ok(number);
            }
            slot = (slot + 1) & wrap;
        }
        Err((slot, fingerprint))
    }

    fn rehash(&mut self, slots: usize, budget: &Budget) -> Result<(), Stop> {
        budget.reserve(size_of::<u32>() * (slots - self.table.len()))?;
        (self.table, self.is_hashed) = (vec![], false);
        self.table = vec![VACANT; slots];
        for (number, row) in self.rows.chunks_exact(self.words).enumerate() {
            budget.check_at(number)?;
            let (slot, fingerprint) = self.search(hash_of(row), |_| false).expect_err("none is wanted");
            self.table[slot] = fingerprint | number as u32;
        }
        self.is_hashed = true;
        Ok(())
    }

    /// Makes room for `state` and packs it.
    #[cold]
    fn widen(&mut self, state: &[i64], budget: &Budget) -> Result<(), Stop> {
        for (field, value) in self.fields.iter_mut().zip(state) {
            if self.rows.is_empty() {
                *field = Field::of(*value);
            }
            field.learn(*value);
        }
        if !self.rows.is_empty()
            && !self.fields.iter().any(Field::is_overgrown)
            && pack(&self.fields, state, &mut self.key)
        {
            return Ok(());
        }
        let widened = |(field, value): (&Field, &i64)| {
            field.widened(*value, self.rows.chunks_exact(self.words).map(|row| field.value(row)))
        };
        let (mut fields, mut word, mut shift) =
            (Vec::from_iter(self.fields.iter().zip(state).map(widened)), 0, 0);
        for field in &mut fields {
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
        self.is_hashed = false;
        (self.fields, self.words, self.rows, self.key) = (fields, words, rows, vec![0; words]);
        pack(&self.fields, state, &mut self.key);
        self.rehash(self.table.len(), budget)
    }
}

#[inline]
fn hash_of(key: &[u64]) -> u64 {
    super::hash_of(key.iter().map(|word| *word as i64))
}

/// Says whether every value fits.
#[inline(always)]
fn pack(fields: &[Field], state: &[i64], key: &mut [u64]) -> bool {
    let (mut excess, mut word, mut bits) = (0, 0, 0);
    for (field, value) in fields.iter().zip(state) {
        let offset = field.code(*value);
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
            let (asked, mut found) = (plain.iter().flat_map(|state| [*state, state.map(|it| it ^ 1)]), vec![]);
            packed.find_all(&Vec::from_iter(asked.clone().flatten()), &mut vec![], &mut found, |_| 0);
            let numbers = asked.map(|state| plain.iter().position(|own| *own == state).map(|it| it as u32));
            prop_assert_eq!(found, Vec::from_iter(numbers));
        }
    }
}
