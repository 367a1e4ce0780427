//! Groups a flat row of terms and operators, by precedence climbing.

use super::{TreeBuilder, push};
use crate::diagnostic::Result;
use crate::limits::NESTING;
use crate::span::Span;
use crate::syntax::explain;
use crate::syntax::grammar::{Rule, SyntaxNode};
use crate::syntax::operators::{self, Precedence};
use crate::syntax::tree::{
    Close, Conditional, Exponent, Expr, ExprKind, Operator, OperatorChain, Power, Prefix, PrefixOperator,
};

#[derive(Clone, Copy)]
struct Infix {
    level: Precedence,
    /// `None` for `^`, `~=` and `within`, which are not links of a chain.
    operator: Option<Operator>,
    span: Span,
}

impl TreeBuilder<'_> {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        let expression = self.at_level(Precedence::Or)?;
        match self.infix() {
            Some(within) => Err(explain::stray_within(self.source, &expression, within.span)),
            None => Ok(expression),
        }
    }

    /// The operator that comes next, if one does.
    fn infix(&self) -> Option<Infix> {
        let node = self.peek().filter(|node| node.rule == Rule::operator)?;
        let (level, operator) = operators::infix(self.written(node))?;
        Some(Infix { level, operator, span: self.span(node) })
    }

    fn take_infix(&mut self, level: Precedence) -> Option<Infix> {
        let infix = self.infix().filter(|infix| infix.level == level)?;
        self.next += 1;
        Some(infix)
    }

    /// An expression whose operators bind at least as tightly as `loosest`.
    fn at_level(&mut self, loosest: Precedence) -> Result<Expr> {
        let mut left = self.term(loosest)?;
        while let Some(infix) = self.infix().filter(|infix| infix.level >= loosest) {
            left = match (infix.level, infix.operator) {
                (Precedence::Power, _) => self.power(left)?,
                (Precedence::Comparison | Precedence::Pair, _) => self.unchained(left, infix)?,
                (level, _) => self.chain(left, level)?,
            };
        }
        Ok(left)
    }

    fn chain(&mut self, first: Expr, level: Precedence) -> Result<Expr> {
        let mut links = Vec::with_capacity(1);
        let mut span = first.span;
        while let Some(Infix { operator: Some(operator), .. }) = self.take_infix(level) {
            let operand = self.at_level(level.tighter())?;
            span = span.to(operand.span);
            push(self.budget, &mut links, (operator, operand))?;
        }
        Ok(Expr { kind: ExprKind::Chain(Box::new(OperatorChain { first, links: links.into() })), span })
    }

    /// A comparison, a teleporter or a range.
    fn unchained(&mut self, left: Expr, infix: Infix) -> Result<Expr> {
        self.next += 1;
        let right = self.at_level(infix.level.tighter())?;
        let within = if infix.operator.is_none() { self.take_infix(Precedence::Within) } else { None };
        let tolerance = within.map(|_| self.at_level(Precedence::Sum)).transpose()?;
        let span = left.span.to(tolerance.as_ref().unwrap_or(&right).span);
        if let Some(second) = self.infix().filter(|second| second.level >= infix.level) {
            let comparing = second.level == Precedence::Comparison;
            return Err(explain::chained(self.source, infix.span, right.span, second.span, comparing));
        }
        let kind = match infix.operator {
            Some(operator) => {
                ExprKind::Chain(Box::new(OperatorChain { first: left, links: Box::new([(operator, right)]) }))
            }
            None => ExprKind::Close(Box::new(Close { left, right, tolerance })),
        };
        Ok(Expr { kind, span })
    }

    fn power(&mut self, base: Expr) -> Result<Expr> {
        let mut exponents = Vec::with_capacity(1);
        let mut span = base.span;
        while self.take_infix(Precedence::Power).is_some() {
            let negated = self.take_all(Rule::negate) % 2 == 1;
            let value = self.term(Precedence::Power)?;
            span = span.to(value.span);
            push(self.budget, &mut exponents, Exponent { negated, value })?;
        }
        Ok(Expr { kind: ExprKind::Power(Box::new(Power { base, exponents: exponents.into() })), span })
    }

    /// An operand, or a prefix with all that it governs.
    fn term(&mut self, level: Precedence) -> Result<Expr> {
        let node = self.take();
        match node.rule {
            Rule::negate => self.prefixed(node, PrefixOperator::Minus, Precedence::Power),
            Rule::not_word if level <= Precedence::Not => {
                self.prefixed(node, PrefixOperator::Not, Precedence::Comparison)
            }
            Rule::not_word => {
                self.deeper(node, |this| this.prefixed(node, PrefixOperator::Not, Precedence::Comparison))
            }
            Rule::conditional => self.deeper(node, |this| this.conditional(node)),
            _ => self.suffixed(node),
        }
    }

    fn take_all(&mut self, rule: Rule) -> usize {
        std::iter::from_fn(|| self.take_if(rule)).count()
    }

    fn prefixed(&mut self, first: SyntaxNode, operator: PrefixOperator, level: Precedence) -> Result<Expr> {
        let count = 1 + self.take_all(first.rule);
        let operand = self.at_level(level)?;
        let span = self.span(first).to(operand.span);
        Ok(Expr { kind: ExprKind::Prefix(Box::new(Prefix { operator, count, operand })), span })
    }

    fn conditional(&mut self, first: SyntaxNode) -> Result<Expr> {
        let mut branches = Vec::with_capacity(1);
        let mut next = Some(first);
        while let Some(node) = next {
            let branch = self.inside(node, |this| Ok((this.expression()?, this.expression()?)))?;
            push(self.budget, &mut branches, branch)?;
            next = self.take_if(Rule::conditional);
        }
        let otherwise = self.at_level(Precedence::Or)?;
        let span = self.span(first).to(otherwise.span);
        Ok(Expr { kind: ExprKind::If(Box::new(Conditional { branches, otherwise })), span })
    }

    /// Counts a level of nesting that has no bracket, as in `1 + if a then b else 1 + if …`.
    fn deeper(&mut self, node: SyntaxNode, read: impl FnOnce(&mut Self) -> Result<Expr>) -> Result<Expr> {
        if self.unbracketed == NESTING {
            return Err(explain::too_deep(self.source, self.span(node).range()));
        }
        self.unbracketed += 1;
        let expression = read(self)?;
        self.unbracketed -= 1;
        Ok(expression)
    }
}
