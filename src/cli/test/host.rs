//! The host of a script under test.

use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::budget::Budget;
use crate::cli::{files, output, temporary};
use crate::host::Host;
use crate::report::Shown;

/// Keeps what a script shows outside its tests, if a snapshot needs it.
pub(super) struct TestHost<'a> {
    pub lines: Option<Vec<String>>,
    out: Option<&'a Path>,
    /// Stands in for `out`, from the first `save` to the end of the script.
    scratch: Option<TempDir>,
    budget: Budget,
}

impl<'a> TestHost<'a> {
    pub fn new(keeps_lines: bool, out: Option<&'a Path>, budget: Budget) -> Self {
        Self { lines: keeps_lines.then(Vec::new), out, scratch: None, budget }
    }
}

impl Host for TestHost<'_> {
    fn show(&mut self, shown: &Shown) -> io::Result<()> {
        if let Some(lines) = &mut self.lines {
            lines.push(shown.json_within(&self.budget)?);
        }
        Ok(())
    }

    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        files::read(path)
    }

    fn write(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let folder = match (self.out, &mut self.scratch) {
            (Some(folder), _) => folder,
            (None, Some(scratch)) => scratch.path(),
            (None, scratch) => scratch.insert(temporary::track(private_folder)?).path(),
        };
        output::save(folder, path, bytes, &self.budget)
    }

    fn identify(&mut self, path: &Path) -> PathBuf {
        files::identify(path)
    }
}

/// The temporary folder is shared by all users, so this one is closed to the others.
fn private_folder() -> io::Result<TempDir> {
    let builder = &mut tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.tempdir()
}
