//! Reads the `teleporters` of a board in each of their forms, and explains the ones that cannot be.

use std::ops::Range;

use super::{JumpError, Jumps, Square};
use crate::data::csv::{ArrowEnd, side_named};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::context::Context;
use crate::eval::declaration::SettingValue;
use crate::eval::failure::this_is;
use crate::number::Number;
use crate::span::Span;
use crate::value::{Record, Value};
use crate::words;

/// The most teleporters of a loop that get a label.
const LOOP_LABELS: usize = 6;

pub(super) fn jumps(
    setting: Option<SettingValue>,
    last: Square,
    chained: bool,
    context: &Context,
) -> Result<Jumps> {
    let mut pairs = vec![];
    if let Some(setting) = &setting {
        if setting
            .value
            .as_text()
            .is_some_and(|text| [".csv", ".tsv", ".txt"].iter().any(|end| text.to_lowercase().ends_with(end)))
        {
            let help = format!("read the file: `teleporters: read({})`", setting.value.brief());
            return Err(setting.invalid("a list of teleporters").with_help(help));
        }
        for item in setting.items("a list of teleporters")? {
            context.budget.check_at(pairs.len())?;
            context.budget.grow(&mut pairs, 1)?;
            pairs.push(pair(&item, context)?);
        }
    }
    Jumps::new(&pairs, last, chained, &context.budget).map_err(|error| {
        let item = |index: usize| setting.as_ref().expect("an error names a teleporter").item(index);
        let place = |index: usize| item(index).value.origin().unwrap_or(item(index).span);
        let written = |index: usize| format!("{} -> {}", pairs[index].0, pairs[index].1);
        let bad = |message: String| Diagnostic::new(Code::BoardTeleporter, message);
        match error {
            JumpError::Stopped(stop) => stop.into(),
            JumpError::OffBoard(index) => {
                let (from, to) = pairs[index];
                let (side, square) = if (0..=i64::from(last)).contains(&from) { (1, to) } else { (0, from) };
                let text = item(index).value.as_text().and_then(|text| halves(text));
                let span = text
                    .map_or(place(index), |halves| item(index).span_inside(halves[side].clone(), context));
                bad(format!(
                    "the teleporter `{}` {} off the board",
                    written(index),
                    ["starts", "leads"][side]
                ))
                .label(span, format!("there is no square {square}"))
                .with_help(format!("the squares run from 0 to `last`, which is {last}"))
            }
            JumpError::FromLast(index) => {
                bad(format!("the teleporter `{}` starts on the last square", written(index)))
                    .label(place(index), "a token that gets here has won")
                    .with_help(format!("start it on a square below {last}, or raise `last`"))
            }
            JumpError::Repeated { first, second } => {
                bad(format!("two teleporters start on square {}", pairs[first].0))
                    .label(place(second), format!("this leads to {}", pairs[second].1))
                    .label(place(first), format!("but this already leads to {}", pairs[first].1))
                    .with_help("remove one of them, or start it on another square")
            }
            JumpError::Loop(round) => {
                let squares = words::series(round.iter().map(|index| pairs[*index].0), "and");
                let error = Diagnostic::new(
                    Code::BoardLoop,
                    format!("a token would teleport round squares {squares} for ever"),
                );
                let label = |error: Diagnostic, index: &usize| error.label(place(*index), written(*index));
                round
                    .iter()
                    .take(LOOP_LABELS)
                    .fold(error, label)
                    .with_help("change one of them, or set `chain: false`")
            }
        }
    })
}

