//! A numbered set of rows that is cheap to fill and to clear. For many rows, `StateTable` takes less memory.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

const VACANT: u32 = u32::MAX;

/// Up to so many rows are searched one by one.
const FEW: usize = 8;

#[derive(Default)]
pub(in crate::solve) struct RowSet {
    width: usize,
    count: usize,
    rows: Vec<i64>,
    /// The numbers of the rows, by hash, with linear probing. Empty while they are few.
    table: Vec<u32>,
}

#[inline]
pub(in crate::solve) fn hash_of(numbers: impl IntoIterator<Item = i64>) -> u64 {
    numbers.into_iter().fold(0, |hash, number| FixedState::default().hash_one(hash ^ number as u64))
}

impl RowSet {
    /// Forgets all rows. Those to come have `width` numbers.
    #[inline]
    pub fn reset(&mut self, width: usize) {
        (self.width, self.count) = (width, 0);
        self.rows.clear();
        self.table.clear();
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn row(&self, number: usize) -> &[i64] {
        &self.rows[number * self.width..][..self.width]
    }

    /// The number of `row`, which is added if it is new.
    #[inline]
    pub fn insert(&mut self, row: &[i64]) -> usize {
        let is_at = |number: usize| self.row(number).iter().zip(row).all(|(a, b)| a == b);
        if self.table.is_empty() {
            if let Some(number) = (0..self.count).find(|number| is_at(*number)) {
                return number;
            }
        } else {
            let slot = self.probe(row, is_at);
            if self.table[slot] != VACANT {
                return self.table[slot] as usize;
            }
            self.table[slot] = self.count as u32;
        }
        self.rows.extend(row.iter().copied());
        self.count += 1;
        if self.count > FEW && 2 * self.count > self.table.len() {
            self.rehash();
        }
        self.count - 1
    }

    #[inline]
    fn probe(&self, row: &[i64], is_at: impl Fn(usize) -> bool) -> usize {
        let wrap = self.table.len() - 1;
        let mut slot = hash_of(row.iter().copied()) as usize & wrap;
        while self.table[slot] != VACANT && !is_at(self.table[slot] as usize) {
            slot = (slot + 1) & wrap;
        }
        slot
    }

    fn rehash(&mut self) {
        self.table.clear();
        self.table.resize(4 * self.count.next_power_of_two(), VACANT);
        for number in 0..self.count {
            let slot = self.probe(self.row(number), |_| false);
            self.table[slot] = number as u32;
        }
    }
}
