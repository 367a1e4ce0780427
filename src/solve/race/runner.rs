//! Takes single tokens through their turns in floating point.

use super::amount::{Amount, Leg, Spread, Weight};
use super::pile::{Held, Pile, pop_state, total};
use super::track::Graph;
use crate::budget::{Budget, Stop};
use crate::solve::compensated::CompensatedSum;

/// The least chance that is ever kept. It leaves room to multiply before floats lose digits.
pub(super) const TINY: f64 = 1e-290;

/// Extra rolls stop once what comes back to a state is this small a part of what has passed through it.
const ECHO: f64 = 1e-20;

pub(super) struct Stepper<'a, W> {
    pub graph: &'a Graph,
    pub table: &'a [W],
    /// Weights below this are dropped.
    pub floor: f64,
    /// How many edges have been followed.
    pub work: u64,
    /// How many weights have been dropped.
    pub drops: u64,
    pending: Pile<W>,
    through: Pile<W>,
}

impl<'a, W: Weight> Stepper<'a, W> {
    pub fn new(graph: &'a Graph, table: &'a [W], floor: f64, budget: &Budget) -> Result<Self, Stop> {
        let (pending, through) = (Pile::new(graph.states(), budget)?, Pile::new(graph.states(), budget)?);
        Ok(Self { graph, table, floor, work: 0, drops: 0, pending, through })
    }

    /// Replaces `held` by all that passes through each state in any number of extra rolls.
    pub fn roll_on(&mut self, held: &mut Held<W>, budget: &Budget) -> Result<(), Stop> {
        if held.iter().all(|(state, _)| self.graph.extra(*state).is_empty()) {
            return Ok(());
        }
        held.iter().for_each(|(state, weight)| self.pending.add(*state, weight));
        self.pending.work_off(budget, |pending, state, weight| {
            self.work += 2;
            if weight.mass() < self.floor {
                self.drops += 1;
            } else if weight.mass() > ECHO * self.through.at(state).mass() {
                self.through.add(state, &weight);
                pending.send(&weight, self.graph.extra(state), self.table);
            }
        })?;
        self.through.take(held, budget)
    }

    /// Moves `held` along the rolls that end a turn.
    pub fn pass(&mut self, held: &mut Held<W>, budget: &Budget) -> Result<(), Stop> {
        for (step, (state, weight)) in held.iter().enumerate() {
            budget.check_at(step)?;
            let edges = self.graph.ending(*state);
            self.work += 1 + edges.len() as u64;
            self.pending.send(weight, edges, self.table);
        }
        self.pending.take(held, budget)?;
        let count = held.len();
        held.retain(|(_, weight)| weight.mass() >= self.floor);
        self.drops += (count - held.len()) as u64;
        Ok(())
    }

    pub fn turn(&mut self, held: &mut Held<W>, budget: &Budget) -> Result<(), Stop> {
        self.roll_on(held, budget)?;
        self.pass(held, budget)
    }

    /// Gives each of `runners` a turn, and says in `legs` what came of it.
    pub fn round(
        &mut self,
        runners: &mut [Runner<W>],
        legs: &mut Vec<Leg<Spread>>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        legs.clear();
        for runner in runners {
            budget.check()?;
            self.turn(&mut runner.held, budget)?;
            legs.push(runner.account(self.graph.goal()));
        }
        Ok(())
    }
}

/// A token that has not finished yet.
#[derive(Clone)]
pub(super) struct Runner<W> {
    /// Where it is, given that it has not finished; the extra rolls are taken about their mean.
    pub held: Held<W>,
    /// The chance that it has not finished, with its extra rolls.
    pub survival: Spread,
    /// The logarithm of that chance, which keeps a hazard however small; and the mean and the variance.
    sums: [CompensatedSum; 3],
}

impl<W: Weight> Runner<W> {
    pub fn new(start: usize) -> Self {
        Self { held: vec![(start, W::one())], survival: Spread::one(), sums: Default::default() }
    }

    /// Takes what has reached `goal` out of `held`, which has just been moved on, and scales the rest back to 1.
    pub fn account(&mut self, goal: usize) -> Leg<Spread> {
        let (gone, stays) = (pop_state(&mut self.held, goal).spread(), total(&self.held).spread());
        // Only rounding keeps this from being 1, and dividing by it keeps that from piling up.
        let (whole, before) = ((gone.mass + stays.mass).max(TINY), self.survival);
        let hazard = gone.mass / whole;
        if stays.is_zero() {
            self.survival = Spread::zero();
        } else {
            let log = if hazard < 0.5 { (-hazard).ln_1p() } else { (stays.mass / whole).ln() };
            self.sums.iter_mut().zip([log, stays.mean, stays.variance]).for_each(|(sum, term)| sum.add(term));
            let [log, mean, variance] = self.sums.map(|sum| sum.value());
            self.survival = Spread { mass: log.exp(), mean, variance };
            let scale = W::from_spread(stays.inverse());
            self.held.iter_mut().for_each(|(_, weight)| *weight = weight.times(&scale));
        }
        Leg { before, finishing: before.times(&Spread { mass: hazard, ..gone }), after: self.survival }
    }

    /// The chances that it is lost, and that it is live.
    pub fn prospects(&self, lost: usize) -> [f64; 2] {
        let (live, lost) = self.held.split_at(self.held.partition_point(|(state, _)| *state < lost));
        [lost, live]
            .map(|part| self.survival.mass * part.iter().map(|(_, weight)| weight.mass()).sum::<f64>())
    }
}
