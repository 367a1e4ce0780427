//! Snapshots, and `--bless`.

use std::fs;

use super::Folder;

/// The square root of 2, right to 10 digits.
const ROOT_OF_TWO: &str = "{\"show\":[1.414213562]}\n";

cases![
    blessing_writes_what_run_prints_for_files_that_show_something,
    a_difference_shows_both_sides,
    approximate_numbers_match_by_the_rule_of_about_equal,
    any_line_ends_match,
    blessing_keeps_the_lines_that_still_match,
    a_script_that_fails_keeps_its_snapshot,
    #[cfg(unix)]
    blessing_keeps_links_and_permissions,
];

fn blessing_writes_what_run_prints_for_files_that_show_something() {
    let script = "show 1/3, d6\nshow sqrt(2)\ntest \"t\" { show 9 }";
    let folder = Folder::with(&[("a.game", script), ("silent.game", "let a = 1")]);
    assert!(folder.run(&["test", "--bless"]).success().contains("snapshot written"));
    assert_eq!(folder.read("a.snap"), folder.run(&["run", "--json", "a.game"]).success());
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 3);
    assert!(folder.run(&["test"]).success().ends_with("\n3 passed, 0 failed\n"));
}

fn a_difference_shows_both_sides() {
    let folder =
        Folder::with(&[("a.game", "show 1; show 20"), ("a.snap", "{\"show\":[1]}\n{\"show\":[2]}\n")]);
    let run = folder.run(&["test"]).fails(1, &["line 2 of `a.snap`", "[2]", "[20]", "--bless"]);
    assert_eq!(run.last_line(), "0 passed, 1 failed");
    for script in ["show 1", "show 1; show 2; show 3"] {
        folder.write("a.game", script);
        folder.run(&["test"]).fails(1, &["nothing more"]);
    }
}

fn approximate_numbers_match_by_the_rule_of_about_equal() {
    let folder = Folder::with(&[("a.game", "show sqrt(2)"), ("a.snap", &ROOT_OF_TWO.replace('\n', "\r\n"))]);
    folder.run(&["test"]).success();
    folder.write("a.snap", "{\"show\":[1.414213]}\n");
    folder.run(&["test"]).fails(1, &["1.414213]"]);
}

fn any_line_ends_match() {
    for end in ["\n", "\r\n", "\r"] {
        let saved = format!("\u{feff}{{\"show\":[1]}}{end}{{\"show\":[2]}}{end}{end}");
        Folder::with(&[("a.game", "show 1; show 2"), ("a.snap", &saved)]).run(&["test"]).success();
    }
}

fn blessing_keeps_the_lines_that_still_match() {
    let folder = Folder::with(&[("a.game", "show sqrt(2)"), ("a.snap", ROOT_OF_TWO)]);
    assert!(!folder.run(&["test", "--bless"]).success().contains("written"));
    folder.write("a.game", "show 5; show sqrt(2)");
    folder.run(&["test", "--bless"]).success();
    assert_eq!(folder.read("a.snap"), format!("{{\"show\":[5]}}\n{ROOT_OF_TWO}"));
    folder.write("a.game", "");
    folder.run(&["test", "--bless"]).success();
    assert_eq!(folder.read("a.snap"), "");
}

fn a_script_that_fails_keeps_its_snapshot() {
    let folder = Folder::with(&[("a.game", "show 1; show 1 / 0"), ("a.snap", ROOT_OF_TWO)]);
    assert_eq!(folder.run(&["test", "--bless"]).fails(1, &[]).last_line(), "0 passed, 1 failed");
    assert_eq!(folder.read("a.snap"), ROOT_OF_TWO);
}

#[cfg(unix)]
fn blessing_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with(&[("a.game", "show 1"), ("kept/a", "stale"), ("b.game", "show 2")]);
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    fs::set_permissions(folder.path("kept/a"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("kept/a", folder.path("a.snap")).unwrap();
    folder.run(&["test", "--bless"]).success();
    assert_eq!((folder.read("kept/a").as_str(), mode("kept/a")), ("{\"show\":[1]}\n", 0o640));
    assert_eq!(mode("b.snap"), mode("b.game"));
}
