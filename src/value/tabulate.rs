//! `tabulate`: distributions side by side, as a table.

use std::sync::Arc;

use arcstr::ArcStr;

use super::{Arguments, Distribution, Fault, FaultKind, List, Record, Value};
use crate::budget::Budget;
use crate::number::Number;
use crate::words;

/// The first field of the table.
pub(crate) const OUTCOME: &str = "outcome";

const EXAMPLE: &str = "tabulate({ one: d6, two: 2d6 })";

struct Column<'a> {
    distribution: &'a dyn Distribution,
    /// What it calls endless play, which the table has under `infinity`.
    endless: Value,
}

/// Works out the cell of a column for an outcome.
type Question = fn(&Column, &Number, &Budget) -> Result<Number, Fault>;

const QUESTIONS: [(&str, Question); 3] = [
    ("chance", |column, outcome, budget| {
        let outcome = if outcome.is_infinite() { column.endless.clone() } else { outcome.clone().into() };
        column.distribution.chance(&outcome, budget)
    }),
    ("at_least", |column, outcome, budget| column.distribution.at_least(outcome, budget)),
    ("at_most", |column, outcome, budget| column.distribution.at_most(outcome, budget)),
];

/// Finds the faults that take no solving.
pub(crate) fn check(arguments: &Arguments) -> Result<Option<Value>, Fault> {
    columns(arguments).and(question(arguments)).map(|_| None)
}

pub(crate) fn tabulate(arguments: &Arguments) -> Result<Value, Fault> {
    let ((names, mut columns), ask) = (columns(arguments)?, question(arguments)?);
    let budget = arguments.budget;
    let mut outcomes = vec![];
    for (name, column) in names.iter().zip(&mut columns) {
        let listing = column.distribution.listing(budget)?;
        budget.grow(&mut outcomes, listing.chances.list().len())?;
        for outcome in listing.chances.list().iter() {
            outcomes.push(match outcome {
                Value::Number(number) => number,
                // Only a distribution of numbers has an order, and its one other outcome is endless play.
                _ if Fault::if_known(column.distribution.at_most(&Number::ZERO, budget))?.is_some() => {
                    column.endless = outcome;
                    Number::INFINITY
                }
                _ => return Err(not_numbers(name)),
            });
        }
        // This sort merges ascending runs in one pass.
        outcomes.sort_by(Number::total_cmp);
        outcomes.dedup_by(|a, b| a.total_cmp(b).is_eq());
        List::check_length(outcomes.len())?;
    }
    if outcomes.is_empty() {
        let help =
            "choose the outcomes, as in `[{ outcome: n, a: g.rolls.at_most(n) } for n in range(0, 100, 10)]`";
        return Err(Fault::new(FaultKind::Size, "these outcomes are too many to list")
            .with_help(help)
            .of_operand(0));
    }
    let fields: Arc<[ArcStr]> = [OUTCOME.into()].into_iter().chain(names.iter().cloned()).collect();
    let row = |outcome: &Number| {
        budget.check()?;
        let cells = columns.iter().map(|column| ask(column, outcome, budget));
        let cells = [Ok(outcome.clone())].into_iter().chain(cells).map(|cell| cell.map(Value::from));
        Ok(Value::Record(Record::new(fields.clone(), cells.collect::<Result<_, _>>()?, None)?))
    };
    Ok(List::try_collect::<Fault>(outcomes.iter().map(row), budget)?.into())
}

fn columns<'a>(arguments: &'a Arguments) -> Result<(&'a [ArcStr], Vec<Column<'a>>), Fault> {
    let (record, help) = (arguments.record(0, EXAMPLE)?, format!("write it as in `{EXAMPLE}`"));
    if record.fields().is_empty() {
        return Err(Fault::bad_value("there is no distribution to tabulate", help).of_operand(0));
    }
    if record.get(OUTCOME).is_some() {
        let message = format!("the first column is called `{OUTCOME}`, so no distribution can be");
        return Err(Fault::bad_value(message, "give this field another name").of_operand(0));
    }
    let column = |(name, value): (&ArcStr, &'a Value)| {
        let distribution = value.as_distribution().ok_or_else(|| {
            let message = format!("`{}` is {}, not a distribution", words::excerpt(name), value.kind());
            let help = "give dice such as `2d6`, or a game's distribution such as `g.rolls`";
            Fault::wrong_type(message, help).of_operand(0)
        })?;
        distribution.check_numeric().map_err(|_| not_numbers(name))?;
        Ok(Column { distribution, endless: Number::INFINITY.into() })
    };
    Ok((record.fields(), record.iter().map(column).collect::<Result<_, Fault>>()?))
}

fn question(arguments: &Arguments) -> Result<Question, Fault> {
    let Some(given) = arguments.optional(1) else { return Ok(QUESTIONS[0].1) };
    let known = QUESTIONS.iter().find(|(name, _)| given.as_text().is_some_and(|text| text == name));
    known.map(|(_, question)| *question).ok_or_else(|| {
        let kind = if given.as_text().is_some() { FaultKind::Value } else { FaultKind::Type };
        let names = words::names(QUESTIONS.map(|(name, _)| format!("\"{name}\"")), "or");
        Fault::new(kind, format!("`tabulate` cannot ask for {}", given.brief()))
            .with_help(format!("ask for {names}"))
            .of_operand(1)
    })
}

fn not_numbers(name: &str) -> Fault {
    let message =
        format!("`tabulate` needs outcomes that are numbers, unlike those of `{}`", words::excerpt(name));
    let help = "build the table yourself, as in `[{ outcome: x, a: a.chance(x) } for x in a.outcomes]`";
    Fault::wrong_type(message, help).of_operand(0)
}
