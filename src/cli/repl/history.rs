//! Keeps what was typed in a file, which several REPLs may share.
//!
//! Each line is one entry, as a JSON string. Entries are only appended, so a full disk or a crash costs at most the last.

use std::env;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::cli::files;
use crate::words;

const VARIABLE: &str = "CROUPIER_HISTORY";

pub(super) const MOST_ENTRIES: usize = 5000;

/// The history's file. After one failure there is none, so that the user is told only once.
#[derive(Default)]
pub(super) struct HistoryFile(Option<PathBuf>);

impl HistoryFile {
    /// Finds the file and reads it into `entries`, even if it cannot be written. An error is a note for the user.
    pub fn open(entries: &mut Vec<String>) -> Result<Self, String> {
        let path = match env::var_os(VARIABLE) {
            Some(path) if path.is_empty() => return Ok(Self(None)),
            Some(path) => files::expand_home(path),
            None => {
                state_folder().ok_or_else(|| not_kept("there is no home folder"))?.join("croupier/history")
            }
        };
        // Reading a device or a pipe might never end.
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(not_kept(&format!("`{}` is not a file", path.display())));
        }
        load(&path, entries).map_err(|error| unusable(&path, &error))?;
        Ok(Self(Some(path)))
    }

    pub fn add(&mut self, entry: &str) -> Result<(), String> {
        let Some(path) = self.0.take() else { return Ok(()) };
        append(&path, entry).map_err(|error| unusable(&path, &error))?;
        self.0 = Some(path);
        Ok(())
    }
}

fn state_folder() -> Option<PathBuf> {
    let folder = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    folder("XDG_STATE_HOME")
        .or_else(|| folder("LOCALAPPDATA").filter(|_| cfg!(windows)))
        .or_else(|| Some(folder("HOME")?.join(".local/state")))
}

fn load(path: &Path, entries: &mut Vec<String>) -> io::Result<()> {
    let mut file = open_locked(path, File::options().write(true)).inspect_err(|_| {
        *entries = parse(&fs::read(path).unwrap_or_default());
    })?;
    let mut bytes = vec![];
    file.read_to_end(&mut bytes)?;
    *entries = parse(&bytes);
    if entries.len() > 2 * MOST_ENTRIES {
        entries.drain(..entries.len() - MOST_ENTRIES);
        // The file is cut in place, because the lock is on it. The kept entries overwrite the oldest,
        // so this works on a full disk.
        let kept: String = entries.iter().map(|entry| line(entry)).collect();
        file.rewind()?;
        file.write_all(kept.as_bytes())?;
        file.set_len(kept.len() as u64)?;
    }
    Ok(())
}

fn append(path: &Path, entry: &str) -> io::Result<()> {
    let mut file = open_locked(path, File::options().append(true))?;
    let mut last = [b'\n'];
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    // A line that was cut off must not take this one with it.
    let opening = if last == [b'\n'] { "" } else { "\n" };
    file.write_all(format!("{opening}{}", line(entry)).as_bytes())
}

fn open_locked(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    fs::create_dir_all(files::folder_of(path))?;
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
    let file = options.read(true).create(true).open(path)?;
    // Some network disks have no locks, and one REPL at a time needs none.
    let _ = file.lock();
    Ok(file)
}

fn parse(bytes: &[u8]) -> Vec<String> {
    bytes.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect()
}

fn line(entry: &str) -> String {
    format!("{}\n", serde_json::Value::from(entry))
}

fn unusable(path: &Path, error: &io::Error) -> String {
    not_kept(&format!("`{}` cannot be written: {}", path.display(), words::cause(error)))
}

fn not_kept(cause: &str) -> String {
    format!("history will not be kept, because {cause}; set `{VARIABLE}` to a file for it")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writers_at_the_same_time_lose_nothing_while_the_file_is_trimmed() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("history");
        fs::write(path, line("old").repeat(2 * MOST_ENTRIES - 100)).unwrap();
        let entry = |writer: usize, number: usize| format!("[{writer},\n{number}]");
        std::thread::scope(|scope| {
            for writer in 0..4 {
                scope.spawn(move || {
                    for number in 0..100 {
                        append(path, &entry(writer, number)).unwrap();
                        if number % 20 == 19 {
                            load(path, &mut vec![]).unwrap();
                        }
                    }
                });
            }
        });
        let kept = parse(&fs::read(path).unwrap());
        assert!((MOST_ENTRIES..MOST_ENTRIES + 400).contains(&kept.len()), "{}", kept.len());
        for writer in 0..4 {
            let own = kept.iter().filter(|kept| kept.starts_with(&format!("[{writer},")));
            assert!(own.cloned().eq((0..100).map(|number| entry(writer, number))));
        }
    }
}
