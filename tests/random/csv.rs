//! Any bytes as a CSV file. What is read and saved must then read back, and be saved the same again.

use super::Verdict;
use super::sandbox::{Sandbox, is_out_of_budget};

const AGAIN: &str = r#"
let again = read("saved.csv")
expect length(again) == length(table)
save again to "again.csv"
"#;

pub fn check(bytes: &[u8]) -> Verdict {
    let mut sandbox = Sandbox::with_files(&[("input.csv", bytes)]);
    let Ok(lines) = sandbox.run("let table = read(\"input.csv\")\nshow table\nsave table to \"saved.csv\"")
    else {
        return Verdict::Refused;
    };
    let _ = sandbox.run("board b { last: 100, teleporters: table }");
    if lines[0] == r#"{"show":[[]]}"# {
        return Verdict::Answered;
    }
    let saved = String::from_utf8_lossy(sandbox.file("saved.csv")).into_owned();
    match sandbox.run(AGAIN) {
        // A fraction is saved as the nearest float, which may be whole.
        Ok(_) if lines[0].contains(r#""$type":"exact""#) => {}
        Ok(_) => assert_eq!(String::from_utf8_lossy(sandbox.file("again.csv")), saved),
        Err(error) => assert!(is_out_of_budget(&error), "{saved:?} does not read back:\n{}", error.text(80)),
    }
    Verdict::Answered
}
