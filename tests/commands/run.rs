//! `croupier run`, and the flags that shape its output.

use std::fs::File;

use serde_json::{Value, json};

use super::{Folder, run};
use crate::program::Run;

const PLAY: &str = "board long { last: 500 }; show long.play().dice";

cases![
    a_file_runs_with_or_without_the_command_and_skips_its_tests,
    code_runs_after_the_files_and_sees_their_names,
    a_dash_is_standard_input,
    a_used_file_is_found_beside_the_file_that_uses_it,
    the_first_error_stops_the_run,
    nothing_runs_if_anything_does_not_parse,
    an_error_comes_after_what_was_shown_before_it,
    an_unreadable_file_is_status_2_only_on_the_command_line,
    a_file_over_the_limit_is_refused,
    json_has_a_line_for_each_show_or_error,
    the_seed_decides_a_play_whatever_the_threads,
    colour_follows_the_flag_and_then_the_environment,
    help_and_usage_errors_follow_the_colour_flag,
];

fn a_file_runs_with_or_without_the_command_and_skips_its_tests() {
    let folder = Folder::with(&[("a.game", "show 1 + 1, \"b\"\ntest \"t\" { expect false }")]);
    assert_eq!(folder.run(&["run", "a.game"]).success(), "2 b\n");
    assert_eq!(folder.run(&["a.game"]).success(), "2 b\n");
}

fn code_runs_after_the_files_and_sees_their_names() {
    let folder = Folder::with(&[("a.game", "let a = 2; show a"), ("b.game", "let b = a * 3")]);
    let shown = folder.run(&["run", "-e", "b + 1", "a.game", "b.game", "-e", "-b"]).success();
    assert_eq!(shown, "2\n7\n-6\n");
}

fn a_dash_is_standard_input() {
    let folder = Folder::with(&[("a.game", "let a = 5")]);
    assert_eq!(folder.run_with_input(&["run", "-"], "use \"a.game\"\nshow a").success(), "5\n");
    folder.run_with_input(&["run", "-"], "\nshow nothing").fails(1, &["<stdin>:2:6"]);
}

fn a_used_file_is_found_beside_the_file_that_uses_it() {
    let folder = Folder::with(&[("in/a.game", "use \"b.game\"; show b"), ("in/b.game", "let b = 4")]);
    assert_eq!(folder.run(&["in/a.game"]).success(), "4\n");
}

fn the_first_error_stops_the_run() {
    let run = run(&["run", "-e", "show 1; expect 1 == 2; show 3", "-e", "4"]).fails(1, &["expect::failed"]);
    assert_eq!(run.out, "1\n");
}

fn nothing_runs_if_anything_does_not_parse() {
    let run =
        Folder::with(&[("a.game", "show 1")]).run(&["run", "a.game", "-e", "(2"]).fails(1, &["syntax::"]);
    assert_eq!(run.out, "");
}

fn an_error_comes_after_what_was_shown_before_it() {
    let folder = Folder::with(&[]);
    let log = File::create(folder.path("log")).unwrap();
    let mut command = folder.command(&["run", "-e", "show 1; show 1 / 0"]);
    command.stdout(log.try_clone().unwrap()).stderr(log).status().unwrap();
    assert!(folder.read("log").starts_with("1\neval::division_by_zero\n"), "{}", folder.read("log"));
}

fn an_unreadable_file_is_status_2_only_on_the_command_line() {
    let folder = Folder::with(&[("evening.game", "use \"gone.game\""), ("in/a.game", "")]);
    folder.run(&["run", "evning.game"]).fails(2, &["io::read", "did you mean `evening.game`?"]);
    folder.run(&["run", "in"]).fails(2, &["io::read"]);
    folder.run(&["run", "evening.game"]).fails(1, &["io::read", "gone.game"]);
}

fn a_file_over_the_limit_is_refused() {
    let folder = Folder::with(&[("big.game", &" ".repeat((32 << 20) + 1)), ("a.game", "use \"big.game\"")]);
    folder.run(&["big.game"]).fails(1, &["limit::source"]);
    folder.run(&["a.game"]).fails(1, &["limit::source"]);
}

fn json_has_a_line_for_each_show_or_error() {
    let run = run(&["run", "--json", "-e", "show 1, \"a\\n\"; show [true]\nshow \"é\", nope"]).fails(1, &[]);
    let lines: Vec<Value> = run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines[..2], [json!({"show": [1, "a\n"]}), json!({"show": [[true]]})]);
    let (error, label) = (&lines[2]["error"], &lines[2]["error"]["labels"][0]);
    assert_eq!(error["code"], "eval::unknown_name");
    assert_eq!(json!([label["file"], label["line"], label["column"]]), json!(["<-e>", 2, 11]));
    assert_eq!(lines.len(), 3);
}

fn the_seed_decides_a_play_whatever_the_threads() {
    let seeded = run(&["run", "--seed", "7", "-e", PLAY]).success();
    assert_eq!(seeded, run(&["run", "-e", &PLAY.replace("()", "(seed: 7)")]).success());
    assert_eq!(seeded, run(&["--seed", "7", "--threads", "3", "run", "-e", PLAY]).success());
    assert_ne!(seeded, run(&["run", "--seed", "8", "-e", PLAY]).success());
    assert_ne!(run(&["run", "-e", PLAY]).success(), run(&["run", "-e", PLAY]).success());
}

fn colour_follows_the_flag_and_then_the_environment() {
    let coloured = |flags: &[&str], variables: &[&str]| {
        let folder = Folder::with(&[]);
        let mut command = folder.command(&["run", "-e", "1 / 0"]);
        command.args(flags).envs(variables.iter().map(|name| (name, "1")));
        Run::from(command.output().unwrap()).fails(1, &["eval::division_by_zero"]).err.contains('\x1b')
    };
    assert!(!coloured(&[], &[]));
    assert!(coloured(&[], &["CLICOLOR_FORCE"]));
    assert!(!coloured(&[], &["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(!coloured(&["--color", "never"], &["CLICOLOR_FORCE"]));
    assert!(coloured(&["--color", "always"], &["NO_COLOR"]));
}

fn help_and_usage_errors_follow_the_colour_flag() {
    let coloured = |line: &str, variable: &str| {
        let arguments: Vec<_> = line.split(' ').collect();
        let run = Run::from(Folder::with(&[]).command(&arguments).env(variable, "1").output().unwrap());
        (run.out + &run.err).contains('\x1b')
    };
    for line in ["@ --help", "--help @", "test @ -h", "@ help run", "@ --jsno", "@ tset", "@ test --json"] {
        assert!(coloured(&line.replace('@', "--color auto"), "CLICOLOR_FORCE"), "{line}");
        assert!(coloured(&line.replace('@', "--color=always"), "NO_COLOR"), "{line}");
        for never in ["--color never", "--colour=never"] {
            assert!(!coloured(&line.replace('@', never), "CLICOLOR_FORCE"), "{line}");
        }
    }
}
