//! Keeps best play between questions, in such a way that an earlier question changes no answer beyond its bound.
//!
//! A game may have several equilibria, and which one is found depends on the order in which its states are
//! listed. So each game lists them from its own start, and games share a solution only where best play is unique.

use std::sync::{Arc, Mutex, PoisonError};

use super::best_policy::{BestPolicy, Solved};
use super::large::Large;
use super::solution::Solution;
use crate::budget::Budget;
use crate::solve::analysis::Precision;
use crate::solve::builder::{Explored, StateSpace, explore};
use crate::solve::memo::Memo;
use crate::solve::{Error, Measure, Model, Objective, Policy, Strategy};

/// A game with fewer edges is solved in under a millisecond. It shares nothing, so even its rounding is its own.
const WORTH_SHARING: usize = 2000;

/// For all the models that differ only in their initial state, so that a loop over those solves them once.
#[derive(Default)]
pub(crate) struct SharedSolution {
    listed: Mutex<Option<Arc<Solution>>>,
    pub(super) large: Mutex<Option<Large>>,
}

/// The best play of one model, solved when it is first asked for.
pub(crate) struct BestPlay {
    pub(super) precision: Precision,
    pub(super) worth_sharing: usize,
    pub(super) shared: Arc<SharedSolution>,
    own: Mutex<OwnSolution>,
    pub(super) large_from_start: Memo<Option<Large>>,
}

#[derive(Default)]
struct OwnSolution {
    /// A state, and the solution of just what follows from it.
    solution: Option<(Vec<i64>, Arc<Solution>)>,
    /// The states that are known to lead to a game worth sharing.
    worth_sharing: Vec<Vec<i64>>,
}

impl OwnSolution {
    fn take(&mut self, root: &[i64]) -> Option<Solution> {
        self.solution.take_if(|(known, _)| known == root).and_then(|(_, it)| Arc::into_inner(it))
    }
}

impl BestPlay {
    pub fn new(precision: Precision, shared: Arc<SharedSolution>) -> Self {
        Self {
            precision,
            worth_sharing: WORTH_SHARING,
            shared,
            own: Mutex::default(),
            large_from_start: Memo::default(),
        }
    }

    /// The chain that the players' strategies induce.
    pub fn explore(&self, model: &dyn Model, budget: &Budget) -> Result<Explored, Error> {
        let (start, over) = model.start();
        let is_plain = !model.has_choices() && model.objective() == Objective::Win;
        if over.is_some() || is_plain || !model.strategies().contains(&Strategy::Best) {
            let has_score = matches!(model.objective(), Objective::Mean { of: Measure::Score, .. });
            let begun = self.own.lock().unwrap_or_else(PoisonError::into_inner).take(&start);
            let Some(Solution { mut space, .. }) = begun.filter(|it| it.policy.is_empty() && !has_score)
            else {
                return explore(model, budget);
            };
            return space.complete(model, budget).map(|()| space.into_chain().0);
        }
        if let Some(solution) = self.large_from_start(model, budget)? {
            let best = BestPolicy::new(model, budget, |_: &[i64]| Ok(Solved::Large(solution.clone())));
            return Ok(StateSpace::induced(model, &Policy::new(&best), false, budget)?.0);
        }
        let solution = self.solution(model, budget)?;
        let root = solution.number_of(model, &start) as u32;
        let (chain, _) = solution.space.chain(&[root], &solution.policy, budget)?;
        Ok(Explored { chain, endings: solution.space.successors.endings.clone() })
    }

    /// Best play in all that follows from the start, and from the state that given moves have `led_to`.
    pub fn solved(
        &self,
        led_to: Option<&[i64]>,
        model: &dyn Model,
        budget: &Budget,
    ) -> Result<Solved, Error> {
        let large = match led_to {
            Some(state) => self.large(model, state, false, budget)?,
            None => self.large_from_start(model, budget)?.cloned(),
        };
        Ok(match (large, led_to) {
            (Some(solution), _) => Solved::Large(solution),
            (None, Some(state)) => Solved::Listed(self.solution_with(state, model, budget)?),
            (None, None) => Solved::Listed(self.solution(model, budget)?),
        })
    }

