//! Holds this release to what earlier ones promised.
//!
//! `promises/` has a folder for each release, with what that release read and wrote. Nothing in one is ever changed,
//! and `BLESS=1` leaves them alone. What a later release adds goes into a folder of its own.

mod api;

use std::fs;
use std::path::Path;
use std::process::Stdio;

use libtest_mimic::Trial;
use serde_json::Value;

use crate::program::{ROOT, Run, croupier, scripts_and_folders, trial};

type Case = (&'static str, fn(&Path));

const CASES: [Case; 5] = [
    ("snapshots_and_seeds_hold", snapshots_and_seeds_hold),
    ("json_has_the_same_form", json_has_the_same_form),
    ("an_error_has_the_same_form", an_error_has_the_same_form),
    ("saved_files_are_the_same", saved_files_are_the_same),
    ("every_name_is_still_there", every_name_is_still_there),
];

pub fn trials() -> Vec<Trial> {
    let (_, releases) = scripts_and_folders(&Path::new(ROOT).join("tests/promises"));
    assert!(!releases.is_empty());
    let mut trials = api::trials();
    for release in releases {
        for (name, case) in CASES {
            let release = release.clone();
            trials.push(trial(
                format!("promises::{}::{name}", release.file_name().unwrap().display()),
                move || case(&release),
            ));
        }
    }
    trials
}

#[track_caller]
fn output(release: &Path, arguments: &[&str], status: i32) -> String {
    let run = Run::from(croupier(release).args(arguments).output().unwrap());
    assert_eq!(run.status, Some(status), "{run:#?}");
    run.out
}

fn snapshots_and_seeds_hold(release: &Path) {
    assert!(release.join("forms.snap").exists());
    output(release, &["test", "forms.game", "seeds.game"], 0);
}

/// A snapshot takes `2` for `2.0`, which a program that reads the JSON may not.
fn json_has_the_same_form(release: &Path) {
    let forms = |text: &str| -> Vec<String> { text.lines().map(without_what_may_change).collect() };
    let promised = fs::read_to_string(release.join("forms.snap")).unwrap();
    assert_eq!(forms(&output(release, &["run", "--json", "forms.game"], 0)), forms(&promised));
}

fn an_error_has_the_same_form(release: &Path) {
    let promised = fs::read_to_string(release.join("failing.json")).unwrap();
    assert_eq!(
        without_what_may_change(&output(release, &["run", "--json", "failing.game"], 1)),
        promised.trim()
    );
}

/// Blanks the digits of floats, and the wording of an error.
fn without_what_may_change(line: &str) -> String {
    fn blank(json: &mut Value, in_error: bool) {
        match json {
            Value::Number(number) if number.is_f64() => *json = 0.0.into(),
            Value::Array(items) => items.iter_mut().for_each(|item| blank(item, in_error)),
            Value::Object(fields) => {
                for (name, field) in fields {
                    match name.as_str() {
                        "message" | "help" | "text" if in_error && field.is_string() => *field = "…".into(),
                        name => blank(field, in_error || name == "error"),
                    }
                }
            }
            _ => {}
        }
    }
    let mut json = serde_json::from_str(line).unwrap();
    blank(&mut json, false);
    json.to_string()
}

fn saved_files_are_the_same(release: &Path) {
    let out = tempfile::tempdir().unwrap();
    output(release, &["run", "saving.game", "--out", out.path().to_str().unwrap()], 0);
    let files = |folder: &Path| {
        let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
        let mut files: Vec<_> =
            entries.map(|file| (file.file_name(), fs::read_to_string(file.path()).unwrap())).collect();
        files.sort();
        files
    };
    assert_eq!(files(out.path()), files(&release.join("saved")));
}

/// Other tests hold the two pages to the program's own tables.
fn every_name_is_still_there(release: &Path) {
    let page =
        |name: &str| fs::read_to_string(Path::new(ROOT).join("docs").join(name)).unwrap().replace('\r', "");
    let pages = page("errors.md") + &page("builtins.md");
    let script = tempfile::NamedTempFile::new().unwrap();
    fs::write(&script, ":help\n").unwrap();
    let repl =
        Run::from(croupier(release).stdin(Stdio::from(script.reopen().unwrap())).output().unwrap()).out;
    let help =
        |command: &str| output(release, &command.split(' ').skip(1).chain(["--help"]).collect::<Vec<_>>(), 0);

    for line in fs::read_to_string(release.join("names.tsv")).unwrap().lines().skip(1) {
        let (place, name) = line.split_once('\t').unwrap();
        let has_word = |text: &str| text.split([' ', ',', '\n']).any(|word| word == name);
        // A function may gain parameters that go by name only, which end in `:`.
        let is_its_row = |row: &str| {
            let usage = row.split('`').nth(1).filter(|_| row.starts_with("| `")).unwrap_or_default();
            let added = name.strip_suffix(')').and_then(|open| usage.strip_prefix(open)?.strip_prefix(", "));
            usage == name
                || added.is_some_and(|added| {
                    added.trim_end_matches(')').split(", ").all(|new| new.ends_with(':'))
                })
        };
        let is_there = match place {
            command if command.starts_with("croupier") => has_word(&help(command)),
            "REPL" => has_word(&repl),
            heading => pages.split("\n#").any(|section| {
                let (title, rows) = section.split_once('\n').unwrap_or_default();
                title.trim_start_matches('#').trim() == heading && rows.lines().any(is_its_row)
            }),
        };
        assert!(is_there, "`{name}` is gone from {place}");
    }
}
