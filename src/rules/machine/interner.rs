//! Gives numbers to the values that do not fit in registers: texts, and the bags that cannot be packed.

use std::hash::Hash;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use arcstr::ArcStr;
use foldhash::HashMap;

use crate::value::Bag;

struct Interner<T> {
    values: Vec<T>,
    numbers: HashMap<T, i64>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { values: vec![], numbers: HashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Interner<T> {
    fn number(&mut self, value: &T) -> i64 {
        *self.numbers.entry(value.clone()).or_insert_with(|| {
            self.values.push(value.clone());
            self.values.len() as i64 - 1
        })
    }
}

/// The values that last as long as the rules, numbered from 0. A clone shares them.
#[derive(Clone)]
pub(crate) struct Lasting<T>(Arc<RwLock<Interner<T>>>);

impl<T> Default for Lasting<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T: Clone + Eq + Hash> Lasting<T> {
    fn read(&self) -> RwLockReadGuard<'_, Interner<T>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn number(&self, value: &T) -> i64 {
        let known = self.read().numbers.get(value).copied();
        known.unwrap_or_else(|| self.0.write().unwrap_or_else(PoisonError::into_inner).number(value))
    }

    pub fn value(&self, number: i64) -> T {
        self.read().values[number as usize].clone()
    }

    pub fn count(&self) -> usize {
        self.read().values.len()
    }
}

/// The values that one simulated game has made, and that are forgotten after it. Their numbers are negative.
/// Outside a simulation there are none, and every value lasts.
pub(crate) struct PerGame<T>(Option<Interner<T>>);

impl<T> Default for PerGame<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Clone + Eq + Hash> PerGame<T> {
    /// Says whether anything was forgotten.
    #[inline]
    pub fn begin_game(&mut self) -> bool {
        let forgets = self.0.as_ref().is_none_or(|own| !own.values.is_empty());
        if forgets {
            self.0 = Some(Interner::default());
        }
        forgets
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.as_ref().is_none_or(|own| own.values.is_empty())
    }

    /// A value keeps its number to the end of the game, even if another thread makes it last meanwhile.
    pub fn number(&mut self, value: &T, lasting: &Lasting<T>) -> i64 {
        let Some(own) = &mut self.0 else { return lasting.number(value) };
        let known = (!own.numbers.contains_key(value)).then(|| lasting.read().numbers.get(value).copied());
        known.flatten().unwrap_or_else(|| !own.number(value))
    }

    pub fn value(&self, number: i64, lasting: &Lasting<T>) -> T {
        match (&self.0, number) {
            (Some(own), ..0) => own.values[!number as usize].clone(),
            _ => lasting.value(number),
        }
    }

    /// The number of the same value that outlasts the game.
    pub fn made_lasting(&self, number: i64, lasting: &Lasting<T>) -> i64 {
        if number < 0 { lasting.number(&self.value(number, lasting)) } else { number }
    }
}

/// All that one simulated game has made. With the default, every value lasts.
#[derive(Default)]
pub(crate) struct Made {
    pub texts: PerGame<ArcStr>,
    pub bags: PerGame<Bag>,
}
