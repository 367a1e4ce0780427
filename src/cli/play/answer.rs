//! The moves as a person sees them listed, and what their entry means.

use crate::report::table::{TextCell, aligned};
use crate::words;

/// More moves are counted, and can still be given.
const MOST_LISTED: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Answer {
    Move(usize),
    Hint,
    Undo,
    Quit,
}

pub(super) const COMMANDS: [(&str, Answer); 3] =
    [("hint", Answer::Hint), ("undo", Answer::Undo), ("quit", Answer::Quit)];

/// The numbered `moves`, in columns that fit `width`. A move that is called by its number stands only once.
pub(super) fn menu(moves: &[String], width: usize) -> String {
    let label = |(number, name): (usize, &String)| {
        TextCell::left(&if number.to_string() == *name {
            format!("  {name}")
        } else {
            format!("  {number}) {name}")
        })
    };
    let labels = || (1..=MOST_LISTED).zip(moves).map(label);
    let per_row = (width / (2 + labels().map(|label| label.width()).max().unwrap_or(0))).max(1);
    let mut labels = labels();
    let rows = std::iter::repeat_with(|| Vec::from_iter(labels.by_ref().take(per_row)));
    let mut lines = aligned(&Vec::from_iter(rows.take_while(|row| !row.is_empty())));
    lines.extend((moves.len() > MOST_LISTED).then(|| format!("  and {} more", moves.len() - MOST_LISTED)));
    lines.join("\n")
}

/// The words and numbers of a move, so that `take 2` is `take(2)` and `keep 4 6` is `keep(bag([4, 6]))`.
fn plain(text: &str) -> String {
    let text = text.replace("(bag([", "(").replace(" bag([", " ");
    let parts = text.split(|it: char| it.is_whitespace() || "(),\"'[]".contains(it));
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Those words in an order of their own, since a bag has none.
fn sorted(text: &str) -> Vec<String> {
    let mut words = Vec::from_iter(plain(text).split(' ').map(String::from));
    words.sort();
    words
}

/// A name may be cut short as long as it is the only one that starts so. The error says what to type.
pub(super) fn read(entry: &str, moves: &[String]) -> Result<Answer, String> {
    let (entry, count) = (entry.trim(), moves.len());
    let numbers = if count == 1 { "1".into() } else { format!("a number from 1 to {count}") };
    let names = if moves[0] == "1" { "" } else { " or the name of a move" };
    let advice = format!("Type {numbers}{names}, or hint, undo or quit.");
    if entry.is_empty() {
        return if count == 1 { Ok(Answer::Move(0)) } else { Err(advice) };
    }
    if let Some(number @ 1..) = entry.parse::<usize>().ok().filter(|number| *number <= count) {
        return Ok(Answer::Move(number - 1));
    }
    // A colon reaches a command even where a move has its name.
    let (moves, typed) = entry.strip_prefix(':').map_or((moves, entry), |command| (&[], command));
    let all = || moves.iter().map(String::as_str).zip((0..).map(Answer::Move)).chain(COMMANDS);
    let (begun, in_order) = (plain(typed), sorted(typed));
    // A bare `keep` is the start of a move, and not the move that keeps nothing.
    let is_bare = |name: &str| name.contains("bag([])") && !typed.contains(['(', '[']);
    let is_one_bag = |name: &str| name.contains("(bag([") && name.ends_with("]))") && !name.contains("]), ");
    let is_word = !begun.is_empty() && !begun.ends_with(char::is_numeric);
    let tests: [&dyn Fn(&str) -> bool; 5] = [
        &|name| name == typed,
        &|name| plain(name) == begun && !is_bare(name),
        &|name| is_one_bag(name) && sorted(name) == in_order && !is_bare(name),
        &|name| is_word && plain(name).starts_with(&begun),
        &|name| is_word && plain(name).split_once(' ').is_some_and(|(_, arguments)| arguments == begun),
    ];
    for (rank, fits) in tests.into_iter().enumerate() {
        let found: Vec<_> = all().filter(|(name, _)| fits(name)).collect();
        match found[..] {
            [] => {}
            [(_, answer), ..] if found.len() == 1 || rank == 0 => return Ok(answer),
            _ => {
                return Err(format!(
                    "Do you mean {}?",
                    words::series(found.iter().map(|(name, _)| name), "or")
                ));
            }
        }
    }
    if ["help", "?"].contains(&typed) {
        return Err(advice);
    }
    let advice =
        words::nearest(typed, all().map(|(name, _)| name)).map_or(advice, |it| format!("Do you mean {it}?"));
    Err(format!("`{}` is not possible here. {advice}", words::excerpt(entry)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_names_one_move_or_says_what_is_wrong() {
        let moves = ["hold", "take(1, 2)", "take(12)", "take(-1)", "undo", "call(\"Red\")"].map(String::from);
        let expected = [
            ("2", 1),
            (" HOLD ", 0),
            ("ho", 0),
            ("take 1,2", 1),
            ("take 12", 2),
            ("take -1", 3),
            ("undo", 4),
            ("call red", 5),
            ("red", 5),
        ];
        for (entry, index) in expected {
            assert_eq!(read(entry, &moves), Ok(Answer::Move(index)), "{entry}");
        }
        assert_eq!([read(":undo", &moves), read("q", &moves)], [Ok(Answer::Undo), Ok(Answer::Quit)]);
        assert_eq!(read("h", &moves).unwrap_err(), "Do you mean hold or hint?");
        assert_eq!(read("hlod", &moves).unwrap_err(), "`hlod` is not possible here. Do you mean hold?");
        for entry in ["", "0", "7", "take 1", "()", ":"] {
            assert!(read(entry, &moves).is_err(), "{entry}");
        }
        let bags = ["keep(bag([]))", "keep(bag([4]))", "keep(bag([4, 6]))"].map(String::from);
        for (entry, index) in [("keep []", 0), ("keep 4", 1), ("keep 6 4", 2), ("keep(bag([6,4]))", 2)] {
            assert_eq!(read(entry, &bags), Ok(Answer::Move(index)), "{entry}");
        }
        assert!(read("keep", &bags).is_err() && read("give 2 1", &["give(bag([1]), 2)".into()]).is_err());
        assert_eq!(read("", &moves[..1]), Ok(Answer::Move(0)));
    }

    #[test]
    fn moves_fill_rows_and_a_long_list_is_cut() {
        assert_eq!(menu(&["a", "bb", "c"].map(String::from), 18), "  1) a    2) bb\n  3) c");
        assert!(menu(&vec!["a".into(); 130], 80).ends_with("120) a\n  and 10 more"));
    }
}
