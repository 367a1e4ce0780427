//! The limits that the operating system sets on the process.

#[cfg(unix)]
use nix::sys::resource::{Resource, getrlimit};
#[cfg(unix)]
use nix::sys::signal::{SigSet, Signal};
use sysinfo::{MemoryRefreshKind, System};

/// The least of the machine's memory, the container's and what `ulimit` allows. None where the system tells of none.
pub(super) fn memory() -> Option<usize> {
    let limits = installed().into_iter();
    #[cfg(unix)]
    let limits = limits.chain([Resource::RLIMIT_AS, Resource::RLIMIT_DATA].into_iter().filter_map(allowed));
    limits.min().map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX))
}

fn installed() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let machine = Some(system.total_memory()).filter(|&bytes| bytes > 0)?;
    Some(system.cgroup_limits().map_or(machine, |limits| limits.total_memory.min(machine)))
}

#[cfg(unix)]
#[allow(clippy::useless_conversion, reason = "the type of a limit differs between systems")]
fn allowed(resource: Resource) -> Option<u64> {
    getrlimit(resource).ok().and_then(|(soft, _)| soft.try_into().ok())
}

/// Makes a write past `ulimit -f` fail as on a full disk, and not end the process. Threads inherit this.
pub(super) fn survive_oversized_files() {
    #[cfg(unix)]
    let _ = SigSet::from(Signal::SIGXFSZ).thread_block();
}
