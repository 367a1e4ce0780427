//! Parses a whole source, statement by statement, and goes on after an error.

use super::build::TreeBuilder;
use super::grammar::{self, GrammarError, STACK_BYTES, SyntaxNode};
use super::split::{Segment, SegmentEnd, Splitter};
use super::tree::Block;
use super::{Dialect, explain, recovery};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::source::Source;

/// After this many errors the rest of the text is not read.
pub(super) const MOST_ERRORS: usize = 20;

/// Each bracket that is never closed makes the rest of the text be read again. Parsing ends when that adds up
/// to this much more than the whole text.
const REREAD_BYTES: usize = 4 << 20;

/// All that a source says: its whole statements, how they are written, and the errors of the broken ones.
#[derive(Debug, Default)]
pub(crate) struct SyntaxTree {
    pub statements: Block,
    /// The concrete syntax of those statements, in the order of the source. It has a place for what the abstract
    /// syntax leaves out: parentheses, the spelling of each literal and operator, and the order of a game's rules.
    pub nodes: Vec<SyntaxNode>,
    /// In order, and at most one for a statement.
    pub errors: Vec<Diagnostic>,
}

impl SyntaxTree {
    /// If the budget runs out, the tree is empty and that is its only error.
    pub fn parse(source: &Source, dialect: Dialect, budget: &Budget) -> Self {
        let mut parser = ScriptParser::new(source, dialect, budget);
        match stacker::maybe_grow(STACK_BYTES, STACK_BYTES, || parser.statements()) {
            Ok(()) => parser.tree,
            Err(stop) => Self { errors: vec![stop], ..Self::default() },
        }
    }
}

pub(super) struct ScriptParser<'a> {
    source: &'a Source,
    budget: &'a Budget,
    builder: TreeBuilder<'a>,
    pub tree: SyntaxTree,
}

impl<'a> ScriptParser<'a> {
    pub fn new(source: &'a Source, dialect: Dialect, budget: &'a Budget) -> Self {
        Self {
            source,
            budget,
            builder: TreeBuilder::new(source, dialect, budget),
            tree: SyntaxTree::default(),
        }
    }

    /// Fails only if the budget runs out.
    fn statements(&mut self) -> Result<()> {
        let text = &self.source.text;
        let mut splitter = Splitter::new(text, 0, self.budget);
        // An error before the byte `synchronised` may be a consequence of the last one, and is not reported.
        let (mut synchronised, mut retries, mut reread) = (0, 0, 0);
        while let Some(segment) = splitter.next_statement()? {
            let Err(error) = self.statement(&segment) else { continue };
            if error.ends_the_run() || error.is(Code::LimitMemory) {
                return Err(error);
            }
            let comment_end = recovery::end_of_foreign_comment(text, &error);
            if segment.range.start >= synchronised {
                synchronised = comment_end.unwrap_or_else(|| recovery::synchronise(text, &segment, &error));
                retries = 0;
                self.tree.errors.push(error);
            }
            retries += 1;
            let swallowed = || {
                recovery::swallowed_statement(text, &segment, synchronised).filter(|_| retries <= MOST_ERRORS)
            };
            let next = comment_end.or_else(swallowed).unwrap_or(synchronised);
            reread += segment.range.end.saturating_sub(next);
            if self.tree.errors.len() == MOST_ERRORS || reread > text.len() + REREAD_BYTES {
                break;
            }
            splitter = Splitter::new(text, next, self.budget);
        }
        Ok(())
    }

    /// Adds what `segment` holds to the tree, or nothing if it is broken.
    pub fn statement(&mut self, segment: &Segment) -> Result<()> {
        let source = self.source;
        let nodes = match (grammar::run(&source.text, segment, self.budget)?, &segment.end) {
            (Err(GrammarError::OutOfStack { at }), _) => return Err(explain::too_deep(source, at..at)),
            (Err(GrammarError::Mismatch { at, expected }), end)
                if at < segment.range.end || !matches!(end, SegmentEnd::TooDeep(_)) =>
            {
                return Err(explain::mismatch(source, segment.range.start, at, &expected));
            }
            (_, SegmentEnd::TooDeep(place)) => return Err(explain::too_deep(source, place.clone())),
            (nodes, _) => nodes.unwrap_or_default(),
        };
        let (statements, nodes) = self.builder.script(nodes)?;
        self.budget.grow(&mut self.tree.statements, statements.len())?;
        self.budget.grow(&mut self.tree.nodes, nodes.len())?;
        self.tree.statements.extend(statements);
        self.tree.nodes.extend(nodes);
        Ok(())
    }
}
