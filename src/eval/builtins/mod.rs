//! The one table of built-ins, which the evaluator, `:help`, completion and the manual all read.

pub(super) mod distributions;
mod functions;

use super::Context;
use super::failure::Failure;
use super::games::{self, Declared, Play, Simulation};
use crate::span::Span;
use crate::syntax::tree::Expr;
use crate::value::functions::{Arguments, Function};
use crate::value::{Number, Value};

pub(super) struct Builtin {
    pub name: &'static str,
    /// A name that ends in `?` is optional, and one that ends in `…` takes all the arguments.
    pub parameters: &'static [&'static str],
    pub summary: &'static str,
    /// An expression, which may use the sample of each kind of game.
    pub example: &'static str,
    pub run: Run,
}

pub(super) enum Run {
    Constant(fn() -> Value),
    Pure(Function),
    Game(fn(&Call) -> Result<Value, Failure>),
    /// Takes the settings of its receiver as arguments.
    With,
    /// Asks the host for a file.
    Read,
}

/// What a query about a game is given.
pub(super) struct Call<'a> {
    pub arguments: Arguments<'a>,
    /// How each argument was written.
    pub exprs: &'a [Option<&'a Expr>],
    pub span: Span,
    pub context: &'a Context,
}

pub(super) struct Group {
    pub title: &'static str,
    pub entries: &'static [Builtin],
}

/// In the order of the manual.
pub(super) static GROUPS: &[&Group] = &[
    &functions::FUNCTIONS,
    &functions::TELEPORTER,
    &distributions::QUERIES,
    &games::EVERY_GAME,
    &games::shells::QUERIES,
    &games::turns::QUERIES,
    &games::board::QUERIES,
    &games::written::QUERIES,
    &games::play::QUERIES,
    &games::supersix::PLAY_QUERIES,
    &games::board::PLAY_QUERIES,
    &games::written::PLAY_QUERIES,
    &games::simulation::QUERIES,
    &games::simulation::GAME_QUERIES,
    &games::simulation::ESTIMATE,
];

/// A built-in function or constant.
pub(super) fn function(name: &str) -> Option<&'static Builtin> {
    functions::FUNCTIONS.entries.iter().find(|builtin| builtin.name == name)
}

pub(super) fn function_names<'a>() -> impl Iterator<Item = &'a str> {
    functions::FUNCTIONS.entries.iter().map(|builtin| builtin.name)
}

/// The built-in queries that `receiver` answers.
pub(super) fn queries(receiver: &Value) -> impl Iterator<Item = &'static Builtin> + use<> {
    static TELEPORTER: &[&Group] = &[&functions::TELEPORTER];
    static DISTRIBUTION: &[&Group] = &[&distributions::QUERIES];
    static SIMULATION: &[&Group] = &[&games::simulation::QUERIES, &games::simulation::GAME_QUERIES];
    static ESTIMATE: &[&Group] = &[&games::simulation::ESTIMATE];
    let groups = match receiver {
        Value::Number(Number::Estimate(_)) => ESTIMATE,
        _ if let Some(simulation) = receiver.as_object::<Simulation>() => {
            &SIMULATION[..1 + usize::from(simulation.finals.is_some())]
        }
        Value::Arrow(_) => TELEPORTER,
        Value::Dice(_) | Value::Distribution(_) => DISTRIBUTION,
        _ => match (receiver.as_object::<Declared>(), receiver.as_object::<Play>()) {
            (Some(game), _) => game.kind().queries,
            (_, Some(play)) => play.game().kind().play_queries,
            _ => &[],
        },
    };
    groups.iter().flat_map(|group| group.entries)
}

/// Something that answers the query `name`, as its example writes it.
pub(super) fn example_receiver(name: &str) -> Option<&'static str> {
    let query = GROUPS[1..].iter().flat_map(|group| group.entries).find(|entry| entry.name == name)?;
    let (receiver, _) = query.example.split_once(&format!(".{name}"))?;
    receiver.rsplit(' ').next().filter(|last| !last.contains([')', ']'])).or(Some("…"))
}

pub(super) fn bare_parameter(written: &str) -> &str {
    written.trim_end_matches(['?', '…'])
}

/// `round(x, digits)`
pub(super) fn usage<'a>(name: &str, parameters: impl Iterator<Item = &'a str>) -> String {
    format!(
        "{name}({})",
        parameters.map(|written| written.trim_end_matches('?')).collect::<Vec<_>>().join(", ")
    )
}

impl Builtin {
    pub fn usage(&self) -> String {
        if self.parameters.is_empty() {
            self.name.into()
        } else {
            usage(self.name, self.parameters.iter().copied())
        }
    }
}
