//! The states that the tokens of a race can come to, in the form that all its methods share.

use super::round::RollWeight;
use crate::budget::{Budget, Stop};
use crate::solve::chain::components::{self, UNREACHED};
use crate::solve::chain::{Chain, Edge, Reward, Target, Transition};
use crate::solve::semiring::{Scalar, Semiring};
use crate::solve::transient::{SparseVector, WeightedEdge};

/// A graph in which each state's extra rolls come before its rolls that end the turn. Its last two states are
/// `lost`, which stands for every trap, and `goal`; the others are live.
pub(super) struct TurnGraph {
    /// Two for each state, and one more.
    first: Vec<u32>,
    edges: Vec<Edge>,
}

/// The state that an edge of `TurnGraph` leads to.
#[inline]
pub(super) fn head(edge: &Edge) -> usize {
    edge.to.state().unwrap_or_default()
}

pub(super) fn edge(to: usize, transition: usize) -> Edge {
    Edge { to: Target::to_state(to), transition: transition as u32 }
}

/// `edges` for `transient::step`, with the weight of each transition from `table`, and no reward.
#[inline]
pub(super) fn weighted<'a, W>(
    edges: &'a [Edge],
    table: &'a [W],
) -> impl Iterator<Item = WeightedEdge<'a, W>> {
    edges.iter().map(|edge| WeightedEdge {
        to: head(edge),
        reward: 0,
        weight: &table[edge.transition as usize],
    })
}

/// Removes the weight of `goal`, which is the last state.
pub(super) fn take_goal<W: Semiring>(held: &mut SparseVector<W>, goal: usize) -> W {
    held.pop_if(|(at, _)| *at == goal).map_or(W::ZERO, |(_, weight)| weight)
}

impl TurnGraph {
    pub fn new() -> Self {
        Self { first: vec![0], edges: vec![] }
    }

    pub fn push_state(
        &mut self,
        extra: impl IntoIterator<Item = Edge>,
        ending: impl IntoIterator<Item = Edge>,
    ) {
        self.edges.extend(extra);
        self.first.push(self.edges.len() as u32);
        self.edges.extend(ending);
        self.first.push(self.edges.len() as u32);
    }

    #[inline]
    pub fn states(&self) -> usize {
        self.first.len() / 2
    }

    #[inline]
    pub fn lost(&self) -> usize {
        self.states() - 2
    }

    #[inline]
    pub fn goal(&self) -> usize {
        self.states() - 1
    }

    #[inline]
    fn between(&self, from: usize, to: usize) -> &[Edge] {
        &self.edges[self.first[from] as usize..self.first[to] as usize]
    }

    #[inline]
    pub fn extra(&self, state: usize) -> &[Edge] {
        self.between(2 * state, 2 * state + 1)
    }

    #[inline]
    pub fn ending(&self, state: usize) -> &[Edge] {
        self.between(2 * state + 1, 2 * state + 2)
    }

    #[inline]
    pub fn all(&self, state: usize) -> &[Edge] {
        self.between(2 * state, 2 * state + 2)
    }

    /// Where each edge of `state` leads, and whether it ends the turn.
    pub fn steps(&self, state: usize) -> impl Iterator<Item = (usize, bool)> {
        let extra = self.extra(state).len();
        self.all(state).iter().enumerate().map(move |(index, edge)| (head(edge), index >= extra))
    }

    /// The edges of `state` for `transient::step`, whose reward is 1 if they end the turn.
    pub fn weighted<'a, W>(
        &'a self,
        state: usize,
        table: &'a [W],
    ) -> impl Iterator<Item = WeightedEdge<'a, W>> {
        let ending = weighted(self.ending(state), table).map(|edge| WeightedEdge { reward: 1, ..edge });
        weighted(self.extra(state), table).chain(ending)
    }

    /// The number that `state` has in `reversed`, and the other way round.
    #[inline]
    pub fn mirror(&self, state: usize) -> usize {
        self.goal() - state
    }

    /// With every edge turned round, and numbered from the other end so that most edges still lead upwards.
    pub fn reversed(&self, budget: &Budget) -> Result<Self, Stop> {
        let mut first = budget.filled(0u32, self.first.len() + 1)?;
        let mut edges = budget.filled(edge(0, 0), self.edges.len())?;
        let row = |to: usize, ends: bool| 2 * self.mirror(to) + usize::from(ends);
        for state in 0..self.states() {
            budget.check_at(state)?;
            self.steps(state).for_each(|(to, ends)| first[row(to, ends) + 2] += 1);
        }
        (1..first.len()).for_each(|index| first[index] += first[index - 1]);
        for state in 0..self.states() {
            budget.check_at(state)?;
            for ((to, ends), old) in self.steps(state).zip(self.all(state)) {
                let next = &mut first[row(to, ends) + 1];
                edges[*next as usize] = edge(self.mirror(state), old.transition as usize);
                *next += 1;
            }
        }
        first.pop();
        Ok(Self { first, edges })
    }

    /// The live states that can be reached from `roots`, ascending.
    pub fn live_from(&self, roots: impl Iterator<Item = usize>, budget: &Budget) -> Result<Vec<usize>, Stop> {
        let found = components::find(self.states(), roots, |state| self.all(state), budget)?;
        Ok((0..self.lost()).filter(|state| found.component_of[*state] != UNREACHED).collect())
    }
}

