//! Small pieces of English that messages share.

use std::fmt::Display;
use std::io;

/// `1 player`, `3 players`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `1, 2 and 3`, with `conjunction` for `and`. A long series is cut short.
pub(crate) fn series<T: Display>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    const MOST: usize = 16;
    let mut items = items.into_iter();
    let mut named: Vec<String> = items.by_ref().take(MOST).map(|item| item.to_string()).collect();
    match items.count() {
        0 => {}
        more => named.push(format!("{more} more")),
    }
    match named.pop() {
        Some(last) if named.is_empty() => last,
        Some(last) => format!("{} {conjunction} {last}", named.join(", ")),
        None => "none".into(),
    }
}

/// A series of names, each in backticks.
pub(crate) fn names<T: Display>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    series(items.into_iter().map(|name| format!("`{name}`")), conjunction)
}

/// The start of `text`, short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    cut(text, 60)
}

/// At most so many `characters` of `text`, and a mark if there are more.
pub(crate) fn cut(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// `2 GB`, `1.5 MB`.
pub(crate) fn bytes(bytes: usize) -> String {
    let units = [(30, "GB"), (20, "MB"), (10, "kB")];
    let (shift, unit) = units.into_iter().find(|(shift, _)| bytes >> shift > 0).unwrap_or((0, "bytes"));
    format!("{} {unit}", (bytes as f64 / (1u64 << shift) as f64 * 10.0).round() / 10.0)
}

/// The system's reason, in the style of our messages: `no such file or directory`.
pub(crate) fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_lowercase()
}

/// The candidate that `typed` is most likely a slip for.
pub(crate) fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = typed.chars().count();
    if length > 100 {
        return None;
    }
    let typed = typed.to_lowercase();
    let allowed = if length < 2 { 0 } else { (length + 2) / 4 };
    candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= typed.len() + 4 * allowed)
        .map(|candidate| (strsim::osa_distance(&typed, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

/// Rounded up, in a unit that suits: `40 seconds`, `3 hours`.
pub(crate) fn duration(seconds: f64) -> String {
    let units = [(86_400.0, "day"), (3600.0, "hour"), (60.0, "minute")];
    let (size, unit) = units.into_iter().find(|(size, _)| seconds >= 2.0 * size).unwrap_or((1.0, "second"));
    count((seconds / size).ceil() as usize, unit)
}
