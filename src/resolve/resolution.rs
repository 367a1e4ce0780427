//! What resolving a statement finds.

use arcstr::ArcStr;

use super::definition::{Definition, RuleWord};
use crate::diagnostic::Diagnostic;
use crate::span::Span;

#[derive(Default)]
pub(crate) struct Resolution {
    /// In the order of the text.
    pub references: Vec<Reference>,
    /// In the order in which they are to be reported.
    pub errors: Vec<NameError>,
    pub open: Vec<OpenName>,
}

/// A name in a question about a game, which must be one of that game's.
pub(crate) struct OpenName {
    /// The global that holds the game, if the text shows one.
    pub game: Option<ArcStr>,
    pub name: UnknownName,
}

/// One use of a name.
pub(crate) struct Reference {
    pub span: Span,
    pub definition: Definition,
}

pub(crate) enum NameError {
    /// The caller words this one, since a good help needs the built-ins and the text of the script.
    Unknown(UnknownName),
    Invalid(Diagnostic),
}

pub(crate) struct UnknownName {
    pub name: ArcStr,
    pub span: Span,
    /// What the statement itself defines that is visible here, outermost first.
    pub visible: Vec<Definition>,
    pub words: &'static [RuleWord],
    /// The setting or named argument in whose value it stands, or the question in whose ordinary argument.
    pub setting: Option<ArcStr>,
}

impl Resolution {
    /// The uses of names within `span`.
    pub fn references_in(&self, span: Span) -> &[Reference] {
        let before = |end: u32| self.references.partition_point(|reference| reference.span.start < end);
        &self.references[before(span.start)..before(span.end)]
    }

    /// What the name that is used at `span` refers to.
    pub fn definition_at(&self, span: Span) -> Option<&Definition> {
        let index =
            self.references.binary_search_by_key(&span.start, |reference| reference.span.start).ok()?;
        Some(&self.references[index].definition)
    }
}
