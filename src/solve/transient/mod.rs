//! Follows all plays of a chain at once, one roll or one turn at a time.

mod after;
mod free;
mod pile;
mod weights;

use std::collections::VecDeque;
use std::sync::Arc;

use crate::number::Number;
pub(crate) use after::RandomWalk;
use free::FreeMoves;
pub(super) use pile::Pile;
use weights::Scaled;
pub(super) use weights::{Dithered, LEAST_MASS, Weights, common_denominator};

use super::analysis::Precision;
use super::chain::settle::Settled;
use super::chain::{Reward, Target};
use super::meter::Meter;
use super::semiring::Semiring;
use crate::budget::{Budget, Stop};
use crate::solve::Error;

/// Follows all plays at once, one count at a time.
pub(crate) trait FirstPassage: Send {
    /// Moves to the next count, the first being 0. After an error the clock must not be used again.
    fn step(&mut self, budget: &Budget) -> Result<StepChances, Error>;

    /// About how many floating products all ticks so far have cost, so that a chart is not waited for too long.
    fn work(&self) -> u64 {
        0
    }
}

pub(crate) struct StepChances {
    /// The chance that play finishes with exactly this count.
    pub finishing: Number,
    /// The chance of play that goes on past this count and can still finish.
    pub remaining: Number,
}

pub(super) fn of_chain(
    chain: Arc<Settled>,
    reward: Reward,
    precision: Precision,
    budget: &Budget,
) -> Result<Box<dyn FirstPassage>, Stop> {
    Ok(match precision {
        Precision::Floating => Box::new(ChainClock::<Dithered>::new(chain, reward, budget)?),
        Precision::Exact => Box::new(ChainClock::<Scaled>::new(chain, reward, budget)?),
    })
}

struct ChainClock<W: Weights> {
    chain: Arc<Settled>,
    reward: Reward,
    /// The count of each transition.
    counts: Vec<u32>,
    weights: W,
    free: Option<FreeMoves<W>>,
    /// The mass of this tick.
    now: Pile<W::Mass>,
    /// The mass that waits for each later tick, as far as one edge can count.
    later: VecDeque<Pile<W::Mass>>,
    work: u64,
}

impl<W: Weights> ChainClock<W> {
    fn new(chain: Arc<Settled>, reward: Reward, budget: &Budget) -> Result<Self, Stop> {
        let counts: Vec<u32> = chain.transitions.iter().map(|transition| transition.reward(reward)).collect();
        let chances = chain.transitions.iter().map(|transition| &transition.chance);
        let weights = W::new(chances.zip(counts.iter().copied()));
        // One more place than there are states holds the mass that finishes.
        let pile = || Pile::new(chain.states() + 1, budget);
        let farthest = counts.iter().copied().fold(1, u32::max);
        let (mut now, later) = (pile()?, (0..farthest).map(|_| pile()).collect::<Result<_, _>>()?);
        *now.entry(chain.start) = W::Mass::ONE;
        let free = FreeMoves::new(&chain, reward, budget)?;
        Ok(Self { chain, reward, counts, weights, free, now, later, work: 0 })
    }
}

impl<W: Weights> FirstPassage for ChainClock<W> {
    fn step(&mut self, budget: &Budget) -> Result<StepChances, Error> {
        let Self { chain, counts, weights, now, later, .. } = self;
        let (finish, mut meter) = (chain.states(), Meter::new(self.work, budget));
        let mut finishing = std::mem::replace(now.entry(finish), W::Mass::ZERO);
        if let Some(free) = &mut self.free {
            free.spread(now, chain, self.reward, &mut meter)?;
        }
        let (mut lost, factors, piles) = (W::Mass::ZERO, weights.weights(), later.make_contiguous());
        now.drain(|state, mass| {
            if W::is_nothing(&mass) {
                return Ok(());
            }
            let edges = chain.edges_of(state);
            for edge in edges {
                let factor = &factors[edge.transition as usize];
                match (edge.to.state(), counts[edge.transition as usize] as usize) {
                    (Some(_), 0) => {}
                    (Some(to), count) => piles[count - 1].entry(to).add_product(&mass, factor),
                    (None, _) if edge.to == Target::ENDLESS => lost.add_product(&mass, factor),
                    (None, 0) => finishing.add_product(&mass, factor),
                    (None, count) => piles[count - 1].entry(finish).add_product(&mass, factor),
                }
            }
            meter.spend(edges.len() as u64 * W::cost(&mass))
        })?;
        let mut remaining = weights.chance(&piles[0].total(), 1)?;
        for (index, pile) in piles.iter().enumerate().skip(1) {
            remaining = remaining.add(&weights.chance(&pile.total(), index + 1)?)?;
        }
        let tick = StepChances { finishing: weights.chance(&finishing, 0)?, remaining };
        if let Some(correction) = weights.advance(&finishing.plus(&lost), &tick.remaining) {
            piles.iter_mut().for_each(|pile| pile.scale(&correction));
        }
        std::mem::swap(now, &mut piles[0]);
        piles.rotate_left(1);
        self.work = meter.work();
        Ok(tick)
    }

    fn work(&self) -> u64 {
        self.work
    }
}
