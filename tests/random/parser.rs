//! Any bytes as a script that is parsed and not run. Its line ends must not matter.

use super::Verdict;
use super::sandbox::{Sandbox, is_out_of_budget};

/// The whole file is parsed before its first statement fails.
const BRAKE: &[u8] = b"expect false;\n";

pub fn check(bytes: &[u8]) -> Verdict {
    let parse = |script: &[u8]| Sandbox::with_files(&[]).run(script).err();
    if !bytes.first().is_some_and(|byte| byte.is_ascii()) {
        // A byte order mark counts only at the very start.
        parse(bytes);
    }
    let script = [BRAKE, bytes].concat();
    let error = parse(&script).expect("the first statement fails");
    if !script.contains(&b'\r') {
        let lines: Vec<&[u8]> = script.split(|byte| *byte == b'\n').collect();
        let other = parse(&lines.join(&b"\r\n"[..])).expect("the first statement fails");
        if !is_out_of_budget(&error) && !is_out_of_budget(&other) {
            assert_eq!(error.json(), other.json(), "LF and CRLF differ");
        }
    }
    match error.code().split("::").next() {
        Some("expect") => Verdict::Answered,
        Some("syntax" | "limit") => Verdict::Refused,
        _ => panic!("something ran:\n{}", error.text(80)),
    }
}
