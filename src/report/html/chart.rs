//! A distribution as a table with a bar in each row, and a switch between exactly, at least and at most.
//!
//! All three tables are in the page, and radio buttons choose among them by the style sheet alone.

use super::{cell, escape};
use crate::report::Chart;
use crate::report::chart::{self, Bar, Side};
use crate::report::layout::ChartParts;

/// A `d100` still has a row for each face.
const MOST_BARS: usize = 100;

pub(super) fn html(chart: &Chart, parts: ChartParts) -> String {
    let bars = if parts >= ChartParts::Bars { chart::bars(&chart.listing, MOST_BARS) } else { vec![] };
    let [at_least, at_most] =
        [Side::AtLeast, Side::AtMost].map(|side| chart::cumulative(&chart.listing, &bars, side));
    let mut views = vec![("exactly", bars), ("at least", at_least), ("at most", at_most)];
    views.retain(|(_, bars)| !bars.is_empty());
    let class = |name: &str| name.replace(' ', "-");
    let mut html = String::from("<form class=\"chart\" autocomplete=\"off\">\n");
    if views.len() > 1 {
        let button = |(index, (name, _)): (usize, &(&str, _))| {
            let checked = if index == 0 { " checked" } else { "" };
            format!(
                "<label><input type=\"radio\" name=\"view\" value=\"{}\"{checked}>{name}</label>",
                class(name)
            )
        };
        let buttons = String::from_iter(views.iter().enumerate().map(button));
        html += &format!(
            "<div class=\"switch\" role=\"radiogroup\" aria-label=\"The chance of\">{buttons}</div>\n"
        );
    }
    for (name, bars) in views {
        html += &format!(
            "<table class=\"{}\" aria-label=\"{name}\">\n{}</table>\n",
            class(name),
            rows(chart, bars)
        );
    }
    let source = chart::source(chart).filter(|_| parts == ChartParts::All);
    for caption in chart::captions(chart).into_iter().chain(source) {
        html += &format!("<p class=\"caption\">{}</p>\n", escape(&caption));
    }
    html + "</form>\n"
}

fn rows(chart: &Chart, bars: Vec<Bar>) -> String {
    let row = |(cells, share): (Vec<_>, f64)| {
        let cells =
            cells.iter().enumerate().map(|(column, own)| cell(if column == 0 { "th" } else { "td" }, own));
        let bar = format!(
            "<svg aria-hidden=\"true\"><rect width=\"{:.1}%\" height=\"100%\"/></svg>",
            100.0 * share
        );
        format!("<tr>{}<td class=\"bar\">{bar}</td></tr>\n", String::from_iter(cells))
    };
    chart::rows(&chart.listing, bars).into_iter().map(row).collect()
}
