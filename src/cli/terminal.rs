//! Standard output and standard error.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::path::Path;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use anstream::{AutoStream, ColorChoice};
use anstyle::AnsiColor;
use terminal_size::{Width, terminal_size_of};

use super::{Status, progress, replace};
use crate::diagnostic::{Code, Diagnostic};
use crate::report::{self, escape_controls};
use crate::words;

/// The width of results and of diagnostics that go to no terminal.
pub(super) const PLAIN_WIDTH: usize = 100;

/// One buffer for the process, so that the watchdog and the panic hook can flush it too.
static OUTPUT: LazyLock<Mutex<Output>> = LazyLock::new(|| {
    let buffer = BufWriter::with_capacity(1 << 16, io::stdout());
    Mutex::new(Output { buffer, failure: None, reported: false })
});

struct Output {
    buffer: BufWriter<Stdout>,
    /// Why writing failed. Nothing is written after that.
    failure: Option<(io::ErrorKind, String)>,
    /// Whether the user has been told of `failure`.
    reported: bool,
}

impl Output {
    fn lock() -> MutexGuard<'static, Output> {
        OUTPUT.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn attempt(&mut self, write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) -> io::Result<()> {
        if let Some((kind, cause)) = &self.failure {
            return Err(io::Error::new(*kind, cause.clone()));
        }
        write(&mut self.buffer).inspect_err(|error| self.failure = Some((error.kind(), words::cause(error))))
    }

    /// Whether the reader has left, as `head` does once it has seen enough.
    fn is_closed(&self) -> bool {
        matches!(self.failure, Some((io::ErrorKind::BrokenPipe, _)))
    }
}

/// Results go to standard output, and diagnostics to standard error.
#[derive(Clone, Copy)]
pub(super) struct Terminal {
    json: bool,
}

impl Terminal {
    pub fn new(json: bool) -> Self {
        Self { json }
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    /// Writes `text` as it is. Only a terminal is sure to see it before the next `flush`.
    pub fn print(&mut self, text: &str) -> io::Result<()> {
        progress::clear();
        Output::lock().attempt(|buffer| {
            buffer.write_all(text.as_bytes())?;
            if output_is_terminal() { buffer.flush() } else { Ok(()) }
        })
    }

    /// Also erases the progress bar, so that a diagnostic or a prompt can follow.
    pub fn flush(&mut self) -> io::Result<()> {
        progress::clear();
        Output::lock().attempt(Write::flush)
    }

    /// Tells the user of an error, after everything that was shown before it.
    pub fn report(&mut self, diagnostic: &Diagnostic) {
        if diagnostic.is(Code::IoOutput) {
            let mut output = Output::lock();
            if output.failure.is_some()
                && (output.is_closed() || std::mem::replace(&mut output.reported, true))
            {
                return;
            }
        }
        // `Output` remembers a failure here, and it comes up again at the last flush.
        if self.json {
            let _ = self.print(&(diagnostic.json() + "\n"));
        }
        let _ = self.flush();
        write_diagnostic(diagnostic);
    }

    /// Reports the error that ends a command, and gives the exit status. A closed pipe is no failure.
    pub fn fail(&mut self, diagnostic: &Diagnostic) -> Status {
        self.report(diagnostic);
        if diagnostic.is(Code::IoOutput) && Output::lock().is_closed() {
            return Status::Success;
        }
        status_of(diagnostic)
    }

    /// Reports an error that lies in no script, and so has no code.
    pub fn complain(&mut self, message: &str, help: &str) {
        let _ = self.flush();
        let (red, cyan) = (AnsiColor::Red.on_default().bold(), AnsiColor::Cyan.on_default());
        let (message, help) = (escape_controls(message), escape_controls(help));
        let _ = writeln!(anstream::stderr(), "{red}error:{red:#} {message}\n  {cyan}help:{cyan:#} {help}");
    }

    /// Reports that the file which `flag` names was not written.
    pub fn fail_to_write(&mut self, path: &Path, flag: &str, error: &io::Error) -> Status {
        let message = format!("cannot write `{}`: {}", path.display(), words::cause(error));
        self.complain(&message, &format!("{}, or give `{flag}` another file", replace::advice(error)));
        Status::Usage
    }

    /// Prints the whole result of a command.
    pub fn print_all(&mut self, text: &str) -> Status {
        let printed = self.print(text);
        self.status_after(printed)
    }

    /// The exit status that follows from a write to standard output, whose failure is reported.
    pub fn status_after(&mut self, written: io::Result<()>) -> Status {
        match written {
            Ok(()) => Status::Success,
            Err(error) => self.fail(&unwritable(&error)),
        }
    }
}

/// Counts a write to a closed pipe as a success while a `save` lies ahead, so that the run goes on to it.
pub(super) fn ignore_closed_pipe(written: io::Result<()>, saves_ahead: impl Fn() -> bool) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe && saves_ahead() => Ok(()),
        _ => written,
    }
}

pub(super) fn unwritable(error: &io::Error) -> Diagnostic {
    Diagnostic::new(Code::IoOutput, format!("cannot write the output: {}", words::cause(error)))
        .with_help("send the output somewhere that has room for it")
}

pub(super) fn status_of(diagnostic: &Diagnostic) -> Status {
    if diagnostic.is(Code::Interrupted) { Status::Interrupted } else { Status::Failure }
}

/// Writes to standard error without touching standard output. If that fails there is nobody left to tell.
pub(super) fn write_diagnostic(diagnostic: &Diagnostic) {
    progress::clear();
    let colour = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
    let text = report::diagnostic::render(diagnostic, colour, error_width());
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// For the panic hook, which may run while this very thread holds the buffer.
pub(super) fn flush_unless_busy() {
    if let Ok(mut output) = OUTPUT.try_lock() {
        let _ = output.attempt(Write::flush);
    }
}

pub(super) fn output_is_terminal() -> bool {
    static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());
    *IS_TERMINAL
}

pub(super) fn output_width() -> usize {
    if output_is_terminal() { width(terminal_size_of(io::stdout())) } else { PLAIN_WIDTH }
}

pub(super) fn error_width() -> usize {
    width(terminal_size_of(io::stderr()))
}

fn width<Height>(size: Option<(Width, Height)>) -> usize {
    size.map_or(PLAIN_WIDTH, |(Width(columns), _)| columns.into())
}
