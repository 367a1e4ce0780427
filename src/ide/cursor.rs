//! Sees a place in a document as the REPL would: as an entry that is being typed, in a session of what came before.

use super::Document;
use super::before::Before;
use super::recover::Recovered;
use crate::eval::Script;
use crate::host::Host;
use crate::resolve::Needs;
use crate::session::Session;
use crate::source::line_at;
use crate::syntax::tree::{Statement, StatementKind};
use crate::syntax::{self, TokenKind};

pub(super) struct Cursor {
    /// From the start of a top-level statement up to the cursor.
    pub typed: String,
    script: Script,
    session: Session,
}

impl Document<'_> {
    pub(super) fn cursor(&self, at: usize) -> Cursor {
        let mut session = self.session.clone();
        let source = session.add_source(self.path, self.text.into());
        let Recovered { tree, text, broken } = Recovered::lines(&source, session.budget());
        let starts = tree.statements.iter().map(|statement| statement.span.range().start);
        // A placeholder lies inside its broken statement.
        let starts = starts.filter(|start| !broken.iter().any(|gap| gap.contains(start)));
        let start = starts.chain(broken.iter().map(|gap| gap.start)).filter(|start| *start <= at).max();
        let start = start.unwrap_or(0);
        let line = line_at(self.text, at).start.max(start);
        let typed = [&text[start..line], &self.text[line..at]].concat();
        Cursor { typed, script: Script { source, statements: tree.statements }, session }
    }
}

impl Cursor {
    /// The tokens of `typed`, without its comments.
    pub fn before(&self) -> Before<'_> {
        let tokens = syntax::tokens(&self.typed).filter(|token| token.kind != TokenKind::Comment);
        Before { typed: &self.typed, tokens: tokens.collect() }
    }

    /// Has the names that are visible at the byte `at`. Only those that the statement there depends on get their
    /// values, so that the rest of a long or slow script costs nothing.
    pub fn session(&self, at: usize, host: &mut dyn Host) -> Session {
        let mut statements = vec![];
        visible(&self.script.statements, at, &mut statements);
        let mut needs = Needs::of(&self.typed);
        for (statement, is_needed) in statements.iter_mut().rev() {
            *is_needed = needs.includes(statement, &self.script.source.text);
        }
        let mut session = self.session.clone();
        session.define_names(&self.script, &statements, host);
        session
    }
}

/// Adds the statements whose names can be seen from the byte `at`: those before it, and the loops round it.
fn visible<'t>(statements: &'t [Statement], at: usize, found: &mut Vec<(&'t Statement, bool)>) {
    use StatementKind::{ExpectError, For, If, Test};
    let has_begun = |statement: &Statement| statement.span.range().start < at;
    for statement in statements.iter().take_while(|statement| has_begun(statement)) {
        match (&statement.kind, statement.span.range().end < at) {
            (kind, true) if kind.is_definition() => found.push((statement, false)),
            (For(binder, body), false) if binder.list.span.range().end < at => {
                found.push((statement, false));
                visible(body, at, found);
            }
            (Test(_, body) | ExpectError(_, body), false) => visible(body, at, found),
            (If(branches, otherwise), false) => {
                let mut bodies = branches.iter().map(|(_, body)| body).chain(otherwise);
                if let Some(body) = bodies.rfind(|body| body.first().is_some_and(has_begun)) {
                    visible(body, at, found);
                }
            }
            _ => {}
        }
    }
}
