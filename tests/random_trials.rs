//! Runs each check of `random/` on seeded inputs, and on what the fuzzer once found.

use std::fs;
use std::path::Path;

use libtest_mimic::Trial;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::program::{ROOT, trial};
use crate::random::{
    Verdict, csv, evaluation, format, games, json, order, parser, pools, rewrites, scripts, shorthand,
};

struct Target {
    name: &'static str,
    check: fn(&[u8]) -> Verdict,
    /// Makes an input of random bytes.
    input: fn(&[u8]) -> Vec<u8>,
    cases: usize,
}

const TARGETS: [Target; 11] = [
    Target { name: "parser", check: parser::check, input: damaged_script, cases: 500 },
    Target { name: "format", check: format::check, input: damaged_script, cases: 100 },
    Target { name: "shorthand", check: shorthand::check, input: actions, cases: 500 },
    Target { name: "csv", check: csv::check, input: table, cases: 500 },
    Target { name: "json", check: json::check, input: object, cases: 500 },
    Target { name: "evaluation", check: evaluation::check, input: damaged_script, cases: 200 },
    Target { name: "scripts", check: scripts::check, input: <[u8]>::to_vec, cases: 400 },
    Target { name: "games", check: games::check, input: <[u8]>::to_vec, cases: 200 },
    Target { name: "order", check: order::check, input: <[u8]>::to_vec, cases: 400 },
    Target { name: "pools", check: pools::check, input: <[u8]>::to_vec, cases: 600 },
    Target { name: "rewrites", check: rewrites::check, input: <[u8]>::to_vec, cases: 150 },
];

pub fn trials() -> Vec<Trial> {
    let mut trials = vec![];
    for target in &TARGETS {
        trials.push(trial(format!("random::{}", target.name), || try_seeded(target)));
        let folder = Path::new(ROOT).join("tests/random/findings").join(target.name);
        for path in fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()) {
            let name = format!("random::{}::{}", target.name, path.file_name().unwrap().display());
            trials.push(Trial::test(name, move || {
                (target.check)(&fs::read(path)?);
                Ok(())
            }));
        }
    }
    trials
}

fn try_seeded(target: &Target) {
    let mut source = TestRng::from_seed(RngAlgorithm::ChaCha, &[1; 32]);
    let mut bytes = [0; 400];
    let answered = (0..target.cases).filter(|_| {
        source.fill_bytes(&mut bytes);
        (target.check)(&(target.input)(&bytes)) == Verdict::Answered
    });
    let answered = answered.count();
    assert!(answered * 10 >= target.cases, "only {answered} of {} inputs were answered", target.cases);
}

/// A well-formed script, less a few bytes near its end.
fn damaged_script(bytes: &[u8]) -> Vec<u8> {
    let mut script = scripts::write(&bytes[2..]).into_bytes();
    let end = script.len() - usize::from(bytes[0]);
    script.drain(end - usize::from(bytes[1] % 4)..end);
    script
}

fn actions(bytes: &[u8]) -> Vec<u8> {
    let pieces = ["12", "21", "13", "2 3", "1n", "2N", "3n", "1b", "2B", " ", ",", "1", "x"];
    let chosen = bytes[1..7].iter().flat_map(|byte| pieces[usize::from(*byte) % pieces.len()].bytes());
    bytes[..1].iter().copied().chain(chosen).collect()
}

fn table(bytes: &[u8]) -> Vec<u8> {
    let cells =
        ["1", "2.5", "-3", "a", "é", "\"x,y\"", "\"\"\"\"", "1/3", "50%", "true", "=1", " ", "", "\"", ";"];
    let cell = |byte: u8| cells[usize::from(byte) % cells.len()];
    let separator = [",", ";", "\t"][usize::from(bytes[0] % 3)];
    let rows = bytes[1..7].chunks(2).map(|row| format!("{}{separator}{}\n", cell(row[0]), cell(row[1])));
    format!("from{separator}to\n{}", rows.collect::<String>()).into()
}

fn object(bytes: &[u8]) -> Vec<u8> {
    let keys = ["a", "A", "a b", "7", "", "é", "if", "$type"];
    let values =
        ["1", "-0", "2.5e1", "1e-3", "01", "null", "[null, true]", "{}", "\"\\u001b\"", "\"\\ud800\"", "["];
    let fields = bytes[..4].chunks(2).map(|field| {
        format!(
            "\"{}\": {}",
            keys[usize::from(field[0]) % keys.len()],
            values[usize::from(field[1]) % values.len()]
        )
    });
    format!("{{{}}}", fields.collect::<Vec<_>>().join(", ")).into()
}
