//! The action values of the player who has the choice: in one state, or in all.

use std::cmp::Ordering;
use std::collections::VecDeque;

use dashu_ratio::RBig;
use foldhash::HashSet;

use super::BestPlay;
use super::action_values::tie_at;
use super::attractor::Predecessors;
use super::objectives::RewardFunction;
use super::policy_iteration::NoOptimum;
use super::solution::Solution;
use super::value_function::{ValueFunction, ValueScalar};
use crate::budget::Budget;
use crate::number::Number;
use crate::solve::analysis::Precision;
use crate::solve::builder::StateSpace;
use crate::solve::chain::{Amount, Edge};
use crate::solve::linear::floating::{BOUND, finite};
use crate::solve::{Action, Actions, Error, MOVER, Model, Objective, Strategy};

pub(crate) struct ValuedAction {
    /// `None` for a random pick among the enabled actions.
    pub chosen: Option<Action>,
    /// The chance of winning after it, or the mean that is aimed at.
    pub worth: Number,
}

impl BestPlay {
    /// The enabled actions in `state`: first the one that `Best` plays, and then the rest by their result.
    /// A mean that is shown includes what the mover has earned `so_far`.
    pub fn advice(
        &self,
        model: &dyn Model,
        position: &[i64],
        so_far: &Amount,
        budget: &Budget,
    ) -> Result<Vec<ValuedAction>, Error> {
        let (mut position, mut enabled) = (position.to_vec(), Actions::new());
        model.canonicalize(&mut position);
        model.actions(&position, &mut enabled)?;
        let strategy = model.strategies()[position[MOVER] as usize];
        // A strategy of the mover's own need not say what to play here, since every action is tried.
        let has_move = strategy != Strategy::Own || model.own_choice(&position, &enabled).is_ok();
        let mut values = None;
        if let Some(structure) = model.structure().filter(|_| has_move)
            && let Some(solution) = self.large(model, &position, true, budget)?
        {
            let solution = &mut *solution.write();
            let best = (strategy == Strategy::Best).then(|| solution.choice_in(&position, structure, budget));
            values = solution
                .action_values(&position, so_far.to_f64(), structure, budget)?
                .zip(Some(best.transpose()?));
        }
        let listed = || self.listed_values(model, &position, &enabled, has_move, so_far, budget);
        let ([results, shown], best) = values.map_or_else(listed, Ok)?;
        let mut order = ranking(&results, model.objective().maximises());
        order.sort_by_key(|index| Some(*index) != best);
        Ok(order
            .into_iter()
            .map(|index| ValuedAction { chosen: Some(enabled[index]), worth: shown[index].clone() })
            .collect())
    }

    /// For each `enabled` action, what is played for and what is shown; and the action that `Best` plays.
    fn listed_values(
        &self,
        model: &dyn Model,
        position: &[i64],
        enabled: &[Action],
        has_move: bool,
        so_far: &Amount,
        budget: &Budget,
    ) -> Result<([Vec<Number>; 2], Option<usize>), Error> {
        let try_all = |space: &mut StateSpace| -> Result<Vec<Vec<Edge>>, Error> {
            enabled.iter().map(|action| space.try_action(model, position, *action, budget)).collect()
        };
        let (solution, tried) =
            self.extended_solution(model, has_move.then_some(position), budget, try_all)?;
        let (seat, mut best) = (position[MOVER] as usize, None);
        if model.strategies()[seat] == Strategy::Best {
            solution.check_optimum(model, position)?;
            best = Some(solution.choice_in(position));
        }
        let actions: Vec<&[Edge]> = tried.iter().map(Vec::as_slice).collect();
        let evaluation = Evaluation { solution: &solution, model, seat, precision: self.precision, budget };
        Ok(([evaluation.results(&actions, &Amount::ZERO)?, evaluation.shown(&actions, so_far)?], best))
    }

