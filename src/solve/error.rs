//! Why the engine has no answer. Its callers put that into words.

use std::any::Any;
use std::sync::Arc;

use super::chain::Reward;
use crate::budget::Stop;
use crate::number::NumberError;

#[derive(Clone, Debug)]
pub(crate) enum Error {
    Stopped(Stop),
    /// Stopped for lack of memory or time, and this is what used it up.
    Outgrown(Stop, Growth),
    /// The states are infinitely many, since the number in this place of them grows round a cycle.
    EndlessGrowth(usize),
    Number(NumberError),
    /// The model has failed, for a reason that only it understands.
    Model(Arc<dyn Any + Send + Sync>),
    TooLarge(Limit),
    /// Refused beforehand, since it is forecast to take so many seconds.
    TooSlow(Job, f64),
    /// No answer within the promised bound was found.
    Imprecise(Imprecision),
    /// A question about finished play, of a game that cannot finish.
    NeverFinishes,
    NoEquilibrium,
    /// No policy reaches an end with probability 1, so there is no expected reward to optimise.
    NoProperPolicy,
    /// Several players aim at an expected reward, and from this state on they can play for ever.
    ImproperPolicy(Vec<i64>),
    /// Going round a cycle once more always pays.
    UnboundedReward,
}

#[derive(Clone, Debug)]
pub(crate) enum Growth {
    /// The state space, with how far each number of a state has ranged.
    States(Vec<u64>),
    /// A list of the states of a game that was solved without one, and has about so many.
    Listing(u64),
    /// The equations of a game whose states have all been found, and are about so many.
    Solving(u64),
    /// The outcomes of one action, of which so many were listed.
    Outcomes(usize),
    /// The results of one roll of several dice, of which there are so many.
    Hands(u64),
    /// The fractions of an exact solution.
    Fractions,
    /// The pairs of a state and the totals of tallies.
    Totals,
}

/// The fixed limit that a job would pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Limit {
    /// On the states and edges of a chain.
    States,
    /// On the outcomes of one action.
    Outcomes,
    /// On the rolls of one action, which a loop makes.
    Rolls,
    /// On the results of one roll of several dice.
    Hands,
    /// On the results of one draw of several items.
    Draws,
    /// On the totals that can be listed.
    Support,
    /// On the totals of a tally that can be followed.
    Totals,
    /// On the digits of an exact solution.
    SolutionDigits,
    /// On the digits of the probabilities after many steps.
    TransientDigits,
    /// On the total up to which a reward is followed.
    Horizon(Reward),
    /// On single steps of a transient analysis.
    Steps,
    /// On steps that are taken by squaring.
    SquaredSteps,
    /// On the turns for which play is followed.
    Turns,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Job {
    ExactSolution,
    /// So many of the first games had not ended after a million rolls.
    Simulation {
        endless: u64,
        tried: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Imprecision {
    /// No linear solver could verify its result.
    Unverified,
    /// The answer is beyond the range of floats.
    Overflow,
    /// Too much of a race was cut off.
    Race,
    /// The condition that play finishes has too small a probability.
    RarelyFinishes,
    /// Only fractions could rank the actions, and those are out of reach.
    CloseActions,
}

impl Error {
    /// `None` in place of an answer that is out of reach. Being stopped, and a failure of the model, still count.
    pub fn if_known<T>(answer: Result<T, Self>) -> Result<Option<T>, Self> {
        match answer {
            Err(error @ (Self::Stopped(_) | Self::Outgrown(..) | Self::Model(_))) => Err(error),
            answer => Ok(answer.ok()),
        }
    }

    /// Names the `growth`, if this is a lack of memory or time that has no cause yet.
    pub fn blame(self, growth: impl FnOnce() -> Growth) -> Self {
        match self {
            Self::Stopped(stop @ (Stop::Memory(_) | Stop::Time(_))) => Self::Outgrown(stop, growth()),
            other => other,
        }
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl From<NumberError> for Error {
    fn from(error: NumberError) -> Self {
        Self::Number(error)
    }
}

impl From<Limit> for Error {
    fn from(limit: Limit) -> Self {
        Self::TooLarge(limit)
    }
}

impl From<Imprecision> for Error {
    fn from(imprecision: Imprecision) -> Self {
        Self::Imprecise(imprecision)
    }
}
