//! Gives a `Policy` the choices of best play, which is solved when the first is needed.

use std::sync::{Arc, Mutex, OnceLock};

use super::Solution;
use super::large::{self, Large};
use crate::budget::Budget;
use crate::platform;
use crate::solve::policy::BestChoices;
use crate::solve::{Error, Fork, Model};

/// Best play in either of its forms.
pub(crate) enum Solved {
    Listed(Arc<Solution>),
    Large(Large),
}

/// `solve` is called with the state in which a `Best` player first has a choice, so that a game too large to solve
/// can be played up to there.
pub(crate) struct BestPolicy<'a, F> {
    solve: F,
    solved: OnceLock<Result<Solved, Error>>,
    /// For each thread, the model that is solved. The one that is played may count other things.
    forks: Vec<Mutex<Fork<'a>>>,
    budget: &'a Budget,
}

impl<'a, F> BestPolicy<'a, F> {
    pub fn new(model: &'a dyn Model, budget: &'a Budget, solve: F) -> Self {
        let structure = model.structure().filter(|_| model.has_choices());
        let forks = (0..budget.threads.max(1)).filter_map(|_| structure.map(|it| Mutex::new(it.fork())));
        Self { solve, solved: OnceLock::new(), forks: forks.collect(), budget }
    }
}

impl<F: Fn(&[i64]) -> Result<Solved, Error> + Sync> BestChoices for BestPolicy<'_, F> {
    fn choice_in(&self, state: &[i64]) -> Result<usize, Error> {
        match self.solved.get_or_init(|| (self.solve)(state)).as_ref().map_err(Error::clone)? {
            Solved::Listed(solution) => Ok(solution.choice_in(state)),
            Solved::Large(solution) => {
                solution.read().choice_in(state, &**platform::of_this_thread(&self.forks), self.budget)
            }
        }
    }

    fn check_listing(&self) -> Result<(), Error> {
        match self.solved.get() {
            Some(Ok(Solved::Large(solution))) => solution.check_listing(large::SHARE_PLAYED, self.budget),
            _ => Ok(()),
        }
    }
}
