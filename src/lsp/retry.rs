//! Keeps the server going when a piece of work panics, or is stuck where it cannot look at its budget.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::platform;

/// As much as a main thread usually has.
const STACK_BYTES: usize = 8 << 20;

/// How long work has for parsing, and for stopping by itself after its timeout.
const GRACE_PERIOD: Duration = Duration::from_millis(500);

/// How long work that evaluates nothing is waited for. It may be the search of a large workspace.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// Runs `work` on a thread of its own, and tells it how long it may evaluate for. If it panics, or is stuck as in one
/// huge division, it is left behind and done again with no time to evaluate.
pub(super) fn attempt_twice<T: Send + 'static>(
    timeout: Option<Duration>,
    work: impl FnOnce(Duration) -> T + Clone + Send + 'static,
) -> Result<T, RecvTimeoutError> {
    let attempt = |timeout, wait| {
        let (work, (sender, receiver)) = (work.clone(), mpsc::channel());
        platform::spawn_detached(STACK_BYTES, move || drop(sender.send(work(timeout))));
        receiver.recv_timeout(wait)
    };
    let first = timeout.and_then(|timeout| attempt(timeout, timeout.saturating_add(GRACE_PERIOD)).ok());
    first.map_or_else(|| attempt(Duration::ZERO, LONGEST_WAIT), Ok)
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn work_that_panics_or_is_stuck_is_done_again_without_time() {
        assert_eq!(attempt_twice(Some(Duration::MAX), |timeout| timeout), Ok(Duration::MAX));
        assert_eq!(attempt_twice(Some(Duration::MAX), |timeout| assert!(timeout.is_zero())), Ok(()));
        let stuck = |timeout: Duration| thread::sleep(timeout * 1_000_000);
        assert_eq!(attempt_twice(Some(Duration::from_millis(1)), stuck), Ok(()));
        assert_eq!(attempt_twice(None, |_| panic!("a bug")), Err::<(), _>(RecvTimeoutError::Disconnected));
    }
}
