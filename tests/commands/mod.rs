//! Every command, flag and exit status.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use libtest_mimic::Trial;

use crate::program::{Run, croupier};

/// Defines a `trials` that runs these functions. The compiler warns of one that is left out.
macro_rules! cases {
    ($($(#[$attribute:meta])* $name:ident),* $(,)?) => {
        pub fn trials() -> Vec<libtest_mimic::Trial> {
            vec![$($(#[$attribute])* super::trial(module_path!(), stringify!($name), $name)),*]
        }
    };
}

mod costs;
mod fmt;
mod html;
mod json;
mod limits;
mod lsp;
#[cfg(target_os = "linux")]
mod memory;
mod others;
mod pictures;
mod pipes;
mod play;
#[cfg(unix)]
mod progress;
mod run;
mod save;
mod snapshots;
mod stopping;
mod test;
#[cfg(unix)]
mod unwritable;
mod watch;

pub fn trials() -> Vec<Trial> {
    let groups = [
        run::trials(),
        save::trials(),
        json::trials(),
        test::trials(),
        snapshots::trials(),
        stopping::trials(),
        pipes::trials(),
        #[cfg(target_os = "linux")]
        memory::trials(),
        #[cfg(unix)]
        progress::trials(),
        #[cfg(unix)]
        unwritable::trials(),
        limits::trials(),
        costs::trials(),
        others::trials(),
        pictures::trials(),
        html::trials(),
        play::trials(),
        fmt::trials(),
        lsp::trials(),
        watch::trials(),
    ];
    groups.into_iter().flatten().collect()
}

fn trial(module: &str, name: &str, case: fn()) -> Trial {
    crate::program::trial(format!("{}::{name}", module.trim_start_matches("integration::")), case)
}

/// A temporary folder to run commands in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = croupier(self.0.path());
        command.args(arguments);
        command
    }

    fn run(&self, arguments: &[&str]) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    fn eval(&self, code: &str) -> Run {
        self.run(&["run", "-e", code])
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn run_with_input(&self, arguments: &[&str], input: &str) -> Run {
        let mut child = self.command(arguments).stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }
}

/// Runs in an empty folder.
fn run(arguments: &[&str]) -> Run {
    Folder::with(&[]).run(arguments)
}

impl Run {
    /// The output of a run that must succeed without a word on standard error.
    #[track_caller]
    fn success(self) -> String {
        assert!(self.status == Some(0) && self.err.is_empty(), "{self:#?}");
        self.out
    }

    /// Insists on the exit status, and on each of `parts` in standard error.
    #[track_caller]
    fn fails(self, status: i32, parts: &[&str]) -> Self {
        assert!(self.status == Some(status) && parts.iter().all(|part| self.err.contains(part)), "{self:#?}");
        self
    }

    fn last_line(&self) -> &str {
        self.out.lines().last().unwrap_or_default()
    }
}
