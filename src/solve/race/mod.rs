//! A race of tokens that take turns on one chain and never meet, solved from the single tokens.
//!
//! A player wins in round `k` if the token finishes in its `k`th turn, those before it have not finished in `k`
//! turns, and those after it have not in `k` − 1. These chances multiply, so no joint position is ever listed.
//!
//! `support` finds what is possible. `sum` adds up the rounds for the chances of winning and the moments, and goes on
//! by `hazard` or `strides` if they are many. `turns` and `rolls` give the chance of each length.

mod hazard;
mod period;
mod quadrature;
mod questions;
mod rolls;
mod round;
mod series;
mod strides;
mod sum;
mod support;
mod survival;
mod totals;
mod track;
mod turns;

use std::sync::Arc;

pub(crate) use self::sum::Method;
use self::support::Prospects;
use self::totals::RaceTotals;
use self::track::Track;
use super::ChainAnalysis;
use super::analysis::{Precision, Support};
use super::chain::ordered::{Cut, OrderedChain};
use super::chain::{Chain, Reward, Target};
use super::linear::floating;
use super::memo::Memo;
use super::transient::Moments;
use crate::budget::{Budget, Stop};
use crate::number::Number;
use crate::solve::{Error, Imprecision};

/// A joint chain with no more positions than this is solved where the tokens' sum misses its bound.
const SOLVABLE: f64 = 200_000.0;

/// If turns end more rarely than this, following their rolls is slow.
const RARE_PASSING: f64 = 0.01;

/// If turns end more rarely than this, following their rolls would pile up too much rounding.
const RAREST_PASSING: f64 = 1e-5;

/// Who takes part in a race.
pub(crate) struct Entrant {
    pub seat: usize,
    /// A state of the chain.
    pub start: usize,
}

type ChainOf = dyn Fn(&Budget) -> Result<Chain, Stop> + Send + Sync;

pub(crate) struct Race {
    chain: Box<ChainOf>,
    entrants: Vec<Entrant>,
    joint: ChainAnalysis,
    precision: Precision,
    method: Method,
    track: Memo<Arc<Track>>,
    prospects: Memo<Prospects>,
    support_of_rolls: Memo<Support>,
    finish_chance: Memo<Option<Number>>,
    hitting_time: Memo<f64>,
    /// Without and with the extra rolls.
    totals: [Memo<Option<RaceTotals>>; 2],
}

impl Race {
    /// The `entrants` come in the order of their turns. Each edge of the `chain` that they can come to is one roll:
    /// it earns 0 or 1 of `Reward::TURNS`, and 1 of any other reward. Each roll has a chance to end the turn, and that
    /// chance is the same wherever a token is trapped. `joint` is the analysis of the whole game, with the same `precision`.
    pub fn new(
        chain: impl Fn(&Budget) -> Result<Chain, Stop> + Send + Sync + 'static,
        entrants: Vec<Entrant>,
        joint: ChainAnalysis,
        precision: Precision,
        method: Method,
    ) -> Self {
        let (track, prospects, support_of_rolls, finish_chance, hitting_time, totals) = Default::default();
        let chain = Box::new(chain);
        Self {
            chain,
            entrants,
            joint,
            precision,
            method,
            track,
            prospects,
            support_of_rolls,
            finish_chance,
            hitting_time,
            totals,
        }
    }

    fn track(&self, budget: &Budget) -> Result<&Arc<Track>, Stop> {
        self.track.get_or_try(|| {
            let starts: Vec<usize> = self.entrants.iter().map(|entrant| entrant.start).collect();
            Ok(Arc::new(Track::new((self.chain)(budget)?, &starts, budget)?))
        })
    }

    fn prospects(&self, budget: &Budget) -> Result<&Prospects, Stop> {
        self.prospects.get_or_try(|| Prospects::new(self.track(budget)?, budget))
    }

    /// Whether `reward` counts more than the turns.
    fn counts_extra_rolls(&self, reward: Reward, budget: &Budget) -> Result<bool, Stop> {
        Ok(reward != Reward::TURNS && self.track(budget)?.has_extra_rolls)
    }

    fn joint_is_within(&self, positions: f64, budget: &Budget) -> Result<bool, Stop> {
        let (states, players) = (self.track(budget)?.reachable as f64, self.entrants.len());
        Ok(self.method == Method::Cheapest && states.powi(players as i32) * players as f64 <= positions)
    }

    /// The analysis of the lone token from `start`, for which finishing means coming to one of `targets`.
    fn lone(
        &self,
        start: usize,
        targets: &[usize],
        precision: Precision,
        budget: &Budget,
    ) -> Result<ChainAnalysis, Stop> {
        let (track, targets) = (self.track(budget)?.clone(), targets.to_vec());
        let end = move |state| if targets.contains(&state) { Target::to_end(1) } else { Target::ENDLESS };
        Ok(ChainAnalysis::of_lone_token(move |budget| track.chain(start, &end, budget), precision))
    }

    /// A bound on the turns for which a token is expected to stay live, from any state; infinite past the floats.
    /// The mean over all live states, times their number, is at least the greatest.
    fn hitting_time(&self, budget: &Budget) -> Result<f64, Stop> {
        let track = self.track(budget)?;
        let bound = self.hitting_time.get_or_try(|| {
            let scattered = Arc::new(OrderedChain::new(track.scattered_chain(budget)?, Cut::Doomed, budget)?);
            let mean = floating::mean(scattered, Reward::TURNS, budget)?;
            Ok(mean.map_or(f64::INFINITY, |mean| track.graph.lost() as f64 * mean))
        });
        bound.copied()
    }

    /// `None` if the rounds cannot be added up in floats.
    fn totals(&self, reward: Reward, budget: &Budget) -> Result<Option<&RaceTotals>, Stop> {
        let (track, with_extra_rolls) = (self.track(budget)?, self.counts_extra_rolls(reward, budget)?);
        if track.passing < RAREST_PASSING {
            return Ok(None);
        }
        let totals = self.totals[usize::from(with_extra_rolls)].get_or_try(|| {
            let surely_finishes = !self.prospects(budget)?.may_be_endless();
            let totals = RaceTotals::new(track, self.hitting_time(budget)?, surely_finishes);
            let sum = if with_extra_rolls { sum::sum::<Moments> } else { sum::sum::<f64> };
            sum(track, self.method, totals, budget)
        });
        totals.map(Option::as_ref)
    }

    /// An answer that takes a sum over all rounds, which has no end and so cannot be made in fractions.
    /// `from_totals` gives `None` if the totals of `reward` are not accurate enough for it.
    fn summed<T>(
        &self,
        reward: Reward,
        from_totals: impl FnOnce(&RaceTotals) -> Option<T>,
        from_joint: impl FnOnce(&ChainAnalysis) -> Result<T, Error>,
        budget: &Budget,
    ) -> Result<T, Error> {
        if self.precision == Precision::Exact {
            return from_joint(&self.joint);
        }
        let is_solvable = self.joint_is_within(SOLVABLE, budget)?;
        if is_solvable && self.track(budget)?.passing < RARE_PASSING {
            return from_joint(&self.joint);
        }
        match self.totals(reward, budget)?.and_then(from_totals) {
            Some(answer) => Ok(answer),
            None if is_solvable => from_joint(&self.joint),
            None => Err(Imprecision::Race.into()),
        }
    }
}
