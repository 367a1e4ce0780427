//! Gives the faults of values their place in the script.

use crate::budget::Stop;
use crate::diagnostic::{Code, Diagnostic};
use crate::number::NumberError;
use crate::span::Span;
use crate::value::{Fault, FaultKind, Value};

/// What a built-in fails with: a fault that the caller places, or an error that already has its place.
pub(super) enum Failure {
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
            FaultKind::Skipped => Code::Skipped,
            FaultKind::UnknownQuery => Code::UnknownQuery,
            FaultKind::Arguments => Code::Arguments,
            FaultKind::NoEquilibrium => Code::SolveNoEquilibrium,
            FaultKind::Stuck => Code::RulesStuck,
            FaultKind::NoMove => Code::RulesNoMove,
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
        _ => "in this rule",
    };
    let error = fault.0.site.into_iter().fold(error, |error, site| error.label(site, label));
    fault.0.help.into_iter().fold(error, Diagnostic::with_help)
}

/// Labels the operand at fault; or each of them, if their kinds do not go together; or else the `whole`.
#[cold]
pub(super) fn place(fault: Fault, whole: Span, operands: &[(Span, &Value)]) -> Diagnostic {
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
pub(super) fn this_is(value: &Value) -> String {
    match value {
        _ if value.is_opaque() => format!("this is {}", value.kind()),
        _ => format!("this is {}", value.brief()),
    }
}
