//! How bags lie in registers.
//!
//! All the bags of a game have one *universe*: the items that the compiler expects them to hold. A bag is its length,
//! and then some words with a field of bits for each of those items, which counts its copies. A bag that has another
//! item, or more copies than a field can count, is interned instead: its first word is negative and gives its
//! number, and its other words are 0. So each bag has exactly one form, and the universe decides only the speed.

use std::cmp::Ordering;

use super::interner::{Lasting, PerGame};
use super::texts::Texts;
use crate::rules::ir::ScalarType;
use crate::value::{Bag, Value, face};

/// The sign is left free.
const BITS_PER_WORD: u32 = 63;

/// Enough to count the items of the largest bag.
const WIDEST_FIELD: u32 = 31;

/// A clone shares the interned bags.
#[derive(Clone)]
pub(crate) struct Packing {
    /// The universe, ascending. The index of an item is its slot.
    items: Vec<Value>,
    /// For each slot, how a register holds its item.
    codes: Vec<i64>,
    /// For each type of item, the code and the field of each, by code.
    fields: [Vec<(i64, Field)>; 3],
    words: usize,
    per_word: usize,
    bits: u32,
    /// 2^16 over `bits`, rounded up, since dividing is slow.
    reciprocal: u32,
    /// The most that a field can count.
    mask: i64,
    /// The bit just above each field of a word, where an overflow of that field shows.
    carries: i64,
    interned: Lasting<Bag>,
}

/// Where the copies of one item are counted.
#[derive(Clone, Copy)]
pub(super) struct Field {
    /// Among the registers of the bag.
    pub register: u32,
    pub shift: u32,
}

impl Default for Packing {
    fn default() -> Self {
        Self::new(vec![], 1)
    }
}

impl Packing {
    /// How many words it takes to count up to so many `copies` of so many `items`.
    pub fn words_for(items: usize, copies: usize) -> usize {
        let bits = (usize::BITS - copies.leading_zeros()).clamp(1, WIDEST_FIELD);
        items.div_ceil((BITS_PER_WORD / bits) as usize).max(1)
    }

    /// For ascending `items`, with at least so many `copies` of each. Spare bits make the fields wider.
    pub fn new(items: Vec<Value>, copies: usize) -> Self {
        let words = Self::words_for(items.len(), copies);
        let per_word = items.len().div_ceil(words).max(1);
        let bits = (BITS_PER_WORD / per_word as u32).min(WIDEST_FIELD);
        Self {
            items,
            codes: vec![],
            fields: Default::default(),
            words,
            per_word,
            bits,
            reciprocal: (1u32 << 16).div_ceil(bits),
            mask: (1 << bits) - 1,
            carries: (1..=per_word as u32).fold(0, |carries, field| carries | 1 << (field * bits)),
            interned: Lasting::default(),
        }
    }

    /// Must come before play, and after the constant texts have their numbers: their order shows in results, and
    /// may not depend on the universe.
    pub fn number_items(&mut self, texts: &Texts) {
        (self.codes, self.fields) = Default::default();
        for (slot, item) in self.items.iter().enumerate() {
            let code = super::code::encode(item, &mut |text| texts.number(text));
            let (ty, code) = ScalarType::of(item).zip(code).expect("the items are scalars");
            let field = self.field_of_slot(slot);
            self.codes.push(code);
            self.fields[ty as usize].push((code, field));
        }
        self.fields.iter_mut().for_each(|fields| fields.sort_unstable_by_key(|(code, _)| *code));
    }

    /// How many registers a bag takes.
    #[inline]
    pub fn width(&self) -> usize {
        1 + self.words
    }

    fn field_of_slot(&self, slot: usize) -> Field {
        Field {
            register: 1 + (slot / self.per_word) as u32,
            shift: (slot % self.per_word) as u32 * self.bits,
        }
    }

    pub(super) fn field_of_value(&self, item: &Value) -> Option<Field> {
        self.items.binary_search_by(|own| face::order(own, item)).ok().map(|slot| self.field_of_slot(slot))
    }

    /// That of the item which a register holds as `code`.
    #[inline]
    pub(super) fn field(&self, ty: ScalarType, code: i64) -> Option<Field> {
        let fields = &self.fields[ty as usize];
        // Most universes have no gaps.
        match fields.get(code.wrapping_sub(fields.first()?.0) as usize) {
            Some((own, field)) if *own == code => Some(*field),
            _ => fields.binary_search_by_key(&code, |(code, _)| *code).ok().map(|at| fields[at].1),
        }
    }

    /// Whether all the bags in `value` can be packed.
    pub fn can_pack(&self, value: &Value) -> bool {
        let fits = |(item, copies): &(Value, usize)| {
            *copies as i64 <= self.mask && self.field_of_value(item).is_some()
        };
        match value {
            Value::Bag(bag) => bag.runs().iter().all(fits),
            Value::List(items) => items.iter().all(|item| self.can_pack(&item)),
            _ => true,
        }
    }

    /// Fills the registers of a bag.
    pub fn write(&self, bag: &Bag, to: &mut [i64], made: &mut PerGame<Bag>) {
        to.fill(0);
        to[0] = bag.items().len() as i64;
        for (item, copies) in bag.runs() {
            match self.field_of_value(item).filter(|_| *copies as i64 <= self.mask) {
                Some(field) => to[field.register as usize] |= (*copies as i64) << field.shift,
                None => {
                    to[1..].fill(0);
                    to[1] = word_of(made.number(bag, &self.interned));
                    return;
                }
            }
        }
    }

