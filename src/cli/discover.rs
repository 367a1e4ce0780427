//! Finds the scripts to test or to format.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use super::files;
use crate::diagnostic::Diagnostic;

/// How far a search came.
#[derive(Default)]
pub(super) struct Found {
    pub scripts: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
    error: Option<Diagnostic>,
}

/// The files among `paths` and the `.game` files below its folders, in order of name, each once.
pub(super) fn scripts(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Diagnostic> {
    let Found { scripts, error, .. } = search(paths);
    error.map_or(Ok(scripts), Err)
}

/// Like `scripts`, with the folders that were searched.
pub(super) fn search(paths: &[PathBuf]) -> Found {
    let (mut found, mut seen) = (Found::default(), HashSet::new());
    for path in paths {
        if found.error.is_none() && seen.insert(files::identify(path)) {
            found.error = collect(path, &mut found, &mut seen).err();
        }
    }
    found
}

/// Adds `root`, or the scripts below it. `seen` also keeps links from leading round in a circle.
fn collect(root: &Path, found: &mut Found, seen: &mut HashSet<PathBuf>) -> Result<(), Diagnostic> {
    if root == Path::new("-")
        || !fs::metadata(root).map_err(|error| files::unreadable(root, &error))?.is_dir()
    {
        found.scripts.push(root.into());
        return Ok(());
    }
    found.folders.push(root.into());
    let tidy = |path: &Path| path.strip_prefix(".").unwrap_or(path).to_owned();
    let mut walk = WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let entry = entry.map_err(|error| {
            let path = error.path().filter(|&path| path != root).map_or(root.into(), tidy);
            files::unreadable(&path, &error.into_io_error().unwrap_or(io::ErrorKind::Other.into()))
        })?;
        let is_new = is_script_or_searched_folder(entry.path()) && seen.insert(files::identify(entry.path()));
        match (is_new, entry.file_type().is_dir()) {
            (false, true) => walk.skip_current_dir(),
            // A file or a link. `follow_links` would refuse a link to a folder above `root`.
            (true, false) => collect(&tidy(entry.path()), found, seen)?,
            (true, true) => found.folders.push(entry.into_path()),
            (false, false) => {}
        }
    }
    Ok(())
}

/// Leaves out whatever is hidden, and caches such as Cargo's `target`.
fn is_script_or_searched_folder(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    !is_hidden
        && if path.is_dir() { !path.join("CACHEDIR.TAG").exists() } else { files::is_named_as_script(path) }
}
