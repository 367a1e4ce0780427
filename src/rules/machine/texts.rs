//! Numbers the texts that registers hold.

use std::cmp::Ordering;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use arcstr::ArcStr;
use foldhash::HashMap;

#[derive(Default)]
struct Interner {
    texts: Vec<ArcStr>,
    numbers: HashMap<ArcStr, i64>,
}

impl Interner {
    fn number(&mut self, text: &ArcStr) -> i64 {
        *self.numbers.entry(text.clone()).or_insert_with(|| {
            self.texts.push(text.clone());
            self.texts.len() as i64 - 1
        })
    }
}

/// The texts that last as long as the rules: first the constants, then those that play has made. A clone shares them.
#[derive(Clone, Default)]
pub(crate) struct Texts {
    interner: Arc<RwLock<Interner>>,
    constants: usize,
}

impl Texts {
    fn read(&self) -> RwLockReadGuard<'_, Interner> {
        self.interner.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn number(&self, text: &ArcStr) -> i64 {
        let known = self.read().numbers.get(text).copied();
        known.unwrap_or_else(|| self.interner.write().unwrap_or_else(PoisonError::into_inner).number(text))
    }

    /// Takes all texts so far for constants.
    pub fn close_constants(&mut self) {
        let constants = self.read().texts.len();
        self.constants = constants;
    }

    /// Constants as they are written, then the `starting` texts of a game, then shorter texts before longer ones.
    /// The numbers of any but constants will not do, since they depend on what was played before.
    pub fn order(&self, a: i64, b: i64, starting: impl Iterator<Item = i64> + Clone) -> Ordering {
        if a.min(b) < self.constants as i64 {
            return a.cmp(&b);
        }
        let interner = self.read();
        let key = |number: i64| {
            let text = &interner.texts[number as usize];
            (starting.clone().position(|it| it == number).unwrap_or(usize::MAX), text.len(), text)
        };
        key(a).cmp(&key(b))
    }
}

/// The texts that one simulated game has made, and that are forgotten after it. Their numbers are negative.
/// Outside a simulation there are none, and every text lasts.
#[derive(Default)]
pub(super) struct GameTexts(Option<Interner>);

impl GameTexts {
    pub fn begin_game(&mut self) {
        if self.0.as_ref().is_none_or(|own| !own.texts.is_empty()) {
            self.0 = Some(Interner::default());
        }
    }

    /// A text keeps its number to the end of the game, even if another thread makes it last meanwhile.
    pub fn number(&mut self, text: &ArcStr, lasting: &Texts) -> i64 {
        let Some(own) = &mut self.0 else { return lasting.number(text) };
        let known = (!own.numbers.contains_key(text)).then(|| lasting.read().numbers.get(text).copied());
        known.flatten().unwrap_or_else(|| !own.number(text))
    }

    pub fn text(&self, number: i64, lasting: &Texts) -> ArcStr {
        match (&self.0, number) {
            (Some(own), ..0) => own.texts[!number as usize].clone(),
            _ => lasting.read().texts[number as usize].clone(),
        }
    }

    /// Gives the text in `register` a number that outlasts the game.
    pub fn make_lasting(&self, register: &mut i64, lasting: &Texts) {
        if *register < 0 {
            *register = lasting.number(&self.text(*register, lasting));
        }
    }
}
