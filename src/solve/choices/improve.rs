//! Strategy improvement: solves for the present moves, changes those that can be bettered, and goes round again.
//!
//! It copes with play that can stall and with very long games, and in fractions it proves a strategy best.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::FixedState;

use super::attract::{Backwards, NEVER};
use super::interests::{Interests, Side};
use super::rounding::Deviations;
use super::ties::Appraisal;
use super::worth::{Amount, Worths, share};
use crate::value::{Fault, FaultKind};

/// The most that breaking ties may give away, relative to the size of the values.
pub(super) const COST_OF_TIES: f64 = 2e-11;

/// Rounds in which all players answer at once, and then in all, where interests are mixed.
const JOINT_ROUNDS: usize = 20;
const MOST_ROUNDS: usize = 100;

/// Why a state has no best strategy for a mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hitch {
    NeverSurelyEnds,
    Unbounded,
}

pub(super) struct Improver<'a> {
    backwards: Backwards<'a>,
    interests: &'a Interests,
    /// Moves this close to the best tie.
    tolerance: f64,
    allowed: Vec<bool>,
    /// Whether `played` is the limit of backward induction. Where interests are mixed there may be several
    /// equilibria, so its ties then stay as they are.
    pub is_limit: bool,
    pub played: Vec<u32>,
    /// Whether `played` follows the rule for ties, which gives way where it would lose too much.
    pub kept_ties: bool,
    pub hitches: Vec<Option<Hitch>>,
}

impl<'a> Improver<'a> {
    pub fn new(
        backwards: Backwards<'a>,
        interests: &'a Interests,
        played: Vec<u32>,
        tolerance: f64,
    ) -> Result<Self, Fault> {
        let Backwards { arena, budget, .. } = backwards;
        let (allowed, hitches) =
            (budget.filled(true, arena.move_count())?, budget.filled(None, arena.states())?);
        let mut improver = Self {
            backwards,
            interests,
            tolerance,
            allowed,
            is_limit: false,
            played,
            kept_ties: true,
            hitches,
        };
        if interests.must_end {
            improver.keep_to_sure_ends()?;
        }
        Ok(improver)
    }

    /// Leaves the first states no moves but these.
    pub fn keep(&mut self, moves: &[u32]) {
        for (state, one) in moves.iter().enumerate() {
            self.allowed[self.backwards.arena.moves(state)].fill(false);
            (self.allowed[*one as usize], self.played[state]) = (true, *one);
        }
    }

