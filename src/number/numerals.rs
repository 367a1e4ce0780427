//! Writes numbers as people read them, and as they can be pasted back.

use std::fmt;

use dashu_base::{Abs, BitTest, UnsignedAbs};
use dashu_int::UBig;
use dashu_ratio::RBig;

use super::Number;

/// Significant digits of an approximate number.
pub(crate) const SHOWN_DIGITS: usize = 9;

/// A fraction is written as a decimal if that ends within this many places.
const DECIMAL_PLACES: usize = 12;

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(int) => write!(f, "{int}"),
            Self::Big(ratio) if ratio.is_int() => write!(f, "{}", ratio.numerator()),
            Self::Big(ratio) => match short_decimal(ratio) {
                Some(decimal) => f.write_str(&decimal),
                None => write!(f, "{}/{}", ratio.numerator(), ratio.denominator()),
            },
            Self::Approximate(_) => f.write_str(&significant(self, SHOWN_DIGITS)),
            Self::Estimate(estimate) => estimate.fmt(f),
        }
    }
}

/// Whether it is written as `1/3`.
pub(crate) fn is_written_as_fraction(number: &Number) -> bool {
    matches!(number, Number::Big(ratio) if !ends_soon(ratio))
}

fn ends_soon(ratio: &RBig) -> bool {
    u64::try_from(ratio.denominator())
        .is_ok_and(|denominator| 10u64.pow(DECIMAL_PLACES as u32).is_multiple_of(denominator))
}

fn short_decimal(ratio: &RBig) -> Option<String> {
    ends_soon(ratio).then(|| {
        let scaled =
            ratio.numerator().unsigned_abs() * UBig::from(10u8).pow(DECIMAL_PLACES) / ratio.denominator();
        let digits = scaled.to_string();
        let exponent = digits.len() as isize - 1 - DECIMAL_PLACES as isize;
        format!("{}{}", if *ratio < RBig::ZERO { "-" } else { "" }, positional(&digits, exponent))
    })
}

/// Any number as a decimal of at most `count` significant digits.
pub(crate) fn significant(number: &Number, count: usize) -> String {
    let sign = if number.sign().is_lt() { "-" } else { "" };
    let (digits, exponent) = match number {
        _ if number.is_zero() => return "0".into(),
        _ if number.is_infinite() => return format!("{sign}infinity"),
        Number::Big(ratio) if !number.to_f64().is_normal() => leading_digits_of_ratio(ratio, count),
        _ => leading_digits(number.to_f64().abs(), count),
    };
    if (-5..count.max(SHOWN_DIGITS) as isize).contains(&exponent) {
        format!("{sign}{}", positional(&digits, exponent))
    } else {
        format!("{sign}{}e{exponent}", positional(&digits, 0))
    }
}

/// The first digits, and the power of ten of the first of them.
pub(crate) fn leading_digits(magnitude: f64, count: usize) -> (String, isize) {
    let scientific = format!("{magnitude:.*e}", count - 1);
    let (mantissa, exponent) = scientific.split_once('e').expect("the `e` format has an exponent");
    (mantissa.replace('.', ""), exponent.parse().expect("an exponent is a number"))
}

fn leading_digits_of_ratio(ratio: &RBig, count: usize) -> (String, isize) {
    let twos = ratio.numerator().bit_len() as f64 - ratio.denominator().bit_len() as f64;
    let tens = (twos * std::f64::consts::LOG10_2) as isize;
    let near_one = ratio.as_relaxed().clone().abs() * RBig::from(10).relax().pow(-tens);
    let (digits, exponent) = leading_digits(near_one.to_f64().value(), count);
    (digits, exponent + tens)
}

/// Places the point in `digits`, the first of which counts 10^`exponent`, and drops needless zeros.
fn positional(digits: &str, exponent: isize) -> String {
    let digits = digits.trim_end_matches('0');
    match usize::try_from(exponent + 1) {
        Ok(0) | Err(_) => format!("0.{}{digits}", "0".repeat(exponent.unsigned_abs() - 1)),
        Ok(whole) if whole >= digits.len() => format!("{digits}{}", "0".repeat(whole - digits.len())),
        Ok(whole) => format!("{}.{}", &digits[..whole], &digits[whole..]),
    }
}
