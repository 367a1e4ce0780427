//! Replaces a file all at once or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::files::folder_of;
use super::litter;
use crate::budget::Budget;

/// Written between two looks at the budget.
const PIECE: usize = 1 << 20;

/// Replaces the file at `path`, keeping its permissions and any link that leads to it.
pub(super) fn replace(path: &Path, bytes: &[u8], budget: &Budget) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    // A device or a pipe is written to, never replaced. Nor is the log that `/dev/stdout` may lead to.
    let is_stream = ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|stream| path.starts_with(stream));
    if is_stream || existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return File::options().append(true).open(path)?.write_all(bytes);
    }
    if let Some(existing) = &existing {
        check_writable(path, existing)?;
    }
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    // Made by `File`, so that it has the permissions of any new file and not those of a secret.
    let mut draft = litter::track(|| {
        tempfile::Builder::new().make_in(folder_of(&target), |path| File::create_new(path))
    })?;
    for piece in bytes.chunks(PIECE) {
        budget.check()?;
        draft.as_file_mut().write_all(piece)?;
    }
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file().sync_all()?;
    budget.check()?;
    draft.persist(&target)?;
    Ok(())
}

/// Renaming asks only for leave to write in the folder, and would replace a protected file all the same.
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
