//! `check`, `examples`, `completions`, and bad command lines.

use std::fs;
use std::path::Path;

use super::{Folder, run};
use crate::program::{ROOT, scripts_and_folders};

cases![
    check_is_silent_on_a_good_script,
    check_knows_a_simulation_without_running_it,
    a_simulation_is_the_same_with_any_number_of_threads,
    check_reports_every_error_of_every_file,
    check_reads_the_settings_of_a_branch_that_is_not_reached,
    check_stops_at_500_errors,
    check_does_not_miss_a_file_that_the_script_saves,
    a_file_that_is_too_large_is_named,
    check_knows_the_queries_of_a_game_without_solving_it,
    every_script_is_a_bundled_example,
    an_unknown_example_gets_the_nearest,
    completions_know_the_flags,
    help_and_version_go_to_standard_output,
    a_bad_command_line_is_status_2,
    crates_for_unix_are_not_built_on_windows,
];

fn check_is_silent_on_a_good_script() {
    assert_eq!(
        Folder::with(&[("a.game", "board b { last: 9 }\nshow b.last")]).run(&["check", "a.game"]).success(),
        ""
    );
}

fn check_knows_a_simulation_without_running_it() {
    let script =
        "board b { last: 9 }\nlet s = b.simulate(10^15)\nshow s.rolls.mean.margin\nshow s.turns.maen";
    let run = Folder::with(&[("a.game", script)]).run(&["check", "--json", "a.game"]);
    assert_eq!(run.fails(1, &["a.game:4:14", "`mean`"]).out.lines().count(), 1);
}

