//! The files that this run has read, and how each stood at that time.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::SyncSender;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::SystemTime;

use crate::cli::files;

/// Set once files are watched. It wakes the thread that looks for changes.
static WAKE: OnceLock<SyncSender<()>> = OnceLock::new();

static READ: Mutex<BTreeMap<PathBuf, Stamp>> = Mutex::new(BTreeMap::new());

/// What differs after a file has been written, replaced, made or removed.
#[derive(PartialEq)]
struct Stamp {
    /// Where the links lead.
    target: PathBuf,
    exists: bool,
    /// Only for an ordinary file, since that of a folder, pipe or device changes all the time.
    version: Option<Version>,
}

#[derive(PartialEq)]
struct Version {
    length: u64,
    modified: Option<SystemTime>,
    permissions: fs::Permissions,
    /// Tells two files apart that were written within one tick of the clock.
    #[cfg(unix)]
    inode: u64,
}

impl Stamp {
    fn of(path: &Path) -> Self {
        let metadata = fs::metadata(path).ok();
        let version = metadata.as_ref().filter(|metadata| metadata.is_file()).map(|metadata| Version {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            permissions: metadata.permissions(),
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(metadata),
        });
        Self { target: files::follow_links(path), exists: metadata.is_some(), version }
    }
}

fn read() -> MutexGuard<'static, BTreeMap<PathBuf, Stamp>> {
    READ.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn turn_on(wake: SyncSender<()>) {
    let _ = WAKE.set(wake);
}

pub(in crate::cli) fn is_on() -> bool {
    WAKE.get().is_some()
}

/// Call this before reading `path`, so that no change is missed. The file need not exist.
pub(in crate::cli) fn note_read(path: &Path) {
    if let Some(wake) = WAKE.get() {
        read().entry(path.into()).or_insert_with(|| Stamp::of(path));
        let _ = wake.try_send(());
    }
}

/// Lets `write` replace the file `target`. That counts as no change, or a run that writes what it has read would
/// start the next without end.
pub(in crate::cli) fn write_unnoticed<T>(target: &Path, write: impl FnOnce() -> T) -> T {
    let mut read = read();
    let written = write();
    for (path, stamp) in read.iter_mut().filter(|(_, stamp)| stamp.target.file_name() == target.file_name()) {
        if files::identify(path) == files::identify(target) {
            *stamp = Stamp::of(path);
        }
    }
    written
}

/// The files that were read, and those that they link to.
pub(super) fn paths() -> Vec<PathBuf> {
    read().iter().flat_map(|(path, stamp)| [path.clone(), stamp.target.clone()]).collect()
}

pub(super) fn first_changed() -> Option<PathBuf> {
    read().iter().find(|(path, stamp)| Stamp::of(path) != **stamp).map(|(path, _)| path.clone())
}
