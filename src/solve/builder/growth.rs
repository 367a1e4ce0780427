//! Sees early that a state space is infinite, because a number that nothing depends on grows round a cycle.
//!
//! If a state leads to another that differs from it only in such numbers, the same actions and rolls lead on from
//! there to a third, and so on for ever.

use foldhash::HashMap;

use super::state_table::StateTable;
use crate::solve::chain::Edge;

/// It looks whenever the states have grown fourfold from the first of these numbers up to the second.
const FIRST_LOOK: usize = 1 << 10;
const LAST_LOOK: usize = 1 << 20;

/// How many paths from the start it tries in one look.
const PATHS: usize = 64;

/// A number that grows by more on one lap may overflow before the memory is full, which is another error.
const LARGEST_GROWTH: u64 = 1 << 32;

const NO_PARENT: u32 = u32::MAX;

#[inline]
pub(super) fn is_due(states: usize) -> bool {
    states.is_power_of_two() && (FIRST_LOOK..=LAST_LOOK).contains(&states) && states.ilog2().is_multiple_of(2)
}

/// One of the `write_only` places of a state that is seen to grow without bound, if any is.
/// The first states of `table` have their edges `listed`.
#[cold]
pub(super) fn find<'a>(
    table: &StateTable,
    listed: usize,
    edges_of: impl Fn(usize) -> &'a [Edge],
    write_only: &[usize],
) -> Option<usize> {
    let mut parents = vec![NO_PARENT; listed];
    for state in (0..listed).rev() {
        let targets = edges_of(state).iter().filter_map(|edge| edge.to.state());
        targets.filter(|to| (state + 1..listed).contains(to)).for_each(|to| parents[to] = state as u32);
    }
    let (mut state, mut steps) = (vec![0; table.width()], 0);
    for last in (listed / 2..listed).rev().step_by(listed / 2 / PATHS) {
        // By the rest of each state on the path, what it has in those places.
        let mut seen: HashMap<Vec<i64>, Vec<i64>> = HashMap::default();
        let path = std::iter::successors(Some(last), |at| {
            Some(parents[*at]).filter(|it| *it != NO_PARENT).map(|it| it as usize)
        });
        for number in path {
            table.read(number, &mut state);
            let own: Vec<i64> = write_only.iter().map(|place| std::mem::take(&mut state[*place])).collect();
            if let Some(later) = seen.insert(state.clone(), own.clone()) {
                let growth = own.iter().zip(later).map(|(a, b)| a.abs_diff(b));
                let (place, most) = write_only.iter().zip(growth).max_by_key(|(_, growth)| *growth)?;
                return (most <= LARGEST_GROWTH).then_some(*place);
            }
            steps += 1;
        }
        if steps > listed / 8 {
            break;
        }
    }
    None
}
