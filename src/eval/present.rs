//! Answers every question that showing a value takes, so that writing it cannot fail.

use std::sync::Arc;

use super::games::{Declared, Play, Simulation};
use super::with_stack;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::report::{Chart, Item, Length, Page, Summary, Survey, text};
use crate::value::{Distribution, Fault, Number, Record, Scale, Value, WrittenSize};

/// Refuses values that are together too large to write, and says whether they are plain.
pub(super) fn measure(values: &[Value], budget: &Budget) -> Result<bool> {
    let mut size = WrittenSize::new(budget);
    let plain = values.iter().try_fold(true, |plain, value| size.add(value).map(|is| is && plain))?;
    budget.reserve(2 * size.bytes)?;
    Ok(plain)
}

pub(super) fn item(value: &Value, budget: &Budget) -> Result<Item> {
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
        _ => match (value.as_distribution(), value.as_object::<Declared>(), value.as_object::<Play>()) {
            (Some(distribution), ..) => Item::Distribution(Arc::new(chart(distribution, budget)?)),
            (_, Some(game), _) => Item::Object(Box::new(settings(game, budget)?)),
            (.., Some(play)) => Item::Object(Box::new(play.sheet(value, budget)?.page()?)),
            _ => match value.as_object::<Simulation>() {
                Some(simulation) => Item::Object(Box::new(survey(simulation, budget)?.page())),
                None => Item::Plain(value.clone()),
            },
        },
    })
}

pub(super) fn chart(distribution: &dyn Distribution, budget: &Budget) -> Result<Chart> {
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

fn survey(simulation: &Simulation, budget: &Budget) -> Result<Survey> {
    let named = |(name, asked)| Ok((name, Arc::new(chart(asked, budget)?)));
    let charts = ["winner", "rolls", "turns"]
        .into_iter()
        .zip(simulation.distributions())
        .map(named)
        .collect::<Result<_>>()?;
    let Simulation { ref name, setup, unfinished, .. } = *simulation;
    Ok(Survey {
        name: name.clone(),
        games: setup.games,
        seed: setup.seed,
        limit: setup.limit,
        unfinished,
        charts,
    })
}

fn settings(game: &Declared, budget: &Budget) -> Result<Page> {
    let (names, values): (Vec<_>, Vec<_>) = game.settings(budget)?.into_iter().unzip();
    let items = values.iter().map(|value| item(value, budget)).collect::<Result<_>>()?;
    let (tag, settings) = (game.kind().keyword, Record::new(names.into(), values, None)?);
    let heading = format!("{tag} {}", game.name);
    Ok(Page {
        tag,
        file_entry: Some(("kind", Value::text(tag))),
        entries: vec![
            ("name", Item::Plain(Value::text(game.name.clone()))),
            ("settings", Item::Record(settings.clone(), items)),
        ],
        text: Box::new(move |width| text::block(&heading, &settings, width)),
    })
}
