//! Solves the rows of a layer, one strongly connected component at a time.

use super::bounded::{Bounded, Entry};
use super::component::Component;
use super::rows::{BoundSpace, Rows};
use crate::budget::Budget;
use crate::solve::chain::components::{self, Successor};
use crate::solve::{Error, Imprecision};

/// Solves the `entries` of the states of the `layer`, which have these `rows`. States are swept by falling potential,
/// which is mostly from the end of play back. `progress` hears how many are solved.
pub(super) fn solve(
    rows: &Rows,
    (layer, potentials): (&[u32], Vec<i32>),
    entries: &mut [Entry],
    allows_cycles: bool,
    budget: &Budget,
    progress: &(dyn Fn(usize) -> Result<(), Error> + Sync),
) -> Result<(), Error> {
    let mut found = components::find(rows.len(), 0..rows.len(), |row| rows.operands(row), budget)?;
    found.sort_each_by_key(|row| (!potentials[row as usize], row));
    drop(potentials);
    // For a state of the component in hand, its place there.
    let mut places = std::mem::take(&mut found.component_of);
    let (mut space, mut done) = (BoundSpace::default(), 0);
    for members in found.iter() {
        let (first, solved) = (members[0] as usize, |row: usize| entries[layer[row] as usize].bounded());
        if members.len() == 1 && rows.operands(first).iter().all(|it| it.successor() != Some(first)) {
            entries[layer[first] as usize] = Entry::solved(rows.bounded(first, solved, &mut space))?;
        } else if allows_cycles {
            (0..).zip(members).for_each(|(place, row)| places[*row as usize] = place);
            let outside = |row: usize| match places[row] as usize {
                place if members.get(place) == Some(&(row as u32)) => Err(place),
                _ => Ok(solved(row)),
            };
            let (values, errors) = Component::solve(rows, members, outside, budget, &|| progress(done))?;
            for (row, (value, error)) in members.iter().zip(values.into_iter().zip(errors)) {
                entries[layer[*row as usize] as usize] = Entry::solved(Bounded { value, error })?;
            }
        } else {
            return Err(Imprecision::Unverified.into());
        }
        if done >> 12 != (done + members.len()) >> 12 {
            progress(done + members.len())?;
        }
        done += members.len();
    }
    Ok(())
}
