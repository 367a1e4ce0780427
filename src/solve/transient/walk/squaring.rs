//! Takes a small walk very far, by repeated squaring of its matrix.

use dashu_base::BitTest;
use dashu_int::UBig;

use super::{RandomWalk, Reachable};
use crate::budget::Budget;
use crate::limits;
use crate::phase;
use crate::solve::semiring::Scalar;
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
    walk: &RandomWalk<impl Fn(usize, usize) -> usize>,
    steps: &UBig,
    budget: &Budget,
) -> Result<Option<SparseVector<f64>>, Error> {
    let mut reachable = Reachable::new(walk.start);
    while reachable.expand_next(walk, budget)? {
        if reachable.states.len() > MOST_STATES {
            return Ok(None);
        }
    }
    let (size, count) = (reachable.states.len(), steps.to_f64().value());
    // A sparse product takes about four times as long as a dense one.
    let is_quicker = ((size * size * steps.bit_len()) as f64) < 4.0 * count * walk.chances.len() as f64;
    if count < FEWEST_STEPS || (!is_quicker && count <= limits::SIZE as f64) {
        return Ok(None);
    }
    if count > MOST_STEPS {
        return Err(Limit::SquaredSteps.into());
    }
    let faces: Vec<f64> = walk.chances.iter().map(f64::of).collect();
    let row = |number| Ok(reachable.successors(walk, number).zip(faces.iter().copied()).collect());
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
