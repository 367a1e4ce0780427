//! Compares what a script shows with its `.snap` file, and brings that file up to date.

use std::path::Path;
use std::{fs, io};

use super::difference::{Difference, line_difference, quote};
use crate::budget::Budget;
use crate::cli::replace;
use crate::encoding;
use crate::words;

pub(super) struct SnapshotError {
    pub message: String,
    /// What was expected and what was found, on lines that follow the message.
    pub sides: String,
    pub help: &'static str,
}

pub(super) fn compare(path: &Path, shown: &[String]) -> Result<(), SnapshotError> {
    let text = read(path).map_err(|error| {
        file_fault("read", path, &error, "check that it is a file, and that you may read it")
    })?;
    let saved = lines(&text);
    for index in 0..saved.len().max(shown.len()) {
        let whole = |expected, found| Difference { place: String::new(), expected, found };
        let Difference { place, expected, found } = match (saved.get(index), shown.get(index)) {
            (Some(saved), Some(shown)) => match line_difference(saved, shown) {
                Some(difference) => difference,
                None => continue,
            },
            (Some(saved), None) => whole(quote(saved), "nothing more".into()),
            (None, shown) => whole("nothing more".into(), quote(shown.map_or("", String::as_str))),
        };
        let place = if place.is_empty() { place } else { format!("\n        at: {place}") };
        return Err(SnapshotError {
            message: format!("what the script shows differs from line {} of `{}`", index + 1, path.display()),
            sides: format!("{place}\n  expected: {expected}\n     found: {found}"),
            help: "if the change is meant, write the snapshot again with `--bless`",
        });
    }
    Ok(())
}

/// Whether the file had to be written. Lines that still match keep their digits, for a small diff.
pub(super) fn bless(path: &Path, shown: &[String]) -> Result<bool, SnapshotError> {
    if compare(path, shown).is_ok() {
        return Ok(false);
    }
    let text = read(path).unwrap_or_default();
    let saved = lines(&text);
    let mut blessed = String::new();
    for (index, line) in shown.iter().enumerate() {
        // Counting from the end too finds the lines below one that was added or taken out.
        let places = [Some(index), (index + saved.len()).checked_sub(shown.len())];
        let mut candidates = places.into_iter().filter_map(|place| saved.get(place?).copied());
        blessed += candidates.find(|saved| line_difference(saved, line).is_none()).unwrap_or(line);
        blessed += "\n";
    }
    replace::replace(path, blessed.as_bytes(), &Budget::default())
        .map_err(|error| file_fault("write", path, &error, replace::advice(&error)))?;
    Ok(true)
}

/// Whatever encoding, line ends or byte order mark an editor has left.
fn read(path: &Path) -> io::Result<String> {
    let bytes = fs::read(path)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Ok(encoding::unify_line_ends(text.into()))
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().collect()
}

fn file_fault(verb: &str, path: &Path, error: &io::Error, help: &'static str) -> SnapshotError {
    let message = format!("cannot {verb} `{}`: {}", path.display(), words::cause(error));
    SnapshotError { message, sides: String::new(), help }
}
