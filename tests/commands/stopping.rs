//! Runs that are stopped from outside: by limits, Ctrl-C, or output that goes nowhere.

use std::io::Read;
use std::process::{Child, Stdio};

use super::{Folder, run};
use crate::program::Run;

const ENDLESS: &str = "for a in 1..1000000 { for b in 1..1000000 { let c = a } }";
const CHATTY: &str = "for a in 1..1000000 { for b in 1..1000000 { show b } }";

/// Starts a command, and waits for the first byte of its output.
fn under_way(folder: &Folder, arguments: &[&str]) -> Child {
    let mut child = folder.command(arguments).stdin(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    child
}

/// Waits for the end while standard input stays open and silent, and nobody reads the output.
fn left_alone(mut child: Child) -> Run {
    let _input = child.stdin.take();
    child.wait().unwrap();
    child.wait_with_output().unwrap().into()
}

#[cfg(unix)]
pub(super) fn press_ctrl_c(child: &Child) {
    send("INT", child);
}

#[cfg(unix)]
fn send(signal: &str, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

cases![
    the_timeout_keeps_what_was_shown,
    the_timeout_ends_a_blocked_read,
    the_timeout_ends_all_testing,
    memory_is_limited,
    a_closed_pipe_ends_the_run_quietly,
    a_closed_pipe_changes_no_verdict,
    #[cfg(target_os = "linux")]
    a_full_disk_is_reported_once,
    #[cfg(unix)]
    ctrl_c_stops_the_tests_and_still_counts_them,
    #[cfg(unix)]
    ctrl_c_ends_a_blocked_read_or_write,
    #[cfg(unix)]
    a_forced_end_leaves_no_temporary_folder,
    #[cfg(unix)]
    an_ignored_hangup_stays_ignored,
    a_run_that_does_not_finish_leaves_a_failing_report,
    #[cfg(unix)]
    ctrl_c_ends_a_piped_repl_and_says_so,
];

fn the_timeout_keeps_what_was_shown() {
    let run = run(&["run", "--timeout", "500ms", "-e", "1", "-e", ENDLESS]).fails(1, &["limit::time"]);
    assert_eq!(run.out, "1\n");
}

fn the_timeout_ends_a_blocked_read() {
    let folder = Folder::with(&[]);
    let child = folder.command(&["run", "-", "--timeout", "10ms"]).stdin(Stdio::piped()).spawn().unwrap();
    left_alone(child).fails(1, &["limit::time"]);
}

fn the_timeout_ends_all_testing() {
    let folder = Folder::with(&[("a.game", &format!("test \"slow\" {{ {ENDLESS} }}")), ("b.game", "")]);
    let run = folder.run(&["test", "--timeout", "50ms"]).fails(1, &["limit::time"]);
    assert_eq!(run.last_line(), "0 passed, 1 failed");
}

fn memory_is_limited() {
    let hungry = "length([[n, n] for n in 1..500000])";
    run(&["run", "--max-memory", "4MB", "-e", hungry]).fails(1, &["limit::memory", "4 MB"]);
    assert_eq!(run(&["run", "--max-memory", "1GB", "-e", hungry]).success(), "500000\n");
}

fn a_closed_pipe_ends_the_run_quietly() {
    let mut child = under_way(&Folder::with(&[]), &["run", "-e", CHATTY]);
    drop(child.stdout.take());
    left_alone(child).success();
}

/// Commands that write to standard output, and succeed.
const TALKERS: &[&[&str]] = &[
    &["run", "good.game"],
    &["run", "--json", "good.game"],
    &["repl", "good.game"],
    &["test", "good.game"],
    &["examples"],
    &["examples", "pig"],
    &["completions", "zsh"],
    &["--help"],
    &["--version"],
];

fn a_closed_pipe_changes_no_verdict() {
    let folder = Folder::with(&[("good.game", "show 1"), ("bad.game", "show nope")]);
    let closed = || std::io::pipe().unwrap().1;
    let unread = |arguments: &[&str]| Run::from(folder.command(arguments).stdout(closed()).output().unwrap());
    TALKERS.iter().for_each(|arguments| drop(unread(arguments).success()));
    for (arguments, status) in [
        (&["run", "--json", "bad.game"][..], 1),
        (&["repl", "bad.game"], 1),
        (&["test", "good.game", "bad.game"], 1),
        (&["check", "--json", "bad.game"], 1),
        (&["run", "gone.game"], 2),
        (&["examples", "gone"], 2),
        (&["completions", "dos"], 2),
    ] {
        assert_ne!(unread(arguments).fails(status, &[]).err, "");
        assert_eq!(folder.command(arguments).stderr(closed()).output().unwrap().status.code(), Some(status));
    }
}

#[cfg(target_os = "linux")]
fn a_full_disk_is_reported_once() {
    let folder = Folder::with(&[("good.game", "show 1")]);
    for arguments in TALKERS.iter().chain([&&["run", "-e", CHATTY][..]]) {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let run = Run::from(folder.command(arguments).stdout(full).output().unwrap());
        assert_eq!(run.fails(1, &["space left"]).err.matches("io::output").count(), 1);
    }
}

#[cfg(unix)]
fn ctrl_c_stops_the_tests_and_still_counts_them() {
    let folder = Folder::with(&[("a.game", ""), ("b.game", ENDLESS), ("c.game", "")]);
    let child = under_way(&folder, &["test"]);
    press_ctrl_c(&child);
    assert_eq!(left_alone(child).fails(130, &["run::interrupted"]).last_line(), "1 passed, 1 failed");
}

#[cfg(unix)]
fn ctrl_c_ends_a_blocked_read_or_write() {
    let folder = Folder::with(&[("a.game", "")]);
    for arguments in [["test", "a.game", "-"], ["run", "-e", CHATTY]] {
        let child = under_way(&folder, &arguments);
        press_ctrl_c(&child);
        left_alone(child).fails(130, &["run::interrupted"]);
    }
}

#[cfg(unix)]
fn a_forced_end_leaves_no_temporary_folder() {
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::ExitStatusExt;
    let folder = Folder::with(&[("a.game", "save 1 to \"a.json\"; use \"pipe\""), ("tmp/kept", "")]);
    assert!(std::process::Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
    for (signal, end) in [("INT", (Some(130), None)), ("TERM", (None, Some(15))), ("HUP", (None, Some(1)))] {
        let mut child = folder.command(&["test"]).env("TMPDIR", folder.path("tmp")).spawn().unwrap();
        // This opens once the script has saved, and is stuck reading.
        let _silent = std::fs::File::options().write(true).open(folder.path("pipe")).unwrap();
        let [temporary, _] = &folder.names_in("tmp")[..] else { panic!("no temporary folder") };
        assert_eq!(
            folder.path("tmp").join(temporary).metadata().unwrap().permissions().mode() & 0o777,
            0o700
        );
        send(signal, &child);
        // Tests that run under `nohup` pass that on.
        if signal == "HUP" && hangup_is_ignored() {
            send("TERM", &child);
            child.wait().unwrap();
        } else {
            let status = child.wait().unwrap();
            assert_eq!((status.code(), status.signal()), end);
        }
        assert_eq!(folder.names_in("tmp"), ["kept"]);
    }
}

#[cfg(unix)]
fn hangup_is_ignored() -> bool {
    std::process::Command::new("sh").args(["-c", "kill -HUP $$"]).status().unwrap().success()
}

#[cfg(unix)]
fn an_ignored_hangup_stays_ignored() {
    let folder = Folder::with(&[("a.game", "")]);
    let mut shell = std::process::Command::new("sh");
    shell.args([
        "-c",
        r#"trap "" HUP; exec "$0" test --junit r.xml a.game -"#,
        env!("CARGO_BIN_EXE_croupier"),
    ]);
    let mut child =
        shell.current_dir(folder.path(".")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    send("HUP", &child);
    assert_eq!(Run::from(child.wait_with_output().unwrap()).last_line(), "2 passed, 0 failed");
}

fn a_run_that_does_not_finish_leaves_a_failing_report() {
    let folder = Folder::with(&[("a.game", "")]);
    let failures = || folder.read("r.xml").matches("<failure").count();
    // The watchdog ends the first, which is stuck reading, and the second finds no script.
    for (path, status) in [("-", 1), ("missing", 2)] {
        folder.run(&["test", "--junit", "r.xml"]).success();
        assert_eq!(failures(), 0);
        let mut command = folder.command(&["test", "--junit", "r.xml", "--timeout", "500ms", path]);
        left_alone(command.stdin(Stdio::piped()).spawn().unwrap()).fails(status, &[]);
        assert_eq!(failures(), 1);
    }
}

#[cfg(unix)]
fn ctrl_c_ends_a_piped_repl_and_says_so() {
    let folder = Folder::with(&[]);
    let mut child = folder.command(&["repl"]).stdin(Stdio::piped()).spawn().unwrap();
    std::io::Write::write_all(child.stdin.as_mut().unwrap(), b"1\n2\n").unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    press_ctrl_c(&child);
    assert_eq!(left_alone(child).fails(130, &[]).err.matches("run::interrupted").count(), 1);
}
