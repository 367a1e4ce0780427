//! Policy evaluation: the value function of a fixed policy, in floats, double-doubles or fractions.

use std::sync::Arc;

use dashu_ratio::RBig;

use super::objectives::RewardFunction;
use crate::budget::Budget;
use crate::number::Number;
use crate::solve::Error;
use crate::solve::builder::StateSpace;
use crate::solve::chain::ordered::{Cut, OrderedChain};
use crate::solve::chain::{Amount, Edge, Reward, Target};
use crate::solve::linear::floating::double_double::DoubleDouble;
use crate::solve::linear::{exact, floating};
use crate::solve::semiring::Scalar;

/// The numbers that a value function is held in.
pub(super) trait ValueScalar: Scalar + PartialOrd {
    /// Differences up to this, relative to the size of the values, may be rounding. For floats it is the accuracy
    /// of the linear solvers: some fifty units in the last place.
    const NOISE: f64;

    fn minus(&self, other: &Self) -> Self;

    fn per(&self, unit: &Self) -> Result<Number, Error>;

    /// The value of each state as a multiple of a unit, and that unit.
    fn solve(
        chain: OrderedChain,
        ends: &[RBig],
        step_reward: Option<Reward>,
        budget: &Budget,
    ) -> Result<(Vec<Self>, Self), Error>;
}

impl ValueScalar for f64 {
    const NOISE: f64 = 1e-14;

    fn minus(&self, other: &Self) -> Self {
        self - other
    }

    fn per(&self, unit: &Self) -> Result<Number, Error> {
        Ok(Number::Approximate(self / unit))
    }

    fn solve(
        chain: OrderedChain,
        ends: &[RBig],
        step_reward: Option<Reward>,
        budget: &Budget,
    ) -> Result<(Vec<Self>, Self), Error> {
        let values = floating::values(Arc::new(chain), ends, step_reward, Self::NOISE / 100.0, budget)?;
        Ok((values.into_iter().map(|value| value.high).collect(), 1.0))
    }
}

/// For games so long that the rounding of floats could add up.
impl ValueScalar for DoubleDouble {
    /// The other ten digits are what refinement loses in a game of some million steps.
    const NOISE: f64 = 1e-21;

    fn minus(&self, other: &Self) -> Self {
        Self::minus(*self, *other)
    }

    fn per(&self, unit: &Self) -> Result<Number, Error> {
        Ok(Number::Approximate(self.high / unit.high))
    }

    fn solve(
        chain: OrderedChain,
        ends: &[RBig],
        step_reward: Option<Reward>,
        budget: &Budget,
    ) -> Result<(Vec<Self>, Self), Error> {
        Ok((floating::values(Arc::new(chain), ends, step_reward, Self::NOISE / 100.0, budget)?, 1.0.into()))
    }
}

/// Counted in the common denominator, so that no long fraction is ever reduced.
impl ValueScalar for RBig {
    const NOISE: f64 = 0.0;

    fn minus(&self, other: &Self) -> Self {
        self - other
    }

    fn per(&self, unit: &Self) -> Result<Number, Error> {
        Ok(Number::exact(self / unit)?)
    }

    fn solve(
        chain: OrderedChain,
        ends: &[RBig],
        step_reward: Option<Reward>,
        budget: &Budget,
    ) -> Result<(Vec<Self>, Self), Error> {
        let fractions = exact::values(&chain, ends, step_reward, budget)?;
        Ok((fractions.numerators.into_iter().map(RBig::from).collect(), fractions.denominator.into()))
    }
}

pub(super) struct ValueFunction<A> {
    pub of_state: Vec<A>,
    pub unit: A,
    of_end: Vec<A>,
    /// The chance of each transition, and its reward.
    transitions: Vec<(A, A)>,
}

impl<A: ValueScalar> ValueFunction<A> {
    /// Solves for the states that play gets to from `roots`, under `policy`.
    pub fn solve(
        space: &StateSpace,
        policy: &[u32],
        roots: &[u32],
        reward: &RewardFunction,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let (mut chain, former) = space.chain(roots, policy, budget)?;
        // A state of its own leads to all, so that none is dropped as unreachable.
        let all = (0..chain.states()).map(Target::to_state).chain([Target::ENDLESS]);
        chain.start_evenly_among(all, 0, budget)?;
        let settled = OrderedChain::new(chain, Cut::Doomed, budget)?;
        let states: Vec<Option<u32>> =
            settled.former.iter().map(|state| former.get(*state as usize).copied()).collect();
        let (solved, unit) = A::solve(settled, &reward.ends, reward.step_reward, budget)?;
        let endless = A::of(&reward.ends[0]).times(&unit);
        let mut of_state = budget.filled(A::ZERO, space.states())?;
        former.iter().for_each(|state| of_state[*state as usize] = endless.clone());
        for (state, value) in
            states.into_iter().zip(solved).filter_map(|(state, value)| Some((state?, value)))
        {
            of_state[state as usize] = value;
        }
        Ok(Self::known(space, of_state, unit, reward))
    }

    pub fn known(space: &StateSpace, of_state: Vec<A>, unit: A, reward: &RewardFunction) -> Self {
        let scaled = |amount: &RBig| A::of(amount).times(&unit);
        let earned = |at: usize| reward.amounts.get(at).map_or(RBig::ZERO, Amount::to_ratio);
        let transitions = space.transitions().iter().enumerate();
        let transitions =
            transitions.map(|(at, transition)| (A::of(&transition.chance), scaled(&earned(at))));
        Self {
            of_end: reward.ends.iter().map(scaled).collect(),
            transitions: transitions.collect(),
            of_state,
            unit,
        }
    }

    pub fn of_endless_play(&self) -> &A {
        &self.of_end[0]
    }

    pub fn of_action(&self, edges: &[Edge]) -> A {
        edges.iter().fold(A::ZERO, |sum, edge| {
            let (chance, step_reward) = &self.transitions[edge.transition as usize];
            let after = edge
                .to
                .state()
                .map_or_else(|| &self.of_end[edge.to.end().unwrap_or_default()], |to| &self.of_state[to]);
            sum.plus(&chance.times(&after.plus(step_reward)))
        })
    }

    /// `share` of the size of `amount`, or of 1 if that is more.
    pub fn margin(&self, amount: &A, share: &A) -> A {
        let negated = A::ZERO.minus(amount);
        share.times(
            [amount, &negated]
                .into_iter()
                .fold(&self.unit, |size, next| if next > size { next } else { size }),
        )
    }
}

impl ValueFunction<f64> {
    /// The sum of the sizes of the terms of `of_action`, which its rounding is relative to.
    pub fn size_of_action(&self, edges: &[Edge]) -> f64 {
        let size = |edge: &Edge| {
            let (chance, step_reward) = self.transitions[edge.transition as usize];
            let after = edge
                .to
                .state()
                .map_or_else(|| self.of_end[edge.to.end().unwrap_or_default()], |to| self.of_state[to]);
            chance * (step_reward.abs() + after.abs())
        };
        edges.iter().map(size).sum()
    }
}

/// A tolerance as a scalar.
pub(super) fn share<A: ValueScalar>(tolerance: f64) -> A {
    A::of(&RBig::try_from(tolerance).unwrap_or_default())
}
