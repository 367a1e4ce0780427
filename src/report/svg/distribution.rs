//! A distribution as columns on a number line, or as a bar for each named outcome.

use std::ops::Range;

use super::axis::{Axis, PlotArea, is_drawable};
use super::canvas::{Canvas, FONT, GREY, INK, MARGIN, SKY, VERMILION, WIDTH, fit, widest};
use crate::number::{Estimate, Number};
use crate::report::Chart;
use crate::report::chart::{between_tails, captions, percent, round_width, rounded, simulated_games};
use crate::value::{Listing, Value};

const MOST_BARS: usize = 40;

/// More outcomes than this are put into groups.
const MOST_COLUMNS: f64 = 200.0;

/// Fewer for estimates, whose margins need room.
const MOST_ESTIMATES: f64 = 60.0;

/// `subject` says what the outcomes are, as in `rolls`.
pub(crate) fn distribution(title: &str, subject: &str, chart: &Chart) -> String {
    let mut canvas = Canvas::new(WIDTH, title);
    let captions = captions(chart).join("; ").replace(":;", ":");
    if !captions.is_empty() {
        canvas.note(&captions);
    }
    match Columns::of(chart) {
        Some(columns) => columns.draw(&mut canvas, subject, chart),
        None => draw_bars(&mut canvas, subject, &chart.listing),
    }
    if let Some(seed) = chart.listing.seed {
        let games = simulated_games(chart.listing.chances.total().to_f64() as u64);
        canvas.note(&format!("Estimated from {games} (seed {seed}). The thin lines are the margins."));
    }
    canvas.finish()
}

/// The margin of a `chance` that was estimated, and otherwise 0.
fn margin(listing: &Listing, chance: f64) -> f64 {
    let games = listing.chances.total().to_f64();
    listing.seed.map_or(0.0, |_| Estimate::chance(chance.min(1.0) * games, games).margin)
}

struct Columns {
    /// The middle and the chance of each, from left to right.
    columns: Vec<(f64, f64)>,
    width: f64,
    whole: bool,
    grouped: bool,
    /// The outcomes that they cover.
    drawn: Range<usize>,
}

impl Columns {
    /// Nothing if the outcomes do not suit a number line.
    fn of(chart: &Chart) -> Option<Self> {
        let (chances, count) = (&chart.listing.chances, chart.listing.finite_count());
        if count == 0 || !chances.is_numeric() || (chart.summary.is_empty() && count <= MOST_BARS) {
            return None;
        }
        let place = |index: usize| chances.list().at(index).as_number().map_or(0.0, Number::to_f64);
        let drawn =
            if count > MOST_BARS || chart.listing.tail.is_some() { bulk(&chart.listing) } else { 0..count };
        let (low, high) = (place(drawn.start), place(drawn.end - 1));
        let whole = drawn.clone().all(|index| place(index).fract() == 0.0);
        let gaps = (drawn.start + 1..drawn.end).map(|index| place(index) - place(index - 1));
        let gap = gaps.reduce(f64::min).unwrap_or(1.0);
        let most = if chart.listing.seed.is_some() { MOST_ESTIMATES } else { MOST_COLUMNS };
        let grouped = high - low > gap * most;
        // Whole outcomes are grouped so that each group has equally many of them.
        let (unit, origin) = if whole { (gap, low - gap / 2.0) } else { (1.0, 0.0) };
        let width = if grouped { unit * round_width((high - low) / unit / most)? } else { gap };
        let size = low.abs().max(high.abs());
        if !is_drawable(size)
            || width <= (size * 1e-11).max(1e-280)
            || (count <= MOST_BARS && high - low > gap * MOST_COLUMNS && chart.length.is_none())
        {
            return None;
        }
        let mut columns: Vec<(f64, f64)> = vec![];
        for index in drawn.clone() {
            let middle = match grouped {
                true => origin + (((place(index) - origin) / width + 1e-9).floor() + 0.5) * width,
                false => place(index),
            };
            match columns.last_mut() {
                Some((last, chance)) if *last == middle => *chance += chances.rough_chance_at(index),
                _ => columns.push((middle, chances.rough_chance_at(index))),
            }
        }
        Some(Self { columns, width, whole, grouped, drawn })
    }

