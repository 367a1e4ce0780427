//! From a name to its definition, and to all its uses.

use std::path::PathBuf;

use super::index::{Index, Meaning};
use super::{Document, Location};
use crate::host::Host;
use crate::span::{SourceId, Span};

impl Document<'_> {
    /// Where the name at the byte `at` is declared, or the start of the file that a `use` there names.
    pub fn definition(&self, at: usize, host: &mut dyn Host) -> Option<Location> {
        let index = Index::new(self, &[], host);
        let is_here = |span: &Span| span.source == SourceId::default() && span.range().contains(&at);
        match (index.name_at(at), index.uses.iter().find(|(path, _)| is_here(path))) {
            (Some((_, Meaning::Defined(definition))), _) => Some(index.locate(definition)),
            (_, used) => used.map(|(_, file)| index.locate(Span::new(*file, 0..0))),
        }
    }

    /// The uses of the name at the byte `at`, here and in the files of the `workspace`.
    pub fn references(
        &self,
        at: usize,
        with_definition: bool,
        workspace: &[PathBuf],
        host: &mut dyn Host,
    ) -> Vec<Location> {
        let index = Index::new(self, workspace, host);
        let Some((_, Meaning::Defined(definition))) = index.name_at(at) else { return vec![] };
        let spans = index.occurrences(definition).filter(|span| with_definition || *span != definition);
        spans.map(|span| index.locate(span)).collect()
    }
}
