//! The distribution of the first-passage time of a chain: the total reward with which play comes to an end.

use std::sync::Arc;

use super::arithmetic::{CommonDenominator, Dithered, StepArithmetic};
use super::closure::ZeroRewardClosure;
use super::{SparseAccumulator, SparseVector, WeightedEdge, step};
use crate::budget::{Budget, Stop};
use crate::number::Number;
use crate::solve::Error;
use crate::solve::analysis::Precision;
use crate::solve::chain::ordered::OrderedChain;
use crate::solve::chain::{Edge, Reward, Target};
use crate::solve::meter::Meter;
use crate::solve::semiring::{Scalar, Semiring};

/// Follows all plays at once. A step is one unit of the reward, however many edges that takes.
pub(crate) trait FirstPassage: Send {
    /// Moves to the next total, the first being 0. After an error it must not be called again.
    fn step(&mut self, budget: &Budget) -> Result<StepChances, Error>;

    /// About how many floating products all steps so far have cost, so that a chart is not waited for too long.
    fn work(&self) -> u64;
}

pub(crate) struct StepChances {
    /// The chance that play finishes with exactly this total.
    pub finishing: Number,
    /// The chance of play that goes on past this total and can still finish.
    pub remaining: Number,
}

pub(crate) fn of_chain(
    chain: Arc<OrderedChain>,
    reward: Reward,
    precision: Precision,
    budget: &Budget,
) -> Result<Box<dyn FirstPassage>, Stop> {
    Ok(match precision {
        Precision::Floating => Box::new(ChainPassage::<Dithered>::new(chain, reward, budget)?),
        Precision::Exact => Box::new(ChainPassage::<CommonDenominator>::new(chain, reward, budget)?),
    })
}

struct ChainPassage<A: StepArithmetic> {
    chain: Arc<OrderedChain>,
    reward: Reward,
    /// The reward of each transition.
    earned: Vec<u32>,
    arithmetic: A,
    closure: Option<ZeroRewardClosure<A::Mass>>,
    /// The mass of this step and of each later one, as far as one edge can earn. Two places after the states
    /// hold what finishes and what becomes endless.
    ahead: Vec<SparseAccumulator<A::Mass>>,
    moving: SparseVector<A::Mass>,
    work: u64,
}

impl<A: StepArithmetic> ChainPassage<A> {
    fn new(chain: Arc<OrderedChain>, reward: Reward, budget: &Budget) -> Result<Self, Stop> {
        let earned: Vec<u32> = chain.transitions.iter().map(|transition| transition.count(reward)).collect();
        let chances = chain.transitions.iter().map(|transition| &transition.chance);
        let arithmetic = A::new(chances.zip(earned.iter().copied()), budget)?;
        let farthest = earned.iter().copied().fold(1, u32::max);
        let ahead = (0..=farthest).map(|_| SparseAccumulator::new(chain.states() + 2, budget));
        let mut ahead = ahead.collect::<Result<Vec<_>, _>>()?;
        *ahead[0].entry(chain.start) = A::Mass::ONE;
        let closure = ZeroRewardClosure::new(&chain, reward, budget)?;
        Ok(Self { chain, reward, earned, arithmetic, closure, ahead, moving: vec![], work: 0 })
    }
}

impl<A: StepArithmetic> FirstPassage for ChainPassage<A> {
    fn step(&mut self, budget: &Budget) -> Result<StepChances, Error> {
        let Self { chain, earned, arithmetic, ahead, moving, .. } = self;
        let (finish, endless) = (chain.states(), chain.states() + 1);
        let (mut finishing, mut meter) = (ahead[0].take(finish), Meter::new(self.work, budget));
        if let Some(closure) = &mut self.closure {
            closure.apply(&mut ahead[0], chain, self.reward, &mut meter)?;
        }
        ahead[0].gather(moving, budget)?;
        let (weights, earned) = (arithmetic.weights(), &earned[..]);
        let follow = |edge: &Edge| {
            let (reward, weight) =
                (earned[edge.transition as usize] as usize, &weights[edge.transition as usize]);
            match edge.to.state() {
                // The closure has followed it.
                Some(_) if reward == 0 => None,
                Some(to) => Some(WeightedEdge { to, reward, weight }),
                None if edge.to == Target::ENDLESS => Some(WeightedEdge { to: endless, reward: 0, weight }),
                None => Some(WeightedEdge { to: finish, reward, weight }),
            }
        };
        let masses = moving.iter().filter(|(_, mass)| !mass.is_negligible());
        step(masses, |state| chain.edges_of(state).iter().filter_map(follow), ahead, &mut meter)?;
        finishing.add(&ahead[0].take(finish));
        let absorbed = finishing.plus(&ahead[0].take(endless));

        let mut remaining = arithmetic.chance(&ahead[1].total(), 1)?;
        for (delay, masses) in ahead.iter().enumerate().skip(2) {
            remaining = remaining.add(&arithmetic.chance(&masses.total(), delay)?)?;
        }
        let chances = StepChances { finishing: arithmetic.chance(&finishing, 0)?, remaining };
        arithmetic.advance();
        if let Some(correction) = arithmetic.correction(&absorbed, &chances.remaining) {
            ahead.iter_mut().for_each(|masses| masses.scale(&correction));
        }
        ahead.rotate_left(1);
        self.work = meter.work();
        Ok(chances)
    }

    fn work(&self) -> u64 {
        self.work
    }
}
