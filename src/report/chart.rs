//! A distribution as a bar chart: its rows and captions, and those as text.

use std::ops::{Range, RangeInclusive};

use super::layout::ChartParts;
use super::table::{self, TextCell};
use super::{Chart, Length, Summary};
use crate::number::{Estimate, Number, numerals};
use crate::value::{Finite, Listing, Value};
use crate::words;

/// In a terminal.
const MOST_BARS: usize = 40;
const GROUPS: f64 = 24.0;

/// The share at either end that is gathered into one bar or left out of a picture, so that the rest gets the room.
const TAIL: f64 = 0.001;
const LONGEST_BAR: usize = 50;

pub(super) struct Bar {
    label: TextCell,
    /// The indices of its outcomes.
    outcomes: Range<usize>,
    chance: f64,
    /// The exact chance, if it is short enough to be of use.
    fraction: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    AtLeast,
    AtMost,
}

pub(super) fn text(chart: &Chart, parts: ChartParts, width: usize) -> String {
    let mut lines = if parts >= ChartParts::Bars { draw(&chart.listing, width) } else { vec![] };
    lines.extend(captions(chart).iter().flat_map(|it| textwrap::wrap(it, width.max(20))).map(String::from));
    lines.extend(source(chart).filter(|_| parts == ChartParts::All));
    lines.join("\n")
}

pub(super) fn source(chart: &Chart) -> Option<String> {
    let Listing { chances, seed, .. } = &chart.listing;
    seed.map(|seed| format!("from {} (seed {seed})", simulated_games(chances.total().to_f64() as u64)))
}

pub(crate) fn simulated_games(count: u64) -> String {
    words::count(count as usize, "simulated game")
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

/// Past the `most` outcomes they are grouped. Endless play gets no bar, since that would dwarf the rest.
pub(super) fn bars(listing: &Listing, most: usize) -> Vec<Bar> {
    let (chances, finite) = (&listing.chances, listing.finite_count());
    let (count, numeric) = (chances.list().len(), chances.numeric_count());
    let single = |index: usize| {
        let short = chances.total().is_exact() && chances.total().heap_bytes() < 80;
        let fraction = short_fraction(short.then(|| chances.chance_at(index).ok()).flatten());
        Bar {
            label: TextCell::of(&chances.list().at(index)),
            outcomes: index..index + 1,
            chance: chances.rough_chance_at(index),
            fraction,
        }
    };
    let mut bars = match (&listing.head, &listing.tail) {
        _ if finite == 0 => vec![],
        (None, None) if finite <= most => (0..finite).map(single).collect(),
        _ => groups(listing, finite),
    };
    let named = count.min(numeric + most);
    bars.extend((numeric..named).map(single));
    if named < count {
        let chance = (named..count).map(|index| chances.rough_chance_at(index)).sum();
        bars.push(Bar {
            label: TextCell::left(&format!("{} others", count - named)),
            outcomes: named..count,
            chance,
            fraction: String::new(),
        });
    }
    bars
}

/// Which of the first `count` outcomes are left without the thin tail at either end.
pub(super) fn between_tails(chances: &Finite, count: usize) -> RangeInclusive<usize> {
    let thin = TAIL * (0..count).map(|index| chances.rough_chance_at(index)).sum::<f64>();
    let in_tail = |indices: &mut dyn Iterator<Item = usize>| {
        let mut passed = 0.0;
        indices.take_while(|index| (passed += chances.rough_chance_at(*index), passed < thin).1).count()
    };
    let low = in_tail(&mut (0..count - 1));
    low..=count - 1 - in_tail(&mut (low + 1..count).rev())
}

/// Groups of equal and round width, for the first `count` outcomes, which are numbers. The first takes in the
/// head, and the last the tail.
fn groups(Listing { chances, head, tail, .. }: &Listing, count: usize) -> Vec<Bar> {
    let outcome = |index: usize| chances.list().at(index);
    let place = |index: usize| outcome(index).as_number().map_or(0.0, Number::to_f64);
    let (low, high) = between_tails(chances, count).into_inner();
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
        bars.push(Bar {
            label: TextCell::right(&label),
            outcomes: first..end,
            chance,
            fraction: String::new(),
        });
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

/// For each of `bars`, the chance of its outcomes or any beyond them. None unless all outcomes are numbers.
pub(super) fn cumulative(listing: &Listing, bars: &[Bar], side: Side) -> Vec<Bar> {
    let (chances, finite, count) = (&listing.chances, listing.finite_count(), listing.chances.list().len());
    if bars.len() < 2 || chances.numeric_count() < count {
        return vec![];
    }
    let endless: f64 = (finite..count).map(|index| chances.rough_chance_at(index)).sum();
    let is_exact = bars.iter().all(|bar| !bar.fraction.is_empty());
    let sum = |(at, bar): (usize, &Bar)| {
        let Range { start, end } = bar.outcomes;
        // A bar that is open at the wrong end has no outcome to be called by.
        let (named, outcomes, parts, more) = match side {
            Side::AtLeast if start == 0 && listing.head.is_some() => return None,
            Side::AtMost if end == finite && listing.tail.is_some() => return None,
            Side::AtLeast => (start, start..count, &bars[at..], endless),
            Side::AtMost => (end - 1, 0..end, &bars[..=at], 0.0),
        };
        let chance = more + parts.iter().map(|bar| bar.chance).sum::<f64>();
        let add = |sum: Number, index| sum.add(&chances.chance_at(index).ok()?).ok();
        let exact = is_exact.then(|| outcomes.clone().try_fold(Number::ZERO, add)).flatten();
        let outcome = chances.list().at(named);
        Some(Bar {
            label: if end - start == 1 {
                TextCell::of(&outcome)
            } else {
                TextCell::right(&rounded(&outcome))
            },
            chance: if outcomes.len() == count { 1.0 } else { chance.min(1.0f64.next_down()) },
            fraction: short_fraction(exact),
            outcomes,
        })
    };
    bars.iter().enumerate().filter_map(sum).collect()
}

fn short_fraction(chance: Option<Number>) -> String {
    let fraction = chance.and_then(|chance| chance.to_ratio().map(|ratio| ratio.to_string()));
    fraction.filter(|fraction| fraction.len() <= 15).unwrap_or_default()
}

/// The cells of each bar, and its length as a share of the longest. Simulated chances have margins.
pub(super) fn rows(listing: &Listing, bars: Vec<Bar>) -> Vec<(Vec<TextCell>, f64)> {
    let games = listing.seed.map(|_| listing.chances.total().to_f64());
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
    table::match_fractions(&mut rows, false);
    rows.into_iter().zip(shares).collect()
}

fn draw(listing: &Listing, width: usize) -> Vec<String> {
    let (mut rows, shares): (Vec<_>, Vec<_>) = rows(listing, bars(listing, MOST_BARS)).into_iter().unzip();
    let used: usize =
        (0..rows.first().map_or(0, Vec::len)).map(|column| table::column_width(&rows, column) + 2).sum();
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
