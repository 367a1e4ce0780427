//! What play earns on its way: rolls, turns, and whatever a model adds to its tallies.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use dashu_base::Sign;
use dashu_ratio::RBig;

use crate::number::{Number, NumberError};

/// One of the quantities that transitions earn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reward(u32);

impl Reward {
    pub const ROLLS: Self = Self(0);

    /// 1 for a move that ends a turn or the game, and else 0.
    pub const TURNS: Self = Self(1);

    /// The rewards that the engine itself counts. They are natural numbers.
    pub const COUNTS: [Self; 2] = [Self::ROLLS, Self::TURNS];

    /// The tally with this number, from 0, in `Sampler::earn`.
    pub fn tally(number: usize) -> Self {
        Self((Self::COUNTS.len() + number) as u32)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The inverse of `tally`.
    pub fn as_tally(self) -> Option<usize> {
        self.index().checked_sub(Self::COUNTS.len())
    }

    pub fn is_count(self) -> bool {
        self.as_tally().is_none()
    }
}

/// An exact number, which unlike a `Number` can be a key.
#[derive(Clone, Debug)]
pub(crate) struct Amount(Number);

impl Amount {
    pub const ZERO: Self = Self(Number::ZERO);

    /// `None` unless `number` is exact.
    pub fn new(number: &Number) -> Option<Self> {
        number.is_exact().then(|| Self(number.clone()))
    }

    pub fn number(&self) -> &Number {
        &self.0
    }

    pub fn to_ratio(&self) -> RBig {
        self.0.to_ratio().expect("an amount is exact").into_owned()
    }

    pub fn to_f64(&self) -> f64 {
        self.0.to_f64()
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self.0, Number::Int(0))
    }

    #[inline]
    pub fn plus(&self, other: &Self) -> Result<Self, NumberError> {
        match (&self.0, &other.0) {
            (Number::Int(a), Number::Int(b)) if let Some(sum) = a.checked_add(*b) => Ok(sum.into()),
            (a, b) => a.add(b).map(Self),
        }
    }

    pub fn share(&self, fraction: &RBig) -> Result<Self, NumberError> {
        Number::exact(self.to_ratio() * fraction).map(Self)
    }

    /// Itself or its negative.
    #[inline]
    pub fn times(&self, sign: Sign) -> Self {
        match (sign, &self.0) {
            (Sign::Positive, _) => self.clone(),
            (Sign::Negative, Number::Int(int)) if let Some(negated) = int.checked_neg() => negated.into(),
            (Sign::Negative, _) => Self(Number::exact(-self.to_ratio()).expect("it has no more digits")),
        }
    }
}

impl From<i64> for Amount {
    #[inline]
    fn from(whole: i64) -> Self {
        Self(Number::Int(whole))
    }
}

impl Ord for Amount {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl PartialOrd for Amount {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Amount {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Number::Int(a), Number::Int(b)) => a == b,
            (Number::Big(a), Number::Big(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Amount {}

impl Hash for Amount {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match &self.0 {
            Number::Int(int) => int.hash(hasher),
            other => other.to_ratio().hash(hasher),
        }
    }
}

/// What has been added to each tally. Those past the end of the list have 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Earnings(Vec<Amount>);

impl Earnings {
    #[inline]
    pub fn add(&mut self, tally: usize, amount: &Amount) -> Result<(), NumberError> {
        if tally >= self.0.len() {
            self.0.resize(tally + 1, Amount::ZERO);
        }
        self.0[tally] = self.0[tally].plus(amount)?;
        // So that equal earnings are equal lists.
        while self.0.pop_if(|last| last.is_zero()).is_some() {}
        Ok(())
    }

    #[inline]
    pub fn of(&self, tally: usize) -> Amount {
        self.0.get(tally).cloned().unwrap_or(Amount::ZERO)
    }

    #[inline]
    pub fn is_nothing(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// The amount of every reward on one transition.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rewards {
    /// One for each of `Reward::COUNTS`.
    pub counts: [u32; 2],
    /// `None` in place of nothing.
    pub tallies: Option<Arc<Earnings>>,
}

impl Rewards {
    pub fn of(&self, reward: Reward) -> Amount {
        match (reward.as_tally(), &self.tallies) {
            (None, _) => i64::from(self.counts[reward.index()]).into(),
            (Some(tally), Some(earnings)) => earnings.of(tally),
            (Some(_), None) => Amount::ZERO,
        }
    }
}

impl From<[u32; 2]> for Rewards {
    fn from(counts: [u32; 2]) -> Self {
        Self { counts, tallies: None }
    }
}