pub(super) struct Track {
    pub graph: TurnGraph,
    transitions: Vec<Transition>,
    /// Where each token starts. Players who start alike share one.
    pub starts: Vec<usize>,
    /// The token of each player, in the order of their turns.
    pub order: Vec<usize>,
    /// The least chance, over all states, that a roll ends the turn.
    pub passing: f64,
    pub has_extra_rolls: bool,
    /// How many states of the chain can be reached, traps included.
    pub reachable: usize,
}

impl Track {
    /// `starts` are states of `chain`, one for each player in the order of their turns.
    pub fn new(chain: Chain, starts: &[usize], budget: &Budget) -> Result<Self, Stop> {
        let found =
            components::find(chain.states(), starts.iter().copied(), |at| chain.edges_of(at), budget)?;
        let mut is_live = budget.filled(false, chain.states())?;
        for (index, members) in found.iter().enumerate() {
            budget.check_at(index)?;
            let mut edges = members.iter().flat_map(|state| chain.edges_of(*state as usize));
            let can_finish = edges.any(|edge| edge.to.state().is_none_or(|to| is_live[to]));
            members.iter().for_each(|state| is_live[*state as usize] = can_finish);
        }
        let trap = found.states.iter().map(|state| *state as usize).find(|state| !is_live[*state]);
        let live: Vec<usize> = (0..chain.states()).filter(|state| is_live[*state]).collect();
        let mut renumbered = budget.filled(live.len() as u32, chain.states())?;
        live.iter().enumerate().for_each(|(new, old)| renumbered[*old] = new as u32);

        let chances: Vec<f64> = chain.transitions.iter().map(|each| f64::of(&each.chance)).collect();
        let (mut graph, mut passing, mut has_extra_rolls) = (TurnGraph::new(), 1f64, false);
        budget.grow(&mut graph.edges, chain.edges.len())?;
        budget.grow(&mut graph.first, 2 * live.len() + 4)?;
        for (step, edges) in live.iter().chain(&trap).map(|state| chain.edges_of(*state)).enumerate() {
            budget.check_at(step)?;
            let counting = |turns| {
                edges.iter().filter(|old| chain.transition(**old).count(Reward::TURNS) == turns).collect()
            };
            let [extra, ending]: [Vec<&Edge>; 2] = [0, 1].map(counting);
            let moved = |old: &&Edge| {
                edge(
                    old.to.state().map_or(live.len() + 1, |to| renumbered[to] as usize),
                    old.transition as usize,
                )
            };
            graph.push_state(extra.iter().map(moved), ending.iter().map(moved));
            passing = passing.min(ending.iter().map(|old| chances[old.transition as usize]).sum());
            has_extra_rolls |= !extra.is_empty();
        }
        (graph.states()..live.len() + 2).for_each(|_| graph.push_state([], []));

        let mut distinct: Vec<usize> = starts.iter().map(|start| renumbered[*start] as usize).collect();
        distinct.sort_unstable();
        distinct.dedup();
        let token = |start: &usize| distinct.partition_point(|other| *other < renumbered[*start] as usize);
        let order = starts.iter().map(token).collect();
        Ok(Self {
            graph,
            transitions: chain.transitions,
            starts: distinct,
            order,
            passing,
            has_extra_rolls,
            reachable: found.states.len(),
        })
    }

    pub fn players(&self) -> usize {
        self.order.len()
    }

    /// The weight of each transition.
    pub fn weights<A: RollWeight>(&self) -> Vec<A> {
        self.transitions.iter().map(|each| A::of_roll(&each.chance, each.count(Reward::TURNS) == 0)).collect()
    }

    /// A lone token that is put on any live state with equal chances, and finishes once it is not live.
    pub fn scattered_chain(&self, budget: &Budget) -> Result<Chain, Stop> {
        let mut chain = self.chain(0, |_| Target::to_end(1), budget)?;
        chain.start_evenly_among((0..self.graph.lost()).map(Target::to_state), 1, budget)?;
        Ok(chain)
    }

    /// A lone token, for which `lost` and `goal` lead without a roll to the ends that `end_of` gives them.
    pub fn chain(
        &self,
        start: usize,
        end_of: impl Fn(usize) -> Target,
        budget: &Budget,
    ) -> Result<Chain, Stop> {
        let (graph, mut transitions, mut edges) = (&self.graph, self.transitions.clone(), vec![]);
        budget.grow(&mut edges, graph.edges.len() + 2)?;
        let mut first_edge: Vec<u32> =
            graph.first.iter().step_by(2).take(graph.lost() + 1).copied().collect();
        // Into `lost`, an extra roll is made to end the turn, as one soon will.
        let ending = transitions.len() as u32;
        transitions.extend_from_within(..);
        transitions[ending as usize..]
            .iter_mut()
            .for_each(|each| each.rewards.counts[Reward::TURNS.index()] = 1);
        edges.extend(graph.between(0, 2 * graph.lost()).iter().map(|old| match head(old) {
            to if to < graph.lost() => *old,
            to => Edge { to: end_of(to), transition: ending + old.transition },
        }));
        for state in [graph.lost(), graph.goal()] {
            edges.push(Edge { to: end_of(state), transition: transitions.len() as u32 });
            first_edge.push(edges.len() as u32);
        }
        let mut chain = Chain { start, first_edge, edges, transitions, ends: 2 };
        chain.transitions.push(chain.certain(0));
        Ok(chain)
    }
}
