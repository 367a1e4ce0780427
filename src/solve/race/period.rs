//! After how many turns the chances of a token repeat their pattern.

use dashu_base::Gcd;

use super::amount::Weight;
use super::track::Graph;
use crate::budget::{Budget, Stop};
use crate::solve::chain::Edge;
use crate::solve::chain::components;

/// Periods that would make the common one longer than this are passed over.
const LONGEST: u64 = 100_000;

/// A cycle that only rolls this rare can break keeps its rhythm for thousands of turns.
const RARE: [f64; 6] = [0.0, 1e-12, 1e-8, 1e-6, 1e-4, 1e-2];

/// A common multiple of the periods of the track, and of those that it would have without its rare rolls.
pub(super) fn period<W: Weight>(graph: &Graph, table: &[W], budget: &Budget) -> Result<u64, Stop> {
    RARE.into_iter().try_fold(1, |common, rare| {
        let is_likely = |edge: &Edge| table[edge.transition as usize].mass() >= rare;
        let mut likely = Graph::new();
        for state in 0..graph.states() {
            let [extra, ending] =
                [graph.extra(state), graph.ending(state)].map(|edges| edges.iter().copied());
            likely.push_state(extra.filter(is_likely), ending.filter(is_likely));
        }
        with_periods_of(&likely, common, budget)
    })
}

/// The least multiple of `common` and the periods of the components of `graph`.
fn with_periods_of(graph: &Graph, mut common: u64, budget: &Budget) -> Result<u64, Stop> {
    let found = components::find(graph.states(), 0..graph.states(), |state| graph.all(state), budget)?;
    let mut depths = budget.filled(None, graph.states())?;
    for (index, members) in found.iter().enumerate() {
        let (mut open, mut period) = (vec![(members[0] as usize, 0u64)], 0u64);
        while let Some((state, depth)) = open.pop() {
            match depths[state] {
                Some(known) if known != depth => period = period.gcd(depth.abs_diff(known)),
                Some(_) => {}
                None => {
                    depths[state] = Some(depth);
                    let inside =
                        graph.steps(state).filter(|(to, _)| found.component_of[*to] as usize == index);
                    open.extend(inside.map(|(to, ends)| (to, depth + u64::from(ends))));
                }
            }
        }
        let multiple = common / common.gcd(period) * period;
        if (1..=LONGEST).contains(&multiple) {
            common = multiple;
        }
    }
    Ok(common)
}