    fn draw(&self, canvas: &mut Canvas, subject: &str, chart: &Chart) {
        let (listing, columns) = (&chart.listing, &self.columns);
        let (first, last) = (columns[0].0, columns[columns.len() - 1].0);
        let across = Axis::across((first - 0.7 * self.width, last + 0.7 * self.width), self.whole);
        let tops = columns.iter().map(|(_, chance)| (chance + margin(listing, *chance)).min(1.0));
        let up = Axis::of_chances(tops.fold(0.0, f64::max));
        let (left, top) = (52.0 + up.label_width(), canvas.bottom + 48.0);
        let frame =
            PlotArea { left, right: WIDTH - 44.0, top, bottom: top + 290.0, across: &across, up: &up };
        let per_group = if self.grouped {
            format!(", in groups of {}", rounded_width(self.width))
        } else {
            String::new()
        };
        frame.draw(canvas, &format!("{subject}{per_group}"), "chance");
        let room = (frame.right - left) * self.width / (across.high - across.low);
        let breadth = (0.86 * room).min(90.0);
        for &(middle, chance) in columns {
            let ((x, y), margin) = (frame.spot(middle, chance), margin(listing, chance));
            let style = format!(r#"class="bar" fill="{SKY}""#);
            canvas.rect((x - breadth / 2.0, y), (breadth, frame.bottom - y), &style);
            if margin > 0.0 {
                let high = (chance + margin).min(1.0);
                canvas.whisker(frame.spot(middle, chance - margin), frame.spot(middle, high), INK);
            }
        }
        mark_middles(canvas, &frame, chart);
        self.note_the_rest(canvas, listing);
    }

    fn note_the_rest(&self, canvas: &mut Canvas, listing: &Listing) {
        let (chances, Range { start, end }) = (&listing.chances, self.drawn.clone());
        let sum = |range: Range<usize>| range.map(|index| chances.rough_chance_at(index)).sum::<f64>();
        let part = |chance, side, index| {
            format!("{} {side} {}", percent(chance), rounded(&chances.list().at(index)))
        };
        let (finite, mut parts) = (listing.finite_count(), vec![]);
        if start > 0 || listing.head.is_some() {
            let head = listing.head.as_ref().map_or(0.0, |head| head.chance.to_f64());
            parts.push(part(head + sum(0..start), "below", start));
        }
        if end < finite || listing.tail.is_some() {
            let tail = listing.tail.as_ref().map_or(0.0, |tail| tail.chance.to_f64());
            parts.push(part(sum(end..finite) + tail, "above", end - 1));
        }
        if finite < chances.numeric_count() {
            let name = if listing.seed.is_some() { "unfinished" } else { "endless" };
            parts
                .push(format!("{} {name}", percent(chances.rough_chance_at(finite).min(1.0f64.next_down()))));
        }
        if !parts.is_empty() {
            canvas.note(&format!("Not drawn: {}.", parts.join(", ")));
        }
    }
}

fn rounded_width(width: f64) -> String {
    rounded(&Number::Approximate(width).into())
}

/// The finite outcomes, without the thin ends if those would take much of the room.
fn bulk(listing: &Listing) -> Range<usize> {
    let count = listing.finite_count();
    let kept = between_tails(&listing.chances, count);
    let (start, end) = (*kept.start(), kept.end() + 1);
    let place = |index: usize| listing.chances.list().at(index).as_number().map_or(0.0, Number::to_f64);
    let slack = (place(end - 1) - place(start)) / 10.0;
    let start = if place(start) - place(0) > slack { start } else { 0 };
    start..if place(count - 1) - place(end - 1) > slack { end } else { count }
}

/// The mean and the median, each with its label on a row of its own so that neither hides the other.
fn mark_middles(canvas: &mut Canvas, frame: &PlotArea, chart: &Chart) {
    let summary = chart.length.as_ref().map_or(&chart.summary, |length| &length.summary);
    let some_are_endless = chart.listing.finite_count() < chart.listing.chances.numeric_count();
    let among = if chart.length.is_some() && some_are_endless { " of finished games" } else { "" };
    let mut marks = vec![];
    for (name, value) in summary.iter().filter(|(name, _)| ["mean", "median"].contains(name)) {
        let at = value.as_number().map(Number::to_f64);
        if let Some(at) = at.filter(|at| (frame.across.low..=frame.across.high).contains(at)) {
            marks.push((frame.spot(at, 0.0).0, *name, format!("{name}{among} {}", rounded(value))));
        }
    }
    let side = if marks.iter().all(|(x, ..)| *x < 0.62 * WIDTH) { 1.0 } else { -1.0 };
    marks.sort_by(|a, b| (side * a.0).total_cmp(&(side * b.0)));
    for (row, (x, name, label)) in marks.into_iter().enumerate() {
        let y = frame.top - 24.0 + 18.0 * row as f64;
        let (colour, dashes) = if name == "mean" { (VERMILION, "none") } else { (INK, "6 4") };
        let style =
            format!(r#"class="{name}" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}""#);
        canvas.line((x, y - 11.0), (x, frame.bottom), &style);
        let anchor = if side > 0.0 { "start" } else { "end" };
        canvas.text((x + 6.0 * side, y), &format!(r#"class="mark" text-anchor="{anchor}""#), &label);
    }
}

/// The likeliest outcomes in their own order, and then the rest together.
fn named_chances(listing: &Listing) -> Vec<(String, f64)> {
    let chances = &listing.chances;
    let mut all: Vec<(usize, f64)> =
        (0..chances.list().len()).map(|index| (index, chances.rough_chance_at(index))).collect();
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    let others = all.split_off(all.len().min(MOST_BARS));
    all.sort_by_key(|(index, _)| *index);
    let name = |index| match chances.list().at(index) {
        Value::Text(text) => text.item.to_string(),
        other => rounded(&other),
    };
    let head = listing.head.iter().map(|head| (format!("{} or less", head.from), head.chance.to_f64()));
    let mut named: Vec<_> =
        head.chain(all.into_iter().map(|(index, chance)| (name(index), chance))).collect();
    if !others.is_empty() {
        named.push((format!("{} others", others.len()), others.iter().map(|(_, chance)| chance).sum()));
    }
    named.extend(listing.tail.iter().map(|tail| (format!("{} or more", tail.from), tail.chance.to_f64())));
    named
}

fn draw_bars(canvas: &mut Canvas, subject: &str, listing: &Listing) {
    const ROW: f64 = 30.0;
    let (names, chances): (Vec<_>, Vec<_>) =
        named_chances(listing).into_iter().map(|(name, chance)| (fit(&name, 230.0, FONT), chance)).unzip();
    let ends = chances.iter().map(|chance| (chance + margin(listing, *chance)).min(1.0));
    let across = Axis::of_chances(ends.fold(0.0, f64::max));
    let up = Axis::unmarked(names.len() as f64);
    let (left, top) = (56.0 + widest(&names), canvas.bottom + 16.0);
    let bottom = top + (ROW * names.len() as f64).max(70.0);
    let right = WIDTH - MARGIN - if listing.seed.is_some() { 116.0 } else { 60.0 };
    let frame = PlotArea { left, right, top, bottom, across: &across, up: &up };
    frame.draw(canvas, "chance", subject);
    canvas.line((left, top), (left, bottom), &format!(r#"stroke="{GREY}""#));
    for (row, (name, chance)) in names.iter().zip(chances).enumerate() {
        let spot = |chance: f64| frame.spot(chance.min(1.0), up.high - row as f64 - 0.5);
        let ((x, y), margin) = (spot(chance), margin(listing, chance));
        canvas.text((left - 8.0, y + 4.5), r#"class="outcome" text-anchor="end""#, name);
        canvas.rect((left, y - 11.0), (x - left, 22.0), &format!(r#"class="bar" fill="{SKY}""#));
        let mut label = percent(chance);
        if margin > 0.0 {
            canvas.whisker(spot(chance - margin), spot(chance + margin), INK);
            label += &format!(" ± {}", percent(margin));
        }
        canvas.text((spot(chance + margin).0 + 6.0, y + 4.5), r#"class="chance""#, &label);
    }
}
