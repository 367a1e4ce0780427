//! Hands compiled rules to the engine, as a game with choices.

use std::cmp::Ordering;

use arcstr::ArcStr;

use super::machine::CompiledGame;
use crate::budget::Budget;
use crate::games::turns::Choices;
use crate::games::turns::replay::MoveNames;
use crate::solve::decision::forced_actions;
use crate::solve::simulate::{SampleCounts, Sampling, simulate};
use crate::solve::{Error, Model, Policy, Strategy};
use crate::value::{Fault, Value};

impl Choices for CompiledGame {
    fn with_model(
        &self,
        budget: &Budget,
        work: &mut dyn FnMut(&dyn Model, &MoveNames) -> Result<(), Error>,
    ) -> Result<(), Fault> {
        self.run(budget, |model| work(model, &|action, state| model.name_of(action, state)))
    }

    fn simulate(&self, policy: &Policy, sampling: Sampling, budget: &Budget) -> Result<SampleCounts, Fault> {
        self.run(budget, |model| simulate(model.playouts(policy), None, sampling, budget))
    }

    fn has_best_play(&self) -> bool {
        self.program.strategies.contains(&Strategy::Best) && !self.program.has_only_one_move
    }

    fn is_without_choices(&self, model: &dyn Model, budget: &Budget) -> Result<bool, Error> {
        Ok(!model.has_choices()
            || forced_actions(model, budget)?
                .is_some_and(|forced| self.is_all_of_the_game(forced.into_iter())))
    }

    fn advised_position(&self, model: &dyn Model) -> Option<Vec<i64>> {
        let (start, ending) = model.start();
        ending.is_none().then_some(start)
    }

    fn position_fields(&self) -> Vec<ArcStr> {
        self.program.variables.iter().map(|variable| variable.name.clone()).collect()
    }

    fn position_values(&self, position: &[i64], _: &Budget) -> Result<Vec<Value>, Fault> {
        self.program.values_in(position)
    }

    fn order(&self, a: &[i64], b: &[i64]) -> Ordering {
        self.program.order(0, a, b)
    }
}
