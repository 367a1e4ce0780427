//! Numbers the texts that registers hold.

use std::cmp::Ordering;
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use arcstr::ArcStr;
use foldhash::HashMap;

use crate::value::Value;

#[derive(Default)]
struct Table {
    texts: Vec<ArcStr>,
    numbers: HashMap<ArcStr, usize>,
}

impl Table {
    fn number(&mut self, text: &ArcStr) -> usize {
        *self.numbers.entry(text.clone()).or_insert_with(|| {
            self.texts.push(text.clone());
            self.texts.len() - 1
        })
    }
}

/// The texts that last as long as the rules: first the constants, then those that play has made.
#[derive(Default)]
pub(super) struct Texts {
    table: RwLock<Table>,
    constants: usize,
}

impl Texts {
    pub fn number(&self, text: &ArcStr) -> i64 {
        self.find(text).unwrap_or_else(|| write(&self.table).number(text) as i64)
    }

    fn find(&self, text: &ArcStr) -> Option<i64> {
        read(&self.table).numbers.get(text).map(|number| *number as i64)
    }

    /// Takes all texts so far for constants.
    pub fn close_constants(&mut self) {
        self.constants = read(&self.table).texts.len();
    }

    /// Constants as they are written, then shorter texts before longer ones. The numbers of texts that play
    /// has made will not do, since they depend on what was played before.
    pub fn order(&self, a: i64, b: i64) -> Ordering {
        if a.min(b) < self.constants as i64 {
            return a.cmp(&b);
        }
        let table = read(&self.table);
        let [a, b] = [a, b].map(|number| &table.texts[number as usize]);
        (a.len(), a).cmp(&(b.len(), b))
    }
}

/// For each thread of a simulation, the texts that its present game has made. Their numbers are negative:
/// the complement of the thread times 2^32, plus the place in its table.
#[derive(Default)]
pub(super) struct GameTexts(RwLock<Vec<Table>>);

impl GameTexts {
    pub fn begin_game(&self, thread: usize) {
        if read(&self.0).get(thread).is_some_and(|table| !table.texts.is_empty()) {
            write(&self.0)[thread] = Table::default();
        }
    }

    /// A text keeps its number to the end of the game, even if another thread makes it last meanwhile.
    pub fn number(&self, thread: usize, text: &ArcStr, lasting: &Texts) -> i64 {
        let number = |place: usize| !((thread as i64) << 32 | place as i64);
        let known = read(&self.0).get(thread).and_then(|table| table.numbers.get(text).copied());
        known.map(number).or_else(|| lasting.find(text)).unwrap_or_else(|| {
            let tables = &mut *write(&self.0);
            tables.resize_with(tables.len().max(thread + 1), Table::default);
            number(tables[thread].number(text))
        })
    }

    pub fn text(&self, number: i64, lasting: &Texts) -> ArcStr {
        match usize::try_from(number) {
            Ok(place) => read(&lasting.table).texts[place].clone(),
            Err(_) => read(&self.0)[(!number >> 32) as usize].texts[!number as u32 as usize].clone(),
        }
    }

    pub fn value(&self, number: i64, lasting: &Texts) -> Value {
        Value::text(self.text(number, lasting))
    }
}

fn read<T>(lock: &RwLock<T>) -> RwLockReadGuard<'_, T> {
    lock.read().unwrap_or_else(PoisonError::into_inner)
}

fn write<T>(lock: &RwLock<T>) -> RwLockWriteGuard<'_, T> {
    lock.write().unwrap_or_else(PoisonError::into_inner)
}
