//! `save`: checks the path, picks the format, and hands the bytes to the host.

use std::io;
use std::path::{Component, Path};

use super::context::Script;
use super::evaluator::{Evaluator, Mode};
use super::failure::{Evaluated, this_is};
use super::present;
use crate::budget::{Budget, Stop};
use crate::data;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::host::LeavesFolder;
use crate::report::rows::Rows;
use crate::report::{Shown, svg, xlsx};
use crate::span::Span;
use crate::syntax::tree::{Save, Statement, StatementKind};
use crate::value::{Distribution, Title, Value};
use crate::words;

/// Makes the bytes of a file from the value that is written at a span.
type Format = fn(&Value, Span, &Evaluator) -> Result<Vec<u8>>;

/// By extension.
const FORMATS: &[(&str, Format)] = &[
    ("csv", |value, at, evaluator| csv(value, at, evaluator.budget())),
    ("json", |value, _, evaluator| json(value, evaluator.budget())),
    ("svg", picture),
    ("xlsx", spreadsheet),
];

pub(crate) fn extensions() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().map(|(extension, _)| *extension)
}

impl Script {
    /// How many statements there are up to and including the last that may save.
    fn statements_that_saves_need(&self) -> usize {
        self.statements.iter().rposition(may_save).map_or(0, |last| last + 1)
    }

    pub fn may_save(&self) -> bool {
        self.statements.iter().any(may_save)
    }
}

/// Outside `croupier test`, which alone runs tests. A `use` runs none of its file's saves.
fn may_save(statement: &Statement) -> bool {
    match &statement.kind {
        StatementKind::Save(_) => true,
        StatementKind::For(_, body) | StatementKind::ExpectError(_, body) => body.iter().any(may_save),
        StatementKind::If(branches, otherwise) => {
            branches.iter().map(|(_, body)| body).chain(otherwise).flatten().any(may_save)
        }
        _ => false,
    }
}

impl Evaluator<'_> {
    /// Runs a script without its tests, and calls `all_saved` when it has no `save` left to run.
    /// After an error, the scope keeps the names that came before it.
    pub fn script_with_saves(mut self, script: &Script, all_saved: impl FnOnce()) -> Result<()> {
        self.begin_file(script);
        let (saving, rest) = script.statements.split_at(script.statements_that_saves_need());
        saving.iter().try_for_each(|statement| self.statement(statement))?;
        all_saved();
        rest.iter().try_for_each(|statement| self.statement(statement))
    }

    pub(super) fn save(&mut self, save: &Save) -> Evaluated<()> {
        // The path comes first, so that a slip in it does not wait for a long calculation.
        let (at, written) = (save.path.span, self.evaluate(&save.path)?);
        let Some(name) = written.as_text() else {
            return Err(Diagnostic::new(Code::Type, format!("a path is a text, not {}", written.kind()))
                .label(at, this_is(&written))
                .with_help("write it in quotes, as in `save d6 to \"d6.csv\"`")
                .into());
        };
        check_path(name, at)?;
        let format = format_of(name, at)?;
        self.files.saved.extend(Path::new(name.as_str()).file_name().map(Into::into));
        let value = self.evaluate(&save.value)?;
        if self.mode == Mode::Check {
            return Ok(());
        }

        let bytes = format(&value, save.value.span, self).map_err(|e| e.or_at(save.value.span))?;
        self.check_replacing(name, at, &value, &bytes)?;
        self.budget().check()?;
        self.host.write(Path::new(name.as_str()), &bytes).map_err(|error| unwritable(name, at, &error))?;
        self.note_saved(name);
        if self.context.shows_pictures && name.to_lowercase().ends_with(".svg") {
            let shown = Shown { items: vec![], span: Some(at), picture: String::from_utf8(bytes).ok() };
            self.host.show(&shown).map_err(|error| unwritable(name, at, &error))?;
        }
        Ok(())
    }
}

fn csv(value: &Value, at: Span, budget: &Budget) -> Result<Vec<u8>> {
    let rows = rows(value, budget)?
        .ok_or_else(|| misfit("a CSV file holds a table, a distribution or a play", value, at))?;
    Ok(data::csv::write(&rows, budget)?)
}

