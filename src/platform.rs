//! The clock, randomness and threads: all that the library needs of its platform, and that differs in a browser.

use std::hash::{BuildHasher, RandomState};
use std::panic::resume_unwind;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
/// The standard library's `Instant`, except on wasm, where that one panics and this one asks JavaScript.
pub(crate) use web_time::Instant;
use web_time::SystemTime;

/// A number that differs from run to run.
pub(crate) fn random_seed() -> u64 {
    // On wasm `RandomState` is not random, so the time is mixed in.
    RandomState::new().hash_one(SystemTime::now())
}

/// Starts `work` on a thread that nobody waits for, and says whether there was one to be had.
pub(crate) fn spawn_detached(stack_bytes: usize, work: impl FnOnce() + Send + 'static) -> bool {
    std::thread::Builder::new().stack_size(stack_bytes).spawn(work).is_ok()
}

/// The pool that was used last. It is taken out while in use, so that no call waits for the jobs of another.
static IDLE_POOL: Mutex<Option<ThreadPool>> = Mutex::new(None);

/// Does `work` on each of `jobs`, on at most `threads` threads, and gives the results in the order of the jobs.
///
/// The calling thread does all the work if there is one job or one thread, or if no thread can be started, as on
/// wasm. So no job may wait for another.
pub(crate) fn parallel_map<J: Send, R: Send>(
    threads: usize,
    jobs: impl IntoIterator<Item = J>,
    work: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    let jobs: Vec<J> = jobs.into_iter().collect();
    Threads::with(if jobs.len() > 1 { threads } else { 1 }, |threads| threads.map(jobs, &work))
}

/// For many short rounds of jobs, between which the threads stay awake.
#[derive(Clone, Copy)]
pub(crate) struct Threads {
    are_several: bool,
}

impl Threads {
    /// Runs `work` on one of at most so many `threads`.
    pub fn with<R: Send>(threads: usize, work: impl FnOnce(Self) -> R + Send) -> R {
        let Some(pool) = (threads > 1).then(|| take_pool(threads)).flatten() else {
            return work(Self { are_several: false });
        };
        let run = || pool.install(|| work(Self { are_several: true }));
        // A thread of another pool would take up that pool's jobs while it waits, and those may wait for it in turn.
        let result = match rayon::current_thread_index() {
            Some(_) => std::thread::scope(|scope| {
                scope.spawn(run).join().unwrap_or_else(|panic| resume_unwind(panic))
            }),
            None => run(),
        };
        *IDLE_POOL.lock().unwrap_or_else(PoisonError::into_inner) = Some(pool);
        result
    }

    /// As `parallel_map`.
    pub fn map<J: Send, R: Send>(
        self,
        jobs: impl IntoIterator<Item = J>,
        work: impl Fn(J) -> R + Sync,
    ) -> Vec<R> {
        if !self.are_several {
            return jobs.into_iter().map(work).collect();
        }
        // Jobs are few and uneven, so an idle thread may take any single one.
        Vec::from_iter(jobs).into_par_iter().with_max_len(1).map(&work).collect()
    }
}

/// Of one thing for each thread of `parallel_map`, that of this thread.
pub(crate) fn of_this_thread<T>(all: &[Mutex<T>]) -> MutexGuard<'_, T> {
    all[rayon::current_thread_index().unwrap_or(0) % all.len()].lock().unwrap_or_else(PoisonError::into_inner)
}

fn take_pool(threads: usize) -> Option<ThreadPool> {
    let idle = IDLE_POOL.lock().unwrap_or_else(PoisonError::into_inner).take();
    idle.filter(|pool| pool.current_num_threads() == threads)
        .or_else(|| ThreadPoolBuilder::new().num_threads(threads).build().ok())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::thread;

    use super::*;

    #[test]
    fn results_come_in_order_from_no_more_threads_than_allowed() {
        for threads in [0, 1, 3, 2] {
            let results = parallel_map(threads, 0..100, |job| (job, thread::current().id()));
            let (order, workers): (Vec<_>, HashSet<_>) = results.into_iter().unzip();
            assert_eq!(order, Vec::from_iter(0..100));
            assert!(workers.len() <= threads.max(1));
            assert_eq!(workers.contains(&thread::current().id()), threads <= 1);
        }
    }
}
