//! Any bytes as a script that is formatted. Formatting it again must change nothing.
//!
//! With debug assertions, which tests and the fuzzer have, the formatter itself checks that the tree is the same.

#[cfg(fuzzing)]
use croupier::format_for_fuzzer as format;

use super::Verdict;

pub fn check(bytes: &[u8]) -> Verdict {
    let Some(once) = format(bytes) else { return Verdict::Refused };
    let twice = format(&once).expect("a formatted script parses");
    assert!(once == twice, "{}\nbecame\n{}", String::from_utf8_lossy(&once), String::from_utf8_lossy(&twice));
    Verdict::Answered
}

/// The public API has no formatter, so this goes through the command.
#[cfg(not(fuzzing))]
fn format(bytes: &[u8]) -> Option<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("input.game");
    std::fs::write(&path, bytes).unwrap();
    let run = crate::program::Run::from(crate::program::croupier(folder.path()).arg("fmt").output().unwrap());
    let is_refused = run.status == Some(1) && (run.err.contains("syntax::") || run.err.contains("limit::"));
    assert!(run.status == Some(0) || is_refused, "{run:#?}");
    (!is_refused).then(|| std::fs::read(path).unwrap())
}
