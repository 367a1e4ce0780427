//! What each move is worth to the player who has the choice: in one position, or in all.

use std::cmp::Ordering;

use dashu_ratio::RBig;

use super::attract::Backwards;
use super::interests::Stake;
use super::solution::Solution;
use super::ties::tie_at;
use super::worth::{Amount, Worths};
use super::{Aim, Choices, Move, Moves, Strategist, Strategy};
use crate::budget::Budget;
use crate::solve::MOVER;
use crate::solve::chain::Edge;
use crate::solve::floating::finite;
use crate::solve::model::Precision;
use crate::value::{Fault, Number};

pub(crate) struct Verdict {
    /// `None` for a random pick among the legal moves.
    pub chosen: Option<Move>,
    /// The chance of winning after it, or the mean that is aimed at.
    pub worth: Number,
}

impl Strategist {
    /// The legal moves in `position`: first the one that `Best` plays, and then the rest by their result.
    pub fn advice(
        &self,
        game: &dyn Choices,
        position: &[i64],
        budget: &Budget,
    ) -> Result<Vec<Verdict>, Fault> {
        let (mut position, mut legal) = (position.to_vec(), Moves::new());
        game.legal(&mut position, &mut legal)?;
        let seat = position[MOVER] as usize;
        self.with_solution(game, budget, |solution| {
            let tried = legal.iter().map(|one| solution.arena.try_move(game, &position, *one, budget));
            let tried: Vec<Vec<Edge>> = tried.collect::<Result<_, _>>()?;
            let mut best = None;
            if game.strategies()[seat] == Strategy::Best {
                let root = solution.solve_from(game, &position, budget)?;
                best = Some(solution.played[root] as usize - solution.arena.moves(root).start);
            }
            if legal.len() == 1 && choices_of(solution, game, None, budget)?.is_empty() {
                return Err(no_choices());
            }
            solution.solve(game, budget)?;
            let moves: Vec<&[Edge]> = tried.iter().map(Vec::as_slice).collect();
            let valuer = Valuer { solution, game, seat, precision: self.precision, budget };
            let (results, worths) = (valuer.results(&moves)?, valuer.worths(&moves)?);
            let mut order = ranking(&results, !matches!(game.aim(), Aim::Mean { maximise: false, .. }));
            order.sort_by_key(|index| Some(*index) != best);
            Ok(order
                .into_iter()
                .map(|index| Verdict { chosen: Some(legal[index]), worth: worths[index].clone() })
                .collect())
        })
    }

    /// Every position that any moves lead to in which `seat` has a choice, with what their strategy plays there.
    pub fn policy(
        &self,
        game: &dyn Choices,
        seat: usize,
        budget: &Budget,
    ) -> Result<Vec<(Vec<i64>, Verdict)>, Fault> {
        self.with_solution(game, budget, |solution| {
            let choices = choices_of(solution, game, Some(seat), budget)?;
            if choices.is_empty() {
                return if game.only_move().is_some() { Err(no_choices()) } else { Ok(vec![]) };
            }
            solution.solve_from(game, &game.start().0, budget)?;

            let arena = &solution.arena;
            let moves: Vec<&[Edge]> = choices
                .iter()
                .map(|state| arena.edges_of(solution.played[*state as usize] as usize))
                .collect();
            let worths = Valuer { solution, game, seat, precision: self.precision, budget }.worths(&moves)?;
            let (mut position, mut rows) = (game.start().0, vec![]);
            for (state, worth) in choices.into_iter().map(|state| state as usize).zip(worths) {
                budget.check_at(rows.len())?;
                arena.lister.positions.read(state, &mut position);
                let mut legal = Moves::new();
                game.legal(&mut position, &mut legal)?;
                let index = match game.strategies()[seat] {
                    Strategy::Best => Some(solution.played[state] as usize - arena.moves(state).start),
                    Strategy::Own => Some(game.own_choice(&mut position, &legal)?),
                    Strategy::Random => None,
                };
                budget.grow(&mut rows, 1)?;
                rows.push((
                    position[..arena.lister.positions.width()].to_vec(),
                    Verdict { chosen: index.map(|index| legal[index]), worth },
                ));
            }
            rows.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
            Ok(rows)
        })
    }
}

/// The states that any moves lead to from the start, and in which `seat` has a choice. Without a
/// seat, the first in which anyone has.
fn choices_of(
    solution: &mut Solution,
    game: &dyn Choices,
    seat: Option<usize>,
    budget: &Budget,
) -> Result<Vec<u32>, Fault> {
    let (arena, (mut position, over)) = (&mut solution.arena, game.start());
    if over.is_some() {
        return Ok(vec![]);
    }
    let root = arena.state_of(game, &position, budget)?;
    let (mut pending, mut seen, mut choices) = (vec![root], vec![false; root + 1], vec![]);
    seen[root] = true;
    while let Some(state) = pending.pop() {
        budget.check_at(state)?;
        arena.complete(game, budget)?;
        arena.lister.positions.read(state, &mut position);
        let mut legal = Moves::new();
        game.legal(&mut position, &mut legal)?;
        if legal.len() > 1 && seat.is_none_or(|seat| position[MOVER] as usize == seat) {
            choices.push(state as u32);
            if seat.is_none() {
                break;
            }
        }
        let mut edges = arena.edges(arena.moves(state)).to_vec();
        if arena.moves(state).len() < legal.len() {
            for one in legal {
                edges.extend(arena.try_move(game, &position, one, budget)?);
            }
        }
        seen.resize(arena.lister.positions.len(), false);
        pending.extend(
            edges
                .iter()
                .filter_map(|edge| edge.to.state())
                .filter(|to| !std::mem::replace(&mut seen[*to], true)),
        );
    }
    Ok(choices)
}

