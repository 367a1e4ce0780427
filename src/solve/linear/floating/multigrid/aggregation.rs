//! Pairwise aggregation: a smaller chain, each of whose states stands for a few that play often moves between.

use std::ops::Range;

use super::matrix::Matrix;
use crate::budget::{Budget, Stop};
use crate::solve::chain::Chain;

/// A state is paired only with a neighbour that is coupled to it by this share of its strongest coupling.
const STRONG: f64 = 0.25;

const UNPAIRED: u32 = u32::MAX;

/// The rates of moving between states, and of leaving them all.
pub(super) struct Rates {
    pub moves: Matrix,
    pub leaks: Vec<f64>,
}

impl Rates {
    /// Of the `states` of one component, given the chance of each transition.
    pub fn of(chain: &Chain, states: &Range<usize>, chances: &[f64], budget: &Budget) -> Result<Self, Stop> {
        let mut leaks = budget.filled(0.0, states.len())?;
        let fill = |state: usize, entries: &mut Vec<(u32, f64)>| {
            for edge in chain.edges_of(states.start + state) {
                let chance = chances[edge.transition as usize];
                match edge.to.state().and_then(|to| to.checked_sub(states.start)) {
                    Some(to) => entries.push((to as u32, chance)),
                    None => leaks[state] += chance,
                }
            }
        };
        let edges = chain.first_edge[states.end] - chain.first_edge[states.start];
        Ok(Self { moves: Matrix::new(states.len(), edges as usize, fill, budget)?, leaks })
    }

    /// One over the rate of leaving each state. As in GTH elimination that is a sum, so no digits cancel.
    pub fn stays(&self, budget: &Budget) -> Result<Vec<f64>, Stop> {
        budget.reserve(size_of_val(&self.leaks[..]))?;
        let leaving =
            |(state, leak): (usize, &f64)| self.moves.row(state).fold(*leak, |sum, (_, rate)| sum + rate);
        Ok(self.leaks.iter().enumerate().map(leaving).map(f64::recip).collect())
    }

    /// The chain of pairs of pairs, and the number in it of each state.
    pub fn coarsened(&self, budget: &Budget) -> Result<(Self, Vec<u32>), Stop> {
        let (pairs, mut aggregate_of) = self.paired(budget)?;
        let (coarse, of_pair) = pairs.paired(budget)?;
        aggregate_of.iter_mut().for_each(|pair| *pair = of_pair[*pair as usize]);
        Ok((coarse, aggregate_of))
    }

    /// A state whose strong neighbours are all taken joins the strongest, so no state of a component stays alone.
    fn paired(&self, budget: &Budget) -> Result<(Self, Vec<u32>), Stop> {
        let (size, sources) = (self.leaks.len(), self.moves.transposed(budget)?);
        let (mut pair_of, mut pairs) = (budget.filled(UNPAIRED, size)?, 0);
        let mut couplings = budget.filled(0.0, size)?;
        for state in 0..size {
            budget.check_at(state)?;
            if pair_of[state] != UNPAIRED {
                continue;
            }
            let neighbours = self.moves.row(state).chain(sources.row(state));
            neighbours.clone().for_each(|(other, rate)| couplings[other] += rate);
            let [mut strongest, mut free] = [(state, 0.0); 2];
            for (other, _) in neighbours {
                // Rounding must not choose among equals, or the aggregates of a grid would be ragged.
                let coupling = std::mem::take(&mut couplings[other]);
                if coupling > strongest.1 * 1.001 {
                    strongest = (other, coupling);
                }
                if coupling > free.1 * 1.001 && pair_of[other] == UNPAIRED {
                    free = (other, coupling);
                }
            }
            if free.1 >= STRONG * strongest.1 {
                (pair_of[state], pair_of[free.0], pairs) = (pairs, pairs, pairs + 1);
            } else {
                pair_of[state] = pair_of[strongest.0];
            }
        }
        drop((sources, couplings));
        Ok((self.merged(&pair_of, pairs as usize, budget)?, pair_of))
    }

    /// The Galerkin product, which here only adds up rates.
    fn merged(&self, pair_of: &[u32], pairs: usize, budget: &Budget) -> Result<Self, Stop> {
        let mut leaks = budget.filled(0.0, pairs)?;
        // The members of each pair, as a linked list.
        let (mut first, mut next) =
            (budget.filled(UNPAIRED, pairs)?, budget.filled(UNPAIRED, pair_of.len())?);
        for (state, pair) in pair_of.iter().map(|pair| *pair as usize).enumerate() {
            leaks[pair] += self.leaks[state];
            next[state] = std::mem::replace(&mut first[pair], state as u32);
        }
        let fill = |pair: usize, entries: &mut Vec<(u32, f64)>| {
            let mut member = first[pair];
            while member != UNPAIRED {
                entries.extend(self.moves.row(member as usize).map(|(to, rate)| (pair_of[to], rate)));
                member = next[member as usize];
            }
        };
        Ok(Self { moves: Matrix::new(pairs, self.moves.count(), fill, budget)?, leaks })
    }
}
