//! A session under small limits, with its files in memory, that checks the form of all that comes out of it.

use std::alloc::System;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cap::Cap;
use croupier::{Diagnostic, Host, Session, Shown};
use serde::de::IgnoredAny;

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

const MEMORY: usize = 128 << 20;

/// The fuzzer must try many inputs. A test must not depend on the speed of the machine.
const TIME: Duration = if cfg!(fuzzing) { Duration::from_secs(1) } else { Duration::from_secs(600) };

pub struct Sandbox {
    session: Session,
    host: Recorder,
}

#[derive(Default)]
struct Recorder {
    files: HashMap<PathBuf, Vec<u8>>,
    lines: Vec<String>,
}

impl Sandbox {
    pub fn with_files(files: &[(&str, &[u8])]) -> Self {
        let session = Session::new()
            .with_seed(1)
            .with_timeout(TIME)
            .with_memory_limit(ALLOCATOR.allocated() + MEMORY, || ALLOCATOR.allocated());
        let files = files.iter().map(|(path, bytes)| (path.into(), bytes.to_vec())).collect();
        Self { session, host: Recorder { files, lines: vec![] } }
    }

    /// What the script shows, as lines of JSON.
    pub fn run(&mut self, script: impl AsRef<[u8]>) -> Result<Vec<String>, Diagnostic> {
        let outcome = self.session.run("input.game", script, &mut self.host);
        let lines = std::mem::take(&mut self.host.lines);
        outcome.inspect_err(check_diagnostic).map(|()| lines)
    }

    pub fn file(&self, path: &str) -> &[u8] {
        &self.host.files[Path::new(path)]
    }
}

/// Whether the error tells of the sandbox, and not of the script.
pub fn is_out_of_budget(error: &Diagnostic) -> bool {
    matches!(error.code(), "limit::time" | "limit::memory") || cfg!(fuzzing) && error.code() == "limit::size"
}

impl Host for Recorder {
    fn show(&mut self, shown: &Shown) -> io::Result<()> {
        check_text(&shown.text(20 + self.lines.len() % 3 * 50));
        let line = shown.json();
        check_json(&line);
        assert!(!line.contains('\n'), "JSON on several lines: {line}");
        self.lines.push(line);
        Ok(())
    }

    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.get(path).cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    fn write(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        assert!(path.is_relative() && path.iter().all(|part| part != ".."), "{path:?} is outside");
        let text = || str::from_utf8(bytes).expect("a saved text is UTF-8");
        match path.to_string_lossy().to_ascii_lowercase().rsplit('.').next() {
            Some("json") => check_json(text()),
            Some("svg") => drop(roxmltree::Document::parse(text()).expect("a picture is well-formed XML")),
            Some("csv") => assert!(text().starts_with('\u{feff}')),
            _ => assert!(bytes.starts_with(b"PK")),
        }
        self.files.insert(path.into(), bytes.into());
        Ok(())
    }
}

fn check_diagnostic(error: &Diagnostic) {
    let text = error.text(80);
    check_text(&text);
    check_json(&error.json());
    assert!(error.code().contains("::") && !error.message().is_empty(), "no code or no cause:\n{text}");
    assert!(error.location().is_some() || is_out_of_budget(error), "no place:\n{text}");
    assert!(text.len() < 40_000, "not short:\n{text}");
}

fn check_text(text: &str) {
    let steers = |character: char| character.is_control() && !matches!(character, '\n' | '\t');
    assert!(!text.contains(steers), "this would steer a terminal: {text:?}");
}

fn check_json(text: &str) {
    serde_json::from_str::<IgnoredAny>(text).unwrap_or_else(|error| panic!("{error} in {text}"));
}
