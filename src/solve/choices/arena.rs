//! The positions of a game with the moves that may be played in them. More can be added at any time.

use std::ops::Range;

use super::{Aim, Choices, Measure, Move, Moves, Strategy};
use crate::budget::Budget;
use crate::solve::chain::{Chain, Edge, Target, Transition};
use crate::solve::explore::lister::Lister;
use crate::solve::explore::paths::Paths;
use crate::solve::{Halt, MOVER, Next, Roller};
use crate::value::Fault;

const NO_CHOOSER: u16 = u16::MAX;

/// A `Best` player's state has each legal move. Any other has one: what that player's strategy does there.
pub(super) struct Arena {
    pub lister: Lister,
    /// The moves of state `s` are `first_move[s]..first_move[s + 1]`, and their edges likewise.
    first_move: Vec<u32>,
    first_edge: Vec<u32>,
    choosers: Vec<u16>,
}

impl Arena {
    pub fn new(game: &dyn Choices, budget: &Budget) -> Result<Self, Fault> {
        let remember_ends = matches!(game.aim(), Aim::Mean { of: Measure::Score, .. });
        let lister = Lister::new(&game.start().0, game, remember_ends, budget)?;
        Ok(Self { lister, first_move: vec![0], first_edge: vec![0], choosers: vec![] })
    }

    pub fn states(&self) -> usize {
        self.choosers.len()
    }

    pub fn move_count(&self) -> usize {
        self.first_edge.len() - 1
    }

    #[inline]
    pub fn moves(&self, state: usize) -> Range<usize> {
        self.first_move[state] as usize..self.first_move[state + 1] as usize
    }

    /// The seat of the `Best` player who has a choice here.
    #[inline]
    pub fn chooser(&self, state: usize) -> Option<usize> {
        Some(self.choosers[state]).filter(|seat| *seat != NO_CHOOSER).map(usize::from)
    }

    #[inline]
    pub fn edges(&self, moves: Range<usize>) -> &[Edge] {
        &self.lister.edges[self.first_edge[moves.start] as usize..self.first_edge[moves.end] as usize]
    }

    #[inline]
    pub fn edges_of(&self, one: usize) -> &[Edge] {
        self.edges(one..one + 1)
    }

    pub fn transitions(&self) -> &[Transition] {
        &self.lister.paths.transitions.list
    }

    /// The state of `position`. Its moves are listed by the next `complete`.
    pub fn state_of(
        &mut self,
        game: &dyn Choices,
        position: &[i64],
        budget: &Budget,
    ) -> Result<usize, Fault> {
        let mut simple = position.to_vec();
        game.simplify(&mut simple);
        Ok(self.lister.positions.insert(&simple, budget)?)
    }

    /// The edges of a move that need not be played. Their states are listed by the next `complete`.
    pub fn try_move(
        &mut self,
        game: &dyn Choices,
        position: &[i64],
        chosen: Move,
        budget: &Budget,
    ) -> Result<Vec<Edge>, Fault> {
        let kept = self.lister.edges.len();
        self.lister.add_move(position, budget, |after, paths| make(game, after, chosen, paths))?;
        Ok(self.lister.edges.split_off(kept))
    }

    /// Lists the moves of every state that has none yet, and so of all that follow from them.
    pub fn complete(&mut self, game: &dyn Choices, budget: &Budget) -> Result<(), Fault> {
        self.complete_within(usize::MAX, game, budget).map(drop)
    }

    /// The same, but stops once there are so many `edges`. Says whether all the moves together have fewer.
    pub fn complete_within(
        &mut self,
        edges: usize,
        game: &dyn Choices,
        budget: &Budget,
    ) -> Result<bool, Fault> {
        self.list_moves(edges, game, budget).map_err(|fault| self.lister.if_outgrown(fault, game))?;
        Ok(self.lister.edges.len() < edges)
    }

    fn list_moves(&mut self, edges: usize, game: &dyn Choices, budget: &Budget) -> Result<(), Fault> {
        let (mut position, mut legal) = (game.start().0, Moves::new());
        while self.states() < self.lister.positions.len() && self.lister.edges.len() < edges {
            self.lister.positions.read(self.states(), &mut position);
            legal.clear();
            game.legal(&mut position, &mut legal)?;
            let seat = position[MOVER] as usize;
            let strategy = (legal.len() > 1).then(|| game.strategies()[seat]);
            match strategy {
                None | Some(Strategy::Best) => {
                    for chosen in &legal {
                        self.add(&position, budget, |after, paths| make(game, after, *chosen, paths))?;
                    }
                }
                Some(Strategy::Random) => {
                    self.add(&position, budget, |after, paths| {
                        make(game, after, legal[paths.pick(legal.len())?], paths)
                    })?;
                }
                Some(Strategy::Own) => {
                    let chosen = legal[game.own_choice(&mut position, &legal)?];
                    self.add(&position, budget, |after, paths| make(game, after, chosen, paths))?;
                }
            }
            budget.grow(&mut self.first_move, 1)?;
            self.first_move.push(self.move_count() as u32);
            self.choosers.push(if strategy == Some(Strategy::Best) { seat as u16 } else { NO_CHOOSER });
        }
        Ok(())
    }

    fn add(
        &mut self,
        position: &[i64],
        budget: &Budget,
        make: impl FnMut(&mut [i64], &mut Paths) -> Result<Next, Halt>,
    ) -> Result<(), Fault> {
        self.lister.add_move(position, budget, make)?;
        budget.grow(&mut self.first_edge, 1)?;
        self.first_edge.push(self.lister.edges.len() as u32);
        Ok(())
    }

    /// The chain in which each state makes the move that `played` gives it, as far as play gets from
    /// `roots`. These are its first states, if they are distinct; the list says which state each was.
    pub fn chain(&self, roots: &[u32], played: &[u32], budget: &Budget) -> Result<(Chain, Vec<u32>), Fault> {
        const UNSEEN: u32 = u32::MAX;
        let (mut numbers, mut former) = (budget.filled(UNSEEN, self.states())?, vec![]);
        let mut number = |state: usize, former: &mut Vec<u32>| {
            if numbers[state] == UNSEEN {
                numbers[state] = former.len() as u32;
                former.push(state as u32);
            }
            Target::to_state(numbers[state] as usize)
        };
        for root in roots {
            number(*root as usize, &mut former);
        }
        let (mut first_edge, mut edges) = (vec![0], vec![]);
        while let Some(&state) = former.get(first_edge.len() - 1) {
            budget.check_at(first_edge.len())?;
            let own = self.edges_of(played[state as usize] as usize);
            budget.grow(&mut edges, own.len())?;
            edges.extend(own.iter().map(|edge| Edge {
                to: edge.to.state().map_or(edge.to, |to| number(to, &mut former)),
                ..*edge
            }));
            first_edge.push(edges.len() as u32);
        }
        edges.shrink_to_fit();
        let (transitions, ends) = (self.transitions().to_vec(), self.lister.endings.len());
        Ok((Chain { start: 0, first_edge, edges, transitions, ends }, former))
    }
}

#[inline]
fn make(game: &dyn Choices, position: &mut [i64], chosen: Move, paths: &mut Paths) -> Result<Next, Halt> {
    let next = game.make(position, chosen, paths)?;
    game.simplify(position);
    Ok(next)
}
