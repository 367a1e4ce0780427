//! One strongly connected component of an arena: its values, the moves that they call for, and how long those last.

use super::Swept;
use crate::budget::Budget;
use crate::solve::choices::arena::Arena;
use crate::solve::choices::interests::{Interests, Side};
use crate::solve::choices::ties::tie_at;
use crate::value::Fault;

/// A move this close to the best may truly be the best.
const NEARLY: f64 = 1e-9;

/// Keeps the error below 1e-11.
const MOST_STEPS: f64 = 2000.0;

/// One component, copied out so that sweeping it stays in the cache. What lies outside is already a constant.
pub(super) struct Component<'a> {
    arena: &'a Arena,
    interests: &'a Interests,
    budget: &'a Budget,
    pub width: usize,
    chances: Vec<f64>,
    /// For each end, one worth for each stake.
    pub end_values: Vec<f64>,
    /// Each state's place among the members of its component.
    places: Vec<u32>,
    pub states: Vec<State>,
    moves: Vec<Choice>,
    /// For each move, one for each stake.
    constants: Vec<f64>,
    pub edges: Vec<(u32, f64)>,
    pub values: Vec<f64>,
    /// The values before the latest sweep.
    pub before: Vec<f64>,
    pub worths: Vec<f64>,
    /// Whether a move has changed since this was cleared.
    pub switched: bool,
}

#[derive(Clone, Copy)]
pub(super) struct State {
    pub first_move: u32,
    pub end_move: u32,
    pub chosen: u32,
    stake: u16,
    /// -1 for a side that minimises.
    pub sign: f32,
}

#[derive(Clone, Copy)]
struct Choice {
    first_edge: u32,
    end_edge: u32,
    /// One, plus the steps that follow outside the component.
    steps: f32,
    nearly_best: bool,
}

impl<'a> Component<'a> {
    pub fn new(arena: &'a Arena, interests: &'a Interests, budget: &'a Budget) -> Result<Self, Fault> {
        let chances =
            arena.transitions().iter().map(|transition| transition.chance.to_f64().value()).collect();
        let worths = |end: usize| interests.stakes.iter().map(move |stake| stake.ends[end].to_f64().value());
        let end_values = (0..arena.lister.endings.len()).flat_map(worths).collect();
        let (states, moves, constants, edges, values, before, worths) = Default::default();
        let (width, places) = (interests.stakes.len(), budget.filled(0, arena.states())?);
        Ok(Self {
            arena,
            interests,
            budget,
            width,
            chances,
            end_values,
            places,
            states,
            moves,
            constants,
            edges,
            values,
            before,
            worths,
            switched: false,
        })
    }

    pub fn gather(&mut self, members: &[u32], swept: &Swept) -> Result<(), Fault> {
        let (arena, width) = (self.arena, self.width);
        (0..).zip(members).for_each(|(place, state)| self.places[*state as usize] = place);
        self.states.clear();
        self.moves.clear();
        self.constants.clear();
        self.edges.clear();
        self.values.clear();
        for (place, state) in members.iter().map(|state| *state as usize).enumerate() {
            self.budget.check_at(place)?;
            let first_move = self.moves.len() as u32;
            for one in arena.moves(state) {
                let (first_edge, at, mut steps) = (self.edges.len() as u32, self.constants.len(), 1.0);
                self.constants.resize(at + width, 0.0);
                for edge in arena.edges_of(one) {
                    let chance = self.chances[edge.transition as usize];
                    if let Some(counter) = self.interests.stakes[0].counted {
                        self.constants[at] +=
                            chance * f64::from(arena.transitions()[edge.transition as usize].reward(counter));
                    }
                    let outside = match (edge.to.state(), edge.to.end()) {
                        (Some(to), _) if members.get(self.places[to] as usize) == Some(&(to as u32)) => {
                            self.budget.grow(&mut self.edges, 1)?;
                            self.edges.push((self.places[to], chance));
                            continue;
                        }
                        (Some(to), _) => {
                            steps += chance * f64::from(swept.steps[to]);
                            &swept.values[to * width..]
                        }
                        (None, end) => &self.end_values[end.unwrap_or_default() * width..],
                    };
                    self.constants[at..]
                        .iter_mut()
                        .zip(outside)
                        .for_each(|(sum, value)| *sum += chance * value);
                }
                self.moves.push(Choice {
                    first_edge,
                    end_edge: self.edges.len() as u32,
                    steps: steps as f32,
                    nearly_best: true,
                });
            }
            let Side { stake, maximises } =
                self.interests.side(arena, state).unwrap_or(Side { stake: 0, maximises: true });
            let (end_move, sign) = (self.moves.len() as u32, if maximises { 1.0 } else { -1.0 });
            self.states.push(State { first_move, end_move, chosen: first_move, stake: stake as u16, sign });
            // A game that is cut off counts as endless.
            self.values.extend_from_slice(&self.end_values[..width]);
        }
        Ok(())
    }