    /// Whether all that follows from `root` has been listed for another start, or has fewer `edges`. What is listed
    /// to find that out is kept.
    pub(super) fn is_listed_within(
        &self,
        edges: usize,
        model: &dyn Model,
        root: &[i64],
        budget: &Budget,
    ) -> Result<bool, Error> {
        let mut own = self.own.lock().unwrap_or_else(PoisonError::into_inner);
        let shared = self.shared.listed.lock().unwrap_or_else(PoisonError::into_inner);
        if shared.as_ref().is_some_and(|it| it.space.successors.states.find(root).is_some()) {
            return Ok(true);
        }
        let mut solution = own.take(root).map_or_else(|| Solution::new(model, self.precision, budget), Ok)?;
        solution.space.number_of(model, root, budget)?;
        let is_listed = solution.space.complete_within(edges, model, budget)? || !solution.policy.is_empty();
        own.solution = Some((root.into(), Arc::new(solution)));
        Ok(is_listed)
    }

    /// If `error` is a lack of memory or time, says what has grown in the states that are listed so far.
    pub(super) fn blame(&self, error: Error) -> Error {
        match &self.own.lock().unwrap_or_else(PoisonError::into_inner).solution {
            Some((_, solution)) => solution.space.successors.blame(error),
            None => error,
        }
    }

    /// The solution of all that follows from the start.
    pub(super) fn solution(&self, model: &dyn Model, budget: &Budget) -> Result<Arc<Solution>, Error> {
        let start = model.start().0;
        let (solution, ()) = self.extended_solution(model, Some(&start), budget, |_| Ok(()))?;
        solution.check_optimum(model, &start).map(|()| solution)
    }

    /// A solution that covers all that follows from `state`, however play has come there. With several `Best` players
    /// it keeps their equilibrium from the start, and for one the rest of the game is enough.
    fn solution_with(
        &self,
        state: &[i64],
        model: &dyn Model,
        budget: &Budget,
    ) -> Result<Arc<Solution>, Error> {
        let is_alone = model.strategies().iter().filter(|strategy| **strategy == Strategy::Best).count() == 1;
        let root = if is_alone { state.to_vec() } else { model.start().0 };
        let add_state = |space: &mut StateSpace| space.number_of(model, state, budget);
        let (solution, _) = self.extended_solution(model, Some(&root), budget, add_state)?;
        solution.check_optimum(model, state).map(|()| solution)
    }

    /// The solution of all that follows from `root`, and of whatever else `extend` adds to the state space, which
    /// leaves best play from `root` as it is. Solving that fails may leave a solution half made, so it is forgotten.
    pub(super) fn extended_solution<E>(
        &self,
        model: &dyn Model,
        root: Option<&[i64]>,
        budget: &Budget,
        mut extend: impl FnMut(&mut StateSpace) -> Result<E, Error>,
    ) -> Result<(Arc<Solution>, E), Error> {
        let mut own = self.own.lock().unwrap_or_else(PoisonError::into_inner);
        let mut shared = self.shared.listed.lock().unwrap_or_else(PoisonError::into_inner);
        let key = root.unwrap_or_default().to_vec();
        let mut solution = own.take(&key).map_or_else(|| Solution::new(model, self.precision, budget), Ok)?;
        let add_root =
            |space: &mut StateSpace| root.map(|root| space.number_of(model, root, budget)).transpose();
        add_root(&mut solution.space)?;
        if !own.worth_sharing.contains(&key)
            && (root.is_none() || !solution.space.complete_within(self.worth_sharing, model, budget)?)
        {
            own.worth_sharing.push(key.clone());
        }
        let is_shared = own.worth_sharing.contains(&key);
        if let Some(mut common) =
            shared.take_if(|_| is_shared && solution.policy.is_empty()).and_then(Arc::into_inner)
        {
            add_root(&mut common.space)?;
            let extension = extend(&mut common.space)?;
            if common.solve_if_unique(model, budget)? {
                return Ok((shared.insert(Arc::new(common)).clone(), extension));
            }
        }
        solution.solve(model, budget)?;
        let size = |space: &StateSpace| (space.states(), space.successors.endings.len());
        let from_root = size(&solution.space);
        let extension = extend(&mut solution.space)?;
        solution.solve(model, budget)?;
        let solution = Arc::new(solution);
        if is_shared && solution.is_unique {
            *shared = Some(solution.clone());
        } else if size(&solution.space) == from_root {
            own.solution = Some((key, solution.clone()));
        }
        Ok((solution, extension))
    }
}
