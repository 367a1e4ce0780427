//! Builds statements.

use std::sync::Arc;

use super::{TreeBuilder, push};
use crate::diagnostic::Result;
use crate::syntax::grammar::{Rule, SyntaxNode};
use crate::syntax::tree::{
    Binder, Block, Declaration, FunctionDefinition, Name, Save, Statement, StatementKind,
};
use crate::syntax::{Dialect, explain};

impl TreeBuilder<'_> {
    pub(super) fn statements(&mut self, top_level: bool) -> Result<Block> {
        self.each(|this, node| {
            Ok(Statement { kind: this.statement(node, top_level)?, span: this.span(node) })
        })
    }

    fn statement(&mut self, node: SyntaxNode, top_level: bool) -> Result<StatementKind> {
        Ok(match node.rule {
            Rule::let_statement => self.definition()?,
            Rule::show_statement => StatementKind::Show(self.repeat(Self::expression)?),
            Rule::expect_error => StatementKind::ExpectError(self.quoted(), self.block()?),
            Rule::expect_statement => StatementKind::Expect(self.expression()?),
            Rule::test_statement if top_level => StatementKind::Test(self.quoted(), self.block()?),
            Rule::test_statement => {
                return Err(explain::nested_test(self.span(node).to(self.quoted().span)));
            }
            Rule::for_statement => StatementKind::For(Box::new(self.binder()?), self.block()?),
            Rule::if_statement => self.branches()?,
            Rule::use_statement => StatementKind::Use(self.quoted()),
            Rule::save_statement => {
                StatementKind::Save(Box::new(Save { value: self.expression()?, path: self.expression()? }))
            }
            Rule::declaration => StatementKind::Declare(Box::new(self.declaration()?)),
            Rule::game => StatementKind::Declare(Box::new(self.game()?)),
            Rule::bare_expression if self.dialect == Dialect::Interactive => {
                StatementKind::Bare(self.expression()?)
            }
            Rule::bare_expression => return Err(explain::bare_expression(self.source, self.span(node))),
            rule => unreachable!("{rule:?} is no statement"),
        })
    }

    fn block(&mut self) -> Result<Block> {
        self.child(|this| this.statements(false))
    }

    fn definition(&mut self) -> Result<StatementKind> {
        let name = self.name();
        let Some(node) = self.take_if(Rule::parameters) else {
            return Ok(StatementKind::Let(name, self.expression()?));
        };
        let parameters = self.inside(node, Self::parameters)?;
        Ok(StatementKind::Function(Arc::new(FunctionDefinition {
            name,
            parameters,
            body: self.expression()?,
        })))
    }

    pub(super) fn parameters(&mut self) -> Result<Vec<Name>> {
        let parameters = self.repeat(|this| Ok(this.name()))?;
        super::word::check_distinct(parameters.iter(), "parameter")?;
        Ok(parameters)
    }

    pub(super) fn binder(&mut self) -> Result<Binder> {
        Ok(Binder { name: self.name(), list: self.expression()? })
    }

    fn branches(&mut self) -> Result<StatementKind> {
        let mut branches = Vec::with_capacity(1);
        while self.peek().is_some_and(|node| node.rule != Rule::block) {
            push(self.budget, &mut branches, (self.expression()?, self.block()?))?;
        }
        let otherwise = self.peek().map(|_| self.block()).transpose()?;
        Ok(StatementKind::If(branches, otherwise))
    }

    fn declaration(&mut self) -> Result<Declaration> {
        let kind = self.take();
        let keyword = self.written(kind).into();
        let name = self.name();
        Ok(Declaration { keyword, name, settings: self.child(Self::fields)?, rules: None })
    }
}
