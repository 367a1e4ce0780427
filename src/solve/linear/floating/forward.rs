//! Refines the expected visits to each state, from the start towards the ends.

use std::ops::Range;

use super::correction::{Corrector, Direction};
use super::double_double::{DoubleDouble, UNIT};
use super::refine::{LEAST, Refiner, TINY, reuse};
use crate::budget::Stop;

/// The outcome of a forward solve.
pub(super) struct RefinedOccupancy {
    pub visits: Vec<DoubleDouble>,
    pub ends: Vec<DoubleDouble>,
    /// At least the sum of the sizes of all true residuals.
    pub residual: f64,
}

impl Refiner<'_> {
    /// Solves `y = start + y P` until the residuals add up to about `tolerance`, or are lost in rounding.
    /// `None` if refinement does not converge.
    pub fn forward(&self, tolerance: f64) -> Result<Option<RefinedOccupancy>, Stop> {
        let (chain, budget) = (self.chain, self.budget);
        let zeros = |count| budget.filled(DoubleDouble::default(), count);
        let mut occupancy =
            RefinedOccupancy { visits: zeros(chain.states())?, ends: zeros(chain.ends)?, residual: 0.0 };
        // Until its component is solved, a state holds the chance of entering the component there.
        occupancy.visits[chain.start] = 1.0.into();
        let mut corrector = self.corrector(Direction::Forward);
        let mut room = Default::default();
        for states in chain.components().rev() {
            self.report(&states, chain.states() - states.end)?;
            let entering: f64 = occupancy.visits[states.clone()].iter().map(|chance| chance.high).sum();
            if entering < LEAST {
                occupancy.visits[states].fill(DoubleDouble::default());
                occupancy.residual += LEAST;
                continue;
            }
            if !self.is_passed_once(&states) {
                let allowed = tolerance * entering * states.len() as f64 / chain.states() as f64;
                let visits = &mut occupancy.visits[states.clone()];
                let Some(residual) =
                    self.solve_component(&states, visits, allowed, &mut corrector, &mut room)?
                else {
                    return Ok(None);
                };
                occupancy.residual += residual;
            }
            for state in states.clone() {
                let from = occupancy.visits[state];
                for edge in chain.edges_of(state) {
                    let reached = match (edge.to.state(), edge.to.end()) {
                        (Some(to), _) if to < states.start => &mut occupancy.visits[to],
                        (_, Some(end)) => &mut occupancy.ends[end],
                        _ => continue,
                    };
                    *reached = reached.plus(self.chances[edge.transition as usize].times(from));
                    occupancy.residual += UNIT * reached.high + TINY;
                }
            }
        }
        Ok(Some(occupancy))
    }

    /// Turns the chances of entering a component into its visits, and bounds the sum of its residuals.
    fn solve_component(
        &self,
        states: &Range<usize>,
        visits: &mut [DoubleDouble],
        allowed: f64,
        corrector: &mut Corrector,
        (entering, arriving, residuals): &mut (Vec<DoubleDouble>, Vec<DoubleDouble>, Vec<f64>),
    ) -> Result<Option<f64>, Stop> {
        let budget = self.budget;
        reuse(entering, visits.len(), budget)?;
        entering.extend_from_slice(visits);
        visits.fill(DoubleDouble::default());
        reuse(residuals, visits.len(), budget)?;
        residuals.extend(entering.iter().map(|chance| chance.high));
        let (mut size, mut noise) = (residuals.iter().sum::<f64>(), 0.0);
        corrector.turn_to(states.clone());
        loop {
            if !corrector.correct(visits, residuals, size, allowed + noise)? {
                return Ok(None);
            }
            reuse(arriving, visits.len(), budget)?;
            arriving.extend_from_slice(entering);
            (size, noise) = (0.0, 0.0);
            for (state, from) in states.clone().zip(&*visits) {
                budget.check_at(state)?;
                for edge in self.chain.edges_of(state) {
                    if let Some(to) = edge.to.state().and_then(|to| to.checked_sub(states.start)) {
                        arriving[to] = arriving[to].plus(self.chances[edge.transition as usize].times(*from));
                        noise += UNIT * arriving[to].high + TINY;
                    }
                }
            }
            for ((residual, arriving), visits) in residuals.iter_mut().zip(&*arriving).zip(&*visits) {
                *residual = arriving.minus(*visits).high;
                (size, noise) = (size + residual.abs(), noise + UNIT * visits.high);
            }
            if size <= allowed + noise {
                return Ok(Some(size + noise));
            }
        }
    }
}
