//! Shown values as text for a terminal.

use super::{Item, chart, table};
use crate::number::numerals;
use crate::value::{Record, Value};

/// The most characters of one setting in a block.
const SETTING: usize = 2000;

enum Fragment {
    /// Shares its line with its neighbours.
    Inline(String),
    Block(String),
}

pub(super) fn of_show(items: &[Item], width: usize) -> String {
    if let [Item::Plain(Value::Number(number))] = items
        && numerals::is_written_as_fraction(number)
    {
        return format!("{number} ≈ {}", numerals::significant(number, numerals::SHOWN_DIGITS));
    }
    let (mut text, mut after_block) = (String::new(), false);
    for (index, item) in items.iter().enumerate() {
        let (piece, is_block) = match piece(item, width) {
            Fragment::Inline(piece) => (piece, false),
            Fragment::Block(piece) => (piece, true),
        };
        if index > 0 {
            text.push(if is_block || after_block { '\n' } else { ' ' });
        }
        text += &piece;
        after_block = is_block;
    }
    text
}

fn piece(item: &Item, width: usize) -> Fragment {
    match item {
        Item::Plain(Value::Text(text)) => Fragment::Inline(text.item.to_string()),
        Item::List(list, items) if list.iter().all(|item| holds_only_opaque(&item)) => {
            let block = |(value, item): (Value, &[Item])| {
                let player = value.as_distribution().and_then(|shown| shown.title()?.player.as_ref());
                player.map_or(String::new(), |player| format!("{player}\n")) + &of_show(item, width)
            };
            let blocks: Vec<String> = list.iter().zip(items.chunks(1)).map(block).collect();
            Fragment::Block(blocks.join("\n\n"))
        }
        Item::Plain(Value::List(list)) | Item::List(list, _) => match table::first_row(list) {
            Some(model) => Fragment::Block(table::of_records(list, &model)),
            None => Fragment::Inline(Value::from(list.clone()).to_string()),
        },
        Item::Plain(Value::Bag(bag)) => Fragment::Inline(bag.shortest_text()),
        Item::Plain(value) => Fragment::Inline(value.to_string()),
        Item::Record(record, items) if record.values().iter().all(holds_only_opaque) => {
            let section = |(field, item): (_, &[Item])| format!("{field}:\n{}", of_show(item, width));
            Fragment::Block(
                record.fields().iter().zip(items.chunks(1)).map(section).collect::<Vec<_>>().join("\n\n"),
            )
        }
        Item::Record(record, _) => Fragment::Inline(Value::Record(record.clone()).to_string()),
        Item::Distribution(distribution) => Fragment::Block(chart::text(distribution, width)),
        Item::Object(page) => Fragment::Block((page.text)(width)),
    }
}

/// Such values are shown one below the other, since on one line they would be mere names.
fn holds_only_opaque(value: &Value) -> bool {
    match value {
        Value::List(list) => !list.is_empty() && list.iter().all(|item| holds_only_opaque(&item)),
        _ => value.is_opaque(),
    }
}

/// `heading { … }`, with a line for each of the `settings`.
pub(crate) fn block(heading: &str, settings: &Record, width: usize) -> String {
    let mut text = format!("{heading} {{\n");
    for (name, value) in settings.iter() {
        let line = format!("  {name}: {}", value.cut_to(SETTING));
        text += &match value {
            Value::List(list) if line.chars().count() > width => {
                format!("  {name}: [\n{}  ]", wrapped(list.iter().map(|item| item.cut_to(SETTING)), width))
            }
            _ => line,
        };
        text.push('\n');
    }
    text + "}"
}

/// The items of a long list, as many to a line as fit.
fn wrapped(mut items: impl ExactSizeIterator<Item = String>, width: usize) -> String {
    let (mut text, mut line) = (String::new(), String::new());
    while text.len() < SETTING
        && let Some(item) = items.next()
    {
        if !line.is_empty() && line.chars().count() + item.chars().count() + 5 > width {
            text += &format!("   {}\n", std::mem::take(&mut line));
        }
        line += &format!(" {item},");
    }
    let more = if items.len() > 0 { format!(" … {} more", items.len()) } else { String::new() };
    format!("{text}   {line}{more}\n")
}

#[cfg(test)]
mod tests {
    use crate::eval::trial::shown;

    #[test]
    fn the_charts_of_an_each_variable_name_their_players() {
        let game = r#"game g { players: ["Ann", "Bob"]; each x = 3; move go { x = roll(d2); mover wins } }"#;
        let text = shown(&format!("{game}; show g.final.x"));
        assert!(text.starts_with("Ann\n1  50.00%") && text.contains("\n\nBob\n3  100.00%"), "{text}");
    }

    #[test]
    fn a_certain_outcome_is_said_once() {
        let bar = "█".repeat(50);
        assert_eq!(shown("show die([2])"), format!("2  100.00%  {bar}"));
        let board = "board b { last: 2, die: d1 }; show b.exact.rolls";
        assert_eq!(shown(board), format!("2  100.00%  {bar}\nevery game takes 2 rolls"));
        let game = "game g { shared x = 7; shared y = 0; move go { y += roll(d7); mover wins if y > 20 } }";
        assert_eq!(
            shown(&format!("{game}; show [n for n in [g.with(x: n).final.x.sd for n in 1..30] if n > 0]")),
            "[]"
        );
    }

    #[test]
    fn a_table_keeps_long_decimals() {
        let text = shown("show [{ x: x } for x in [0.3333333333333333, -12.1234567890123]]");
        let cells: Vec<&str> = text.lines().skip(2).map(str::trim).collect();
        assert_eq!(cells, ["0.3333333333333333", "-12.1234567890123"]);
    }

    #[test]
    fn a_column_with_a_fraction_has_no_decimals() {
        let text =
            shown("show [{ x: 0.625, y: 0.625 }, { x: 5/54, y: 2 }, { x: -1.5, y: 0.5 }, { x: 3, y: 1 }]");
        let cells: Vec<&str> = text.lines().skip(2).flat_map(str::split_whitespace).collect();
        assert_eq!(cells, ["5/8", "0.625", "5/54", "2", "-3/2", "0.5", "3", "1"]);
        let chart = shown("show die([0.625, 5/54])");
        assert!(chart.starts_with("5/54  50.00%") && chart.contains("\n 5/8  50.00%"), "{chart}");
    }
}
