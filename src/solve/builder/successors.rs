//! Numbers states and ends as actions come to them, and collects the edges of those actions.

use super::outcomes::OutcomeEnumerator;
use super::state_table::StateTable;
use super::summaries::{Summaries, apply};
use crate::budget::Budget;
use crate::limits;
use crate::phase;
use crate::solve::chain::{Edge, Target};
use crate::solve::{
    Action, Ending, Error, Growth, Halt, Limit, MOVER, Model, Next, Sampler, Structure, copy_state,
};

/// The least that a state costs to list and to solve.
pub(in crate::solve) const BYTES_PER_STATE: f64 = 100.0;

/// An action with fewer ways than this is over before it would pay to look ahead.
const MANY_OUTCOMES: usize = 1 << 16;

/// Summaries repay their making only in a game that has taken this many ways.
const WORTH_SUMMARIES: usize = 4096;

pub(in crate::solve) struct Successors {
    pub states: StateTable,
    pub outcomes: OutcomeEnumerator,
    pub edges: Vec<Edge>,
    /// What each end means; the first is `None`, for endless play.
    pub endings: Vec<Option<Ending>>,
    /// If each final state is an end of its own: those, with a number for the result in place of the mover.
    pub final_states: Option<StateTable>,
    summaries: Summaries,
    setup_flag: Option<usize>,
    after: Vec<i64>,
    work: u64,
    /// Where the edges of the latest action begin.
    first_of_action: usize,
}

impl Successors {
    /// Refuses at once a game that is known to have more states than fit.
    pub fn new(model: &dyn Model, keep_final_states: bool, budget: &Budget) -> Result<Self, Error> {
        let (fewest_states, start) = (model.fewest_states(), model.start().0);
        budget.reserve((fewest_states * BYTES_PER_STATE) as usize)?;
        check_count(fewest_states as usize)?;
        let width = start.len();
        let (states, outcomes, final_states) = (
            StateTable::new(width),
            OutcomeEnumerator::new(),
            keep_final_states.then(|| StateTable::new(width)),
        );
        Ok(Self {
            states,
            outcomes,
            edges: vec![],
            endings: vec![None],
            final_states,
            summaries: Summaries::default(),
            setup_flag: model.setup_flag(),
            after: start,
            work: 0,
            first_of_action: 0,
        })
    }

    /// Adds the one edge of a game that is over before it starts.
    pub fn add_ending(&mut self, ending: Ending, budget: &Budget) -> Result<(), Error> {
        let edge = Edge { to: self.end(ending, budget)?, transition: self.outcomes.transition(false) };
        self.edges.push(edge);
        Ok(())
    }

    /// Adds an edge for each way that an action can go. `step` takes it, and canonicalizes the state after it.
    #[inline]
    pub fn add(
        &mut self,
        state: &[i64],
        budget: &Budget,
        mut step: impl FnMut(&mut [i64], &mut dyn Sampler) -> Result<Next, Halt>,
    ) -> Result<(), Error> {
        let first = self.edges.len();
        let mut has_looked_ahead = false;
        let is_a_move = self.setup_flag.is_none_or(|flag| state[flag] == 0);
        self.first_of_action = first;
        loop {
            self.work += 1;
            if self.work.is_multiple_of(4096) {
                budget.progress(phase::BUILDING, self.states.len() as u64, None)?;
                let ways = self.edges.len() - first;
                let is_due =
                    ways > MANY_OUTCOMES && self.outcomes.breadth() > limits::SIZE && !has_looked_ahead;
                has_looked_ahead |= is_due;
                if ways > limits::SIZE || is_due && self.is_sure_to_be_too_many(state, budget, &mut step) {
                    return Err(Limit::Outcomes.into());
                }
            }
            let next = self.outcomes.take(state, &mut self.after, &mut step)?;
            let to = match next {
                Next::Over(ending) => self.end(ending, budget)?,
                _ => Target::to_state(self.states.insert(&self.after, budget)?),
            };
            budget.grow(&mut self.edges, 1)?;
            self.edges
                .push(Edge { to, transition: self.outcomes.transition(is_a_move && next != Next::SameTurn) });
            if !self.outcomes.advance() {
                self.merge_alike(first);
                return check_count(self.edges.len());
            }
        }
    }

