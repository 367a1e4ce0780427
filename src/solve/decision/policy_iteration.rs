//! Strategy improvement: solves for the present moves, changes those that can be bettered, and goes round again.
//!
//! It copes with play that can stall and with very long games, and in fractions it proves a strategy best.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::FixedState;

use super::action_values::ActionValues;
use super::attractor::{NEVER, Predecessors};
use super::end_components::Deviations;
use super::objectives::{Coalition, Objectives};
use super::value_function::{ValueFunction, ValueScalar, share};
use crate::solve::Error;

/// The most that breaking ties may give away, relative to the size of the values.
pub(super) const COST_OF_TIES: f64 = 2e-11;

/// Rounds in which all players answer at once, and then in all, where interests are mixed.
const JOINT_ROUNDS: usize = 20;
const MOST_ROUNDS: usize = 100;

/// Why a state has no best strategy for a mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NoOptimum {
    NoProperPolicy,
    Unbounded,
}

pub(super) struct PolicyIteration<'a> {
    predecessors: Predecessors<'a>,
    objectives: &'a Objectives,
    /// Moves this close to the best tie.
    tolerance: f64,
    allowed: Vec<bool>,
    /// Whether `policy` is the limit of backward induction. Where interests are mixed there may be several
    /// equilibria, so its ties then stay as they are.
    pub is_limit: bool,
    pub policy: Vec<u32>,
    /// Whether `policy` follows the rule for ties, which gives way where it would lose too much.
    pub kept_ties: bool,
    pub no_optima: Vec<Option<NoOptimum>>,
}

impl<'a> PolicyIteration<'a> {
    pub fn new(
        predecessors: Predecessors<'a>,
        objectives: &'a Objectives,
        policy: Vec<u32>,
        tolerance: f64,
    ) -> Result<Self, Error> {
        let Predecessors { space, budget, .. } = predecessors;
        let (allowed, no_optima) =
            (budget.filled(true, space.action_count())?, budget.filled(None, space.states())?);
        let mut iteration = Self {
            predecessors,
            objectives,
            tolerance,
            allowed,
            is_limit: false,
            policy,
            kept_ties: true,
            no_optima,
        };
        if objectives.must_end {
            iteration.keep_to_sure_ends()?;
        }
        Ok(iteration)
    }

    /// Leaves the first states no moves but these.
    pub fn keep(&mut self, actions: &[u32]) {
        for (state, action) in actions.iter().enumerate() {
            self.allowed[self.predecessors.space.actions(state)].fill(false);
            (self.allowed[*action as usize], self.policy[state]) = (true, *action);
        }
    }

