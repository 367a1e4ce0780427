//! The entries that succeeded, and the script that `:save` makes of them.
//!
//! A loaded file is copied in, because it ran among the session's names, which a `use` would not give it.

use std::collections::HashSet;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::cli::files::{self, folder_of};
use crate::eval::Script;
use crate::session::Session;
use crate::source::Source;
use crate::syntax::tree::{Block, StatementKind};
use crate::syntax::{self, Dialect, TokenKind};

#[derive(Default)]
pub(super) struct Transcript(Vec<RecordedEntry>);

struct RecordedEntry {
    source: Arc<Source>,
    /// In the order of the text.
    edits: Vec<(Range<usize>, Edit)>,
}

/// A piece of an entry that must be written differently in a script.
enum Edit {
    /// A bare expression, and whether it stands inside a block.
    Bare { nested: bool },
    /// The quoted path of a `use`, and the file that it names from the current folder.
    Path { file: PathBuf, absolute: bool },
}

impl Transcript {
    pub fn record(&mut self, script: &Script) {
        self.0.push(RecordedEntry::of(script));
    }

    /// Whether a `use` leads to the file at `path`, directly or through other files.
    pub fn uses(&self, path: &Path) -> bool {
        let mut waiting: Vec<PathBuf> = self.0.iter().flat_map(RecordedEntry::used_files).collect();
        let mut used = HashSet::new();
        while let Some(file) = waiting.pop() {
            if used.insert(files::identify(&file))
                && let Ok(bytes) = files::read(&file)
                && let Ok(script) = Session::new().parse("", Some(&file), bytes, Dialect::File)
            {
                waiting.extend(RecordedEntry::of(&script).used_files());
            }
        }
        used.contains(&files::identify(path))
    }

    /// The session as a script that runs when it is stored at `destination`.
    pub fn script(&self, destination: &Path) -> io::Result<String> {
        let folder = folder_of(destination).canonicalize()?;
        // Backwards, because whether a value must be named `_` depends on what follows it.
        let mut pieces: Vec<String> = vec![];
        let mut read_later = false;
        for RecordedEntry { source, edits } in self.0.iter().rev() {
            let text = source.text.trim_end();
            let mut end = text.len();
            pieces.push("\n".into());
            for (range, edit) in edits.iter().rev() {
                let (piece, after) = (&text[range.clone()], &text[range.end..end]);
                read_later |= mentions_last_value(after);
                pieces.push(after.into());
                pieces.push(match edit {
                    Edit::Path { absolute: true, .. } => piece.into(),
                    Edit::Path { file, .. } => quoted(&path_from(&folder, file)),
                    Edit::Bare { nested } => {
                        let named = read_later;
                        read_later = mentions_last_value(piece) || (read_later && *nested);
                        match (named, nested) {
                            (false, _) => format!("show {piece}"),
                            (true, false) => format!("let _ = {piece}\nshow _"),
                            // In a block, `let _ = _ + 1` would be refused as a mistake.
                            (true, true) => format!("let __ = {piece}; let _ = __; show _"),
                        }
                    }
                });
                end = range.start;
            }
            read_later |= mentions_last_value(&text[..end]);
            pieces.push(text[..end].into());
        }
        Ok(pieces.into_iter().rev().collect())
    }
}

impl RecordedEntry {
    fn of(script: &Script) -> Self {
        let mut entry = Self { source: script.source.clone(), edits: vec![] };
        entry.find_edits(&script.statements, false);
        entry
    }

    fn used_files(&self) -> impl Iterator<Item = PathBuf> {
        self.edits.iter().filter_map(|(_, edit)| match edit {
            Edit::Path { file, .. } => Some(file.clone()),
            Edit::Bare { .. } => None,
        })
    }

    fn find_edits(&mut self, block: &Block, nested: bool) {
        for statement in block {
            match &statement.kind {
                StatementKind::Bare(value) => self.edits.push((value.span.range(), Edit::Bare { nested })),
                StatementKind::Use(path) => {
                    let written = Path::new(path.text.as_str());
                    let file = self.source.path.as_deref().map_or(Path::new("."), folder_of).join(written);
                    self.edits
                        .push((path.span.range(), Edit::Path { file, absolute: written.is_absolute() }));
                }
                StatementKind::ExpectError(_, body)
                | StatementKind::Test(_, body)
                | StatementKind::For(_, body) => {
                    self.find_edits(body, true);
                }
                StatementKind::If(branches, otherwise) => {
                    for body in branches.iter().map(|(_, body)| body).chain(otherwise) {
                        self.find_edits(body, true);
                    }
                }
                StatementKind::Declare(_)
                | StatementKind::Let(..)
                | StatementKind::Function(_)
                | StatementKind::Show(_)
                | StatementKind::Save(_)
                | StatementKind::Expect(_) => {}
            }
        }
    }
}

fn mentions_last_value(text: &str) -> bool {
    syntax::tokens(text).any(|token| token.kind == TokenKind::Name && &text[token.range] == "_")
}

/// The way from the canonical `folder` to `file`: relative, unless they share no folder but the root.
fn path_from(folder: &Path, file: &Path) -> String {
    let file = match (folder_of(file).canonicalize(), file.file_name()) {
        (Ok(its_folder), Some(name)) => its_folder.join(name),
        _ => std::path::absolute(file).unwrap_or_else(|_| file.into()),
    };
    let shared = folder.components().zip(file.components()).take_while(|(one, other)| one == other).count();
    if shared <= 1 {
        return file.display().to_string();
    }
    let up = folder.components().skip(shared).map(|_| "..".into());
    let down = file.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}
