//! Takes a small walk very far, by repeated squaring of its matrix.

use dashu_base::BitTest;
use dashu_int::UBig;

use super::non_vanishing::NonVanishing;
use super::{InnerEdges, Reachable, Walk};
use crate::budget::{Budget, Stop};
use crate::limits;
use crate::phase;
use crate::solve::meter::Meter;
use crate::solve::semiring::{Scalar, Semiring};
use crate::solve::transient::{Floor, SparseVector, StochasticMatrix};
use crate::solve::{Error, Limit};

/// One squaring of so many states takes a second or two.
const MOST_STATES: usize = 2000;

/// A smaller chance counts as nothing, so that no product is subnormal.
const FLOOR: Floor = Floor::KeepSupport(1e-150);

/// In so many steps, what is dropped below the floor adds up to less than 1e-46.
const MOST_STEPS: f64 = 1e100;

/// Fewer steps are always taken singly, which is quick on a small walk and keeps chances far below the floor.
const FEWEST_STEPS: f64 = 10_000.0;

/// The chance of each possible state; or `None` if single steps are the better way.
pub(super) fn after(
    walk: &impl Walk,
    steps: &UBig,
    budget: &Budget,
) -> Result<Option<SparseVector<f64>>, Error> {
    let count = steps.to_f64().value();
    if count < FEWEST_STEPS {
        return Ok(None);
    }
    let Some((reachable, mut rows)) = rows(walk, budget)? else { return Ok(None) };
    let (size, entries) = (rows.len(), rows.iter().map(Vec::len).sum::<usize>());
    // A sparse product takes about four times as long as a dense one.
    let is_quicker = ((size.pow(3) * steps.bit_len()) as f64) < 4.0 * count * entries as f64;
    if !is_quicker && count <= limits::SIZE as f64 {
        return Ok(None);
    }
    if count > MOST_STEPS {
        return Err(Limit::SquaredSteps.into());
    }
    let row = |number: usize| Ok(std::mem::take(&mut rows[number]));
    let mut power = StochasticMatrix::new([size, size], FLOOR, budget, row)?;
    let (mut now, mut has_converged) = (vec![(0, 1.0)], false);
    for bit in 0..steps.bit_len() {
        budget.progress(phase::TRANSIENT, bit as u64, Some(steps.bit_len() as u64))?;
        if bit > 0 && !has_converged {
            let square = power.squared(budget)?;
            (has_converged, power) = (square == power, square);
        }
        if steps.bit(bit) {
            power.advance(&mut now, budget)?;
        }
    }
    Ok(Some(reachable.by_state(now)))
}

/// The states between steps, and for each where one step leads.
type Rows = (Reachable, Vec<SparseVector<f64>>);

/// `None` if the states are too many.
fn rows(walk: &impl Walk, budget: &Budget) -> Result<Option<Rows>, Stop> {
    let chances: Vec<f64> = walk.chances().iter().map(f64::of).collect();
    let (mut inner_edges, mut meter) = (InnerEdges::of(walk, budget)?, Meter::new(0, budget));
    let (mut reachable, mut rows) = (Reachable::new(walk.start()), vec![]);
    while let Some(&from) = reachable.states.get(rows.len()) {
        let (mut passing, mut row) = (vec![(from, NonVanishing::ONE)], vec![]);
        if let Some(inner_edges) = &mut inner_edges {
            inner_edges.follow(&mut passing, &mut meter)?;
        }
        for (state, mass) in passing {
            row.extend(
                walk.edges(state, &chances).map(|(to, chance)| (reachable.number(to), mass.0 * chance)),
            );
        }
        if reachable.states.len() > MOST_STATES {
            return Ok(None);
        }
        budget.reserve(size_of_val(&row[..]))?;
        rows.push(row);
    }
    Ok(Some((reachable, rows)))
}
