//! Deals the games out to threads, and tells each when to stop.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::{SampleCounts, Sampling};
use crate::budget::{Budget, Stop};
use crate::phase;
use crate::platform::Instant;
use crate::solve::Error;
use crate::solve::random::Stream;

/// The most games that a thread takes at a time.
const LARGEST_SHARE: u64 = 4096;

/// Short steps of work between two looks at the budget.
const BEATS: u32 = 1024;
const BETWEEN_REPORTS: Duration = Duration::from_millis(20);

/// What all threads share.
pub(super) struct Dealer<'a> {
    setup: Sampling,
    budget: &'a Budget,
    threads: u64,
    share: u64,
    dealt: AtomicU64,
    done: AtomicU64,
    /// Games after this one no longer matter.
    last_wanted: AtomicU64,
}

impl<'a> Dealer<'a> {
    pub fn new(setup: Sampling, threads: u64, budget: &'a Budget) -> Self {
        let share = (setup.games / threads / 1024).clamp(1, LARGEST_SHARE);
        Self { setup, budget, threads, share, dealt: 0.into(), done: 0.into(), last_wanted: u64::MAX.into() }
    }

    pub fn give_up_after(&self, game: u64) {
        self.last_wanted.fetch_min(game, Relaxed);
    }
}

/// An error, and the number of the game that met it.
pub(super) struct FailedGame {
    pub game: u64,
    pub error: Error,
}

impl FailedGame {
    pub fn new(game: u64, error: Error) -> Self {
        // Passing a limit is no one game's doing, and ends them all.
        let is_a_limit = matches!(error, Error::Stopped(Stop::Memory(_) | Stop::Time(_)));
        Self { game: if is_a_limit { 0 } else { game }, error }
    }
}

/// One thread's share of a simulation.
pub(super) struct Worker<'a> {
    dealer: &'a Dealer<'a>,
    pub counts: SampleCounts,
    /// The stream whose words start those of the games.
    streams: Stream,
    in_hand: Range<u64>,
    /// How many of its games the dealer knows to be done.
    reported: u64,
}

impl<'a> Worker<'a> {
    pub fn new(dealer: &'a Dealer, counts: SampleCounts) -> Self {
        let streams = Stream::of_dice(dealer.setup.seed);
        Self { dealer, counts, streams, in_hand: 0..0, reported: 0 }
    }

    pub fn setup(&self) -> Sampling {
        self.dealer.setup
    }

    pub fn budget(&self) -> &'a Budget {
        self.dealer.budget
    }

    /// How many games it would play if all threads were equally quick.
    pub fn fair_share(&self) -> u64 {
        self.dealer.setup.games / self.dealer.threads
    }

    pub fn heartbeat(&self) -> Heartbeat<'a> {
        Heartbeat { dealer: self.dealer, game: 0, beats: 0, reported: Instant::now() }
    }

    #[inline]
    pub fn stream(&self, game: u64) -> Stream {
        self.streams.branch(game)
    }

    /// The numbers that one worker gets ascend.
    #[inline]
    pub fn next_game(&mut self) -> Option<u64> {
        self.in_hand.next().or_else(|| self.take_a_share())
    }

    #[cold]
    fn take_a_share(&mut self) -> Option<u64> {
        let (dealer, done) = (self.dealer, self.counts.games());
        dealer.done.fetch_add(done - std::mem::replace(&mut self.reported, done), Relaxed);
        let first = dealer.dealt.fetch_add(dealer.share, Relaxed);
        self.in_hand = first..dealer.setup.games.min(first + dealer.share);
        self.in_hand.next()
    }
}

/// Heeds the budget now and then, also within one long game.
pub(super) struct Heartbeat<'a> {
    dealer: &'a Dealer<'a>,
    /// The number of the game in play.
    pub game: u64,
    beats: u32,
    reported: Instant,
}

impl Heartbeat<'_> {
    pub fn budget(&self) -> &Budget {
        self.dealer.budget
    }

    #[inline]
    pub fn beat(&mut self, steps: u32) -> Result<(), Stop> {
        self.beats += steps;
        if self.beats < BEATS { Ok(()) } else { self.look_up() }
    }

    #[cold]
    fn look_up(&mut self) -> Result<(), Stop> {
        let dealer = self.dealer;
        self.beats = 0;
        if self.game > dealer.last_wanted.load(Relaxed) {
            // Never seen, since the error of the earlier game is the one that is reported.
            return Err(Stop::Interrupted);
        }
        if self.reported.elapsed() < BETWEEN_REPORTS {
            return dealer.budget.check();
        }
        self.reported = Instant::now();
        dealer.budget.steady_progress(phase::SIMULATION, dealer.done.load(Relaxed), dealer.setup.games)
    }
}
