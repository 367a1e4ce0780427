//! The stored states of a game. No edge is kept: each state's graph is worked out again when it is needed.

use foldhash::HashMap;

use super::bounded::Entry;
use super::expander::{ROOTS_PER_REPORT, Workers};
use super::graph::Graph;
use super::plan::Plan;
use crate::budget::Budget;
use crate::phase;
use crate::solve::builder::{RowSet, StateTable};
use crate::solve::{Ending, Error, Growth, Limit, Structure};

/// So many states are expanded in one batch, which is ordered so that those with one graph come together.
const BATCH: usize = 1 << 18;

pub(super) struct Space {
    pub plan: Plan,
    /// All that follows from one of them is among them too.
    pub states: StateTable,
    /// Those that play may come to, ascending.
    pub endings: Vec<Ending>,
    /// How many states the stored ones stand for, with the inner nodes of their graphs.
    pub positions: u64,
}

/// Where the leaves of one graph lead, each once, in the order in which its terms come to them.
#[derive(Default)]
pub(super) struct Leaves {
    /// What the terms call each leaf that is a state, and whether it is turned to be stored.
    pub targets: Vec<(u32, bool)>,
    /// The number of each, if it is stored.
    pub numbers: Vec<Option<u32>>,
    /// One after another, as they are stored.
    states: Vec<i64>,
    /// For each target of a term, the number of the visit that has last come to it.
    visited: Vec<u32>,
    visits: u32,
    state: Vec<i64>,
    keys: Vec<u64>,
}

impl Leaves {
    /// Finds those that are states, and shows each of the others to `visit_end` with its last state. The caller is
    /// about to read their `entries`, if there are any.
    pub fn find(
        &mut self,
        graph: &Graph,
        root: &[i64],
        space: &Space,
        entries: &[Entry],
        mut visit_end: impl FnMut(usize, Ending, &[i64]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if self.visits == u32::MAX {
            (self.visits, self.visited) = (0, vec![]);
        }
        self.visits += 1;
        self.visited.resize(self.visited.len().max(graph.targets()), 0);
        self.state.resize(root.len(), 0);
        self.states.resize(self.states.len().max(graph.targets() * root.len()), 0);
        self.targets.clear();
        for to in graph.leaf_terms.iter().map(|at| graph.terms[*at as usize].to) {
            if std::mem::replace(&mut self.visited[to as usize], self.visits) != self.visits {
                if let Some(ending) = graph.read_leaf(to, root, &mut self.state) {
                    visit_end(to as usize, ending, &self.state)?;
                } else {
                    let stored = &mut self.states[self.targets.len() * root.len()..][..root.len()];
                    self.targets.push((to, space.plan.turn(&self.state, stored)));
                }
            }
        }
        space.states.find_all(
            &self.states[..self.targets.len() * root.len()],
            &mut self.keys,
            &mut self.numbers,
            |number| entries.get(number).map_or(0, |entry| entry.is_solved().into()),
        );
        Ok(())
    }
}

/// What some graphs lead to that may be new.
pub(super) struct Discovery {
    states: RowSet,
    endings: Vec<Ending>,
    positions: u64,
}

impl Discovery {
    pub fn new(width: usize) -> Self {
        let mut states = RowSet::default();
        states.reset(width);
        Self { states, endings: vec![], positions: 0 }
    }

    #[inline]
    pub fn add(
        &mut self,
        graph: &Graph,
        root: &[i64],
        space: &Space,
        leaves: &mut Leaves,
    ) -> Result<(), Error> {
        self.positions += graph.nodes.len() as u64;
        leaves.find(graph, root, space, &[], |_, ending, _| {
            self.endings.extend((!self.endings.contains(&ending)).then_some(ending));
            Ok(())
        })?;
        for (at, _) in leaves.numbers.iter().enumerate().filter(|(_, number)| number.is_none()) {
            self.states.insert(&leaves.states[at * root.len()..][..root.len()]);
        }
        Ok(())
    }

    pub fn is_new_to(&self, space: &Space) -> bool {
        self.states.len() > 0 || self.endings.iter().any(|ending| !space.endings.contains(ending))
    }
}

impl Space {
    pub fn new(plan: Plan, width: usize) -> Self {
        Self { plan, states: StateTable::new(width), endings: vec![], positions: 0 }
    }

