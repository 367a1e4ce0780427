//! Where the first turn of a model begins.

use super::outcomes::OutcomeEnumerator;
use crate::budget::Budget;
use crate::limits;
use crate::solve::chain::{Amount, Transition};
use crate::solve::{Actions, Error, Limit, MOVER, Model, Next, Objective};

pub(crate) enum AfterSetup {
    /// With the mean of what the setup earns of the total that the mover aims at.
    State(Vec<i64>, Amount),
    /// The game ends before its first turn, always in the same way.
    Over,
    /// The setup can leave different states.
    Several,
}

/// A model without a setup begins at its start.
pub(crate) fn after_setup(model: &dyn Model, budget: &Budget) -> Result<AfterSetup, Error> {
    let (start, ending) = model.start();
    if !model.is_before_setup(&start) {
        return Ok(if ending.is_some() { AfterSetup::Over } else { AfterSetup::State(start, Amount::ZERO) });
    }
    let (mut outcomes, mut setup, mut after) = (OutcomeEnumerator::new(), Actions::new(), start.clone());
    model.actions(&start, &mut setup)?;
    let (mut first, mut earned) = (None, Amount::ZERO);
    for way in 0..limits::SIZE {
        budget.check_at(way)?;
        let next =
            outcomes.take(&start, &mut after, &mut |state, sampler| model.step(state, setup[0], sampler))?;
        let (first_next, first_state) = first.get_or_insert_with(|| (next, after.clone()));
        if next != *first_next || after != *first_state {
            return Ok(AfterSetup::Several);
        }
        let transition = outcomes.transition(false) as usize;
        let Transition { chance, rewards } = &outcomes.transitions.list[transition];
        if let Objective::Mean { of, .. } = model.objective()
            && let Some(aimed_at) = of.step_reward(after[MOVER] as usize)
        {
            earned = earned.plus(&rewards.of(aimed_at).share(chance)?)?;
        }
        if !outcomes.advance() {
            return Ok(if next == Next::SameTurn {
                AfterSetup::State(after, earned)
            } else {
                AfterSetup::Over
            });
        }
    }
    Err(Limit::Outcomes.into())
}
