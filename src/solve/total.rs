//! A running sum of floats that keeps the digits of each, however many they are.

use super::floating::double::Double;
use super::floating::finite;
use crate::number::Number;
use crate::solve::Error;

#[derive(Clone, Copy, Default)]
pub(crate) struct Total(Double);

impl From<f64> for Total {
    fn from(first: f64) -> Self {
        Self(first.into())
    }
}

impl Total {
    #[inline]
    pub fn add(&mut self, term: f64) {
        self.0 = self.0.plus(term.into());
    }

    #[inline]
    pub fn value(self) -> f64 {
        self.0.high
    }

    pub fn to_number(self) -> Result<Number, Error> {
        finite(self.value())
    }
}
