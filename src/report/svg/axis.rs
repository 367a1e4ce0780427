//! Scales with round ticks, and the frame of a chart that two of them make.

use super::canvas::{Canvas, FONT, GREY, Spot, fit, widest};
use crate::report::chart::round_width;

/// Whether a scale can hold `number` without overflow.
pub(crate) fn is_drawable(number: f64) -> bool {
    number.abs() < 1e300
}

/// The least and the greatest of the `numbers` that can be drawn.
pub(crate) fn extremes(numbers: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let drawable = numbers.filter(|number| is_drawable(*number));
    drawable.map(|number| (number, number)).reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)))
}

pub(crate) struct Axis {
    pub low: f64,
    pub high: f64,
    pub ticks: Vec<(f64, String)>,
    slanted: bool,
}

impl Axis {
    /// From `low` to `high`, with at most about `count` steps between ticks.
    pub fn spanning((low, high): (f64, f64), count: f64, whole: bool) -> Self {
        let size = low.abs().max(high.abs());
        let (low, high) = match high - low {
            span if span > (size * 1e-12).max(1e-290) => (low, high),
            _ if size < 1e-280 => (0.0, 1.0),
            _ if whole && size < 1e9 => (low - 1.0, high + 1.0),
            _ => (low - size / 10.0, high + size / 10.0),
        };
        let step = round_width((high - low) / count).unwrap_or(1.0).max(if whole { 1.0 } else { 0.0 });
        let multiples = (low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64;
        let ticks = multiples.map(|multiple| multiple as f64 * step).map(|at| (at, numeral(at, step, size)));
        Self { low, high, ticks: ticks.collect(), slanted: false }
    }

    /// For the foot of a chart, where long numerals leave room for fewer ticks.
    pub fn across(range: (f64, f64), whole: bool) -> Self {
        let axis = Self::spanning(range, 14.0, whole);
        match axis.label_width() {
            ..34.0 => axis,
            ..66.0 => Self::spanning(range, 7.0, whole),
            _ => Self::spanning(range, 4.0, whole),
        }
    }

    /// Across, with a little room on both sides of these `places`.
    pub fn through(mut places: impl Iterator<Item = f64> + Clone) -> Self {
        let (low, high) = extremes(places.clone()).unwrap_or_default();
        let air = (high - low) / 50.0;
        Self::across((low - air, high + air), places.all(|place| place.fract() == 0.0))
    }

    /// Names at 0, 1, 2 and so on, of which only some are written if there are many.
    pub fn of_names(count: usize, name: impl Fn(usize) -> String) -> Self {
        let named = (0..count).step_by(count.div_ceil(25));
        let ticks = named.map(|index| (index as f64, fit(&name(index), 150.0, FONT))).collect();
        let axis = Self { low: -0.5, high: count as f64 - 0.5, ticks, slanted: false };
        Self { slanted: (axis.label_width() + 8.0) * axis.ticks.len() as f64 > 520.0, ..axis }
    }

    /// From 0 to a little above the chance `high`.
    pub fn of_chances(high: f64) -> Self {
        let percents = Self::spanning((0.0, 105.0 * high), 7.0, false);
        let ticks = percents.ticks.into_iter().map(|(at, label)| (at / 100.0, label + "%")).collect();
        Self { high: percents.high / 100.0, ticks, ..percents }
    }

    pub fn unmarked(high: f64) -> Self {
        Self { low: 0.0, high, ticks: vec![], slanted: false }
    }

    pub fn label_width(&self) -> f64 {
        widest(self.ticks.iter().map(|(_, label)| label))
    }

    /// How far along `number` lies, from 0 to 1.
    pub fn share(&self, number: f64) -> f64 {
        ((number - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// The room that its labels need on the left of a chart, if it lies across.
    pub fn overhang(&self) -> f64 {
        if self.slanted { 0.77 * self.label_width() } else { 0.0 }
    }
}

/// With just the digits that tell ticks apart which are `step` apart and reach `size`.
fn numeral(number: f64, step: f64, size: f64) -> String {
    let power = |number: f64| (number.log10() + 1e-9).floor();
    match number {
        0.0 => "0".into(),
        _ if !(1e-5..1e9).contains(&size) => {
            format!("{number:.*e}", (power(number.abs()) - power(step)) as usize)
        }
        _ => format!("{number:.*}", -power(step) as usize),
    }
}

pub(crate) struct PlotArea<'a> {
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
    pub across: &'a Axis,
    pub up: &'a Axis,
}

impl PlotArea<'_> {
    pub fn spot(&self, x: f64, y: f64) -> Spot {
        (
            self.left + (self.right - self.left) * self.across.share(x),
            self.bottom - (self.bottom - self.top) * self.up.share(y),
        )
    }

    /// Draws both axes with their labels, and takes up their room on the canvas.
    pub fn draw(&self, canvas: &mut Canvas, across_label: &str, up_label: &str) {
        let rule = format!(r#"stroke="{GREY}""#);
        for (at, label) in &self.up.ticks {
            let (_, y) = self.spot(0.0, *at);
            canvas.line((self.left, y), (self.right, y), r##"class="grid" stroke="#e3e3e3""##);
            canvas.text((self.left - 8.0, y + 4.0), r#"class="y-tick" text-anchor="end""#, label);
        }
        canvas.line((self.left, self.bottom), (self.right, self.bottom), &rule);
        for (at, label) in &self.across.ticks {
            let (x, y) = (self.spot(*at, 0.0).0, self.bottom + 20.0);
            canvas.line((x, self.bottom), (x, self.bottom + 5.0), &rule);
            let style = match self.across.slanted {
                true => format!(r#"text-anchor="end" transform="rotate(-40 {x:.1} {y:.1})""#),
                false => r#"text-anchor="middle""#.into(),
            };
            canvas.text((x, y), &format!(r#"class="x-tick" {style}"#), label);
        }
        let style = r#"text-anchor="middle" font-weight="bold""#;
        let (middle, y) = ((self.top + self.bottom) / 2.0, self.bottom + 42.0 + 0.8 * self.across.overhang());
        canvas.text(
            (32.0, middle),
            &format!(r#"class="y-label" {style} transform="rotate(-90 32 {middle:.1})""#),
            &fit(up_label, self.bottom - self.top + 30.0, FONT + 1.0),
        );
        canvas.text(
            ((self.left + self.right) / 2.0, y),
            &format!(r#"class="x-label" {style}"#),
            &fit(across_label, self.right - self.left, FONT + 1.0),
        );
        canvas.bottom = y + 8.0;
    }
}
