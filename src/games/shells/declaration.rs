//! `shells` declarations: their settings, and the errors in their actions.

use std::ops::Range;
use std::sync::Arc;

use super::action::ShellAction;
use super::deduction::{Shells, ShellsError};
use super::guess;
use super::queries::QUERIES;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::builtins::Synonyms;
use crate::eval::context::Context;
use crate::eval::declaration::{EVERY_GAME, Game, Kind, KindHelps, Setting, SettingValue, Settings};
use crate::eval::failure::this_is;
use crate::span::Span;
use crate::syntax::shorthand::{self, Shorthand};
use crate::value::{List, Value};
use crate::words;

pub(crate) const SYNONYMS: Synonyms = &[(&["shells", "cups"], "count")];

/// The most earlier actions that a contradiction labels.
const CAUSE_LABELS: usize = 6;

pub(crate) static KIND: Kind = Kind {
    keyword: "shells",
    noun: "a shell game",
    summary: "A ball lies under one of several shells, numbered by position from 1. Only swaps and lifts are seen.",
    sample: r#"shells street { actions: "1n121n31" }"#,
    settings: SETTINGS,
    queries: &[&QUERIES, &EVERY_GAME],
    play_queries: &[],
    simulation_queries: &[],
    build: |settings, evaluator, _| Ok(Arc::new(build(settings, evaluator.context)?)),
    begin: guess::begin,
    picture: None,
    workbook: None,
    helps: KindHelps {
        unknown_settings: &[(
            &["ball", "start"],
            r#"to show where the ball starts, begin with a lift, as in `actions: "1b 12"`"#,
        )],
        ..KindHelps::GENERAL
    },
};

static SETTINGS: &[Setting] = &[
    Setting {
        name: "count",
        default: Some("3"),
        summary: "How many shells there are, at least 2.",
        example: "5",
        read: |game, _| Ok(game.game::<Shells>().count.into()),
    },
    Setting {
        name: "actions",
        default: Some("`[]`"),
        summary: "A list of `swap`, `ball`, `empty` and `shuffle`; or shorthand text, for up to 9 shells.",
        example: r#""1n 12 3b""#,
        read: |game, budget| {
            Ok(List::collect(game.game::<Shells>().actions.iter().cloned().map(Value::object), budget)?
                .into())
        },
    },
];

impl Game for Shells {}

fn build(settings: &Settings, context: &Context) -> Result<Shells> {
    let count = settings.get("count").map_or(Ok(3), |count| count.size(2, "shells"))?;
    let setting = settings.get("actions");
    let actions = setting.as_ref().map_or(Ok(vec![]), |setting| actions(setting, count, context))?;
    Shells::new(count, actions, &context.budget).map_err(|error| match (error, &setting) {
        (ShellsError::Stopped(stop), _) => stop.into(),
        (error, setting) => {
            explain(error, setting.as_ref().expect("an error names an action"), count, context)
        }
    })
}

fn actions(setting: &SettingValue, count: usize, context: &Context) -> Result<Vec<ShellAction>> {
    let Some(text) = setting.value.as_text() else {
        let action = |item: SettingValue| {
            item.value.as_object::<ShellAction>().cloned().ok_or_else(|| {
                let help = "list actions such as `[swap(1, 3), empty(2)]`, or write them all as one text: `\"13 2n\"`";
                Diagnostic::new(Code::ShellsAction, format!("{} is no action", item.value.kind()))
                    .label(item.span, this_is(&item.value))
                    .with_help(help)
            })
        };
        return setting.items("a list of actions, or shorthand text")?.map(action).collect();
    };
    if count > 9 {
        return Err(Diagnostic::new(
            Code::ShellsAction,
            format!("shorthand has one digit a shell, which is too few for {count}"),
        )
        .label(setting.span, "this is shorthand")
        .with_help("spell the actions out, as in `[swap(1, 10), empty(2)]`"));
    }
    let mut actions = vec![];
    context.budget.grow(&mut actions, text.len() / 2)?;
    shorthand::parse(text, |short, _| actions.push(spelled_out(short))).map_err(|error| {
        let (span, position) = in_shorthand(setting, error.range, context);
        Diagnostic::new(Code::ShellsAction, error.message)
            .label(span, position + &error.label)
            .with_help(error.help)
    })?;
    Ok(actions)
}

