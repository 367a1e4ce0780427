//! What each name means in a document, in the files that it uses, and in those that may use it.
//!
//! The resolver finds the plain names. The index adds those that depend on a value, such as `goal` in
//! `pig.with(goal: 3)`, wherever the text shows the game. Where it does not, it notes a `Doubt`.

mod expression;
mod rules;
mod statement;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use arcstr::ArcStr;
use foldhash::HashMap;

use super::{Document, Kind, Location};
use crate::diagnostic::Diagnostic;
use crate::host::Host;
use crate::source::Sources;
use crate::span::{SourceId, Span};
use crate::syntax;
use crate::syntax::tree::Rulebook;
use statement::Indexer;

#[derive(Default)]
pub(super) struct Index {
    /// The first is the document.
    pub sources: Sources,
    pub names: BTreeMap<Span, Meaning>,
    /// By the place of the declared name.
    pub definitions: HashMap<Span, Definition>,
    /// The path in each `use`, and its file.
    pub uses: Vec<(Span, SourceId)>,
    pub doubts: Vec<(Span, Doubt)>,
    /// For names that are declared wrongly.
    pub errors: Vec<Diagnostic>,
    /// How many of those lie in an `expect error`.
    pub expected_errors: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    /// By the script, at this place. A declared name means itself.
    Defined(Span),
    /// Part of the language, or of a value that is no `game`.
    Other,
    Unknown,
}

pub(super) struct Definition {
    pub name: ArcStr,
    pub kind: Kind,
    pub is_global: bool,
    /// The innermost statement that it stands in.
    pub statement: Span,
    /// The rules that have it at their top level.
    pub game: Option<Arc<Rulebook>>,
}

/// Something that may name a part of some game, which only a run can tell.
pub(super) enum Doubt {
    /// After a `.` or in a `with`, on an unknown receiver.
    Member(ArcStr),
    /// In a question about an unknown game, whose names go before all others.
    InQuestion(ArcStr),
    /// A text, which may name a variable, a move or a strategy.
    Text(ArcStr),
    /// The fields of a record, which may be compared with a position.
    Record(Arc<[ArcStr]>),
    /// A whole answer such as a `log`, which has the names of a game and may be compared with that of another.
    Answer,
    /// A statement with a syntax error.
    Broken,
}

impl Index {
    pub fn new(document: &Document, workspace: &[PathBuf], host: &mut dyn Host) -> Self {
        let mut indexer = Indexer::new(document.session.budget(), host);
        indexer.file(document.path, |_| Some(document.text.into()));
        // A file without a `use` sees no other, and is found through those that use it.
        let has_use = |text: &String| syntax::tokens(text).any(|token| &text[token.range] == "use");
        for path in workspace {
            indexer.file(path, |host| statement::read(host, path).filter(has_use));
        }
        indexer.index
    }

    /// The name that touches the byte `at` of the document.
    pub fn name_at(&self, at: usize) -> Option<(Span, Meaning)> {
        let (span, meaning) = self.names.range(..Span::new(SourceId::default(), at + 1..0)).next_back()?;
        (at <= span.range().end).then_some((*span, *meaning))
    }

    /// The declared name at `definition`, and all its uses.
    pub fn occurrences(&self, definition: Span) -> impl Iterator<Item = Span> {
        self.names
            .iter()
            .filter(move |(_, meaning)| **meaning == Meaning::Defined(definition))
            .map(|(span, _)| *span)
    }

    pub fn locate(&self, span: Span) -> Location {
        Location { source: self.sources.get(span.source).clone(), range: span.range() }
    }
}
