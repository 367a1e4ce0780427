//! The fill-reducing ordering of Markowitz (1957), by symbolic elimination: on the graph, without its numbers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::{replace, take};

use foldhash::HashSet;

use crate::budget::{Budget, Stop};

/// About a millisecond of work.
const WORK_PER_REPORT: u64 = 1 << 16;

#[derive(Clone, Default)]
struct Vertex {
    /// The list of sources, and a hub's list of targets, still hold the states that are eliminated.
    targets: Vec<u32>,
    sources: Vec<u32>,
    out_degree: u32,
    in_degree: u32,
    /// Whether it has so many targets that they are looked up in `hub_edges` rather than scanned.
    is_hub: bool,
    is_eliminated: bool,
}

impl Vertex {
    /// The Markowitz count: how many products it takes to eliminate it now, and the most fill that can come of it.
    fn cost(&self) -> u64 {
        u64::from(self.out_degree) * u64::from(self.in_degree)
    }
}

/// The neighbours that a state had left when it was eliminated: its row of U and its column of L.
pub(super) struct Neighbours {
    pub targets: Vec<u32>,
    pub sources: Vec<u32>,
}

pub(super) struct Markowitz<'a> {
    vertices: Vec<Vertex>,
    /// Holds each state that is left at its cost or below.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    /// For each state, one that is known to have an edge to it.
    last_source: Vec<u32>,
    hub_edges: HashSet<(u32, u32)>,
    /// How many states are not eliminated.
    pub left: usize,
    /// About how many products elimination would have taken so far.
    pub work: u64,
    next_report: u64,
    task: &'static str,
    budget: &'a Budget,
}

impl<'a> Markowitz<'a> {
    /// `targets_of` may repeat a state, or name the state itself. Progress is reported as that of `task`.
    pub fn new<T: IntoIterator<Item = u32>>(
        size: usize,
        mut targets_of: impl FnMut(usize) -> T,
        task: &'static str,
        budget: &'a Budget,
    ) -> Result<Self, Stop> {
        let mut graph = Self {
            vertices: budget.filled(Vertex::default(), size)?,
            queue: BinaryHeap::new(),
            last_source: budget.filled(u32::MAX, size)?,
            hub_edges: HashSet::default(),
            left: size,
            work: 0,
            next_report: WORK_PER_REPORT,
            task,
            budget,
        };
        for source in 0..size as u32 {
            budget.check_at(source as usize)?;
            for target in targets_of(source as usize) {
                if target != source && replace(&mut graph.last_source[target as usize], source) != source {
                    graph.link(source, target);
                }
            }
        }
        graph.queue =
            graph.vertices.iter().zip(0..).map(|(vertex, at)| Reverse((vertex.cost(), at))).collect();
        Ok(graph)
    }

    /// The state to eliminate next, and its Markowitz count.
    pub fn cheapest(&mut self) -> Option<(u32, u64)> {
        loop {
            let Reverse((queued, state)) = self.queue.pop()?;
            match &self.vertices[state as usize] {
                vertex if vertex.is_eliminated => {}
                vertex if vertex.cost() <= queued => return Some((state, queued)),
                // A cost that has risen is only noticed here, which keeps the queue short.
                vertex => self.queue.push(Reverse((vertex.cost(), state))),
            }
        }
    }

    /// Removes `state`, and gives each of its sources an edge to each of its targets.
    pub fn eliminate(&mut self, state: u32) -> Result<Neighbours, Stop> {
        let gone = Vertex { is_eliminated: true, ..Vertex::default() };
        let Vertex { mut targets, mut sources, .. } = replace(&mut self.vertices[state as usize], gone);
        self.left -= 1;
        for list in [&mut targets, &mut sources] {
            list.retain(|other| self.is_left(*other));
        }
        let costs: Vec<_> =
            targets.iter().chain(&sources).map(|at| (self.vertices[*at as usize].cost(), *at)).collect();
        targets.iter().for_each(|target| self.vertices[*target as usize].in_degree -= 1);
        for &source in &sources {
            self.redirect(source, state, &targets);
            if self.work > self.next_report {
                self.next_report = self.work + WORK_PER_REPORT;
                let size = self.vertices.len() as u64;
                self.budget.progress(self.task, size - self.left as u64, Some(size))?;
            }
        }
        for (before, neighbour) in costs {
            let cost = self.vertices[neighbour as usize].cost();
            if cost < before {
                self.queue.push(Reverse((cost, neighbour)));
            }
        }
        Ok(Neighbours { targets, sources })
    }

