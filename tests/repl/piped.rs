//! The REPL on a pipe, and the commands, which work the same there as at a terminal.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Stdio};

use libtest_mimic::Trial;

use super::{assert_has, folder_with};
use crate::program::croupier;

pub fn trials() -> Vec<Trial> {
    trials![
        only_results_are_printed,
        lines_continue_as_in_a_file,
        errors_name_their_line_and_the_rest_goes_on,
        unfinished_input_is_an_error,
        input_is_decoded_as_a_file_is,
        an_open_pipe_is_answered,
        a_closed_output_ends_it_quietly,
        help_explains_and_suggests,
        a_game_is_typed_over_lines_mended_and_explained,
        bad_commands_show_the_fix,
        reset_forgets_names_and_files,
        an_unreadable_file_is_a_bad_command_line,
        a_saved_session_prints_the_same,
        a_loaded_file_can_be_extended,
        a_used_file_is_not_saved_over,
        only_a_script_is_saved_over,
    ]
}

struct Ran {
    output: String,
    errors: String,
    status: i32,
}

impl Ran {
    #[track_caller]
    fn success(self) -> String {
        assert_eq!((self.errors.as_str(), self.status), ("", 0));
        self.output
    }
}

fn spawn(folder: &Path, arguments: &[&str]) -> Child {
    croupier(folder).args(arguments).stdin(Stdio::piped()).spawn().unwrap()
}

fn run(folder: &Path, arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
    let mut child = spawn(folder, arguments);
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    let ended = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { output: text(ended.stdout), errors: text(ended.stderr), status: ended.status.code().unwrap() }
}

fn pipe(input: impl AsRef<[u8]>) -> Ran {
    run(folder_with(&[]).path(), &[], input)
}

fn only_results_are_printed() {
    assert_eq!(pipe("let a = 2\n\n# twice\na * 2\nshow _, a\n_").success(), "4\n4 2\n4\n");
    assert_eq!(pipe("1\n:quit\n2\n").success(), "1\n");
    assert_eq!(pipe("").success(), "");
}

fn lines_continue_as_in_a_file() {
    let input =
        "2d6\n\n# its\n  .mean\nif _ == 7\nthen 1\nelse 2\nif false {\n}\nelse { show [3,\n4] +\n[5] }\n";
    assert_eq!(pipe(input).success(), "7\n1\n[3, 4, 5]\n");
}

fn errors_name_their_line_and_the_rest_goes_on() {
    let ran = pipe("let f(x) = 1 / x\n10\n\nlet a = 1; f(0)\n_\nlet = 3\n:lst\na\nf(1)\n");
    assert_eq!((ran.output.as_str(), ran.status), ("10\n10\n1\n", 1));
    for place in ["<stdin>:1:", "4 ", "<stdin>:6:", "<stdin>:7:", "<stdin>:8:"] {
        assert_has(&ran.errors, place);
    }
    // An error carries only its own entries, so that its cost does not grow with the input.
    assert!(!ran.errors.contains("f(1)"), "{}", ran.errors);
}

fn unfinished_input_is_an_error() {
    for (input, code) in [("1\nboard b {\nlast: 3\n", "syntax::unclosed"), ("1\n2 +\n", "syntax::")] {
        let ran = pipe(input);
        assert_eq!((ran.output.as_str(), ran.status), ("1\n", 1));
        assert_has(&ran.errors, code);
        assert_has(&ran.errors, "<stdin>:2:");
    }
}

fn input_is_decoded_as_a_file_is() {
    let input = "\u{feff}let ár = “Ċ”\r\nár\r3 − 1\r\n";
    assert_eq!(pipe(input).success(), "Ċ\n2\n");
    for bytes_of in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(pipe(input.encode_utf16().flat_map(bytes_of).collect::<Vec<u8>>()).success(), "Ċ\n2\n");
    }
    let ran = pipe(b"1\n\"caf\xe9\"\n3\n");
    assert_eq!((ran.output.as_str(), ran.status), ("1\n3\n", 1));
    assert_has(&ran.errors, "line 2 is not valid UTF-8");
    assert_has(&ran.errors, "<stdin>:2:");
}

fn an_open_pipe_is_answered() {
    let folder = folder_with(&[]);
    let mut child = spawn(folder.path(), &[]);
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"6 * 7\nlet next = 1\n").unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(answers.next().unwrap().unwrap(), "42");
    input.write_all(b":quit\n").unwrap();
    assert!(child.wait().unwrap().success());
}

fn a_closed_output_ends_it_quietly() {
    let folder = folder_with(&[]);
    let mut child = spawn(folder.path(), &[]);
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"1\n2\n3\n").unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.stderr, ended.status.code()), (vec![], Some(0)));
}

