//! A distribution as a bar chart in text.

use super::table::{self, TextCell};
use super::{Chart, Length, Summary};
use crate::number::{Estimate, Number, numerals};
use crate::value::{Listing, Value};
use crate::words;

/// More outcomes than this are put into groups.
const MOST_BARS: usize = 40;
const GROUPS: f64 = 24.0;

/// The share at either end that is gathered into one bar, so that the rest gets the room.
const TAIL: f64 = 0.001;
const LONGEST_BAR: usize = 50;

struct Bar {
    label: TextCell,
    chance: f64,
    /// The exact chance, if it is short enough to be of use.
    fraction: String,
}

pub(crate) fn text(chart: &Chart, width: usize) -> String {
    let Listing { chances, seed, .. } = &chart.listing;
    let source =
        seed.map(|seed| format!("from {} (seed {seed})", simulated_games(chances.total().to_f64() as u64)));
    [bar_lines(chart, width), caption_lines(chart, width), Vec::from_iter(source)].concat().join("\n")
}

pub(crate) fn simulated_games(count: u64) -> String {
    words::count(count as usize, "simulated game")
}

pub(crate) fn bar_lines(chart: &Chart, width: usize) -> Vec<String> {
    let Listing { chances, seed, .. } = &chart.listing;
    draw(bars(&chart.listing), seed.map(|_| chances.total().to_f64()), width)
}

pub(crate) fn caption_lines(chart: &Chart, width: usize) -> Vec<String> {
    captions(chart)
        .iter()
        .flat_map(|caption| textwrap::wrap(caption, width.max(20)))
        .map(String::from)
        .collect()
}

pub(crate) fn captions(chart: &Chart) -> Vec<String> {
    let figures = |summary: &Summary| {
        let figure = |(name, value): &(&str, Value)| format!("{name} {}", rounded(value));
        (!summary.is_empty()).then(|| summary.iter().map(figure).collect::<Vec<_>>().join(", "))
    };
    let (chances, finite) = (&chart.listing.chances, chart.listing.finite_count());
    let endless = (finite < chances.numeric_count()).then(|| chances.rough_chance_at(finite));
    // A simulation knows only of the games that it played.
    let (ends, takes) = if chart.listing.seed.is_some() { ("ended", "took") } else { ("ends", "takes") };
    if finite == 1 && chances.list().len() == 1 && chart.listing.tail.is_none() {
        // The mean, the median and the spread would only repeat the one bar.
        let every = |length: &Length| format!("every game {takes} {}", shortest(length));
        return Vec::from_iter(chart.length.as_ref().map(every));
    }
    let Some(length) = &chart.length else {
        let never = endless.filter(|_| finite == 0).map(|_| format!("no game {ends}"));
        return never.into_iter().chain(figures(&chart.summary)).collect();
    };
    let mut captions = vec![];
    if finite == 0 {
        captions.push(format!("too many {} to chart", length.unit));
    }
    if let Some(endless) = endless {
        let share = percent(endless.min(1.0f64.next_down()));
        captions.push(match chart.summary.iter().any(|(name, _)| *name == "mean") {
            true => format!("{share} of games never end, so the mean is infinity; of the others:"),
            false => format!("{share} of games are unfinished; of the others:"),
        });
    }
    captions.extend(figures(&length.summary));
    let last = finite.checked_sub(1).filter(|_| chart.listing.tail.is_none());
    let longest = last.map(|last| chances.list().at(last).as_i64());
    let tail = match &length.rarely_above {
        Some(count) if longest != Some(count.as_i64()) => {
            format!("; at most 1 in 100 {takes} more than {count}")
        }
        _ => String::new(),
    };
    captions.push(format!("the shortest game {takes} {}{tail}", shortest(length)));
    captions
}

fn shortest(Length { shortest, unit, .. }: &Length) -> String {
    format!("{shortest} {}", if shortest.as_i64() == Some(1) { unit.trim_end_matches('s') } else { unit })
}

pub(crate) fn rounded(value: &Value) -> String {
    match value {
        Value::Number(Number::Estimate(estimate)) => estimate.to_string(),
        Value::Number(number) if !number.is_whole() || number.heap_bytes() > 80 => {
            // Up to where floats end, no digit before the point is rounded away, nor the first after it.
            let whole_digits = (number.to_f64().abs().log10() as usize).saturating_add(1);
            let most = if number.is_exact() { 15 } else { numerals::SHOWN_DIGITS };
            numerals::significant(
                number,
                if whole_digits <= most { (whole_digits + 1).clamp(6, most) } else { 6 },
            )
        }
        _ => value.brief(),
    }
}