    /// Replaces the edge from `source` to `pivot` by edges to `targets`.
    fn redirect(&mut self, source: u32, pivot: u32, targets: &[u32]) {
        let vertex = &mut self.vertices[source as usize];
        vertex.out_degree -= 1;
        self.work += targets.len() as u64 + 1;
        // A look-up takes as long as scanning some 16 targets, and a short list is not worth hashing.
        if !vertex.is_hub && vertex.targets.len() > 256 + 16 * targets.len() {
            vertex.is_hub = true;
            self.hub_edges.extend(vertex.targets.iter().map(|target| (source, *target)));
        }
        let is_hub = vertex.is_hub;
        if !is_hub {
            vertex.targets.retain(|target| *target != pivot);
            vertex.targets.iter().for_each(|target| self.last_source[*target as usize] = source);
            self.work += vertex.targets.len() as u64 / 8;
        }
        for &target in targets.iter().filter(|target| **target != source) {
            let is_fill = match is_hub {
                true => self.hub_edges.insert((source, target)),
                false => self.last_source[target as usize] != source,
            };
            if is_fill {
                self.link(source, target);
            }
        }
    }

    fn link(&mut self, source: u32, target: u32) {
        let from = &mut self.vertices[source as usize];
        from.targets.push(target);
        from.out_degree += 1;
        let to = &mut self.vertices[target as usize];
        to.sources.push(source);
        to.in_degree += 1;
    }

    pub fn is_left(&self, state: u32) -> bool {
        !self.vertices[state as usize].is_eliminated
    }

    /// Estimates the side of the dense matrix that elimination will end with, as the widest level of a breadth-first
    /// search. States with far more targets than most are passed over: they make levels wide, but cost only a row each.
    pub fn dense_width(&self) -> Result<usize, Stop> {
        let degrees = self.vertices.iter().map(|vertex| vertex.out_degree as usize);
        let most_targets = 16 * (degrees.sum::<usize>() / self.left.max(1) + 1);
        let is_passed_over =
            |vertex: &Vertex| vertex.is_eliminated || vertex.out_degree as usize > most_targets;
        let mut closed: Vec<bool> = self.vertices.iter().map(is_passed_over).collect();
        let (mut widest, mut seen) = (0, 0);
        for root in 0..self.vertices.len() {
            let mut level = if replace(&mut closed[root], true) { continue } else { vec![root] };
            while !level.is_empty() {
                widest = widest.max(level.len());
                for state in take(&mut level) {
                    seen += 1;
                    self.budget.check_at(seen)?;
                    let targets = self.vertices[state].targets.iter().map(|target| *target as usize);
                    level.extend(targets.filter(|target| !replace(&mut closed[*target], true)));
                }
            }
        }
        Ok(widest)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    /// Follows the same elimination on plain sets of edges.
    fn assert_as_with_sets(lists: &[Vec<u32>]) {
        let (size, budget) = (lists.len() as u32, Budget::default());
        let mut graph = Markowitz::new(lists.len(), |state| lists[state].clone(), "", &budget).unwrap();
        let listed = (0..).zip(lists).flat_map(|(from, list)| list.iter().map(move |to| (from, *to)));
        let mut edges: BTreeSet<(u32, u32)> = listed.filter(|(from, to)| from != to).collect();
        let mut left: BTreeSet<u32> = (0..size).collect();
        while let Some((state, cost)) = graph.cheapest() {
            let mut neighbours = vec![[vec![], vec![]]; lists.len()];
            for &(from, to) in &edges {
                neighbours[from as usize][0].push(to);
                neighbours[to as usize][1].push(from);
            }
            let count = |at: &u32| neighbours[*at as usize].iter().map(|list| list.len() as u64).product();
            assert_eq!(left.iter().map(|at| (count(at), *at)).min(), Some((cost, state)));
            let Neighbours { mut targets, mut sources } = graph.eliminate(state).unwrap();
            targets.sort_unstable();
            sources.sort_unstable();
            assert_eq!([&targets, &sources], neighbours[state as usize].each_ref());
            edges.extend(sources.iter().flat_map(|from| targets.iter().map(|to| (*from, *to))));
            edges.retain(|(from, to)| from != to && *from != state && *to != state);
            left.remove(&state);
        }
        assert!(left.is_empty());
    }

    #[test]
    fn a_hub_gains_and_loses_the_same_edges_as_any_state() {
        let spoke = |state: u32| vec![(state + 1) % 500, state * 7 % 500];
        let hub = (100..500).collect();
        assert_as_with_sets(&[hub].into_iter().chain((1..500).map(spoke)).collect::<Vec<_>>());
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(60))]

        #[test]
        fn the_least_count_comes_next(lists in vec(vec(0u32..30, 0..5), 30)) {
            assert_as_with_sets(&lists);
        }
    }
}