    /// Says whether it found best play, which in floating point it may not.
    pub fn run<A: Amount>(&mut self) -> Result<bool, Fault> {
        if self.interests.are_mixed() {
            return self.run_mixed::<A>();
        }
        let Some(optimal) = self.optimise::<A>(&self.interests.distinct_sides())? else { return Ok(false) };
        // In a very long game, moves that differ by less than the tolerance can still decide it.
        for tolerance in [self.tolerance, A::NOISE] {
            self.played = self.appraise(&optimal, tolerance)?.break_ties(&self.backwards)?;
            if tolerance == 0.0 || self.is_near(&optimal[0], &self.worths()?[0]) {
                self.kept_ties = tolerance == self.tolerance;
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn run_mixed<A: Amount>(&mut self) -> Result<bool, Fault> {
        let first = self.played.clone();
        for tolerance in [self.tolerance, A::NOISE] {
            self.find_equilibrium::<A>(tolerance)?;
            if tolerance == 0.0 || self.nobody_gains_alone::<A>()? {
                return Ok(true);
            }
            self.played.clone_from(&first);
        }
        Ok(false)
    }

    /// Holds each side's result to that of its best response, since gains within the tolerance can add up.
    fn nobody_gains_alone<A: Amount>(&mut self) -> Result<bool, Fault> {
        let (played, actual) = (self.played.clone(), self.worths::<A>()?);
        for side in self.interests.distinct_sides() {
            let best = self.optimise::<A>(&[side])?;
            self.played.clone_from(&played);
            if !best.is_some_and(|best| self.is_near(&best[side.stake], &actual[side.stake])) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// One side, or two opposed (Hoffman and Karp): a side changes its moves only when the one before it has
    /// no better answer. Each round is better than the last, so a strategy that comes back is a fault of rounding.
    /// Gives `None` then, and wherever else rounding could decide.
    fn optimise<A: Amount>(&mut self, sides: &[Side]) -> Result<Option<Vec<Worths<A>>>, Fault> {
        let mut seen = HashSet::default();
        'rounds: while seen.insert(FixedState::default().hash_one((&self.played, &self.allowed))) {
            let worths = self.worths::<A>()?;
            let appraisal = self.appraise(&worths, A::NOISE)?;
            for (index, side) in sides.iter().enumerate() {
                if self.better(&appraisal, *side)
                    || appraisal.stall(&self.backwards, self.interests, *side, index > 0, &mut self.played)?
                {
                    self.drop_unbounded()?;
                    continue 'rounds;
                }
            }
            for side in sides.iter().filter(|_| A::NOISE > 0.0) {
                if self.rounding_could_decide(*side, &appraisal, &worths[side.stake])? {
                    return Ok(None);
                }
            }
            return Ok(Some(worths));
        }
        Ok(None)
    }

    /// Stops at moves that nobody can better alone, by one change or by stalling.
    fn find_equilibrium<A: Amount>(&mut self, tolerance: f64) -> Result<(), Fault> {
        let (sides, mut seen) = (self.interests.distinct_sides(), HashSet::default());
        let mut joint = !self.is_limit;
        'rounds: for round in 0..MOST_ROUNDS {
            let appraisal = self.appraise(&self.worths::<A>()?, tolerance)?;
            joint =
                joint && round < JOINT_ROUNDS && seen.insert(FixedState::default().hash_one(&self.played));
            if joint {
                let next = appraisal.break_ties(&self.backwards)?;
                if std::mem::replace(&mut self.played, next) != self.played {
                    continue;
                }
            }
            for side in sides.iter().cycle().skip(round).take(sides.len()) {
                if self.better(&appraisal, *side)
                    || appraisal.stall(&self.backwards, self.interests, *side, false, &mut self.played)?
                {
                    continue 'rounds;
                }
            }
            return Ok(());
        }
        Err(no_equilibrium())
    }

    /// Changes each move of `side` that another beats, and says whether there was one.
    fn better(&mut self, appraisal: &Appraisal, side: Side) -> bool {
        let mut changed = false;
        for (state, played) in self.played.iter_mut().enumerate() {
            let is_own = self.interests.side(self.backwards.arena, state) == Some(side);
            if is_own && self.hitches[state].is_none() && !appraisal.tied[*played as usize] {
                (*played, changed) = (appraisal.best[state], true);
            }
        }
        changed
    }

    fn worths<A: Amount>(&self) -> Result<Vec<Worths<A>>, Fault> {
        let Backwards { arena, budget, .. } = self.backwards;
        let all: Vec<u32> = (0..arena.states() as u32).collect();
        self.interests
            .stakes
            .iter()
            .map(|stake| Worths::solve(arena, &self.played, &all, stake, budget))
            .collect()
    }

    fn appraise<A: Amount>(&self, worths: &[Worths<A>], tolerance: f64) -> Result<Appraisal, Fault> {
        Appraisal::new(
            self.backwards.arena,
            self.interests,
            worths,
            &self.allowed,
            tolerance,
            self.backwards.budget,
        )
    }

    /// Whether `side` has moves that are too close to tell apart, and whose differences could add up.
    fn rounding_could_decide<A: Amount>(
        &self,
        side: Side,
        appraisal: &Appraisal,
        worths: &Worths<A>,
    ) -> Result<bool, Fault> {
        let Backwards { arena, budget, .. } = self.backwards;
        let (mut usable, mut has_ties) = (budget.filled(false, arena.move_count())?, false);
        for state in (0..arena.states()).filter(|state| self.hitches[*state].is_none()) {
            let is_own = self.interests.side(arena, state) == Some(side);
            for one in arena.moves(state) {
                let is_played = self.played[state] as usize == one;
                usable[one] = is_played || is_own && appraisal.tied[one];
                has_ties |= usable[one] && !is_played;
            }
        }
        if !has_ties {
            return Ok(false);
        }
        let (stake, sign) = (&self.interests.stakes[side.stake], if side.maximises { 1.0 } else { -1.0 });
        let values = worths.of_state.iter().map(|worth| Ok(sign * worth.per(&worths.unit)?.to_f64()));
        let deviations = Deviations {
            arena,
            usable,
            values: values.collect::<Result<_, Fault>>()?,
            end_values: stake.ends.iter().map(|end| sign * end.to_f64().value()).collect(),
            counts_moves: stake.counted.is_some(),
            budget,
        };
        Ok(deviations.could_gain()?)
    }

    fn is_near<A: Amount>(&self, optimal: &Worths<A>, actual: &Worths<A>) -> bool {
        let allowance = share::<A>(COST_OF_TIES);
        (0..self.played.len()).filter(|state| self.hitches[*state].is_none()).all(|state| {
            let (best, got) =
                (optimal.of_state[state].times(&actual.unit), actual.of_state[state].times(&optimal.unit));
            let margin = optimal.margin(&optimal.of_state[state], &allowance).times(&actual.unit);
            best.minus(&got) <= margin && got.minus(&best) <= margin
        })
    }

    /// Forbids every move after which the game cannot be brought to a sure end, and starts from moves that end it.
    fn keep_to_sure_ends(&mut self) -> Result<(), Fault> {
        let arena = self.backwards.arena;
        loop {
            let distances = self.backwards.to_an_end(|_, one| self.allowed[one], |_| false)?;
            let is_lost = |state: usize| distances.of_state[state] == NEVER;
            let risks =
                |one: usize| arena.edges_of(one).iter().any(|edge| edge.to.state().is_some_and(is_lost));
            let risky: Vec<usize> =
                (0..arena.move_count()).filter(|one| self.allowed[*one] && risks(*one)).collect();
            if risky.is_empty() {
                let unsure = self.backwards.may_be_endless(&self.played)?;
                for state in (0..arena.states()).filter(|state| unsure[*state]) {
                    match distances.nearest_move(arena, state) {
                        Some(nearest) => self.played[state] = nearest,
                        None => self.hitches[state] = Some(Hitch::NeverSurelyEnds),
                    }
                }
                return Ok(());
            }
            risky.into_iter().for_each(|one| self.allowed[one] = false);
        }
    }

    /// Where better moves never end the game, going round once more always pays, and no strategy is best.
    fn drop_unbounded(&mut self) -> Result<(), Fault> {
        if !self.interests.must_end {
            return Ok(());
        }
        let endless = self.backwards.may_be_endless(&self.played)?;
        let circles = |state: usize| endless[state] && self.hitches[state].is_none();
        let unbounded = self.backwards.can_come_to(circles, |_, one| self.allowed[one])?;
        for state in (0..unbounded.len()).filter(|state| unbounded[*state]) {
            self.hitches[state] = Some(Hitch::Unbounded);
            self.allowed[self.backwards.arena.moves(state)].fill(false);
        }
        Ok(())
    }
}

pub(super) fn no_equilibrium() -> Fault {
    let message = "no equilibrium was found: the players' best answers to each other go round in circles";
    let help = "best play for one against fixed others always exists, as in `strategy: [\"best\", \"random\", \"random\"]`; a smaller game may settle too";
    Fault::new(FaultKind::NoEquilibrium, message).with_help(help)
}
