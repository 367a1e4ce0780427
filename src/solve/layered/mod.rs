//! Value iteration for games too large to list: only some states are stored, and only one layer has its equations.
//!
//! A `sample` of games leads to a `plan` that says which states to store. The `graph` of each holds all that lies
//! between it and the next ones, and `space` explores by those. `layers` then goes from the end of play back: `fold`
//! turns each graph into one of the `rows`, which `sweep` solves. Questions are answered by `lookahead` from the stored
//! values. Whatever it cannot prove is left to the solvers of listed states. `docs/methods.md` has the mathematics.

mod actions;
mod anderson;
mod bounded;
mod component;
mod exits;
mod expander;
mod fold;
mod graph;
mod layers;
mod lookahead;
mod payoff;
mod plan;
mod questions;
mod rows;
mod sample;
mod space;
mod sweep;

use std::sync::Mutex;

use bounded::{Bounded, Entry};
use graph::Extent;
use layers::Pass;
use lookahead::Lookahead;
use payoff::{Aim, Combination, Payoff};
use plan::Plan;
use sample::Sample;
use space::{Discovery, Leaves, Space};

use super::decision::{COST_OF_TIES, MOST_REWARD};
use super::{Error, Growth, Imprecision, Strategy, Structure};
use crate::budget::Budget;
use crate::platform::of_this_thread;

/// The values of the stored states of a game.
pub(crate) struct Layered {
    space: Space,
    aim: Aim,
    /// Those of the aim. That they have a bound proves that play surely ends.
    best: Vec<Entry>,
    /// Those of other payoffs under best play, or `None` where they are out of reach.
    others: Vec<(Payoff, Option<Vec<Entry>>)>,
    /// One for each thread.
    lookaheads: Vec<Mutex<Lookahead>>,
}

fn has_best_play(model: &dyn Structure) -> bool {
    model.has_choices() && model.strategies().contains(&Strategy::Best)
}

impl Layered {
    /// Whether it is worth trying, if the game is large. Listing sees early if a number that is only written grows for
    /// ever, and it finds the chances of many players at once.
    pub fn suits(model: &dyn Structure) -> bool {
        model.write_only().is_empty() && (has_best_play(model) || model.strategies().len() <= 2)
    }

    /// Solves all that follows from `root`; with `tries_all`, by any action there. `None` if this is no way to do that.
    pub fn solve(
        root: &[i64],
        tries_all: bool,
        model: &dyn Structure,
        budget: &Budget,
    ) -> Result<Option<Self>, Error> {
        let solve = |sample: &Sample, mirror| {
            let mut space = Space::new(Plan::new(sample, mirror, model, budget)?, root.len());
            space.endings = space.plan.with_mirrored(sample.endings.clone());
            space.endings.sort_unstable();
            space.endings.dedup();
            // The solvers of listed chains are quicker, unless there are states to save.
            let pays = has_best_play(model) || !space.plan.scratch.is_empty();
            let aim = Aim::of(&space, model).filter(|_| pays).ok_or(Imprecision::Unverified)?;
            let lookaheads = (0..budget.threads.max(1)).map(|_| Mutex::new(Lookahead::new(&aim))).collect();
            let mut solution = Self { space, aim, best: vec![], others: vec![], lookaheads };
            solution.extend(root, tries_all, model, budget).map(|()| solution)
        };
        let solution =
            Sample::from(root, model, budget).and_then(|sample| match solve(&sample, model.mirror()) {
                // Play need not come to a state as it is stored, so the message of an error needs the real one.
                Err(Error::Model(_)) if model.mirror().is_some() => solve(&sample, None),
                solution => solution,
            });
        Error::if_known(solution)
    }

    /// Also solves what follows from another `root`, and says whether it could. If not, all is as it was.
    pub fn cover(
        &mut self,
        root: &[i64],
        tries_all: bool,
        model: &dyn Structure,
        budget: &Budget,
    ) -> Result<bool, Error> {
        let before =
            (self.space.states.len(), self.space.endings.clone(), self.space.positions, self.aim.clone());
        let Err(error) = self.extend(root, tries_all, model, budget) else { return Ok(true) };
        self.space.states.truncate(before.0);
        self.best.truncate(before.0);
        (_, self.space.endings, self.space.positions, self.aim) = before;
        match error {
            Error::Model(_) => Ok(false),
            error => Error::if_known::<()>(Err(error)).map(|_| false),
        }
    }

    fn extend(
        &mut self,
        root: &[i64],
        tries_all: bool,
        model: &dyn Structure,
        budget: &Budget,
    ) -> Result<(), Error> {
        let (root, mut found) = (self.space.plan.turned(root), Discovery::new(root.len()));
        {
            let (expander, extent) =
                (&mut of_this_thread(&self.lookaheads).expander, Extent { has_inner_nodes: true, tries_all });
            let graph = expander.graph(&root, extent, &self.space.plan, model, budget)?;
            found.add(graph, &root, &self.space, &mut Leaves::default())?;
        }
        if found.is_new_to(&self.space) {
            self.space.explore(found, model, budget).map_err(|error| self.space.blame(error))?;
            // A new ending may change what the players aim at.
            let aim = Aim::of(&self.space, model).filter(|aim| *aim == self.aim || self.best.is_empty());
            self.aim = aim.ok_or(Imprecision::Unverified)?;
            let pass = Pass { space: &self.space, model, aim: &self.aim, following: None, budget };
            pass.extend(&mut self.best)
                .map_err(|error| error.blame(|| Growth::Solving(self.space.positions)))?;
        }
        // Listing gives way to the strictly best actions where the rule for ties costs more, and this solver cannot.
        let values =
            self.values(&Combination::of(self.aim.payoff.clone()), &root, tries_all, model, budget)?;
        let is_proven = |it: &Bounded| {
            2.0 * it.error <= COST_OF_TIES * it.value.abs().max(1.0)
                && !(tries_all && it.value.abs() > MOST_REWARD)
        };
        values.filter(|values| values.iter().all(is_proven)).map(drop).ok_or(Imprecision::Unverified.into())
    }

    /// Makes sure that all stored states have their value of `payoff`, and says whether they could.
    fn evaluate(&mut self, payoff: &Payoff, model: &dyn Structure, budget: &Budget) -> Result<bool, Error> {
        if *payoff == self.aim.payoff {
            return Ok(true);
        }
        let known = self.others.iter().position(|(own, _)| own == payoff).unwrap_or(self.others.len());
        self.others.extend((known == self.others.len()).then(|| (payoff.clone(), Some(vec![]))));
        let pass =
            Pass { space: &self.space, model, aim: &self.aim, following: Some((payoff, &self.best)), budget };
        let entries = &mut self.others[known].1;
        if let Some(own) = entries
            && Error::if_known(pass.extend(own))?.is_none()
        {
            *entries = None;
        }
        Ok(entries.is_some())
    }

    /// Those of a payoff that has been evaluated.
    fn entries(&self, payoff: &Payoff) -> &[Entry] {
        self.others
            .iter()
            .find(|(own, _)| own == payoff)
            .and_then(|(_, it)| it.as_deref())
            .unwrap_or(&self.best)
    }

    /// About how many states the game has, counting mirror images once.
    pub fn positions(&self) -> u64 {
        self.space.positions
    }
}
