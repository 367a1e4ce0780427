//! The REPL as a person meets it. Every step waits for something that the REPL writes, never for time to pass.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use libtest_mimic::Trial;
use rexpect::process::WaitStatus;
use rexpect::session::{PtySession, spawn_command};

use super::{assert_has, folder_with};

pub fn trials() -> Vec<Trial> {
    trials![
        an_expression_is_shown_and_named,
        an_entry_goes_on_over_lines,
        a_paste_is_one_entry,
        lines_typed_ahead_are_kept,
        ctrl_c_abandons_a_half_typed_entry,
        ctrl_c_stops_only_the_running_entry,
        a_dumb_terminal_heeds_ctrl_c_and_keeps_its_prompt_out_of_the_results,
        clicolor_turns_colour_off_or_on,
        an_entry_that_is_stuck_is_abandoned_and_leaves_no_trace,
        each_entry_has_the_whole_timeout,
        tab_completes,
        a_game_completes_its_moves_and_outlasts_ctrl_c,
        entries_are_coloured_unless_that_is_turned_off,
        two_repls_share_their_history,
        history_is_kept_under_the_home_folder,
        the_history_file_keeps_its_form,
        without_a_usable_home_it_says_so_once,
        a_full_disk_keeps_the_old_history,
        reload_picks_up_a_mended_file,
    ]
}

/// The editor turns bracketed paste on when it is ready for keys, and off when it has an entry.
const READY: &str = "\x1b[?2004h";
const ACCEPTED: &str = "\x1b[?2004l";

struct User {
    pty: PtySession,
    /// What was printed before the first prompt.
    greeting: String,
}

impl User {
    fn start(folder: &Path, prepare: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_croupier"));
        command.current_dir(folder).env_clear().env("TERM", "xterm").env("NO_COLOR", "1").env("HOME", folder);
        prepare(&mut command);
        let mut pty = spawn_command(command, Some(60_000)).unwrap();
        pty.process_mut().set_kill_timeout(Some(1000));
        let greeting = pty.exp_string(READY).unwrap();
        Self { pty, greeting }
    }

    fn in_folder(folder: &Path) -> Self {
        Self::start(folder, |command| command)
    }

    fn press(&mut self, keys: &str) {
        self.pty.send(keys).unwrap();
        self.pty.flush().unwrap();
    }

    fn see(&mut self, text: &str) -> String {
        self.pty.exp_string(text).unwrap()
    }

    /// What is printed between the end of an entry and the next prompt.
    fn answer(&mut self) -> String {
        self.see(ACCEPTED);
        self.see(READY).replace('\r', "").trim().into()
    }

    fn enter(&mut self, keys: &str) -> String {
        self.press(&format!("{keys}\r"));
        self.answer()
    }

    fn paste(&mut self, text: &str) -> String {
        self.enter(&format!("\x1b[200~{text}\x1b[201~"))
    }

    fn leave(mut self, keys: &str) {
        self.press(keys);
        self.pty.exp_eof().unwrap();
        assert!(matches!(self.pty.process().wait().unwrap(), WaitStatus::Exited(_, 0)));
    }
}

const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";
const UP: &str = "\x1b[A";

/// Shows `started`, and then works for hours.
const ENDLESS: &str = "show \"started\"; for a in 1..1000000 { for b in 1..1000000 { let c = a + b } }";

fn a_game_completes_its_moves_and_outlasts_ctrl_c() {
    let script = "game g { players: 2; each n = 0; move small { n += 1 }; move large { n += roll(d6) }; mover wins if n > 10^9 }";
    let folder = folder_with(&[("x.game", script)]);
    let mut user = User::start(folder.path(), |command| command.args(["play", "x.game"]));
    assert_has(&user.greeting, "1) small");
    user.press("s\t\r");
    user.see("Player 1 plays small");
    user.press(CTRL_C);
    assert_has(&user.see(READY), "can go on with \"random\"");
    assert_has(&user.enter("random"), "Player 2 plays ");
    user.leave(CTRL_D);

    let mut user = User::start(folder.path(), |command| command.args(["repl", "x.game"]));
    assert_has(&user.enter(":play g"), "Player 1 to move.");
    user.press(CTRL_C);
    assert_has(&user.answer(), "g.play(dice: [], moves: [])");
    assert_eq!(user.enter("6 * 7"), "42");
    user.leave(CTRL_D);
}

