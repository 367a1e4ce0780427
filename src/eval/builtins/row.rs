//! One row of the table of built-ins.

use crate::eval::context::Context;
use crate::eval::failure::Failure;
use crate::resolve::Visibility;
use crate::span::Span;
use crate::syntax::tree::Expr;
use crate::value::{Arguments, Fault, Function, Value};

/// The functions of release 0.1, which any name of a script hides. No function is ever added here.
const HIDDEN_BY_VARIABLES: [&str; 22] = [
    "abs", "floor", "ceil", "round", "sqrt", "text", "length", "sum", "sort", "reverse", "any", "every",
    "min", "max", "d", "die", "read", "swap", "ball", "empty", "shuffle", "stop_at",
];

pub(crate) struct Builtin {
    pub name: &'static str,
    /// A name that ends in `?` is optional, and one that ends in `…` takes all the arguments. One that ends in
    /// `:` is optional and goes by name only; those come last.
    pub parameters: &'static [&'static str],
    pub summary: &'static str,
    /// An expression, which may use the sample of each kind of game.
    pub example: &'static str,
    pub run: Run,
}

/// The code of a built-in. Its variant tells what the built-in does besides giving a value.
pub(crate) enum Run {
    Constant(fn() -> Value),
    Pure(Function),
    /// Pure, and its result is of one kind whatever it is given.
    Typed(ResultKind, Function),
    /// Asks the distributions in its first argument. It is pure, but solves a game if one of them is deferred.
    Statistic {
        run: Function,
        check: fn(&Arguments) -> Result<Option<Value>, Fault>,
    },
    /// A query of a game that the rules of a `game` may not ask, but that checking a script does answer.
    Game(fn(&Call) -> Result<Value, Failure>),
    /// Solves, simulates or plays a game. While a script is only checked, `check` is called instead of `run`: it
    /// checks the arguments, and gives the value only if that is known without solving.
    Solve {
        run: fn(&Call) -> Result<Value, Failure>,
        check: fn(&Call) -> Result<Option<Value>, Failure>,
    },
    /// Asks about the course of a game. Its last argument is an expression of the rules, which it is given compiled.
    /// One about a condition solves the game at once, and any other gives a distribution that is deferred.
    Question {
        takes: Expression,
        run: fn(&Call) -> Result<Value, Failure>,
    },
    /// Has its receiver compile its rules anew, to count how often each happens.
    Usage,
    /// Takes the settings of its receiver as arguments.
    With,
    /// Asks the host for a file.
    Read(FileFormat),
}

/// What the last argument of a question is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Expression {
    Condition,
    OfPosition,
    OfPositionAndTallies,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum FileFormat {
    Csv,
    Json,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ResultKind {
    Whole,
    Truth,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BuiltinEffect {
    /// The only ones that the rules of a `game` may use.
    Pure,
    /// Changes, solves, simulates or plays a game.
    Game,
    ReadsFile,
}

/// What a query about a game is given.
pub(crate) struct Call<'a> {
    pub arguments: Arguments<'a>,
    /// How each argument was written.
    pub exprs: &'a [Option<&'a Expr>],
    pub span: Span,
    pub context: &'a Context,
}

pub(crate) struct Group {
    pub title: &'static str,
    pub entries: &'static [Builtin],
}

pub(crate) fn bare_parameter(written: &str) -> &str {
    written.trim_end_matches(['?', '…', ':'])
}

/// How a call is written, as in `round(x, digits)`.
pub(crate) fn usage<'a>(name: &str, parameters: impl Iterator<Item = &'a str>) -> String {
    format!(
        "{name}({})",
        parameters.map(|written| written.trim_end_matches('?')).collect::<Vec<_>>().join(", ")
    )
}

impl Builtin {
    pub fn effect(&self) -> BuiltinEffect {
        match self.run {
            Run::Constant(_) | Run::Pure(_) | Run::Typed(..) | Run::Statistic { .. } => BuiltinEffect::Pure,
            Run::Game(_) | Run::Solve { .. } | Run::Question { .. } | Run::Usage | Run::With => {
                BuiltinEffect::Game
            }
            Run::Read(_) => BuiltinEffect::ReadsFile,
        }
    }

    /// Of a function or a constant. Later functions have names that scripts already give to variables.
    pub fn visibility(&self) -> Visibility {
        if matches!(self.run, Run::Constant(_)) || HIDDEN_BY_VARIABLES.contains(&self.name) {
            Visibility::UnlessHidden
        } else {
            Visibility::InCalls
        }
    }

    /// `None` if the kind of its result depends on the arguments.
    pub fn result(&self) -> Option<ResultKind> {
        match self.run {
            Run::Typed(kind, _) => Some(kind),
            _ => None,
        }
    }

    /// Calls it, if it is pure.
    pub fn apply(&self, arguments: &Arguments) -> Option<Result<Value, Fault>> {
        match self.run {
            Run::Constant(constant) => Some(Ok(constant())),
            Run::Pure(run) | Run::Typed(_, run) | Run::Statistic { run, .. } => Some(run(arguments)),
            Run::Game(_)
            | Run::Solve { .. }
            | Run::Question { .. }
            | Run::Usage
            | Run::With
            | Run::Read(_) => None,
        }
    }

    pub fn usage(&self) -> String {
        if self.parameters.is_empty() {
            self.name.into()
        } else {
            usage(self.name, self.parameters.iter().copied())
        }
    }
}
