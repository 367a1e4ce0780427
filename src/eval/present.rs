//! Answers every question that showing a value takes, so that writing it cannot fail.

use std::sync::Arc;

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::limits::with_stack;
use crate::number::Number;
use crate::report::{Chart, Item, Length, Summary};
use crate::value::{Distribution, Fault, Scale, Value, WrittenSize};

/// Refuses values that are together too large to write, and says whether they are plain.
pub(super) fn measure(values: &[Value], budget: &Budget) -> Result<bool> {
    let mut size = WrittenSize::new(budget);
    let plain = values.iter().try_fold(true, |plain, value| size.add(value).map(|is| is && plain))?;
    budget.reserve(2 * size.bytes)?;
    Ok(plain)
}

pub(crate) fn item(value: &Value, budget: &Budget) -> Result<Item> {
    let plain = measure(std::slice::from_ref(value), budget)?;
    let inner = |value: &Value| with_stack(|| item(value, budget));
    Ok(match value {
        _ if plain => Item::Plain(value.clone()),
        Value::List(list) => {
            Item::List(list.clone(), list.iter().map(|value| inner(&value)).collect::<Result<_>>()?)
        }
        Value::Record(record) => {
            Item::Record(record.clone(), record.values().iter().map(inner).collect::<Result<_>>()?)
        }
        _ if let Some(distribution) = value.as_distribution() => {
            Item::Distribution(Arc::new(chart(distribution, budget)?))
        }
        _ if let Some(object) = value.as_queryable() => {
            let kept = value.clone();
            let draw = move |budget: &Budget| kept.as_queryable()?.picture(&kept, budget).ok()?;
            Item::Object(Box::new(object.page(value, budget)?), Arc::new(draw))
        }
        _ => Item::Plain(value.clone()),
    })
}

pub(crate) fn chart(distribution: &dyn Distribution, budget: &Budget) -> Result<Chart> {
    let listing = distribution.listing(budget)?;
    let is_length = distribution.scale() == Scale::Length;
    let is_measure = is_length || (listing.chances.is_numeric() && distribution.scale() == Scale::Amount);
    // Where the chances were too slow to list, so are the quantiles.
    let is_listed = listing.tail.is_none() || listing.finite_count() > 0;
    let summary = if is_measure { summarise(distribution, is_listed, budget)? } else { vec![] };
    let mut length = None;
    if is_length && (listing.tail.is_some() || listing.finite_count() > 0) {
        let finished = distribution.finished(budget)?;
        let finished = finished.as_deref().unwrap_or(distribution);
        let share = Number::decimal("99", -2)?;
        length = Some(Length {
            unit: distribution.subject().into(),
            summary: summarise(finished, is_listed, budget)?,
            shortest: finished.min(budget)?,
            rarely_above: if is_listed { Fault::if_known(finished.quantile(&share, budget))? } else { None },
        });
    }
    Ok(Chart { listing, summary, length })
}

/// A figure that cannot be had, such as a spread beyond 1e308, is no reason not to show the others.
fn summarise(distribution: &dyn Distribution, with_median: bool, budget: &Budget) -> Result<Summary> {
    let mean = Fault::if_known(distribution.mean(budget))?.map(Value::from);
    let median = if with_median { Fault::if_known(distribution.median(budget))? } else { None };
    let sd = Fault::if_known(distribution.sd(budget))?.map(Value::from);
    let figures = [("mean", mean), ("median", median), ("sd", sd)];
    Ok(figures.into_iter().filter_map(|(name, figure)| Some((name, figure?))).collect())
}