fn an_expression_is_shown_and_named() {
    let folder = folder_with(&[]);
    let mut user = User::in_folder(folder.path());
    assert_has(&user.greeting, ":help");
    assert_eq!(user.enter("6 * 7"), "42");
    assert_has(&user.enter("_ / 0"), "eval::division_by_zero");
    assert_eq!(user.enter(""), "");
    assert_eq!(user.enter("_ + 1"), "43");
    assert_has(&user.enter(".mean"), "`_.`");
    assert_has(&user.enter("test \"later\" { expect false }"), "has not run");
    user.leave(":quit\r");
}

fn an_entry_goes_on_over_lines() {
    let folder = folder_with(&[]);
    let mut user = User::in_folder(folder.path());
    assert_eq!(user.enter("board b {\r  last: 10  # (\r\r  teleporters: [3 ->\r1]\r}"), "");
    assert_eq!(user.enter("b.landings +\r[0]"), "[1, 2, 4, 5, 6, 0]");
    assert_eq!(user.enter("if false\rthen 1\relse 2"), "2");
    assert_has(&user.enter("(1]"), "syntax::");
    user.leave(CTRL_D);
}

fn a_paste_is_one_entry() {
    let folder = folder_with(&[]);
    let mut user = User::in_folder(folder.path());
    assert_eq!(user.paste("let a = 2d6\r\n\t.mean\r\na\r\n_ + 1\r\n"), "7\n8");
    assert_has(&user.paste("let a = 0\na\n1 / a"), "eval::division_by_zero");
    assert_eq!(user.enter("[a, _]"), "[7, 8]");
    assert_has(&user.paste(":reset\nlet b = 3\n:list"), "b  3");
    user.leave(CTRL_D);
}

fn lines_typed_ahead_are_kept() {
    let folder = folder_with(&[]);
    let mut user = User::in_folder(folder.path());
    user.press("1\r_ + 1\r_ + 1\r");
    assert_eq!([user.answer(), user.answer(), user.answer()], ["1", "2", "3"]);
    user.leave(CTRL_D);
}

fn ctrl_c_abandons_a_half_typed_entry() {
    let folder = folder_with(&[]);
    let mut user = User::in_folder(folder.path());
    user.enter("let a = 1");
    user.press(&format!("let a = [2,\r3{CTRL_C}"));
    assert_eq!(user.answer(), "");
    assert_eq!(user.enter("a"), "1");
    user.leave(CTRL_D);
}

fn ctrl_c_stops_only_the_running_entry() {
    let folder = folder_with(&[]);
    let mut user = User::in_folder(folder.path());
    user.enter("let kept = 1");
    for _ in 0..2 {
        user.press(&format!("let kept = 2; {ENDLESS}\r"));
        user.see(ACCEPTED);
        user.see("started");
        user.press(CTRL_C);
        assert_has(&user.see(READY), "interrupted");
        assert_eq!(user.enter("sum([kept for n in 1..10000])"), "10000");
    }
    user.leave(CTRL_D);
}