fn json(value: &Value, budget: &Budget) -> Result<Vec<u8>> {
    Ok(data::json::file(&present::item(value, budget)?, budget)?)
}

fn picture(value: &Value, at: Span, evaluator: &Evaluator) -> Result<Vec<u8>> {
    let budget = evaluator.budget();
    let picture = match (value.as_list(), value.as_distribution(), value.as_queryable()) {
        (Some(rows), ..) => svg::table(rows, budget)?,
        (_, Some(distribution), _) => {
            let (name, subject) = chart_names(value, distribution);
            let chart = present::chart(distribution, budget)?;
            Some(svg::distribution(&format!("Distribution of {name}"), &subject, &chart))
        }
        (.., Some(object)) => object.picture(value, budget)?,
        _ => None,
    };
    picture.map(String::into_bytes).ok_or_else(|| {
        let shown =
            [vec!["a distribution", "a table"], evaluator.declarations.with_pictures(), vec!["a play"]];
        misfit(&format!("a picture shows {}", words::series(shown.concat(), "or")), value, at)
    })
}

/// What a chart is of, as in `rolls in chutes`, and what its outcomes are.
fn chart_names(value: &Value, distribution: &dyn Distribution) -> (String, String) {
    let subject = distribution.subject();
    let Some(Title { game, variable, player, .. }) = distribution.title() else {
        // A text that is cut short, or that only stands in for one, says nothing.
        let text = matches!(value, Value::Dice(_)).then(|| value.brief());
        let text = text.filter(|text| !text.ends_with('…') && text != "<dice>");
        return (text.unwrap_or_else(|| subject.into()), subject.into());
    };
    let subject = variable.as_ref().map_or(subject.into(), |variable| format!("{subject} {variable}"));
    let whose = player.as_ref().map_or(String::new(), |player| format!("{player}'s "));
    (format!("{whose}{subject} in {game}"), subject)
}

fn spreadsheet(value: &Value, at: Span, evaluator: &Evaluator) -> Result<Vec<u8>> {
    let budget = evaluator.budget();
    if let Some(object) = value.as_queryable()
        && let Some(workbook) = object.workbook(value, evaluator.context.seed, budget)?
    {
        return Ok(workbook);
    }
    let rows = rows(value, budget)?.ok_or_else(|| {
        let held = [evaluator.declarations.with_workbooks(), vec!["a table", "a distribution", "a play"]];
        misfit(&format!("a spreadsheet holds {}", words::series(held.concat(), "or")), value, at)
    })?;
    Ok(xlsx::plain::sheet(&rows, budget)?)
}

/// The rows of `value`, if it is a table, a distribution or a play.
fn rows(value: &Value, budget: &Budget) -> Result<Option<Rows>> {
    Ok(match (value.as_list(), value.as_distribution(), value.as_queryable()) {
        (Some(list), ..) => {
            present::measure(std::slice::from_ref(value), budget)?;
            if let Some(cell) = list.iter().find_map(|row| opaque_value_in(&row)) {
                return Err(Diagnostic::new(Code::Type, format!("a cell of a table cannot hold {}", cell.kind()))
                    .with_help("ask it for a number, such as `.mean`; or save it by itself, as in `save g.final.score[1] to …`"));
            }
            Rows::of_table(list)
        }
        (_, Some(distribution), _) => Some(Rows::of_distribution(distribution.listing(budget)?)),
        (.., Some(object)) => object.rows(value, budget)?,
        _ => None,
    })
}

/// In a cell, these would be written as mere names.
fn opaque_value_in(row: &Value) -> Option<Value> {
    match row {
        Value::Record(row) => row.values().iter().find_map(opaque_value_in),
        Value::List(items) if items.as_range().is_none() => {
            items.iter().find_map(|item| opaque_value_in(&item))
        }
        _ => row.is_opaque().then(|| row.clone()),
    }
}

