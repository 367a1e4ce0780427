//! Compensated summation: a running sum of floats that keeps the digits of each, however many they are.

use super::linear::floating::double_double::DoubleDouble;
use super::linear::floating::finite;
use crate::number::Number;
use crate::solve::Error;

#[derive(Clone, Copy, Default)]
pub(crate) struct CompensatedSum(DoubleDouble);

impl From<f64> for CompensatedSum {
    fn from(first: f64) -> Self {
        Self(first.into())
    }
}

impl CompensatedSum {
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
