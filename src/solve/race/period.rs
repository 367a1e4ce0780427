//! After how many turns the chances of a token repeat their pattern.

use dashu_base::Gcd;

use super::track::TurnGraph;
use crate::budget::{Budget, Stop};
use crate::solve::chain::Edge;
use crate::solve::chain::components;
use crate::solve::transient::FloatWeight;

/// Periods that would make the common one longer than this are passed over, as a block is stepped round by round.
const LONGEST: u64 = 100_000;

/// A chain that is periodic but for rare rolls oscillates for about 1 / their chance turns, which strides would
/// take for roughness. So periods are also sought without the rolls below each of these chances.
const RARE: [f64; 6] = [0.0, 1e-12, 1e-8, 1e-6, 1e-4, 1e-2];

/// A common multiple of the periods of the track, and of those that it would have without its rare rolls.
pub(super) fn period<W: FloatWeight>(graph: &TurnGraph, table: &[W], budget: &Budget) -> Result<u64, Stop> {
    RARE.into_iter().try_fold(1, |common, rare| {
        let is_likely = |edge: &Edge| table[edge.transition as usize].mass() >= rare;
        let mut likely = TurnGraph::new();
        for state in 0..graph.states() {
            let [extra, ending] =
                [graph.extra(state), graph.ending(state)].map(|edges| edges.iter().copied());
            likely.push_state(extra.filter(is_likely), ending.filter(is_likely));
        }
        with_periods_of(&likely, common, budget)
    })
}

/// The least multiple of `common` and the periods of the components of `graph`.
fn with_periods_of(graph: &TurnGraph, mut common: u64, budget: &Budget) -> Result<u64, Stop> {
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
