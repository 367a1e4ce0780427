//! Hands the simple rules and the boxed ones to the engine.

use std::cmp::Ordering;
use std::sync::Arc;

use arcstr::ArcStr;

use super::play::hands;
use super::{Boxed, SuperSix, SuperSixAnalysis};
use crate::budget::Budget;
use crate::games::turns::{Choices, Chooser, ModelWork, ONLY_ROLL, Solver};
use crate::solve::analysis::{Analysis, Precision};
use crate::solve::chain::Amount;
use crate::solve::simulate::{SampleCounts, Sampling, Stepwise, simulate};
use crate::solve::{Error, Model, Policy, Strategy};
use crate::value::{Fault, Value};

pub(super) struct SimpleSolver(pub Arc<SuperSix>);

impl Solver for SimpleSolver {
    fn analyses(&self, precision: Precision) -> [Arc<dyn Analysis>; 2] {
        [precision, Precision::Floating].map(|it| Arc::new(SuperSixAnalysis::new(self.0.clone(), it)) as _)
    }

    fn simulate(&self, sampling: Sampling, budget: &Budget) -> Result<SampleCounts, Fault> {
        let (table, policy) = (&*self.0, &Policy::default());
        Ok(simulate(|| Stepwise::new(table, policy), table.kernel().as_deref(), sampling, budget)?)
    }

    fn with_model(&self, _: &Budget, work: &mut ModelWork) -> Result<(), Fault> {
        Ok(work(&*self.0, ONLY_ROLL)?)
    }

    fn chooser(&self) -> Result<&Chooser, &'static str> {
        Err("let the players stop or roll on, with `.with(rules: \"boxed\")`")
    }
}

impl Choices for Boxed {
    fn with_model(&self, _: &Budget, work: &mut ModelWork) -> Result<(), Fault> {
        Ok(work(self, &|action, _| Ok(Value::text(Self::name_of(action))))?)
    }

    fn simulate(&self, policy: &Policy, sampling: Sampling, budget: &Budget) -> Result<SampleCounts, Fault> {
        Ok(simulate(|| Stepwise::new(self, policy), None, sampling, budget)?)
    }

    fn has_best_play(&self) -> bool {
        self.strategies.contains(&Strategy::Best)
    }

    fn is_without_choices(&self, _: &dyn Model, _: &Budget) -> Result<bool, Error> {
        Ok(false)
    }

    fn advised_position(&self, _: &dyn Model, _: &Budget) -> Result<Option<(Vec<i64>, Amount)>, Error> {
        Ok(Some((self.mid_turn(), Amount::ZERO)))
    }

    fn position_fields(&self) -> Vec<ArcStr> {
        vec!["sticks".into(), "filled".into()]
    }

    fn position_values(&self, position: &[i64], budget: &Budget) -> Result<Vec<Value>, Fault> {
        Ok(vec![hands(&self.table, position, budget)?, SuperSix::holes_in(position).count().into()])
    }

    fn order(&self, a: &[i64], b: &[i64]) -> Ordering {
        (SuperSix::hands_in(a), a).cmp(&(SuperSix::hands_in(b), b))
    }
}
