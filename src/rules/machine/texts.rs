//! Numbers the texts that registers hold.

use std::cmp::Ordering;

use arcstr::ArcStr;

use super::interner::Lasting;

/// The texts that last as long as the rules: first the constants, then those that play has made. A clone shares them.
#[derive(Clone, Default)]
pub(crate) struct Texts {
    pub(super) lasting: Lasting<ArcStr>,
    constants: usize,
}

impl Texts {
    pub fn number(&self, text: &ArcStr) -> i64 {
        self.lasting.number(text)
    }

    /// Takes all texts so far for constants.
    pub fn close_constants(&mut self) {
        self.constants = self.lasting.count();
    }

    /// Constants as they are written, then the `starting` texts of a game, then shorter texts before longer ones.
    /// The numbers of any but constants will not do, since they depend on what was played before.
    pub fn order(&self, a: i64, b: i64, starting: impl Iterator<Item = i64> + Clone) -> Ordering {
        if a.min(b) < self.constants as i64 {
            return a.cmp(&b);
        }
        let key = |number: i64| {
            let text = self.lasting.value(number);
            (starting.clone().position(|it| it == number).unwrap_or(usize::MAX), text.len(), text)
        };
        key(a).cmp(&key(b))
    }
}
