//! Any text as the shorthand of a shell game, held to a plain reading of it.

use super::Verdict;
use super::sandbox::{Sandbox, is_out_of_budget};

/// The first byte chooses the number of shells.
pub fn check(bytes: &[u8]) -> Verdict {
    let Some((count, text)) = bytes.split_first() else { return Verdict::Refused };
    let count = 2 + u32::from(count % 8);
    let text = String::from_utf8_lossy(text).replace('\r', "\n");
    let quoted = text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    let script = format!(
        "shells g {{ count: {count}, actions: \"{quoted}\" }}\nshow g.candidates\nshow g.odds, g.log"
    );
    let outcome = Sandbox::with_files(&[]).run(script);
    match (&outcome, candidates(count, &text)) {
        (Err(error), _) if is_out_of_budget(error) => {}
        (Ok(lines), Ok(shells)) => {
            assert_eq!(lines[0], format!("{{\"show\":[{shells:?}]}}").replace(' ', ""))
        }
        (Err(error), Err(code)) if error.code() == code => {}
        (found, expected) => panic!("{text:?} on {count} shells gives {found:?}, not {expected:?}"),
    }
    (&outcome).into()
}

/// Follows the ball from each shell in turn, or else gives the code of the error.
fn candidates(count: u32, text: &str) -> Result<Vec<u32>, &'static str> {
    let marks: Vec<char> = text.chars().filter(|mark| *mark != ',' && !mark.is_whitespace()).collect();
    let shell =
        |mark: char| mark.to_digit(10).filter(|shell| (1..=count).contains(shell)).ok_or("shells::action");
    let mut places: Vec<u32> = (1..=count).collect();
    for action in marks.chunks(2) {
        let &[first, second] = action else { return Err("shells::action") };
        let first = shell(first)?;
        match second.to_ascii_lowercase() {
            'b' => places.retain(|place| *place == first),
            'n' => places.retain(|place| *place != first),
            _ if shell(second)? == first => return Err("shells::action"),
            _ => {
                let second = shell(second)?;
                for place in places.iter_mut().filter(|place| [first, second].contains(place)) {
                    *place = first + second - *place;
                }
            }
        }
    }
    places.sort_unstable();
    if places.is_empty() { Err("shells::contradiction") } else { Ok(places) }
}
