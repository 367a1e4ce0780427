//! The running totals of a race in floating point, and the bound on what they leave out.

use super::survival::{Survivor, TINY};
use super::track::Track;
use crate::solve::semiring::Semiring;
use crate::solve::transient::{FloatWeight, Moments};

/// What is left out may move an answer by this much, relative to the larger of it and 1. It is a tenth of
/// the promised bound, which leaves the rest for rounding and for the error of the strides.
const ALLOWED: f64 = 1e-11;

pub(super) struct RaceTotals {
    /// For each player, in the order of their turns.
    pub wins: Vec<f64>,
    /// The chance that all tokens are lost.
    pub endless: f64,
    /// Of the plays that have finished, counted from `origin`, which follows the mean to keep its digits.
    length: Moments,
    origin: f64,
    /// How many rounds have been added up.
    pub rounds: f64,
    /// The most chance that was dropped on the way.
    pub dropped: f64,
    /// The chance that a token is still live and nobody has finished.
    pub remaining: f64,
    /// A bound on the hitting time: the turns for which a token is expected to stay live, from any state.
    pub hitting_time: f64,
    /// The most rolls that a round is expected to take.
    pub rolls_per_round: f64,
    surely_finishes: bool,
}

impl RaceTotals {
    pub fn new(track: &Track, hitting_time: f64, surely_finishes: bool) -> Self {
        Self {
            wins: vec![0.0; track.players()],
            endless: 0.0,
            length: Moments::ZERO,
            origin: 0.0,
            rounds: 0.0,
            dropped: 0.0,
            remaining: 1.0,
            hitting_time,
            rolls_per_round: track.players() as f64 / track.passing,
            surely_finishes,
        }
    }

    pub fn players(&self) -> f64 {
        self.wins.len() as f64
    }

    /// Of the plays that have finished so far.
    pub fn length(&self) -> Moments {
        self.length.shifted(self.origin)
    }

    /// Adds plays whose `length` is counted from `from`.
    pub fn add(&mut self, from: f64, length: Moments) {
        self.length.add(&length.shifted(from - self.origin));
        let origin = self.origin + self.length.mean.round();
        (self.length.mean, self.origin) = (self.length.mean - (origin - self.origin), origin);
    }

    /// Works out `endless` and `remaining` from where the `tokens` stand.
    pub fn update_remaining<W: FloatWeight>(&mut self, order: &[usize], tokens: &[Survivor<W>], lost: usize) {
        let prospects: Vec<[f64; 2]> = tokens.iter().map(|token| token.prospects(lost)).collect();
        (self.endless, self.remaining) = (1.0, 0.0);
        for [lost, live] in order.iter().map(|token| prospects[*token]) {
            self.remaining = self.remaining * (lost + live) + self.endless * live;
            self.endless *= lost;
        }
    }

    /// A bound on the root mean square length of any plays that are left out. By Markov's inequality a token
    /// stays live for another e × `hitting_time` turns with a chance of 1/e at most, wherever it is. So 50
    /// times that is ample, even for the last of 1000 tokens.
    fn horizon(&self) -> f64 {
        self.rolls_per_round * (self.rounds + 50.0 * self.hitting_time)
    }

    /// A chance that adds at most a thousandth of `ALLOWED` even to the variance.
    pub fn slack(&self) -> f64 {
        let finishing = if self.surely_finishes { 1.0 } else { self.length.mass };
        ALLOWED / 1000.0 * finishing / self.horizon() / self.horizon()
    }

    /// A chance that may be dropped from every state in every turn. The factor covers the states times the
    /// players, and `dropped` keeps the true count.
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
        let is_even = self.surely_finishes && self.hitting_time.is_infinite() && ties < 1e-3 * ALLOWED;
        if is_even {
            self.wins.iter_mut().for_each(|win| *win += share);
            (self.dropped, self.remaining) = (self.dropped + ties, 0.0);
        }
        is_even
    }

    pub fn has_accurate_chances(&self) -> bool {
        self.dropped + self.remaining <= ALLOWED
    }

    pub fn mean(&self) -> Option<f64> {
        self.checked(self.length().mean, 1)
    }

    pub fn variance(&self) -> Option<f64> {
        self.checked(self.length.variance, 2).map(|variance| variance.max(0.0))
    }

    /// `None` if the plays that were left out could move `moment` too far. They count twice, as they are missing
    /// both from its sum and from the chance that it is divided by.
    fn checked(&self, moment: f64, power: usize) -> Option<f64> {
        let share = 2.0 * (self.dropped + self.remaining) / self.length.mass;
        let error =
            (0..power).fold(share, |error, _| if error == 0.0 { 0.0 } else { error * self.horizon() });
        (moment.is_finite() && error <= ALLOWED * moment.max(1.0)).then_some(moment)
    }
}

#[cfg(test)]
mod tests;
