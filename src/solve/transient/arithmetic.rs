//! The two arithmetics of a long run of steps: floats whose rounding does not add up, and fractions.

use dashu_ratio::RBig;

use crate::budget::{Budget, Stop};
use crate::number::Number;
use crate::solve::Error;
use crate::solve::compensated::CompensatedSum;
use crate::solve::linear::exact::common_multiple;
use crate::solve::random::GOLDEN;
use crate::solve::semiring::{LEAST_MASS, Scalar};

pub(super) trait StepArithmetic: Sized + Send + 'static {
    type Mass: Scalar + Send;

    /// From the chance and the reward of each transition.
    fn new<'a>(
        transitions: impl Iterator<Item = (&'a RBig, u32)> + Clone,
        budget: &Budget,
    ) -> Result<Self, Stop>;

    /// What each transition multiplies mass by in this step.
    fn weights(&self) -> &[Self::Mass];

    /// The chance that `mass` stands for, if it arrives `delay` steps after this one.
    fn chance(&self, mass: &Self::Mass, delay: usize) -> Result<Number, Error>;

    /// Goes on to the next step.
    fn advance(&mut self);

    /// After a step in which some mass was `absorbed`, may give a factor for all that is `remaining`.
    fn correction(&mut self, absorbed: &Self::Mass, remaining: &Number) -> Option<Self::Mass>;
}

/// The float nearest to 1/6 is short by 6e-17 of itself, which makes 1e-9 in 20 million steps. So each weight is
/// now the float below its chance and now the one above, right on average. Against the rounding of sums, the
/// remaining mass is renormalised now and then to 1 less all that was absorbed.
pub(super) struct Dithered {
    weights: Vec<f64>,
    /// The float below each chance, and how far it is from there to the chance, in 2^-64 of the gap between floats.
    below: Vec<(f64, u64)>,
    steps: u64,
    /// 1 less all that was absorbed, and the value of that at the last renormalisation.
    expected: CompensatedSum,
    expected_before: f64,
}

/// So few steps lose about 1e-13 of the mass at most, and so many make the cost of scaling it negligible.
pub(super) const STEPS_PER_RENORMALISATION: u64 = 1024;

impl StepArithmetic for Dithered {
    type Mass = f64;

    fn new<'a>(transitions: impl Iterator<Item = (&'a RBig, u32)> + Clone, _: &Budget) -> Result<Self, Stop> {
        let exactly = |float: f64| RBig::try_from(float).expect("a chance is finite");
        let split = |chance: &RBig| {
            let nearest = f64::of(chance);
            let below = if exactly(nearest) > *chance { nearest.next_down() } else { nearest };
            let share = f64::of(&(chance - exactly(below))) / (below.next_up() - below);
            (nearest, (below, (share * 2f64.powi(64)) as u64))
        };
        let (weights, below) = transitions.map(|(chance, _)| split(chance)).unzip();
        Ok(Self { weights, below, steps: 0, expected: 1.0.into(), expected_before: 1.0 })
    }

    #[inline]
    fn weights(&self) -> &[f64] {
        &self.weights
    }

    #[inline]
    fn chance(&self, mass: &f64, _: usize) -> Result<Number, Error> {
        Ok(Number::Approximate(*mass))
    }

    fn advance(&mut self) {
        self.steps += 1;
        // Multiples of the golden ratio spread evenly, and fall in step with no period of a game.
        let phase = self.steps.wrapping_mul(GOLDEN);
        for (weight, (below, share)) in self.weights.iter_mut().zip(&self.below) {
            *weight = f64::from_bits(below.to_bits() + u64::from(phase < *share));
        }
    }

    fn correction(&mut self, absorbed: &f64, remaining: &Number) -> Option<f64> {
        self.expected.add(-absorbed);
        if !self.steps.is_multiple_of(STEPS_PER_RENORMALISATION) {
            return None;
        }
        let (expected, remaining) = (self.expected.value(), remaining.to_f64());
        // Where mass drains fast, `expected` has lost digits by cancellation, and rounding has had no time to add
        // up. Within 20 digits of `LEAST_MASS`, mass is dropped on purpose.
        let is_accurate = expected > 0.5 * self.expected_before && remaining > 1e20 * LEAST_MASS;
        if !is_accurate {
            self.expected = remaining.into();
        }
        self.expected_before = self.expected.value();
        is_accurate.then(|| expected / remaining)
    }
}

/// Masses grow by the common denominator of the chances in each step, so that most stay whole and need no reducing.
pub(super) struct CommonDenominator {
    weights: Vec<RBig>,
    denominator: RBig,
    /// The mass that stands for a chance of 1 in this step.
    unit: RBig,
}

impl StepArithmetic for CommonDenominator {
    type Mass = RBig;

    fn new<'a>(
        transitions: impl Iterator<Item = (&'a RBig, u32)> + Clone,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let single = transitions.clone().filter(|(_, reward)| *reward == 1);
        let denominator =
            RBig::from(common_multiple(single.map(|(chance, _)| chance.denominator()), budget)?);
        let weights = transitions.map(|(chance, reward)| chance * denominator.pow(reward as isize)).collect();
        Ok(Self { weights, denominator, unit: RBig::ONE })
    }

    fn weights(&self) -> &[RBig] {
        &self.weights
    }

    fn chance(&self, mass: &RBig, delay: usize) -> Result<Number, Error> {
        Ok(Number::exact(mass / (&self.unit * self.denominator.pow(delay as isize)))?)
    }

    fn advance(&mut self) {
        self.unit *= &self.denominator;
    }

    fn correction(&mut self, _: &RBig, _: &Number) -> Option<RBig> {
        None
    }
}
