//! Runs the `croupier` binary, and finds the project's files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use libtest_mimic::Trial;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The command in `folder`, with its output captured, whatever the caller's colour settings.
pub fn croupier(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_croupier"));
    for variable in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
        command.env_remove(variable);
    }
    command.current_dir(folder).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// What a run left behind.
#[derive(Debug)]
pub struct Run {
    /// None if a signal ended it.
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        Self { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

/// The `.game` files directly in `folder`, and its subfolders, each in order of name.
pub fn scripts_and_folders(folder: &Path) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.is_dir() || path.extension().is_some_and(|extension| extension == "game"));
    paths.sort();
    paths.into_iter().partition(|path| !path.is_dir())
}

/// Every file in `folder` and its subfolders.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

/// Whether `BLESS=1` asks for expected output to be written instead of compared.
pub fn blessing() -> bool {
    std::env::var_os("BLESS").is_some()
}

/// A case that fails by panicking.
pub fn trial(name: String, case: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        case();
        Ok(())
    })
}
