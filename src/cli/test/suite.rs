//! Tests one script, printing a line for each case as it ends.

use std::path::Path;
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};

use super::host::TestHost;
use super::snapshot;
use crate::cli::arguments::Tests;
use crate::cli::files::Input;
use crate::cli::terminal::{PLAIN_WIDTH, status_of};
use crate::cli::{Options, Status, Terminal, watch};
use crate::diagnostic::Diagnostic;
use crate::eval::TestListener;
use crate::report::{self, Shown, escape_controls};
use crate::session::Session;

/// The results of one script.
pub(super) struct Suite {
    pub path: String,
    pub cases: Vec<Case>,
    pub status: Status,
    /// Whether Ctrl-C or the timeout stopped it, in which case no other script may run.
    pub stopped: bool,
}

/// One thing that is counted: a test, a snapshot, or a file.
pub(super) struct Case {
    pub name: String,
    pub took: Duration,
    pub failure: Option<CaseFailure>,
}

pub(super) struct CaseFailure {
    /// The code of the error, or `snapshot`.
    pub kind: String,
    pub message: String,
    pub details: String,
}

impl Suite {
    pub fn failures(&self) -> usize {
        self.cases.iter().filter(|case| case.failure.is_some()).count()
    }
}

pub(super) fn run(path: &Path, mut session: Session, options: &Options, arguments: &Tests) -> Suite {
    let started = Instant::now();
    let suite =
        Suite { path: path.display().to_string(), cases: vec![], status: Status::Success, stopped: false };
    let filter = arguments.filter.as_deref().unwrap_or_default();
    let mut runner = SuiteRunner {
        suite,
        terminal: options.terminal(),
        colour: options.colour(),
        filter,
        has_tests: false,
    };

    let snapshot_path = path.with_extension("snap");
    watch::note_read(&snapshot_path);
    let had_snapshot = snapshot_path.exists();
    let may_bless = arguments.bless && path.is_file() && snapshot_path != path;
    let mut host = TestHost::new(had_snapshot || may_bless, options.out(), session.budget_mut().clone());
    // A short script never looks at its budget, but there may be any number of them.
    let in_time = session.budget_mut().check();
    let outcome = match Input::read(path).map(|input| input.parse(&mut session)) {
        _ if let Err(stop) = in_time => Err(stop.into()),
        Ok(Ok(script)) => session.test(&script, &mut host, &mut runner),
        Ok(Err(errors)) => Err(Diagnostic::first(errors)),
        Err(unreadable) => {
            runner.suite.status = Status::Usage;
            Err(unreadable)
        }
    };

    let lines = host.lines.unwrap_or_default();
    let took = started.elapsed().saturating_sub(runner.suite.cases.iter().map(|case| case.took).sum());
    if let Err(error) = outcome {
        runner.suite.stopped = error.ends_the_run();
        runner.fail(&file_name(path), Subject::File, &error, &[], took);
    } else if had_snapshot || !lines.is_empty() {
        runner.snapshot(&snapshot_path, &lines, may_bless, took);
    } else if !runner.has_tests && file_name(path).contains(filter) {
        runner.record(&file_name(path), Subject::File, took, None);
    }
    // A failure to print is reported with the last line; the verdict does not depend on anyone reading it.
    let _ = runner.terminal.flush();
    runner.suite
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()
}

#[derive(Clone, Copy)]
enum Subject {
    Test,
    Snapshot { written: bool },
    File,
}

struct SuiteRunner<'a> {
    suite: Suite,
    terminal: Terminal,
    colour: bool,
    filter: &'a str,
    /// Whether the script has tests, even if the filter leaves none of them.
    has_tests: bool,
}

impl SuiteRunner<'_> {
    fn record(&mut self, name: &str, subject: Subject, took: Duration, failure: Option<CaseFailure>) {
        let path = &self.suite.path;
        let title = match subject {
            Subject::Test => format!("{path}: {name}"),
            Subject::Snapshot { written: false } => format!("{path}: snapshot"),
            Subject::Snapshot { written: true } => format!("{path}: snapshot written to {name}"),
            Subject::File => path.clone(),
        };
        let title = escape_controls(&title).replace('\n', "\\n");
        let (verdict, colour) =
            if failure.is_some() { ("FAIL", AnsiColor::Red) } else { ("ok", AnsiColor::Green) };
        let style = if self.colour { colour.on_default().bold() } else { Style::new() };
        let _ = self.terminal.print(&format!("{style}{verdict:4}{style:#} {title}\n"));
        if failure.is_some() {
            self.suite.status = self.suite.status.max(Status::Failure);
        }
        self.suite.cases.push(Case { name: name.into(), took, failure });
    }

    /// Prints what the case showed on its way to `error`, since that is often what explains it.
    fn fail(&mut self, name: &str, subject: Subject, error: &Diagnostic, shown: &[Shown], took: Duration) {
        let shown: String = shown.iter().map(|shown| shown.text(PLAIN_WIDTH) + "\n").collect();
        let details = shown.clone() + &report::diagnostic::render(error, false, PLAIN_WIDTH);
        let failure = CaseFailure { kind: error.code().into(), message: error.message().into(), details };
        self.record(name, subject, took, Some(failure));
        let _ = self.terminal.print(&shown);
        self.terminal.report(error);
        self.suite.status = self.suite.status.max(status_of(error));
    }

    fn snapshot(&mut self, path: &Path, lines: &[String], bless: bool, took: Duration) {
        let name = file_name(path);
        if !name.contains(self.filter) {
            return;
        }
        let outcome =
            if bless { snapshot::bless(path, lines) } else { snapshot::compare(path, lines).map(|()| false) };
        match outcome {
            Ok(written) => self.record(&name, Subject::Snapshot { written }, took, None),
            Err(snapshot::SnapshotError { message, sides, help }) => {
                let details = message.clone() + &sides;
                let failure = CaseFailure { kind: "snapshot".into(), message, details: details.clone() };
                self.record(&name, Subject::Snapshot { written: false }, took, Some(failure));
                self.terminal.complain(&details, help);
            }
        }
    }
}

impl TestListener for SuiteRunner<'_> {
    fn wants(&mut self, name: &str) -> bool {
        self.has_tests = true;
        name.contains(self.filter)
    }

    fn finished(&mut self, name: &str, outcome: Result<(), Diagnostic>, shown: Vec<Shown>, took: Duration) {
        match outcome {
            Ok(()) => self.record(name, Subject::Test, took, None),
            Err(error) => self.fail(name, Subject::Test, &error, &shown, took),
        }
    }
}
