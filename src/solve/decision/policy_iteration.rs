//! Policy iteration: evaluates the present policy, switches each action that another beats, and repeats.
//!
//! It copes with end components and with very long games, and in fractions it proves a policy optimal.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::FixedState;

use super::action_values::ActionValues;
use super::attractor::{NEVER, Predecessors};
use super::end_components::Deviations;
use super::objectives::{Coalition, Objectives, RewardFunction};
use super::value_function::{ValueFunction, ValueScalar, share};
use crate::solve::Error;
use crate::solve::linear::floating::double_double::DoubleDouble;

/// The most value that breaking ties may give away, relative to its size: a fifth of the promised 1e-10.
pub(in crate::solve) const COST_OF_TIES: f64 = 2e-11;

/// All players first switch at once, for at most so many rounds, and then in turn.
const JOINT_ROUNDS: usize = 20;

/// Best responses may cycle, so the search for an equilibrium gives up after so many rounds.
const MOST_ROUNDS: usize = 100;

/// A gain of this share of all values and amounts is far more than their rounding.
const CLEAR_GAIN: f64 = 1e-9;

/// Why a state has no optimal policy for an expected reward.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NoOptimum {
    NoProperPolicy,
    Unbounded,
}

pub(super) struct PolicyIteration<'a> {
    predecessors: Predecessors<'a>,
    objectives: &'a Objectives,
    /// Actions this close to the best tie.
    tolerance: f64,
    allowed: Vec<bool>,
    /// Whether `policy` is the limit of value iteration. A general-sum game may have several equilibria, so its
    /// ties then stay as they are.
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
        if objectives.proper_only {
            iteration.keep_to_proper_policies()?;
        }
        Ok(iteration)
    }

    /// Leaves the first states no actions but these.
    pub fn keep(&mut self, actions: &[u32]) {
        for (state, action) in actions.iter().enumerate() {
            self.allowed[self.predecessors.space.actions(state)].fill(false);
            (self.allowed[*action as usize], self.policy[state]) = (true, *action);
        }
    }

    /// In floats, and then in double-doubles if rounding could decide. Says whether either found best play.
    pub fn run_in_floats(&mut self) -> Result<bool, Error> {
        let is_found = self.run::<f64>()?;
        if is_found || self.objectives.are_general_sum() {
            return Ok(is_found);
        }
        match self.run::<DoubleDouble>() {
            Err(Error::Imprecise(_)) => Ok(false),
            outcome => outcome,
        }
    }

    /// Says whether it found best play, which in floating point it may not.
    pub fn run<A: ValueScalar>(&mut self) -> Result<bool, Error> {
        if self.objectives.are_general_sum() {
            return self.run_general_sum::<A>();
        }
        let Some(optimal) = self.optimise::<A>(&self.objectives.distinct_coalitions())? else {
            return Ok(false);
        };
        // In a very long game, actions that differ by less than the tolerance can still decide it.
        let [tolerant, strict] = [self.tolerance, A::NOISE]
            .map(|tolerance| self.action_values(&optimal, tolerance)?.break_ties(&self.predecessors));
        let strict = strict?;
        self.policy = tolerant?;
        if self.policy != strict && !self.is_near_optimal(&optimal[0])? {
            (self.policy, self.kept_ties) = (strict.clone(), false);
        }
        Ok(self.policy != strict || A::NOISE == 0.0 || self.is_near(&optimal[0], &self.values()?[0]))
    }

    /// Two opponents who both give something away may get the optimal values, although each could be exploited.
    fn is_near_optimal<A: ValueScalar>(&mut self, optimal: &ValueFunction<A>) -> Result<bool, Error> {
        let is_zero_sum = self.objectives.distinct_coalitions().len() > 1;
        Ok(self.is_near(optimal, &self.values()?[0]) && (!is_zero_sum || self.nobody_gains_alone::<A>()?))
    }

    fn run_general_sum<A: ValueScalar>(&mut self) -> Result<bool, Error> {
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

    /// Holds each coalition's result to that of its best response, since gains within the tolerance can add up.
    fn nobody_gains_alone<A: ValueScalar>(&mut self) -> Result<bool, Error> {
        let (policy, actual) = (self.policy.clone(), self.values::<A>()?);
        for coalition in self.objectives.distinct_coalitions() {
            let best = self.optimise::<A>(&[coalition])?;
            self.policy.clone_from(&policy);
            if !best.is_some_and(|best| self.is_near(&best[coalition.reward], &actual[coalition.reward])) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// For one coalition, or two in a zero-sum game (Hoffman and Karp): the second switches only when the first
    /// plays a best response. Each round improves on the last, so a policy that comes back is due to rounding.
    /// Gives `None` then, and wherever else rounding could decide. At first both switch at once, which most
    /// often takes far fewer rounds, but may cycle.
    fn optimise<A: ValueScalar>(
        &mut self,
        coalitions: &[Coalition],
    ) -> Result<Option<Vec<ValueFunction<A>>>, Error> {
        let (mut seen, mut joint) = (HashSet::default(), coalitions.len() > 1);
        'rounds: loop {
            let is_new = seen.insert(FixedState::default().hash_one((&self.policy, &self.allowed)));
            if joint && (!is_new || seen.len() > JOINT_ROUNDS) {
                (seen, joint) = (HashSet::default(), false);
            } else if !is_new {
                return Ok(None);
            }
            let values = self.values::<A>()?;
            let action_values = self.action_values(&values, A::NOISE)?;
            // Where gains and losses cancel round a cycle, rounding may make it seem to pay.
            let is_doubtful =
                A::NOISE > 0.0 && self.objectives.rewards.iter().any(RewardFunction::has_both_signs);
            let proper = is_doubtful.then(|| self.policy.clone());
            for (index, coalition) in coalitions.iter().enumerate() {
                if self.switch(&action_values, *coalition)
                    || action_values.stall(
                        &self.predecessors,
                        self.objectives,
                        *coalition,
                        index > 0,
                        &mut self.policy,
                    )?
                {
                    if joint && index == 0 {
                        self.switch(&action_values, coalitions[1]);
                    }
                    if let Some(proper) = proper
                        && self.has_become_improper()?
                        && !self.clearly_pays_to_circle(proper, &values, *coalition)?
                    {
                        return Ok(None);
                    }
                    self.drop_unbounded()?;
                    continue 'rounds;
                }
            }
            for coalition in coalitions.iter().filter(|_| A::NOISE > 0.0) {
                if self.rounding_could_decide(*coalition, &action_values, &values[coalition.reward])? {
                    return Ok(None);
                }
            }
            return Ok(Some(values));
        }
    }

    /// Best-response dynamics: stops at a policy that nobody can improve alone, by a switch or by playing for ever.
    fn find_equilibrium<A: ValueScalar>(&mut self, tolerance: f64) -> Result<(), Error> {
        let (coalitions, mut seen) = (self.objectives.distinct_coalitions(), HashSet::default());
        let mut joint = !self.is_limit;
        'rounds: for round in 0..MOST_ROUNDS {
            let action_values = self.action_values(&self.values::<A>()?, tolerance)?;
            joint =
                joint && round < JOINT_ROUNDS && seen.insert(FixedState::default().hash_one(&self.policy));
            if joint {
                let next = action_values.break_ties(&self.predecessors)?;
                if std::mem::replace(&mut self.policy, next) != self.policy {
                    continue;
                }
            }
            for coalition in coalitions.iter().cycle().skip(round).take(coalitions.len()) {
                if self.switch(&action_values, *coalition)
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

    /// Changes each action of `coalition` that another beats, and says whether there was one.
    fn switch(&mut self, action_values: &ActionValues, coalition: Coalition) -> bool {
        let mut changed = false;
        for (state, policy) in self.policy.iter_mut().enumerate() {
            let is_own = self.objectives.coalition(self.predecessors.space, state) == Some(coalition);
            if is_own && self.no_optima[state].is_none() && !action_values.tied[*policy as usize] {
                (*policy, changed) = (action_values.best[state], true);
            }
        }
        changed
    }

    fn values<A: ValueScalar>(&self) -> Result<Vec<ValueFunction<A>>, Error> {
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
        values: &[ValueFunction<A>],
        tolerance: f64,
    ) -> Result<ActionValues, Error> {
        ActionValues::new(
            self.predecessors.space,
            self.objectives,
            values,
            &self.allowed,
            tolerance,
            self.predecessors.budget,
        )
    }

    /// Whether `coalition` has actions that are too close to tell apart, and whose differences could add up.
    fn rounding_could_decide<A: ValueScalar>(
        &self,
        coalition: Coalition,
        action_values: &ActionValues,
        values: &ValueFunction<A>,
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
        let rounded = values.of_state.iter().map(|value| Ok(sign * value.per(&values.unit)?.to_f64()));
        let deviations = Deviations {
            space,
            predecessors: &self.predecessors,
            usable,
            values: rounded.collect::<Result<_, Error>>()?,
            end_values: reward.ends.iter().map(|end| sign * end.to_f64().value()).collect(),
            amounts: &reward.amounts,
            budget,
        };
        deviations.could_gain(values)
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

    /// Forbids every action after which no policy is proper, and starts from a proper policy.
    fn keep_to_proper_policies(&mut self) -> Result<(), Error> {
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

    /// Switches from the `proper` policy only where rounding cannot explain the gain, and says whether that makes it improper.
    fn clearly_pays_to_circle<A: ValueScalar>(
        &mut self,
        proper: Vec<u32>,
        values: &[ValueFunction<A>],
        coalition: Coalition,
    ) -> Result<bool, Error> {
        let own = &values[coalition.reward];
        let mut size = self.objectives.rewards[coalition.reward].largest_amount();
        for value in &own.of_state {
            size = size.max(value.per(&own.unit)?.to_f64().abs());
        }
        self.policy = proper;
        self.switch(&self.action_values(values, CLEAR_GAIN * size.max(1.0))?, coalition);
        self.has_become_improper()
    }

    fn has_become_improper(&self) -> Result<bool, Error> {
        let endless = self.predecessors.may_be_endless(&self.policy)?;
        Ok(endless.iter().zip(&self.no_optima).any(|(endless, no_optimum)| *endless && no_optimum.is_none()))
    }

    /// An improving switch that makes the policy improper has found a cycle of positive reward, so there is no optimum.
    fn drop_unbounded(&mut self) -> Result<(), Error> {
        if !self.objectives.proper_only {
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
