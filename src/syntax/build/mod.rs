//! Makes the tree from the grammar's nodes, and checks what a grammar says badly: precedence,
//! repeated names, the order of arguments, and which statements may stand where.

mod expression;
mod operand;
mod rules;
mod statement;
mod word;

use std::hash::BuildHasher;
use std::sync::Arc;

use arcstr::ArcStr;

use super::Dialect;
use super::grammar::{Rule, SyntaxNode};
use super::tree::Block;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::source::Source;
use crate::span::Span;

const INTERNED_WORDS: usize = 256;

pub(super) struct TreeBuilder<'a> {
    source: &'a Source,
    dialect: Dialect,
    budget: &'a Budget,
    nodes: Vec<SyntaxNode>,
    /// The index of the first node that has not been read.
    next: usize,
    /// The end of the node whose children are being read.
    end: u32,
    /// The levels of nesting that no bracket shows.
    unbracketed: usize,
    /// Recent words by their hash, so that a million `swap`s share one allocation.
    words: Vec<ArcStr>,
    /// The field names of the latest record, which the rows of a table share.
    fields: Arc<[ArcStr]>,
}

impl<'a> TreeBuilder<'a> {
    pub fn new(source: &'a Source, dialect: Dialect, budget: &'a Budget) -> Self {
        let (words, fields) = (vec![ArcStr::new(); INTERNED_WORDS], Arc::default());
        Self { source, dialect, budget, nodes: Vec::new(), next: 0, end: 0, unbracketed: 0, words, fields }
    }

    /// Builds the top-level statements that `nodes` describe, and hands the nodes back.
    pub fn script(&mut self, nodes: Vec<SyntaxNode>) -> Result<(Block, Vec<SyntaxNode>)> {
        (self.nodes, self.next, self.end, self.unbracketed) = (nodes, 0, u32::MAX, 0);
        let statements = self.statements(true)?;
        Ok((statements, std::mem::take(&mut self.nodes)))
    }

    /// The next child of the current node.
    fn peek(&self) -> Option<SyntaxNode> {
        self.nodes.get(self.next).copied().filter(|node| node.start < self.end)
    }

    fn take_if(&mut self, rule: Rule) -> Option<SyntaxNode> {
        self.peek().filter(|node| node.rule == rule).map(|_| self.take())
    }

    /// Takes a child that the grammar requires.
    fn take(&mut self) -> SyntaxNode {
        self.next += 1;
        self.nodes[self.next - 1]
    }

    /// Reads all the children of `node`, which has just been taken.
    fn inside<T>(&mut self, node: SyntaxNode, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.end, node.end);
        let result = read(self)?;
        debug_assert!(self.peek().is_none(), "a child of {:?} was not read", node.rule);
        self.end = outer;
        Ok(result)
    }

    /// Takes a child that the grammar requires, and reads its children.
    fn child<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let node = self.take();
        self.inside(node, read)
    }

    /// Calls `read` until the current node has no more children.
    fn repeat<T>(&mut self, read: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut all = Vec::new();
        while self.peek().is_some() {
            push(self.budget, &mut all, read(self)?)?;
        }
        all.shrink_to_fit();
        Ok(all)
    }

    /// Reads each remaining child, from its own children.
    fn each<T>(&mut self, read: impl Fn(&mut Self, SyntaxNode) -> Result<T>) -> Result<Vec<T>> {
        self.repeat(|this| {
            let node = this.take();
            this.inside(node, |this| read(this, node))
        })
    }

    fn span(&self, node: SyntaxNode) -> Span {
        Span { source: self.source.id, start: node.start, end: node.end }
    }

    fn written(&self, node: SyntaxNode) -> &'a str {
        self.source.slice(self.span(node))
    }

    fn intern(&mut self, word: &str) -> ArcStr {
        let hash = foldhash::fast::FixedState::default().hash_one(word);
        let slot = &mut self.words[hash as usize % INTERNED_WORDS];
        if *slot != word {
            *slot = word.into();
        }
        slot.clone()
    }
}

/// Adds to a list that may grow as long as the source.
fn push<T>(budget: &Budget, list: &mut Vec<T>, item: T) -> Result<()> {
    budget.check_at(list.len())?;
    budget.grow(list, 1)?;
    list.push(item);
    Ok(())
}