fn a_simulation_is_the_same_with_any_number_of_threads() {
    let script = "supersix g { players: 3, sticks: 2 }; show g.simulate(5000, limit: 9)";
    let shown =
        |threads| run(&["run", "--json", "--seed", "3", "--threads", threads, "-e", script]).success();
    assert!(shown("1").starts_with(r#"{"show":[{"$type":"simulation","games":5000,"seed":3,"winner":"#));
    assert_eq!(shown("1"), shown("5"));
    let script = "game g { shared word = \"\"; shared n = 0; move go { word += text(roll(d3)); n += 1 }; mover wins if n == 4 }
                  let s = g.simulate(3000); show s.ever(word == \"12\"), s.at_end([word, n])";
    let shown =
        |threads| run(&["run", "--json", "--seed", "3", "--threads", threads, "-e", script]).success();
    assert_eq!(shown("1"), shown("5"));
}

fn check_reports_every_error_of_every_file() {
    let folder = Folder::with(&[("a.game", "let x = 1\nshow nope\nboard b { }"), ("b.game", "show x")]);
    folder.run(&["check", "a.game", "b.game"]).fails(1, &["a.game:2:6", "setup::missing", "b.game:1:6"]);
    assert_eq!(folder.run(&["check", "--json", "a.game", "b.game"]).fails(1, &[]).out.lines().count(), 3);
    folder.run(&["check", "gone.game", "b.game"]).fails(2, &["io::read", "b.game:1:6"]);
}

fn check_reads_the_settings_of_a_branch_that_is_not_reached() {
    let script = "if false {\nboard a { lsat: 9 }\nboard b { last: 1 / 0, last: 2 }\nboard c { }\n}";
    let run = Folder::with(&[("a.game", script)]).run(&["check", "--json", "a.game"]).fails(1, &[]);
    assert_eq!(run.out.lines().count(), 3);
    for (line, code) in run.out.lines().zip(["setup::unknown", "setup::duplicate", "setup::missing"]) {
        assert!(line.contains(code), "{line}");
    }
}

fn check_does_not_miss_a_file_that_the_script_saves() {
    let script = "save d6 to \"a.csv\"\nshow read(\"a.csv\")[1].chance\nshow read(\"b.csv\")";
    let run = Folder::with(&[("a.game", script)]).run(&["check", "--json", "a.game"]);
    assert_eq!(run.fails(1, &["io::read", "a.game:3:"]).out.lines().count(), 1);
}

fn check_stops_at_500_errors() {
    let folder = Folder::with(&[("a.game", &"show nope\n".repeat(600))]);
    let run = folder.run(&["check", "a.game"]).fails(1, &["more than 500 errors"]);
    assert_eq!(run.err.matches("eval::unknown_name").count(), 500);
}

fn a_file_that_is_too_large_is_named() {
    let folder = Folder::with(&[("big.game", &" ".repeat((32 << 20) + 1))]);
    folder.run(&["check", "big.game"]).fails(1, &["limit::source", "`big.game`"]);
}

fn check_knows_the_queries_of_a_game_without_solving_it() {
    // Solving this would be an error of its own.
    let script = "supersix g { players: 100, sticks: 1000 }\nshow g.rolls.mean\nshow g.exact.rolls.finished.maen\n\
                  show g.winner.chance(\"Player 1\")\nshow g.winner.chance(\"Playr 1\")";
    let run = Folder::with(&[("a.game", script)]).run(&["check", "--json", "--timeout", "20s", "a.game"]);
    assert_eq!(run.fails(1, &["did you mean `mean`?", "no player is called"]).out.lines().count(), 2);
}

fn every_script_is_a_bundled_example() {
    let list = run(&["examples"]).success();
    let (scripts, _) = scripts_and_folders(&Path::new(ROOT).join("scripts"));
    for script in &scripts {
        let (name, text) =
            (script.file_stem().unwrap().to_str().unwrap(), fs::read_to_string(script).unwrap());
        let summary =
            text.lines().next().unwrap().strip_prefix("# ").expect("a script opens with its summary");
        let listed =
            list.lines().any(|line| line.starts_with(&format!("{name} ")) && line.ends_with(summary));
        assert!(listed, "add `{name}` to the list in src/cli/examples.rs");
        assert_eq!(run(&["examples", name]).success(), text);
    }
    assert_eq!(list.lines().count(), scripts.len());
}

fn an_unknown_example_gets_the_nearest() {
    run(&["examples", "chute"]).fails(2, &["did you mean `chutes`?"]);
}

fn completions_know_the_flags() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = run(&["completions", shell]).success();
        assert!(script.contains("bless") && script.contains("max-memory"), "{shell}");
    }
}

fn help_and_version_go_to_standard_output() {
    assert_eq!(run(&["--version"]).success(), format!("croupier {}\n", env!("CARGO_PKG_VERSION")));
    assert!(run(&["--help"]).success().contains("completions"));
    assert!(run(&["test", "--help"]).success().contains("--junit"));
}

fn a_bad_command_line_is_status_2() {
    let cases = [
        (&["pig"][..], "croupier examples pig"),
        (&["tset"], "did you mean `test`?"),
        (&["run"], "FILE"),
        (&["check"], "FILE"),
        (&["run", "--jsno", "-e", "1"], "--json"),
        (&["-e", "1", "test"], "the command comes first"),
        (&["test", "--json"], "works only with"),
        (&["completions", "dos"], "bash"),
        (&["--seed", "seven"], "--seed"),
        (&["--threads", "0"], "1 or more"),
        (&["--timeout", "soon"], "30s"),
        (&["--max-memory", "lots"], "2GB"),
        (&["--color", "pink"], "never"),
    ];
    for (arguments, advice) in cases {
        assert_eq!(run(arguments).fails(2, &[advice]).out, "");
    }
}

fn crates_for_unix_are_not_built_on_windows() {
    let manifest = fs::read_to_string(Path::new(ROOT).join("Cargo.toml")).unwrap();
    for name in ["nix", "rexpect"] {
        let table = manifest.split("\n[").find(|table| table.lines().any(|line| line.starts_with(name)));
        assert!(table.unwrap().starts_with("target.'cfg(unix)'"), "{name}");
    }
}
