//! The strategies of the boxed rules as values: `"best"`, `"random"` and `stop_at(n)`.

use std::fmt;

use super::Boxed;
use crate::diagnostic::Result;
use crate::eval::builtins::{Builtin, Run};
use crate::eval::declaration::SettingValue;
use crate::solve::Strategy;
use crate::value::{Arguments, Fault, Object, Value};

const NAMED: &[(&str, Strategy)] = &[("best", Strategy::Best), ("random", Strategy::Random)];

pub(crate) static FUNCTIONS: &[Builtin] = &[Builtin {
    name: "stop_at",
    parameters: &["n"],
    summary: "In boxed Super Six: the strategy that stops once `n` or more holes are filled.",
    example: r#"evening.with(rules: "boxed", strategy: stop_at(3)).rolls.mean"#,
    run: Run::Pure(stop_at),
}];

/// The strategy that stops once so many holes are filled.
struct StopAt(i64);

impl Object for StopAt {
    fn kind(&self) -> &'static str {
        "a strategy"
    }

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stop_at({})", self.0)
    }

    fn plain_tag(&self) -> Option<&'static str> {
        Some("strategy")
    }

    /// The other strategies are texts, such as `"best"`.
    fn equals(&self, other: &Value) -> Option<bool> {
        other.as_object::<Self>().map(|other| self.0 == other.0).or(other.as_text().map(|_| false))
    }

    fn written_size(&self) -> usize {
        "stop_at(3)".len()
    }
}

fn stop_at(arguments: &Arguments) -> Result<Value, Fault> {
    match arguments.whole(0)? {
        ..0 => Err(Fault::bad_value("a number of holes cannot be negative", "write it like `stop_at(3)`")
            .of_operand(0)),
        holes => Ok(Value::object(StopAt(holes))),
    }
}

/// One player's strategy, and the number of filled holes at which it stops if it is `stop_at`.
pub(super) fn read(setting: &SettingValue) -> Result<(Strategy, i64)> {
    match setting.value.as_object() {
        Some(StopAt(holes)) => Ok((Strategy::Own, *holes)),
        None => setting
            .choice(NAMED)
            .map(|strategy| (strategy, 0))
            .map_err(|_| setting.invalid(r#"`"best"`, `"random"` or `stop_at(n)`"#)),
    }
}

/// In seat order.
pub(super) fn values(boxed: &Boxed) -> Vec<Value> {
    let value = |(strategy, holes): (&Strategy, &i64)| match NAMED.iter().find(|(_, named)| named == strategy)
    {
        Some((name, _)) => Value::text(*name),
        None => Value::object(StopAt(*holes)),
    };
    boxed.strategies.iter().zip(&boxed.stops_at).map(value).collect()
}