/// For a value that has no rows. `holds` says what the format takes.
fn misfit(holds: &str, value: &Value, at: Span) -> Diagnostic {
    let help = match value {
        Value::List(list) if matches!(list.iter().next(), Some(Value::Record(_))) => {
            "give every row of the table the same fields"
        }
        Value::List(list) if list.iter().next().is_some_and(|item| item.as_distribution().is_some()) => {
            "save one of them, as in `xs[1]`, or compare them in a table, as in `tabulate({ a: xs[1], b: xs[2] })`"
        }
        Value::List(_) | Value::Bag(_) => "make a table of it, as in `[{ value: x } for x in xs]`",
        Value::Record(_) => "put it in `[ ]` to make a table of one row",
        _ if let Some(object) = value.as_queryable() => object.saving_help(),
        _ => "make a table of it, as in `[{ value: x }]`",
    };
    Diagnostic::new(Code::Type, format!("{holds}, not {}", value.kind()))
        .label(at, this_is(value))
        .with_help(format!("{help}, or save it as `.json`"))
}

fn check_path(name: &str, at: Span) -> Result<()> {
    if name.contains(char::is_control) {
        return Err(Diagnostic::new(Code::IoWrite, "a path cannot hold a control character")
            .label(at, "in this path")
            .with_help("separate folders with `/`, since `\\n` and `\\t` stand for a line end and a tab"));
    }
    // Windows's spellings count everywhere, so that a script means the same on every machine.
    let has_drive =
        matches!(name.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic());
    let is_rooted = matches!(Path::new(name).components().next(), Some(Component::Prefix(_)));
    if has_drive || is_rooted || name.starts_with(['/', '\\']) {
        Err(outside(name, at, "an absolute path"))
    } else if name.starts_with('~') && name.contains(['/', '\\']) {
        // Taken as it is written, it would make a folder `~`, which is dangerous to remove in a shell.
        Err(outside(name, at, "`~` stands for a home folder"))
    } else if name.split(['/', '\\']).any(|part| part == "..") {
        Err(outside(name, at, "`..` is not allowed here"))
    } else {
        Ok(())
    }
}

fn format_of(name: &str, at: Span) -> Result<Format> {
    let file = name.rsplit('/').next().unwrap_or(name);
    let extension = file.rsplit_once('.').map_or("", |(_, extension)| extension);
    if let Some((_, format)) = FORMATS.iter().find(|(known, _)| known.eq_ignore_ascii_case(extension)) {
        return Ok(*format);
    }
    let message = match extension {
        "" => "the name of the file needs an extension, which chooses the format".into(),
        _ => format!("cannot save a `.{}` file", words::excerpt(extension)),
    };
    let known = words::series(extensions().map(|known| format!("`.{known}`")), "or");
    Err(Diagnostic::new(Code::Value, message).label(at, "this name").with_help(format!("end it in {known}")))
}

fn outside(name: &str, at: Span, label: &str) -> Diagnostic {
    Diagnostic::new(Code::IoOutside, format!("`{}` leads out of the output folder", words::excerpt(name)))
        .label(at, label)
        .with_help("write a path like `\"results/odds.csv\"`, and choose the folder with `--out`")
}

fn unwritable(name: &str, at: Span, error: &io::Error) -> Diagnostic {
    if let Some(stop) = Stop::behind(error) {
        return stop.into();
    }
    if error.get_ref().is_some_and(|cause| cause.is::<LeavesFolder>()) {
        return outside(name, at, "a link on this path leaves the folder");
    }
    let help = match error.kind() {
        io::ErrorKind::Unsupported => "run the script with `croupier run`",
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
            "make room, or choose another folder with `--out`"
        }
        io::ErrorKind::IsADirectory | io::ErrorKind::InvalidFilename => "choose another name",
        _ => {
            "check that you may write there and that no program holds the file, or choose another folder with `--out`"
        }
    };
    let cause = words::cause(error);
    Diagnostic::new(Code::IoWrite, format!("cannot save `{}`: {cause}", words::excerpt(name)))
        .label(at, "this file")
        .with_help(help)
}