    /// Like `add`, from a summary of `action`. Says `false`, and adds nothing, where that would not pay.
    #[inline]
    pub fn add_summarised(
        &mut self,
        model: &dyn Structure,
        state: &[i64],
        action: Action,
        budget: &Budget,
    ) -> Result<bool, Error> {
        let worth = WORTH_SUMMARIES;
        #[cfg(test)]
        let worth = crate::testing::threshold(worth);
        if self.work < worth as u64 {
            return Ok(false);
        }
        if !self.summaries.is_tracing() {
            self.summaries.count_untraced();
            return Ok(false);
        }
        self.work += 1;
        if self.work.is_multiple_of(64) {
            budget.progress(phase::BUILDING, self.states.len() as u64, None)?;
        }
        self.first_of_action = self.edges.len();
        let Self { summaries, outcomes, states, final_states, endings, after, edges, .. } = self;
        let Some(summary) = summaries.of(model, state, action, outcomes, budget)? else {
            summaries.pause();
            return Ok(false);
        };
        for (outcome, numbers) in summary.outcomes(state.len()) {
            apply(outcome.shifted, numbers, state, after);
            let to = match outcome.next {
                Next::Over(ending) => end(ending, after, endings, final_states, budget)?,
                _ => Target::to_state(states.insert(after, budget)?),
            };
            budget.grow(edges, 1)?;
            edges.push(Edge { to, transition: outcome.transition });
        }
        self.merge_alike(self.first_of_action);
        check_count(self.edges.len()).map(|()| true)
    }

    /// An error only ends the look ahead, since the listing will come to it too.
    #[cold]
    fn is_sure_to_be_too_many(
        &mut self,
        state: &[i64],
        budget: &Budget,
        step: &mut impl FnMut(&mut [i64], &mut dyn Sampler) -> Result<Next, Halt>,
    ) -> bool {
        let after = &mut self.after;
        let mut taken = 0;
        // The fewer beginnings, the sooner an action of many rolls is known to be too much.
        [1 << 16, 1 << 20, limits::SIZE].into_iter().any(|beginnings| {
            self.outcomes.has_more_than(limits::SIZE, beginnings, |outcomes| {
                copy_state(after, state);
                taken += 1;
                budget.check_at(taken).is_ok() && step(after, outcomes).is_ok()
            })
        })
    }

    /// The end for `ending` in the state that the last action has left.
    fn end(&mut self, ending: Ending, budget: &Budget) -> Result<Target, Error> {
        end(ending, &mut self.after, &mut self.endings, &mut self.final_states, budget)
    }

    /// Reads the state of a remembered `end`, seen from the first seat.
    pub fn read_end(&self, end: usize, state: &mut [i64]) {
        self.final_states.as_ref().expect("the ends are remembered").read(end - 1, state);
        state[MOVER] = 0;
    }

    /// If `error` is a lack of memory or time, says what has grown: the outcomes of one action, or the states.
    #[cold]
    pub fn blame(&self, error: Error) -> Error {
        error.blame(|| match self.edges.len().saturating_sub(self.first_of_action) {
            ways if ways > MANY_OUTCOMES.max(self.edges.len() / 2) => Growth::Outcomes(ways),
            _ => Growth::States(self.states.ranges()),
        })
    }

    /// Among the edges from `first` on, makes one of those that lead to the same place and have the same rewards.
    fn merge_alike(&mut self, first: usize) {
        let (edges, transitions) = (&mut self.edges, &mut self.outcomes.transitions);
        edges[first..].sort_unstable_by_key(|edge| (edge.to, edge.transition));
        let (mut kept, mut index) = (first, first);
        while let Some(&Edge { to, transition }) = edges.get(index) {
            let same =
                edges[index..].iter().take_while(|edge| (edge.to, edge.transition) == (to, transition));
            let count = same.count();
            index += count;
            let transition = transitions.repeated(transition, count);
            let last = edges[first..kept].last().filter(|last| last.to == to);
            match last.and_then(|last| transitions.merged(last.transition, transition)) {
                Some(sum) => edges[kept - 1].transition = sum,
                None => {
                    edges[kept] = Edge { to, transition };
                    kept += 1;
                }
            }
        }
        edges.truncate(kept);
    }
}

fn end(
    ending: Ending,
    state: &mut [i64],
    endings: &mut Vec<Option<Ending>>,
    final_states: &mut Option<StateTable>,
    budget: &Budget,
) -> Result<Target, Error> {
    let end = match final_states {
        None => endings.iter().position(|known| *known == Some(ending)).unwrap_or(endings.len()),
        Some(final_states) => {
            state[MOVER] = Next::Over(ending).code();
            final_states.insert(state, budget)? + 1
        }
    };
    endings.extend((end == endings.len()).then_some(Some(ending)));
    Ok(Target::to_end(end))
}

#[inline]
fn check_count(count: usize) -> Result<(), Error> {
    if count < Target::MOST {
        return Ok(());
    }
    Err(Limit::States.into())
}
