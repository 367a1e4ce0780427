//! Values with bounds on their errors, and the two steps of a Bellman update on them: a sum and a maximum.

use crate::solve::decision::{MOST_REWARD, tie_at};
use crate::solve::linear::floating::larger;
use crate::solve::{Error, Imprecision};

/// The relative error of one operation on floats.
pub(super) const ROUNDING: f64 = f64::EPSILON / 2.0;

/// A value that is off by at most twice its `error`, both from best play and from play by the rule for ties.
#[derive(Clone, Copy, Default)]
pub(super) struct Bounded {
    pub value: f64,
    pub error: f64,
}

/// The value of a stored state, in few bytes.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(super) struct Entry {
    pub value: f64,
    /// Below 0 while it is unsolved. `value` is then its place in the layer in hand, if it is in that.
    pub error: f32,
}

impl Entry {
    pub const UNSOLVED: Self = Self { value: -1.0, error: -1.0 };

    pub fn in_layer(place: usize) -> Self {
        Self { value: place as f64, ..Self::UNSOLVED }
    }

    pub fn solved(Bounded { value, error }: Bounded) -> Result<Self, Error> {
        let is_finite = value.is_finite() && (error as f32).is_finite();
        is_finite
            .then(|| Self { value, error: (error.max(0.0) as f32).next_up() })
            .ok_or_else(|| Imprecision::Overflow.into())
    }

    #[inline]
    pub fn bounded(self) -> Bounded {
        Bounded { value: self.value, error: self.error.into() }
    }

    pub fn is_solved(&self) -> bool {
        self.error >= 0.0
    }
}

/// The value of an action, as far as its terms have been added.
#[derive(Default)]
pub(super) struct Sum {
    pub value: f64,
    pub error: f64,
    /// The sum of the absolute values, which bounds the rounding.
    pub size: f64,
}

impl Sum {
    #[inline]
    pub fn add(&mut self, coefficient: f64, Bounded { value, error }: Bounded) {
        let part = coefficient * value;
        *self = Self {
            value: self.value + part,
            error: self.error + coefficient.abs() * error,
            size: self.size + part.abs(),
        };
    }

    /// Each of its `terms` may have been rounded once in adding the value and once in adding the reward, and a few
    /// times in finding its coefficient. Twice the error is the bound, so half of that is added.
    #[inline]
    pub fn bounded(&self, terms: usize) -> Bounded {
        Bounded { value: self.value, error: self.error + f64::from(terms as u32 + 2) * ROUNDING * self.size }
    }
}

/// The best of `actions` for a player who wants more, and the first that ties with it.
///
/// An action that is worse by a gap can be off by that much more before it matters. One that is taken for a tie
/// gives its gap away.
#[inline]
pub(super) fn decide(actions: &[Bounded]) -> (Bounded, usize) {
    if let [only] = actions {
        return (*only, 0);
    }
    let value = actions.iter().fold(f64::NEG_INFINITY, |best, action| larger(best, action.value));
    let least_tied = value - tie_at(value);
    let chosen = actions.iter().position(|action| action.value >= least_tied).unwrap_or(0);
    let conceding = actions[chosen].error + (value - actions[chosen].value) / 2.0;
    let error = actions.iter().fold(conceding, |most, it| larger(most, it.error - (value - it.value) / 2.0));
    // A choice among such values takes fractions. So large an error leaves all that depends on it to listing.
    (Bounded { value, error: if value.abs() > MOST_REWARD { value.abs() } else { error } }, chosen)
}
