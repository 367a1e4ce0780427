//! Temporary files and folders, which must not outlast a process that ends in the middle of its work.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io, mem};

static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Makes something that has a random name, and that removes itself when it is dropped.
pub(super) fn track<T: AsRef<Path>>(make: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let mut paths = PATHS.lock().unwrap_or_else(PoisonError::into_inner);
    paths.retain(|path| path.exists());
    let made = make()?;
    paths.push(made.as_ref().into());
    Ok(made)
}

/// Makes a folder and those above it. After a sweep it waits for the end, and so brings back nothing that was swept.
pub(super) fn create_dir_all(folder: &Path) -> io::Result<()> {
    let _paths = PATHS.lock().unwrap_or_else(PoisonError::into_inner);
    fs::create_dir_all(folder)
}

/// Removes what is left. The process must end next, since nothing can be tracked any more.
pub(super) fn sweep() {
    let paths = PATHS.lock().unwrap_or_else(PoisonError::into_inner);
    // Newest first, so that no draft is renamed in a folder that is being emptied.
    for path in paths.iter().rev() {
        // Most are gone already.
        let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
    }
    mem::forget(paths);
}
