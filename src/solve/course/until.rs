//! Stops play when a condition holds, which makes the chance that it ever does the chance of an ending.

use std::sync::Arc;

use crate::budget::Budget;
use crate::number::Number;
use crate::solve::analysis::Precision;
use crate::solve::builder::{Explored, StateSpace};
use crate::solve::chain::ordered::{Cut, OrderedChain};
use crate::solve::{Action, Actions, Ending, Error, Halt, MOVER, Model, Next, Policy, Sampler, Strategy};

/// How an `Until` ends if its condition has held, and if play has ended without that.
pub(crate) const REACHED: Ending = Ending::Everyone;
const MISSED: Ending = Ending::Nobody;

/// It has the states and the actions of `model`, and so follows the same policy.
pub(crate) struct Until<'a, M, F> {
    pub model: &'a M,
    /// Is given the seat that has acted, its action, and the state after it.
    pub holds: F,
    /// Those of the model's that the condition does not read either.
    pub write_only: &'a [usize],
}

impl<M: Model, F: Fn(usize, Action, &[i64]) -> Result<bool, Error>> Model for Until<'_, M, F> {
    fn start(&self) -> (Vec<i64>, Option<Ending>) {
        let (state, over) = self.model.start();
        (state, over.map(|_| MISSED))
    }

    #[inline]
    fn step(&self, state: &mut [i64], action: Action, sampler: &mut dyn Sampler) -> Result<Next, Halt> {
        let seat = state[MOVER] as usize;
        Ok(match self.model.step(state, action, sampler)? {
            _ if (self.holds)(seat, action, state)? => Next::Over(REACHED),
            Next::Over(_) => Next::Over(MISSED),
            next => next,
        })
    }

    fn setup_flag(&self) -> Option<usize> {
        self.model.setup_flag()
    }

    fn has_choices(&self) -> bool {
        self.model.has_choices()
    }

    fn actions(&self, state: &[i64], actions: &mut Actions) -> Result<(), Error> {
        self.model.actions(state, actions)
    }

    fn strategies(&self) -> &[Strategy] {
        self.model.strategies()
    }

    fn own_choice(&self, state: &[i64], enabled: &[Action]) -> Result<usize, Error> {
        self.model.own_choice(state, enabled)
    }

    fn counts_towards_limit(&self, action: Action) -> bool {
        self.model.counts_towards_limit(action)
    }

    fn write_only(&self) -> &[usize] {
        self.write_only
    }

    fn canonicalize(&self, state: &mut [i64]) {
        self.model.canonicalize(state);
    }
}

/// The chance that play of an `Until` ends as `REACHED`.
pub(crate) fn reachability(
    until: &dyn Model,
    policy: &Policy,
    precision: Precision,
    budget: &Budget,
) -> Result<Number, Error> {
    let (Explored { chain, endings }, _) = StateSpace::induced(until, policy, false, budget)?;
    let Some(end) = endings.iter().position(|ending| *ending == Some(REACHED)) else {
        return Ok(precision.zero());
    };
    let chain = Arc::new(OrderedChain::new(chain, Cut::Doomed, budget)?);
    Ok(precision.equations(chain).end_chances(budget)?.swap_remove(end))
}
