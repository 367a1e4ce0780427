//! Keeps the server going when a piece of work panics, or is stuck where it cannot look at its budget.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::platform;

/// As much as a main thread usually has.
const STACK_BYTES: usize = 8 << 20;

/// Runs `work` on a thread of its own, which is left behind if it has not finished after `patience`.
pub(super) fn supervise<T: Send + 'static>(
    patience: Duration,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, RecvTimeoutError> {
    let (sender, receiver) = mpsc::channel();
    platform::spawn_detached(STACK_BYTES, move || drop(sender.send(work())));
    receiver.recv_timeout(patience)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_panics_or_is_stuck_is_an_error() {
        assert_eq!(supervise(Duration::MAX, || 7), Ok(7));
        assert_eq!(
            supervise(Duration::MAX, || panic!("a bug")),
            Err::<(), _>(RecvTimeoutError::Disconnected)
        );
        let (_never_sends, receiver) = mpsc::channel::<()>();
        assert_eq!(supervise(Duration::ZERO, move || receiver.recv()), Err(RecvTimeoutError::Timeout));
    }
}
