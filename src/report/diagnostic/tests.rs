//! The adapter on the inputs that miette alone gets wrong.

use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json as value};

use super::render;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Sources;
use crate::span::Span;

/// An error in a file `a.game` that holds `text`, labelled `label 0`, `label 1` and so on.
fn error_in(text: &str, ranges: impl IntoIterator<Item = Range<usize>>) -> Diagnostic {
    let mut sources = Sources::default();
    let id = sources.add("a.game".into(), None, text.into()).id;
    let mut error = Diagnostic::new(Code::Value, "wrong");
    for (index, range) in ranges.into_iter().enumerate() {
        error = error.label(Span::new(id, range), format!("label {index}"));
    }
    error.with_sources(&sources)
}

fn error_at(text: &str, range: Range<usize>) -> Diagnostic {
    error_in(text, [range])
}

fn plain(error: &Diagnostic) -> String {
    render(error, false, 80)
}

#[test]
fn an_error_without_labels_has_no_frame() {
    let error = Diagnostic::new(Code::IoRead, "no\x1b[2J file").with_help("look again");
    let text = plain(&error);
    assert!(
        text.starts_with("io::read\n\n  × no") && text.ends_with(" file\n  help: look again\n"),
        "{text}"
    );
    assert!(!text.contains('\x1b'));
}

#[test]
fn labels_in_several_sources_come_in_order() {
    let mut sources = Sources::default();
    let main = sources.add("main.game".into(), None, "use \"lib.game\"\n".into()).id;
    let library = sources.add("lib.game".into(), None, "# Ünï\n\nlet é = 1 / 0\n".into()).id;
    let error = Diagnostic::new(Code::DivisionByZero, "division by zero")
        .label(Span::new(library, 22..23), "zero")
        .via(Span::new(main, 4..14), "used here")
        .with_sources(&sources);
    let expected = "\
eval::division_by_zero

  × division by zero
   ╭─[lib.game:3:13]
 3 │ let é = 1 / 0
   ·             ┬
   ·             ╰── zero
   ╰────
   ╭─[main.game:1:5]
 1 │ use \"lib.game\"
   ·     ─────┬────
   ·          ╰── used here
   ╰────
";
    assert_eq!(plain(&error), expected);
    let error = &serde_json::from_str::<Value>(&error.json()).unwrap()["error"];
    let label = value!({
        "text": "zero", "file": "lib.game", "line": 3, "column": 13, "end_line": 3, "end_column": 14,
    });
    assert_eq!(error["labels"], value!([label]));
    assert_eq!(error["trail"][0]["file"], "main.game");
}

#[test]
fn a_long_line_is_cut_round_each_label_and_keeps_its_column() {
    let line = format!("{0}HERE{0}THERE{0}", "é".repeat(100_000));
    let text = plain(&error_in(&line, [400_004..400_009, 200_000..200_004]));
    assert!(
        text.contains("[a.game:1:200005]") && text.contains("éHEREé") && text.contains("éTHEREé"),
        "{text}"
    );
    assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
}

#[test]
fn a_label_over_many_lines_marks_the_first() {
    let source = "x\n".repeat(10_000);
    let text = plain(&error_at(&source, 2..source.len()));
    assert!(text.contains("[a.game:2:1]") && text.contains("label 0 (down to line 10000)"), "{text}");
    assert!(text.lines().count() < 12, "{text}");
}

#[test]
fn a_label_at_the_end_of_the_file_is_shown() {
    for (source, heading) in [("show 1 +", ":1:9]"), ("show 1 +\n\n", ":1:9]"), ("", ":1:1]")] {
        let text = plain(&error_at(source, source.len()..source.len()));
        assert!(text.contains(heading) && text.contains("label 0"), "{text}");
    }
}

#[test]
fn the_middle_of_a_long_trail_is_counted() {
    let mut error = error_at(&"f()\n".repeat(1000), 0..1);
    let id = error.0.labels[0].span.source;
    for step in 1..=100 {
        error = error.via(Span::new(id, step * 20..step * 20 + 3), format!("step {step}."));
    }
    let text = plain(&error);
    assert!(text.contains("step 3. (and 94 more steps)") && text.contains("step 100."), "{text}");
    assert_eq!(text.matches("a.game").count(), 7);
}

#[test]
fn every_code_has_a_bad_script() {
    // No small script can raise these; `tests/commands/` and `tests/repl/` bring them about.
    let tested_otherwise = [Code::LimitSource, Code::IoOutput, Code::IoWrite, Code::Interrupted];
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/errors")).unwrap();
    let names: Vec<String> = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    let covered: Vec<&str> =
        names.iter().filter_map(|name| name.strip_suffix(".txt")?.split('-').next()).collect();
    let codes = Code::ALL.iter().filter(|code| !tested_otherwise.contains(code));
    let missing: Vec<String> = codes
        .map(|code| code.name().replace("::", "_"))
        .filter(|stem| !covered.contains(&stem.as_str()))
        .collect();
    assert!(missing.is_empty(), "tests/errors/ has no script for {missing:?}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(2000)
    })]

    #[test]
    fn any_labels_on_any_text_are_all_shown(
        source in "([a 語é\u{301}\t\r\x1b\u{9b}\u{202e}]{0,90}\n{0,3}){0,6}",
        spans in prop::collection::vec((0..500usize, prop_oneof![0..3usize, 0..300usize]), 1..5),
    ) {
        let error = error_in(&source, spans.iter().map(|&(start, length)| start..start + length));
        let text = render(&error, false, 40);
        for index in 0..spans.len() {
            prop_assert_eq!(text.matches(&format!("label {index}")).count(), 1, "{}", text);
        }
        prop_assert!(!text.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'), "{}", text);
        prop_assert!(serde_json::from_str::<Value>(&error.json()).is_ok());
    }
}
