//! A simulation as text.

use super::{Item, Page, Survey, chart};
use crate::value::Number;
use crate::words;

impl Survey {
    pub fn page(self) -> Page {
        let counts = [("games", self.games), ("seed", self.seed)];
        let counts = counts.map(|(name, count)| (name, Item::Plain(Number::from(count).into())));
        let charts = self.charts.iter().map(|(name, chart)| (*name, Item::Distribution(chart.clone())));
        let entries = counts.into_iter().chain(charts).collect();
        Page { tag: "simulation", file_entry: None, entries, text: Box::new(move |width| text(&self, width)) }
    }
}

/// The chart of turns would look like that of rolls, so only its figures are given.
fn text(survey: &Survey, width: usize) -> String {
    let mut text = format!("{} of {} (seed {})", games(survey.games), survey.name, survey.seed);
    if survey.unfinished > 0 {
        let limit = words::count(survey.limit as usize, "roll");
        text += &format!("\nWarning: {} did not finish within the limit of {limit}.", survey.unfinished);
    }
    for (name, chart) in &survey.charts {
        text += &format!("\n\n{name}");
        let bars = if *name == "turns" { vec![] } else { chart::bar_lines(chart, width) };
        text.extend(bars.iter().chain(&chart::caption_lines(chart, width)).map(|line| format!("\n{line}")));
    }
    text
}

pub(super) fn games(count: u64) -> String {
    words::count(count as usize, "simulated game")
}
