//! A race of tokens that take turns on one chain and never meet, solved from the single tokens.
//!
//! A player wins in round `k` if the token finishes in its `k`th turn, those before it have not finished in `k`
//! turns, and those after it have not in `k` − 1. These chances multiply, so no joint position is ever listed.

mod amount;
mod clocks;
mod matrix;
mod period;
mod pile;
mod quadrature;
mod questions;
mod reach;
mod rolls;
mod runner;
mod series;
mod steady;
mod strides;
mod sum;
mod tally;
mod track;

use std::sync::Arc;

use self::amount::Spread;
use self::reach::Prospects;
pub(crate) use self::sum::Method;
use self::tally::{Tally, imprecise};
use self::track::Track;
use super::ChainAnalysis;
use super::analysis::{Analysis, Precision, Support};
use super::chain::{Chain, Reward, Target};
use super::memo::Memo;
use crate::budget::{Budget, Stop};
use crate::number::Number;
use crate::solve::Error;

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
    reach_of_rolls: Memo<Support>,
    finish_chance: Memo<Number>,
    patience: Memo<f64>,
    /// Without and with the extra rolls.
    tallies: [Memo<Tally>; 2],
}

impl Race {
    /// The `entrants` come in the order of their turns. Each edge of the `chain` that they can come to is one roll,
    /// each roll has a chance to end the turn, and that chance is the same wherever a token is trapped.
    /// `joint` is the model of the whole game, with the same `precision`.
    pub fn new(
        chain: impl Fn(&Budget) -> Result<Chain, Stop> + Send + Sync + 'static,
        entrants: Vec<Entrant>,
        joint: ChainAnalysis,
        precision: Precision,
        method: Method,
    ) -> Self {
        let (track, prospects, reach_of_rolls, finish_chance, patience, tallies) = Default::default();
        let chain = Box::new(chain);
        Self {
            chain,
            entrants,
            joint,
            precision,
            method,
            track,
            prospects,
            reach_of_rolls,
            finish_chance,
            patience,
            tallies,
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
        Ok(reward == Reward::ROLLS && self.track(budget)?.has_extra_rolls)
    }

    fn joint_is_within(&self, positions: f64, budget: &Budget) -> Result<bool, Stop> {
        let (states, players) = (self.track(budget)?.reachable as f64, self.entrants.len());
        Ok(self.method == Method::Cheapest && states.powi(players as i32) * players as f64 <= positions)
    }

    /// The model of the lone token from `start`, for which finishing means coming to one of `targets`.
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
    fn patience(&self, budget: &Budget) -> Result<f64, Error> {
        let track = self.track(budget)?.clone();
        let patience = self.patience.get_or_try(|| {
            let live = track.graph.lost() as f64;
            let scattered = ChainAnalysis::of_lone_token(
                move |budget| track.scattered_chain(budget),
                Precision::Floating,
            );
            let mean = Error::if_known(scattered.mean(Reward::TURNS, budget))?;
            Ok::<_, Error>(mean.map_or(f64::INFINITY, |mean| live * mean.to_f64()))
        });
        patience.copied()
    }

    fn tally(&self, reward: Reward, budget: &Budget) -> Result<&Tally, Error> {
        let (track, with_extra_rolls) = (self.track(budget)?, self.counts_extra_rolls(reward, budget)?);
        self.tallies[usize::from(with_extra_rolls)].get_or_try(|| {
            if track.passing < RAREST_PASSING {
                return Err(imprecise());
            }
            let mut tally = Tally::new(track, self.patience(budget)?, !self.may_be_endless(budget)?);
            let sum = if with_extra_rolls { sum::sum::<Spread> } else { sum::sum::<f64> };
            sum(track, self.method, &mut tally, budget)?;
            Ok(tally)
        })
    }

    /// An answer that takes a sum over all rounds, which has no end and so cannot be made in fractions.
    fn summed<T>(
        &self,
        from_tokens: impl FnOnce() -> Result<T, Error>,
        from_joint: impl FnOnce(&ChainAnalysis) -> Result<T, Error>,
        budget: &Budget,
    ) -> Result<T, Error> {
        if self.precision == Precision::Exact
            || (self.track(budget)?.passing < RARE_PASSING && self.joint_is_within(SOLVABLE, budget)?)
        {
            return from_joint(&self.joint);
        }
        match from_tokens() {
            Err(Error::Imprecise(_)) if self.joint_is_within(SOLVABLE, budget)? => from_joint(&self.joint),
            answer => answer,
        }
    }
}
