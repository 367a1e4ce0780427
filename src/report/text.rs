//! Shown values as text for a terminal.

use super::chart;
use super::layout::Block;
use crate::value::{Record, Value};

/// The most characters of one setting in a block.
const SETTING: usize = 2000;

pub(super) fn of_blocks(blocks: Vec<Block>, width: usize) -> String {
    let mut texts = blocks.into_iter().filter_map(|block| of_block(block, width));
    // The first is not copied, since it may be huge.
    let first = texts.next().unwrap_or_default();
    texts.fold(first, |all, text| all + "\n" + &text)
}

fn of_block(block: Block, width: usize) -> Option<String> {
    Some(match block {
        Block::Text(text) | Block::Code(text) => text,
        Block::Table(table) => table.text(),
        Block::Chart(own, parts) => chart::text(&own, parts, width),
        Block::Sections(sections) => {
            let section = |(heading, blocks): (Option<String>, _)| {
                heading.map_or(String::new(), |heading| heading + "\n") + &of_blocks(blocks, width)
            };
            sections.into_iter().map(section).collect::<Vec<_>>().join("\n\n")
        }
        Block::Picture(_) => return None,
    })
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
    use crate::eval::testing::shown;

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
    fn a_column_with_a_fraction_has_fractions_beside_aligned_decimals() {
        let text =
            shown("show [{ x: 0.625, y: 0.625 }, { x: 5/54, y: 2 }, { x: -1.5, y: 0.5 }, { x: 3, y: 1 }]");
        let rows = [
            " 5/8 ≈ 0.625      0.625",
            "5/54 ≈ 0.0925926      2",
            "-3/2 ≈ -1.5         0.5",
            "   3                  1",
        ];
        assert_eq!(Vec::from_iter(text.lines().skip(2)), rows);
        let chart = shown("show die([0.625, 5/54])");
        assert!(chart.starts_with("5/54  50.00%") && chart.contains("\n 5/8  50.00%"), "{chart}");
    }
}
