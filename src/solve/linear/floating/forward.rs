//! Refines the expected visits to each state, from the start towards the ends.

use std::ops::Range;

use super::Failure;
use super::double::{Double, UNIT};
use super::inverse::{Direction, Inverse};
use super::refine::{LEAST, Refiner, TINY, apply, reuse};

/// The outcome of a forward solve.
pub(super) struct Flow {
    pub visits: Vec<Double>,
    pub ends: Vec<Double>,
    /// At least the sum of the sizes of all true residuals.
    pub residual: f64,
}

impl Refiner<'_> {
    /// Solves `y = start + y P` until the residuals add up to about `tolerance`, or are lost in rounding.
    pub fn forward(&self, tolerance: f64) -> Result<Flow, Failure> {
        let (chain, budget) = (self.chain, self.budget);
        let zeros = |count| budget.filled(Double::default(), count);
        let mut flow = Flow { visits: zeros(chain.states())?, ends: zeros(chain.ends)?, residual: 0.0 };
        // Until its component is solved, a state holds the chance of entering the component there.
        flow.visits[chain.start] = 1.0.into();
        let mut inverse = self.inverse(Direction::Forward);
        let mut room = Default::default();
        for states in chain.components().rev() {
            self.report(&states, chain.states() - states.end)?;
            let entering: f64 = flow.visits[states.clone()].iter().map(|chance| chance.high).sum();
            if entering < LEAST {
                flow.visits[states].fill(Double::default());
                flow.residual += LEAST;
                continue;
            }
            if !self.is_passed_once(&states) {
                let allowed = tolerance * entering * states.len() as f64 / chain.states() as f64;
                let visits = &mut flow.visits[states.clone()];
                flow.residual += self.circulate(&states, visits, allowed, &mut inverse, &mut room)?;
            }
            for state in states.clone() {
                let from = flow.visits[state];
                for edge in chain.edges_of(state) {
                    let reached = match (edge.to.state(), edge.to.end()) {
                        (Some(to), _) if to < states.start => &mut flow.visits[to],
                        (_, Some(end)) => &mut flow.ends[end],
                        _ => continue,
                    };
                    *reached = reached.plus(self.chances[edge.transition as usize].times(from));
                    flow.residual += UNIT * reached.high + TINY;
                }
            }
        }
        Ok(flow)
    }

    /// Turns the chances of entering a component into its visits, and bounds the sum of its residuals.
    fn circulate(
        &self,
        states: &Range<usize>,
        visits: &mut [Double],
        allowed: f64,
        inverse: &mut Inverse,
        (entering, arriving, residuals): &mut (Vec<Double>, Vec<Double>, Vec<f64>),
    ) -> Result<f64, Failure> {
        let budget = self.budget;
        reuse(entering, visits.len(), budget)?;
        entering.extend_from_slice(visits);
        visits.fill(Double::default());
        reuse(residuals, visits.len(), budget)?;
        residuals.extend(entering.iter().map(|chance| chance.high));
        let (mut size, mut noise) = (residuals.iter().sum::<f64>(), 0.0);
        inverse.turn_to(states.clone());
        loop {
            inverse.correct(residuals, size, allowed + noise)?;
            apply(residuals, visits)?;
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
                return Ok(size + noise);
            }
        }
    }
}
