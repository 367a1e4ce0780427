//! Strongly connected components, by Tarjan's method with a stack of its own in place of recursion.

use super::Edge;
use crate::budget::{Budget, Stop};

/// In the order in which they were completed, so that no edge leads to a later one.
pub(crate) struct Components {
    /// Component by component; within each, the state that was left first by the search comes first.
    pub states: Vec<u32>,
    bounds: Vec<u32>,
    /// `UNREACHED` for a state that was not found.
    pub component_of: Vec<u32>,
}

pub(crate) const UNREACHED: u32 = u32::MAX;

/// An edge, which may also lead out of the states.
pub(crate) trait Successor {
    fn successor(&self) -> Option<usize>;
}

impl Successor for Edge {
    #[inline]
    fn successor(&self) -> Option<usize> {
        self.to.state()
    }
}

impl Components {
    /// Orders the states of each component anew.
    pub fn sort_each_by_key<K: Ord>(&mut self, key: impl Fn(u32) -> K) {
        for bounds in self.bounds.windows(2) {
            self.states[bounds[0] as usize..bounds[1] as usize].sort_unstable_by_key(|state| key(*state));
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[u32]> + ExactSizeIterator {
        self.bounds.windows(2).map(|bounds| &self.states[bounds[0] as usize..bounds[1] as usize])
    }
}

/// A frame of the depth-first search.
struct Visit {
    state: u32,
    next_edge: u32,
    /// When the search came to it.
    entered: u32,
    /// How many states were waiting for their component then.
    waiting: u32,
}

/// The components of the states that can be reached from `roots`.
pub(crate) fn find<'a, E: Successor + 'a>(
    states: usize,
    roots: impl IntoIterator<Item = usize>,
    edges_of: impl Fn(usize) -> &'a [E],
    budget: &Budget,
) -> Result<Components, Stop> {
    // The earliest entry that each open state is known to lead back to: 0 until it is seen, and `DONE` after.
    const DONE: u32 = u32::MAX;
    let mut low = budget.filled(0u32, states)?;
    let mut found =
        Components { states: vec![], bounds: vec![0], component_of: budget.filled(UNREACHED, states)? };
    budget.grow(&mut found.states, states)?;
    let (mut path, mut waiting, mut clock) = (Vec::<Visit>::new(), Vec::<u32>::new(), 0);
    for root in roots {
        let mut unseen = (low[root] == 0).then_some(root);
        loop {
            if let Some(state) = unseen.take() {
                clock += 1;
                budget.check_at(clock as usize)?;
                budget.grow(&mut path, 1)?;
                low[state] = clock;
                path.push(Visit {
                    state: state as u32,
                    next_edge: 0,
                    entered: clock,
                    waiting: waiting.len() as u32,
                });
            }
            let Some(visit) = path.last_mut() else { break };
            let state = visit.state as usize;
            let (mut earliest, mut next_edge) = (low[state], visit.next_edge);
            for edge in &edges_of(state)[next_edge as usize..] {
                match edge.successor().map(|to| (to, low[to])) {
                    // The edge is looked at again on the way back.
                    Some((to, 0)) => {
                        unseen = Some(to);
                        break;
                    }
                    Some((_, reached)) => earliest = earliest.min(reached),
                    None => {}
                }
                next_edge += 1;
            }
            (low[state], visit.next_edge) = (earliest, next_edge);
            if unseen.is_some() {
                continue;
            }
            waiting.push(visit.state);
            if low[state] == visit.entered {
                for member in waiting.drain(visit.waiting as usize..) {
                    (low[member as usize], found.component_of[member as usize]) =
                        (DONE, found.bounds.len() as u32 - 1);
                    found.states.push(member);
                }
                found.bounds.push(found.states.len() as u32);
            }
            path.pop();
        }
    }
    Ok(found)
}
