//! Games in which the players choose: a Markov decision process or a stochastic game, and a strategy for each seat.

use std::cmp::Ordering;
use std::sync::Arc;

use arcstr::ArcStr;

use super::errors::suggest;
use super::game::{ModelWork, Solver, with_model};
use super::replay::{self, MoveNames, PlaySetup, Played, Unplayable, Watch};
use crate::budget::Budget;
use crate::number::Number;
use crate::solve::analysis::{Analysis, Endings, Precision, Shortcut};
use crate::solve::chain::{Amount, Reward};
use crate::solve::decision::{BestPlay, BestPolicy, SharedSolution};
use crate::solve::simulate::{SampleCounts, Sampling};
use crate::solve::{ChainAnalysis, Error, Model, Policy};
use crate::value::{Fault, Value};

/// The rules of a game with choices.
pub(crate) trait Choices: Send + Sync {
    /// As in `Solver`.
    fn with_model(&self, budget: &Budget, work: &mut ModelWork) -> Result<(), Fault>;

    fn simulate(&self, policy: &Policy, sampling: Sampling, budget: &Budget) -> Result<SampleCounts, Fault>;

    /// Whether playing it may need best play to be solved first.
    fn has_best_play(&self) -> bool;

    /// Whether nobody ever has a choice after all, in any position.
    fn is_without_choices(&self, model: &dyn Model, budget: &Budget) -> Result<bool, Error>;

    /// The position that `advice` is for, unless the game is over before its first turn.
    /// With it comes what the mover has by then of the tally or the count that they aim at.
    fn advised_position(
        &self,
        model: &dyn Model,
        budget: &Budget,
    ) -> Result<Option<(Vec<i64>, Amount)>, Error>;

    /// What the tally with this number starts with.
    fn start_of_tally(&self, _number: usize) -> Amount {
        Amount::ZERO
    }

    /// The fields that describe a position in `policy`.
    fn position_fields(&self) -> Vec<ArcStr>;

    fn position_values(&self, position: &[i64], budget: &Budget) -> Result<Vec<Value>, Fault>;

    /// The order of the rows of `policy`.
    fn order(&self, a: &[i64], b: &[i64]) -> Ordering;
}

/// A game with choices, and what is known of its best play.
#[derive(Clone)]
pub(crate) struct Chooser {
    pub(super) rules: Arc<dyn Choices>,
    /// By precision.
    best_play: [Arc<BestPlay>; 2],
}

impl Chooser {
    /// `solution` is in floating point, and is shared with the games that differ only in their starting position.
    pub fn new(rules: Arc<dyn Choices>, solution: Arc<SharedSolution>) -> Self {
        let best_play =
            [BestPlay::new(Precision::Floating, solution), BestPlay::new(Precision::Exact, Arc::default())];
        Self { rules, best_play: best_play.map(Arc::new) }
    }

    /// Lets `work` use the model and its best play.
    pub(super) fn run<T>(
        &self,
        precision: Precision,
        budget: &Budget,
        work: impl FnOnce(&dyn Model, &BestPlay, &MoveNames) -> Result<T, Error>,
    ) -> Result<T, Fault> {
        with_model(self, budget, |model, name_of| work(model, &self.best_play[precision as usize], name_of))
    }

    /// Lets `work` have a policy that solves the game if it must.
    pub fn with_policy<T>(
        &self,
        precision: Precision,
        budget: &Budget,
        work: impl FnOnce(&Policy) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.with_policy_after(false, precision, budget, work)
    }

    /// The same for play that may begin with `given_moves`, which may lead where the strategies never would.
    pub(super) fn with_policy_after<T>(
        &self,
        given_moves: bool,
        precision: Precision,
        budget: &Budget,
        work: impl FnOnce(&Policy) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let solve = |state: &[i64]| {
            let led_to = given_moves.then_some(state);
            let solved =
                self.run(precision, budget, |model, best_play, _| best_play.solved(led_to, model, budget));
            Ok(solved.map_err(suggest_fixed_strategies)?)
        };
        self.run(precision, budget, |model, _, _| {
            Ok(work(&Policy::new(&BestPolicy::new(model, budget, solve))))
        })?
    }

    /// Lets `work` play this game by its strategies.
    pub fn follow<T>(
        &self,
        precision: Precision,
        budget: &Budget,
        work: impl FnOnce(&dyn Model, &Policy) -> Result<T, Error>,
    ) -> Result<T, Fault> {
        self.with_policy(precision, budget, |policy| {
            self.run(precision, budget, |model, _, _| work(model, policy))
        })
    }
}

impl Solver for Chooser {
    /// Of the chain that the strategies induce. Each precision has its own ties, and so its own chain.
    fn analyses(&self, precision: Precision) -> [Arc<dyn Analysis>; 2] {
        let chooser = self.clone();
        let explore = move |budget: &Budget| {
            Ok(chooser.run(precision, budget, |model, best_play, _| best_play.explore(model, budget))?)
        };
        let chain = ChainAnalysis::new(explore, precision);
        [precision, Precision::Floating].map(|own| {
            let mut analysis = chain.with_precision(own);
            analysis.shortcut = (precision == Precision::Floating).then(|| Box::new(self.clone()) as _);
            Arc::new(analysis) as _
        })
    }

    fn simulate(&self, sampling: Sampling, budget: &Budget) -> Result<SampleCounts, Fault> {
        self.with_policy(Precision::Floating, budget, |policy| self.rules.simulate(policy, sampling, budget))
    }

    fn with_model(&self, budget: &Budget, work: &mut ModelWork) -> Result<(), Fault> {
        self.rules.with_model(budget, work)
    }

    fn play(
        &self,
        setup: &PlaySetup,
        may_solve: bool,
        budget: &Budget,
        watch: &mut Watch,
    ) -> Result<Result<Played, Unplayable>, Fault> {
        let given_moves = setup.moves.is_some_and(|moves| !moves.is_empty());
        self.with_policy_after(given_moves, Precision::Floating, budget, |best| {
            let policy = if may_solve { best } else { &Policy::default() };
            self.run(Precision::Floating, budget, |model, _, name_of| {
                replay::play(model, name_of, policy, setup, budget, &mut |step| watch(step, name_of))
            })
        })
    }

    fn chooser(&self) -> Result<&Chooser, &'static str> {
        Ok(self)
    }
}

impl Shortcut for Chooser {
    fn surely_ends(&self, budget: &Budget) -> Result<bool, Error> {
        Ok(self
            .run(Precision::Floating, budget, |model, best_play, _| best_play.surely_ends(model, budget))?)
    }

    fn endings(&self, budget: &Budget) -> Result<Option<Endings>, Error> {
        Ok(self.run(Precision::Floating, budget, |model, best_play, _| best_play.endings(model, budget))?)
    }

    fn mean(&self, reward: Reward, start: &Amount, budget: &Budget) -> Result<Option<Number>, Error> {
        Ok(self.run(Precision::Floating, budget, |model, best_play, _| {
            best_play.mean(reward, start, model, budget)
        })?)
    }
}

fn suggest_fixed_strategies(fault: Fault) -> Fault {
    suggest(
        "play without best play, which must be solved first, as with `.with(strategy: \"random\")`",
        fault,
    )
}
