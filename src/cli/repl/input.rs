//! Standard input that is no terminal. A thread reads ahead, so that Ctrl-C is noticed while the pipe is silent.

use std::io::{self, BufRead, Read};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use encoding_rs::{Encoding, UTF_8};

use super::entries;
use crate::cli::watchdog::{GRACE_PERIOD, POLL_INTERVAL};
use crate::limits;

const LINES_AHEAD: usize = 10_000;

/// Pieces that can be decoded alone: lines, or all of the input if it is UTF-16.
static CHUNKS: LazyLock<Mutex<Receiver<io::Result<Vec<u8>>>>> = LazyLock::new(|| {
    let (sender, receiver) = mpsc::sync_channel(LINES_AHEAD);
    thread::spawn(move || {
        let mut input = io::stdin().lock().take(limits::SOURCE_BYTES as u64 + 1);
        for number in 0usize.. {
            let mut bytes = vec![];
            let mut outcome = input.read_until(b'\n', &mut bytes);
            if number == 0 && Encoding::for_bom(&bytes).is_some_and(|(encoding, _)| encoding != UTF_8) {
                outcome = input.read_to_end(&mut bytes);
            }
            if entries::may_save(&bytes) {
                let _ = MAY_SAVE.set(true);
            }
            let ended = outcome.is_ok() && bytes.is_empty();
            if ended || sender.send(outcome.map(|_| bytes)).is_err() {
                break;
            }
        }
        let _ = MAY_SAVE.set(false);
    });
    Mutex::new(receiver)
});

/// Known at the first piece that may save, or else at the end of the input.
static MAY_SAVE: OnceLock<bool> = OnceLock::new();

static LINES_OF_GAMES: AtomicUsize = AtomicUsize::new(0);

/// The next piece, if it comes before it is time to look for Ctrl-C.
pub(super) fn next_chunk() -> Result<io::Result<Vec<u8>>, RecvTimeoutError> {
    CHUNKS.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(POLL_INTERVAL)
}

/// The same for a game, whose lines the REPL must still count.
pub(in crate::cli) fn next_chunk_of_game() -> Result<io::Result<Vec<u8>>, RecvTimeoutError> {
    next_chunk().inspect(|_| _ = LINES_OF_GAMES.fetch_add(1, Ordering::Relaxed))
}

/// How many lines games have read since this was last asked.
pub(super) fn take_lines_of_games() -> usize {
    LINES_OF_GAMES.swap(0, Ordering::Relaxed)
}

/// Whether the input may save a file, as far as can be found out soon. It may be endless, or stay silent.
pub(super) fn may_save() -> bool {
    LazyLock::force(&CHUNKS);
    let started = Instant::now();
    while MAY_SAVE.get().is_none() && started.elapsed() < GRACE_PERIOD {
        thread::sleep(Duration::from_millis(1));
    }
    MAY_SAVE.get() == Some(&true)
}
