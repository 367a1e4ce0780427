//! One token's way over a board, as a Markov chain.

use std::ops::Range;

use dashu_ratio::RBig;

use super::{Board, Square};
use crate::budget::{Budget, Stop};
use crate::phase;
use crate::solve::chain::{Chain, Edge, Target, Transition, Transitions};

impl Board {
    /// State `s` is square `s`, with one edge for each of `results`, and end 1 is reaching `last`.
    /// No edge leads to the state of `last`, which only serves as a start: it ends play without a roll.
    pub fn token_chain(&self, start: Square, budget: &Budget) -> Result<Chain, Stop> {
        let count = (self.last as usize).saturating_mul(self.results.len()).saturating_add(1);
        let (mut first_edge, mut edges) = (vec![], vec![]);
        budget.reserve(count.saturating_mul(size_of::<Edge>()))?;
        if count >= Target::MOST {
            return Err(Stop::Memory(Target::MOST.saturating_mul(size_of::<Edge>())));
        }
        budget.grow(&mut edges, count)?;
        budget.grow(&mut first_edge, self.last as usize + 2)?;
        let mut transitions = Transitions::default();
        let faces = self.face_transitions(&mut transitions, budget)?;
        let (finish, squares_per_check) = (Target::to_end(1), 1 + (1 << 16) / faces.len() as Square);
        let open_road = self.open_road();
        for from in 0..self.last {
            if from % squares_per_check == 0 {
                budget.progress(phase::BUILDING, from.into(), Some(self.last.into()))?;
            }
            first_edge.push(edges.len() as u32);
            let edge = |to: Square, [onward, winning]: [u32; 2]| match to {
                _ if to == self.last => Edge { to: finish, transition: winning },
                _ => Edge { to: Target::to_state(to as usize), transition: onward },
            };
            let rolls = self.results.iter().zip(&faces);
            if open_road.contains(&from.into()) {
                let landed = |result: i64| (i64::from(from) + result) as Square;
                edges.extend(rolls.map(|(result, face)| edge(self.jumps.end(landed(*result)), *face)));
            } else {
                edges.extend(rolls.map(|(result, face)| edge(self.end(from, *result), *face)));
            }
        }
        first_edge.extend([count as u32 - 1, count as u32]);
        let transition = transitions.number(Transition { chance: RBig::ONE, rewards: [0, 0].into() });
        edges.push(Edge { to: finish, transition });
        Ok(Chain { start: start as usize, first_edge, edges, transitions: transitions.list, ends: 2 })
    }

    /// The squares from which every result simply moves a token by that much.
    fn open_road(&self) -> Range<i64> {
        match self.results[..] {
            [least, .., most] if !self.results.contains(&0) => {
                least.saturating_neg().max(1)..i64::from(self.last).saturating_sub(most)
            }
            _ => 0..0,
        }
    }

    /// The chance of the result at `face` among `results`.
    pub fn face_chance(&self, face: usize) -> RBig {
        let faces = self.die.faces();
        let [weight, total] = [faces.weight(face), faces.total()]
            .map(|number| number.to_natural().expect("the weights of dice are whole"));
        RBig::from_parts(weight.into(), total)
    }

    /// For each result, its transition when play goes on and when it wins.
    fn face_transitions(
        &self,
        transitions: &mut Transitions,
        budget: &Budget,
    ) -> Result<Vec<[u32; 2]>, Stop> {
        let mut faces = budget.filled([0; 2], self.results.len())?;
        for (face, result) in self.results.iter().enumerate() {
            budget.check_at(face)?;
            let chance = self.face_chance(face);
            faces[face] = [u32::from(!self.rolls_again(*result)), 1].map(|turns| {
                transitions.number(Transition { chance: chance.clone(), rewards: [1, turns].into() })
            });
        }
        Ok(faces)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::samples::boards;
    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn each_edge_leads_where_its_roll_ends(board in boards(30, 1)) {
            let chain = board.token_chain(0, &Budget::default()).unwrap();
            for from in 0..board.last {
                let edges = chain.edges_of(from as usize).iter();
                let found: Vec<Square> = edges.map(|edge| edge.to.state().map_or(board.last, |to| to as Square)).collect();
                prop_assert_eq!(found, Vec::from_iter(board.results.iter().map(|result| board.end(from, *result))));
            }
        }
    }
}
