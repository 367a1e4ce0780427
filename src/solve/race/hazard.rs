//! Proves that the hazard of a token, its chance to finish in the next turn, will never change again.
//!
//! Take a token that is live after `m` more turns. Its hazard then depends on the state where it is now. At any
//! later time its hazard is a weighted mean of those, since `m` turns earlier it was in some state that it can reach.
//! So if they all agree, the hazard stays put for ever. They are found by stepping backwards from the goal.

use super::survival::{Survivor, TINY, TurnStepper};
use super::totals::RaceTotals;
use super::track::TurnGraph;
use crate::budget::{Budget, Stop};
use crate::solve::semiring::Semiring;
use crate::solve::transient::{FloatWeight, Moments, SparseVector, total};

/// How far apart two hazards may be, relative to their size: well above their rounding, and a hundredth of the bound.
const TOLERANCE: f64 = 1e-12;

/// What becomes of a live token in one turn.
#[derive(Clone, Copy)]
pub(super) struct Hazard {
    pub stays: Moments,
    pub lost: Moments,
    pub finishes: Moments,
    /// One turn of a token that is lost already.
    pub turn_when_lost: Moments,
}

impl Hazard {
    fn leaves(&self) -> f64 {
        self.lost.mass + self.finishes.mass
    }

    /// The token is live for some 1 / `leaves` turns, so its length has a mean of that size and a variance of
    /// its square. The turns in which it stays add to these each time, and the last one only once.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let (rate, near) = (self.leaves(), |a: f64, b: f64, size: f64| (a - b).abs() <= TOLERANCE * size);
        let rolls = 1.0 + self.stays.mean.abs();
        let alike = |a: Moments, b: Moments, size: f64| {
            near(a.mean, b.mean, size) && near(a.variance, b.variance, size * rolls / rate)
        };
        let leaves_alike = |a: Moments, b: Moments| {
            near(a.mass, b.mass, a.mass) && (a.is_zero() || alike(a, b, rolls / rate))
        };
        leaves_alike(self.finishes, other.finishes)
            && leaves_alike(self.lost, other.lost)
            && near(self.stays.mass, other.stays.mass, self.stays.mass)
            && alike(self.stays, other.stays, rolls)
    }
}

/// Steps backwards from the goal, to see whether the hazards of all states come to agree.
pub(super) struct HazardTest<'a, W> {
    graph: &'a TurnGraph,
    reversed: TurnGraph,
    table: &'a [W],
    /// From each state, by its number in `reversed`: being live after `turns` turns, and then in the next one
    /// staying, being lost, and finishing.
    chances: [SparseVector<W>; 4],
    pub turns: f64,
    turn_when_lost: Moments,
    work: u64,
}

impl<'a, W: FloatWeight> HazardTest<'a, W> {
    pub fn new(graph: &'a TurnGraph, table: &'a [W], budget: &Budget) -> Result<Self, Stop> {
        let reversed = graph.reversed(budget)?;
        let (mut stepper, lost) =
            (TurnStepper::new(&reversed, table, TINY, budget)?, graph.mirror(graph.lost()));
        let live: SparseVector<W> = (lost + 1..graph.states()).map(|state| (state, W::ONE)).collect();
        let mut chances = [live.clone(), live, vec![(lost, W::ONE)], vec![(0, W::ONE)]];
        for held in &mut chances[1..] {
            step_back(&mut stepper, held, budget)?;
        }
        let turn_when_lost = at(&chances[2], lost);
        chances[2].retain(|(state, _)| *state != lost);
        Ok(Self { graph, reversed, table, chances, turns: 0.0, turn_when_lost, work: 0 })
    }

    /// Steps back until it has done as much `work` in all.
    pub fn catch_up(&mut self, work: u64, budget: &Budget) -> Result<(), Stop> {
        let mut stepper = TurnStepper::new(&self.reversed, self.table, TINY, budget)?;
        while self.work + stepper.work < work && !self.chances[1].is_empty() {
            budget.check()?;
            let [live, staying, ..] = &mut self.chances;
            live.clone_from(staying);
            // Only ratios matter, and they keep more digits if the extra rolls are taken about their mean.
            let centre = W::from_moments(Moments { mass: 1.0, ..total(live).moments().inverse() });
            for held in &mut self.chances[1..] {
                step_back(&mut stepper, held, budget)?;
            }
            if W::MOMENTS > 1 {
                self.chances.iter_mut().flatten().for_each(|(_, weight)| *weight = weight.times(&centre));
            }
            self.turns += 1.0;
        }
        self.work += stepper.work;
        Ok(())
    }

    /// The hazard that each of `tokens` has from `turns` turns on, if all are steady by then.
    pub fn hazards(
        &self,
        tokens: &[Survivor<W>],
        totals: &mut RaceTotals,
        budget: &Budget,
    ) -> Result<Option<Vec<Hazard>>, Stop> {
        let (mut hazards, mut dropped, floor) = (vec![], 0.0, totals.floor());
        for token in tokens {
            let held = token.held.iter().map(|(state, _)| *state);
            // Stretches that are left quickly have hazards of their own, but nothing stays in them for so long.
            let reachable = self.graph.live_from(held, budget)?.into_iter();
            let mut each = reachable.filter_map(|state| self.hazard_at(state, floor));
            let Some(hazard) = each.next() else {
                let (none, turn_when_lost) = (Moments::ZERO, self.turn_when_lost);
                hazards.push(Hazard { stays: none, lost: Moments::ONE, finishes: none, turn_when_lost });
                dropped += floor;
                continue;
            };
            if hazard.leaves() == 0.0 || !each.all(|other| hazard.agrees_with(&other)) {
                return Ok(None);
            }
            // What was dropped counts once in each later turn, and e^-1000 of the token outlives 1000 / `leaves` turns.
            dropped += (floor + TINY * self.turns) * (totals.hitting_time.min(1e3 / hazard.leaves()) + 1.0);
            hazards.push(hazard);
        }
        totals.dropped += dropped * totals.players();
        Ok(Some(hazards))
    }

    /// A bound on the chance that a token finishes in any one turn after the first `turns`.
    pub fn most_finishing(&self) -> f64 {
        self.chances[3].iter().map(|(_, weight)| weight.mass()).fold(TINY * self.turns, f64::max)
    }

    /// `None` if the chance of being live for `turns` turns from `state` is below `floor`.
    fn hazard_at(&self, state: usize, floor: f64) -> Option<Hazard> {
        let [live, next @ ..] = self.chances.each_ref().map(|held| at(held, self.graph.mirror(state)));
        let [stays, lost, finishes] = next.map(|chance| chance.times(&live.inverse()));
        (live.mass >= floor).then_some(Hazard { stays, lost, finishes, turn_when_lost: self.turn_when_lost })
    }
}

fn step_back<W: FloatWeight>(
    stepper: &mut TurnStepper<W>,
    held: &mut SparseVector<W>,
    budget: &Budget,
) -> Result<(), Stop> {
    stepper.end_turn(held, budget)?;
    stepper.follow_extra_rolls(held, budget)
}

fn at<W: FloatWeight>(held: &SparseVector<W>, state: usize) -> Moments {
    held.binary_search_by_key(&state, |(at, _)| *at).map_or(Moments::ZERO, |index| held[index].1.moments())
}
