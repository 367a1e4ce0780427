//! Reads scripts no further than their limit, and says why one cannot be read.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::watch;
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::Script;
use crate::limits;
use crate::session::Session;
use crate::syntax::Dialect;
use crate::words;

/// As many as Linux follows.
pub(super) const MOST_LINKS: usize = 40;

/// A script that the command line names.
pub(super) struct Input {
    pub name: String,
    path: Option<PathBuf>,
    pub bytes: Vec<u8>,
    dialect: Dialect,
}

impl Input {
    /// The file at `path`, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        if path == Path::new("-") {
            let bytes = read_limited(io::stdin(), 0).map_err(|error| unreadable_input(&error))?;
            return Ok(Self { name: "<stdin>".into(), path: None, bytes, dialect: Dialect::File });
        }
        let bytes = read_script(path)?;
        Ok(Self { name: path.display().to_string(), path: Some(path.into()), bytes, dialect: Dialect::File })
    }

    /// The argument of a `-e`.
    pub fn code(code: &str) -> Self {
        Self { name: "<-e>".into(), path: None, bytes: code.into(), dialect: Dialect::Interactive }
    }

    pub fn parse(self, session: &mut Session) -> Result<Script, Vec<Diagnostic>> {
        session.parse(&self.name, self.path.as_deref(), self.bytes, self.dialect)
    }
}

pub(super) fn read_script(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    read(path).map_err(|error| unreadable(path, &error))
}

pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    watch::note_read(path);
    let file = File::open(path)?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    read_limited(file, size)
}

/// One byte past the limit is enough for the parser to refuse a source, even an endless one.
fn read_limited(reader: impl Read, expected_size: u64) -> io::Result<Vec<u8>> {
    let most = limits::SOURCE_BYTES as u64 + 1;
    let mut bytes = Vec::with_capacity(expected_size.min(most) as usize);
    reader.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn is_named_as_script(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "game")
}

pub(super) fn identify(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.components().collect())
}

/// Where the link at `path` leads, even if nothing is there yet, or `path` itself if it is no link.
pub(super) fn follow_links(path: &Path) -> PathBuf {
    let onward = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.into()), onward).take(MOST_LINKS + 1).last().unwrap_or_default()
}

pub(super) fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let help = match error.kind() {
        io::ErrorKind::NotFound => match nearest_script(path) {
            Some(nearest) => format!("did you mean `{}`?", nearest.display()),
            None => "check the spelling, and the folder that you are in".into(),
        },
        io::ErrorKind::IsADirectory => "name a script in it; only `test` and `fmt` take a folder".into(),
        _ => "check the path, and that you may read it".into(),
    };
    Diagnostic::new(Code::IoRead, format!("cannot read `{}`: {}", path.display(), words::cause(error)))
        .with_help(help)
}

pub(super) fn unreadable_input(error: &io::Error) -> Diagnostic {
    Diagnostic::new(Code::IoRead, format!("cannot read standard input: {}", words::cause(error)))
}

/// The script beside `missing` whose name is most like it, with or without the extension.
fn nearest_script(missing: &Path) -> Option<PathBuf> {
    let stems: Vec<String> = fs::read_dir(folder_of(missing))
        .ok()?
        .filter_map(|entry| Some(entry.ok()?.file_name().to_str()?.strip_suffix(".game")?.into()))
        .collect();
    let stem = words::nearest(missing.file_stem()?.to_str()?, stems.iter().map(String::as_str))?;
    Some(missing.with_file_name(format!("{stem}.game"))).filter(|nearest| nearest != missing)
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A typed path, with `~` for the home folder as in a shell.
pub(super) fn expand_home(path: impl AsRef<Path>) -> PathBuf {
    match path.as_ref().strip_prefix("~").ok().zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => path.as_ref().into(),
    }
}

/// For a flag whose folders are created. A shell leaves the `~` in `--out=~/results` as it is.
pub(super) fn path_parser() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(expand_home)
}