    /// Every reachable state in which `seat` has a choice, in no order, with the action of their strategy.
    pub fn choices_of(
        &self,
        model: &dyn Model,
        seat: usize,
        budget: &Budget,
    ) -> Result<Vec<(Vec<i64>, ValuedAction)>, Error> {
        let has_choice =
            |position: &[i64], enabled: &[Action]| enabled.len() > 1 && position[MOVER] as usize == seat;
        if !any_state(&mut StateSpace::new(model, budget)?, model, budget, |_, position, enabled| {
            has_choice(position, enabled)
        })? {
            return Ok(vec![]);
        }
        if let Some(solution) = self.large_from_start(model, budget)? {
            solution.check_listing(1.0, budget)?;
        }
        let list_choices = |space: &mut StateSpace| {
            let mut choices = vec![];
            space.complete(model, budget)?;
            any_state(space, model, budget, |state, position, enabled| {
                choices.extend(has_choice(position, enabled).then_some(state as u32));
                false
            })?;
            Ok(choices)
        };
        let start = model.start().0;
        let (solution, choices) = self.extended_solution(model, Some(&start), budget, list_choices)?;
        solution.check_optimum(model, &start)?;
        let space = &solution.space;
        let actions: Vec<&[Edge]> =
            choices.iter().map(|state| space.edges_of(solution.policy[*state as usize] as usize)).collect();
        let shown = Evaluation { solution: &solution, model, seat, precision: self.precision, budget }
            .shown(&actions, &Amount::ZERO)?;
        let (mut position, mut rows) = (model.start().0, vec![]);
        for (state, value) in choices.into_iter().map(|state| state as usize).zip(shown) {
            budget.check_at(rows.len())?;
            space.successors.states.read(state, &mut position);
            let mut enabled = Actions::new();
            model.actions(&position, &mut enabled)?;
            let index = match model.strategies()[seat] {
                Strategy::Best => Some(solution.policy[state] as usize - space.actions(state).start),
                Strategy::Own => Some(model.own_choice(&position, &enabled)?),
                Strategy::Random => None,
            };
            budget.grow(&mut rows, 1)?;
            rows.push((
                position.clone(),
                ValuedAction { chosen: index.map(|index| enabled[index]), worth: value },
            ));
        }
        Ok(rows)
    }
}

/// The actions that come up in play from the start, unless somebody has a choice somewhere.
pub(crate) fn forced_actions(model: &dyn Model, budget: &Budget) -> Result<Option<HashSet<Action>>, Error> {
    let mut forced = HashSet::default();
    let has_choice = any_state(&mut StateSpace::new(model, budget)?, model, budget, |_, _, enabled| {
        forced.insert(enabled[0]);
        enabled.len() > 1
    })?;
    Ok((!has_choice).then_some(forced))
}

/// Shows `is_wanted` each state that any actions lead to from the start, with its number and its enabled actions.
/// Stops at the first that it wants, and says whether there was one.
fn any_state(
    space: &mut StateSpace,
    model: &dyn Model,
    budget: &Budget,
    mut is_wanted: impl FnMut(usize, &[i64], &[Action]) -> bool,
) -> Result<bool, Error> {
    let (mut position, None) = model.start() else { return Ok(false) };
    let root = space.number_of(model, &position, budget)?;
    let (mut pending, mut seen) = (VecDeque::from([root]), vec![false; root + 1]);
    seen[root] = true;
    while let Some(state) = pending.pop_front() {
        budget.check_at(state)?;
        space.successors.states.read(state, &mut position);
        let mut enabled = Actions::new();
        model.actions(&position, &mut enabled)?;
        if is_wanted(state, &position, &enabled) {
            return Ok(true);
        }
        let mut edges = vec![];
        if state < space.states() && space.actions(state).len() == enabled.len() {
            edges.extend_from_slice(space.edges(space.actions(state)));
        } else {
            for action in enabled {
                edges.extend(space.try_action(model, &position, action, budget)?);
            }
        }
        seen.resize(space.successors.states.len(), false);
        pending.extend(
            edges
                .iter()
                .filter_map(|edge| edge.to.state())
                .filter(|to| !std::mem::replace(&mut seen[*to], true)),
        );
    }
    Ok(false)
}

/// Finds action values for one seat, with everyone following their strategy afterwards.
struct Evaluation<'a> {
    solution: &'a Solution,
    model: &'a dyn Model,
    seat: usize,
    precision: Precision,
    budget: &'a Budget,
}

