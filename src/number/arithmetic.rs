//! Arithmetic: exact while both sides are exact, and floating point from then on.

use std::cmp::Ordering;
use std::sync::Arc;

use dashu_base::{BitTest, EstimatedLog2, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::{Arithmetic, Number, NumberError, TIE, check_bits};
use crate::limits;

type Answer = Result<Number, NumberError>;

impl Number {
    #[inline]
    fn combine(
        &self,
        other: &Self,
        operator: Arithmetic,
        exact: impl Fn(&RBig, &RBig) -> RBig,
        floating: impl Fn(f64, f64) -> f64,
    ) -> Answer {
        if let (Self::Int(a), Self::Int(b)) = (self, other)
            && let Some(result) = operator.in_one_word(*a, *b)
        {
            return Ok(Self::Int(result));
        }
        let both_exact = self.is_exact() && other.is_exact();
        // An exact side beyond the range of floats may still give a result within it.
        if (both_exact || self.is_beyond_floats() || other.is_beyond_floats())
            && let (Some(a), Some(b)) = (self.to_ratio(), other.to_ratio())
        {
            let result = exact(&a, &b);
            return if both_exact { Self::exact(result) } else { finite(result.to_f64().value()) };
        }
        let result = floating(self.nearest_in_range(), other.nearest_in_range());
        if self.is_infinite() || other.is_infinite() { defined(result) } else { finite(result) }
    }

    fn is_beyond_floats(&self) -> bool {
        matches!(self, Self::Big(_)) && !self.to_f64().is_normal()
    }

    /// Like `to_f64`, but a finite number stays finite, and one that is not zero stays so.
    fn nearest_in_range(&self) -> f64 {
        let float = self.to_f64();
        if !matches!(self, Self::Big(_)) {
            return float;
        }
        float.abs().clamp(f64::MIN_POSITIVE, f64::MAX) * f64::from(self.sign() as i8)
    }

    #[inline]
    pub fn add(&self, other: &Self) -> Answer {
        self.combine(other, Arithmetic::Add, |a, b| a + b, |a, b| a + b)
    }

    #[inline]
    pub fn subtract(&self, other: &Self) -> Answer {
        self.combine(other, Arithmetic::Subtract, |a, b| a - b, |a, b| a - b)
    }

    #[inline]
    pub fn multiply(&self, other: &Self) -> Answer {
        // A fraction has no factor in common with itself, and looking for one would take the most time.
        if let (Self::Big(a), Self::Big(b)) = (self, other)
            && Arc::ptr_eq(a, b)
        {
            return Self::exact(a.sqr());
        }
        self.combine(other, Arithmetic::Multiply, |a, b| a * b, |a, b| a * b)
    }

    pub fn divide(&self, other: &Self) -> Answer {
        self.combine(divisor(other)?, Arithmetic::Divide, |a, b| a / b, |a, b| a / b)
    }

    /// Divides, rounding down.
    pub fn div(&self, other: &Self) -> Answer {
        if let Some((quotient, _)) = self.approximate_division(divisor(other)?) {
            return finite(quotient);
        }
        self.combine(
            other,
            Arithmetic::Div,
            |a, b| floor_quotient(a, b).into(),
            |a, b| infinite_division(a, b).0,
        )
    }

    /// What `div` leaves over, which has the sign of `other`.
    pub fn modulo(&self, other: &Self) -> Answer {
        if let Some((_, remainder)) = self.approximate_division(divisor(other)?) {
            return finite(remainder);
        }
        self.combine(
            other,
            Arithmetic::Mod,
            |a, b| a - b * floor_quotient(a, b),
            |a, b| infinite_division(a, b).1,
        )
    }

    /// The quotient and the remainder, if both sides are finite and one is approximate.
    #[inline]
    fn approximate_division(&self, other: &Self) -> Option<(f64, f64)> {
        if self.is_exact() && other.is_exact() {
            return None;
        }
        let (a, b) = (self.to_ratio()?, other.to_ratio()?);
        let quotient = floor_quotient(&a, &b);
        let remainder = a.as_relaxed() - b.as_relaxed() * &quotient;
        // A remainder that `<` cannot tell from the divisor is one more whole divisor.
        if (&remainder / b.as_relaxed()).to_f64().value() >= 1.0 - TIE {
            return Some(((quotient + IBig::ONE).to_f64().value(), 0.0));
        }
        Some((quotient.to_f64().value(), remainder.to_f64().value()))
    }

    pub fn negate(&self) -> Answer {
        Self::ZERO.subtract(self)
    }

    pub fn abs(&self) -> Answer {
        if self.sign().is_lt() { self.negate() } else { self.add(&Self::ZERO) }
    }

    pub fn power(&self, exponent: &Self) -> Answer {
        if self.is_zero() && exponent.sign().is_lt() {
            return Err(NumberError::ReciprocalOfZero);
        }
        if self.is_exact()
            && exponent.is_whole()
            && let (Some(base), Some(exponent)) = (self.to_ratio(), exponent.to_ratio())
        {
            return whole_power(&base, exponent.numerator());
        }
        if self.sign().is_ge() {
            return self.approximate_power(exponent);
        }
        let Some(whole) = exponent.to_ratio().filter(|exponent| exponent.is_int()) else {
            return Err(NumberError::NegativeBase);
        };
        let magnitude = self.negate()?.approximate_power(exponent)?;
        if whole.numerator().bit(0) { magnitude.negate() } else { Ok(magnitude) }
    }

    /// For a base that is not negative.
    fn approximate_power(&self, exponent: &Self) -> Answer {
        let (base, power) = (self.nearest_in_range(), exponent.nearest_in_range());
        let (Some(ratio), Some(exact_power)) = (self.to_ratio(), exponent.to_ratio()) else {
            let base = match self.total_cmp(&Self::ONE) {
                Ordering::Less => base.min(0.5),
                Ordering::Equal => 1.0,
                Ordering::Greater => base.max(2.0),
            };
            return defined(base.powf(power));
        };
        if self.is_beyond_floats() {
            let (mantissa, twos) = split(&ratio);
            let scaled = twos as f64 * power;
            return finite(mantissa.powf(power) * scaled.fract().exp2() * scaled.trunc().exp2());
        }
        if matches!(self, Self::Big(_)) && (base - 1.0).abs() < 0.01 {
            // A large power would magnify the digits that the base loses as a float.
            let excess = ratio.as_relaxed() - IBig::ONE;
            let rough = excess.to_f64().value();
            let bend = if rough.is_normal() { rough.ln_1p() / rough } else { 1.0 };
            return finite(((excess * exact_power.as_relaxed()).to_f64().value() * bend).exp());
        }
        finite(base.powf(power))
    }

    pub fn sqrt(&self) -> Answer {
        if self.sign().is_lt() {
            return Err(NumberError::NegativeBase);
        }
        if self.is_beyond_floats() {
            return self.power(&Self::Approximate(0.5));
        }
        Ok(Self::Approximate(self.to_f64().sqrt()))
    }

    pub fn floor(&self) -> Answer {
        self.to_whole(RBig::floor)
    }

    pub fn ceil(&self) -> Answer {
        self.to_whole(RBig::ceil)
    }

    /// To `digits` places after the point, halves away from zero.
    pub fn round(&self, digits: i64) -> Answer {
        if digits == 0 {
            return self.to_whole(RBig::round);
        }
        if digits.unsigned_abs() > limits::DIGITS as u64 {
            return Err(NumberError::TooManyPlaces);
        }
        let scale = RBig::from(10).pow(digits as isize);
        let ratio = self.to_ratio().ok_or(NumberError::RoundingInfinity)?;
        Self::exact(RBig::from((&*ratio * &scale).round()) / scale)
    }

    fn to_whole(&self, rounding: fn(&RBig) -> IBig) -> Answer {
        match self {
            Self::Int(_) => Ok(self.clone()),
            _ => Self::whole(rounding(&*self.to_ratio().ok_or(NumberError::RoundingInfinity)?)),
        }
    }
}

fn whole_power(base: &RBig, exponent: &IBig) -> Answer {
    let larger = base.numerator().unsigned_abs().max(base.denominator().clone());
    if larger == UBig::ONE {
        // Powers of 0, 1 and -1 depend only on whether the exponent is zero, odd or even.
        let small = if exponent.is_zero() { 0 } else { 2 - isize::from(exponent.bit(0)) };
        return Number::exact(base.pow(small));
    }
    check_bits(f64::from(larger.log2_bounds().0) * exponent.to_f64().value().abs())?;
    Number::exact(base.pow(isize::try_from(exponent).expect("the size of the result was checked")))
}

fn floor_quotient(a: &RBig, b: &RBig) -> IBig {
    (a.as_relaxed() / b.as_relaxed()).floor()
}

/// The quotient and the remainder when a side is infinite.
fn infinite_division(a: f64, b: f64) -> (f64, f64) {
    if a.is_infinite() {
        (a / b, f64::NAN)
    } else if a != 0.0 && (a < 0.0) != (b < 0.0) {
        (-1.0, b)
    } else {
        (0.0, a)
    }
}

/// A float near 1 and a power of two, whose product is `ratio`.
pub(super) fn split(ratio: &RBig) -> (f64, isize) {
    let twos = ratio.numerator().bit_len() as isize - ratio.denominator().bit_len() as isize;
    ((ratio.as_relaxed() / RBig::from(2).pow(twos).relax()).to_f64().value(), twos)
}

fn divisor(number: &Number) -> Result<&Number, NumberError> {
    if number.is_zero() { Err(NumberError::DivisionByZero) } else { Ok(number) }
}

fn defined(float: f64) -> Answer {
    if float.is_nan() {
        return Err(NumberError::Indeterminate);
    }
    Ok(Number::Approximate(float + 0.0))
}

/// An overflow must not pass for `infinity`, which means that play never ends.
pub(super) fn finite(float: f64) -> Answer {
    if !float.is_finite() {
        return Err(NumberError::Overflow);
    }
    defined(float)
}
