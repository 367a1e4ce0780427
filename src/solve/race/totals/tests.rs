//! An answer is refused if the plays that were left out could move it.

use super::*;

/// Plays of mean 100 and variance 100 have finished. One that was left out may be taken to last 1000 rolls.
fn leaving_out(dropped: f64, remaining: f64) -> RaceTotals {
    RaceTotals {
        wins: vec![0.5, 0.5],
        endless: 0.0,
        length: Moments { mass: 1.0, mean: 100.0, variance: 100.0 },
        origin: 0.0,
        rounds: 400.0,
        dropped,
        remaining,
        hitting_time: 2.0,
        rolls_per_round: 2.0,
        surely_finishes: true,
    }
}

#[test]
fn chances_allow_for_what_was_dropped_and_what_remains() {
    assert!(leaving_out(4e-12, 4e-12).has_accurate_chances());
    assert!(!leaving_out(6e-12, 6e-12).has_accurate_chances());
}

/// Each may be off by 1e-9. Twice the share that is left out counts 1000 times for a mean, and 1000² for a variance.
#[test]
fn a_mean_needs_more_than_a_chance_and_a_variance_more_than_a_mean() {
    let given = |each: f64| {
        let totals = leaving_out(each, each);
        [totals.mean(), totals.variance()]
    };
    assert_eq!(given(3e-13), [None, None]);
    assert_eq!(given(2e-13), [Some(100.0), None]);
    assert_eq!(given(3e-16), [Some(100.0), None]);
    assert_eq!(given(2e-16), [Some(100.0), Some(100.0)]);
}