impl Evaluation<'_> {
    /// What is shown: the chance of winning, or the mean.
    fn shown(&self, actions: &[&[Edge]], so_far: &Amount) -> Result<Vec<Number>, Error> {
        if self.model.objective() != Objective::Win {
            return self.results(actions, so_far);
        }
        let space = &self.solution.space;
        let wins = RewardFunction::wins(self.seat, &space.successors.endings);
        // Where play surely ends and nobody draws, the result is the chance of winning.
        let same = wins.ends[1..] == RewardFunction::of_objective(self.model, space, self.seat)?.ends[1..];
        self.value(actions, &wins, same, so_far)
    }

    /// What is played for. A mean is infinite where play may not end. `Best` rules out an action after which no
    /// strategy surely ends, so that counts as the worst there is.
    fn results(&self, actions: &[&[Edge]], so_far: &Amount) -> Result<Vec<Number>, Error> {
        let Solution { space, policy, .. } = self.solution;
        let mut results =
            self.value(actions, &RewardFunction::of_objective(self.model, space, self.seat)?, true, so_far)?;
        if self.model.objective() != Objective::Win
            && self.solution.proven_values(self.model, self.seat).is_none()
        {
            let endless = Predecessors::new(space, self.budget)?.may_be_endless(policy)?;
            let maximises = matches!(self.model.objective(), Objective::Mean { maximise: true, .. });
            for (result, edges) in results.iter_mut().zip(actions) {
                let after = || edges.iter().filter_map(|edge| edge.to.state());
                let leads_to = |why: NoOptimum| after().any(|to| self.solution.no_optimum(to) == Some(why));
                let is_lowest = match leads_to(NoOptimum::NoProperPolicy) {
                    true => maximises,
                    false => !maximises && leads_to(NoOptimum::Unbounded),
                };
                if is_lowest {
                    *result = Number::Approximate(f64::NEG_INFINITY);
                } else if after().any(|to| endless[to]) {
                    *result = Number::INFINITY;
                }
            }
        }
        Ok(results)
    }

    /// With `is_result`, the values of best play are those of `reward`.
    fn value(
        &self,
        actions: &[&[Edge]],
        reward: &RewardFunction,
        is_result: bool,
        so_far: &Amount,
    ) -> Result<Vec<Number>, Error> {
        fn of_actions<A: ValueScalar>(
            values: &ValueFunction<A>,
            actions: &[&[Edge]],
            so_far: &Amount,
            budget: &Budget,
        ) -> Result<Vec<Number>, Error> {
            let so_far = A::of(&so_far.to_ratio()).times(&values.unit);
            actions
                .iter()
                .map(|edges| {
                    budget
                        .check()
                        .map_err(Error::from)
                        .and_then(|()| values.of_action(edges).plus(&so_far).per(&values.unit))
                })
                .collect()
        }
        let (Solution { space, policy, .. }, budget) = (self.solution, self.budget);
        let roots: Vec<u32> = actions
            .iter()
            .copied()
            .flatten()
            .filter_map(|edge| edge.to.state())
            .map(|to| to as u32)
            .collect();
        if self.precision == Precision::Floating && !reward.needs_fractions() {
            // The error of a value is relative to its size only if nothing has cancelled in it.
            let cancels = reward.has_both_signs() || !so_far.is_zero();
            let is_enough =
                is_result && (!cancels || self.solution.error_of_proven_values(reward) <= BOUND / 2.0);
            let values = match self.solution.proven_values(self.model, self.seat).filter(|_| is_enough) {
                Some(value) => {
                    let mut values = budget.filled(0.0, space.states())?;
                    roots.iter().for_each(|state| values[*state as usize] = value(*state as usize));
                    ValueFunction::known(space, values, 1.0, reward)
                }
                None => ValueFunction::<f64>::solve(space, policy, &roots, reward, budget)?,
            };
            let results = of_actions(&values, actions, so_far, budget)?;
            let is_bounded = |(edges, result): (&&[Edge], &Number)| {
                let rounding = (edges.len() + 4) as f64 * f64::EPSILON / 2.0;
                let size = values.size_of_action(edges) + so_far.to_f64().abs();
                size.is_finite() && rounding * size <= BOUND * result.to_f64().abs().max(1.0)
            };
            if !cancels || actions.iter().zip(&results).all(is_bounded) {
                return Ok(results);
            }
        }
        let exact = of_actions(
            &ValueFunction::<RBig>::solve(space, policy, &roots, reward, budget)?,
            actions,
            so_far,
            budget,
        )?;
        match self.precision == Precision::Exact && !reward.is_approximate {
            true => Ok(exact),
            false => exact.iter().map(|value| finite(value.to_f64())).collect(),
        }
    }
}

/// The indices of `results` from the best to the worst; tied ones as they are written, and endless ones last.
fn ranking(results: &[Number], maximise: bool) -> Vec<usize> {
    let by_result = |a: &Number, b: &Number| if maximise { b.total_cmp(a) } else { a.total_cmp(b) };
    let mut order: Vec<usize> = (0..results.len()).collect();
    order.sort_by(|a, b| {
        results[*a]
            .is_infinite()
            .cmp(&results[*b].is_infinite())
            .then_with(|| by_result(&results[*a], &results[*b]))
    });
    let ties = |a: &usize, b: &usize| match (&results[*a], &results[*b]) {
        (Number::Approximate(a), Number::Approximate(b)) if a.is_finite() && b.is_finite() => {
            (a - b).abs() <= tie_at(*a)
        }
        (a, b) => a.total_cmp(b) == Ordering::Equal,
    };
    order.chunk_by_mut(ties).for_each(<[usize]>::sort_unstable);
    order
}
