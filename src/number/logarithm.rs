//! Logarithms and the exponential, also of exact numbers that no float can hold.

use std::cmp::Ordering;
use std::f64::consts::LN_2;

use super::arithmetic::{finite, split};
use super::{Number, NumberError};

impl Number {
    pub fn exp(&self) -> Result<Self, NumberError> {
        let power = self.to_f64().exp();
        if self.is_infinite() { Ok(Self::Approximate(power)) } else { finite(power) }
    }

    /// Of a number above 0, to a finite `base` above 0 other than 1; by default the natural one.
    /// It is exact if the number is exactly a whole power of the base.
    pub fn log(&self, base: Option<&Self>) -> Result<Self, NumberError> {
        if matches!(self, Self::Int(1)) {
            return Ok(Self::ZERO);
        }
        let Some(base) = base else { return Ok(Self::Approximate(self.ln()?.to_f64())) };
        let rough = self.ln()?.divide(&base.ln()?)?.multiply(&Self::Approximate(1.0))?.to_f64();
        let nearest = rough.round();
        if nearest.abs() > 1e15 || (rough - nearest).abs() > 1e-12 * nearest.abs() {
            return Ok(Self::Approximate(rough));
        }
        // Rounding must not carry it across a whole number, since `floor` and `ceil` often follow.
        let whole = Self::Int(nearest as i64);
        let Ok(power) = base.power(&whole) else { return Ok(Self::Approximate(rough)) };
        let side = self.total_cmp(&power);
        Ok(match if base.total_cmp(&Self::ONE).is_gt() { side } else { side.reverse() } {
            Ordering::Equal if self.is_exact() && base.is_exact() => whole,
            Ordering::Equal => Self::Approximate(nearest + 0.0),
            Ordering::Less => Self::Approximate(rough.min(nearest.next_down())),
            Ordering::Greater => Self::Approximate(rough.max(nearest.next_up())),
        })
    }

    /// The natural logarithm to the precision of a float. It is a fraction where it is too small for one.
    fn ln(&self) -> Result<Self, NumberError> {
        let (float, Self::Big(ratio)) = (self.to_f64(), self) else {
            return Ok(Self::Approximate(self.to_f64().ln()));
        };
        if !float.is_normal() {
            let (mantissa, twos) = split(ratio);
            return Ok(Self::Approximate(mantissa.ln() + twos as f64 * LN_2));
        }
        if (float - 1.0).abs() > 0.5 {
            return Ok(Self::Approximate(float.ln()));
        }
        // Near 1, a float has lost the digits that matter.
        let excess = self.subtract(&Self::ONE)?;
        Ok(if excess.to_f64().is_normal() { Self::Approximate(excess.to_f64().ln_1p()) } else { excess })
    }
}
