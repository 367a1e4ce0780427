//! Takes single tokens through their turns in floating point, each conditioned on not having finished.

use super::round::TurnWeights;
use super::track::{TurnGraph, take_goal, weighted};
use crate::budget::{Budget, Stop};
use crate::solve::compensated::CompensatedSum;
use crate::solve::meter::Meter;
use crate::solve::semiring::Semiring;
use crate::solve::transient::{FloatWeight, Moments, SparseAccumulator, SparseVector, step, total};

/// The least chance that is ever kept. It leaves room to multiply before floats lose digits.
pub(super) const TINY: f64 = 1e-290;

/// Extra rolls stop once what comes back to a state is this small a part of what has passed through it. Turns end
/// with a chance of 1e-5 or more, so all later returns together are lost in rounding.
const NEGLIGIBLE_RETURN: f64 = 1e-20;

pub(super) struct TurnStepper<'a, W> {
    pub graph: &'a TurnGraph,
    pub table: &'a [W],
    /// Weights below this are dropped.
    pub floor: f64,
    /// How many edges have been followed.
    pub work: u64,
    /// How many weights have been dropped.
    pub drops: u64,
    pending: SparseAccumulator<W>,
    through: SparseAccumulator<W>,
}

impl<'a, W: FloatWeight> TurnStepper<'a, W> {
    pub fn new(graph: &'a TurnGraph, table: &'a [W], floor: f64, budget: &Budget) -> Result<Self, Stop> {
        let (pending, through) = (
            SparseAccumulator::new(graph.states(), budget)?,
            SparseAccumulator::new(graph.states(), budget)?,
        );
        Ok(Self { graph, table, floor, work: 0, drops: 0, pending, through })
    }

    /// Replaces `held` by all that passes through each state in any number of extra rolls.
    pub fn follow_extra_rolls(&mut self, held: &mut SparseVector<W>, budget: &Budget) -> Result<(), Stop> {
        if held.iter().all(|(state, _)| self.graph.extra(*state).is_empty()) {
            return Ok(());
        }
        held.iter().for_each(|(state, weight)| self.pending.entry(*state).add(weight));
        let mut meter = Meter::new(self.work, budget);
        self.pending.drain(|pending, state, weight| {
            if weight.mass() < self.floor {
                self.drops += 1;
            } else if weight.mass() > NEGLIGIBLE_RETURN * self.through.get(state).mass() {
                self.through.entry(state).add(&weight);
                for edge in weighted(self.graph.extra(state), self.table) {
                    pending.entry(edge.to).add_product(&weight, edge.weight);
                }
            }
            meter.spend(2)
        })?;
        self.work = meter.work();
        self.through.gather(held, budget)
    }

    /// Moves `held` along the rolls that end a turn.
    pub fn end_turn(&mut self, held: &mut SparseVector<W>, budget: &Budget) -> Result<(), Stop> {
        let mut meter = Meter::new(self.work, budget);
        let ending = |state| weighted(self.graph.ending(state), self.table);
        step(&*held, ending, std::slice::from_mut(&mut self.pending), &mut meter)?;
        self.work = meter.work() + held.len() as u64;
        self.pending.gather(held, budget)?;
        let count = held.len();
        held.retain(|(_, weight)| weight.mass() >= self.floor);
        self.drops += (count - held.len()) as u64;
        Ok(())
    }

    pub fn turn(&mut self, held: &mut SparseVector<W>, budget: &Budget) -> Result<(), Stop> {
        self.follow_extra_rolls(held, budget)?;
        self.end_turn(held, budget)
    }

    /// Gives each of `tokens` a turn, and says in `turns` what came of it.
    pub fn round(
        &mut self,
        tokens: &mut [Survivor<W>],
        turns: &mut Vec<TurnWeights<Moments>>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        turns.clear();
        for token in tokens {
            budget.check()?;
            self.turn(&mut token.held, budget)?;
            turns.push(token.condition_on_survival(self.graph.goal()));
        }
        Ok(())
    }
}

/// A token that has not finished yet.
#[derive(Clone)]
pub(super) struct Survivor<W> {
    /// Where it is, given that it has not finished; the extra rolls are taken about their mean.
    pub held: SparseVector<W>,
    /// The chance that it has not finished, with its extra rolls.
    pub survival: Moments,
    /// The logarithm of that chance, in which a hazard counts however small it is; and the mean and the variance.
    sums: [CompensatedSum; 3],
}

impl<W: FloatWeight> Survivor<W> {
    pub fn new(start: usize) -> Self {
        Self { held: vec![(start, W::ONE)], survival: Moments::ONE, sums: Default::default() }
    }

    /// Takes what has reached `goal` out of `held`, which has just been moved on, and scales the rest back to 1.
    pub fn condition_on_survival(&mut self, goal: usize) -> TurnWeights<Moments> {
        let (gone, stays) = (take_goal(&mut self.held, goal).moments(), total(&self.held).moments());
        // Only rounding keeps this from being 1, and dividing by it keeps that from piling up.
        let (whole, before) = ((gone.mass + stays.mass).max(TINY), self.survival);
        let hazard = gone.mass / whole;
        if stays.is_zero() {
            self.survival = Moments::ZERO;
        } else {
            let log = if hazard < 0.5 { (-hazard).ln_1p() } else { (stays.mass / whole).ln() };
            self.sums.iter_mut().zip([log, stays.mean, stays.variance]).for_each(|(sum, term)| sum.add(term));
            let [log, mean, variance] = self.sums.map(|sum| sum.value());
            self.survival = Moments { mass: log.exp(), mean, variance };
            let scale = W::from_moments(stays.inverse());
            self.held.iter_mut().for_each(|(_, weight)| *weight = weight.times(&scale));
        }
        TurnWeights {
            before,
            finishing: before.times(&Moments { mass: hazard, ..gone }),
            after: self.survival,
        }
    }

    /// The chances that it is lost, and that it is live.
    pub fn prospects(&self, lost: usize) -> [f64; 2] {
        let (live, lost) = self.held.split_at(self.held.partition_point(|(state, _)| *state < lost));
        [lost, live]
            .map(|part| self.survival.mass * part.iter().map(|(_, weight)| weight.mass()).sum::<f64>())
    }
}
