//! The files as the editor has them: its open documents, and the disk for the rest.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use serde_json::{Value, json};
use walkdir::{DirEntry, WalkDir};

use super::lines::Lines;
use super::uri;
use crate::host::Host;
use crate::ide::{Document, Location};
use crate::limits;
use crate::report::Shown;
use crate::session::Session;
use crate::span::SourceId;

pub(super) struct OpenDocument {
    pub uri: String,
    pub version: Option<i64>,
    pub lines: Lines,
    path: PathBuf,
    pub identity: PathBuf,
}

impl OpenDocument {
    pub fn in_session<'a>(&'a self, session: &'a Session) -> Document<'a> {
        Document { path: &self.path, text: &self.lines.text, session }
    }
}

/// Each piece of work has a copy, so it sees the documents as they were when it began.
#[derive(Clone, Default)]
pub(super) struct Workspace {
    pub folders: Vec<PathBuf>,
    /// By their URIs.
    pub open: IndexMap<String, Arc<OpenDocument>>,
    /// The identities of the files that this copy has been asked for.
    pub read: HashSet<PathBuf>,
}

impl Workspace {
    /// A document without a file counts as lying in the first folder.
    pub fn update(&mut self, uri: &str, version: Option<i64>, text: &str) -> Arc<OpenDocument> {
        let folder = self.folders.first().cloned().unwrap_or_default();
        let path = uri::to_path(uri).unwrap_or_else(|| folder.join(uri::to_file_name(uri)));
        let identity = self.identify(&path);
        let document =
            Arc::new(OpenDocument { uri: uri.into(), version, lines: Lines::new(text), path, identity });
        self.open.insert(uri.into(), document.clone());
        document
    }

    /// The scripts that may use `document` or share a name with it: those that are open, in a folder of the workspace
    /// or beside it.
    pub fn scripts(&self, document: &OpenDocument) -> Vec<PathBuf> {
        let is_searched = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_cache = || name == "node_modules" || entry.path().join("CACHEDIR.TAG").exists();
            entry.depth() == 0 || !(name.starts_with('.') || entry.file_type().is_dir() && is_cache())
        };
        let beside = document.path.parent().map(|folder| WalkDir::new(folder).max_depth(1));
        let walks = self.folders.iter().map(WalkDir::new).chain(beside);
        let entries = walks.flat_map(|walk| walk.sort_by_file_name().into_iter().filter_entry(is_searched));
        let on_disk = entries.flatten().map(DirEntry::into_path);
        let on_disk = on_disk.filter(|path| path.extension().is_some_and(|extension| extension == "game"));
        self.open.values().map(|document| document.path.clone()).chain(on_disk).collect()
    }

    /// Each of `places` as a `Location` of the protocol.
    pub fn locations<'a>(&mut self, places: impl IntoIterator<Item = &'a Location>) -> Vec<Value> {
        let mut files: HashMap<SourceId, Arc<OpenDocument>> = HashMap::default();
        let locate = |Location { source, range }: &Location| {
            let file = files.entry(source.id).or_insert_with(|| {
                let path = source.path.clone().unwrap_or_default();
                let identity = self.identify(&path);
                self.opened(&identity).cloned().unwrap_or_else(|| {
                    let (uri, lines) = (uri::from_path(&identity), Lines::new(&source.text));
                    Arc::new(OpenDocument { uri, version: None, lines, path, identity })
                })
            });
            json!({ "uri": file.uri, "range": file.lines.range(range.clone()) })
        };
        places.into_iter().map(locate).collect()
    }

    fn opened(&self, identity: &Path) -> Option<&Arc<OpenDocument>> {
        self.open.values().find(|document| document.identity == identity)
    }
}

impl Host for Workspace {
    fn show(&mut self, _: &Shown) -> io::Result<()> {
        Ok(())
    }

    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let identity = self.identify(path);
        self.read.insert(identity.clone());
        if let Some(document) = self.opened(&identity) {
            return Ok(document.lines.text.clone().into());
        }
        // Reading a pipe or a device could wait for ever, or take the editor's messages.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        let mut bytes = vec![];
        File::open(path)?.take(limits::SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// A new document has no file yet, so only its folder is followed through links.
    fn identify(&mut self, path: &Path) -> PathBuf {
        let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.components().collect())
    }
}
