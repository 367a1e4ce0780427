//! Builds operands and their suffixes: calls, lists, records, queries and indexes.

use super::{TreeBuilder, push, word};
use crate::diagnostic::Result;
use crate::limits::NESTING;
use crate::syntax::explain;
use crate::syntax::grammar::{Rule, SyntaxNode};
use crate::syntax::tree::{
    Argument, CallExpr, Clause, Comprehension, Expr, ExprKind, Name, RecordLiteral, Rolls, Suffix,
    SuffixKind, Suffixed,
};

impl TreeBuilder<'_> {
    /// The operand that begins with `node`, which has been taken, and its suffixes.
    pub(super) fn suffixed(&mut self, node: SyntaxNode) -> Result<Expr> {
        let receiver = self.operand(node)?;
        let is_suffix = |node: &SyntaxNode| matches!(node.rule, Rule::query | Rule::index);
        if !self.peek().as_ref().is_some_and(is_suffix) {
            return Ok(receiver);
        }
        let mut suffixes = Vec::with_capacity(1);
        let mut span = receiver.span;
        while let Some(node) = self.peek().filter(is_suffix) {
            self.next += 1;
            let suffix = Suffix { kind: self.inside(node, |this| this.suffix(node))?, span: self.span(node) };
            span = span.to(suffix.span);
            push(self.budget, &mut suffixes, suffix)?;
        }
        Ok(Expr {
            kind: ExprKind::Suffixed(Box::new(Suffixed { receiver, suffixes: suffixes.into() })),
            span,
        })
    }

    fn suffix(&mut self, node: SyntaxNode) -> Result<SuffixKind> {
        if node.rule == Rule::index {
            return Ok(SuffixKind::Index(self.expression()?));
        }
        let name = self.name();
        let arguments = self.take_if(Rule::arguments).map(|node| self.inside(node, Self::arguments));
        Ok(SuffixKind::Query(name, arguments.transpose()?))
    }

    fn operand(&mut self, node: SyntaxNode) -> Result<Expr> {
        let mut span = self.span(node);
        let kind = match node.rule {
            Rule::number => word::number(self.written(node)),
            Rule::dice => word::dice(self.written(node)),
            Rule::truth => ExprKind::Truth(self.written(node) == "true"),
            Rule::text => ExprKind::Text(self.text_of(node)),
            Rule::name => {
                let name = self.name_of(node);
                match self.take_if(Rule::arguments).or_else(|| self.take_if(Rule::rolling)) {
                    Some(arguments) => {
                        span = span.to(self.span(arguments));
                        self.inside(arguments, |this| this.call(name))?
                    }
                    None => ExprKind::Name(name.text),
                }
            }
            Rule::group => self.inside(node, Self::expression)?.kind,
            Rule::list => self.inside(node, Self::list)?,
            Rule::record => self.inside(node, Self::record)?,
            rule => unreachable!("{rule:?} is no operand"),
        };
        Ok(Expr { kind, span })
    }

    /// The grammar allows clauses only after the first argument of `die` and `chance`.
    fn call(&mut self, name: Name) -> Result<ExprKind> {
        let arguments = self.arguments()?;
        if self.peek().is_none() {
            return Ok(ExprKind::Call(Box::new(CallExpr { name, arguments })));
        }
        let (item, first_node) = (arguments.into_vec().remove(0).value, self.next);
        let clauses = self.clauses()?;
        let mut reads = vec![0; clauses.len()];
        for at in first_node..self.next {
            let Some(node) = Some(self.nodes[at]).filter(|node| node.rule == Rule::name) else { continue };
            let mention = self.name_of(node);
            let clause = clauses.partition_point(|clause| last_of(clause).span.end <= node.start);
            let defines =
                |clause: &Clause| matches!(clause, Clause::For(binder) if binder.name.text == mention.text);
            reads[clause] =
                reads[clause].max(clauses[..clause].iter().rposition(defines).map_or(0, |at| at + 1));
        }
        Ok(ExprKind::Rolls(Box::new(Rolls { asks_chance: name.text == "chance", item, clauses, reads })))
    }

    pub(super) fn arguments(&mut self) -> Result<Box<[Argument]>> {
        let mut arguments = Vec::new();
        while self.peek().is_some_and(|node| node.rule != Rule::for_clause) {
            let name = self.take_if(Rule::key).map(|node| self.name_of(node));
            let value = self.expression()?;
            if name.is_none()
                && let Some(Argument { name: Some(named), .. }) = arguments.last()
            {
                return Err(explain::positional_after_named(self.source, named, value.span));
            }
            push(self.budget, &mut arguments, Argument { name, value })?;
        }
        Ok(arguments.into())
    }

    fn list(&mut self) -> Result<ExprKind> {
        let mut items = Vec::new();
        while self.peek().is_some() {
            let item = self.expression()?;
            if self.peek().is_some_and(|node| node.rule == Rule::for_clause) {
                return Ok(ExprKind::Comprehension(Box::new(Comprehension {
                    item,
                    clauses: self.clauses()?,
                })));
            }
            push(self.budget, &mut items, item)?;
        }
        Ok(ExprKind::List(items.into()))
    }

    fn clauses(&mut self) -> Result<Vec<Clause>> {
        let mut clauses = Vec::with_capacity(1);
        while let Some(node) = self.take_if(Rule::for_clause).or_else(|| self.take_if(Rule::if_clause)) {
            if clauses.len() == NESTING {
                return Err(explain::too_deep(self.source, self.span(node).range()));
            }
            clauses.push(match node.rule {
                Rule::for_clause => Clause::For(self.inside(node, Self::binder)?),
                _ => Clause::If(self.inside(node, Self::expression)?),
            });
        }
        Ok(clauses)
    }

    pub(super) fn fields(&mut self) -> Result<Vec<(Name, Expr)>> {
        self.repeat(|this| Ok((this.name(), this.expression()?)))
    }

    fn record(&mut self) -> Result<ExprKind> {
        let fields = self.fields()?;
        let names = fields.iter().map(|(name, _)| name);
        if !names.clone().map(|name| &name.text).eq(self.fields.iter()) {
            word::check_distinct(names.clone(), "field")?;
            self.fields = names.map(|name| name.text.clone()).collect();
        }
        let values = fields.into_iter().map(|(_, value)| value).collect();
        Ok(ExprKind::Record(Box::new(RecordLiteral { fields: self.fields.clone(), values })))
    }
}

/// The expression with which `clause` ends.
fn last_of(clause: &Clause) -> &Expr {
    match clause {
        Clause::For(binder) => &binder.list,
        Clause::If(condition) => condition,
    }
}
