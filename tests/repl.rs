//! Drives the REPL through a pseudo-terminal, and through a pipe.

use libtest_mimic::Trial;

macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        vec![$(crate::program::trial(format!("repl::{}", stringify!($test)), $test)),*]
    };
}

mod piped;
#[cfg(unix)]
mod terminal;

pub fn trials() -> Vec<Trial> {
    let trials = piped::trials().into_iter();
    #[cfg(unix)]
    let trials = trials.chain(terminal::trials());
    trials.collect()
}

/// A fresh folder that holds `files`.
fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
