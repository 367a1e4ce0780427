//! A simulation as text.

use super::{Survey, chart};
use crate::words;

/// The chart of turns would look like that of rolls, so only its figures are given.
pub(super) fn text(survey: &Survey, width: usize) -> String {
    let mut text = format!("{} of {} (seed {})", games(survey.games), survey.name, survey.seed);
    if survey.unfinished > 0 {
        let limit = words::count(survey.limit as usize, "roll");
        text += &format!("\nWarning: {} did not finish within the limit of {limit}.", survey.unfinished);
    }
    for (name, chart) in &survey.charts {
        text += &format!("\n\n{name}");
        let bars = if name == "turns" { vec![] } else { chart::bar_lines(chart, width) };
        text.extend(bars.iter().chain(&chart::caption_lines(chart, width)).map(|line| format!("\n{line}")));
    }
    text
}

pub(super) fn games(count: u64) -> String {
    words::count(count as usize, "simulated game")
}
