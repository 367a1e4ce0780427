//! Runs a script for a test.

use std::io;
use std::path::Path;

use crate::{Diagnostic, Host, Session, Shown};

struct Recorder<'a> {
    files: &'a [(&'a str, &'a str)],
    shown: Vec<String>,
}

impl Host for Recorder<'_> {
    fn show(&mut self, shown: &Shown) -> io::Result<()> {
        self.shown.push(shown.text(100));
        Ok(())
    }

    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let file = self.files.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, text)| text.as_bytes().into()).ok_or(io::ErrorKind::NotFound.into())
    }
}

/// What `script` shows, given `files` by name.
pub(crate) fn run(script: &str, files: &[(&str, &str)]) -> Result<String, Diagnostic> {
    let mut host = Recorder { files, shown: vec![] };
    Session::new().with_seed(1).run("trial.game", script, &mut host).map(|()| host.shown.join("\n"))
}

#[track_caller]
pub(crate) fn shown(script: &str) -> String {
    run(script, &[]).unwrap_or_else(|error| panic!("{error}\n{script}"))
}
