//! How one number of a state is packed: as its distance from the least, or by a dictionary.

use foldhash::HashMap;

/// A field that would be wider than this, as the counts of a bag are, numbers its values instead. It stops doing so
/// if they become more than the second.
const WIDEST_PLAIN: u32 = 20;
const LARGEST_DICTIONARY: usize = if cfg!(test) { 6 } else { 1 << 16 };

/// Where one number of a state is kept. No field straddles two words.
#[derive(Clone, Default)]
pub(super) struct Field {
    least: i64,
    /// The most by which a value may exceed `least`; one less than a power of two.
    pub mask: u64,
    pub word: u32,
    pub shift: u32,
    /// If there is one, the field holds an index into it. `least` and the second mask are those without it.
    dictionary: Option<(Box<Dictionary>, u64)>,
    has_had_dictionary: bool,
}

#[derive(Clone, Default)]
struct Dictionary {
    all: Vec<i64>,
    codes: HashMap<i64, u32>,
}

impl Dictionary {
    /// Gives the index of `value`.
    fn insert(&mut self, value: i64) -> usize {
        *self.codes.entry(value).or_insert_with(|| {
            self.all.push(value);
            self.all.len() as u32 - 1
        }) as usize
    }
}

impl Field {
    /// One that has room for just `value`.
    pub fn of(value: i64) -> Self {
        Self { least: value, ..Self::default() }
    }

    /// Whether it must give its dictionary up.
    pub fn is_overgrown(&self) -> bool {
        self.dictionary.as_ref().is_some_and(|(values, _)| values.all.len() > LARGEST_DICTIONARY)
    }

    /// More than `mask` if it does not fit.
    #[inline]
    pub fn code(&self, value: i64) -> u64 {
        match &self.dictionary {
            None => value.wrapping_sub(self.least) as u64,
            Some((values, _)) => values.codes.get(&value).map_or(u64::MAX, |code| (*code).into()),
        }
    }

    #[inline]
    pub fn value(&self, row: &[u64]) -> i64 {
        let code = row[self.word as usize] >> self.shift & self.mask;
        self.dictionary
            .as_ref()
            .map_or(self.least.wrapping_add(code as i64), |(values, _)| values.all[code as usize])
    }

    /// A field grows on the side that it needs, and by two bits at least, so that all rows are rewritten only a few times.
    fn stretch(least: &mut i64, mask: &mut u64, value: i64) {
        let (above, below) = (value.wrapping_sub(*least) as u64, least.wrapping_sub(value) as u64);
        if above > *mask {
            let needed = if below < above { below.saturating_add(*mask) } else { above };
            let wider = u64::MAX >> needed.max(mask.saturating_mul(4)).max(3).leading_zeros();
            if below < above {
                *least = least.wrapping_sub((wider - *mask) as i64);
            }
            *mask = wider;
        }
    }

    /// Adds `value` to the dictionary, if there is one. The codes of the others stay as they are.
    pub fn learn(&mut self, value: i64) {
        if let Some((values, plain_mask)) = &mut self.dictionary {
            values.insert(value);
            Self::stretch(&mut self.least, plain_mask, value);
        }
    }

    /// The field that has room for a `value` which it has learnt, given those that it `holds`.
    pub fn widened(&self, value: i64, holds: impl Iterator<Item = i64>) -> Self {
        let mut field = self.clone();
        if field.dictionary.is_none() {
            Self::stretch(&mut field.least, &mut field.mask, value);
            if field.mask.count_ones() > WIDEST_PLAIN
                && !std::mem::replace(&mut field.has_had_dictionary, true)
            {
                let mut values = Dictionary::default();
                _ = [value]
                    .into_iter()
                    .chain(holds)
                    .take_while(|value| values.insert(*value) < LARGEST_DICTIONARY)
                    .count();
                (field.dictionary, field.mask) = (Some((Box::new(values), field.mask)), 0);
            }
        }
        match &field.dictionary {
            Some((values, plain_mask)) if values.all.len() > LARGEST_DICTIONARY => {
                (field.mask, field.dictionary) = (*plain_mask, None);
            }
            Some((values, _)) => Self::stretch(&mut 0, &mut field.mask, values.all.len() as i64 - 1),
            None => {}
        }
        field
    }
}
