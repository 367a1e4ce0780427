//! `croupier test`: what it finds, counts and reports.

use super::{Folder, run};

const MIXED: &str = r#"
show "outside"
test "first sum" { show "unseen"; expect 1 + 1 == 2 }
test "second sum" { show "a clue"; expect 40 + 2 == 6 * 9 }
test "third" { expect true }
"#;

cases![
    a_failure_shows_both_sides_and_the_other_tests_go_on,
    a_file_counts_if_it_has_no_tests_or_fails_outside_them,
    folders_are_searched_in_order_and_each_script_runs_once,
    each_file_has_a_fresh_session,
    the_seed_is_0_unless_given,
    the_filter_picks_tests_by_name_and_must_find_one,
    finding_no_script_is_an_error,
    junit_is_valid_xml_whatever_the_names,
    junit_names_are_distinct_within_a_script,
    #[cfg(target_os = "linux")]
    a_report_to_standard_output_is_added_to_the_log,
    a_report_that_cannot_be_written_is_an_error,
];

fn a_failure_shows_both_sides_and_the_other_tests_go_on() {
    let run = Folder::with(&[("a.game", MIXED)]).run(&["test"]).fails(1, &["a.game:4:", "42", "54"]);
    let expected =
        "ok   a.game: first sum\nFAIL a.game: second sum\na clue\nok   a.game: third\n2 passed, 1 failed\n";
    assert_eq!(run.out, expected);
}

fn a_file_counts_if_it_has_no_tests_or_fails_outside_them() {
    let count = |text| Folder::with(&[("a.game", text)]).run(&["test"]).last_line().to_owned();
    assert_eq!(count("expect true; show 1"), "1 passed, 0 failed");
    assert_eq!(count("expect false"), "0 passed, 1 failed");
    assert_eq!(count("test \"a\" { expect true }\nshow (("), "0 passed, 1 failed");
    let broken_midway = "test \"a\" { expect true }\nshow 1 / 0\ntest \"b\" { expect true }";
    assert_eq!(count(broken_midway), "1 passed, 1 failed");
}

fn folders_are_searched_in_order_and_each_script_runs_once() {
    let skipped =
        [".hidden/x.game", "notes.txt", "target/x.game", "target/CACHEDIR.TAG"].map(|name| (name, "?"));
    let folder = Folder::with(&[&[("b.game", ""), ("a/z.game", "")][..], &skipped].concat());
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", folder.path("a/circle")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("nowhere", folder.path("a/broken")).unwrap();
    let listed = folder.run(&["test", ".", "b.game"]).success().replace('\\', "/");
    assert_eq!(listed, "ok   a/z.game\nok   b.game\n2 passed, 0 failed\n");
    #[cfg(unix)]
    assert_eq!(
        folder.run(&["test", "a"]).success(),
        "ok   a/circle/b.game\nok   a/z.game\n2 passed, 0 failed\n"
    );
}

fn each_file_has_a_fresh_session() {
    let folder = Folder::with(&[("a.game", "let secret = 1"), ("b.game", "show secret"), ("c.game", "")]);
    assert_eq!(folder.run(&["test"]).fails(1, &["eval::unknown_name"]).last_line(), "2 passed, 1 failed");
}

fn the_seed_is_0_unless_given() {
    let folder = Folder::with(&[("a.game", "board b { last: 9 }; expect b.play().seed == 0")]);
    folder.run(&["test"]).success();
    folder.run(&["test", "--seed", "5"]).fails(1, &["expect::failed"]);
}

fn the_filter_picks_tests_by_name_and_must_find_one() {
    let folder = Folder::with(&[("a.game", MIXED), ("a.snap", "stale"), ("plain.game", "")]);
    assert_eq!(folder.run(&["test", "--filter", "ir"]).success().lines().last(), Some("2 passed, 0 failed"));
    assert_eq!(folder.run(&["test", "--filter", "sum"]).fails(1, &[]).last_line(), "1 passed, 1 failed");
    folder.run(&["test", "--filter", "fourth"]).fails(1, &["no test has `fourth`"]);
}

fn finding_no_script_is_an_error() {
    run(&["test"]).fails(2, &["no `.game` file"]);
    run(&["test", "missing"]).fails(2, &["io::read"]);
}

fn junit_is_valid_xml_whatever_the_names() {
    let script =
        "test \"<a> & \\\"b\\\"\\n]]>\" { expect true }\ntest \"\x1b\u{ffff}\" { expect \"<\" == \"]]>\" }";
    let folder = Folder::with(&[("a&b.game", script)]);
    let run = folder.run(&["test", "--junit", "reports/all.xml"]).fails(1, &[]);
    assert!(!run.out.contains('\x1b') && !run.err.contains('\x1b'));

    let xml = folder.read("reports/all.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let all = |tag: &str| document.descendants().filter(|node| node.has_tag_name(tag)).collect::<Vec<_>>();
    let (suite, cases, failures) = (all("testsuite")[0], all("testcase"), all("failure"));
    assert_eq!(
        ["name", "tests", "failures"].map(|key| suite.attribute(key).unwrap()),
        ["a&b.game", "2", "1"]
    );
    assert_eq!(cases[0].attribute("name"), Some(r#"<a> & "b"\n]]>"#));
    assert_eq!(failures[0].parent(), Some(cases[1]));
    assert_eq!(failures[0].attribute("type"), Some("expect::failed"));
    assert!(failures[0].text().unwrap().contains("\"<\" == \"]]>\""));
}

fn junit_names_are_distinct_within_a_script() {
    let tests = ["a", "a", "a (2)", "a", "a.snap"].map(|name| format!("test \"{name}\" {{ expect true }}\n"));
    let folder = Folder::with(&[("a.game", &tests.concat()), ("a.snap", ""), ("b.game", &tests[0])]);
    folder.run(&["test", "--junit", "r.xml"]).success();
    let xml = folder.read("r.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let names: Vec<_> = cases.map(|case| case.attribute("name").unwrap()).collect();
    assert_eq!(names, ["a", "a (3)", "a (2)", "a (4)", "a.snap", "a.snap (2)", "a"]);
}

#[cfg(target_os = "linux")]
fn a_report_to_standard_output_is_added_to_the_log() {
    let folder = Folder::with(&[("a.game", ""), ("log", "earlier\n")]);
    let log = std::fs::File::options().append(true).open(folder.path("log")).unwrap();
    folder.command(&["test", "--junit", "/dev/stdout"]).stdout(log).status().unwrap();
    let log = folder.read("log");
    assert!(log.starts_with("earlier\nok   a.game\n<?xml"), "{log}");
    assert!(log.ends_with("</testsuites>\n1 passed, 0 failed\n"), "{log}");
}

fn a_report_that_cannot_be_written_is_an_error() {
    Folder::with(&[("a.game", "")]).run(&["test", "--junit", "a.game/x.xml"]).fails(2, &["cannot write"]);
}