/// Endless play gets no bar, since that would dwarf the rest.
fn bars(listing: &Listing) -> Vec<Bar> {
    let (chances, finite) = (&listing.chances, listing.finite_count());
    let (count, numeric) = (chances.list().len(), chances.numeric_count());
    let single = |index: usize| {
        let short = chances.total().is_exact() && chances.total().heap_bytes() < 80;
        let fraction =
            short.then(|| chances.chance_at(index).ok()?.to_ratio().map(|ratio| ratio.to_string())).flatten();
        let fraction = fraction.filter(|fraction| fraction.len() <= 15).unwrap_or_default();
        Bar {
            label: TextCell::of(&chances.list().at(index)),
            chance: chances.rough_chance_at(index),
            fraction,
        }
    };
    let mut bars = match (&listing.head, &listing.tail) {
        _ if finite == 0 => vec![],
        (None, None) if finite <= MOST_BARS => (0..finite).map(single).collect(),
        _ => groups(listing, finite),
    };
    let named = count.min(numeric + MOST_BARS);
    bars.extend((numeric..named).map(single));
    if named < count {
        let chance = (named..count).map(|index| chances.rough_chance_at(index)).sum();
        bars.push(Bar {
            label: TextCell::left(&format!("{} others", count - named)),
            chance,
            fraction: String::new(),
        });
    }
    bars
}

/// Groups of equal and round width, for the first `count` outcomes, which are numbers. The first takes in the
/// head, and the last the tail.
fn groups(Listing { chances, head, tail, .. }: &Listing, count: usize) -> Vec<Bar> {
    let outcome = |index: usize| chances.list().at(index);
    let place = |index: usize| outcome(index).as_number().map_or(0.0, Number::to_f64);
    let listed: f64 = (0..count).map(|index| chances.rough_chance_at(index)).sum();
    let inside = |indices: &mut dyn Iterator<Item = usize>| {
        let mut passed = 0.0;
        indices
            .take_while(|index| (passed += chances.rough_chance_at(*index), passed < TAIL * listed).1)
            .count()
    };
    let low = inside(&mut (0..count - 1));
    let high = count - 1 - inside(&mut (low + 1..count).rev());
    let (from, to) = (place(low), place(high));
    let width = round_width((to - from) / GROUPS);
    let group = |index: usize| match width {
        Some(width) => (place(index).clamp(from - width, to + width) / width).floor(),
        None if low == high => f64::from(index.cmp(&low) as i8),
        None => (index as f64 * GROUPS / count as f64).floor(),
    };
    let (mut bars, mut first) = (vec![], 0);
    while first < count {
        let end = (first..count).find(|index| group(*index) != group(first)).unwrap_or(count);
        let (head, tail) = (head.as_ref().filter(|_| first == 0), tail.as_ref().filter(|_| end == count));
        let label = match end - first {
            _ if tail.is_some() => format!("{}+", rounded(&outcome(first))),
            _ if head.is_some() => format!("{} or less", rounded(&outcome(end - 1))),
            1 => rounded(&outcome(first)),
            _ => format!("{}..{}", rounded(&outcome(first)), rounded(&outcome(end - 1))),
        };
        let chances = (first..end).map(|index| chances.rough_chance_at(index));
        let chance = chances.chain(head.into_iter().chain(tail).map(|tail| tail.chance.to_f64())).sum();
        bars.push(Bar { label: TextCell::right(&label), chance, fraction: String::new() });
        first = end;
    }
    bars
}

/// The least of 1, 2 or 5 times a power of ten that is at least `least`.
pub(crate) fn round_width(least: f64) -> Option<f64> {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0, 10.0]
        .into_iter()
        .map(|factor| factor * power)
        .find(|width| *width >= least && width.is_normal())
}

/// The chances are shares of so many simulated `games`, if that is given, and then have margins.
fn draw(bars: Vec<Bar>, games: Option<f64>, width: usize) -> Vec<String> {
    if bars.is_empty() {
        return vec![];
    }
    let greatest = bars.iter().map(|bar| bar.chance).fold(f64::MIN_POSITIVE, f64::max);
    let shares: Vec<f64> = bars.iter().map(|bar| bar.chance / greatest).collect();
    let with_fractions = bars.len() > 1 && bars.iter().all(|bar| !bar.fraction.is_empty());
    let row = |bar: Bar| {
        let aside = match games {
            Some(games) => {
                Some(format!("± {}", percent(Estimate::chance(bar.chance.min(1.0) * games, games).margin)))
            }
            None => with_fractions.then_some(bar.fraction),
        };
        [bar.label, TextCell::right(&percent(bar.chance))]
            .into_iter()
            .chain(aside.as_deref().map(TextCell::right))
            .collect()
    };
    let mut rows: Vec<Vec<TextCell>> = bars.into_iter().map(row).collect();
    table::match_fractions(&mut rows);
    let used: usize = (0..rows[0].len()).map(|column| table::column_width(&rows, column) + 2).sum();
    let room = width.saturating_sub(used).clamp(5, LONGEST_BAR);
    for (row, share) in rows.iter_mut().zip(shares) {
        let eighths = (share * 8.0 * room as f64).round() as usize;
        row.push(TextCell::left(
            &("█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]),
        ));
    }
    table::aligned(&rows)
}

/// Never rounds a chance to a certainty or to nothing.
pub(crate) fn percent(chance: f64) -> String {
    match chance {
        _ if chance < 0.00005 => "<0.01%".into(),
        _ if (0.99995..1.0).contains(&chance) => ">99.99%".into(),
        _ => format!("{:.2}%", 100.0 * chance),
    }
}