    /// Adds what was `found`, and breadth first all that follows from it.
    pub fn explore(&mut self, found: Discovery, model: &dyn Structure, budget: &Budget) -> Result<(), Error> {
        let (mut expanded, workers) = (self.states.len(), Workers::new(model, [None; 2], budget));
        self.take_in(found, budget)?;
        while expanded < self.states.len() {
            let mut roots: Vec<u32> =
                (expanded as u32..self.states.len().min(expanded + BATCH) as u32).collect();
            expanded += roots.len();
            if self.plan.shares_graphs {
                self.order(&mut roots, &workers, budget)?;
            }
            for wave in roots.chunks(Workers::wave(budget)) {
                let discoveries = workers.share_out(wave, |roots, model, expander| {
                    let (mut root, mut leaves) = (vec![0; self.states.width()], Leaves::default());
                    let mut found = Discovery::new(root.len());
                    for (step, number) in roots.iter().enumerate() {
                        if step % ROOTS_PER_REPORT == 0 {
                            budget.progress(phase::BUILDING, self.states.len() as u64, None)?;
                        }
                        self.states.read(*number as usize, &mut root);
                        found.add(
                            expander.graph_of(&root, &self.plan, model, budget)?,
                            &root,
                            self,
                            &mut leaves,
                        )?;
                    }
                    Ok(found)
                })?;
                discoveries.into_iter().try_for_each(|found| self.take_in(found, budget))?;
            }
        }
        self.states.shrink_to_fit();
        Ok(())
    }

    fn take_in(&mut self, found: Discovery, budget: &Budget) -> Result<(), Error> {
        for state in (0..found.states.len()).map(|number| found.states.row(number)) {
            self.states.insert(state, budget)?;
        }
        self.positions += found.positions;
        self.endings.extend(self.plan.with_mirrored(found.endings));
        self.endings.sort_unstable();
        self.endings.dedup();
        if self.states.len() < i32::MAX as usize { Ok(()) } else { Err(Limit::States.into()) }
    }

    /// Puts those `states` together that may share a graph, and else the furthest in play first.
    /// Gives the potential of each.
    pub fn order(&self, states: &mut [u32], workers: &Workers, budget: &Budget) -> Result<Vec<i32>, Error> {
        let (plan, mut groups, mut keyed) = (&self.plan, HashMap::default(), vec![]);
        budget.grow(&mut keyed, states.len())?;
        let describe = |state: &[i64], quantities: &[i64]| {
            (if plan.shares_graphs { plan.key_of(state) } else { 0 }, plan.potential(quantities) as i32)
        };
        self.describe(states, workers, budget, describe, |number, (key, potential)| {
            // Groups go by who comes first, since a key may hold numbers that depend on the threads.
            let next = groups.len() as u32;
            keyed.push((*groups.entry(key).or_insert(next), !potential, !number));
            Ok(())
        })?;
        keyed.sort_unstable();
        states.iter_mut().zip(&keyed).for_each(|(state, (_, _, number))| *state = !number);
        Ok(keyed.iter().map(|(_, potential, _)| !potential).collect())
    }

    /// Shows each of `states` to `describe`, with its quantities at rest, and hands the results to `take` in order.
    pub fn describe<T: Send>(
        &self,
        states: &[u32],
        workers: &Workers,
        budget: &Budget,
        describe: impl Fn(&[i64], &[i64]) -> T + Sync,
        mut take: impl FnMut(u32, T) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for wave in states.chunks(Workers::wave(budget)) {
            budget.check()?;
            let described = workers.share_out(wave, |states, model, _| {
                let (mut state, mut quantities) = (vec![0; self.states.width()], vec![]);
                let one = |number: &u32| {
                    self.states.read(*number as usize, &mut state);
                    self.plan.put_to_rest(&mut state);
                    quantities.clear();
                    model.quantities(&state, &mut quantities);
                    describe(&state, &quantities)
                };
                Ok(Vec::from_iter(states.iter().map(one)))
            })?;
            wave.iter()
                .zip(described.into_iter().flatten())
                .try_for_each(|(number, it)| take(*number, it))?;
        }
        Ok(())
    }

    /// If `error` is a lack of memory or time, says which places have grown.
    pub fn blame(&self, error: Error) -> Error {
        error.blame(|| Growth::States(self.states.ranges()))
    }
}
