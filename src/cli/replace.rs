//! Replaces a file all at once or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::Path;

use super::files::{folder_of, follow_links};
use super::{temporary, watch};
use crate::budget::Budget;

/// How many bytes are written between two checks of the budget.
const PIECE: usize = 1 << 20;

/// Replaces the file at `path`, keeping its permissions, its owner and any link that leads to it.
pub(super) fn replace(path: &Path, bytes: &[u8], budget: &Budget) -> io::Result<()> {
    if is_stream(path) {
        return File::options().append(true).open(path)?.write_all(bytes);
    }
    let existing = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        found => Some(found?),
    };
    if let Some(existing) = &existing {
        check_writable(path, existing)?;
    }
    // `metadata` has refused a circle of links.
    let target = follow_links(path);
    let mut options = File::options();
    options.write(true).create_new(true);
    // The old file may be a secret. Without one, the draft has the permissions of any new file.
    #[cfg(unix)]
    if existing.is_some() {
        options.mode(0o600);
    }
    let mut draft =
        temporary::track(|| tempfile::Builder::new().make_in(folder_of(&target), |path| options.open(path)))?;
    for piece in bytes.chunks(PIECE) {
        budget.check()?;
        draft.as_file_mut().write_all(piece)?;
    }
    if let Some(existing) = &existing {
        copy_access(existing, draft.as_file())?;
    }
    draft.as_file().sync_all()?;
    budget.check()?;
    watch::write_unnoticed(&target, || draft.persist(&target))?;
    Ok(())
}

/// A device or a pipe is written to, never replaced. Nor is the log that `/dev/stdout` may lead to.
pub(super) fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|stream| path.starts_with(stream))
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
}

/// Gives `draft` the permissions of the `old` file, and its owner and group as far as this user may.
#[cfg(unix)]
fn copy_access(old: &Metadata, draft: &File) -> io::Result<()> {
    // Only root may give a file away, and other users only to a group of their own.
    let _ = fchown(draft, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(draft, None, Some(old.gid())));
    let mut mode = old.mode();
    if draft.metadata()?.gid() != old.gid() {
        // The new group gets no more than everyone had.
        mode &= !0o070 | ((mode & 0o007) << 3);
    }
    draft.set_permissions(PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
fn copy_access(old: &Metadata, draft: &File) -> io::Result<()> {
    draft.set_permissions(old.permissions())
}

/// Renaming needs only permission to write in the folder, and would replace a protected file all the same.
fn check_writable(path: &Path, existing: &Metadata) -> io::Result<()> {
    if existing.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    File::options().append(true).open(path).map(drop)
}

/// What to do about a file that could not be written.
pub(super) fn advice(error: &io::Error) -> &'static str {
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => "make room for it",
        _ => "check that its folder exists, and that you may write to both",
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::path::PathBuf;
    use std::sync::{Arc, Mutex};

    use super::*;
    use crate::budget::Watcher;

    /// Notes the permissions of the files in a folder whenever the budget is looked at.
    struct Modes(PathBuf, Mutex<Vec<u32>>);

    impl Watcher for Modes {
        fn progress(&self, _: &'static str, _: u64, _: Option<u64>) {}

        fn pulse(&self) {
            let files = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().metadata().unwrap());
            self.1.lock().unwrap().extend(files.map(|file| file.mode() & 0o777));
        }
    }

    #[test]
    fn the_draft_of_a_secret_is_secret() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("secret");
        fs::write(&path, "old").unwrap();
        fs::set_permissions(&path, PermissionsExt::from_mode(0o600)).unwrap();
        let modes = Arc::new(Modes(folder.path().into(), Mutex::default()));
        let mut budget = Budget::default();
        budget.watcher = Some(modes.clone());
        replace(&path, b"new", &budget).unwrap();
        // The old file and the draft, before the draft is written and after.
        assert_eq!(*modes.1.lock().unwrap(), [0o600; 4]);
    }
}
