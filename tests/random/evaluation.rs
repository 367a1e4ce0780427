//! Any bytes as a script that is run, with a table to `read` and a file to `use`.

use croupier::Diagnostic;

use super::Verdict;
use super::sandbox::Sandbox;

const FILES: [(&str, &[u8]); 2] = [
    ("board.csv", b"from,to\n3,1\n5,10\n8,2\n"),
    ("small.game", b"board small { last: 10, teleporters: read(\"board.csv\") }"),
];

pub fn check(bytes: &[u8]) -> Verdict {
    (&run(bytes)).into()
}

pub(super) fn run(script: &[u8]) -> Result<Vec<String>, Diagnostic> {
    Sandbox::with_files(&FILES).run(script)
}
