//! Finds the statements that some code depends on. Any word counts as a use, which errs on the safe side.

use foldhash::HashSet;
use unicode_normalization::UnicodeNormalization;

use crate::syntax::tree::{Statement, StatementKind};
use crate::syntax::{self, TokenKind};

/// The names that are still wanted, on the way from the code back to the start of its script.
pub(crate) struct Needs(HashSet<String>);

impl Needs {
    pub fn of(code: &str) -> Self {
        Self(names_in(code).collect())
    }

    /// Whether the next `statement` of `script` on that way is needed. One that has no name always is, as a `use`.
    pub fn includes(&mut self, statement: &Statement, script: &str) -> bool {
        let (name, span) = match &statement.kind {
            StatementKind::Declare(declaration) => (&declaration.name, statement.span),
            StatementKind::Let(name, _) => (name, statement.span),
            StatementKind::Function(function) => (&function.name, statement.span),
            StatementKind::For(binder, _) => (&binder.name, binder.list.span),
            _ => return true,
        };
        let is_needed = self.0.contains(name.text.as_str());
        if is_needed {
            self.0.extend(names_in(&script[span.range()]));
        }
        is_needed
    }
}

fn names_in(text: &str) -> impl Iterator<Item = String> {
    let names = syntax::tokens(text).filter(|token| token.kind == TokenKind::Name);
    names.map(|token| text[token.range].nfc().collect())
}
