//! The texts that a session has read, kept so that diagnostics can quote them.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::span::{SourceId, Span};

/// One file, REPL entry or `-e` argument.
#[derive(Debug)]
pub(crate) struct Source {
    pub id: SourceId,
    /// What diagnostics call it.
    pub name: String,
    /// Where it was read from; the paths in it are relative to this file.
    pub path: Option<PathBuf>,
    /// Decoded, without a byte order mark, and with `\n` for every line end.
    pub text: String,
    /// The lines of `name` that come before `text`, which for an entry of piped input is only a part of it.
    pub lines_before: usize,
}

impl Source {
    pub fn new(id: SourceId, name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { id, name: name.into(), path: None, text: text.into(), lines_before: 0 }
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// The file that a `path` in this text means.
    pub fn beside(&self, path: &str) -> PathBuf {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new("")).join(path)
    }
}

/// Every source of a session, by id.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources(Vec<Arc<Source>>);

impl Sources {
    pub fn add(&mut self, name: String, path: Option<PathBuf>, text: String) -> Arc<Source> {
        let source = Arc::new(Source { path, ..Source::new(self.next_id(), name, text) });
        self.0.push(source.clone());
        source
    }

    /// The id that the next source will get.
    pub fn next_id(&self) -> SourceId {
        SourceId(self.0.len() as u32)
    }

    pub fn get(&self, id: SourceId) -> &Arc<Source> {
        &self.0[id.0 as usize]
    }

    pub fn slice(&self, span: Span) -> &str {
        self.get(span.source).slice(span)
    }
}

/// The line that holds `offset`, without its line end.
pub(crate) fn line_at(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    start..text[offset..].find('\n').map_or(text.len(), |length| offset + length)
}
