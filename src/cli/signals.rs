//! The Unix signals that would end the process with a temporary file left behind. `watchdog` handles Ctrl-C.

use std::{fs, thread};

use nix::sys::signal::{SigSet, Signal, raise};

use super::temporary;

/// Must be called before any thread is started, since threads inherit which signals are blocked.
pub(super) fn catch() {
    // A write past `ulimit -f` then fails as on a full disk.
    let _ = SigSet::from(Signal::SIGXFSZ).thread_block();

    let ending: SigSet =
        [Signal::SIGTERM, Signal::SIGHUP].into_iter().filter(|&it| !is_ignored(it)).collect();
    let _ = ending.thread_block();
    let waiter = thread::Builder::new().spawn(move || {
        if let Ok(signal) = ending.wait() {
            temporary::remove_all();
            // The signal itself ends the process, so that the parent sees the cause.
            let _ = ending.thread_unblock();
            let _ = raise(signal);
        }
    });
    if waiter.is_err() {
        let _ = ending.thread_unblock();
    }
}

/// Whether the parent has had `signal` ignored, as `nohup` does. Linux delivers a blocked signal even then.
fn is_ignored(signal: Signal) -> bool {
    let mask = fs::read_to_string("/proc/self/status").ok().and_then(|status| {
        let digits = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
        u128::from_str_radix(digits.trim(), 16).ok()
    });
    // If Linux does not tell, the signal is best left alone.
    mask.map_or(cfg!(target_os = "linux"), |mask| mask & (1 << (signal as i32 - 1)) != 0)
}
