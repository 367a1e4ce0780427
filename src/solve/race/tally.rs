//! The running totals of a race in floating point, and the bound on what they leave out.

use super::amount::{Amount, Spread, Weight};
use super::runner::{Runner, TINY};
use super::track::Track;
use crate::solve::{Error, Imprecision};

/// What is left out may move an answer by this much, relative to the larger of it and 1.
const ALLOWED: f64 = 1e-11;

pub(super) struct Tally {
    /// For each player, in the order of their turns.
    pub wins: Vec<f64>,
    /// The chance that all tokens are lost.
    pub endless: f64,
    /// Of the plays that have finished, counted from `origin`, which follows the mean to keep its digits.
    length: Spread,
    origin: f64,
    /// How many rounds have been added up.
    pub rounds: f64,
    /// The most chance that was dropped on the way.
    pub dropped: f64,
    /// The chance that a token is still live and nobody has finished.
    pub remaining: f64,
    /// The most turns that a token can be expected to stay live, from any state.
    pub patience: f64,
    /// The most rolls that a round is expected to take.
    pub rolls_per_round: f64,
    surely_finishes: bool,
}

impl Tally {
    pub fn new(track: &Track, patience: f64, surely_finishes: bool) -> Self {
        Self {
            wins: vec![0.0; track.players()],
            endless: 0.0,
            length: Spread::zero(),
            origin: 0.0,
            rounds: 0.0,
            dropped: 0.0,
            remaining: 1.0,
            patience,
            rolls_per_round: track.players() as f64 / track.passing,
            surely_finishes,
        }
    }

    pub fn players(&self) -> f64 {
        self.wins.len() as f64
    }

    /// Of the plays that have finished so far.
    pub fn length(&self) -> Spread {
        self.length.later(self.origin)
    }

    /// Adds plays whose `length` is counted from `from`.
    pub fn add(&mut self, from: f64, length: Spread) {
        self.length.add(&length.later(from - self.origin));
        let origin = self.origin + self.length.mean.round();
        (self.length.mean, self.origin) = (self.length.mean - (origin - self.origin), origin);
    }

    /// Notes where the `runners` stand.
    pub fn survey<W: Weight>(&mut self, order: &[usize], runners: &[Runner<W>], lost: usize) {
        let prospects: Vec<[f64; 2]> = runners.iter().map(|runner| runner.prospects(lost)).collect();
        (self.endless, self.remaining) = (1.0, 0.0);
        for [lost, live] in order.iter().map(|token| prospects[*token]) {
            self.remaining = self.remaining * (lost + live) + self.endless * live;
            self.endless *= lost;
        }
    }

    /// A bound on the root mean square length of any plays that are left out. By Markov's inequality a token
    /// stays live for another e × `patience` turns with a chance of 1/e at most, wherever it is.
    fn horizon(&self) -> f64 {
        self.rolls_per_round * (self.rounds + 50.0 * self.patience)
    }

    /// A chance that is too small to matter to any answer.
    pub fn slack(&self) -> f64 {
        let finishing = if self.surely_finishes { 1.0 } else { self.length.mass };
        1e-14 * finishing / self.horizon() / self.horizon()
    }

    /// A chance that may be dropped from every state in every turn.
    pub fn floor(&self) -> f64 {
        (1e-14 * self.slack() / self.horizon()).max(TINY)
    }

    pub fn is_complete(&self) -> bool {
        self.remaining <= self.slack().max(TINY)
    }

    /// Ends a race that is too long for floats to count, if all players have tokens alike and each finishes in any
    /// later round with a chance of `most` at most. Only a tie would let the order of their turns matter.
    pub fn share_evenly(&mut self, most: f64) -> bool {
        let (ties, share) = (most * self.players().powi(2), self.remaining / self.players());
        let is_even = self.surely_finishes && self.patience.is_infinite() && ties < 1e-3 * ALLOWED;
        if is_even {
            self.wins.iter_mut().for_each(|win| *win += share);
            (self.dropped, self.remaining) = (self.dropped + ties, 0.0);
        }
        is_even
    }

    pub fn check_chances(&self) -> Result<(), Error> {
        if self.dropped + self.remaining <= ALLOWED { Ok(()) } else { Err(imprecise()) }
    }

    pub fn mean(&self) -> Result<f64, Error> {
        self.checked(self.length().mean, 1)
    }

    pub fn variance(&self) -> Result<f64, Error> {
        self.checked(self.length.variance, 2).map(|variance| variance.max(0.0))
    }

    fn checked(&self, moment: f64, power: usize) -> Result<f64, Error> {
        let share = 2.0 * (self.dropped + self.remaining) / self.length.mass;
        let error =
            (0..power).fold(share, |error, _| if error == 0.0 { 0.0 } else { error * self.horizon() });
        if moment.is_finite() && error <= ALLOWED * moment.max(1.0) { Ok(moment) } else { Err(imprecise()) }
    }
}

pub(super) fn imprecise() -> Error {
    Imprecision::Race.into()
}

#[cfg(test)]
mod tests;
