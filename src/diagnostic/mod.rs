//! The one type in which every error reaches the user.

mod code;

use std::fmt;
use std::sync::Arc;

pub(crate) use code::Code;

use crate::budget::Stop;
use crate::source::{Source, Sources};
use crate::span::Span;
use crate::words;

/// An error in a script: what went wrong, where, and how to fix it.
#[derive(Clone)]
pub struct Diagnostic(pub(crate) Box<Details>);

pub(crate) type Result<T, E = Diagnostic> = std::result::Result<T, E>;

#[derive(Clone)]
pub(crate) struct Details {
    pub code: Code,
    /// Lower case, with names in backticks.
    pub message: String,
    /// The first is the place of the error; the others are its causes. They may lie in different sources.
    pub labels: Vec<Label>,
    /// The calls and `use`s that lead to the error, innermost first.
    pub trail: Vec<Label>,
    /// Shows the fix.
    pub help: Option<String>,
    /// The edits that the help offers, for an editor to make. Each mends the error by itself.
    pub fixes: Vec<Edit>,
    /// The sources that the labels point into, attached as the diagnostic leaves its session.
    pub sources: Vec<Arc<Source>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub span: Span,
    pub text: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Edit {
    pub span: Span,
    pub replacement: String,
}

impl Diagnostic {
    /// Of the errors of a script that does not parse, the one that a run reports.
    pub(crate) fn first(mut errors: Vec<Self>) -> Self {
        errors.swap_remove(0)
    }

    /// The error's code, such as `eval::type`. Codes stay the same in later releases.
    pub fn code(&self) -> &str {
        self.0.code.name()
    }

    /// What went wrong, in one line. The wording may change.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How to fix it. The wording may change.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    pub(crate) fn new(code: Code, message: impl Into<String>) -> Self {
        let (message, labels, trail) = (message.into(), vec![], vec![]);
        Self(Box::new(Details { code, message, labels, trail, help: None, fixes: vec![], sources: vec![] }))
    }

    pub(crate) fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.0.labels.push(Label { span, text: text.into() });
        self
    }

    /// Gives a place to an error that has none yet.
    pub(crate) fn or_at(self, span: Span) -> Self {
        if self.0.labels.is_empty() { self.label(span, "here") } else { self }
    }

    /// Records one step of the way to the error.
    pub(crate) fn via(mut self, span: Span, text: impl Into<String>) -> Self {
        self.0.trail.push(Label { span, text: text.into() });
        self
    }

    /// The fixes of an earlier help go with that.
    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        (self.0.help, self.0.fixes) = (Some(help.into()), vec![]);
        self
    }

    /// Records that the help offers `replacement`, if there is one, for the text at `span`.
    pub(crate) fn with_fix(mut self, span: Span, replacement: Option<impl Into<String>>) -> Self {
        self.0.fixes.extend(replacement.map(|replacement| Edit { span, replacement: replacement.into() }));
        self
    }

    /// Puts a guess in the place of the help of an error about kinds.
    pub(crate) fn or_hint(self, guess: impl FnOnce() -> Option<String>) -> Self {
        match self.is(Code::Type).then(guess).flatten() {
            Some(help) => self.with_help(help),
            None => self,
        }
    }

    pub(crate) fn is(&self, code: Code) -> bool {
        self.0.code == code
    }

    /// Whether the whole run is over, so that neither `expect error` nor the next test may go on.
    pub(crate) fn ends_the_run(&self) -> bool {
        matches!(self.0.code, Code::Interrupted | Code::IoOutput | Code::LimitTime)
    }

    pub(crate) fn with_sources(mut self, sources: &Sources) -> Self {
        let Details { labels, trail, sources: attached, .. } = &mut *self.0;
        for label in labels.iter().chain(trail.iter()) {
            if attached.iter().all(|source| source.id != label.span.source) {
                attached.push(sources.get(label.span.source).clone());
            }
        }
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

/// Short, because `main` prints it: the sources that a diagnostic holds may be megabytes.
impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Diagnostic");
        fields.field("code", &self.code()).field("message", &self.message()).finish_non_exhaustive()
    }
}

impl std::error::Error for Diagnostic {}

impl From<Stop> for Diagnostic {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Interrupted => Self::new(Code::Interrupted, "interrupted"),
            Stop::Time(timeout) => {
                Self::new(Code::LimitTime, format!("this takes longer than the limit of {timeout:?}"))
                    .with_help("allow more time with `--timeout`, or ask about something smaller")
            }
            Stop::Memory(bytes) => {
                let limit = words::bytes(bytes);
                Self::new(Code::LimitMemory, format!("this needs more memory than the limit of {limit}"))
                    .with_help("allow more with `--max-memory`, or ask about something smaller")
            }
        }
    }
}