/// Values moves for one seat, everyone then following their strategy.
struct Valuer<'a> {
    solution: &'a Solution,
    game: &'a dyn Choices,
    seat: usize,
    precision: Precision,
    budget: &'a Budget,
}

impl Valuer<'_> {
    /// What is reported: the chance of winning, or the mean.
    fn worths(&self, moves: &[&[Edge]]) -> Result<Vec<Number>, Fault> {
        if self.game.aim() != Aim::Win {
            return self.results(moves);
        }
        let arena = &self.solution.arena;
        let wins = Stake::wins(self.seat, &arena.lister.endings);
        // Where play surely ends and nobody draws, the result is the chance of winning.
        let same = wins.ends[1..] == Stake::of_aim(self.game, arena, self.seat)?.ends[1..];
        self.value(moves, &wins, same)
    }

    /// What is played for. A mean is infinite where play may not end.
    fn results(&self, moves: &[&[Edge]]) -> Result<Vec<Number>, Fault> {
        let Solution { arena, played, .. } = self.solution;
        let mut results = self.value(moves, &Stake::of_aim(self.game, arena, self.seat)?, true)?;
        if self.game.aim() != Aim::Win && self.solution.proven_values(self.seat).is_none() {
            let endless = Backwards::new(arena, self.budget)?.may_be_endless(played)?;
            for (result, edges) in results.iter_mut().zip(moves) {
                if edges.iter().any(|edge| edge.to.state().is_some_and(|to| endless[to])) {
                    *result = Number::INFINITY;
                }
            }
        }
        Ok(results)
    }

    /// With `is_result`, the values of best play are those of `stake`.
    fn value(&self, moves: &[&[Edge]], stake: &Stake, is_result: bool) -> Result<Vec<Number>, Fault> {
        fn of_moves<A: Amount>(
            worths: &Worths<A>,
            moves: &[&[Edge]],
            budget: &Budget,
        ) -> Result<Vec<Number>, Fault> {
            moves
                .iter()
                .map(|edges| {
                    budget.check().map_err(Fault::from).and_then(|()| worths.of_move(edges).per(&worths.unit))
                })
                .collect()
        }
        let (Solution { arena, played, .. }, budget) = (self.solution, self.budget);
        let roots: Vec<u32> =
            moves.iter().copied().flatten().filter_map(|edge| edge.to.state()).map(|to| to as u32).collect();
        if self.precision == Precision::Exact || stake.needs_fractions() {
            let exact =
                of_moves(&Worths::<RBig>::solve(arena, played, &roots, stake, budget)?, moves, budget)?;
            return match self.precision == Precision::Exact && !stake.is_approximate {
                true => Ok(exact),
                false => exact.iter().map(|worth| finite(worth.to_f64())).collect(),
            };
        }
        let worths = match self.solution.proven_values(self.seat).filter(|_| is_result) {
            Some(value) => {
                let mut values = budget.filled(0.0, arena.states())?;
                roots.iter().for_each(|state| values[*state as usize] = value(*state as usize));
                Worths::known(arena, values, 1.0, stake)
            }
            None => Worths::<f64>::solve(arena, played, &roots, stake, budget)?,
        };
        of_moves(&worths, moves, budget)
    }
}

/// The indices of `results` from the best to the worst; tied ones as they are written, and endless ones last.
fn ranking(results: &[Number], maximise: bool) -> Vec<usize> {
    let by_result = |a: &Number, b: &Number| if maximise { b.total_cmp(a) } else { a.total_cmp(b) };
    let mut order: Vec<usize> = (0..results.len()).collect();
    order.sort_by(|a, b| {
        results[*a]
            .is_infinite()
            .cmp(&results[*b].is_infinite())
            .then_with(|| by_result(&results[*a], &results[*b]))
    });
    let ties = |a: &usize, b: &usize| match (&results[*a], &results[*b]) {
        (Number::Approximate(a), Number::Approximate(b)) if a.is_finite() && b.is_finite() => {
            (a - b).abs() <= tie_at(*a)
        }
        (a, b) => a.total_cmp(b) == Ordering::Equal,
    };
    order.chunk_by_mut(ties).for_each(<[usize]>::sort_unstable);
    order
}

pub(crate) fn no_choices() -> Fault {
    Fault::bad_value(
        "nobody ever has a choice in this game",
        "a choice needs more than one legal move; Super Six has them under `rules: \"boxed\"`",
    )
}
