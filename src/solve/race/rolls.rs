//! The first-passage time of a race in rolls, where a turn may take several, from the tokens' generating functions.

use std::collections::VecDeque;
use std::sync::Arc;

use dashu_ratio::RBig;

use super::round::RollWeight;
use super::series::{Series, Truncation, UnfinishedSeries};
use super::track::{Track, take_goal};
use crate::budget::{Budget, Stop};
use crate::number::Number;
use crate::solve::Error;
use crate::solve::meter::Meter;
use crate::solve::transient::{FirstPassage, SparseAccumulator, SparseVector, StepChances, step, total};

/// Where a token is after some turns, by the number of its extra rolls.
struct LayeredToken<A> {
    fewest: usize,
    layers: Vec<SparseVector<A>>,
    unfinished: UnfinishedSeries<A>,
}

/// One turn of a token, by its extra rolls so far.
struct TurnSeries<A> {
    before: UnfinishedSeries<A>,
    /// About to make a roll of this turn.
    rolling: UnfinishedSeries<A>,
    finishing: Series<A>,
}

/// Gives, for 0 rolls, 1 roll and so on, the weights that finish then and that can still finish afterwards.
pub(super) struct RollsPassage<A> {
    track: Arc<Track>,
    table: Vec<A>,
    /// Counts from `limit` on are not worked out. When they are needed, all is done again with twice the limit.
    truncation: Truncation,
    tokens: Vec<LayeredToken<A>>,
    /// What goes on in the same turn, and what has ended it.
    accumulators: [SparseAccumulator<A>; 2],
    /// How many turns have been taken.
    turns: usize,
    /// The next count to be given.
    count: usize,
    /// What is known so far of the counts from `count` on.
    ahead: VecDeque<[A; 2]>,
    /// About how many products of weights have been made.
    products: u64,
}

impl<A: RollWeight> RollsPassage<A> {
    pub fn new(track: Arc<Track>, truncation: Truncation, budget: &Budget) -> Result<Self, Stop> {
        let (states, lost) = (track.graph.states(), track.graph.lost());
        let token = |start: &usize| {
            let (held, mut unfinished) = (vec![(*start, A::ONE)], UnfinishedSeries::starting(0));
            unfinished.push(&held, lost);
            LayeredToken { fewest: 0, layers: vec![held], unfinished }
        };
        Ok(Self {
            table: track.weights(),
            truncation,
            tokens: track.starts.iter().map(token).collect(),
            accumulators: [SparseAccumulator::new(states, budget)?, SparseAccumulator::new(states, budget)?],
            turns: 0,
            count: 0,
            ahead: VecDeque::new(),
            products: 0,
            track,
        })
    }

    pub fn advance(&mut self, budget: &Budget) -> Result<[A; 2], Stop> {
        if self.count == self.truncation.limit {
            let truncation = Truncation { limit: 2 * self.truncation.limit, ..self.truncation };
            *self = Self {
                count: self.count,
                products: self.products,
                ..Self::new(self.track.clone(), truncation, budget)?
            };
        }
        while self.turns <= self.count && !self.tokens.is_empty() {
            self.round(budget)?;
        }
        self.count += 1;
        Ok(self.ahead.pop_front().unwrap_or(const { [A::ZERO, A::ZERO] }))
    }

    /// Multiplies the series of the players by Horner's rule, so that each is used a fixed number of times.
    fn round(&mut self, budget: &Budget) -> Result<(), Stop> {
        let truncation = Truncation { limit: self.truncation.limit - self.turns, ..self.truncation };
        let turns = (0..self.tokens.len()).map(|token| self.turn(token, truncation, budget));
        let turns = turns.collect::<Result<Vec<_>, _>>()?;
        let (mut earlier, mut remaining, mut finishing) =
            (UnfinishedSeries::one(), UnfinishedSeries::starting(0), Series::starting(0));
        for token in &self.track.order {
            let turn = &turns[*token];
            self.products += (earlier.live.len() * turn.rolling.live.len()) as u64;
            remaining = remaining.times(&turn.before, truncation, budget)?;
            remaining.add(&earlier.times(&turn.rolling, truncation, budget)?);
            earlier.delay();
            finishing = finishing.times(&turn.before.either(), truncation, budget)?;
            finishing.add(&earlier.either().times(&turn.finishing, truncation, budget)?);
            earlier = earlier.times(&self.tokens[*token].unfinished, truncation, budget)?;
        }
        for (part, series) in [finishing, remaining.live].iter().enumerate() {
            for (rolls, weight) in series.terms() {
                let Some(index) = (self.turns + rolls).checked_sub(self.count) else { continue };
                self.ahead.resize(self.ahead.len().max(index + 1), [A::ZERO, A::ZERO]);
                self.ahead[index][part].add(weight);
            }
        }
        self.turns += self.track.players();
        if earlier.live.is_empty() {
            self.tokens.clear();
        }
        Ok(())
    }

    fn turn(&mut self, token: usize, truncation: Truncation, budget: &Budget) -> Result<TurnSeries<A>, Stop> {
        let (graph, token, by_turns) = (&self.track.graph, &mut self.tokens[token], &mut self.accumulators);
        let mut meter = Meter::new(0, budget);
        let (fewest, mut layers) = (token.fewest, std::mem::take(&mut token.layers).into_iter());
        let before = std::mem::replace(&mut token.unfinished, UnfinishedSeries::starting(fewest));
        let mut turn = TurnSeries {
            before,
            rolling: UnfinishedSeries::starting(fewest),
            finishing: Series::starting(fewest),
        };
        for _ in fewest..truncation.limit {
            budget.check()?;
            let mut held = layers.next().unwrap_or_default();
            held.iter().for_each(|(state, weight)| by_turns[0].entry(*state).add(weight));
            by_turns[0].gather(&mut held, budget)?;
            held.retain(|(_, weight)| !weight.is_below(truncation.floor));
            if held.is_empty() && layers.len() == 0 {
                break;
            }
            turn.rolling.push(&held, graph.lost());
            self.products += held.iter().map(|(state, _)| graph.all(*state).len() as u64).sum::<u64>();
            step(&held, |state| graph.weighted(state, &self.table), by_turns, &mut meter)?;
            by_turns[1].gather(&mut held, budget)?;
            turn.finishing.push(take_goal(&mut held, graph.goal()));
            token.unfinished.push(&held, graph.lost());
            if token.layers.is_empty() && total(&held).is_zero() {
                token.fewest += 1;
            } else {
                token.layers.push(held);
            }
        }
        by_turns[0].gather(&mut vec![], budget)?;
        Ok(turn)
    }
}

impl FirstPassage for RollsPassage<f64> {
    fn step(&mut self, budget: &Budget) -> Result<StepChances, Error> {
        let [finishing, remaining] = self.advance(budget)?.map(Number::Approximate);
        Ok(StepChances { finishing, remaining })
    }

    fn work(&self) -> u64 {
        self.products
    }
}

impl FirstPassage for RollsPassage<RBig> {
    fn step(&mut self, budget: &Budget) -> Result<StepChances, Error> {
        let [finishing, remaining] = self.advance(budget)?.map(Number::exact);
        Ok(StepChances { finishing: finishing?, remaining: remaining? })
    }

    fn work(&self) -> u64 {
        /// About how many floating products take as long as one of fractions.
        const SLOWER: u64 = 1000;
        SLOWER * self.products
    }
}