fn a_dumb_terminal_heeds_ctrl_c_and_keeps_its_prompt_out_of_the_results() {
    for term in ["dumb", "emacs"] {
        let folder = folder_with(&[]);
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec "$0" > results"#, env!("CARGO_BIN_EXE_croupier")]);
        command.current_dir(folder.path()).env("TERM", term).env("HOME", folder.path());
        command.env("CROUPIER_HISTORY", "~/typed");
        let mut pty = spawn_command(command, Some(60_000)).unwrap();
        pty.process_mut().set_kill_timeout(Some(1000));
        let mut user = User { pty, greeting: String::new() };
        // The terminal drops unread input at Ctrl-C, so the REPL may or may not have seen the open bracket.
        // A line that comes in together with Ctrl-C starts the next entry, which a second one then abandons.
        for keys in ["let a = [1,\n2]\n", CTRL_C, &format!("let a = [3,\n4{CTRL_C}"), CTRL_C, "a\n"] {
            user.see(">> ");
            user.press(keys);
        }
        user.see(">> ");
        user.leave(CTRL_D);
        assert_eq!(fs::read_to_string(folder.path().join("results")).unwrap(), "[1, 2]\n");
        assert_eq!(fs::read_to_string(folder.path().join("typed")).unwrap().lines().count(), 2);
    }
}

fn clicolor_turns_colour_off_or_on() {
    for (term, clicolor, coloured) in [("xterm", "0", false), ("dumb", "0", false), ("dumb", "1", true)] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_croupier"));
        command.args(["-e", "1 / 0"]).env_clear().env("TERM", term).env("CLICOLOR", clicolor);
        let screen = spawn_command(command, Some(60_000)).unwrap().exp_eof().unwrap();
        assert_eq!(screen.contains('\x1b'), coloured, "{screen:?}");
    }
}

