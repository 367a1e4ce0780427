//! An optimal policy, or an equilibrium, for all of a state space.

use dashu_ratio::RBig;
use smallvec::SmallVec;

use super::action_values::{ActionValues, TIE};
use super::attractor::{NEVER, Predecessors};
use super::objectives::{Coalition, Objectives, RewardFunction};
use super::policy_iteration::{COST_OF_TIES, NoOptimum, PolicyIteration};
use super::value_function::ValueFunction;
use super::value_iteration::ValueIteration;
use crate::budget::Budget;
use crate::solve::analysis::Precision;
use crate::solve::builder::StateSpace;
use crate::solve::linear::floating::BOUND;
use crate::solve::{Error, Imprecision, Model, Objective, Strategy};

/// With up to so many states, policy iteration in fractions takes no time, and leaves no doubt.
const SMALL: usize = 300;

pub(crate) struct Solution {
    pub(super) space: StateSpace,
    /// The action of each state that is solved.
    pub(super) policy: Vec<u32>,
    /// Whether those actions are the same whatever else the state space holds, and in whatever order. They are if
    /// the game is cooperative or zero-sum, and the rule for ties was kept everywhere.
    pub(super) is_unique: bool,
    iterated: ValueIteration,
    coalitions: Vec<Option<Coalition>>,
    no_optima: Vec<Option<NoOptimum>>,
    precision: Precision,
}

impl Solution {
    pub(super) fn new(model: &dyn Model, precision: Precision, budget: &Budget) -> Result<Self, Error> {
        let (policy, iterated, coalitions, no_optima) = Default::default();
        Ok(Self {
            space: StateSpace::new(model, budget)?,
            policy,
            is_unique: true,
            iterated,
            coalitions,
            no_optima,
            precision,
        })
    }

    /// The number of a state that play can come to.
    pub(super) fn number_of(&self, model: &(impl Model + ?Sized), position: &[i64]) -> usize {
        let mut simple: SmallVec<[i64; 32]> = SmallVec::from_slice(position);
        model.canonicalize(&mut simple);
        self.space.successors.states.find(&simple).expect("every position that play can come to is solved")
    }

    /// Which of the enabled actions is best in a canonical state that play can come to.
    pub(super) fn choice_in(&self, state: &[i64]) -> usize {
        let state = self.space.successors.states.find(state).expect("all that play can come to is solved");
        self.policy[state] as usize - self.space.actions(state).start
    }

    /// Fails if no policy is optimal from a solved `state`.
    pub(super) fn check_optimum(&self, model: &dyn Model, position: &[i64]) -> Result<(), Error> {
        match self.no_optimum(self.number_of(model, position)) {
            None => Ok(()),
            Some(NoOptimum::NoProperPolicy) => Err(Error::NoProperPolicy),
            Some(NoOptimum::Unbounded) => Err(Error::UnboundedReward),
        }
    }

    pub(super) fn no_optimum(&self, state: usize) -> Option<NoOptimum> {
        self.no_optima.get(state).copied().flatten()
    }

    /// The values of the coalition in `seat`, if value iteration has proved them. Play then surely ends.
    pub(super) fn proven_values(&self, model: &dyn Model, seat: usize) -> Option<impl Fn(usize) -> f64> {
        let coalition = (*self.coalitions.get(seat)?)
            .filter(|_| !self.iterated.unproven && self.precision == Precision::Floating)?;
        let width = self.iterated.values.len().checked_div(self.policy.len())?;
        let (objective, whole) = (model.objective(), 2.0 / self.coalitions.len() as f64);
        Some(move |state: usize| {
            let value = self.iterated.values[state * width + coalition.reward];
            // Of two opposed coalitions, the second has what the first has not.
            match objective {
                Objective::Win if !coalition.maximises => (whole - value).max(0.0),
                Objective::Mean { maximise, .. } if maximise != coalition.maximises => -value,
                _ => value,
            }
        })
    }

    /// The most by which a proven value is off, even if it is what is left of gains and losses that cancel.
    pub(super) fn error_of_proven_values(&self, reward: &RewardFunction) -> f64 {
        self.iterated.error(reward.largest_amount().max(1.0))
    }

    /// Like `solve`, but may give up as soon as best play is seen not to be unique. Says whether it is.
    pub(super) fn solve_if_unique(&mut self, model: &dyn Model, budget: &Budget) -> Result<bool, Error> {
        self.space.complete(model, budget)?;
        let is_new = self.policy.len() < self.space.states() && model.strategies().len() > 1;
        if is_new && Objectives::new(model, &self.space)?.are_general_sum() {
            return Ok(false);
        }
        self.solve(model, budget).map(|()| self.is_unique)
    }

