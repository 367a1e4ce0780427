//! Temporary files and folders, which must not outlast a process that ends in the middle of its work.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io, mem};

static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Remembers the temporary file or folder that `make` creates, in case the process ends before it is dropped.
pub(super) fn track<T: AsRef<Path>>(make: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let mut paths = PATHS.lock().unwrap_or_else(PoisonError::into_inner);
    paths.retain(|path| path.exists());
    let made = make()?;
    paths.push(made.as_ref().into());
    Ok(made)
}

/// Makes a folder and those above it. After `remove_all` it blocks, so that no removed folder comes back.
pub(super) fn create_dir_all(folder: &Path) -> io::Result<()> {
    let _paths = PATHS.lock().unwrap_or_else(PoisonError::into_inner);
    fs::create_dir_all(folder)
}

/// Removes what is left. It never releases the lock, so the process must end next.
pub(super) fn remove_all() {
    let paths = PATHS.lock().unwrap_or_else(PoisonError::into_inner);
    // Newest first, so that no draft is renamed in a folder that is being emptied.
    for path in paths.iter().rev() {
        // Most are gone already.
        let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
    }
    mem::forget(paths);
}
