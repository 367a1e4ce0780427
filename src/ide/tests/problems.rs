use std::fs;
use std::path::Path;
use std::time::Duration;

use super::{Files, ask};
use crate::Session;
use crate::ide::{Document, Problem};

fn problems(text: &str, timeout: Duration) -> Vec<Problem> {
    let session = Session::new().with_timeout(timeout);
    Document { path: Path::new("main.game"), text, session: &session }.problems(&mut Files(&[]))
}

/// The text that each problem points at.
fn blamed(text: &str) -> Vec<&str> {
    problems(text, Duration::MAX).into_iter().map(|problem| &text[problem.range]).collect()
}

#[test]
fn a_syntax_error_neither_hides_other_errors_nor_causes_any() {
    assert_eq!(blamed("show nope\nlet x = 1 ** 2\nshow x.mean\nshow d6.maen"), ["nope", "**", "maen"]);
    assert_eq!(blamed("let g = 1\ngame g { shared x == 1 }\nshow g.winner"), ["=="]);
    assert_eq!(blamed("use boards\nshow small"), ["boards"]);
    assert_eq!(blamed("save d6 to \"a.csv\"\nshow 1"), [""; 0]);
}

#[test]
fn an_error_in_a_used_file_stands_at_the_use() {
    let text = "\nuse \"a.game\"";
    let [problem] =
        &ask(text, |document, _| document.problems(&mut Files(&[("a.game", "\n\nlet x = sqr(2)")])))[..]
    else {
        panic!("there is one problem")
    };
    assert_eq!(&text[problem.range.clone()], "\"a.game\"");
    assert_eq!(problem.message, "a.game:3: nothing is called `sqr` here");
    assert!(problem.fixes.is_empty() && problem.related[0].0.range == (10..13));
}

#[test]
fn names_are_still_checked_when_time_has_run_out() {
    let text =
        "let n = sum([sum([b for b in 1..1000000]) for a in 1..1000000])\nif true { show n }\nshow nope";
    let found = problems(text, Duration::from_millis(20));
    let found: Vec<_> = found.iter().map(|problem| (problem.code, problem.is_error)).collect();
    assert_eq!(found, [("limit::time", false), ("eval::unknown_name", true)]);
}

#[test]
fn a_fix_is_the_edit_that_the_help_words() {
    for (bad, mended) in [
        ("let total = 1; show totl", "let total = 1; show total"),
        ("show d6.average", "show d6.mean"),
        ("board b { lats: 9 }", "board b { last: 9 }"),
        ("show die([1, 2], wieghts: [1, 2])", "show die([1, 2], weights: [1, 2])"),
        ("board b { last: 9, players: [Ann, \"Bob\"] }", "board b { last: 9, players: [\"Ann\", \"Bob\"] }"),
        ("show true && false", "show true and false"),
        ("show 1 < 2 < 3", "show 1 < 2 and 2 < 3"),
        ("for n in [1]\n{ show n }", "for n in [1] { show n }"),
    ] {
        let fix = problems(bad, Duration::MAX).remove(0).fixes.remove(0);
        assert_eq!([&bad[..fix.range.start], &fix.replacement, &bad[fix.range.end..]].concat(), mended);
    }
    assert!(problems("let x =", Duration::MAX)[0].fixes.is_empty(), "the help only gives an example");
}

/// A fix may bring the next error to light, but none where it has written, and no syntax error on its line.
#[test]
fn every_fix_in_the_error_cases_mends_its_error() {
    let (mut tried, mut failed) = (0, vec![]);
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/errors")).unwrap() {
        let file = file.unwrap().path();
        if file.file_name().unwrap().to_string_lossy().starts_with("limit") {
            continue;
        }
        let cases = format!("\n{}", fs::read_to_string(file).unwrap().replace("\r\n", "\n"));
        for case in cases.split("\n=== ").skip(1) {
            let bad = case.split_once('\n').unwrap().1.split("\n--- ").next().unwrap();
            let timeout = Duration::from_secs(2);
            for problem in problems(bad, timeout) {
                for fix in &problem.fixes {
                    let mended = [&bad[..fix.range.start], &fix.replacement, &bad[fix.range.end..]].concat();
                    let line = crate::source::line_at(&mended, fix.range.start);
                    let remains = problems(&mended, timeout).into_iter().find(|left| {
                        let is_same = left.code == problem.code && left.range.start == fix.range.start;
                        is_same || left.code.starts_with("syntax::") && line.contains(&left.range.start)
                    });
                    failed.extend(remains.map(|left| format!("{bad}\n{}: {}", fix.title, left.message)));
                    tried += 1;
                }
            }
        }
    }
    assert!(failed.is_empty() && tried > 100, "of {tried} fixes, these fail:\n{}", failed.join("\n\n"));
}
