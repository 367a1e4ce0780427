//! Keeps best play between questions, in such a way that no answer depends on an earlier question.
//!
//! A game may have several equilibria, and which one is found depends on the order in which its positions are
//! listed. So each game lists them from its own start, and games share a solution only where best play is unique.

use std::sync::{Arc, Mutex, PoisonError};

use super::arena::Arena;
use super::following::Following;
use super::solution::Solution;
use super::{Aim, Choices, Strategy};
use crate::budget::Budget;
use crate::games::turns::suggest;
use crate::solve::Game;
use crate::solve::analysis::Precision;
use crate::solve::explore::{Explored, explore};
use crate::value::Fault;

/// A game with fewer edges is solved in under a millisecond. It shares nothing, so even its rounding is its own.
const WORTH_SHARING: usize = 2000;

/// For all the games that differ only in their starting position, so that a loop over those solves them once.
#[derive(Default)]
pub(crate) struct SharedSolution(Mutex<Option<Solution>>);

/// Serves one game.
pub(crate) struct Strategist {
    pub(super) precision: Precision,
    pub(super) worth_sharing: usize,
    shared: Arc<SharedSolution>,
    own: Mutex<Own>,
}

#[derive(Default)]
struct Own {
    /// A position, and the solution of just what follows from it.
    solution: Option<(Vec<i64>, Solution)>,
    /// The positions that are known to lead to a game worth sharing.
    large: Vec<Vec<i64>>,
}

impl Strategist {
    pub fn new(precision: Precision, shared: Arc<SharedSolution>) -> Self {
        Self { precision, worth_sharing: WORTH_SHARING, shared, own: Mutex::default() }
    }

    /// The chain that the strategies make of `game`.
    pub fn explore(&self, game: &dyn Choices, budget: &Budget) -> Result<Explored, Fault> {
        let (start, over) = game.start();
        let is_plain = game.only_move().is_some() && game.aim() == Aim::Win;
        if over.is_some() || is_plain || !game.strategies().contains(&Strategy::Best) {
            return explore(&Following::new(game, None), budget);
        }
        self.with_solution(game, &start, budget, |solution| {
            let root = solution.state_with_best_play(game, &start)?;
            let (chain, _) = solution.arena.chain(&[root as u32], &solution.played, budget)?;
            Ok(Explored { chain, endings: solution.arena.lister.endings.clone() })
        })
    }

    /// Lets `play` play `game` by its strategies. Best play is worked out only if it turns out to be needed,
    /// so that a game too large to solve can be played as long as no `Best` player has a choice.
    pub fn follow<T>(
        &self,
        game: &dyn Choices,
        budget: &Budget,
        mut play: impl FnMut(&dyn Game) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let (unaided, start) = (Following::new(game, None), game.start().0);
        match play(&unaided) {
            Err(_) if unaided.missed_solution() => {
                let played = self.with_solution(game, &start, budget, |solution| {
                    solution.state_with_best_play(game, &start)?;
                    Ok(play(&Following::new(game, Some(solution))))
                });
                played.map_err(suggest_fixed_strategies)?
            }
            outcome => outcome,
        }
    }

    /// Lets `answer` read the solution of all that follows from `root`.
    pub(super) fn with_solution<T>(
        &self,
        game: &dyn Choices,
        root: &[i64],
        budget: &Budget,
        answer: impl FnOnce(&Solution) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.with_extended_solution(game, Some(root), budget, |_| Ok(()), |solution, ()| answer(solution))
    }

    /// The same, with whatever else `extend` adds to the arena. That leaves best play from `root` as it is.
    /// Solving that fails may leave a solution half made, so it is then forgotten.
    pub(super) fn with_extended_solution<E, T>(
        &self,
        game: &dyn Choices,
        root: Option<&[i64]>,
        budget: &Budget,
        mut extend: impl FnMut(&mut Arena) -> Result<E, Fault>,
        answer: impl FnOnce(&Solution, E) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        Fault::if_only_checking(budget)?;
        let mut own = self.own.lock().unwrap_or_else(PoisonError::into_inner);
        let mut shared = self.shared.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = root.unwrap_or_default().to_vec();
        let mut solution = match own.solution.take_if(|(known, _)| *known == key) {
            Some((_, solution)) => solution,
            None => Solution::new(game, self.precision, budget)?,
        };
        let add_root = |arena: &mut Arena| root.map(|root| arena.state_of(game, root, budget)).transpose();
        add_root(&mut solution.arena)?;
        if !own.large.contains(&key)
            && (root.is_none() || !solution.arena.complete_within(self.worth_sharing, game, budget)?)
        {
            own.large.push(key.clone());
        }
        let is_large = own.large.contains(&key);
        if let Some(mut common) = shared.take_if(|_| is_large && solution.played.is_empty()) {
            add_root(&mut common.arena)?;
            let extension = extend(&mut common.arena)?;
            if common.solve_if_unique(game, budget)? {
                return answer(shared.insert(common), extension);
            }
        }
        solution.solve(game, budget)?;
        let size = |arena: &Arena| (arena.states(), arena.lister.endings.len());
        let from_root = size(&solution.arena);
        let extension = extend(&mut solution.arena)?;
        solution.solve(game, budget)?;
        let answer = answer(&solution, extension);
        if is_large && solution.is_unique {
            *shared = Some(solution);
        } else if size(&solution.arena) == from_root {
            own.solution = Some((key, solution));
        }
        answer
    }
}

fn suggest_fixed_strategies(fault: Fault) -> Fault {
    suggest(
        "play without best play, which must be solved first, as with `.with(strategy: \"random\")`",
        fault,
    )
}