    /// Lists and solves whatever has been added to the state space. An equilibrium that was found before is kept.
    pub(super) fn solve(&mut self, model: &dyn Model, budget: &Budget) -> Result<(), Error> {
        self.space.complete(model, budget)?;
        let space = &self.space;
        if self.policy.len() == space.states() {
            return Ok(());
        }
        let proper_only = model.objective() != Objective::Win && model.strategies().contains(&Strategy::Best);
        if proper_only && model.strategies().len() > 1 {
            check_all_policies_are_proper(model, space, budget)?;
        }
        if space.action_count() == space.states() && !proper_only {
            self.policy = (0..space.states() as u32).collect();
            return Ok(());
        }
        let objectives = Objectives::new(model, space)?;
        if self.coalitions != objectives.coalitions {
            (self.coalitions, self.iterated) = (objectives.coalitions.clone(), ValueIteration::default());
        }
        self.is_unique &= !objectives.are_general_sum();
        let kept = if objectives.are_general_sum() { std::mem::take(&mut self.policy) } else { vec![] };
        self.iterated.extend(space, &objectives, budget)?;
        self.iterated.unproven |= !self.iterated.policy.starts_with(&kept);
        self.policy.clone_from(&self.iterated.policy);
        let needs_fractions = |(index, reward): (usize, &RewardFunction)| {
            let values = self.iterated.values[index..].iter().step_by(objectives.rewards.len());
            reward.needs_fractions() || reward.totals_need_fractions(values.copied(), space.states() <= SMALL)
        };
        let in_floats = self.precision == Precision::Floating
            && !objectives.rewards.iter().enumerate().any(needs_fractions);
        // What is left of large gains and losses has too few digits to rank close actions by.
        let is_rough =
            |reward: &RewardFunction| reward.has_both_signs() && self.error_of_proven_values(reward) > BOUND;
        if in_floats && !self.iterated.unproven && !objectives.rewards.iter().any(is_rough) {
            if self.iterated.cost_of_ties() <= COST_OF_TIES {
                return Ok(());
            }
            if !objectives.are_general_sum() {
                if self.ties_are_costly(&objectives, budget)? {
                    self.policy.clone_from(&self.iterated.strictly_best);
                    self.is_unique = false;
                }
                return Ok(());
            }
        }
        self.improve(&objectives, &kept, in_floats, budget)
    }

    /// Goes on from what value iteration has found. The first states keep the actions that are `kept`.
    fn improve(
        &mut self,
        objectives: &Objectives,
        kept: &[u32],
        in_floats: bool,
        budget: &Budget,
    ) -> Result<(), Error> {
        let (space, predecessors) = (&self.space, Predecessors::new(&self.space, budget)?);
        if self.iterated.unproven {
            // Starting from first actions that stall would take a round for every state on the way to an end.
            let column = |(index, reward)| {
                let values = self.iterated.values[index..].iter().step_by(objectives.rewards.len());
                ValueFunction::known(space, values.copied().collect(), 1.0, reward)
            };
            let by_reward: Vec<ValueFunction<f64>> =
                objectives.rewards.iter().enumerate().map(column).collect();
            let allowed = budget.filled(true, space.action_count())?;
            self.policy = ActionValues::new(space, objectives, &by_reward, &allowed, TIE, budget)?
                .break_ties(&predecessors)?;
        }
        let tolerance = if self.precision == Precision::Floating { TIE } else { 0.0 };
        let mut iteration =
            PolicyIteration::new(predecessors, objectives, std::mem::take(&mut self.policy), tolerance)?;
        iteration.is_limit = !self.iterated.unproven;
        iteration.keep(kept);
        if !(in_floats && space.states() > SMALL && iteration.run_in_floats()?) {
            iteration.run::<RBig>().map_err(|error| match error {
                Error::TooLarge(_) | Error::TooSlow(..) if self.precision == Precision::Floating => {
                    Imprecision::CloseActions.into()
                }
                other => other,
            })?;
        }
        self.is_unique &= iteration.kept_ties;
        // The iterated values are those of another equilibrium.
        self.iterated.unproven |= objectives.are_general_sum() && iteration.policy != self.iterated.policy;
        (self.policy, self.no_optima) = (iteration.policy, iteration.no_optima);
        Ok(())
    }

    fn ties_are_costly(&self, objectives: &Objectives, budget: &Budget) -> Result<bool, Error> {
        let all: Vec<u32> = (0..self.space.states() as u32).collect();
        let actual =
            ValueFunction::<f64>::solve(&self.space, &self.policy, &all, &objectives.rewards[0], budget)?;
        Ok(actual
            .of_state
            .iter()
            .zip(&self.iterated.values)
            .any(|(got, best)| (got - best).abs() > actual.margin(best, &COST_OF_TIES)))
    }
}

/// Among several players, one could draw the game out only to deny the others its end. So none may be able to.
fn check_all_policies_are_proper(
    model: &dyn Model,
    space: &StateSpace,
    budget: &Budget,
) -> Result<(), Error> {
    let forced = Predecessors::new(space, budget)?.to_an_end(|_, _| true, |_| true)?;
    let Some(state) = forced.of_state.iter().position(|distance| *distance == NEVER) else { return Ok(()) };
    let mut position = model.start().0;
    space.successors.states.read(state, &mut position);
    Err(Error::ImproperPolicy(position))
}
