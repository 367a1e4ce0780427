//! What is still saved when the reader of the output has left.

use std::fs::File;

use super::Folder;
use crate::program::Run;

/// Shows more than any buffer holds.
const LONG: &str = "for n in 1..30000 { show n }";
const ENDLESS: &str = "for a in 1..1000000 { for b in 1..1000000 { show b } }";
const SAVE: &str = "save 1 to \"a.json\"";

cases![
    a_run_goes_on_until_its_last_save,
    a_run_with_nothing_to_save_ends_at_once,
    an_error_on_the_way_to_a_save_is_reported,
    a_piped_repl_goes_on_if_it_may_save,
];

/// Runs with `input`, and with nobody to read the output. A run that should have ended fails by its timeout.
fn unread(folder: &Folder, arguments: &[&str], input: &str) -> Run {
    folder.write("input", input);
    let mut command = folder.command(arguments);
    command.args(["--timeout", "60s"]).stdin(File::open(folder.path("input")).unwrap());
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    command.stdout(writer).output().unwrap().into()
}

fn a_run_goes_on_until_its_last_save() {
    let scripts = [
        format!("{LONG}; {SAVE}"),
        format!("save 0 to \"a.json\"; {LONG}; {SAVE}; {ENDLESS}"),
        format!("for i in [0, 1] {{ save i to \"a.json\"; {LONG} }}; {ENDLESS}"),
        format!("{LONG}; if false {{ show 1 }} else {{ {SAVE} }}"),
        format!("{LONG}; expect error \"eval::division_by_zero\" {{ {SAVE}; show 1 / 0 }}"),
    ];
    let whole = scripts.iter().map(|script| vec!["run", "-e", script]);
    let in_parts = [
        vec!["run", "long.game", "long.game", "save.game", "-e", ENDLESS],
        vec!["run", "--json", "long.game", "-e", SAVE],
    ];
    for arguments in whole.chain(in_parts) {
        let folder = Folder::with(&[("long.game", LONG), ("save.game", SAVE)]);
        unread(&folder, &arguments, "").success();
        assert_eq!(folder.read("a.json"), "1\n", "{arguments:?}");
    }
}

/// Neither a used file nor a test saves anything in a run.
fn a_run_with_nothing_to_save_ends_at_once() {
    let folder = Folder::with(&[("save.game", SAVE)]);
    let script = format!("{ENDLESS}; use \"save.game\"; test \"t\" {{ {SAVE} }}");
    unread(&folder, &["run", "-e", &script], "").success();
    unread(&folder, &["repl"], &format!("{ENDLESS}\nshow \"save\" # save\n")).success();
}

fn an_error_on_the_way_to_a_save_is_reported() {
    let script = format!("{LONG}; expect 1 == 2; {SAVE}");
    unread(&Folder::with(&[]), &["run", "-e", &script], "").fails(1, &["expect::failed"]);
}

fn a_piped_repl_goes_on_if_it_may_save() {
    let (first, second) = (format!("let x = 1; {LONG}"), "save x to \"a.json\"");
    for (arguments, input) in [
        (&["repl"][..], format!("1\n2\n{first}\n:list\n{second}\n")),
        (&["repl"], format!("{first}\n:load second.game\n")),
        (&["repl", "first.game"], second.into()),
        (&["repl", "first.game", "second.game"], String::new()),
        (&["repl", "both.game"], String::new()),
    ] {
        let both = format!("{first}\n{second}");
        let folder = Folder::with(&[("first.game", &first), ("second.game", second), ("both.game", &both)]);
        unread(&folder, arguments, &input).success();
        assert_eq!(folder.read("a.json"), "1\n", "{arguments:?} {input}");
    }
    let folder = Folder::with(&[]);
    unread(&folder, &["repl"], "1\n2\n:save s.game\n").success();
    assert_eq!(folder.read("s.game"), "show 1\nshow 2\n");
}
