//! Deals the games out to threads, and tells each when to stop.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::{Setup, Tally};
use crate::budget::{Budget, Stop};
use crate::solve::random::Stream;
use crate::value::{Fault, FaultKind};

/// The most games that a thread takes at a time.
const LARGEST_SHARE: u64 = 4096;

/// Short steps of work between two looks at the budget.
const BEATS: u32 = 1024;
const BETWEEN_REPORTS: Duration = Duration::from_millis(20);

/// What all threads share.
pub(super) struct Job<'a> {
    setup: Setup,
    budget: &'a Budget,
    share: u64,
    dealt: AtomicU64,
    done: AtomicU64,
    /// Games after this one no longer matter.
    last_wanted: AtomicU64,
}

impl<'a> Job<'a> {
    pub fn new(setup: Setup, threads: u64, budget: &'a Budget) -> Self {
        let share = (setup.games / threads / 1024).clamp(1, LARGEST_SHARE);
        Self { setup, budget, share, dealt: 0.into(), done: 0.into(), last_wanted: u64::MAX.into() }
    }

    pub fn give_up_after(&self, game: u64) {
        self.last_wanted.fetch_min(game, Relaxed);
    }
}

/// A fault, and the number of the game that met it.
pub(super) struct Failure {
    pub game: u64,
    pub fault: Fault,
}

impl Failure {
    pub fn new(game: u64, fault: Fault) -> Self {
        // Passing a limit is no one game's doing, and ends them all.
        let is_a_limit = matches!(fault.0.kind, FaultKind::Stopped(Stop::Memory(_) | Stop::Time(_)));
        Self { game: if is_a_limit { 0 } else { game }, fault }
    }
}

/// One thread's part.
pub(super) struct Worker<'a> {
    job: &'a Job<'a>,
    /// From 0.
    pub thread: usize,
    pub tally: Tally,
    /// The stream whose words start those of the games.
    streams: Stream,
    in_hand: Range<u64>,
    /// How many of its games the job knows to be done.
    reported: u64,
}

impl<'a> Worker<'a> {
    pub fn new(job: &'a Job, thread: usize, tally: Tally) -> Self {
        let streams = Stream::of_dice(job.setup.seed);
        Self { job, thread, tally, streams, in_hand: 0..0, reported: 0 }
    }

    pub fn setup(&self) -> Setup {
        self.job.setup
    }

    pub fn pulse(&self) -> Pulse<'a> {
        Pulse { job: self.job, game: 0, beats: 0, reported: Instant::now() }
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
        let (job, done) = (self.job, self.tally.games());
        job.done.fetch_add(done - std::mem::replace(&mut self.reported, done), Relaxed);
        let first = job.dealt.fetch_add(job.share, Relaxed);
        self.in_hand = first..job.setup.games.min(first + job.share);
        self.in_hand.next()
    }
}

/// Heeds the budget now and then, also within one long game.
pub(super) struct Pulse<'a> {
    job: &'a Job<'a>,
    /// The number of the game in play.
    pub game: u64,
    beats: u32,
    reported: Instant,
}

impl Pulse<'_> {
    pub fn budget(&self) -> &Budget {
        self.job.budget
    }

    #[inline]
    pub fn beat(&mut self, steps: u32) -> Result<(), Stop> {
        self.beats += steps;
        if self.beats < BEATS { Ok(()) } else { self.look_up() }
    }

    #[cold]
    fn look_up(&mut self) -> Result<(), Stop> {
        let job = self.job;
        self.beats = 0;
        if self.game > job.last_wanted.load(Relaxed) {
            // Never seen, since the fault of the earlier game is the one that is reported.
            return Err(Stop::Interrupted);
        }
        if self.reported.elapsed() < BETWEEN_REPORTS {
            return job.budget.check();
        }
        self.reported = Instant::now();
        job.budget.steady_progress("simulating", job.done.load(Relaxed), job.setup.games)
    }
}
