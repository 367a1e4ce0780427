//! `shells` declarations and their queries.

use std::ops::Range;
use std::sync::Arc;

use super::given::{Givens, Part};
use super::teleporters::inside;
use super::{Declared, EVERY_GAME, Engine, Kind, Setting};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::Context;
use crate::eval::builtins::{Builtin, Call, Group, Run};
use crate::eval::failure::{Failure, this_is};
use crate::games::shells::{Action, Candidates, Shells, ShellsError};
use crate::span::Span;
use crate::syntax::shorthand::{self, Shorthand};
use crate::value::functions::Arguments;
use crate::value::{Fault, Finite, List, Record, Scale, Value, operators};
use crate::words;

/// The most earlier actions that a contradiction labels.
const CAUSE_LABELS: usize = 6;

pub(super) static KIND: Kind = Kind {
    keyword: "shells",
    noun: "a shell game",
    summary: "A ball lies under one of several shells, numbered by position from 1. Only swaps and lifts are seen.",
    sample: r#"shells street { actions: "1n121n31" }"#,
    settings: SETTINGS,
    queries: &[&QUERIES, &EVERY_GAME],
    play_queries: &[],
    build: |givens, evaluator| build(givens, evaluator.context),
};

static SETTINGS: &[Setting] = &[
    Setting {
        name: "count",
        default: Some("3"),
        summary: "How many shells there are, at least 2.",
        example: "5",
        read: |game, _| Ok(game.shells().count.into()),
    },
    Setting {
        name: "actions",
        default: Some("`[]`"),
        summary: "A list of `swap`, `ball`, `empty` and `shuffle`; or shorthand text, for up to 9 shells.",
        example: r#""1n 12 3b""#,
        read: |game, budget| Ok(List::collect(game.shells().actions.iter().map(action_value), budget)?.into()),
    },
];

pub(in crate::eval) static QUERIES: Group = Group {
    title: "Queries of `shells`",
    entries: &[
        Builtin {
            name: "ball",
            parameters: &[],
            summary: "Where the ball is at the end, if that is certain.",
            example: "street.ball",
            run: Run::Game(ball),
        },
        Builtin {
            name: "candidates",
            parameters: &[],
            summary: "The positions where it may be, ascending.",
            example: r#"street.with(actions: "1n13").candidates"#,
            run: Run::Game(|call| {
                Ok(List::collect(shells(call).candidates.iter(), call.arguments.budget)?.into())
            }),
        },
        Builtin {
            name: "odds",
            parameters: &[],
            summary: "The exact distribution of where it ends, from an even start.",
            example: r#"street.with(actions: "1n13").odds.chance(1)"#,
            run: Run::Game(|call| Ok(over_shells(shells(call).odds(call.arguments.budget)?))),
        },
        Builtin {
            name: "origin",
            parameters: &[],
            summary: "The exact distribution of where it began.",
            example: "street.origin.outcomes",
            run: Run::Game(|call| Ok(over_shells(shells(call).origin(call.arguments.budget)?))),
        },
        Builtin {
            name: "log",
            parameters: &[],
            summary: "A table with a row for each action: `step`, `action`, and the `candidates` after it.",
            example: "street.log[1]",
            run: Run::Game(log),
        },
    ],
};

impl Declared {
    fn shells(&self) -> &Shells {
        let Engine::Shells(shells) = &self.engine else { unreachable!("a query is found by its receiver") };
        shells
    }
}

fn shells<'a>(call: &'a Call) -> &'a Shells {
    call.arguments.receiver::<Declared>().shells()
}

fn action_value(action: &Action) -> Value {
    Value::object(action.clone())
}

fn over_shells(chances: Finite) -> Value {
    Value::labelled_distribution(Arc::new(chances), None, Scale::Nominal)
}

pub(in crate::eval) fn shuffle(arguments: &Arguments) -> Result<Value, Fault> {
    let shell = |item: Value| Ok(operators::whole(&item, "a shell")?.to_i64_saturating().unwrap_or_default());
    arguments.budget.reserve(2 * arguments.list(0)?.len() * size_of::<i64>())?;
    let shells: Result<_, Fault> = arguments.list(0)?.iter().map(shell).collect();
    Ok(Value::object(Action::Shuffle(shells.map_err(|fault| fault.of_operand(0))?)))
}

