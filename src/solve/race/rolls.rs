//! The rolls of a race in which a turn may take several, from each token's turns and extra rolls together.

use std::collections::VecDeque;
use std::sync::Arc;

use super::amount::Amount;
use super::pile::{Held, Pile, pop_state, total};
use super::series::{Cut, Series, Split};
use super::track::Track;
use crate::budget::{Budget, Stop};

/// Where a token is after some turns, by the number of its extra rolls.
struct Token<A> {
    fewest: usize,
    layers: Vec<Held<A>>,
    unfinished: Split<A>,
}

/// One turn of a token, by its extra rolls so far.
struct Turn<A> {
    before: Split<A>,
    /// About to make a roll of this turn.
    rolling: Split<A>,
    finishing: Series<A>,
}

/// Gives, for 0 rolls, 1 roll and so on, the amounts that finish then and that can still finish afterwards.
pub(super) struct Rolls<A> {
    track: Arc<Track>,
    table: Vec<A>,
    /// Counts from `limit` on are not worked out. When they are needed, all is done again with twice the limit.
    cut: Cut,
    tokens: Vec<Token<A>>,
    piles: [Pile<A>; 2],
    /// How many turns have been taken.
    turns: usize,
    /// The next count to be given.
    count: usize,
    /// What is known so far of the counts from `count` on.
    ahead: VecDeque<[A; 2]>,
    /// About how many products of amounts have been made.
    pub products: u64,
}

impl<A: Amount> Rolls<A> {
    pub fn new(track: Arc<Track>, cut: Cut, budget: &Budget) -> Result<Self, Stop> {
        let (states, lost) = (track.graph.states(), track.graph.lost());
        let token = |start: &usize| {
            let (held, mut unfinished) = (vec![(*start, A::one())], Split::starting(0));
            unfinished.push(&held, lost);
            Token { fewest: 0, layers: vec![held], unfinished }
        };
        Ok(Self {
            table: track.amounts(),
            cut,
            tokens: track.starts.iter().map(token).collect(),
            piles: [Pile::new(states, budget)?, Pile::new(states, budget)?],
            turns: 0,
            count: 0,
            ahead: VecDeque::new(),
            products: 0,
            track,
        })
    }

    pub fn advance(&mut self, budget: &Budget) -> Result<[A; 2], Stop> {
        if self.count == self.cut.limit {
            let cut = Cut { limit: 2 * self.cut.limit, ..self.cut };
            *self = Self {
                count: self.count,
                products: self.products,
                ..Self::new(self.track.clone(), cut, budget)?
            };
        }
        while self.turns <= self.count && !self.tokens.is_empty() {
            self.round(budget)?;
        }
        self.count += 1;
        Ok(self.ahead.pop_front().unwrap_or_else(|| [A::zero(), A::zero()]))
    }

    /// Multiplies the series of the players by Horner's rule, so that each is used a fixed number of times.
    fn round(&mut self, budget: &Budget) -> Result<(), Stop> {
        let cut = Cut { limit: self.cut.limit - self.turns, ..self.cut };
        let turns = (0..self.tokens.len()).map(|token| self.turn(token, cut, budget));
        let turns = turns.collect::<Result<Vec<_>, _>>()?;
        let (mut earlier, mut remaining, mut finishing) =
            (Split::one(), Split::starting(0), Series::starting(0));
        for token in &self.track.order {
            let turn = &turns[*token];
            self.products += (earlier.live.len() * turn.rolling.live.len()) as u64;
            remaining = remaining.times(&turn.before, cut, budget)?;
            remaining.add(&earlier.times(&turn.rolling, cut, budget)?);
            earlier.delay();
            finishing = finishing.times(&turn.before.either(), cut, budget)?;
            finishing.add(&earlier.either().times(&turn.finishing, cut, budget)?);
            earlier = earlier.times(&self.tokens[*token].unfinished, cut, budget)?;
        }
        for (part, series) in [finishing, remaining.live].iter().enumerate() {
            for (rolls, amount) in series.terms() {
                let Some(index) = (self.turns + rolls).checked_sub(self.count) else { continue };
                self.ahead.resize(self.ahead.len().max(index + 1), [A::zero(), A::zero()]);
                self.ahead[index][part].add(amount);
            }
        }
        self.turns += self.track.players();
        if earlier.live.is_empty() {
            self.tokens.clear();
        }
        Ok(())
    }

    fn turn(&mut self, token: usize, cut: Cut, budget: &Budget) -> Result<Turn<A>, Stop> {
        let (graph, token, [again, passed]) = (&self.track.graph, &mut self.tokens[token], &mut self.piles);
        let (fewest, mut layers) = (token.fewest, std::mem::take(&mut token.layers).into_iter());
        let before = std::mem::replace(&mut token.unfinished, Split::starting(fewest));
        let mut turn = Turn { before, rolling: Split::starting(fewest), finishing: Series::starting(fewest) };
        for _ in fewest..cut.limit {
            budget.check()?;
            let mut held = layers.next().unwrap_or_default();
            held.iter().for_each(|(state, amount)| again.add(*state, amount));
            again.take(&mut held, budget)?;
            held.retain(|(_, amount)| !amount.is_below(cut.floor));
            if held.is_empty() && layers.len() == 0 {
                break;
            }
            turn.rolling.push(&held, graph.lost());
            for (step, (state, amount)) in held.iter().enumerate() {
                budget.check_at(step)?;
                self.products += graph.all(*state).len() as u64;
                again.send(amount, graph.extra(*state), &self.table);
                passed.send(amount, graph.ending(*state), &self.table);
            }
            passed.take(&mut held, budget)?;
            turn.finishing.push(pop_state(&mut held, graph.goal()));
            token.unfinished.push(&held, graph.lost());
            if token.layers.is_empty() && total(&held).is_zero() {
                token.fewest += 1;
            } else {
                token.layers.push(held);
            }
        }
        again.take(&mut vec![], budget)?;
        Ok(turn)
    }
}