fn pair(item: &SettingValue, context: &Context) -> Result<(i64, i64)> {
    let malformed = |span: Span, message: &str, label: String| {
        let help = "write a teleporter as `3 -> 1`, as `\"3,1\"`, or as a row `{ from: 3, to: 1 }`";
        Diagnostic::new(Code::BoardTeleporter, message).label(span, label).with_help(help)
    };
    let whole =
        |message: &str| malformed(item.value.origin().unwrap_or(item.span), message, this_is(&item.value));
    let square = |number: Option<&Number>| {
        number
            .and_then(Number::to_i64_saturating)
            .ok_or_else(|| whole("the squares of a teleporter are whole numbers"))
    };
    match &item.value {
        Value::Arrow(teleporter) => {
            Ok((square(Some(&teleporter.item.from))?, square(Some(&teleporter.item.to))?))
        }
        Value::Record(row) if let Some(pair) = in_one_cell(row) => Ok(pair),
        Value::Record(row) => {
            let place = item.value.origin().unwrap_or(item.span);
            let [from, to] = columns(row).ok_or_else(|| {
                Diagnostic::new(Code::BoardTeleporter, "cannot tell which columns hold the teleporters")
                    .label(place, format!("this row has {}", words::names(row.fields(), "and")))
                    .with_help(how_to_name_columns(row))
            })?;
            let square = |cell: &Value| {
                cell.as_number().and_then(Number::to_i64_saturating).ok_or_else(|| {
                    let label = match cell.as_text() {
                        Some(text) if text.is_empty() => "a square is missing".into(),
                        _ => format!("`{}` is no square", cell.brief()),
                    };
                    Diagnostic::new(Code::BoardTeleporter, "the squares of a teleporter are whole numbers")
                        .label(place, label)
                        .with_help("give this row a whole number for each square, or remove it; a script can pass over empty cells with `[row for row in rows if text(row.to) != \"\"]`")
                })
            };
            Ok((square(from)?, square(to)?))
        }
        Value::Text(text) => {
            let [from, to] = halves(&text.item)
                .ok_or_else(|| whole("a teleporter in a text is two squares and one comma"))?;
            let square = |range: Range<usize>| {
                let written = &text.item[range.clone()];
                written.replace('−', "-").parse::<i64>().map_err(|_| {
                    let label = format!("`{}` is no square", words::excerpt(written));
                    malformed(
                        item.span_inside(range, context),
                        "the squares of a teleporter are whole numbers",
                        label,
                    )
                })
            };
            Ok((square(from)?, square(to)?))
        }
        _ => Err(whole(&format!("{} is no teleporter", item.value.kind()))),
    }
}

/// `read` takes `4 14` below a title of one word for a text below its heading.
fn in_one_cell(row: &Record) -> Option<(i64, i64)> {
    let [Value::Text(only)] = row.values() else { return None };
    let (from, to) = only.item.split_once(' ')?;
    Some((from.parse().ok()?, to.trim_start().parse().ok()?))
}

fn how_to_name_columns(row: &Record) -> String {
    if let [Value::Text(only)] = row.values()
        && let [from, to] =
            only.item.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty()).collect::<Vec<_>>()
                [..]
    {
        let line = words::excerpt(&format!("{from},{to}"));
        return format!(
            "each square needs a cell of its own: in a CSV file, write this line as `{line}` and the others alike, or give each column a heading"
        );
    }
    if let [Value::Text(_)] = row.values() {
        return "delete this line if it is a title or a note; each other line holds two squares".into();
    }
    if let [Value::Number(_)] = row.values() {
        return "each square needs a cell of its own; a line like `80 100` is one number unless the file has the header `from to`".into();
    }
    let mut numeric = row.iter().filter(|(_, cell)| cell.as_number().is_some()).map(|(field, _)| field);
    match (numeric.next(), numeric.next()) {
        (Some(from), Some(to)) => format!(
            "call one column `from` and another `to`, or pick two, as in `[row.{from} -> row.{to} for row in rows]`; `+` joins such lists"
        ),
        _ => "call one column `from` and another `to`".into(),
    }
}

/// The source and the destination: by name where one is called like `from` or `to`, and else in order.
fn columns(row: &Record) -> Option<[&Value; 2]> {
    let fields = row.fields();
    // The outer `None` is for several columns with an equal claim.
    let named = |name: &str, side: ArrowEnd| {
        let exact = fields.iter().position(|field| field.eq_ignore_ascii_case(name));
        let mut alike = (0..fields.len()).filter(|at| side_named(&fields[*at]) == Some(side));
        let found = exact.or_else(|| alike.next());
        (exact.is_some() || alike.next().is_none()).then_some(found)
    };
    let (from, to) = match (named("from", ArrowEnd::From)?, named("to", ArrowEnd::To)?, fields.len()) {
        (Some(from), Some(to), _) => (from, to),
        (Some(from), None, 2) => (from, 1 - from),
        (None, Some(to), 2) => (1 - to, to),
        (None, None, 2) => (0, 1),
        _ => return None,
    };
    Some([&row.values()[from], &row.values()[to]])
}

/// Where the two squares stand in `"3, 1"`.
fn halves(text: &str) -> Option<[Range<usize>; 2]> {
    let (from, to) = text
        .split_once(',')
        .filter(|(from, to)| !to.contains(',') && !from.trim().is_empty() && !to.trim().is_empty())?;
    let trimmed = |half: &str, offset: usize| {
        offset + half.len() - half.trim_start().len()..offset + half.trim_end().len()
    };
    Some([trimmed(from, 0), trimmed(to, from.len() + 1)])
}
