//! What a script can ask a shell game.

use std::sync::Arc;

use super::candidates::Candidates;
use super::deduction::Shells;
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::builtins::{Builtin, Call, Group, Run};
use crate::eval::declaration::Declared;
use crate::eval::failure::Failure;
use crate::value::{Finite, List, Record, Scale, Value};
use crate::words;

pub(crate) static QUERIES: Group = Group {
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

fn shells<'a>(call: &'a Call) -> &'a Shells {
    call.arguments.receiver::<Declared>().game()
}

pub(super) fn over_shells(chances: Finite) -> Value {
    Value::labelled_distribution(Arc::new(chances), None, Scale::Nominal)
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
        row([step.into(), Value::object(action.clone()), listed.clone().into()])
    });
    Ok(List::try_collect(rows, budget)?.into())
}
