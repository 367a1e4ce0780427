//! What can be asked of a covered state. Each answer keeps the promised bound, or is `None`.

use super::Layered;
use super::bounded::{Bounded, ROUNDING};
use super::payoff::{Combination, Payoff};
use crate::budget::Budget;
use crate::number::Number;
use crate::solve::analysis::Endings;
use crate::solve::chain::Reward;
use crate::solve::linear::floating::BOUND;
use crate::solve::{Ending, Error, MOVER, Objective, Structure};

/// A smaller chance has too few right digits to show, and may be that of an ending which best play never comes to.
const LEAST_CHANCE: f64 = 1e-8;

impl Layered {
    /// Each result that is possible, with its chance. As a `last_resort` it also gives chances that are very small,
    /// and leaves out the endings whose chance cannot be told from 0.
    pub fn endings(
        &mut self,
        state: &[i64],
        last_resort: bool,
        model: &dyn Structure,
        budget: &Budget,
    ) -> Result<Option<Endings>, Error> {
        let mut endings = vec![];
        for ending in self.space.endings.clone() {
            let wanted = Combination::of_endings(|other| f64::from(other == ending), &self.space);
            match self.numbers(&wanted, 0.0, state, false, model, budget)?.as_deref() {
                Some([..=0.0]) if last_resort => {}
                Some([chance]) if *chance > LEAST_CHANCE || last_resort => {
                    endings.push((Some(ending), Number::Approximate(chance.min(1.0))))
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(endings))
    }

    /// That of `start` plus all that is earned of `reward`.
    pub fn mean(
        &mut self,
        reward: Reward,
        start: f64,
        state: &[i64],
        model: &dyn Structure,
        budget: &Budget,
    ) -> Result<Option<Number>, Error> {
        let means =
            self.numbers(&Combination::of(Payoff::total(reward)), start, state, false, model, budget)?;
        Ok(means.map(|means| Number::Approximate(means[0])))
    }

    /// For each enabled action, what the mover plays for, and what is shown: the chance of winning, or the mean
    /// with what they have `so_far`.
    pub fn action_values(
        &mut self,
        state: &[i64],
        so_far: f64,
        model: &dyn Structure,
        budget: &Budget,
    ) -> Result<Option<[Vec<Number>; 2]>, Error> {
        let seat = state[MOVER] as usize;
        let result = Combination::of_result(seat, &self.space, model);
        let wins = |ending| f64::from(ending == Ending::Won(seat) || ending == Ending::Everyone);
        let results = self.numbers(&result, 0.0, state, true, model, budget)?;
        let shown = match model.objective() {
            Objective::Win => {
                let chances = self.numbers(
                    &Combination::of_endings(wins, &self.space),
                    0.0,
                    state,
                    true,
                    model,
                    budget,
                )?;
                chances.map(|chances| chances.into_iter().map(|chance| chance.clamp(0.0, 1.0)).collect())
            }
            Objective::Mean { .. } => self.numbers(&result, so_far, state, true, model, budget)?,
        };
        let numbers = |floats: Vec<f64>| floats.into_iter().map(Number::Approximate).collect();
        Ok(results.zip(shown).map(|(results, shown)| [results, shown].map(numbers)))
    }

    /// One that cannot be told from 0 is 0, so that no rounding shows as a tiny chance.
    fn numbers(
        &mut self,
        wanted: &Combination,
        start: f64,
        state: &[i64],
        tries_all: bool,
        model: &dyn Structure,
        budget: &Budget,
    ) -> Result<Option<Vec<f64>>, Error> {
        let number = |Bounded { value, error }| {
            let (sum, error) = (start + value, 2.0 * error + 2.0 * ROUNDING * start.abs());
            let keeps_bound = sum.is_finite() && error <= BOUND * sum.abs().max(1.0);
            keeps_bound.then_some(if sum.abs() <= error.min(BOUND / 2.0) { 0.0 } else { sum })
        };
        Ok(self
            .values(wanted, state, tries_all, model, budget)?
            .and_then(|all| all.into_iter().map(number).collect()))
    }
}
