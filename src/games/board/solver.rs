//! Picks the way to solve and to simulate a board.

use std::sync::{Arc, OnceLock};

use super::Board;
use crate::budget::Budget;
use crate::games::turns::{Chooser, ModelWork, ONLY_ROLL, Solver};
use crate::solve::analysis::{Analysis, Precision};
use crate::solve::builder::explore;
use crate::solve::simulate::{SampleCounts, Sampling, Stepwise, simulate};
use crate::solve::{ChainAnalysis, Policy};
use crate::value::Fault;

pub(super) struct BoardSolver {
    board: Arc<Board>,
    /// The chain of all the tokens together, whose states are listed once for both precisions.
    joint: OnceLock<ChainAnalysis>,
}

impl BoardSolver {
    pub fn new(board: Arc<Board>) -> Self {
        Self { board, joint: OnceLock::new() }
    }
}

impl Solver for BoardSolver {
    fn analyses(&self, precision: Precision) -> [Arc<dyn Analysis>; 2] {
        let board = self.board.clone();
        let joint = self.joint.get_or_init(|| match board.starts.len() {
            1 => ChainAnalysis::of_lone_token(
                move |budget| board.token_chain(board.origin(), budget),
                precision,
            ),
            _ => ChainAnalysis::new(move |budget| explore(&*board, budget), precision),
        });
        [precision, Precision::Floating].map(|it| self.board.race(joint.with_precision(it), it))
    }

    fn simulate(&self, sampling: Sampling, budget: &Budget) -> Result<SampleCounts, Fault> {
        let (board, policy) = (&*self.board, &Policy::default());
        Ok(simulate(|| Stepwise::new(board, policy), board.kernel().as_deref(), sampling, budget)?)
    }

    fn with_model(&self, _: &Budget, work: &mut ModelWork) -> Result<(), Fault> {
        Ok(work(&*self.board, ONLY_ROLL)?)
    }

    fn chooser(&self) -> Result<&Chooser, &'static str> {
        Err(
            "on a board the dice decide everything; to give the players a choice, write its rules as a `game`",
        )
    }
}
