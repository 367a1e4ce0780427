//! Long solves at a terminal: the progress bar, and the ways to stop them. No step waits for time to pass.

use std::process::Command;

use rexpect::process::WaitStatus;
use rexpect::session::{PtySession, spawn_command};

use super::run;

/// Takes very little memory, and many seconds on any machine.
const LONG: &str = "supersix duel { players: 2, sticks: 7500 }; duel.rolls.mean";
const BAR: &str = "solving Super Six  ";
const ERASED: &str = "\r\x1b[2K";
/// The line editor turns bracketed paste on when it shows a prompt.
const PROMPT: &str = "\x1b[?2004h";

cases![
    ctrl_c_erases_the_bar_and_stops_the_solve,
    the_timeout_stops_the_solve,
    the_memory_limit_stops_the_solve,
    the_repl_shows_the_bar_and_outlives_the_solve,
    every_kind_of_long_work_shows_a_bar_and_stops,
    the_bar_fits_a_narrow_terminal,
    only_steady_work_shows_the_time_left,
    a_pipe_gets_no_bar,
];

fn at_terminal(arguments: &[&str]) -> PtySession {
    spawn(Command::new(env!("CARGO_BIN_EXE_croupier")), arguments)
}

fn spawn(mut command: Command, arguments: &[&str]) -> PtySession {
    command.args(arguments).env_clear().env("TERM", "xterm").env("NO_COLOR", "1");
    let mut pty = spawn_command(command, Some(60_000)).unwrap();
    pty.process_mut().set_kill_timeout(Some(1000));
    pty
}

/// What is still to be written by a command that ends with `status`.
fn last_words(mut pty: PtySession, status: i32) -> String {
    let rest = pty.exp_eof().unwrap();
    assert!(matches!(pty.process().wait().unwrap(), WaitStatus::Exited(_, code) if code == status), "{rest}");
    rest
}

/// Any bar in `screen` is erased before the diagnostic, which names the place of the solve.
fn assert_stopped(screen: &str, code: &str) {
    let (bars, after) = screen.rsplit_once(ERASED).unwrap_or(("", screen));
    assert!(!bars.contains(code) && !after.contains(BAR), "{screen:?}");
    assert!(after.contains(code) && after.contains(".rolls."), "{screen:?}");
}

fn ctrl_c_erases_the_bar_and_stops_the_solve() {
    let mut pty = at_terminal(&["run", "-e", LONG]);
    pty.exp_string(BAR).unwrap();
    pty.exp_string("%").unwrap();
    pty.send_control('c').unwrap();
    let screen = last_words(pty, 130);
    assert!(screen.contains(ERASED), "{screen:?}");
    assert_stopped(&screen, "run::interrupted");
}

fn the_timeout_stops_the_solve() {
    assert_stopped(&last_words(at_terminal(&["run", "--timeout", "800ms", "-e", LONG]), 1), "limit::time");
}

fn the_memory_limit_stops_the_solve() {
    // The first is refused before it starts, and the second once its list of positions has grown.
    for code in ["sticks: 6 }; g.rolls.mean", "sticks: 4 }; g.rolls.variance"] {
        let code = format!("supersix g {{ players: 6, {code}");
        let screen = last_words(at_terminal(&["run", "--max-memory", "4MB", "-e", &code]), 1);
        assert_stopped(&screen, "limit::memory");
        assert!(screen.contains("simulate"), "{screen}");
    }
}

fn the_repl_shows_the_bar_and_outlives_the_solve() {
    let mut pty = at_terminal(&[]);
    pty.exp_string(PROMPT).unwrap();
    pty.send_line(LONG).unwrap();
    pty.exp_string(BAR).unwrap();
    pty.send_control('c').unwrap();
    let screen = pty.exp_string(PROMPT).unwrap();
    assert!(screen.rsplit_once(ERASED).is_some_and(|(_, after)| after.contains("interrupted")), "{screen:?}");
    pty.send_line("6 * 7 * 1000").unwrap();
    pty.exp_string("42000").unwrap();
    pty.exp_string(PROMPT).unwrap();
    pty.send_line(":quit").unwrap();
    last_words(pty, 0);
}

/// Each would take minutes or more.
const ENDLESS_WORK: &[(&str, &str)] = &[
    ("working", "for a in 1..1000000 { for b in 1..1000000 { let c = a } }"),
    ("combining dice", "(300d6 * 2) * (3000d6 * 2)"),
    (
        "listing positions",
        "game g { shared n = 0; move m { n += roll(d2); for i in 1..1000 { n = n * 1 } } }; g.winner",
    ),
    ("working out a pool", "250d100.highest(125).mean"),
    ("simulating", "board b { last: 100 }; b.simulate(10^14).rolls.mean"),
    ("following play", "board b { last: 100000, overshoot: \"bounce\" }; b.exact.after(100000).mean"),
];

fn every_kind_of_long_work_shows_a_bar_and_stops() {
    for (task, code) in ENDLESS_WORK {
        let mut pty = at_terminal(&["run", "-e", code]);
        pty.exp_string(&format!("{task}  ")).unwrap();
        pty.send_control('c').unwrap();
        let screen = last_words(pty, 130);
        assert!(screen.contains("run::interrupted"), "{screen:?}");
    }
}

fn the_bar_fits_a_narrow_terminal() {
    for columns in [20, 60] {
        let script = format!("stty cols {columns} rows 24; exec \"$0\" run -e \"$1\"");
        let mut pty = spawn(Command::new("/bin/sh"), &["-c", &script, env!("CARGO_BIN_EXE_croupier"), LONG]);
        pty.exp_string(BAR).unwrap();
        pty.exp_string(ERASED).unwrap();
        let line = pty.exp_string(ERASED).unwrap();
        // The terminal's reader takes each byte for a character.
        let line = String::from_utf8(line.chars().map(|byte| byte as u8).collect()).unwrap();
        // It ends in a carriage return, so that an echoed `^C` stays on the line that is erased.
        assert!(line.starts_with(BAR) && line.ends_with('\r') && line.chars().count() <= columns, "{line:?}");
        pty.send_control('c').unwrap();
        last_words(pty, 130);
    }
}

fn only_steady_work_shows_the_time_left() {
    for (code, is_steady) in
        [("board b { last: 100 }; b.simulate(10^14).rolls.mean", true), (ENDLESS_WORK[2].1, false)]
    {
        let mut pty = at_terminal(&["run", "-e", code]);
        let (before, _) = pty.exp_regex(if is_steady { "s, about .* left" } else { "  [2-9] s" }).unwrap();
        assert!(!before.contains("left"), "{before:?}");
        pty.send_control('c').unwrap();
        last_words(pty, 130);
    }
}

fn a_pipe_gets_no_bar() {
    let run = run(&["run", "--timeout", "800ms", "-e", LONG]).fails(1, &["limit::time"]);
    assert!(!run.err.contains(['\r', '\x1b']), "{:?}", run.err);
}
