//! What long work may spend, and how it learns that it must stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{error, fmt, io};

use crate::platform::Instant;

/// Why work was stopped from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Interrupted,
    Time(Duration),
    /// The limit, in bytes.
    Memory(usize),
}

impl Stop {
    /// The reason, if `error` is that reading or writing was stopped.
    pub fn behind(error: &io::Error) -> Option<Self> {
        error.get_ref()?.downcast_ref().copied()
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("stopped")
    }
}

impl error::Error for Stop {}

impl From<Stop> for io::Error {
    fn from(stop: Stop) -> Self {
        Self::other(stop)
    }
}

/// A cap on memory, and the gauge that it is held against.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MemoryLimit {
    pub bytes: usize,
    pub in_use: fn() -> usize,
}

/// Work that is forecast to take longer is refused, unless the timeout allows it.
const LONGEST_WAIT: Duration = Duration::from_secs(600);

/// Hears how long work is getting on, from any thread.
pub(crate) trait Watcher: Send + Sync {
    fn progress(&self, task: &'static str, done: u64, total: Option<u64>);

    /// The same for work that goes at an even pace, so that the time left can be told.
    fn steady_progress(&self, task: &'static str, done: u64, total: u64) {
        self.progress(task, done, Some(total));
    }

    /// Some work is going on, which may have no measure.
    fn pulse(&self);
}

/// The time and memory that one run may take. The default has no limits.
#[derive(Clone, Default)]
pub(crate) struct Budget {
    /// Set from outside, by Ctrl-C, and cleared by whoever set it.
    pub interrupted: Arc<AtomicBool>,
    pub memory: Option<MemoryLimit>,
    /// How many threads may work at once; 0 counts as 1.
    pub threads: usize,
    pub watcher: Option<Arc<dyn Watcher>>,
    /// When the clock started, and how long it may run.
    clock: Option<(Instant, Duration)>,
}

impl Budget {
    /// Allows `timeout` from now on.
    pub fn start_clock(&mut self, timeout: Option<Duration>) {
        self.clock = timeout.map(|timeout| (Instant::now(), timeout));
    }

    /// Every long loop calls this a few times a second or more.
    pub fn check(&self) -> Result<(), Stop> {
        self.reserve(0)
    }

    /// Like `check`, ahead of allocating `bytes` more.
    pub fn reserve(&self, bytes: usize) -> Result<(), Stop> {
        if self.interrupted.load(Ordering::Relaxed) {
            return Err(Stop::Interrupted);
        }
        if let Some((started, timeout)) = self.clock
            && started.elapsed() > timeout
        {
            return Err(Stop::Time(timeout));
        }
        match self.memory {
            Some(limit) if (limit.in_use)().saturating_add(bytes) > limit.bytes => {
                Err(Stop::Memory(limit.bytes))
            }
            _ => {
                self.watcher.iter().for_each(|watcher| watcher.pulse());
                Ok(())
            }
        }
    }

    /// Like `check`, and says how far `task` has come. A watcher reads the clock, so call it at most every few microseconds.
    pub fn progress(&self, task: &'static str, done: u64, total: Option<u64>) -> Result<(), Stop> {
        self.check()?;
        if let Some(watcher) = &self.watcher {
            watcher.progress(task, done, total);
        }
        Ok(())
    }

    /// `progress` of work whose steps all take about as long.
    pub fn steady_progress(&self, task: &'static str, done: u64, total: u64) -> Result<(), Stop> {
        self.check()?;
        self.watcher.iter().for_each(|watcher| watcher.steady_progress(task, done, total));
        Ok(())
    }

    /// Whether work that is forecast to take so many `seconds` may begin. A forecast counts steps at a fixed
    /// speed, so that it is the same on every machine.
    pub fn can_wait(&self, seconds: f64) -> bool {
        seconds <= self.clock.map_or(LONGEST_WAIT, |(_, timeout)| timeout.max(LONGEST_WAIT)).as_secs_f64()
    }

    /// `check`, on every 4096th `step` of a loop whose steps are short.
    #[inline]
    pub fn check_at(&self, step: usize) -> Result<(), Stop> {
        if step % 4096 == 4095 { self.check() } else { Ok(()) }
    }

    /// Makes room for `more` items, unless growing `items` would pass the limit.
    #[inline]
    pub fn grow<T>(&self, items: &mut Vec<T>, more: usize) -> Result<(), Stop> {
        if items.capacity() - items.len() < more {
            let extra = more.max(items.len() / 2).max(4);
            self.reserve(extra.saturating_mul(size_of::<T>()))?;
            items.reserve_exact(extra);
        }
        Ok(())
    }

    /// `vec![item; count]`, unless that would pass the limit.
    pub fn filled<T: Clone>(&self, item: T, count: usize) -> Result<Vec<T>, Stop> {
        self.reserve(count.saturating_mul(size_of::<T>()))?;
        Ok(vec![item; count])
    }
}

/// Bytes in memory, to which writing fails once the budget is spent.
pub(crate) struct Buffer<'a> {
    pub bytes: Vec<u8>,
    pub budget: &'a Budget,
}

impl Buffer<'_> {
    #[inline]
    pub fn append(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        if self.bytes.len() >> 16 != (self.bytes.len() + bytes.len()) >> 16 {
            self.budget.check()?;
        }
        self.budget.grow(&mut self.bytes, bytes.len())?;
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }
}

impl io::Write for Buffer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        Ok(self.append(bytes)?)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
