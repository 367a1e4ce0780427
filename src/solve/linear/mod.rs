//! The linear equations of an absorbing chain, and their solvers.
//!
//! `floating` solves them to within a proven bound, and `exact` in fractions. `elimination` is the sparse direct
//! method that both build on, and `markowitz` the ordering that keeps the factors of either sparse.

pub(super) mod elimination;
pub(crate) mod exact;
pub(crate) mod floating;
mod markowitz;

use dashu_ratio::RBig;

use super::Error;
use super::chain::Reward;
use crate::budget::Budget;
use crate::number::Number;

/// The equations of a settled chain, in floating point or in fractions. Work that several answers share is done once.
pub(crate) trait Equations: Send + Sync {
    /// The chance of each end, the endless one included.
    fn end_chances(&self, budget: &Budget) -> Result<Vec<Number>, Error>;

    /// The same, as nearly as can be had, for chances that will be multiplied by large numbers. With them comes
    /// the most by which they are off in all, besides each one's rounding to a float.
    fn fine_end_chances(&self, budget: &Budget) -> Result<(Vec<Number>, f64), Error> {
        Ok((self.end_chances(budget)?, 0.0))
    }

    /// How often play is expected to be in each state.
    fn visits(&self, budget: &Budget) -> Result<Vec<Number>, Error>;

    /// The expected total of each of the first so many `tallies` until any end, the endless one included, from one
    /// solve for them all. No amount of theirs is below 0.
    fn totals(&self, tallies: usize, budget: &Budget) -> Result<Vec<Number>, Error>;

    /// The same in proportion, which is within the range of floats however long play lasts, and as nearly as can
    /// be had. With them comes the most by which they are off in all, besides each one's rounding to a float.
    fn relative_visits(&self, budget: &Budget) -> Result<(Vec<Number>, f64), Error> {
        Ok((self.visits(budget)?, 0.0))
    }

    /// The chance that play finishes, accurate relative to its own size as far down as floats go. `None` if
    /// that cannot be proved.
    fn try_finish_chance(&self, budget: &Budget) -> Result<Option<Number>, Error>;

    /// Of `start` plus the total of `reward`, given that play finishes, which it must be able to.
    fn mean(&self, reward: Reward, start: &RBig, budget: &Budget) -> Result<Number, Error>;

    /// Given that play finishes, which it must be able to.
    fn variance(&self, reward: Reward, budget: &Budget) -> Result<Number, Error>;
}
