//! Writes out the chances of a game's lengths, as far as they matter and can be had promptly.

use super::Lengths;
use super::history::CountChances;
use crate::budget::Budget;
use crate::number::Number;
use crate::solve::Error;
use crate::solve::analysis::{Precision, Support};

/// Lengths without a bound are listed until at most this share of the finishing plays is left.
const CUT: f64 = 1e-9;

/// A game that is mostly over by this count is listed whatever it takes, which is about as long as solving it.
const SHORT: f64 = 1000.0;

/// Any other is listed if it is mostly over within this count and this many products.
const LONG: f64 = 250_000.0;
const MOST_WORK: f64 = 1e9;

/// Lengths are listed in fractions if the last takes at most this, which is 5000 digits above and below the line.
const MOST_BYTES: f64 = 4200.0;

/// Chances that add up to 1.
pub(crate) struct LengthTable {
    /// Ascending by count, without those of chance 0.
    pub chances: Vec<(u64, Number)>,
    /// The first count that is not listed, and the chance of finishing with that or more.
    pub tail: Option<(u64, Number)>,
    /// If play may be endless.
    pub endless: Option<Number>,
    pub precision: Precision,
}

/// Exact lengths are listed in floating point if their fractions would be very long, or take too long.
pub(super) fn of(lengths: &Lengths, budget: &Budget) -> Result<LengthTable, Error> {
    let Some(floats) = &lengths.floats else { return in_own_precision(lengths, budget) };
    let rough = Error::if_known(in_own_precision(floats, budget))?;
    let Some(rough) = rough.filter(|rough| !rough.chances.is_empty()) else {
        return in_own_precision(lengths, budget);
    };
    let last = rough.chances[rough.chances.len() - 1].0;
    if lengths.history().forecast_bytes(last, budget)? > MOST_BYTES {
        return Ok(rough);
    }
    let exact = in_own_precision(lengths, budget)?;
    Ok(if exact.chances.is_empty() { rough } else { exact })
}

fn in_own_precision(lengths: &Lengths, budget: &Budget) -> Result<LengthTable, Error> {
    let (mut chances, mut tail) = (vec![], None);
    if let Some(support) = lengths.support(budget)? {
        let last = last_listed(lengths, support, budget)?;
        for count in last.iter().flat_map(|last| support.least..=last.count) {
            let finishing = lengths.history().at(count, budget)?.finishing;
            if !finishing.is_zero() {
                budget.grow(&mut chances, 1)?;
                chances.push((count, lengths.share(&finishing, budget)?));
            }
        }
        let (from, chance) = match last {
            Some(last) => (last.count + 1, lengths.tail(&last, budget)?),
            None => (support.least, lengths.analysis.finish_chance(budget)?),
        };
        if support.greatest.is_none_or(|greatest| from <= greatest) {
            tail = Some((from, lengths.share(&chance, budget)?));
        }
    }
    let endless = lengths.has_infinity(budget)?.then(|| lengths.endless(budget)).transpose()?;
    Ok(LengthTable { chances, tail, endless, precision: lengths.precision })
}

/// `None` if the game is too long to list. The answer does not depend on what was asked before.
fn last_listed(lengths: &Lengths, support: Support, budget: &Budget) -> Result<Option<CountChances>, Error> {
    let (analysis, reward) = (&lengths.analysis, lengths.reward);
    let mean = Error::if_known(analysis.mean(reward, budget))?.map_or(f64::INFINITY, |mean| mean.to_f64());
    if mean > LONG {
        return Ok(None);
    }
    let variance =
        Error::if_known(analysis.variance(reward, budget))?.map_or(0.0, |variance| variance.to_f64());
    // By Cantelli's inequality, at least 16 plays in 17 are over within four standard deviations past the mean.
    let (bulk, finish) = (mean + 4.0 * variance.sqrt(), analysis.finish_chance(budget)?.to_f64());
    let is_short = bulk <= SHORT && lengths.precision == Precision::Floating;
    if bulk > LONG {
        return Ok(None);
    }
    let mut history = lengths.history();
    for count in 0.. {
        let step = history.at(count, budget)?;
        let left = step.remaining.to_f64().min(finish - step.finished.to_f64());
        let is_cut = support.greatest.is_none() && left <= CUT * finish;
        if count >= support.least && (is_cut || step.remaining.is_zero()) {
            return Ok(Some(step));
        }
        if count >= 2 && count.is_power_of_two() {
            let (work, count) = (history.work_to(count) as f64, count as f64);
            let pace = (work - history.work_to(step.count / 2) as f64) / (count / 2.0);
            let too_much = work + pace * (bulk - count).max(0.0) > MOST_WORK;
            if (too_much && !(is_short && count < 4.0 * SHORT)) || count > 4.0 * LONG {
                // A list that is cut short is still worth showing if it holds 99% of the plays.
                return Ok((left < 0.01 * finish).then_some(step));
            }
        }
    }
    Ok(None)
}