fn ball(call: &Call) -> Result<Value, Failure> {
    let candidates = &shells(call).candidates;
    if let [only] = candidates.iter().take(2).collect::<Vec<_>>()[..] {
        return Ok(only.into());
    }
    let message = format!("the ball may be under shell {}", words::series(candidates.iter(), "or"));
    let error = Diagnostic::new(Code::ShellsUndetermined, message)
        .label(call.span, "too few shells were lifted to be sure");
    Err(error.with_help("ask for `.candidates` or `.odds`, or add a lift to the actions").into())
}

fn log(call: &Call) -> Result<Value, Failure> {
    let (shells, budget) = (shells(call), call.arguments.budget);
    let row = Record::rows(["step", "action", "candidates"]);
    let mut candidates = Candidates::all(shells.count, budget)?;
    let mut listed = List::range(1, shells.count as i64)?;
    let rows = shells.actions.iter().zip(1usize..).map(|(action, step)| {
        if candidates.apply(action) {
            let before = listed.iter().filter_map(|shell| shell.as_i64());
            listed = List::collect(candidates.updated(before, action), budget)?;
        }
        row([step.into(), action_value(action), listed.clone().into()])
    });
    Ok(List::try_collect(rows, budget)?.into())
}

fn build(givens: &Givens, context: &Context) -> Result<Engine> {
    let count = givens.get("count").map_or(Ok(3), |count| count.size(2, "shells"))?;
    let setting = givens.get("actions");
    let actions = setting.as_ref().map_or(Ok(vec![]), |setting| actions(setting, count, context))?;
    Shells::new(count, actions, &context.budget).map(|shells| Engine::Shells(shells.into())).map_err(
        |error| match (error, &setting) {
            (ShellsError::Stopped(stop), _) => stop.into(),
            (error, setting) => {
                explain(error, setting.as_ref().expect("an error names an action"), count, context)
            }
        },
    )
}

fn actions(setting: &Part, count: usize, context: &Context) -> Result<Vec<Action>> {
    let Some(text) = setting.value.as_text() else {
        let action = |item: Part| {
            item.value.as_object::<Action>().cloned().ok_or_else(|| {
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

fn spelled_out(short: Shorthand) -> Action {
    match short {
        Shorthand::Swap(a, b) => Action::Swap(a.into(), b.into()),
        Shorthand::Ball(shell) => Action::Ball(shell.into()),
        Shorthand::Empty(shell) => Action::Empty(shell.into()),
    }
}

/// The place of some shorthand and, if the text was computed and has no place to point into, words for it.
fn in_shorthand(setting: &Part, range: Range<usize>, context: &Context) -> (Span, String) {
    let computed = setting.value.as_text().filter(|_| setting.value.origin().is_none());
    let position = computed.map(|text| format!("at character {}: ", text[..range.start].chars().count() + 1));
    (inside(setting, range, context), position.unwrap_or_default())
}

/// The action at `index`, its place, and words for its position if that place is shared by several.
fn locate(setting: &Part, index: usize, context: &Context) -> (Action, Span, String) {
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
    let action: &Action = item.value.as_object().expect("the items were checked");
    (action.clone(), item.span, format!("step {}: ", index + 1))
}

fn explain(error: ShellsError, setting: &Part, count: usize, context: &Context) -> Diagnostic {
    let label = |error: Diagnostic, index: usize| {
        let (action, span, position) = locate(setting, index, context);
        let seen = match action {
            Action::Swap(a, b) => format!("shells {a} and {b} are swapped"),
            Action::Ball(shell) => format!("the ball is under shell {shell}"),
            Action::Empty(shell) => format!("shell {shell} is empty"),
            Action::Shuffle(shells) => format!("shells {} are shuffled", words::series(shells.iter(), "and")),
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
            if matches!(locate(setting, action, context).0, Action::Shuffle(_)) =>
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
                Action::Ball(shell) => {
                    format!("the ball cannot be under shell {shell} at step {}", action + 1)
                }
                Action::Empty(shell) => {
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
