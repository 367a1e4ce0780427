//! A chance that carries the mean and variance of a reward: the expectation semiring of second order.

use crate::solve::semiring::Semiring;

/// The chance of an event, with the mean and variance of a reward given that event.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moments {
    pub mass: f64,
    pub mean: f64,
    pub variance: f64,
}

impl Moments {
    pub const fn without_reward(mass: f64) -> Self {
        Self { mass, mean: 0.0, variance: 0.0 }
    }

    /// What undoes `times` by this.
    pub fn inverse(self) -> Self {
        Self { mass: 1.0 / self.mass, mean: -self.mean, variance: -self.variance }
    }

    /// With `reward` more in every case.
    pub fn shifted(self, reward: f64) -> Self {
        Self { mean: self.mean + reward, ..self }
    }

    /// The moments about 0, which are linear where a variance is not.
    pub fn raw(self) -> [f64; 3] {
        let first = self.mass * self.mean;
        [self.mass, first, first * self.mean + self.mass * self.variance]
    }

    pub fn from_raw([mass, first, second]: [f64; 3]) -> Self {
        if mass <= 0.0 {
            return Self::ZERO;
        }
        let mean = first / mass;
        Self { mass, mean, variance: second / mass - mean * mean }
    }
}

impl Semiring for Moments {
    const ZERO: Self = Self::without_reward(0.0);
    const ONE: Self = Self::without_reward(1.0);

    #[inline]
    fn is_zero(&self) -> bool {
        self.mass == 0.0
    }

    /// The pooling of Chan, Golub and LeVeque, which never takes one large square from another.
    #[inline]
    fn add(&mut self, other: &Self) {
        if self.is_zero() {
            *self = *other;
        } else if !other.is_zero() {
            let (mass, gap) = (self.mass + other.mass, other.mean - self.mean);
            let (mine, theirs) = (self.mass / mass, other.mass / mass);
            let variance = mine * self.variance + theirs * other.variance + (mine * gap) * (theirs * gap);
            *self = Self { mass, mean: self.mean + theirs * gap, variance };
        }
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        let (mean, variance) = (self.mean + other.mean, self.variance + other.variance);
        Self { mass: self.mass * other.mass, mean, variance }
    }
}

/// A chance in floating point, with or without the moments of a reward.
pub(crate) trait FloatWeight: Semiring + Copy {
    /// How many moments it keeps, the chance being the first.
    const MOMENTS: usize;

    fn from_moments(moments: Moments) -> Self;
    fn moments(self) -> Moments;

    #[inline]
    fn mass(self) -> f64 {
        self.moments().mass
    }
}

impl FloatWeight for Moments {
    const MOMENTS: usize = 3;

    #[inline]
    fn from_moments(moments: Moments) -> Self {
        moments
    }

    #[inline]
    fn moments(self) -> Moments {
        self
    }
}

impl FloatWeight for f64 {
    const MOMENTS: usize = 1;

    #[inline]
    fn from_moments(moments: Moments) -> Self {
        moments.mass
    }

    #[inline]
    fn moments(self) -> Moments {
        Moments::without_reward(self)
    }
}
