//! Hands compiled rules to the engine, as a game with choices.

use std::cmp::Ordering;

use arcstr::ArcStr;

use super::machine::CompiledGame;
use crate::budget::Budget;
use crate::games::turns::{Choices, ModelWork};
use crate::solve::builder::{AfterSetup, after_setup};
use crate::solve::chain::Amount;
use crate::solve::decision::forced_actions;
use crate::solve::simulate::{SampleCounts, Sampling, simulate};
use crate::solve::{Error, MOVER, Model, Policy, Strategy};
use crate::value::{Fault, Value};

impl Choices for CompiledGame {
    fn with_model(&self, budget: &Budget, work: &mut ModelWork) -> Result<(), Fault> {
        self.run(budget, |model| work(model, &|action, state| model.name_of(action, state)))
    }

    fn simulate(&self, policy: &Policy, sampling: Sampling, budget: &Budget) -> Result<SampleCounts, Fault> {
        self.run(budget, |model| {
            simulate(model.playouts(policy, self.tallies.starts.len()), None, sampling, budget)
        })
    }

    fn has_best_play(&self) -> bool {
        self.program.strategies.contains(&Strategy::Best) && !self.program.has_only_one_move
    }

    fn is_without_choices(&self, model: &dyn Model, budget: &Budget) -> Result<bool, Error> {
        if !model.has_choices() {
            return Ok(true);
        }
        let Some(forced) = forced_actions(model, budget)? else { return Ok(false) };
        let is_played = self.rules_among(forced.into_iter());
        match &self.declared {
            // A game that is stuck at once has no move to ask about.
            _ if !is_played.contains(&true) => Ok(true),
            // A move that never comes up may be a choice in positions that this start does not lead to.
            None => Ok(!is_played.contains(&false)),
            Some(declared) => {
                let answer = declared.run(budget, |model| declared.is_without_choices(model, budget));
                // If the declared game has a faulty rule, that is no reason to refuse this one.
                answer.or_else(|_| budget.check().map(|()| false).map_err(Error::from))
            }
        }
    }

    fn advised_position(
        &self,
        model: &dyn Model,
        budget: &Budget,
    ) -> Result<Option<(Vec<i64>, Amount)>, Error> {
        match after_setup(model, budget)? {
            AfterSetup::State(position, earned) => {
                let aimed_at = self.program.tally_aimed_at(position[MOVER] as usize);
                let start = aimed_at.map_or(Amount::ZERO, |tally| self.start_of_tally(tally));
                Ok(Some((position, start.plus(&earned)?)))
            }
            AfterSetup::Over => Ok(None),
            AfterSetup::Several => Err(Fault::bad_value(
                "`advice` is for one position, but `setup` can leave several",
                "leave it out and give the variables yourself, as in `.with(setup: false, …).advice`; or see every position in `.policy`",
            )
            .into()),
        }
    }

    fn start_of_tally(&self, number: usize) -> Amount {
        self.tallies.starts[number].clone()
    }

    fn position_fields(&self) -> Vec<ArcStr> {
        self.program.variables.iter().map(|variable| variable.name.clone()).collect()
    }

    fn position_values(&self, position: &[i64], _: &Budget) -> Result<Vec<Value>, Fault> {
        self.program.values_in(position)
    }

    fn order(&self, a: &[i64], b: &[i64]) -> Ordering {
        self.order(0, a, b)
    }
}
