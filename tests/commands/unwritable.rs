//! Every way to write a file, against everything that can keep it from being written, and what a replaced file keeps.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use super::Folder;
use crate::program::Run;

cases![
    a_write_that_fails_half_way_leaves_the_old_file,
    a_read_only_file_is_not_replaced,
    a_read_only_folder_is_left_alone,
    a_report_does_not_replace_a_script,
    a_replaced_file_keeps_its_owner_and_permissions,
    a_link_to_no_file_is_written_through,
    a_circle_of_links_is_left_alone,
];

const PROGRAM: &str = env!("CARGO_BIN_EXE_croupier");

const NOBODY: u32 = 65534;

/// The file in `out`, the arguments and the input that write it, and the exit status if they cannot.
const WRITERS: &[(&str, &[&str], &str, i32)] = &[
    ("a.csv", &["run", "-"], r#"save d100 to "out/a.csv""#, 1),
    ("a.json", &["run", "-"], r#"save d100 to "out/a.json""#, 1),
    ("a.svg", &["run", "-"], r#"save d100 to "out/a.svg""#, 1),
    ("a.xlsx", &["run", "-"], r#"save d100 to "out/a.xlsx""#, 1),
    ("a.snap", &["test", "--bless", "out"], "", 1),
    ("a.xml", &["test", "--junit", "out/a.xml", "-"], "", 2),
    ("b.game", &["repl"], "let a = 1\n:save out/b.game\n", 1),
];

/// Tries each writer with the command that `hinder` gives for its file.
fn assert_nothing_is_written(cause: &str, hinder: impl Fn(&Folder, &str) -> Command) {
    for &(name, arguments, input, status) in WRITERS {
        let file = format!("out/{name}");
        let folder = Folder::with(&[("out/a.game", "show d100"), (&file, "old")]);
        let before = folder.names_in("out");
        let mut command = hinder(&folder, &file);
        command.args(arguments).current_dir(folder.path("."));
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let run = Run::from(child.wait_with_output().unwrap());
        set_mode(&folder, "out", 0o755);
        run.fails(status, &[name, cause, "help:"]);
        assert_eq!((folder.read(&file).as_str(), folder.names_in("out")), ("old", before));
    }
}

fn set_mode(folder: &Folder, name: &str, mode: u32) {
    fs::set_permissions(folder.path(name), Permissions::from_mode(mode)).unwrap();
}

/// A limit on the size of files stands in for a full disk.
fn a_write_that_fails_half_way_leaves_the_old_file() {
    assert_nothing_is_written("too large", |_, _| {
        let mut command = Command::new("sh");
        command.args(["-c", r#"ulimit -f 0; exec "$0" "$@""#, PROGRAM]);
        command
    });
}

fn a_read_only_file_is_not_replaced() {
    assert_nothing_is_written("read-only", |folder, file| {
        set_mode(folder, file, 0o444);
        Command::new(PROGRAM)
    });
}

fn a_read_only_folder_is_left_alone() {
    // No folder is read-only to root, so another user runs a copy of the program, in a place that they can reach.
    let place = Folder::with(&[]);
    let is_root = fs::metadata(place.path(".")).unwrap().uid() == 0;
    if is_root {
        assert!(Command::new("cp").arg(PROGRAM).arg(place.path("croupier")).status().unwrap().success());
        [".", "croupier"].iter().for_each(|name| set_mode(&place, name, 0o755));
        // A container may have no second user.
        if Command::new(place.path("croupier")).arg("--version").uid(NOBODY).output().is_err() {
            return;
        }
    }
    assert_nothing_is_written("permission denied", |folder, file| {
        for (name, mode) in [(".", 0o755), ("out", 0o555), ("out/a.game", 0o644), (file, 0o666)] {
            set_mode(folder, name, mode);
        }
        if !is_root {
            return Command::new(PROGRAM);
        }
        let mut command = Command::new(place.path("croupier"));
        command.uid(NOBODY);
        command
    });
}

fn a_report_does_not_replace_a_script() {
    let folder = Folder::with(&[("a.game", "expect true")]);
    folder.run(&["test", "--junit", "a.game"]).fails(2, &["report.xml"]);
    assert_eq!(folder.read("a.game"), "expect true");
}

fn a_replaced_file_keeps_its_owner_and_permissions() {
    for &(name, arguments, input, _) in WRITERS {
        let file = format!("out/{name}");
        let folder = Folder::with(&[("out/a.game", "show d100"), (&file, "old")]);
        set_mode(&folder, &file, 0o640);
        // Only root can give the file away.
        let _ = chown(folder.path(&file), Some(NOBODY), Some(NOBODY));
        let access = || fs::metadata(folder.path(&file)).map(|it| (it.uid(), it.gid(), it.mode())).unwrap();
        let before = access();
        folder.run_with_input(arguments, input).success();
        assert_ne!(fs::read(folder.path(&file)).unwrap(), b"old");
        assert_eq!(access(), before, "{name}");
    }
}

fn a_link_to_no_file_is_written_through() {
    for &(name, arguments, input, _) in WRITERS {
        let folder = Folder::with(&[("out/a.game", "show d100")]);
        let link = folder.path("out").join(name);
        symlink("../onward", &link).unwrap();
        symlink("target", folder.path("onward")).unwrap();
        folder.run_with_input(arguments, input).success();
        assert!(link.is_symlink() && folder.path("onward").is_symlink(), "{name}");
        assert!(folder.path("target").is_file(), "{name}");
    }
}

fn a_circle_of_links_is_left_alone() {
    for &(name, arguments, input, status) in WRITERS {
        let folder = Folder::with(&[("out/a.game", "show d100")]);
        let link = folder.path("out").join(name);
        symlink(name, &link).unwrap();
        folder.run_with_input(arguments, input).fails(status, &[name]);
        assert!(link.is_symlink(), "{name}");
    }
}
