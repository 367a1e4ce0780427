//! Lets work be abandoned even while it cannot look at its budget: in one huge division, or a blocked read.

use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Instant;
use std::{panic, thread};

use crate::budget::{Budget, Stop};
use crate::cli::watchdog::{GRACE_PERIOD, INTERRUPTED, POLL_INTERVAL};

/// As much as a main thread usually has.
const STACK_BYTES: usize = 8 << 20;

/// Runs `work` on a thread of its own, and passes Ctrl-C on to its `budget`, which no later work may share.
/// Work that does not stop in time is left behind, and ends when it next looks at that budget.
pub(super) fn supervise<T: Send + 'static>(
    budget: &Budget,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Stop> {
    let (sender, receiver) = mpsc::channel();
    let worker = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || drop(sender.send(work())))
        .map_err(|_| Stop::Memory(budget.memory.map_or(STACK_BYTES, |limit| limit.bytes)))?;
    let mut last_allowed = Instant::now();
    loop {
        match receiver.recv_timeout(POLL_INTERVAL) {
            Ok(outcome) => return Ok(outcome),
            Err(RecvTimeoutError::Disconnected) => {
                panic::resume_unwind(worker.join().expect_err("only a panic sends nothing"))
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
        if INTERRUPTED.load(Ordering::Relaxed) {
            budget.interrupted.store(true, Ordering::Relaxed);
        }
        match budget.check() {
            Ok(()) => last_allowed = Instant::now(),
            Err(stop) if last_allowed.elapsed() > GRACE_PERIOD => {
                budget.interrupted.store(true, Ordering::Relaxed);
                return Err(stop);
            }
            Err(_) => {}
        }
    }
}
