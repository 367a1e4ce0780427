//! Finds the scripts to test.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::cli::files;
use crate::diagnostic::Diagnostic;

/// The files among `paths` and the `.game` files below its folders, in order of name, each once.
pub(super) fn scripts(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut scripts = Vec::new();
    // Also keeps links from leading round in a circle.
    let mut seen = HashSet::new();
    let mut pending: Vec<PathBuf> = paths.iter().rev().cloned().collect();
    while let Some(path) = pending.pop() {
        let unreadable = |error| files::unreadable(&path, &error);
        if !seen.insert(files::identify(&path)) {
            continue;
        }
        if path != Path::new("-") && fs::metadata(&path).map_err(unreadable)?.is_dir() {
            pending.extend(contents(&path).map_err(unreadable)?.into_iter().rev());
        } else {
            scripts.push(path);
        }
    }
    Ok(scripts)
}

/// The scripts and folders in `folder`, except hidden ones and caches such as Cargo's `target`.
fn contents(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        let wanted = match path.is_dir() {
            true => !path.join("CACHEDIR.TAG").exists(),
            false => files::is_named_as_script(&path),
        };
        if wanted && !entry.file_name().as_encoded_bytes().starts_with(b".") {
            paths.push(path.strip_prefix(".").unwrap_or(&path).into());
        }
    }
    paths.sort();
    Ok(paths)
}
