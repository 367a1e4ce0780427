//! What the session tells the worker while it runs, and the files that it may read.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use foldhash::HashMap;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::budget::{Budget, Watcher};
use crate::diagnostic::Result;
use crate::eval::TestListener;
use crate::examples::EXAMPLES;
use crate::host::Host;
use crate::platform::Instant;
use crate::report::Shown;
use crate::report::html::Report;

/// The least time between two messages about progress.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

// The worker puts these into a global object of that name.
#[wasm_bindgen(js_namespace = croupier)]
extern "C" {
    /// `json` is the line of `croupier run --json`, which has none for a saved picture.
    fn shown(html: &str, json: Option<String>);
    /// `html` is what the test has shown, and its error.
    fn tested(name: &str, passed: bool, html: &str);
    fn saved(name: &str, bytes: Vec<u8>);
    fn progressed(task: &str, done: f64, total: Option<f64>);
    /// A trap follows. One without this call is a lack of memory or of stack.
    fn panicked(message: &str);
}

pub(super) fn report_panics() {
    std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
}

#[derive(Default)]
pub(super) struct Worker {
    files: HashMap<PathBuf, Vec<u8>>,
    pub report: Report,
    pub budget: Budget,
}

impl Worker {
    pub fn set_file(&mut self, name: &str, bytes: Option<Vec<u8>>) {
        match bytes {
            Some(bytes) => self.files.insert(name.into(), bytes),
            None => self.files.remove(Path::new(name)),
        };
    }
}

impl Host for Worker {
    fn show(&mut self, what: &Shown) -> io::Result<()> {
        let json = what.picture.is_none().then(|| what.json_within(&self.budget)).transpose()?;
        shown(self.report.add(what, &self.budget)?, json);
        Ok(())
    }

    /// A dropped file comes without its folder, so only the name counts. The bundled scripts are there too.
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let name = self.identify(path);
        let bundled = || EXAMPLES.iter().find(|it| name == Path::new(it.name).with_extension("game"));
        self.files
            .get(&name)
            .cloned()
            .or_else(|| Some(bundled()?.text.into()))
            .ok_or(io::ErrorKind::NotFound.into())
    }

    fn write(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        saved(&path.to_string_lossy(), bytes.into());
        Ok(())
    }

    fn identify(&mut self, path: &Path) -> PathBuf {
        path.file_name().unwrap_or_default().into()
    }
}

/// The budget is for drawing what the tests show.
pub(super) struct Tests(pub Budget);

impl TestListener for Tests {
    fn wants(&mut self, _: &str) -> bool {
        true
    }

    fn finished(&mut self, name: &str, outcome: Result<()>, shown: Vec<Shown>, _: Duration) {
        let html =
            |it: &Shown| it.html(&self.0).unwrap_or_else(|stop| super::for_browsers(stop.into()).html());
        let (passed, shown) = (outcome.is_ok(), shown.iter().map(html));
        tested(name, passed, &String::from_iter(shown.chain(super::failure(outcome))));
    }
}

/// When the page was last told.
#[derive(Default)]
pub(super) struct Progress(Mutex<Option<Instant>>);

impl Watcher for Progress {
    fn progress(&self, task: &'static str, done: u64, total: Option<u64>) {
        let told = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if told.is_none_or(|told| told.elapsed() > PROGRESS_INTERVAL) {
            *told = Some(Instant::now());
            progressed(task, done as f64, total.map(|total| total as f64));
        }
    }

    /// The page has a clock of its own.
    fn pulse(&self) {}
}
