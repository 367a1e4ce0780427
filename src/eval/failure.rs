//! Why an expression may have no value, and how the faults of values get their place in the script.

use crate::budget::Stop;
use crate::diagnostic::{Code, Diagnostic};
use crate::number::NumberError;
use crate::span::Span;
use crate::value::{Fault, FaultKind, Value};

pub(crate) type Evaluated<T = Value> = Result<T, NoValue>;

/// Why an expression has no value.
pub(crate) enum NoValue {
    Error(Diagnostic),
    /// The script is only checked, and the value is not known without solving a game, or depends on a statement
    /// that has failed. The statement defines its name as unknown, and checking goes on.
    Unknown,
}

impl From<Diagnostic> for NoValue {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}

impl From<Fault> for NoValue {
    fn from(fault: Fault) -> Self {
        Self::Error(fault.into())
    }
}

impl From<NumberError> for NoValue {
    fn from(error: NumberError) -> Self {
        Self::Error(error.into())
    }
}

impl From<Stop> for NoValue {
    fn from(stop: Stop) -> Self {
        Self::Error(stop.into())
    }
}

pub(crate) trait MapError {
    /// Changes an error, and leaves an unknown value unknown.
    fn map_error(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self;
}

impl<T> MapError for Evaluated<T> {
    #[inline]
    fn map_error(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self {
        self.map_err(|reason| match reason {
            NoValue::Error(error) => NoValue::Error(change(error)),
            NoValue::Unknown => NoValue::Unknown,
        })
    }
}

/// What a built-in fails with: a fault that the caller places, or an error that already has its place.
pub(crate) enum Failure {
    Fault(Fault),
    Placed(Diagnostic),
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Fault(stop.into())
    }
}

impl From<NumberError> for Diagnostic {
    fn from(error: NumberError) -> Self {
        Fault::from(error).into()
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Placed(diagnostic)
    }
}

impl From<Fault> for Diagnostic {
    fn from(fault: Fault) -> Self {
        let code = match fault.0.kind {
            FaultKind::Type => Code::Type,
            FaultKind::Value => Code::Value,
            FaultKind::DivisionByZero => Code::DivisionByZero,
            FaultKind::Approximate => Code::Approximate,
            FaultKind::Size => Code::LimitSize,
            FaultKind::Nesting => Code::LimitNesting,
            FaultKind::Precision => Code::SolvePrecision,
            FaultKind::UnknownQuery => Code::UnknownQuery,
            FaultKind::Arguments => Code::Arguments,
            FaultKind::NoEquilibrium => Code::SolveNoEquilibrium,
            FaultKind::Stuck => Code::RulesStuck,
            FaultKind::NoMove => Code::RulesNoMove,
            FaultKind::Expect => Code::RulesExpect,
            FaultKind::Stopped(stop) => return completed(stop.into(), fault),
        };
        completed(Diagnostic::new(code, fault.0.message.clone()), fault)
    }
}

/// Adds the help of `fault`, and the rule that it lies in.
fn completed(error: Diagnostic, fault: Fault) -> Diagnostic {
    let label = match fault.0.kind {
        FaultKind::Stuck => "in this game",
        FaultKind::NoMove => "this strategy",
        FaultKind::Expect => "this is false",
        _ => "in this rule",
    };
    let error = fault.0.site.into_iter().fold(error, |error, site| error.label(site, label));
    fault.full_help().into_iter().fold(error, Diagnostic::with_help)
}

/// Labels the operand at fault; or each of them, if their kinds do not go together; or else the `whole`.
#[cold]
pub(crate) fn place(fault: Fault, whole: Span, operands: &[(Span, &Value)]) -> Diagnostic {
    if fault.0.site.is_some() {
        return Diagnostic::from(fault).via(whole, "asked here");
    }
    let blamed = match fault.0.operand {
        Some(operand) => operands.get(operand..=operand).unwrap_or_default(),
        None if fault.0.kind == FaultKind::Type => operands,
        None => &[],
    };
    let label = |error: Diagnostic, (span, value): &(Span, &Value)| error.label(*span, this_is(value));
    blamed.iter().fold(fault.into(), label).or_at(whole)
}

/// The text of a label on a value.
pub(crate) fn this_is(value: &Value) -> String {
    match value {
        _ if value.is_opaque() => format!("this is {}", value.kind()),
        _ => format!("this is {}", value.brief()),
    }
}
