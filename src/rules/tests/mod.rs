//! Holds compiled rules to the evaluator and to the built-in games.

mod bags;
mod engines;
mod evaluator;
mod questions;
mod tallies;

use proptest::test_runner::TestCaseError;

pub(super) use self::bags::forced_packing;
use crate::Session;
use crate::host::Silent;

fn passes(script: &str) -> Result<(), TestCaseError> {
    let outcome = Session::new().with_seed(1).run("random", script, &mut Silent);
    outcome.map_err(|error| TestCaseError::fail(format!("{error}\n{script}")))
}
