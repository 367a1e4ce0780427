//! Best play for all the positions that have been asked about, kept for the next question.

use std::sync::{Mutex, PoisonError};

use dashu_ratio::RBig;

use super::arena::Arena;
use super::attract::Backwards;
use super::following::Following;
use super::improve::{COST_OF_TIES, Hitch, Improver};
use super::interests::{Interests, Side, Stake};
use super::sweep::Swept;
use super::ties::{Appraisal, TIE};
use super::worth::Worths;
use super::{Aim, Choices, Strategy};
use crate::budget::Budget;
use crate::solve::Game;
use crate::solve::explore::{Explored, explore};
use crate::solve::model::Precision;
use crate::value::Fault;

/// Up to here, improving a strategy in fractions takes no time, and leaves no doubt.
const SMALL: usize = 300;

/// Serves any games that differ only in their starting position.
pub(crate) struct Strategist {
    pub(super) precision: Precision,
    solution: Mutex<Option<Solution>>,
}

pub(super) struct Solution {
    pub arena: Arena,
    /// The move of each state that is solved.
    pub played: Vec<u32>,
    swept: Swept,
    sides: Vec<Option<Side>>,
    hitches: Vec<Option<Hitch>>,
    precision: Precision,
}

impl Strategist {
    pub fn new(precision: Precision) -> Self {
        Self { precision, solution: Mutex::new(None) }
    }

