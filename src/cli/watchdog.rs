//! Ctrl-C, `--timeout` and `--max-memory` for work that cannot look at its budget: one huge multiplication, a blocked read.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};
use std::{process, thread};

use super::{Terminal, litter, terminal};
use crate::budget::{MemoryLimit, Stop};
use crate::diagnostic::Diagnostic;

/// How long a run has to stop by itself, which lets it say where it was.
pub(super) const GRACE: Duration = Duration::from_millis(500);

/// How long the last words may take, if nobody reads them.
const FAREWELL: Duration = Duration::from_millis(150);

/// How often clock and memory are looked at.
pub(super) const PATROL: Duration = Duration::from_millis(50);

/// A list that grows asks for room that it does not fill, so some overshoot means nothing.
const SPARE_BYTES: usize = 256 << 20;

/// Set by Ctrl-C, and shared with the budget of every session.
pub(super) static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Whether the work is over. Whoever is about to end the process keeps it locked.
static STOOD_DOWN: Mutex<bool> = Mutex::new(false);

/// Makes Ctrl-C set `INTERRUPTED`. If `insist`, the process ends when that goes unheeded.
pub(super) fn catch_ctrl_c(terminal: Terminal, insist: bool) {
    // Should this fail, Ctrl-C keeps its usual effect of ending the process.
    let _ = ctrlc::set_handler(move || {
        INTERRUPTED.store(true, Ordering::Relaxed);
        if insist {
            thread::sleep(GRACE);
            if INTERRUPTED.load(Ordering::Relaxed) {
                give_up(stood_down(), terminal, Stop::Interrupted);
            }
        }
    });
}

/// Ends the process if it is still at work shortly after `timeout`, or stays far above `memory`.
pub(super) fn enforce(terminal: Terminal, timeout: Option<Duration>, memory: Option<MemoryLimit>) {
    let started = Instant::now();
    let patrol = move || {
        let mut last_within = started;
        loop {
            thread::sleep(PATROL);
            let exceeded = memory.filter(|limit| {
                (limit.in_use)() > limit.bytes.saturating_add(SPARE_BYTES.max(limit.bytes / 2))
            });
            if exceeded.is_none() {
                last_within = Instant::now();
            }
            let late = timeout.filter(|timeout| started.elapsed() > timeout.saturating_add(GRACE));
            let large = exceeded.filter(|_| last_within.elapsed() > GRACE);
            if let Some(stop) = late.map(Stop::Time).or(large.map(|limit| Stop::Memory(limit.bytes))) {
                let over = stood_down();
                if !*over {
                    give_up(over, terminal, stop);
                }
                return;
            }
        }
    };
    // Where no thread may be started, the budget alone keeps the limits.
    let _ = thread::Builder::new().spawn(patrol);
}

/// The work is done in time, however slowly its last output is read.
pub(super) fn stand_down() {
    *stood_down() = true;
}

fn stood_down() -> MutexGuard<'static, bool> {
    STOOD_DOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn give_up(_exit: MutexGuard<bool>, mut terminal: Terminal, stop: Stop) -> ! {
    let diagnostic = Diagnostic::from(stop);
    let status = terminal::status_of(&diagnostic);
    // On a thread of its own, because standard output may be the very thing that is stuck.
    let (done, reported) = mpsc::channel();
    let unreported = diagnostic.clone();
    thread::spawn(move || {
        terminal.report(&diagnostic);
        let _ = done.send(());
    });
    if reported.recv_timeout(FAREWELL).is_err() {
        thread::spawn(move || terminal::write_diagnostic(&unreported));
        thread::sleep(FAREWELL / 3);
    }
    litter::sweep();
    process::exit(status as i32)
}