    #[inline]
    fn inner_edges(&self, one: u32) -> &[(u32, f64)] {
        let Choice { first_edge, end_edge, .. } = self.moves[one as usize];
        &self.edges[first_edge as usize..end_edge as usize]
    }

    #[inline]
    pub fn worth(&self, one: u32, stake: usize, width: usize) -> f64 {
        let constant = self.constants[one as usize * width + stake];
        self.inner_edges(one)
            .iter()
            .fold(constant, |sum, (to, chance)| sum + chance * self.values[*to as usize * width + stake])
    }

    /// Puts the worth of each move of `state` to its mover into `worths`, more being better, and gives the most.
    #[inline]
    pub fn weigh(&mut self, state: State) -> f64 {
        self.worths.clear();
        let mut best = f64::NEG_INFINITY;
        for one in state.first_move..state.end_move {
            let worth = f64::from(state.sign) * self.worth(one, state.stake.into(), self.width);
            best = if worth > best { worth } else { best };
            self.worths.push(worth);
        }
        best
    }

    pub fn first_at_least(&self, state: State, least: f64) -> u32 {
        state.first_move + self.worths.iter().position(|worth| *worth >= least).unwrap_or(0) as u32
    }

    /// Writes the values and the moves back, and marks the moves that are nearly best.
    pub fn decide(&mut self, members: &[u32], swept: &mut Swept) {
        for (place, member) in members.iter().map(|member| *member as usize).enumerate() {
            let state = self.states[place];
            let (mut played, mut strictly_best) = (state.chosen, state.chosen);
            if state.end_move - state.first_move > 1 {
                let best = self.weigh(state);
                let size = best.abs().max(1.0);
                if self.width == 1 {
                    (played, strictly_best) =
                        (self.first_at_least(state, best - tie_at(best)), self.first_at_least(state, best));
                }
                swept.conceded =
                    swept.conceded.max((best - self.worths[(played - state.first_move) as usize]) / size);
                for (one, worth) in self.moves[state.first_move as usize..].iter_mut().zip(&self.worths) {
                    one.nearly_best = *worth >= best - NEARLY * size;
                }
            }
            let global = |one: u32| self.arena.moves(member).start as u32 + one - state.first_move;
            (swept.played[member], swept.strictly_best[member]) = (global(played), global(strictly_best));
            swept.values[member * self.width..][..self.width]
                .copy_from_slice(&self.values[place * self.width..][..self.width]);
        }
    }

    /// Says whether the nearly best moves surely end the game soon. Once no estimate of the steps left
    /// would grow by half a step, twice the estimates bound the truth.
    pub fn bound_steps(&mut self, members: &[u32], swept: &mut Swept) -> Result<bool, Fault> {
        self.values.fill(0.0);
        loop {
            let (mut growth, mut most) = (0.0f64, 0.0f64);
            for (place, state) in self.states.iter().enumerate() {
                self.budget.check_at(place)?;
                let steps = |one: u32| {
                    let outside = f64::from(self.moves[one as usize].steps);
                    self.inner_edges(one)
                        .iter()
                        .fold(outside, |sum, (to, chance)| sum + chance * self.values[*to as usize])
                };
                let nearly_best =
                    (state.first_move..state.end_move).filter(|one| self.moves[*one as usize].nearly_best);
                let longest = nearly_best.map(steps).fold(0.0, f64::max);
                (growth, most) = (growth.max(longest - self.values[place]), most.max(longest));
                self.values[place] = longest;
            }
            if most > MOST_STEPS {
                return Ok(false);
            }
            if growth < 0.49 || self.edges.is_empty() {
                members
                    .iter()
                    .zip(&self.values)
                    .for_each(|(state, steps)| swept.steps[*state as usize] = *steps as f32);
                return Ok(true);
            }
        }
    }
}