    /// Says whether it found best play, which in floating point it may not.
    pub fn run<A: ValueScalar>(&mut self) -> Result<bool, Error> {
        if self.objectives.are_mixed() {
            return self.run_mixed::<A>();
        }
        let Some(optimal) = self.optimise::<A>(&self.objectives.distinct_coalitions())? else {
            return Ok(false);
        };
        // In a very long game, moves that differ by less than the tolerance can still decide it.
        for tolerance in [self.tolerance, A::NOISE] {
            self.policy = self.action_values(&optimal, tolerance)?.break_ties(&self.predecessors)?;
            if tolerance == 0.0 || self.is_near(&optimal[0], &self.worths()?[0]) {
                self.kept_ties = tolerance == self.tolerance;
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn run_mixed<A: ValueScalar>(&mut self) -> Result<bool, Error> {
        let first = self.policy.clone();
        for tolerance in [self.tolerance, A::NOISE] {
            self.find_equilibrium::<A>(tolerance)?;
            if tolerance == 0.0 || self.nobody_gains_alone::<A>()? {
                return Ok(true);
            }
            self.policy.clone_from(&first);
        }
        Ok(false)
    }

    /// Holds each side's result to that of its best response, since gains within the tolerance can add up.
    fn nobody_gains_alone<A: ValueScalar>(&mut self) -> Result<bool, Error> {
        let (policy, actual) = (self.policy.clone(), self.worths::<A>()?);
        for coalition in self.objectives.distinct_coalitions() {
            let best = self.optimise::<A>(&[coalition])?;
            self.policy.clone_from(&policy);
            if !best.is_some_and(|best| self.is_near(&best[coalition.reward], &actual[coalition.reward])) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// One side, or two opposed (Hoffman and Karp): a side changes its moves only when the one before it has
    /// no better answer. Each round is better than the last, so a strategy that comes back is a fault of rounding.
    /// Gives `None` then, and wherever else rounding could decide.
    fn optimise<A: ValueScalar>(
        &mut self,
        coalitions: &[Coalition],
    ) -> Result<Option<Vec<ValueFunction<A>>>, Error> {
        let mut seen = HashSet::default();
        'rounds: while seen.insert(FixedState::default().hash_one((&self.policy, &self.allowed))) {
            let worths = self.worths::<A>()?;
            let action_values = self.action_values(&worths, A::NOISE)?;
            for (index, coalition) in coalitions.iter().enumerate() {
                if self.better(&action_values, *coalition)
                    || action_values.stall(
                        &self.predecessors,
                        self.objectives,
                        *coalition,
                        index > 0,
                        &mut self.policy,
                    )?
                {
                    self.drop_unbounded()?;
                    continue 'rounds;
                }
            }
            for coalition in coalitions.iter().filter(|_| A::NOISE > 0.0) {
                if self.rounding_could_decide(*coalition, &action_values, &worths[coalition.reward])? {
                    return Ok(None);
                }
            }
            return Ok(Some(worths));
        }
        Ok(None)
    }

    /// Stops at moves that nobody can better alone, by one change or by stalling.
    fn find_equilibrium<A: ValueScalar>(&mut self, tolerance: f64) -> Result<(), Error> {
        let (coalitions, mut seen) = (self.objectives.distinct_coalitions(), HashSet::default());
        let mut joint = !self.is_limit;
        'rounds: for round in 0..MOST_ROUNDS {
            let action_values = self.action_values(&self.worths::<A>()?, tolerance)?;
            joint =
                joint && round < JOINT_ROUNDS && seen.insert(FixedState::default().hash_one(&self.policy));
            if joint {
                let next = action_values.break_ties(&self.predecessors)?;
                if std::mem::replace(&mut self.policy, next) != self.policy {
                    continue;
                }
            }
            for coalition in coalitions.iter().cycle().skip(round).take(coalitions.len()) {
                if self.better(&action_values, *coalition)
                    || action_values.stall(
                        &self.predecessors,
                        self.objectives,
                        *coalition,
                        false,
                        &mut self.policy,
                    )?
                {
                    continue 'rounds;
                }
            }
            return Ok(());
        }
        Err(Error::NoEquilibrium)
    }

    /// Changes each move of `coalition` that another beats, and says whether there was one.
    fn better(&mut self, action_values: &ActionValues, coalition: Coalition) -> bool {
        let mut changed = false;
        for (state, policy) in self.policy.iter_mut().enumerate() {
            let is_own = self.objectives.coalition(self.predecessors.space, state) == Some(coalition);
            if is_own && self.no_optima[state].is_none() && !action_values.tied[*policy as usize] {
                (*policy, changed) = (action_values.best[state], true);
            }
        }
        changed
    }

    fn worths<A: ValueScalar>(&self) -> Result<Vec<ValueFunction<A>>, Error> {
        let Predecessors { space, budget, .. } = self.predecessors;
        let all: Vec<u32> = (0..space.states() as u32).collect();
        self.objectives
            .rewards
            .iter()
            .map(|reward| ValueFunction::solve(space, &self.policy, &all, reward, budget))
            .collect()
    }

    fn action_values<A: ValueScalar>(
        &self,
        worths: &[ValueFunction<A>],
        tolerance: f64,
    ) -> Result<ActionValues, Error> {
        ActionValues::new(
            self.predecessors.space,
            self.objectives,
            worths,
            &self.allowed,
            tolerance,
            self.predecessors.budget,
        )
    }

    /// Whether `coalition` has moves that are too close to tell apart, and whose differences could add up.
    fn rounding_could_decide<A: ValueScalar>(
        &self,
        coalition: Coalition,
        action_values: &ActionValues,
        worths: &ValueFunction<A>,
    ) -> Result<bool, Error> {
        let Predecessors { space, budget, .. } = self.predecessors;
        let (mut usable, mut has_ties) = (budget.filled(false, space.action_count())?, false);
        for state in (0..space.states()).filter(|state| self.no_optima[*state].is_none()) {
            let is_own = self.objectives.coalition(space, state) == Some(coalition);
            for action in space.actions(state) {
                let is_taken = self.policy[state] as usize == action;
                usable[action] = is_taken || is_own && action_values.tied[action];
                has_ties |= usable[action] && !is_taken;
            }
        }
        if !has_ties {
            return Ok(false);
        }
        let (reward, sign) =
            (&self.objectives.rewards[coalition.reward], if coalition.maximises { 1.0 } else { -1.0 });
        let values = worths.of_state.iter().map(|worth| Ok(sign * worth.per(&worths.unit)?.to_f64()));
        let deviations = Deviations {
            space,
            usable,
            values: values.collect::<Result<_, Error>>()?,
            end_values: reward.ends.iter().map(|end| sign * end.to_f64().value()).collect(),
            earns_on_the_way: reward.counted.is_some(),
            budget,
        };
        Ok(deviations.could_gain()?)
    }

    fn is_near<A: ValueScalar>(&self, optimal: &ValueFunction<A>, actual: &ValueFunction<A>) -> bool {
        let allowance = share::<A>(COST_OF_TIES);
        (0..self.policy.len()).filter(|state| self.no_optima[*state].is_none()).all(|state| {
            let (best, got) =
                (optimal.of_state[state].times(&actual.unit), actual.of_state[state].times(&optimal.unit));
            let margin = optimal.margin(&optimal.of_state[state], &allowance).times(&actual.unit);
            best.minus(&got) <= margin && got.minus(&best) <= margin
        })
    }

    /// Forbids every move after which the game cannot be brought to a sure end, and starts from moves that end it.
    fn keep_to_sure_ends(&mut self) -> Result<(), Error> {
        let space = self.predecessors.space;
        loop {
            let distances = self.predecessors.to_an_end(|_, action| self.allowed[action], |_| false)?;
            let is_lost = |state: usize| distances.of_state[state] == NEVER;
            let risks = |action: usize| {
                space.edges_of(action).iter().any(|edge| edge.to.state().is_some_and(is_lost))
            };
            let risky: Vec<usize> =
                (0..space.action_count()).filter(|action| self.allowed[*action] && risks(*action)).collect();
            if risky.is_empty() {
                let unsure = self.predecessors.may_be_endless(&self.policy)?;
                for state in (0..space.states()).filter(|state| unsure[*state]) {
                    match distances.nearest_action(space, state) {
                        Some(nearest) => self.policy[state] = nearest,
                        None => self.no_optima[state] = Some(NoOptimum::NoProperPolicy),
                    }
                }
                return Ok(());
            }
            risky.into_iter().for_each(|action| self.allowed[action] = false);
        }
    }

    /// Where better moves never end the game, going round once more always pays, and no strategy is best.
    fn drop_unbounded(&mut self) -> Result<(), Error> {
        if !self.objectives.must_end {
            return Ok(());
        }
        let endless = self.predecessors.may_be_endless(&self.policy)?;
        let circles = |state: usize| endless[state] && self.no_optima[state].is_none();
        let unbounded = self.predecessors.can_come_to(circles, |_, action| self.allowed[action])?;
        for state in (0..unbounded.len()).filter(|state| unbounded[*state]) {
            self.no_optima[state] = Some(NoOptimum::Unbounded);
            self.allowed[self.predecessors.space.actions(state)].fill(false);
        }
        Ok(())
    }
}
