//! What is seen to happen in a shell game, as a value.

use std::fmt;
use std::sync::Arc;

use crate::eval::builtins::{Builtin, Run};
use crate::value::{Arguments, Fault, Object, Value, operators};

pub(crate) static FUNCTIONS: &[Builtin] = &[
    Builtin {
        name: "swap",
        parameters: &["a", "b"],
        summary: "In a shell game: two different shells change places. In shorthand, `13`.",
        example: "swap(1, 3)",
        run: Run::Pure(|a| Ok(Value::object(ShellAction::Swap(a.whole(0)?, a.whole(1)?)))),
    },
    Builtin {
        name: "ball",
        parameters: &["shell"],
        summary: "In a shell game: the shell is lifted, and the ball is there. In shorthand, `2b`.",
        example: "street.with(actions: [ball(2)]).ball",
        run: Run::Pure(|a| Ok(Value::object(ShellAction::Ball(a.whole(0)?)))),
    },
    Builtin {
        name: "empty",
        parameters: &["shell"],
        summary: "In a shell game: the shell is lifted, and is empty. In shorthand, `2n`.",
        example: "street.with(actions: [empty(2)]).candidates",
        run: Run::Pure(|a| Ok(Value::object(ShellAction::Empty(a.whole(0)?)))),
    },
    Builtin {
        name: "shuffle",
        parameters: &["shells"],
        summary: "In a shell game: these shells are mixed out of sight, every order equally likely.",
        example: "street.with(actions: [ball(1), shuffle([1, 2])]).candidates",
        run: Run::Pure(shuffle),
    },
];

/// The shells are numbered from 1, and not yet checked against any game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ShellAction {
    Swap(i64, i64),
    Ball(i64),
    Empty(i64),
    Shuffle(Arc<[i64]>),
}

impl Object for ShellAction {
    fn kind(&self) -> &'static str {
        "an action"
    }

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Swap(a, b) => write!(f, "swap({a}, {b})"),
            Self::Ball(shell) => write!(f, "ball({shell})"),
            Self::Empty(shell) => write!(f, "empty({shell})"),
            Self::Shuffle(shells) => write!(f, "shuffle({shells:?})"),
        }
    }

    fn plain_tag(&self) -> Option<&'static str> {
        Some("action")
    }

    fn equals(&self, other: &Value) -> Option<bool> {
        Some(self == other.as_object::<Self>()?)
    }

    fn written_size(&self) -> usize {
        8 * match self {
            Self::Swap(..) => 2,
            Self::Ball(_) | Self::Empty(_) => 1,
            Self::Shuffle(shells) => shells.len(),
        }
    }
}

fn shuffle(arguments: &Arguments) -> Result<Value, Fault> {
    let shell = |item: Value| Ok(operators::whole(&item, "a shell")?.to_i64_saturating().unwrap_or_default());
    arguments.budget.reserve(2 * arguments.list(0)?.len() * size_of::<i64>())?;
    let shells: Result<_, Fault> = arguments.list(0)?.iter().map(shell).collect();
    Ok(Value::object(ShellAction::Shuffle(shells.map_err(|fault| fault.of_operand(0))?)))
}
