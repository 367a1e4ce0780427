//! What each move is worth to the player who has the choice: in one position, or in all.

use std::cmp::Ordering;
use std::collections::VecDeque;

use dashu_ratio::RBig;
use foldhash::HashSet;

use super::arena::Arena;
use super::attract::Backwards;
use super::improve::Hitch;
use super::interests::Stake;
use super::solution::Solution;
use super::ties::tie_at;
use super::worth::{Amount, Worths};
use super::{Aim, Choices, Move, Moves, Strategist, Strategy};
use crate::budget::Budget;
use crate::solve::MOVER;
use crate::solve::analysis::Precision;
use crate::solve::chain::Edge;
use crate::solve::linear::floating::finite;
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
        let (seat, strategy) = (position[MOVER] as usize, game.strategies()[position[MOVER] as usize]);
        Fault::if_only_checking(budget)?;
        if legal.len() == 1 && has_no_choices(game, budget)? {
            return Err(no_choices());
        }
        // A strategy of the mover's own need not say what to play here, since every move is tried.
        let has_move = strategy != Strategy::Own || game.own_choice(&mut position, &legal).is_ok();
        let try_all = |arena: &mut Arena| -> Result<Vec<Vec<Edge>>, Fault> {
            legal.iter().map(|one| arena.try_move(game, &position, *one, budget)).collect()
        };
        self.with_extended_solution(
            game,
            has_move.then_some(&position),
            budget,
            try_all,
            |solution, tried| {
                let mut best = None;
                if strategy == Strategy::Best {
                    solution.state_with_best_play(game, &position)?;
                    best = Some(solution.choice_in(game, &position));
                }
                let moves: Vec<&[Edge]> = tried.iter().map(Vec::as_slice).collect();
                let valuer = Valuer { solution, game, seat, precision: self.precision, budget };
                let (results, worths) = (valuer.results(&moves)?, valuer.worths(&moves)?);
                let mut order = ranking(&results, !matches!(game.aim(), Aim::Mean { maximise: false, .. }));
                order.sort_by_key(|index| Some(*index) != best);
                Ok(order
                    .into_iter()
                    .map(|index| Verdict { chosen: Some(legal[index]), worth: worths[index].clone() })
                    .collect())
            },
        )
    }

    /// Every position that any moves lead to in which `seat` has a choice, with what their strategy plays there.
    pub fn policy(
        &self,
        game: &dyn Choices,
        seat: usize,
        budget: &Budget,
    ) -> Result<Vec<(Vec<i64>, Verdict)>, Fault> {
        Fault::if_only_checking(budget)?;
        let has_choice =
            |position: &[i64], legal: &[Move]| legal.len() > 1 && position[MOVER] as usize == seat;
        if game.only_move().is_some() {
            return Err(no_choices());
        }
        if !search(&mut Arena::new(game, budget)?, game, budget, |_, position, legal| {
            has_choice(position, legal)
        })? {
            return Ok(vec![]);
        }
        let list_choices = |arena: &mut Arena| {
            let mut choices = vec![];
            arena.complete(game, budget)?;
            search(arena, game, budget, |state, position, legal| {
                choices.extend(has_choice(position, legal).then_some(state as u32));
                false
            })?;
            Ok(choices)
        };
        let start = game.start().0;
        self.with_extended_solution(game, Some(&start), budget, list_choices, |solution, choices| {
            solution.state_with_best_play(game, &start)?;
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
            rows.sort_unstable_by(|(a, _), (b, _)| game.order(a, b));
            Ok(rows)
        })
    }
}

fn has_no_choices(game: &dyn Choices, budget: &Budget) -> Result<bool, Fault> {
    let mut forced = HashSet::default();
    let is_choice = |_, _: &[i64], legal: &[Move]| {
        forced.insert(legal[0]);
        legal.len() > 1
    };
    Ok(game.only_move().is_some()
        || !search(&mut Arena::new(game, budget)?, game, budget, is_choice)?
            && game.is_all_of_the_game(&forced))
}

/// Shows `is_wanted` each state that any moves lead to from the start, with its position and its legal moves.
/// Stops at the first that it wants, and says whether there was one.
fn search(
    arena: &mut Arena,
    game: &dyn Choices,
    budget: &Budget,
    mut is_wanted: impl FnMut(usize, &[i64], &[Move]) -> bool,
) -> Result<bool, Fault> {
    let (mut position, None) = game.start() else { return Ok(false) };
    let root = arena.state_of(game, &position, budget)?;
    let (mut pending, mut seen) = (VecDeque::from([root]), vec![false; root + 1]);
    seen[root] = true;
    while let Some(state) = pending.pop_front() {
        budget.check_at(state)?;
        arena.lister.positions.read(state, &mut position);
        let mut legal = Moves::new();
        game.legal(&mut position, &mut legal)?;
        if is_wanted(state, &position, &legal) {
            return Ok(true);
        }
        let mut edges = vec![];
        if state < arena.states() && arena.moves(state).len() == legal.len() {
            edges.extend_from_slice(arena.edges(arena.moves(state)));
        } else {
            for one in legal {
                let tried = arena.try_move(game, &position, one, budget);
                edges.extend(tried.map_err(|fault| arena.lister.if_outgrown(fault, game))?);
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
    Ok(false)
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

    /// What is played for. A mean is infinite where play may not end. `Best` rules out a move after which no
    /// strategy surely ends, so that counts as the worst there is.
    fn results(&self, moves: &[&[Edge]]) -> Result<Vec<Number>, Fault> {
        let Solution { arena, played, .. } = self.solution;
        let mut results = self.value(moves, &Stake::of_aim(self.game, arena, self.seat)?, true)?;
        if self.game.aim() != Aim::Win && self.solution.proven_values(self.seat).is_none() {
            let endless = Backwards::new(arena, self.budget)?.may_be_endless(played)?;
            let maximises = matches!(self.game.aim(), Aim::Mean { maximise: true, .. });
            for (result, edges) in results.iter_mut().zip(moves) {
                let after = || edges.iter().filter_map(|edge| edge.to.state());
                if maximises && after().any(|to| self.solution.hitch(to) == Some(Hitch::NeverSurelyEnds)) {
                    *result = Number::Approximate(f64::NEG_INFINITY);
                } else if after().any(|to| endless[to]) {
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
                false => exact.iter().map(|worth| Ok(finite(worth.to_f64())?)).collect(),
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
        "add a `move` that is legal in the same position as another",
    )
}
