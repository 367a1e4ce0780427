//! An order of elimination that makes few new entries, by the rule of Markowitz (1957).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::budget::{Budget, Stop};

struct Node {
    targets: Vec<u32>,
    /// Also those that are gone.
    sources: Vec<u32>,
    live_sources: u32,
    gone: bool,
}

impl Node {
    /// How many products it takes to eliminate it now.
    fn cost(&self) -> u64 {
        self.targets.len() as u64 * u64::from(self.live_sources)
    }
}

/// Eliminates the graph without its numbers, always the cheapest state next. `targets` are distinct and
/// leave out the state itself. `None` if elimination would take more than about `most_work` products.
pub(super) fn sparse(
    size: usize,
    mut targets: impl FnMut(usize) -> Vec<u32>,
    most_work: u64,
    budget: &Budget,
) -> Result<Option<Vec<u32>>, Stop> {
    let mut nodes = vec![];
    budget.grow(&mut nodes, size)?;
    nodes.resize_with(size, || Node { targets: vec![], sources: vec![], live_sources: 0, gone: false });
    for state in 0..size {
        budget.check_at(state)?;
        for target in targets(state) {
            link(&mut nodes, state as u32, target);
        }
    }
    let mut queue: BinaryHeap<_> =
        nodes.iter().zip(0u32..).map(|(node, at)| Reverse((node.cost(), at))).collect();
    let (mut order, mut seen_by) = (Vec::with_capacity(size), budget.filled(u32::MAX, size)?);
    let (mut work, mut next_check) = (0u64, 0);
    while let Some(Reverse((cost, state))) = queue.pop() {
        let node = &mut nodes[state as usize];
        if node.gone {
            continue;
        }
        // A cost that has risen is only noticed here, which keeps the queue short.
        if cost < node.cost() {
            queue.push(Reverse((node.cost(), state)));
            continue;
        }
        let left = (size - order.len()) as u64;
        // What is left will cost at least about as much as a full matrix of this state's width.
        let width = cost.isqrt();
        if work.saturating_add(cost.saturating_mul(left - width.min(left) * 2 / 3)) > most_work {
            return Ok(None);
        }
        if 2 * width > left {
            order.extend((0..size as u32).filter(|state| !nodes[*state as usize].gone));
            break;
        }
        node.gone = true;
        order.push(state);
        let (onward, sources) = (std::mem::take(&mut node.targets), std::mem::take(&mut node.sources));
        let costs_before: Vec<u64> = onward.iter().map(|target| nodes[*target as usize].cost()).collect();
        onward.iter().for_each(|target| nodes[*target as usize].live_sources -= 1);
        for source in sources {
            let node = &mut nodes[source as usize];
            if node.gone {
                continue;
            }
            let before = node.cost();
            node.targets.retain(|target| *target != state);
            node.targets.iter().for_each(|target| seen_by[*target as usize] = source);
            work += (node.targets.len() / 8 + onward.len()) as u64 + 1;
            for &target in onward.iter().filter(|target| **target != source) {
                if seen_by[target as usize] != source {
                    link(&mut nodes, source, target);
                }
            }
            if nodes[source as usize].cost() < before {
                queue.push(Reverse((nodes[source as usize].cost(), source)));
            }
            if work > next_check {
                next_check = work + (1 << 16);
                budget.progress("ordering positions", order.len() as u64, Some(size as u64))?;
            }
        }
        for (target, before) in onward.into_iter().zip(costs_before) {
            if nodes[target as usize].cost() < before {
                queue.push(Reverse((nodes[target as usize].cost(), target)));
            }
        }
    }
    Ok(Some(order))
}

fn link(nodes: &mut [Node], source: u32, target: u32) {
    nodes[source as usize].targets.push(target);
    nodes[target as usize].sources.push(source);
    nodes[target as usize].live_sources += 1;
}