fn spelled_out(short: Shorthand) -> ShellAction {
    match short {
        Shorthand::Swap(a, b) => ShellAction::Swap(a.into(), b.into()),
        Shorthand::Ball(shell) => ShellAction::Ball(shell.into()),
        Shorthand::Empty(shell) => ShellAction::Empty(shell.into()),
    }
}

/// The place of some shorthand and, if the text was computed and has no place to point into, words for it.
fn in_shorthand(setting: &SettingValue, range: Range<usize>, context: &Context) -> (Span, String) {
    let computed = setting.value.as_text().filter(|_| setting.value.origin().is_none());
    let position = computed.map(|text| format!("at character {}: ", text[..range.start].chars().count() + 1));
    (setting.span_inside(range, context), position.unwrap_or_default())
}

/// The action at `index`, its place, and words for its position if that place is shared by several.
fn locate(setting: &SettingValue, index: usize, context: &Context) -> (ShellAction, Span, String) {
    if let Some(text) = setting.value.as_text() {
        let (mut passed, mut found) = (0, None);
        let _parsed_before = shorthand::parse(text, |short, range| {
            if passed == index {
                found = Some((short, range));
            }
            passed += 1;
        });
        let (short, range) = found.expect("the engine names an action that it was given");
        let (span, position) = in_shorthand(setting, range, context);
        return (spelled_out(short), span, position);
    }
    let item = setting.item(index);
    let action: &ShellAction = item.value.as_object().expect("the items were checked");
    (action.clone(), item.span, format!("step {}: ", index + 1))
}

fn explain(error: ShellsError, setting: &SettingValue, count: usize, context: &Context) -> Diagnostic {
    let label = |error: Diagnostic, index: usize| {
        let (action, span, position) = locate(setting, index, context);
        let seen = match action {
            ShellAction::Swap(a, b) => format!("shells {a} and {b} are swapped"),
            ShellAction::Ball(shell) => format!("the ball is under shell {shell}"),
            ShellAction::Empty(shell) => format!("shell {shell} is empty"),
            ShellAction::Shuffle(shells) => {
                format!("shells {} are shuffled", words::series(shells.iter(), "and"))
            }
        };
        error.label(span, position + &seen)
    };
    match error {
        ShellsError::Stopped(stop) => stop.into(),
        ShellsError::NoSuchShell { action, shell } => {
            label(Diagnostic::new(Code::ShellsAction, format!("there is no shell {shell}")), action)
                .with_help(format!("the shells are numbered from 1 to `count`, which is {count}"))
        }
        ShellsError::SameShell { action, shell }
            if matches!(locate(setting, action, context).0, ShellAction::Shuffle(_)) =>
        {
            label(
                Diagnostic::new(Code::ShellsAction, format!("this shuffle names shell {shell} twice")),
                action,
            )
            .with_help("name each shell once, as in `shuffle([1, 2])`")
        }
        ShellsError::SameShell { action, shell } => label(
            Diagnostic::new(Code::ShellsAction, format!("shell {shell} cannot change places with itself")),
            action,
        )
        .with_help("name different shells, as in `swap(1, 3)` or the shorthand `13`"),
        ShellsError::Contradiction { action, mut causes } => {
            let message = match locate(setting, action, context).0 {
                ShellAction::Ball(shell) => {
                    format!("the ball cannot be under shell {shell} at step {}", action + 1)
                }
                ShellAction::Empty(shell) => {
                    format!("shell {shell} cannot be empty at step {}: the ball must be there", action + 1)
                }
                _ => unreachable!("only a lift can be impossible"),
            };
            let unlabelled = causes.len().saturating_sub(CAUSE_LABELS);
            // The earliest cause is always a lift; the latest ones lead from it to here.
            causes.drain(causes.len().min(CAUSE_LABELS) - 1..causes.len() - 1);
            let more = if unlabelled > 0 {
                format!(", or {} between them", words::count(unlabelled, "more action"))
            } else {
                String::new()
            };
            [action]
                .into_iter()
                .chain(causes)
                .fold(Diagnostic::new(Code::ShellsContradiction, message), label)
                .with_help(format!(
                    "these cannot all be true: correct one of them{more}, or add a swap that was missed"
                ))
        }
    }
}
