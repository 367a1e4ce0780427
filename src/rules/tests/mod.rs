//! Holds compiled rules to the evaluator and to the built-in games.

mod automaton;
mod bags;
mod engines;
mod evaluator;
mod loaded;
mod questions;
mod savings;
mod tallies;

use proptest::test_runner::TestCaseError;

pub(super) use self::bags::forced_packing;
use crate::Session;
use crate::host::{Host, Silent};
use crate::report::Shown;

fn passes(script: &str) -> Result<(), TestCaseError> {
    let outcome = Session::new().with_seed(1).run("random", script, &mut Silent);
    outcome.map_err(|error| TestCaseError::fail(format!("{error}\n{script}")))
}

/// All that `script` shows, and then its error if it has one.
fn transcript(script: &str, threads: usize) -> Vec<String> {
    struct Transcript(Vec<String>);
    impl Host for Transcript {
        fn show(&mut self, shown: &Shown) -> std::io::Result<()> {
            self.0.push(shown.text(100_000));
            Ok(())
        }
    }
    let (mut session, mut transcript) = (Session::new().with_seed(1), Transcript(vec![]));
    session.budget_mut().threads = threads;
    let outcome = session.run("random", script, &mut transcript);
    transcript.0.extend(outcome.err().map(|error| error.text(200)));
    transcript.0
}
