//! Refuses work that is forecast to take too long, before it begins.

use crate::budget::Budget;
use crate::value::{Fault, FaultKind};
use crate::words;

/// `work` is what would take so many `seconds`, and `way_round` is the help.
pub(super) fn check(seconds: f64, work: &str, way_round: &str, budget: &Budget) -> Result<(), Fault> {
    if budget.can_wait(seconds) {
        return Ok(());
    }
    let (time, hours) = (words::duration(seconds), seconds / 3600.0);
    // Twice the forecast, since a machine may be slower.
    let waiting = format!("; to wait for it, run with `--timeout {}h`", (2.0 * hours).ceil());
    Err(Fault::new(FaultKind::Size, format!("{work} would take about {time}"))
        .with_help(format!("{way_round}{}", if hours < 1000.0 { &waiting } else { "" })))
}
