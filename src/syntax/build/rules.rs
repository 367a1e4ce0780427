//! Builds the rules of a `game`.

use std::sync::Arc;

use super::{TreeBuilder, push, word};
use crate::diagnostic::Result;
use crate::limits;
use crate::span::Span;
use crate::syntax::explain;
use crate::syntax::grammar::{Rule, SyntaxNode};
use crate::syntax::tree::{
    Act, AimRule, Assignment, Branch, Declaration, EndingRule, Expr, ExprKind, LetRule, MoveRule, Name,
    Operator, ProcedureRule, Role, Rulebook, SetupRule, StrategyLine, StrategyRule, VariableRule, When, Who,
};

impl TreeBuilder<'_> {
    pub(super) fn game(&mut self) -> Result<Declaration> {
        let name = self.name();
        let (variables, moves, endings, skips, aims, strategies) = Default::default();
        let (lets, procedures, setups) = Default::default();
        let mut book = Rulebook {
            name: name.clone(),
            variables,
            lets,
            procedures,
            setups,
            moves,
            endings,
            skips,
            aims,
            strategies,
        };
        let mut settings = vec![];
        while self.peek().is_some() {
            let node = self.take();
            self.budget.check_at(self.next)?;
            self.inside(node, |this| {
                match node.rule {
                    Rule::setting => settings.append(&mut this.fields()?),
                    Rule::variable => book.variables.push(this.variable()?),
                    Rule::let_statement => {
                        let (name, parameters) = (this.name(), this.parameters_if_any()?);
                        book.lets.push(LetRule { name, parameters, value: this.expression()? });
                    }
                    Rule::procedure_rule => {
                        let (name, parameters) = (this.name(), this.parameters_if_any()?.unwrap_or_default());
                        book.procedures.push(ProcedureRule { name, parameters, body: this.body()? });
                    }
                    Rule::setup_rule => {
                        let keyword = Span { end: node.start + "setup".len() as u32, ..this.span(node) };
                        book.setups.push(SetupRule { keyword, body: this.body()? });
                    }
                    Rule::move_rule => book.moves.push(this.move_rule()?),
                    Rule::ending => book.endings.push(this.ending(node, true)?),
                    Rule::skip_rule => book.skips.push(this.expression()?),
                    Rule::aim_rule => {
                        let maximise = this.written(node).starts_with("max");
                        book.aims.push(AimRule {
                            maximise,
                            value: this.expression()?,
                            span: this.span(node),
                        });
                    }
                    _ => {
                        let name = this.name();
                        book.strategies.push(StrategyRule { name, lines: this.each(Self::strategy_line)? });
                    }
                }
                Ok(())
            })?;
        }
        Ok(Declaration { keyword: arcstr::literal!("game"), name, settings, rules: Some(Arc::new(book)) })
    }

    fn variable(&mut self) -> Result<VariableRule> {
        let words = self.take();
        let is_tally = self.written(words).ends_with("tally");
        let role = match self.written(words) {
            "param" => Role::Param,
            "shared" | "tally" => Role::Shared,
            _ => Role::Each,
        };
        Ok(VariableRule { role, is_tally, name: self.name(), value: self.expression()? })
    }

    fn parameters_if_any(&mut self) -> Result<Option<Vec<Name>>> {
        self.take_if(Rule::parameters).map(|node| self.inside(node, Self::parameters)).transpose()
    }

    fn move_rule(&mut self) -> Result<MoveRule> {
        let (name, mut binders) = (self.name(), vec![]);
        while let Some(node) = self.take_if(Rule::choice) {
            if binders.len() == limits::NESTING {
                return Err(explain::too_deep(self.source, self.span(node).range()));
            }
            binders.push(self.inside(node, Self::binder)?);
        }
        word::check_distinct(binders.iter().map(|binder| &binder.name), "argument")?;
        Ok(MoveRule { name, binders, condition: self.guard()?, body: self.body()? })
    }

    fn guard(&mut self) -> Result<Option<Expr>> {
        self.take_if(Rule::guard).map(|node| self.inside(node, Self::expression)).transpose()
    }

    fn strategy_line(&mut self, _: SyntaxNode) -> Result<StrategyLine> {
        let name = self.name();
        let arguments =
            self.take_if(Rule::arguments).map(|node| self.inside(node, Self::arguments)).transpose()?;
        Ok(StrategyLine { name, arguments: arguments.unwrap_or_default(), condition: self.guard()? })
    }

    fn body(&mut self) -> Result<Vec<Act>> {
        self.child(|this| this.each(Self::act))
    }

    fn act(&mut self, node: SyntaxNode) -> Result<Act> {
        Ok(match node.rule {
            Rule::let_act => Act::Let(self.name(), self.expression()?),
            Rule::assignment => {
                let (target, sign) = (self.child(Self::expression)?, self.take());
                let operator = match self.written(sign) {
                    "=" => None,
                    "+=" => Some(Operator::Add),
                    _ => Some(Operator::Subtract),
                };
                Act::Assign(Assignment { target, operator, value: self.expression()? })
            }
            Rule::if_act => {
                let mut branches = vec![];
                while let Some(node) = self.peek() {
                    let (condition, mut span) = (self.guard()?, self.span(node));
                    if condition.is_none() {
                        span.end = span.start + 1;
                    }
                    let branch = Branch { span, condition, body: self.body()? };
                    push(self.budget, &mut branches, branch)?;
                }
                Act::If(branches)
            }
            Rule::for_act => Act::For(self.child(Self::binder)?, self.body()?),
            Rule::while_act => Act::While(self.expression()?, self.body()?),
            Rule::expect_act => Act::Expect(self.expression()?),
            Rule::call_act => Act::Call(self.expression()?),
            Rule::again_act => Act::Again(self.span(node)),
            Rule::pass_act => Act::Pass(self.expression()?),
            _ => Act::End(self.ending(node, false)?),
        })
    }

    fn ending(&mut self, whole: SyntaxNode, at_the_top: bool) -> Result<EndingRule> {
        let node = self.take();
        let word = self.written(node).split(|letter: char| !letter.is_ascii_lowercase()).next();
        let who = self.inside(node, |this| {
            Ok(match word.unwrap_or_default() {
                "mover" => Who::Mover,
                "next" => Who::Next,
                "previous" => Who::Previous,
                "anyone" => Who::Anyone,
                "everyone" => Who::Everyone,
                "nobody" => Who::Nobody,
                "player" => Who::Player(this.expression()?),
                "highest" => Who::Highest(this.expression()?),
                _ => Who::Lowest(this.expression()?),
            })
        })?;
        let when = match self.guard()? {
            None => When::Always,
            Some(Expr { kind: ExprKind::Name(name), .. }) if at_the_top && name == "stuck" => When::Stuck,
            Some(condition) => When::If(condition),
        };
        Ok(EndingRule { who, when, span: self.span(whole) })
    }
}
