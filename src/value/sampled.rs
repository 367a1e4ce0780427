//! The distribution of something in simulated games, whose chances and moments are estimates.

use std::sync::Arc;

use dashu_ratio::RBig;

use super::{Distribution, Fault, Finite, List, Listing, OpenEnded, Value};
use crate::budget::Budget;
use crate::number::{Estimate, Number};

pub(crate) struct Sampled {
    subject: &'static str,
    /// The weight of an outcome is the number of games that had it.
    counts: OpenEnded,
    /// The games that were cut off.
    unfinished: u64,
    seed: u64,
}

/// Of the games themselves, with nothing allowed for their being a sample.
#[derive(Clone, Copy)]
pub(crate) struct SampleMoments {
    games: f64,
    mean: f64,
    /// The means of the second and fourth powers of the distance from the mean.
    second: f64,
    fourth: f64,
}

impl Sampled {
    /// From the outcomes of the games that finished, in order, and the one that stands for the others.
    pub fn new(
        subject: &'static str,
        finished: impl Iterator<Item = (Value, u64)>,
        (endless, unfinished): (Value, u64),
        seed: u64,
        budget: &Budget,
    ) -> Result<Self, Fault> {
        let counts =
            finished.chain([(endless.clone(), unfinished)]).map(|(outcome, count)| (outcome, count.into()));
        let counts = OpenEnded::new(Finite::weighted(subject, counts, budget)?, endless, unfinished > 0)?;
        Ok(Self { subject, counts, unfinished, seed })
    }

    fn estimate(&self, share: Number) -> Result<Number, Fault> {
        let games = self.counts.listed().total();
        Ok(Estimate::chance(share.multiply(games)?.to_f64(), games.to_f64()).into())
    }

    fn moments(&self, budget: &Budget) -> Result<SampleMoments, Fault> {
        let counts = self.counts.ordered();
        if self.unfinished > 0 && counts.is_numeric() {
            return Err(cut_off(self.unfinished, counts.total()));
        }
        let (games, mean) = (counts.total().to_f64(), counts.mean(budget)?);
        // Far from 0, outcomes differ by less than floats can tell.
        let centre = mean.round(0)?;
        let offset = mean.subtract(&centre)?.to_f64();
        let (mut second, mut fourth) = (0.0, 0.0);
        for (index, outcome) in counts.list().iter().enumerate() {
            let away = outcome.as_number().unwrap_or(&centre).subtract(&centre)?.to_f64() - offset;
            let term = counts.rough_chance_at(index) * away * away;
            (second, fourth) = (second + term, fourth + term * away * away);
        }
        Ok(SampleMoments { games, mean: mean.to_f64(), second, fourth })
    }
}

/// Why a mean has no estimate, if so many of the `games` are `unfinished`.
pub(crate) fn cut_off(unfinished: u64, games: &Number) -> Fault {
    let were = if unfinished == 1 { "was" } else { "were" };
    let message = format!(
        "{unfinished} of the {games} simulated games {were} cut off, and might have ended in any way"
    );
    Fault::bad_value(
        message,
        "ask about the others, as in `.finished.mean`, or simulate with a higher `limit`",
    )
}

impl SampleMoments {
    /// Of `start` plus each of so many outcomes, given the `sums` of the first four powers of those.
    pub fn of_power_sums(games: u64, sums: [RBig; 4], start: &RBig) -> Self {
        let [mean, square, cube, fourth] = sums.map(|sum| sum / RBig::from(games));
        let times = |factor: u8, term: RBig| RBig::from(factor) * term;
        let fourth = fourth - times(4, &mean * cube) + times(6, mean.sqr() * &square) - times(3, mean.pow(4));
        let [second, fourth, mean] =
            [square - mean.sqr(), fourth, mean + start].map(|it| it.to_f64().value());
        Self { games: games as f64, mean, second, fourth }
    }

    pub fn estimated_mean(&self) -> Number {
        let Self { games, mean, second, .. } = *self;
        let error = if games == 1.0 { f64::INFINITY } else { (second / (games - 1.0)).sqrt() };
        Estimate::new(mean, error).into()
    }

    pub fn estimated_variance(&self) -> Number {
        let (variance, error) = self.variance();
        Estimate::new(variance, error).into()
    }

    pub fn estimated_sd(&self) -> Number {
        let (variance, error) = self.variance();
        let sd = variance.sqrt();
        Estimate::new(sd, if sd > 0.0 { error / (2.0 * sd) } else { error }).into()
    }

    /// The unbiased estimate and its standard error. One game says nothing of the spread.
    fn variance(&self) -> (f64, f64) {
        let Self { games, second, fourth, .. } = *self;
        if games == 1.0 {
            return (0.0, f64::INFINITY);
        }
        let scatter = (fourth - second * second * (games - 3.0) / (games - 1.0)).max(0.0) / games;
        let correction = games / (games - 1.0);
        (correction * second, correction * scatter.sqrt())
    }
}

impl Distribution for Sampled {
    fn subject(&self) -> &str {
        self.subject
    }

    fn chance(&self, outcome: &Value, budget: &Budget) -> Result<Number, Fault> {
        self.estimate(self.counts.chance(outcome, budget)?)
    }

    fn at_most(&self, bound: &Number, budget: &Budget) -> Result<Number, Fault> {
        self.estimate(self.counts.ordered().at_most(bound, budget)?)
    }

    fn at_least(&self, bound: &Number, budget: &Budget) -> Result<Number, Fault> {
        self.estimate(self.counts.ordered().at_least(bound, budget)?)
    }

    fn mean(&self, budget: &Budget) -> Result<Number, Fault> {
        Ok(self.moments(budget)?.estimated_mean())
    }

    fn variance(&self, budget: &Budget) -> Result<Number, Fault> {
        Ok(self.moments(budget)?.estimated_variance())
    }

    fn sd(&self, budget: &Budget) -> Result<Number, Fault> {
        Ok(self.moments(budget)?.estimated_sd())
    }

    fn min(&self, budget: &Budget) -> Result<Value, Fault> {
        self.counts.min(budget)
    }

    fn max(&self, budget: &Budget) -> Result<Value, Fault> {
        self.counts.max(budget)
    }

    fn mode(&self, budget: &Budget) -> Result<Value, Fault> {
        self.counts.listed().mode(budget)
    }

    fn quantile(&self, share: &Number, budget: &Budget) -> Result<Value, Fault> {
        self.counts.quantile(share, budget)
    }

    fn outcomes(&self, budget: &Budget) -> Result<List, Fault> {
        self.counts.listed().outcomes(budget)
    }

    fn finished(&self, budget: &Budget) -> Result<Option<Arc<dyn Distribution>>, Fault> {
        if self.unfinished == 0 {
            return Ok(None);
        }
        if self.counts.finished().len() == 0 {
            let help = "simulate with a higher `limit`, and see that the game can end at all";
            return Err(Fault::bad_value("none of the simulated games finished", help));
        }
        let counts =
            self.counts.with_only(Finite::weighted(self.subject, self.counts.finished(), budget)?)?;
        Ok(Some(Arc::new(Self { counts, unfinished: 0, ..*self })))
    }

    fn listing(&self, _: &Budget) -> Result<Listing, Fault> {
        Ok(Listing { chances: self.counts.listed().clone(), head: None, tail: None, seed: Some(self.seed) })
    }
}