    pub fn read(&self, bag: &[i64], made: &PerGame<Bag>) -> Bag {
        if !is_packed(bag) {
            return made.value(number_in(bag[1]), &self.interned);
        }
        let mut runs = vec![];
        self.each_run(bag, |slot, copies| runs.push((self.items[slot].clone(), copies as usize)));
        Bag::of_runs(runs)
    }

    /// If `bag` is interned only for one simulated game, gives it a number that outlasts the game.
    pub(super) fn make_lasting(&self, bag: &mut [i64], made: &PerGame<Bag>) {
        if !is_packed(bag) {
            bag[1] = word_of(made.made_lasting(number_in(bag[1]), &self.interned));
        }
    }

    /// A rough measure of how many values a bag takes, given how far each of its registers has ranged: the range of
    /// its length, for each item up to the last whose count has changed.
    pub(super) fn spread(&self, ranges: &[u64]) -> u64 {
        let items = ranges[1..].iter().map(|range| (u64::BITS - range.leading_zeros()).div_ceil(self.bits));
        ranges[0].max(1).saturating_mul(items.sum::<u32>().into())
    }

    /// As in `parts`: smaller bags first, and then by their ascending items. Both must be lasting.
    pub(super) fn order(&self, a: &[i64], b: &[i64]) -> Ordering {
        a[0].cmp(&b[0]).then_with(|| {
            if !is_packed(a) || !is_packed(b) {
                let [a, b] = [a, b].map(|bag| Value::from(self.read(bag, &PerGame::default())));
                return face::order(&a, &b);
            }
            a.iter().zip(b).find(|(a, b)| a != b).map_or(Ordering::Equal, |(a, b)| {
                let shift = (a ^ b).trailing_zeros() / self.bits * self.bits;
                (b >> shift & self.mask).cmp(&(a >> shift & self.mask))
            })
        })
    }
}

/// These work on the registers of packed bags. `None` leaves the job to the functions on values.
impl Packing {
    #[inline]
    pub(super) fn code(&self, slot: usize) -> i64 {
        self.codes[slot]
    }

    /// Calls `visit` with the slot and the copies of each item that `bag` holds, ascending.
    #[inline]
    pub(super) fn each_run(&self, bag: &[i64], mut visit: impl FnMut(usize, i64)) {
        for (index, mut word) in bag[1..].iter().copied().enumerate() {
            while word != 0 {
                let (field, copies) = self.take_lowest(&mut word);
                visit(index * self.per_word + field, copies);
            }
        }
    }

    /// Clears the lowest field of `word` that is not 0, and gives its index and its count.
    #[inline]
    fn take_lowest(&self, word: &mut i64) -> (usize, i64) {
        let field = (word.trailing_zeros() * self.reciprocal) >> 16;
        let copies = *word >> (field * self.bits) & self.mask;
        *word ^= copies << (field * self.bits);
        (field as usize, copies)
    }

    /// The slot of the item that has this `rank`, from 0, in the ascending list.
    #[inline]
    pub(super) fn slot_at(&self, bag: &[i64], mut rank: i64) -> Option<usize> {
        if !(0..bag[0]).contains(&rank) {
            return None;
        }
        for (index, mut word) in bag[1..].iter().copied().enumerate() {
            while word != 0 {
                let (field, copies) = self.take_lowest(&mut word);
                rank -= copies;
                if rank < 0 {
                    return Some(index * self.per_word + field);
                }
            }
        }
        None
    }

    #[inline]
    pub(super) fn copies(&self, bag: &[i64], field: Field) -> i64 {
        bag[field.register as usize] >> field.shift & self.mask
    }

    /// The bits of `field` in its register.
    pub(super) fn mask_of(&self, field: Field) -> i64 {
        self.mask << field.shift
    }

    #[inline]
    pub(super) fn can_change(&self, bag: &[i64], field: Field, more: i64) -> bool {
        (0..=self.mask).contains(&(self.copies(bag, field) + more))
            && bag[0] + more <= crate::limits::SIZE as i64
    }

    /// Puts in `more` copies of an item, or takes them out. If it fails, `bag` is as it was.
    #[inline]
    pub(super) fn change(&self, bag: &mut [i64], field: Field, more: i64) -> Option<()> {
        self.can_change(bag, field, more).then(|| {
            bag[0] += more;
            bag[field.register as usize] += more << field.shift;
        })
    }

    /// Puts in copies of the item in `slot`, which are known to fit.
    #[inline]
    pub(super) fn put(&self, bag: &mut [i64], slot: usize, copies: i64) {
        let field = self.field_of_slot(slot);
        bag[0] += copies;
        bag[field.register as usize] += copies << field.shift;
    }

    /// Adds or subtracts all the fields of a word at once. It fails if one of them carries or borrows.
    #[inline]
    pub(super) fn combine(&self, a: i64, b: i64, operation: fn(i64, i64) -> i64) -> Option<i64> {
        let result = operation(a, b);
        ((a ^ b ^ result) & self.carries == 0).then_some(result)
    }

    /// The word with 1 in each field that is not 0 in `word`.
    #[inline]
    pub(super) fn one_of_each(&self, word: i64) -> i64 {
        let (word, highest) = (word as u64, self.carries as u64 >> 1);
        let lower = highest - (highest >> (self.bits - 1));
        (((((word & lower) + lower) | word) & highest) >> (self.bits - 1)) as i64
    }
}

#[inline]
pub(super) fn is_packed(bag: &[i64]) -> bool {
    bag[1] >= 0
}

/// Zigzag coding, since the number of an interned bag has either sign.
fn word_of(number: i64) -> i64 {
    !((number << 1) ^ (number >> 63))
}

fn number_in(word: i64) -> i64 {
    (!word >> 1) ^ -(!word & 1)
}
