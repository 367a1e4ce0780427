//! The playground's module: a session behind `wasm-bindgen`, for a web worker. The page itself is in `page/`.
//!
//! Whatever has a structure is returned as JSON. `page/protocol.ts` has its types.

mod editor;
mod game;
mod worker;

use std::alloc::System;
use std::sync::Arc;
use std::time::Duration;

use cap::Cap;
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use self::worker::{Progress, Tests, Worker};
use crate::budget::Stop;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::Script;
use crate::examples::EXAMPLES;
use crate::host::Muted;
use crate::play::{self, OpenMatch};
use crate::report::html::Report;
use crate::session::Session;
use crate::syntax::Dialect;

/// Only a gauge, as in the binary.
#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// What diagnostics call the text in the editor.
const SCRIPT: &str = "script.game";

#[wasm_bindgen]
pub struct Playground {
    /// The session before any script.
    blank: Session,
    session: Session,
    memory: usize,
    worker: Worker,
    /// The latest that was run, and its error.
    script: Option<Script>,
    error: Option<Diagnostic>,
    open_match: Option<OpenMatch>,
    /// Whether the latest `advance` has stopped short of a prompt.
    plays_on: bool,
}

/// Each method that may take long has a time limit in `seconds`. Those that give an `Option` give the HTML of their
/// error.
#[wasm_bindgen]
impl Playground {
    /// `memory` is the cap, in bytes.
    #[wasm_bindgen(constructor)]
    pub fn new(memory: usize) -> Self {
        worker::report_panics();
        let mut blank = Session::new().with_memory_limit(memory, || ALLOCATOR.allocated());
        blank.show_pictures();
        blank.budget_mut().watcher = Some(Arc::new(Progress::default()));
        Self {
            session: blank.clone(),
            blank,
            memory,
            worker: Worker::default(),
            script: None,
            error: None,
            open_match: None,
            plays_on: false,
        }
    }

    /// Lets scripts `use` and `read` a file, or with no `bytes` takes it away.
    pub fn set_file(&mut self, name: &str, bytes: Option<Vec<u8>>) {
        self.worker.set_file(name, bytes);
    }

    /// Runs a script with its tests, in a fresh session.
    pub fn run(&mut self, text: &str, seed: u32, seconds: Option<f64>) -> Option<String> {
        let outcome = self.start_afresh(text, seed, seconds).and_then(|script| {
            let script = self.script.insert(script);
            self.session.test(script, &mut self.worker, &mut Tests(self.session.budget().clone()))
        });
        self.error = outcome.err().map(for_browsers);
        self.error.as_ref().map(Diagnostic::html)
    }

    /// Runs only the definitions of a script, to make up for a worker that was stopped.
    pub fn restore(&mut self, text: &str, seed: u32, seconds: Option<f64>) -> Option<String> {
        failure(self.start_afresh(text, seed, seconds).and_then(|mut script| {
            play::keep_definitions(&mut script, None);
            self.session.execute(&script, &mut Muted(&mut self.worker))
        }))
    }

    /// Runs an entry as the REPL does. It is no part of the report.
    pub fn ask(&mut self, entry: &str, seconds: Option<f64>) -> Option<String> {
        self.start_clock(seconds);
        let report = std::mem::take(&mut self.worker.report);
        let parsed = self.session.parse("question", None, entry.into(), Dialect::Interactive);
        let parsed = parsed.map_err(Diagnostic::first);
        let outcome = parsed.and_then(|script| self.session.execute(&script, &mut self.worker));
        self.worker.report = report;
        failure(outcome)
    }

    /// The latest run as a page of its own.
    pub fn report(&self) -> String {
        self.worker
            .report
            .page(&Vec::from_iter(self.script.as_ref().map(Script::outline)), self.error.as_ref())
    }

    /// The error to show where the browser has had less memory than the cap.
    pub fn out_of_memory(&self) -> String {
        let mut error = for_browsers(Stop::Memory(self.memory).into());
        error.0.message = "this needs more memory than the browser has".into();
        error.html()
    }

    /// The bundled scripts.
    pub fn examples() -> String {
        let each =
            EXAMPLES.iter().map(|it| json!({ "name": it.name, "summary": it.summary(), "text": it.text }));
        json!(Vec::from_iter(each)).to_string()
    }
}

impl Playground {
    fn start_afresh(&mut self, text: &str, seed: u32, seconds: Option<f64>) -> Result<Script> {
        (self.script, self.error, self.open_match, self.worker.report) =
            (None, None, None, Report::default());
        self.session = self.blank.clone().with_seed(seed.into());
        self.start_clock(seconds);
        parse(&mut self.session, text)
    }

    fn start_clock(&mut self, seconds: Option<f64>) {
        self.session.budget_mut().start_clock(seconds.and_then(|it| Duration::try_from_secs_f64(it).ok()));
        self.worker.budget = self.session.budget().clone();
    }
}

fn parse(session: &mut Session, text: &str) -> Result<Script> {
    let parsed = session.parse(SCRIPT, Some(SCRIPT.as_ref()), text.into(), Dialect::File);
    parsed.map_err(Diagnostic::first)
}

fn failure(outcome: Result<()>) -> Option<String> {
    outcome.err().map(|error| for_browsers(error).html())
}

/// A page has no flags.
fn for_browsers(mut error: Diagnostic) -> Diagnostic {
    if let Some(help) = &mut error.0.help {
        *help = help.replace("allow more time with `--timeout`", "lift the time limit");
        if help.contains("`--") {
            *help += "\nflags are for the `croupier` command, and this page has none";
        }
    }
    error
}
