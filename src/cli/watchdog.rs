//! Ctrl-C, `--timeout` and `--max-memory` for work that cannot check its budget: one huge multiplication, a blocked read.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};
use std::{process, thread};

use super::{Terminal, temporary, terminal, watch};
use crate::budget::{MemoryLimit, Stop};
use crate::diagnostic::Diagnostic;

/// How long a run has to stop by itself, which lets it say where it was.
pub(super) const GRACE_PERIOD: Duration = Duration::from_millis(500);

/// How long to wait for the final error to be written, since its reader may be stuck.
const REPORT_TIMEOUT: Duration = Duration::from_millis(150);

/// How often clock and memory are looked at.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A list that grows asks for room that it does not fill, so some overshoot means nothing.
const SPARE_BYTES: usize = 256 << 20;

/// Set by Ctrl-C, and shared with the budget of every session.
pub(super) static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Whether the work is over. Whoever is about to end the process keeps it locked.
static DISARMED: Mutex<bool> = Mutex::new(false);

/// Makes Ctrl-C set `INTERRUPTED`. If `force_exit`, the process ends when that goes unheeded.
pub(super) fn catch_ctrl_c(terminal: Terminal, force_exit: bool) {
    // Should this fail, Ctrl-C keeps its usual effect of ending the process.
    let _ = ctrlc::set_handler(move || {
        INTERRUPTED.store(true, Ordering::Relaxed);
        if force_exit {
            thread::sleep(GRACE_PERIOD);
            if INTERRUPTED.load(Ordering::Relaxed) {
                report_and_exit(disarmed(), terminal, Stop::Interrupted);
            }
        }
    });
}

/// Ends the process if it is still at work shortly after `timeout`, or stays far above `memory`.
pub(super) fn enforce(mut terminal: Terminal, timeout: Option<Duration>, memory: Option<MemoryLimit>) {
    let started = Instant::now();
    let poll = move || {
        let mut last_within = started;
        loop {
            thread::sleep(POLL_INTERVAL);
            let exceeded = memory.filter(|limit| {
                (limit.in_use)() > limit.bytes.saturating_add(SPARE_BYTES.max(limit.bytes / 2))
            });
            if exceeded.is_none() {
                last_within = Instant::now();
            }
            let late = timeout.filter(|timeout| started.elapsed() > timeout.saturating_add(GRACE_PERIOD));
            let large = exceeded.filter(|_| last_within.elapsed() > GRACE_PERIOD);
            if let Some(stop) = late.map(Stop::Time).or(large.map(|limit| Stop::Memory(limit.bytes))) {
                let over = disarmed();
                match stop {
                    _ if *over => {}
                    // The next change ends the work.
                    Stop::Time(_) if watch::is_on() => {
                        drop(over);
                        terminal.report(&stop.into());
                        watch::say_waiting();
                    }
                    _ => report_and_exit(over, terminal, stop),
                }
                return;
            }
        }
    };
    // Where no thread may be started, the budget alone keeps the limits.
    let _ = thread::Builder::new().spawn(poll);
}

/// Called when the work is done, so that a slow reader of the last output cannot cause a timeout.
pub(super) fn disarm() {
    *disarmed() = true;
}

fn disarmed() -> MutexGuard<'static, bool> {
    DISARMED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn report_and_exit(_exit: MutexGuard<bool>, mut terminal: Terminal, stop: Stop) -> ! {
    let diagnostic = Diagnostic::from(stop);
    let status = terminal::status_of(&diagnostic);
    // On a thread of its own, because standard output may be the very thing that is stuck.
    let (done, reported) = mpsc::channel();
    let unreported = diagnostic.clone();
    thread::spawn(move || {
        terminal.report(&diagnostic);
        let _ = done.send(());
    });
    if reported.recv_timeout(REPORT_TIMEOUT).is_err() {
        thread::spawn(move || terminal::write_diagnostic(&unreported));
        thread::sleep(REPORT_TIMEOUT / 3);
    }
    temporary::remove_all();
    process::exit(status as i32)
}
