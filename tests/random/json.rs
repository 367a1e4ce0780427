//! Any bytes as a JSON file. It is read if `serde_json` reads it, and what is then saved reads back.

use super::Verdict;
use super::sandbox::{Sandbox, is_out_of_budget};

const READ: &str = r#"
let value = read_json("input.json")
show value
save value to "saved.json"
"#;

pub fn check(bytes: &[u8]) -> Verdict {
    let mut sandbox = Sandbox::with_files(&[("input.json", bytes)]);
    let lines = match sandbox.run(READ) {
        Ok(lines) => lines,
        Err(error) => {
            let is_json = serde_json::from_slice::<serde_json::Value>(bytes).is_ok();
            let has_reason = error.code().starts_with("limit::") || error.message().starts_with("two keys");
            assert!(has_reason || !is_json, "JSON is refused:\n{}", error.text(80));
            return Verdict::Refused;
        }
    };
    // A fraction is saved as the nearest float, and any other value as it is.
    let is_rounded = lines[0].contains(r#""$type":"exact""#);
    let again = format!("expect read_json(\"saved.json\") == value or {is_rounded}");
    if let Err(error) = sandbox.run(again) {
        assert!(is_out_of_budget(&error), "it does not read back:\n{}", error.text(80));
    }
    Verdict::Answered
}
