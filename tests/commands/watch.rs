//! `--watch`. Each test waits for output, and never for a time.

use std::fs;
use std::io::{self, BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use super::{Folder, run};

const WAITING: &str = "Waiting for a change";
const ENDLESS: &str = "for a in 1..1000000 { for b in 1..1000000 { let c = a } }";

/// Only so that a test that fails also ends.
const PATIENCE: Duration = Duration::from_secs(120);

cases![
    a_script_is_run_again_however_it_is_saved,
    a_missing_or_broken_script_can_be_mended,
    used_and_read_files_are_watched_even_before_they_exist,
    a_folder_that_is_made_again_is_still_watched,
    a_run_that_is_out_of_date_is_abandoned,
    each_run_has_its_own_timeout,
    what_a_run_saves_starts_no_other,
    test_finds_new_scripts_and_ignores_what_it_writes,
    json_keeps_standard_output_to_itself,
    what_cannot_be_watched_is_refused,
    #[cfg(unix)]
    the_target_of_a_link_is_watched,
    #[cfg(unix)]
    a_blocked_read_outlasts_neither_the_timeout_nor_a_change,
    #[cfg(unix)]
    ctrl_c_ends_a_later_run_too,
];

/// A command that watches, with both its outputs in one stream of lines.
struct Watch {
    child: Child,
    lines: Receiver<String>,
}

impl Watch {
    fn start(folder: &Folder, arguments: &[&str]) -> Self {
        let ((reader, writer), (sender, lines)) = (io::pipe().unwrap(), mpsc::channel());
        let mut command = folder.command(arguments);
        let child =
            command.arg("--watch").stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        thread::spawn(move || BufReader::new(reader).lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { child, lines }
    }

    /// The output up to a line that holds `part`.
    #[track_caller]
    fn until(&self, part: &str) -> String {
        let mut output = String::new();
        while !output.contains(part) {
            let Ok(line) = self.lines.recv_timeout(PATIENCE) else { panic!("no `{part}` in:\n{output}") };
            output += &(line + "\n");
        }
        output
    }

    /// Insists that the next run to finish prints each of `parts`.
    #[track_caller]
    fn next_run(&self, parts: &[&str]) {
        let output = self.until(WAITING);
        assert!(parts.iter().all(|part| output.contains(part)), "{output}");
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Saves by renaming, so that no run can see half a file.
fn save(folder: &Folder, name: &str, text: &str) {
    folder.write("draft", text);
    fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
    fs::rename(folder.path("draft"), folder.path(name)).unwrap();
}

fn a_script_is_run_again_however_it_is_saved() {
    let folder = Folder::with(&[("a.game", "show 101")]);
    let watch = Watch::start(&folder, &["a.game"]);
    watch.next_run(&["101"]);
    save(&folder, "a.game", "show 102");
    watch.next_run(&["`a.game` has changed", "102"]);
    (1000..=1050).for_each(|number| folder.write("a.game", &format!("show {number}")));
    watch.until("1050");
}

fn a_missing_or_broken_script_can_be_mended() {
    let folder = Folder::with(&[]);
    let watch = Watch::start(&folder, &["run", "a.game"]);
    watch.next_run(&["cannot read `a.game`"]);
    save(&folder, "a.game", "show (");
    watch.next_run(&["syntax::"]);
    save(&folder, "a.game", "show 101");
    watch.next_run(&["101"]);
}

fn used_and_read_files_are_watched_even_before_they_exist() {
    let folder = Folder::with(&[("a.game", "use \"far/down/b.game\"\nshow x + read(\"c.csv\")[1].n")]);
    let watch = Watch::start(&folder, &["run", "a.game"]);
    watch.next_run(&["there is no file"]);
    save(&folder, "far/down/b.game", "let x = 100");
    watch.next_run(&["there is no file `c.csv`"]);
    save(&folder, "c.csv", "n\n1\n");
    watch.next_run(&["101"]);
    save(&folder, "far/down/b.game", "let x = 200");
    watch.next_run(&["201"]);
}

fn a_folder_that_is_made_again_is_still_watched() {
    let folder = Folder::with(&[("in/notes.txt", "")]);
    let watch = Watch::start(&folder, &["test", "in"]);
    watch.next_run(&["found no `.game` file"]);
    fs::remove_dir_all(folder.path("in")).unwrap();
    save(&folder, "in/a.game", "");
    watch.until("1 passed");
}

fn a_run_that_is_out_of_date_is_abandoned() {
    // The first script's verdict shows that the run is under way.
    let folder = Folder::with(&[("a.game", ""), ("b.game", ENDLESS)]);
    let watch = Watch::start(&folder, &["test"]);
    watch.until("ok   a.game");
    save(&folder, "a.game", "expect false");
    watch.until("FAIL a.game");
    save(&folder, "b.game", "");
    watch.until("1 passed, 1 failed");
}

fn each_run_has_its_own_timeout() {
    let folder = Folder::with(&[("a.game", ENDLESS)]);
    let watch = Watch::start(&folder, &["run", "a.game", "--timeout", "1s"]);
    watch.next_run(&["limit::time"]);
    save(&folder, "a.game", "show length([n for n in 1..5000]) + 1");
    watch.until("5001");
}

fn what_a_run_saves_starts_no_other() {
    let script = "show read_json(\"n.json\")\nsave read_json(\"n.json\") + 1 to \"n.json\"\nuse \"z.game\"";
    let folder = Folder::with(&[("a.game", script), ("n.json", "101"), ("z.game", "")]);
    let watch = Watch::start(&folder, &["run", "a.game"]);
    watch.next_run(&["101"]);
    // Of two changed files, the first by name would be reported.
    save(&folder, "z.game", "# other");
    watch.next_run(&["`z.game` has changed", "102"]);
}

fn test_finds_new_scripts_and_ignores_what_it_writes() {
    let folder = Folder::with(&[("a.game", "show 1")]);
    let watch = Watch::start(&folder, &["test", "--bless", "--junit", "report.xml"]);
    watch.next_run(&["snapshot written", "1 passed"]);
    save(&folder, "new/b.game", "");
    watch.next_run(&["b.game` has changed", "2 passed"]);
    fs::remove_file(folder.path("a.snap")).unwrap();
    watch.next_run(&["`a.snap` has changed", "snapshot written"]);
    fs::remove_file(folder.path("new/b.game")).unwrap();
    watch.next_run(&["b.game` has changed", "1 passed"]);
}

fn json_keeps_standard_output_to_itself() {
    let folder = Folder::with(&[("a.game", "show 1")]);
    let child = folder.command(&["run", "a.game", "--watch", "--json"]).spawn().unwrap();
    let mut watch = Watch { child, lines: mpsc::channel().1 };
    let mut lines = BufReader::new(watch.child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), r#"{"show":[1]}"#);
    save(&folder, "a.game", "show 2");
    assert_eq!(lines.next().unwrap(), r#"{"show":[2]}"#);
    // Once the reader has left, the next run is the last.
    drop(lines);
    save(&folder, "a.game", "show 3");
    assert!(watch.child.wait().unwrap().success());
}

fn what_cannot_be_watched_is_refused() {
    run(&["run", "--watch", "-"]).fails(2, &["standard input"]);
    run(&["test", "--watch", "-"]).fails(2, &["standard input"]);
    run(&["--watch"]).fails(2, &["croupier run --watch"]);
    run(&["--watch", "test"]).fails(2, &["croupier run --watch"]);
}

#[cfg(unix)]
fn the_target_of_a_link_is_watched() {
    let folder = Folder::with(&[("far/real.game", "show 101")]);
    std::os::unix::fs::symlink("far/real.game", folder.path("a.game")).unwrap();
    let watch = Watch::start(&folder, &["run", "a.game"]);
    watch.next_run(&["101"]);
    folder.write("far/real.game", "show 1002");
    watch.until("1002");
}

#[cfg(unix)]
fn a_blocked_read_outlasts_neither_the_timeout_nor_a_change() {
    let folder = Folder::with(&[("a.game", "use \"pipe\"")]);
    assert!(std::process::Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
    let watch = Watch::start(&folder, &["run", "a.game", "--timeout", "1s"]);
    watch.next_run(&["limit::time"]);
    save(&folder, "a.game", "show 101");
    watch.until("101");
}

#[cfg(unix)]
fn ctrl_c_ends_a_later_run_too() {
    let folder = Folder::with(&[("a.game", "show 101")]);
    let mut watch = Watch::start(&folder, &["run", "a.game"]);
    watch.next_run(&["101"]);
    save(&folder, "a.game", "show 102");
    watch.next_run(&["102"]);
    super::stopping::press_ctrl_c(&watch.child);
    assert_eq!(watch.child.wait().unwrap().code(), Some(130));
}
