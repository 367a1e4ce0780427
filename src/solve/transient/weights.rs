//! The two arithmetics in which a clock moves mass: floats whose rounding does not add up, and fractions.

use dashu_base::{BitTest, Gcd};
use dashu_int::UBig;
use dashu_ratio::RBig;

use crate::number::Number;
use crate::solve::Error;
use crate::solve::compensated::CompensatedSum;
use crate::solve::random::GOLDEN;
use crate::solve::semiring::Scalar;

/// A smaller float counts as nothing, which keeps clear of slow subnormal numbers.
pub(in crate::solve) const LEAST_MASS: f64 = 1e-300;

pub(in crate::solve) trait Weights: Send + 'static {
    type Mass: Scalar + Send;

    /// From the chance and the count of each transition.
    fn new<'a>(transitions: impl Iterator<Item = (&'a RBig, u32)> + Clone) -> Self;

    fn is_nothing(mass: &Self::Mass) -> bool;

    /// About how many floating products take as long as one product with `mass`.
    fn cost(mass: &Self::Mass) -> u64;

    /// What each transition multiplies mass by in this tick.
    fn weights(&self) -> &[Self::Mass];

    /// The chance that `mass` stands for, if it waits for the tick that is `ahead` of this one.
    fn chance(&self, mass: &Self::Mass, ahead: usize) -> Result<Number, Error>;

    /// Ends a tick in which some mass has `left`, and may give a factor for all that is `held`.
    fn advance(&mut self, left: &Self::Mass, held: &Number) -> Option<Self::Mass>;
}

/// The float nearest to 1/6 is short by 6e-17 of itself, which makes 1e-9 in 20 million ticks. So each weight is
/// now the float below its chance and now the one above, right on average; and a ledger of the mass that has left
/// puts back what the rounding of sums has lost.
pub(in crate::solve) struct Dithered {
    weights: Vec<f64>,
    /// The float below each chance, and how far it is from there to the chance, in 2^-64 of a step.
    below: Vec<(f64, u64)>,
    ticks: u64,
    expected: CompensatedSum,
    at_last_audit: f64,
}

const TICKS_PER_AUDIT: u64 = 1024;

impl Weights for Dithered {
    type Mass = f64;

    fn new<'a>(transitions: impl Iterator<Item = (&'a RBig, u32)> + Clone) -> Self {
        let exactly = |float: f64| RBig::try_from(float).expect("a chance is finite");
        let split = |chance: &RBig| {
            let nearest = f64::of(chance);
            let below = if exactly(nearest) > *chance { nearest.next_down() } else { nearest };
            let share = f64::of(&(chance - exactly(below))) / (below.next_up() - below);
            (nearest, (below, (share * 2f64.powi(64)) as u64))
        };
        let (weights, below) = transitions.map(|(chance, _)| split(chance)).unzip();
        Self { weights, below, ticks: 0, expected: CompensatedSum::from(1.0), at_last_audit: 1.0 }
    }

    #[inline]
    fn is_nothing(mass: &f64) -> bool {
        *mass < LEAST_MASS
    }

    #[inline]
    fn cost(_: &f64) -> u64 {
        1
    }

    #[inline]
    fn weights(&self) -> &[f64] {
        &self.weights
    }

    #[inline]
    fn chance(&self, mass: &f64, _: usize) -> Result<Number, Error> {
        Ok(Number::Approximate(*mass))
    }

    fn advance(&mut self, left: &f64, held: &Number) -> Option<f64> {
        self.ticks += 1;
        // Multiples of the golden ratio spread evenly, and fall in step with no period of a game.
        let phase = self.ticks.wrapping_mul(GOLDEN);
        for (weight, (below, share)) in self.weights.iter_mut().zip(&self.below) {
            *weight = f64::from_bits(below.to_bits() + u64::from(phase < *share));
        }
        self.expected.add(-left);
        if !self.ticks.is_multiple_of(TICKS_PER_AUDIT) {
            return None;
        }
        let (expected, held) = (self.expected.value(), held.to_f64());
        // Where mass drains fast, the ledger has lost its digits, and rounding has had no time to add up.
        let trusted = expected > 0.5 * self.at_last_audit && held > 1e20 * LEAST_MASS;
        if !trusted {
            self.expected = CompensatedSum::from(held);
        }
        self.at_last_audit = self.expected.value();
        trusted.then(|| expected / held)
    }
}

/// Masses grow by the common denominator of the chances in each tick, so that most stay whole and need no reducing.
pub(in crate::solve) struct Scaled {
    weights: Vec<RBig>,
    denominator: RBig,
    /// The mass that stands for a chance of 1 in this tick.
    unit: RBig,
}

impl Weights for Scaled {
    type Mass = RBig;

    fn new<'a>(transitions: impl Iterator<Item = (&'a RBig, u32)> + Clone) -> Self {
        let single = transitions.clone().filter(|(_, count)| *count == 1);
        let denominator = RBig::from(common_denominator(single.map(|(chance, _)| chance)));
        let weights = transitions.map(|(chance, count)| chance * denominator.pow(count as isize)).collect();
        Self { weights, denominator, unit: RBig::ONE }
    }

    fn is_nothing(mass: &RBig) -> bool {
        mass.is_zero()
    }

    fn cost(mass: &RBig) -> u64 {
        let [above, below] =
            [mass.numerator().bit_len(), mass.denominator().bit_len()].map(|bits| bits as u64 / 64);
        100 + 4 * above + 20 * above * below
    }

    fn weights(&self) -> &[RBig] {
        &self.weights
    }

    fn chance(&self, mass: &RBig, ahead: usize) -> Result<Number, Error> {
        Ok(Number::exact(mass / (&self.unit * self.denominator.pow(ahead as isize)))?)
    }

    fn advance(&mut self, _: &RBig, _: &Number) -> Option<RBig> {
        self.unit *= &self.denominator;
        None
    }
}

pub(in crate::solve) fn common_denominator<'a>(chances: impl Iterator<Item = &'a RBig>) -> UBig {
    chances.map(RBig::denominator).fold(UBig::ONE, |common, next| next / (&common).gcd(next) * common)
}
