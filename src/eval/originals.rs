//! Keeps `save` from putting something else in the place of a table that the session has read.

use std::path::{Path, PathBuf};

use arcstr::ArcStr;
use foldhash::HashSet;

use super::evaluator::Evaluator;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::span::Span;
use crate::value::Value;
use crate::words;

/// A JSON file may hold a lone record, whose fields count as its columns.
fn columns_of(table: &Value) -> Vec<ArcStr> {
    match table.as_list().map_or(Some(table.clone()), |rows| rows.iter().next()) {
        Some(Value::Record(row)) => row.fields().to_vec(),
        _ => vec![],
    }
}

/// The letters and digits of `name` in lower case, which a heading shares with the field that `read` makes of it.
fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase)
}

impl Evaluator<'_> {
    pub(super) fn note_read(&mut self, identity: &Path, table: &Value) {
        self.context.originals.columns.entry(identity.into()).or_insert_with(|| columns_of(table));
    }

    pub(super) fn note_saved(&mut self, name: &str) {
        if let Some(identity) = self.identify_saved(name) {
            self.context.originals.columns.entry(identity).or_default();
        }
    }

    /// Refuses to save over a table that has been read, unless all its columns are kept: the name is likely a slip.
    pub(super) fn check_replacing(
        &mut self,
        name: &str,
        at: Span,
        value: &Value,
        bytes: &[u8],
    ) -> Result<()> {
        let identity = self.identify_saved(name);
        let Some(old) = identity.and_then(|identity| self.context.originals.columns.get(&identity)) else {
            return Ok(());
        };
        let headings = String::from_utf8_lossy(bytes.split(|byte| *byte == b'\n').next().unwrap_or_default());
        // JSON has no row of headings.
        let is_json = name.to_lowercase().ends_with(".json");
        let fields: HashSet<ArcStr> = columns_of(value).into_iter().collect();
        let is_kept = |column: &ArcStr| match is_json {
            true => fields.contains(column),
            false => headings.split(',').any(|heading| letters(heading).eq(letters(column))),
        };
        let lost: Vec<_> = old.iter().filter(|column| !is_kept(column)).collect();
        if lost.is_empty() {
            return Ok(());
        }
        let message = format!("cannot save `{}`: it is a table that has been read", words::excerpt(name));
        Err(Diagnostic::new(Code::IoWrite, message)
            .label(at, format!("it would lose {}", words::names(lost, "and")))
            .with_help("save under another name; to update the table, keep all its columns"))
    }

    fn identify_saved(&mut self, name: &str) -> Option<PathBuf> {
        Some(self.host.identify(&self.context.originals.folder.as_ref()?.join(name)))
    }
}
