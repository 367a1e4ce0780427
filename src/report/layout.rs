//! What is shown, as blocks one below the other. The same blocks become text and HTML.

use std::sync::Arc;

use super::table::{self, Table};
use super::{Chart, Draw, Item};
use crate::number::numerals;
use crate::value::Value;

pub(crate) enum Block {
    Text(String),
    /// Its spaces and line ends matter.
    Code(String),
    Table(Table),
    Chart(Arc<Chart>, ChartParts),
    /// Each with its heading, if it has one.
    Sections(Vec<(Option<String>, Vec<Block>)>),
    /// Text leaves it out.
    Picture(Draw),
}

/// How much of a chart is shown.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum ChartParts {
    Figures,
    Bars,
    /// Also the simulation that it comes from.
    All,
}

/// Plain values next to each other share a line. Long lists in a declaration are wrapped at `width`.
pub(super) fn of_show(items: &[Item], width: usize) -> Vec<Block> {
    if let [Item::Plain(Value::Number(number))] = items
        && numerals::is_written_as_fraction(number)
    {
        return vec![Block::Text(format!(
            "{number} ≈ {}",
            numerals::significant(number, numerals::SHOWN_DIGITS)
        ))];
    }
    let (mut blocks, mut after_text) = (vec![], false);
    for item in items {
        match (of_item(item, width), blocks.last_mut()) {
            (Piece::Inline(text), Some(Block::Text(line))) if after_text => line.extend([" ", &text]),
            (Piece::Inline(text), _) => {
                blocks.push(Block::Text(text));
                after_text = true;
            }
            (Piece::Blocks(own), _) => {
                blocks.extend(own);
                after_text = false;
            }
        }
    }
    blocks
}

enum Piece {
    Inline(String),
    Blocks(Vec<Block>),
}

fn of_item(item: &Item, width: usize) -> Piece {
    let block = |block| Piece::Blocks(vec![block]);
    match item {
        Item::Plain(Value::Text(text)) => Piece::Inline(text.item.to_string()),
        Item::List(list, items) if list.iter().all(|item| holds_only_opaque(&item)) => {
            let section = |(value, item): (Value, &[Item])| {
                let player = value.as_distribution().and_then(|shown| shown.title()?.player.as_ref());
                (player.map(ToString::to_string), of_show(item, width))
            };
            block(Block::Sections(list.iter().zip(items.chunks(1)).map(section).collect()))
        }
        Item::Plain(Value::List(list)) | Item::List(list, _) => match table::first_row(list) {
            Some(model) => block(Block::Table(table::of_records(list, &model))),
            None => Piece::Inline(Value::from(list.clone()).to_string()),
        },
        Item::Plain(Value::Bag(bag)) => Piece::Inline(bag.shortest_text()),
        Item::Plain(value) => Piece::Inline(value.to_string()),
        Item::Record(record, items) if record.values().iter().all(holds_only_opaque) => {
            let section = |(field, item): (_, &[Item])| (Some(format!("{field}:")), of_show(item, width));
            block(Block::Sections(record.fields().iter().zip(items.chunks(1)).map(section).collect()))
        }
        Item::Record(record, _) => Piece::Inline(Value::Record(record.clone()).to_string()),
        Item::Distribution(chart) => block(Block::Chart(chart.clone(), ChartParts::All)),
        Item::Object(page, picture) => {
            Piece::Blocks([Block::Picture(picture.clone())].into_iter().chain((page.layout)(width)).collect())
        }
    }
}

/// Such values are shown one below the other, since on one line they would be mere names.
fn holds_only_opaque(value: &Value) -> bool {
    match value {
        Value::List(list) => !list.is_empty() && list.iter().all(|item| holds_only_opaque(&item)),
        _ => value.is_opaque(),
    }
}
