//! The limits that the operating system sets on the process, and how the program keeps within them.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// The address space that the program's code and the stacks of its standing threads take.
const OWN_BYTES: usize = 40 << 20;

/// Enough for a small script, however tight `ulimit` is.
const LEAST_CAP: usize = 1 << 20;

/// The stack that Rust gives a new thread.
const STACK_BYTES: usize = 2 << 20;

/// The cap on memory, given the one that was `asked` for. None where nothing sets a limit.
pub(super) fn memory_cap(asked: Option<usize>) -> Option<usize> {
    let room = ulimit().map(|bytes| bytes.saturating_sub(OWN_BYTES));
    // An allocation past `ulimit` aborts the process, so a cap that lies beyond it is lowered.
    if asked.is_some_and(|asked| room.is_none_or(|room| asked <= room)) {
        return asked;
    }
    // The last third is for what the allocator takes beyond the bytes that are asked of it.
    let safe = room.map(|room| (room / 3 * 2).max(LEAST_CAP));
    let wanted = asked.or_else(|| Some([installed(), ulimit()].into_iter().flatten().min()? / 2));
    [wanted, safe].into_iter().flatten().min()
}

/// How many threads `ulimit` leaves room for, if it sets a limit.
pub(super) fn most_threads() -> Option<usize> {
    ulimit().map(|bytes| one_per_thread(bytes, STACK_BYTES))
}

/// How many threads may each reserve `size` bytes: the main one, and as many as fit in a sixteenth of `limit`.
fn one_per_thread(limit: usize, size: usize) -> usize {
    1 + limit / 16 / size
}

/// The machine's memory, or the limit of this process's cgroup if that is less.
fn installed() -> Option<usize> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let machine = Some(system.total_memory()).filter(|&bytes| bytes > 0)?;
    // `System::cgroup_limits` would read the root cgroup, which is ours only in some containers.
    let cgroup = sysinfo::get_current_pid().ok().and_then(|pid| {
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[pid]),
            false,
            ProcessRefreshKind::nothing(),
        );
        system.process(pid)?.cgroup_limits()
    });
    let bytes = cgroup.map_or(machine, |limits| limits.total_memory.min(machine));
    Some(usize::try_from(bytes).unwrap_or(usize::MAX))
}

/// The lesser of `ulimit -v` and `ulimit -d`, in bytes.
#[cfg(unix)]
fn ulimit() -> Option<usize> {
    use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};
    let limits = [Resource::RLIMIT_AS, Resource::RLIMIT_DATA].map(getrlimit).into_iter().flatten();
    limits.map(|(soft, _)| soft).filter(|&soft| soft != RLIM_INFINITY).min()?.try_into().ok()
}

#[cfg(not(unix))]
fn ulimit() -> Option<usize> {
    None
}

/// Under `ulimit`, starts the program again with no more of glibc's arenas than there is room for.
///
/// glibc reserves an arena for each thread that allocates, which `ulimit -v` counts and the gauge of memory does
/// not. Without `unsafe`, their number can be set only by a variable that glibc reads when a program starts.
pub(super) fn limit_arenas() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use std::env;
        use std::os::unix::process::CommandExt;
        use std::process::Command;

        const VARIABLE: &str = "MALLOC_ARENA_MAX";
        const ARENA_BYTES: usize = 64 << 20;

        let Some(most) = ulimit().map(|bytes| one_per_thread(bytes, ARENA_BYTES)) else { return };
        let set = env::var(VARIABLE).ok().and_then(|arenas| arenas.parse().ok());
        if !set.is_some_and(|arenas| (1..=most).contains(&arenas))
            && let Ok(program) = env::current_exe()
        {
            // This returns only if it fails, and the program then goes on as it is.
            let _ = Command::new(program).args(env::args_os().skip(1)).env(VARIABLE, most.to_string()).exec();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stacks_take_at_most_a_sixteenth_of_the_address_space() {
        let threads = [16 << 20, 300_000 << 10, 8 << 30].map(|limit| one_per_thread(limit, STACK_BYTES));
        assert_eq!(threads, [1, 10, 257]);
    }
}