    /// The chain that the strategies make of `game`.
    pub fn explore(&self, game: &dyn Choices, budget: &Budget) -> Result<Explored, Fault> {
        let (start, over) = game.start();
        let is_plain = game.only_move().is_some() && game.aim() == Aim::Win;
        if over.is_some() || is_plain || !game.strategies().contains(&Strategy::Best) {
            return explore(&Following::new(game, None), budget);
        }
        self.with_solution(game, budget, |solution| {
            let root = solution.solve_from(game, &start, budget)?;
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
        let unaided = Following::new(game, None);
        match play(&unaided) {
            Err(_) if unaided.missed_solution() => self.with_solution(game, budget, |solution| {
                solution.solve_from(game, &game.start().0, budget)?;
                Ok(play(&Following::new(game, Some(solution))))
            })?,
            outcome => outcome,
        }
    }

    /// Work that fails may leave the solution half made, so it is then forgotten.
    pub(super) fn with_solution<T>(
        &self,
        game: &dyn Choices,
        budget: &Budget,
        work: impl FnOnce(&mut Solution) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        Fault::if_only_checking(budget)?;
        let mut kept = self.solution.lock().unwrap_or_else(PoisonError::into_inner);
        let mut solution = match kept.take() {
            Some(solution) => solution,
            None => {
                let (played, swept, sides, hitches) = Default::default();
                Solution {
                    arena: Arena::new(game, budget)?,
                    played,
                    swept,
                    sides,
                    hitches,
                    precision: self.precision,
                }
            }
        };
        let answer = work(&mut solution)?;
        *kept = Some(solution);
        Ok(answer)
    }
}

impl Solution {
    /// Which of the legal moves is best in a simplified `position` that play can come to.
    pub fn choice_in(&self, position: &[i64]) -> usize {
        let state = self
            .arena
            .lister
            .positions
            .find(position)
            .expect("every position that play can come to is solved");
        self.played[state] as usize - self.arena.moves(state).start
    }

    /// Solves `position` and all that follows from it, and gives its state.
    pub fn solve_from(
        &mut self,
        game: &dyn Choices,
        position: &[i64],
        budget: &Budget,
    ) -> Result<usize, Fault> {
        let root = self.arena.state_of(game, position, budget)?;
        self.solve(game, budget)?;
        match self.hitch(root) {
            None => Ok(root),
            Some(Hitch::NeverSurelyEnds) => Err(Fault::bad_value(
                "no strategy is sure to end this game, so none has a mean to better",
                "give every position a way to an ending, or choose a `strategy` of your own",
            )),
            Some(Hitch::Unbounded) => Err(Fault::bad_value(
                "no strategy is best: play can be drawn out for as long as the player likes",
                "limit the moves that go round in circles, or `minimise` instead",
            )),
        }
    }

    fn hitch(&self, state: usize) -> Option<Hitch> {
        self.hitches.get(state).copied().flatten()
    }

    /// The values of the side in `seat`, if sweeping has proved them. Play then surely ends.
    pub fn proven_values(&self, seat: usize) -> Option<impl Fn(usize) -> f64> {
        let side = (*self.sides.get(seat)?)
            .filter(|_| !self.swept.unproven && self.precision == Precision::Floating)?;
        let width = self.swept.values.len().checked_div(self.played.len())?;
        // Of two opposed sides, the second has what the first has not.
        let opposed = !side.maximises && self.sides.iter().flatten().any(|other| other.maximises);
        let whole = 2.0 / self.sides.len() as f64;
        Some(move |state: usize| {
            let value = self.swept.values[state * width + side.stake];
            if opposed { (whole - value).max(0.0) } else { value }
        })
    }

    /// Lists and solves whatever has been added to the arena.
    pub fn solve(&mut self, game: &dyn Choices, budget: &Budget) -> Result<(), Fault> {
        self.arena.complete(game, budget)?;
        let arena = &self.arena;
        if self.played.len() == arena.states() {
            return Ok(());
        }
        let must_end = game.aim() != Aim::Win && game.strategies().contains(&Strategy::Best);
        if arena.move_count() == arena.states() && !must_end {
            self.played = (0..arena.states() as u32).collect();
            return Ok(());
        }
        let interests = Interests::new(game, arena)?;
        if self.sides != interests.sides {
            (self.sides, self.swept) = (interests.sides.clone(), Swept::default());
        }
        self.swept.extend(arena, &interests, budget)?;
        self.played.clone_from(&self.swept.played);
        let in_floats =
            self.precision == Precision::Floating && !interests.stakes.iter().any(Stake::needs_fractions);
        if in_floats && !self.swept.unproven {
            if self.swept.cost_of_ties() > COST_OF_TIES && self.ties_are_costly(&interests, budget)? {
                self.played.clone_from(&self.swept.strictly_best);
            }
            return Ok(());
        }
        let backwards = Backwards::new(arena, budget)?;
        if self.swept.unproven {
            // Starting from first moves that stall would take a round for every state on the way to an end.
            let column = |(index, stake)| {
                let values = self.swept.values[index..].iter().step_by(interests.stakes.len());
                Worths::known(arena, values.copied().collect(), 1.0, stake)
            };
            let worths: Vec<Worths<f64>> = interests.stakes.iter().enumerate().map(column).collect();
            let allowed = budget.filled(true, arena.move_count())?;
            self.played =
                Appraisal::new(arena, &interests, &worths, &allowed, TIE, budget)?.break_ties(&backwards)?;
        }
        let tolerance = if self.precision == Precision::Floating { TIE } else { 0.0 };
        let mut improver = Improver::new(backwards, &interests, std::mem::take(&mut self.played), tolerance)?;
        improver.is_limit = !self.swept.unproven;
        let floats_suffice = in_floats && arena.states() > SMALL && improver.run::<f64>()?;
        if !floats_suffice {
            improver.run::<RBig>()?;
        }
        (self.played, self.hitches) = (improver.played, improver.hitches);
        Ok(())
    }

    fn ties_are_costly(&self, interests: &Interests, budget: &Budget) -> Result<bool, Fault> {
        let all: Vec<u32> = (0..self.arena.states() as u32).collect();
        let actual = Worths::<f64>::solve(&self.arena, &self.played, &all, &interests.stakes[0], budget)?;
        Ok(actual
            .of_state
            .iter()
            .zip(&self.swept.values)
            .any(|(got, best)| (got - best).abs() > actual.margin(best, &COST_OF_TIES)))
    }
}
