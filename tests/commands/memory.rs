//! The cap on memory, under the limits that Linux can set on a process.

use std::process::Command;

use libtest_mimic::Trial;

use super::{Folder, trial};
use crate::program::Run;

const PROGRAM: &str = env!("CARGO_BIN_EXE_croupier");

pub fn trials() -> Vec<Trial> {
    vec![
        trial(module_path!(), "ulimit_stops_a_run_without_an_abort", ulimit_stops_a_run_without_an_abort),
        trial(module_path!(), "a_cap_within_ulimit_is_kept", a_cap_within_ulimit_is_kept),
        // It needs `unshare`.
        trial(module_path!(), "the_default_is_half_of_the_own_cgroup", the_default_is_half_of_the_own_cgroup)
            .with_ignored_flag(true),
    ]
}

/// Starts threads, and then makes small allocations until it is stopped.
const HUNGRY: &str =
    "board b { last: 20 }; show b.simulate(9000).rolls.mean > 1; length([[[n], [n]] for n in 1..9000000])";

fn under_ulimit(limit: &str, flags: &[&str]) -> Run {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!(r#"ulimit {limit}; exec "$0" "$@""#), PROGRAM, "run", "-e", HUNGRY]);
    // More arenas than there is room for.
    shell.env("MALLOC_ARENA_MAX", "64").args(flags).output().unwrap().into()
}

fn ulimit_stops_a_run_without_an_abort() {
    for limit in ["-v 300000", "-v 100000", "-v 60000", "-d 60000"] {
        for flags in [&[][..], &["--threads", "1000", "--max-memory", "10GB"]] {
            assert_eq!(under_ulimit(limit, flags).fails(1, &["limit::memory"]).out, "true\n");
        }
    }
}

fn a_cap_within_ulimit_is_kept() {
    under_ulimit("-v 300000", &["--max-memory", "180MB"]).fails(1, &["limit::memory", "180 MB"]);
}

/// In a mount namespace of its own, the process is shown files that put it in a cgroup of 64 MB.
fn the_default_is_half_of_the_own_cgroup() {
    let unshare = || {
        let mut command = Command::new("unshare");
        command.args(["--map-root-user", "--mount"]);
        command
    };
    // A container may allow no namespaces.
    if !unshare().arg("true").output().unwrap().status.success() {
        return;
    }
    let folder = Folder::with(&[("cgroup", "0::/ours\n")]);
    for (group, limit) in [("root", "max"), ("root/ours", "67108864")] {
        for (name, text) in [("max", limit), ("current", "0"), ("stat", "anon 0")] {
            folder.write(&format!("{group}/memory.{name}"), text);
        }
    }
    folder.write(
        "mountinfo",
        &format!("2 1 0:2 / {} rw - cgroup2 cgroup2 rw\n", folder.path("root").display()),
    );
    let script =
        r#"for name in cgroup mountinfo; do mount --bind $name /proc/$$/$name; done; exec "$0" "$@""#;
    let mut command = unshare();
    command.current_dir(folder.path(".")).args(["sh", "-ec", script, PROGRAM, "run", "-e", HUNGRY]);
    Run::from(command.output().unwrap()).fails(1, &["limit::memory", "32 MB"]);
}
