//! What a session needs from the program around it.

use std::path::{Path, PathBuf};
use std::{error, fmt, io};

use crate::report::Shown;

/// Gives a script its files and takes its output, so that a session itself touches neither disk nor terminal.
pub trait Host {
    /// Takes what one `show` statement shows.
    fn show(&mut self, shown: &Shown) -> io::Result<()>;

    /// The bytes of a file that the script names. By default there are no files.
    fn read(&mut self, _path: &Path) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }

    /// Creates or replaces the file that a `save` statement names. By default it refuses.
    ///
    /// The path is relative, holds neither `..` nor a control character, and does not start with a home folder such
    /// as `~/`. Where it starts from, and whether links may be followed, is for the host to decide.
    fn write(&mut self, _path: &Path, _bytes: &[u8]) -> io::Result<()> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "this program does not let scripts save files"))
    }

    /// One name for the file at `path`, however the path is spelled, so that it is read only once.
    fn identify(&mut self, path: &Path) -> PathBuf {
        path.components().collect()
    }
}

/// Has no files, and drops what is shown.
pub(crate) struct Silent;

impl Host for Silent {
    fn show(&mut self, _: &Shown) -> io::Result<()> {
        Ok(())
    }
}

/// Reads the files of another host, and drops what is shown.
pub(crate) struct Muted<'a>(pub &'a mut dyn Host);

impl Host for Muted<'_> {
    fn show(&mut self, _: &Shown) -> io::Result<()> {
        Ok(())
    }

    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.read(path)
    }

    fn identify(&mut self, path: &Path) -> PathBuf {
        self.0.identify(path)
    }
}

/// Why the command line's hosts refuse to follow a link.
#[derive(Debug)]
pub(crate) struct LeavesFolder;

impl fmt::Display for LeavesFolder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a link leaves the output folder")
    }
}

impl error::Error for LeavesFolder {}
