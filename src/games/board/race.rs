//! A board with several players, as a race of their tokens.

use std::sync::Arc;

use foldhash::HashSet;

use super::{Board, Square};
use crate::solve::analysis::{Analysis, Precision};
use crate::solve::race::{Entrant, Method, Race};
use crate::solve::{ChainAnalysis, Model as _};

/// How many rolls `fewest_joint_positions` may try.
const ROLLS_TO_TRY: usize = 4_000_000;

/// No machine holds this many positions, so there is no need to find more.
const BEYOND_ANY_MEMORY: f64 = 1e13;

impl Board {
    /// `joint` is the analysis that lists the positions of all tokens together, with the same `precision`.
    pub fn race(self: &Arc<Self>, joint: ChainAnalysis, precision: Precision) -> Arc<dyn Analysis> {
        self.race_by(Method::Cheapest, joint, precision)
    }

    fn race_by(
        self: &Arc<Self>,
        method: Method,
        joint: ChainAnalysis,
        precision: Precision,
    ) -> Arc<dyn Analysis> {
        if !self.is_race() {
            return Arc::new(joint);
        }
        let entrants = self.seats_in_turn().map(|seat| Entrant { seat, start: self.starts[seat] as usize });
        let (board, entrants) = (self.clone(), entrants.collect());
        Arc::new(Race::new(
            move |budget| board.token_chain(board.origin(), budget),
            entrants,
            joint,
            precision,
            method,
        ))
    }

    /// Whether a second token can ever get a turn. If not, there are no more positions than squares.
    fn is_race(&self) -> bool {
        self.starts.len() > 1
            && self.start().1.is_none()
            && !self.results.iter().all(|result| self.rolls_again(*result))
    }

    pub(super) fn seats_in_turn(&self) -> impl Iterator<Item = usize> {
        (self.first..self.starts.len()).chain(0..self.first)
    }

    /// The squares short of `last` on which a turn can end, or `None` once too many `rolls` have been tried.
    fn after_turn(&self, from: &[Square], rolls: &mut usize) -> Option<Vec<Square>> {
        let mut seen: HashSet<Square> = from.iter().copied().collect();
        let (mut open, mut ends) = (from.to_vec(), HashSet::default());
        while let Some(square) = open.pop() {
            *rolls = Some(*rolls + self.results.len()).filter(|rolls| *rolls <= ROLLS_TO_TRY)?;
            for result in &self.results {
                match self.end(square, *result) {
                    to if to == self.last => {}
                    to if self.rolls_again(*result) => open.extend(seen.insert(to).then_some(to)),
                    to => _ = ends.insert(to),
                }
            }
        }
        Some(ends.into_iter().collect())
    }
}

impl Board {
    /// At any turn, the squares where each token can be come together in every way.
    pub(super) fn fewest_joint_positions(&self) -> f64 {
        if !self.is_race() {
            return 1.0;
        }
        let mut tokens: Vec<Vec<Square>> = self.seats_in_turn().map(|seat| vec![self.starts[seat]]).collect();
        let (mut most, mut rolls) = (1f64, 0);
        for _ in 0..self.last {
            // The turns of one round have different movers, so their positions differ too.
            let mut in_round = 0.0;
            for mover in 0..tokens.len() {
                in_round += tokens.iter().map(|squares| squares.len() as f64).product::<f64>();
                most = most.max(in_round);
                match self.after_turn(&tokens[mover], &mut rolls) {
                    Some(squares) if !squares.is_empty() && most < BEYOND_ANY_MEMORY => {
                        tokens[mover] = squares
                    }
                    _ => return most,
                }
            }
        }
        most
    }
}

#[cfg(test)]
mod tests;