fn help_explains_and_suggests() {
    let overview = pipe(":help").success();
    for part in [":load FILE", ":quit", "sqrt"] {
        assert_has(&overview, part);
    }
    assert_has(&pipe(":h overshoot").success(), "bounce");
    assert_has(&pipe(":help :reload").success(), "afresh");
    assert_has(&pipe(":help landngs").errors, "`landings`");
}

fn bad_commands_show_the_fix() {
    let cases = [
        (":laod x", "did you mean `:load`?"),
        (":re", "`:reload` or `:reset`"),
        (":exit", "`:quit`"),
        (":save", "`:save FILE`"),
        (":reset all", "write `:reset`"),
        (":load missing.game", "io::read"),
        (":save missing/a.game", "io::write"),
    ];
    for (command, help) in cases {
        let ran = pipe(command);
        assert_eq!((ran.output.as_str(), ran.status), ("", 1));
        assert_has(&ran.errors, help);
    }
}

fn reset_forgets_names_and_files() {
    let folder = folder_with(&[("a.game", "let a = 1")]);
    let input = "let b = 2\n:list\n:reset\n:reload\nlet c = 3\n:list\n:save c.game\n";
    assert_eq!(run(folder.path(), &["repl", "a.game"], input).success(), "a  1\nb  2\nc  3\n");
    assert_eq!(fs::read_to_string(folder.path().join("c.game")).unwrap(), "let c = 3\n");
}

fn an_unreadable_file_is_a_bad_command_line() {
    let ran = run(folder_with(&[]).path(), &["repl", "missing.game"], "");
    assert_eq!(ran.status, 2);
    assert_has(&ran.errors, "missing.game");
}

fn a_saved_session_prints_the_same() {
    let folder = folder_with(&[
        ("lib/a.game", "use \"b.game\"\nlet a = b + typed\nshow \"loaded\""),
        ("lib/b.game", "let b = 10"),
        ("c.game", "let c = 100"),
        ("out/deep/other.game", ""),
    ]);
    let input = "let typed = 1\n:load lib/a.game\nuse \"c.game\"\na + c # sum\nlet twice(x) = x * _\n1 / 0\n\
                 2d6\n.mean; _ + 1\nfor n in 1..2 { n; _ + 1; show _ }\ntwice(_)\n:save \"out/deep/my work.game\"\n";
    let printed = run(folder.path(), &[], input).output;
    assert!(printed.starts_with("loaded\n111\n7\n8\n"), "{printed}");
    assert_eq!(run(&folder.path().join("out"), &["run", "deep/my work.game"], "").success(), printed);
    let saved = fs::read_to_string(folder.path().join("out/deep/my work.game")).unwrap();
    for part in ["use \"../../lib/b.game\"", "# sum", "\nshow twice(_)\n"] {
        assert_has(&saved, part);
    }
}

fn a_loaded_file_can_be_extended() {
    let folder = folder_with(&[("a.game", "# Mine.\nlet a = 1\n")]);
    assert_eq!(run(folder.path(), &["repl", "a.game"], "a + 1\n:save a.game\n").success(), "2\n");
    assert_eq!(fs::read_to_string(folder.path().join("a.game")).unwrap(), "# Mine.\nlet a = 1\nshow a + 1\n");
}

fn a_used_file_is_not_saved_over() {
    let folder = folder_with(&[("a.game", "use \"b.game\""), ("b.game", "let b = 1")]);
    assert_has(&run(folder.path(), &[], "use \"a.game\"\n:save ./b.game\n").errors, "io::write");
    assert_eq!(fs::read_to_string(folder.path().join("b.game")).unwrap(), "let b = 1");
}

fn only_a_script_is_saved_over() {
    let folder = folder_with(&[("a.csv", "from,to\n3,1\n"), ("a.txt", "let a = 0")]);
    assert_has(
        &run(folder.path(), &[], "let a = 1\n:save a.csv\n:save a.txt\n").errors,
        "other than a script",
    );
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!([read("a.csv"), read("a.txt")], ["from,to\n3,1\n", "let a = 1\n"]);
}

fn a_game_is_typed_over_lines_mended_and_explained() {
    let game = |ending: &str| {
        format!(
            "game climb {{\n  param goal = 5\n  each height = 0\n\n  move up(n in 1..2) {{\n    height += n\n  }}\n  \
             {ending}\n  strategy fast {{\n    up(2)\n  }}\n}}\n"
        )
    };
    let (wrong, right) = (game("mover if height >= goal"), game("mover wins if height >= goal"));
    let input = format!("{wrong}{right}climb.with(strategy: \"fast\").turns.max\n:help climb\n");
    let ran = run(folder_with(&[]).path(), &[], &input);
    assert_has(&ran.errors, "expected `wins`");
    assert!(ran.output.starts_with("3\n"), "{}", ran.output);
    for line in ["parameters: goal", "variables for each player: height", "moves: up", "strategies: fast"] {
        assert_has(&ran.output, &format!("\nIts {line}\n"));
    }
}
