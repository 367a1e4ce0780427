//! Why a function on values has no answer.

use crate::budget::Stop;
use crate::number::NumberError;
use crate::span::Span;

/// An error that names the operand at fault. The evaluator adds where that was written.
#[derive(Clone, Debug)]
pub(crate) struct Fault(pub Box<FaultDetails>);

#[derive(Clone, Debug)]
pub(crate) struct FaultDetails {
    pub kind: FaultKind,
    pub message: String,
    pub help: Option<String>,
    /// What to do if the help does not do, and the work stays too large. Empty where none may be added.
    pub workaround: Option<&'static str>,
    /// Counted from 0, a query's receiver included.
    pub operand: Option<usize>,
    /// The place of the rule that failed, if it was one of a `game`.
    pub site: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FaultKind {
    Type,
    Value,
    UnknownQuery,
    Arguments,
    DivisionByZero,
    Approximate,
    Size,
    Nesting,
    /// No answer within the promised bound was found.
    Precision,
    NoEquilibrium,
    /// A player has no legal move.
    Stuck,
    /// A strategy does not say what to play.
    NoMove,
    /// An `expect` in a rule does not hold.
    Expect,
    Stopped(Stop),
}

impl Fault {
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        Self(Box::new(FaultDetails {
            kind,
            message: message.into(),
            help: None,
            workaround: None,
            operand: None,
            site: None,
        }))
    }

    pub fn wrong_type(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::new(FaultKind::Type, message).with_help(help)
    }

    pub fn bad_value(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::new(FaultKind::Value, message).with_help(help)
    }

    /// `what` goes on "more than 20 million": `items in a list`.
    pub fn too_many(what: &str, help: &str) -> Self {
        Self::new(FaultKind::Size, format!("this would make more than 20 million {what}")).with_help(help)
    }

    pub fn too_deep() -> Self {
        Self::new(FaultKind::Nesting, "values cannot lie more than 100 levels deep in other values")
            .with_help("join lists with `+` to keep them flat")
    }

    /// `None` in place of any fault but being stopped, or that of a rule.
    pub fn if_known<T>(answer: Result<T, Self>) -> Result<Option<T>, Self> {
        match answer {
            Err(fault) if !matches!(fault.0.kind, FaultKind::Stopped(_)) && fault.0.site.is_none() => {
                Ok(None)
            }
            answer => answer.map(Some),
        }
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub fn with_workaround(mut self, workaround: &'static str) -> Self {
        self.0.workaround = Some(workaround);
        self
    }

    /// For a help that is the only fix, so that no workaround is added to it.
    pub fn without_workaround(self) -> Self {
        self.with_workaround("")
    }

    /// The help, with the workaround at the end of its first line.
    pub fn full_help(&self) -> Option<String> {
        let Some(workaround) = self.0.workaround.filter(|it| !it.is_empty()) else {
            return self.0.help.clone();
        };
        let flag = match self.0.kind {
            FaultKind::Stopped(Stop::Memory(_)) => ", or allow more with `--max-memory`",
            FaultKind::Stopped(Stop::Time(_)) => ", or allow more time with `--timeout`",
            _ => "",
        };
        let Some(help) = &self.0.help else { return Some(format!("{workaround}{flag}")) };
        let (first, rest) = help.split_at(help.find('\n').unwrap_or(help.len()));
        Some(format!("{first}. Otherwise {workaround}{flag}{rest}"))
    }

    /// Whether other values of the same kinds would fail alike.
    pub fn is_of_kinds(&self) -> bool {
        use FaultKind::{Approximate, Arguments, Type, UnknownQuery};
        matches!(self.0.kind, Type | Approximate | UnknownQuery | Arguments)
    }

    /// Places it at a rule, unless a rule that lies deeper has failed.
    pub fn at(mut self, site: Span) -> Self {
        self.0.site.get_or_insert(site);
        self
    }

    pub fn of_operand(mut self, operand: usize) -> Self {
        self.0.operand = Some(operand);
        self
    }
}

impl From<Stop> for Fault {
    fn from(stop: Stop) -> Self {
        Self::new(FaultKind::Stopped(stop), "")
    }
}

impl From<NumberError> for Fault {
    #[cold]
    fn from(error: NumberError) -> Self {
        let by_zero = || {
            Self::new(FaultKind::DivisionByZero, "cannot divide by zero")
                .with_help("handle that case first, as in `if n == 0 then 0 else total / n`")
        };
        match error {
            NumberError::TooManyDigits => {
                Self::new(FaultKind::Size, "this number would have more than a million digits")
                    .with_help("use smaller numbers, or `round` the fractions on the way")
            }
            NumberError::TooManyPlaces => {
                Self::new(FaultKind::Size, "a number cannot have more than a million digits")
                    .with_help("round to fewer digits")
            }
            NumberError::DivisionByZero => by_zero().of_operand(1),
            NumberError::ReciprocalOfZero => by_zero().of_operand(0),
            NumberError::NegativeBase => Self::bad_value(
                "a negative number has no fractional power",
                "raise a negative number to whole powers only, or take its `abs` first",
            ),
            NumberError::RoundingInfinity => Self::bad_value(
                "`infinity` cannot be rounded",
                "handle that case first, as in `if x < infinity then round(x) else x`",
            ),
            NumberError::Indeterminate => Self::bad_value(
                "this arithmetic with `infinity` has no answer",
                "handle that case first, as in `if x < infinity then x - y else 0`",
            ),
            NumberError::Overflow => Self::bad_value(
                "this is too large for an approximate number",
                "approximate numbers end near 1e308; `round(x, digits)` makes one exact, and those go on",
            ),
        }
    }
}