fn an_entry_that_is_stuck_is_abandoned_and_leaves_no_trace() {
    let folder = folder_with(&[]);
    let mut user = User::in_folder(folder.path());
    user.enter("let kept = 1");
    let entries = [r#"let kept = 2; use "one"; save 1 to "late.json"; show "late""#, ":load two"];
    for (name, entry) in ["one", "two"].into_iter().zip(entries) {
        let pipe = folder.path().join(name);
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        user.press(&format!("{entry}\r"));
        user.see(ACCEPTED);
        // This opens once the entry is stuck reading.
        let mut writer = fs::File::options().write(true).open(&pipe).unwrap();
        user.press(CTRL_C);
        assert_has(&user.see(READY), "interrupted");
        writer.write_all(b"let kept = 3").unwrap();
        drop(writer);
        assert_eq!(user.enter("sum([kept for n in 1..100000])"), "100000");
    }
    user.leave(CTRL_D);
    assert!(!folder.path().join("late.json").exists());
}

fn each_entry_has_the_whole_timeout() {
    let folder = folder_with(&[]);
    let mut user = User::start(folder.path(), |command| command.args(["repl", "--timeout", "1s"]));
    assert_has(&user.enter(ENDLESS), "limit::time");
    assert_eq!(user.enter("sum([1 for n in 1..10000])"), "10000");
    user.leave(CTRL_D);
}

fn tab_completes() {
    let folder =
        folder_with(&[("my games/first.game", "let one = 1"), ("my games/second.game", "let two = 2")]);
    let mut user = User::in_folder(folder.path());
    assert_eq!(user.enter("boa\t garden { la\t10, tel\t[3 -> 9] }"), "");
    assert_eq!(user.enter("gard\t.with(sta\t2).lan\t"), "[4, 5, 6, 7, 8, 9]");
    assert_has(&user.enter(":lo\tmy\tf\t"), "my games/first.game");
    assert_eq!(user.enter("use \"my\ts\t; one + two"), "3");
    user.press("2d6.at_\t");
    user.see("at_least");
    user.see("at_most");
    assert_eq!(user.enter("m\t(12)"), "1");
    user.leave(CTRL_D);
}

fn entries_are_coloured_unless_that_is_turned_off() {
    let folder = folder_with(&[]);
    let drawn = |mut user: User| {
        user.press("show \"hi\"\r");
        user.see(ACCEPTED)
    };
    assert_has(
        &drawn(User::start(folder.path(), |command| command.env_remove("NO_COLOR"))),
        "\x1b[32m\"hi\"",
    );
    assert!(!drawn(User::in_folder(folder.path())).contains("\x1b[32m"));
}

fn two_repls_share_their_history() {
    let folder = folder_with(&[]);
    let start = || User::start(folder.path(), |command| command.env("CROUPIER_HISTORY", "new/folder/typed"));
    let (mut one, mut other) = (start(), start());
    one.enter("10");
    other.enter("20");
    one.enter("[\"a\\nb\",\r30]");

    // Neither has ended, so this holds after a crash too.
    let mut third = start();
    assert_eq!(third.enter(UP), "[\"a\\nb\", 30]");
    let typed = fs::read_to_string(folder.path().join("new/folder/typed")).unwrap();
    assert_eq!(typed.lines().take(2).collect::<Vec<_>>(), ["\"10\"", "\"20\""]);
}

fn history_is_kept_under_the_home_folder() {
    let folder = folder_with(&[]);
    User::in_folder(folder.path()).enter("6 * 7");
    assert!(folder.path().join(".local/state/croupier/history").is_file());
    assert_eq!(User::in_folder(folder.path()).enter(UP), "42");
}

/// Later releases read and write this same form.
fn the_history_file_keeps_its_form() {
    let old = "\"1 +\\n2\"\nnot an entry\n\"\\\"\\u0041\\\\\\\\\\\"\"\n\"cut of";
    let folder = folder_with(&[("typed", old)]);
    let mut user = User::start(folder.path(), |command| command.env("CROUPIER_HISTORY", "typed"));
    assert_eq!(user.enter(UP), "A\\");
    assert_eq!(user.enter(&UP.repeat(2)), "3");
    user.enter("[\"a\\nb\",\r4]  ");
    user.enter("");
    let added = concat!("\n", r#""1 +\n2""#, "\n", r#""[\"a\\nb\",\n4]""#, "\n");
    assert_eq!(fs::read_to_string(folder.path().join("typed")).unwrap(), format!("{old}{added}"));
}

fn without_a_usable_home_it_says_so_once() {
    let folder = folder_with(&[("file", "")]);
    for home in [None, Some("relative".into()), Some(folder.path().join("file"))] {
        let mut user =
            User::start(folder.path(), |command| command.env_clear().envs(home.map(|home| ("HOME", home))));
        assert_has(&user.greeting, "CROUPIER_HISTORY");
        assert_eq!([user.enter("6 * 7"), user.enter(UP)], ["42", "42"]);
        user.leave(CTRL_D);
    }
}

/// A limit on the size of files stands in for a full disk.
fn a_full_disk_keeps_the_old_history() {
    let folder = folder_with(&[("typed", "\"6 * 7\"\n")]);
    let mut user = User::start(folder.path(), |command| {
        *command = Command::new("sh");
        command.args(["-c", r#"ulimit -f 0; exec "$0""#, env!("CARGO_BIN_EXE_croupier")]);
        command.current_dir(folder.path()).env("TERM", "xterm").env("CROUPIER_HISTORY", "typed")
    });
    assert_eq!(user.enter(UP), "42");
    assert_has(&user.enter("1"), "history will not be kept");
    assert_eq!(user.enter("2"), "2");
    user.leave(CTRL_D);
    assert_eq!(fs::read_to_string(folder.path().join("typed")).unwrap(), "\"6 * 7\"\n");
}

fn reload_picks_up_a_mended_file() {
    let folder = folder_with(&[("a.game", "let size = ]")]);
    let edit = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let mut user = User::start(folder.path(), |command| command.args(["repl", "a.game"]));
    assert_has(&user.greeting, "syntax::");
    edit("a.game", "use \"b.game\"");
    for size in ["1", "2"] {
        edit("b.game", &format!("let size = {size}"));
        user.enter("let typed = 5");
        assert_has(&user.enter(":reload"), "reloaded `a.game`");
        assert_eq!(user.enter(":list"), format!("size  {size}"));
    }

    user.enter("let typed = 5");
    edit("b.game", "let size = 1 / 0");
    assert_has(&user.enter(":reload"), "eval::division_by_zero");
    assert_eq!(user.enter("size + typed"), "7");
    user.leave(CTRL_D);
}
