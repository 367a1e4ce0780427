//! Numbers found by simulation, and their margins.

use std::fmt;
use std::sync::Arc;

use super::{Number, numerals};

/// The standard errors in a margin, which make it 95%.
const MARGIN: f64 = 1.96;

/// The standard errors within which `~=` holds.
const CLOSE: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    /// Finite.
    pub value: f64,
    /// Infinite if one game is all there is to go by.
    pub margin: f64,
}

impl Estimate {
    pub fn new(value: f64, standard_error: f64) -> Self {
        Self { value, margin: MARGIN * standard_error }
    }

    /// The share of `games` that were `hits`. Wilson's interval is lopsided, and the margin reaches its far end.
    pub fn chance(hits: f64, games: f64) -> Self {
        let (value, square) = (hits / games, MARGIN * MARGIN);
        let half_width = MARGIN * (hits * (games - hits) / games + square / 4.0).sqrt();
        let off_centre = square * (0.5 - value).abs();
        Self { value, margin: (half_width + off_centre) / (games + square) }
    }

    /// How far apart two independent estimates with these margins may be and still be close.
    pub fn leeway(a: f64, b: f64) -> f64 {
        CLOSE / MARGIN * (a * a + b * b).sqrt()
    }

    /// The places after the point that are worth showing: to the margin's first digit, and one more after a 1.
    pub fn places(&self) -> Option<usize> {
        self.margin.is_normal().then(|| {
            let (digits, exponent) = numerals::leading_digits(self.margin, 2);
            usize::try_from(isize::from(digits.starts_with('1')) - exponent).unwrap_or(0)
        })
    }
}

impl From<Estimate> for Number {
    fn from(estimate: Estimate) -> Self {
        Self::Estimate(Arc::new(estimate))
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.places() {
            Some(places) => {
                let value = format!("{:.places$}", self.value);
                // What rounds to zero has no sign.
                let is_zero = !value.contains(|digit| matches!(digit, '1'..='9'));
                let value = if is_zero { value.trim_start_matches('-') } else { &value };
                write!(f, "{value} ± {:.places$}", self.margin)
            }
            None => write!(f, "{} ± {}", Number::Approximate(self.value), Number::Approximate(self.margin)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_still_two_words() {
        assert_eq!(size_of::<Number>(), 16);
    }

    #[test]
    fn the_margin_decides_how_many_digits_are_shown() {
        let shown = |value, margin| Estimate { value, margin }.to_string();
        assert_eq!(shown(39.2213, 0.0496), "39.22 ± 0.05");
        assert_eq!(shown(39.2213, 0.0149), "39.221 ± 0.015");
        assert_eq!(shown(39.2213, 0.0999), "39.22 ± 0.10");
        assert_eq!(shown(12345.6, 678.9), "12346 ± 679");
        assert_eq!(shown(-0.00025, 0.013), "0.000 ± 0.013");
        assert_eq!(shown(-0.0025, 0.13), "0.00 ± 0.13");
        assert_eq!(shown(-0.25, 0.13), "-0.25 ± 0.13");
        assert_eq!(shown(7.0, 0.0), "7 ± 0");
        assert_eq!(shown(7.0, f64::INFINITY), "7 ± infinity");
    }

    /// The ends of Wilson's interval are the chances from which the share is 1.96 standard errors away.
    #[test]
    fn the_margin_of_a_chance_reaches_the_far_end_of_wilsons_interval() {
        for (hits, games) in [(0.0, 1.0), (0.0, 20.0), (3.0, 10.0), (50.0, 100.0), (1e6, 1e6)] {
            let Estimate { value, margin } = Estimate::chance(hits, games);
            let end = if value < 0.5 { value + margin } else { value - margin };
            assert!((margin / (end * (1.0 - end) / games).sqrt() - 1.96).abs() < 1e-9, "{hits} of {games}");
        }
    }
}
