//! Counts the different hands that can be taken from items of which some are alike.

use crate::budget::{Budget, Stop};
use crate::limits;

/// How many hands have this `size`, given the `copies` of each item; or any number above the limit on lists.
/// The size is at most half of all the copies. The answer is a coefficient of the product of 1 + x + … + x^copies.
pub(crate) fn count_hands(
    copies: impl Iterator<Item = usize>,
    size: usize,
    budget: &Budget,
) -> Result<usize, Stop> {
    let mut counts = vec![1u64];
    for copies in copies {
        let more = (size + 1 - counts.len()).min(copies);
        budget.reserve(more * size_of::<u64>())?;
        counts.resize(counts.len() + more, 0);
        (1..counts.len()).for_each(|at| counts[at] += counts[at - 1]);
        (copies + 1..counts.len()).rev().for_each(|at| counts[at] -= counts[at - copies - 1]);
        // The counts only grow with further items, and with the size up to the middle.
        if counts.iter().any(|count| *count > limits::SIZE as u64) {
            return Ok(usize::MAX);
        }
    }
    Ok(counts[size] as usize)
}
