//! Keeps best play across `with`, so that a loop over starting positions solves the game once.

use std::sync::{Arc, Mutex, PoisonError};

use crate::solve::decision::SharedSolution;
use crate::value::{Value, compare};

/// How many sets of rules are remembered. Best play can take hundreds of megabytes.
const REMEMBERED: usize = 2;

/// The most recently used first. `T` is what else is kept with each set of rules.
pub(crate) struct SolutionCache<T>(Mutex<Vec<CachedRules<T>>>);

struct CachedRules<T> {
    /// Everything that the rules depend on.
    key: Vec<Value>,
    kept: T,
    solution: Arc<SharedSolution>,
}

impl<T> Default for SolutionCache<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> SolutionCache<T> {
    /// What is kept under `key` and `fits`, or else what `make` gives, with a solution that is still to be found.
    pub fn get<E>(
        &self,
        key: Vec<Value>,
        fits: impl Fn(&T) -> bool,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<(T, Arc<SharedSolution>), E> {
        let mut recent = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_alike = |known: &CachedRules<T>| {
            known.key.len() == key.len()
                && known.key.iter().zip(&key).all(|(a, b)| compare::is_same(a, b))
                && fits(&known.kept)
        };
        let rules = match recent.iter().position(is_alike) {
            Some(known) => recent.remove(known),
            None => CachedRules { key, kept: make()?, solution: Arc::default() },
        };
        recent.insert(0, rules);
        recent.truncate(REMEMBERED);
        Ok((recent[0].kept.clone(), recent[0].solution.clone()))
    }
}
