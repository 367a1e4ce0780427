//! Best play for all the positions in an arena.

use dashu_ratio::RBig;
use smallvec::SmallVec;

use super::arena::Arena;
use super::attract::Backwards;
use super::improve::{COST_OF_TIES, Hitch, Improver};
use super::interests::{Interests, Side, Stake};
use super::sweep::Swept;
use super::ties::{Appraisal, TIE};
use super::worth::Worths;
use super::{Aim, Choices, Strategy};
use crate::budget::Budget;
use crate::solve::analysis::Precision;
use crate::value::{Fault, FaultKind};

/// Up to here, improving a strategy in fractions takes no time, and leaves no doubt.
const SMALL: usize = 300;

pub(super) struct Solution {
    pub arena: Arena,
    /// The move of each state that is solved.
    pub played: Vec<u32>,
    /// Whether those moves are the same whatever else the arena holds, and in whatever order. They are if
    /// interests are opposed or shared, and the rule for ties was kept everywhere.
    pub is_unique: bool,
    swept: Swept,
    sides: Vec<Option<Side>>,
    hitches: Vec<Option<Hitch>>,
    precision: Precision,
}

impl Solution {
    pub fn new(game: &dyn Choices, precision: Precision, budget: &Budget) -> Result<Self, Fault> {
        let (played, swept, sides, hitches) = Default::default();
        Ok(Self {
            arena: Arena::new(game, budget)?,
            played,
            is_unique: true,
            swept,
            sides,
            hitches,
            precision,
        })
    }

    /// The state of a position that play can come to.
    fn state_of(&self, game: &dyn Choices, position: &[i64]) -> usize {
        let mut simple: SmallVec<[i64; 32]> =
            SmallVec::from_slice(&position[..position.len().min(game.width())]);
        game.simplify(&mut simple);
        self.arena.lister.positions.find(&simple).expect("every position that play can come to is solved")
    }

    /// Which of the legal moves is best in a position that play can come to.
    pub fn choice_in(&self, game: &dyn Choices, position: &[i64]) -> usize {
        let state = self.state_of(game, position);
        self.played[state] as usize - self.arena.moves(state).start
    }

    /// The state of a solved position, unless no strategy is best from there.
    pub fn state_with_best_play(&self, game: &dyn Choices, position: &[i64]) -> Result<usize, Fault> {
        let root = self.state_of(game, position);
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

    pub fn hitch(&self, state: usize) -> Option<Hitch> {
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

    /// Like `solve`, but may give up as soon as best play is seen not to be unique. Says whether it is.
    pub fn solve_if_unique(&mut self, game: &dyn Choices, budget: &Budget) -> Result<bool, Fault> {
        self.arena.complete(game, budget)?;
        let is_new = self.played.len() < self.arena.states() && game.aim() == Aim::Win;
        if is_new && Interests::new(game, &self.arena)?.are_mixed() {
            return Ok(false);
        }
        self.solve(game, budget).map(|()| self.is_unique)
    }

    /// Lists and solves whatever has been added to the arena. An equilibrium that was found before is kept.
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
        self.is_unique &= !interests.are_mixed();
        let kept = if interests.are_mixed() { std::mem::take(&mut self.played) } else { vec![] };
        self.swept.extend(arena, &interests, budget)?;
        self.swept.unproven |= !self.swept.played.starts_with(&kept);
        self.played.clone_from(&self.swept.played);
        let in_floats =
            self.precision == Precision::Floating && !interests.stakes.iter().any(Stake::needs_fractions);
        if in_floats && !self.swept.unproven {
            if self.swept.cost_of_ties() <= COST_OF_TIES {
                return Ok(());
            }
            if !interests.are_mixed() {
                if self.ties_are_costly(&interests, budget)? {
                    self.played.clone_from(&self.swept.strictly_best);
                    self.is_unique = false;
                }
                return Ok(());
            }
        }
        self.improve(&interests, &kept, in_floats, budget)
    }

    /// Goes on from what sweeping has found. The first states keep the moves that are `kept`.
    fn improve(
        &mut self,
        interests: &Interests,
        kept: &[u32],
        in_floats: bool,
        budget: &Budget,
    ) -> Result<(), Fault> {
        let (arena, backwards) = (&self.arena, Backwards::new(&self.arena, budget)?);
        if self.swept.unproven {
            // Starting from first moves that stall would take a round for every state on the way to an end.
            let column = |(index, stake)| {
                let values = self.swept.values[index..].iter().step_by(interests.stakes.len());
                Worths::known(arena, values.copied().collect(), 1.0, stake)
            };
            let worths: Vec<Worths<f64>> = interests.stakes.iter().enumerate().map(column).collect();
            let allowed = budget.filled(true, arena.move_count())?;
            self.played =
                Appraisal::new(arena, interests, &worths, &allowed, TIE, budget)?.break_ties(&backwards)?;
        }
        let tolerance = if self.precision == Precision::Floating { TIE } else { 0.0 };
        let mut improver = Improver::new(backwards, interests, std::mem::take(&mut self.played), tolerance)?;
        improver.is_limit = !self.swept.unproven;
        improver.keep(kept);
        let floats_suffice = in_floats && arena.states() > SMALL && improver.run::<f64>()?;
        if !floats_suffice {
            improver.run::<RBig>().map_err(|fault| match (self.precision, fault.0.kind) {
                (Precision::Floating, FaultKind::Size) => too_close_to_call(),
                _ => fault,
            })?;
        }
        self.is_unique &= improver.kept_ties;
        // The values of the sweeps are those of another equilibrium.
        self.swept.unproven |= interests.are_mixed() && improver.played != self.swept.played;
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

fn too_close_to_call() -> Fault {
    let message = "only fractions could tell which moves are best here, and this game is too large for them";
    Fault::new(FaultKind::Precision, message)
        .with_help("try a smaller game, or fix the moves with `.with(strategy: \"random\")`")
}
