//! `fmt`. The style itself is tested in `src/format/`.

use std::fs;

use super::{Folder, run};
use crate::program::{ROOT, files_below};

const UNTIDY: &str = "show  1+2";
const TIDY: &str = "show 1 + 2\n";

cases![
    folders_are_searched_as_by_test,
    check_lists_and_changes_nothing,
    standard_input_goes_to_standard_output,
    a_broken_script_is_left_and_the_others_are_formatted,
    what_cannot_be_read_is_a_usage_error,
    encodings_and_line_ends_are_kept,
    a_read_only_script_matters_only_if_it_would_change,
    #[cfg(unix)]
    links_and_permissions_are_kept,
    every_script_of_the_project_has_a_fixed_point,
    the_example_in_the_manual_is_true,
    a_script_named_like_a_new_command_still_runs,
];

fn folders_are_searched_as_by_test() {
    let names = ["a.game", "sub/b.game", ".hidden/c.game", "notes.txt"];
    let folder = Folder::with(&names.map(|name| (name, UNTIDY)));
    assert_eq!(folder.run(&["fmt"]).success(), "");
    assert_eq!(names.map(|name| folder.read(name)), [TIDY, TIDY, UNTIDY, UNTIDY]);
    folder.run(&["fmt", "notes.txt"]).success();
    assert_eq!(folder.read("notes.txt"), TIDY);
}

fn check_lists_and_changes_nothing() {
    let folder = Folder::with(&[("a.game", UNTIDY), ("b.game", TIDY)]);
    assert_eq!(folder.run(&["fmt", "--check"]).fails(1, &[]).out, "a.game is not formatted\n");
    assert_eq!(folder.read("a.game"), UNTIDY);
    assert_eq!(folder.run(&["fmt", "--check", "b.game"]).success(), "");
}

fn standard_input_goes_to_standard_output() {
    let folder = Folder::with(&[]);
    for input in [UNTIDY, TIDY] {
        assert_eq!(folder.run_with_input(&["fmt", "-"], input).success(), TIDY);
    }
    let checked = folder.run_with_input(&["fmt", "--check", "-"], UNTIDY);
    assert_eq!(checked.fails(1, &[]).out, "<stdin> is not formatted\n");
    assert_eq!(folder.run_with_input(&["fmt", "-"], "show (").fails(1, &["<stdin>:1"]).out, "");
}

fn a_broken_script_is_left_and_the_others_are_formatted() {
    let broken = "show  1 1\nshow  2 2\n";
    let folder = Folder::with(&[("a.game", broken), ("c.game", UNTIDY)]);
    fs::write(folder.path("b.game"), b"show  \"\xE1\"").unwrap();
    folder.run(&["fmt"]).fails(1, &["a.game:1", "a.game:2", "syntax::encoding", "b.game:1"]);
    assert_eq!([folder.read("a.game"), folder.read("c.game")], [broken, TIDY]);
    assert_eq!(fs::read(folder.path("b.game")).unwrap(), b"show  \"\xE1\"");
}

fn what_cannot_be_read_is_a_usage_error() {
    run(&["fmt", "missing.game"]).fails(2, &["cannot read `missing.game`"]);
    run(&["fmt"]).fails(2, &["found no `.game` file to format"]);
}

fn encodings_and_line_ends_are_kept() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let folder = Folder::with(&[]);
    for encode in encodings {
        fs::write(folder.path("a.game"), encode("\u{FEFF}show  \"é🎲\"\r\nshow 2")).unwrap();
        folder.run(&["fmt"]).success();
        assert_eq!(fs::read(folder.path("a.game")).unwrap(), encode("\u{FEFF}show \"é🎲\"\r\nshow 2\r\n"));
    }
}

fn a_read_only_script_matters_only_if_it_would_change() {
    let folder = Folder::with(&[("a.game", UNTIDY), ("b.game", TIDY)]);
    for path in [folder.path("a.game"), folder.path("b.game")] {
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(path, permissions).unwrap();
    }
    folder.run(&["fmt", "b.game"]).success();
    folder.run(&["fmt"]).fails(1, &["io::write", "`a.game`", "read-only"]);
    assert_eq!(folder.read("a.game"), UNTIDY);
    assert_eq!(folder.names_in("."), ["a.game", "b.game"]);
}

#[cfg(unix)]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with(&[("real.txt", UNTIDY)]);
    fs::set_permissions(folder.path("real.txt"), PermissionsExt::from_mode(0o750)).unwrap();
    symlink("real.txt", folder.path("link.game")).unwrap();
    folder.run(&["fmt"]).success();
    assert!(folder.path("link.game").is_symlink());
    assert_eq!(folder.read("real.txt"), TIDY);
    assert_eq!(fs::metadata(folder.path("real.txt")).unwrap().permissions().mode() & 0o777, 0o750);
}

fn every_script_of_the_project_has_a_fixed_point() {
    let folder = Folder::with(&[]);
    let files = ["scripts", "tests/scripts", "tests/promises"]
        .map(|own| files_below(format!("{ROOT}/{own}").as_ref()));
    for (index, path) in files.concat().iter().enumerate() {
        if path.extension().is_some_and(|extension| extension == "game") {
            fs::copy(path, folder.path(&format!("{index}.game"))).unwrap();
        }
    }
    folder.run(&["fmt"]).success();
    folder.run(&["fmt", "--check"]).success();
}

fn the_example_in_the_manual_is_true() {
    let manual = fs::read_to_string(format!("{ROOT}/docs/command-line.md")).unwrap().replace("\r\n", "\n");
    let section = manual.split_once("## `fmt`").unwrap().1;
    let mut blocks = section.split("```game\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let result = Folder::with(&[]).run_with_input(&["fmt", "-"], blocks.next().unwrap());
    assert_eq!(result.success(), blocks.next().unwrap());
}

fn a_script_named_like_a_new_command_still_runs() {
    for name in ["play", "fmt", "lsp"] {
        assert_eq!(Folder::with(&[(name, UNTIDY)]).run(&["--seed", "1", name]).success(), "3\n");
    }
    let folder = Folder::with(&[("fmt", UNTIDY), ("a.game", UNTIDY)]);
    folder.run(&["fmt", "a.game"]).success();
    assert_eq!([folder.read("fmt"), folder.read("a.game")], [UNTIDY, TIDY]);
}
