//! Runs statements and blocks.

use std::sync::Arc;
use std::time::Duration;

use super::context::Script;
use super::evaluator::{Evaluator, Mode};
use super::expression::check_commas;
use super::failure::{Evaluated, MapError, NoValue};
use super::present;
use super::scope::{Binding, Closure};
use crate::budget::Stop;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits::with_stack;
use crate::platform::Instant;
use crate::report::Shown;
use crate::resolve::{self, Resolution};
use crate::syntax::tree::{Block, Expr, Name, Statement, StatementKind};
use crate::value::Value;
use crate::words;

/// Chooses the tests to run, and hears how each went.
pub(crate) trait TestListener {
    fn wants(&mut self, name: &str) -> bool;
    fn finished(&mut self, name: &str, outcome: Result<()>, shown: Vec<Shown>, took: Duration);
}

impl Evaluator<'_> {
    /// Runs a whole script. Its names join the scope only if it succeeds.
    pub fn script(mut self, script: &Script, mut tests: Option<&mut dyn TestListener>) -> Result<()> {
        self.begin_file(script);
        let outer = self.scope.enter(false);
        let outcome =
            script.statements.iter().try_for_each(|statement| match (&statement.kind, &mut tests) {
                (StatementKind::Test(name, body), Some(tests)) => self.test(&name.text, body, &mut **tests),
                _ => self.statement(statement),
            });
        let declared: Vec<_> = self.scope.leave(outer).collect();
        outcome?;
        declared.into_iter().for_each(|symbol| self.scope.bind(symbol.name, symbol.binding, symbol.declared));
        Ok(())
    }

    fn test(&mut self, name: &str, body: &Block, tests: &mut dyn TestListener) -> Result<()> {
        if !tests.wants(name) {
            return Ok(());
        }
        let started = Instant::now();
        self.captured = Some(vec![]);
        let outcome = self.block(body, false, None);
        let shown = self.captured.take().unwrap_or_default();
        if outcome.as_ref().is_err_and(Diagnostic::ends_the_run) {
            return outcome;
        }
        tests.finished(
            name,
            outcome.map_err(|error| error.with_sources(&self.context.sources)),
            shown,
            started.elapsed(),
        );
        Ok(())
    }

    /// Runs `body` in a scope of its own, which starts with `variable`.
    pub(super) fn block(
        &mut self,
        body: &Block,
        control: bool,
        variable: Option<(&Name, Value)>,
    ) -> Result<()> {
        let outer = self.scope.enter(control);
        if let Some((name, value)) = variable {
            self.scope.bind_loop_variable(name.text.clone(), Binding::Value(value), name.span);
        }
        let outcome = with_stack(|| body.iter().try_for_each(|statement| self.statement(statement)));
        self.scope.leave(outer);
        outcome
    }

    pub(super) fn statement(&mut self, statement: &Statement) -> Result<()> {
        let (resolution, mut errors) = self.resolve(&statement.kind, 1);
        errors.pop().map_or_else(|| self.perform(statement, resolution), Err)
    }

    /// Runs a statement whose names are all resolved.
    pub(super) fn perform(&mut self, statement: &Statement, resolution: Resolution) -> Result<()> {
        match self.execute(statement, resolution).map_error(|error| error.or_at(statement.span)) {
            Ok(()) => {}
            Err(NoValue::Unknown) => self.define_as_unknown(&statement.kind),
            Err(NoValue::Error(error)) => return Err(error),
        }
        Ok(())
    }

    fn execute(&mut self, statement: &Statement, resolution: Resolution) -> Evaluated<()> {
        self.tick()?;
        match &statement.kind {
            StatementKind::Declare(declaration) => {
                let game = self.declarations.declare(self, declaration, resolution)?;
                self.define(&declaration.name, Binding::Value(game));
            }
            StatementKind::Let(name, value) => {
                let value = self.evaluate(value)?;
                self.define(name, Binding::Value(value));
            }
            StatementKind::Function(function) => {
                let captured = self.globals_in(&resolution);
                let loop_variables =
                    captured.keys().filter(|name| self.scope.is_loop_variable(name)).cloned().collect();
                let (function, resolution) = (function.clone(), Arc::new(resolution));
                let closure = Closure { function, resolution, captured, loop_variables };
                self.define_all(&statement.kind, Binding::Function(Arc::new(closure)));
            }
            StatementKind::Show(exprs) => {
                check_commas(exprs)?;
                let values = self.evaluate_all(exprs)?;
                self.show(exprs, &values)?;
            }
            StatementKind::Bare(expr) => {
                let value = self.evaluate(expr)?;
                self.show(std::slice::from_ref(expr), std::slice::from_ref(&value))?;
                self.scope.bind(arcstr::literal!("_"), Binding::Value(value), expr.span);
            }
            StatementKind::Expect(condition) => self.expect(condition)?,
            StatementKind::ExpectError(code, body) => self.expect_error(code, body)?,
            StatementKind::Test(..) => {}
            StatementKind::For(binder, body) => {
                for item in self.sequence(&binder.list, None)?.iter() {
                    self.tick()?;
                    self.block(body, true, Some((&binder.name, item.clone()))).map_err(|error| {
                        error.via(
                            binder.name.span,
                            format!("while `{}` is {}", binder.name.text, item.brief()),
                        )
                    })?;
                }
            }
            StatementKind::If(branches, otherwise) => {
                if let Some(body) = self.chosen_branch(branches, otherwise.as_ref())? {
                    self.block(body, true, None)?;
                }
            }
            StatementKind::Use(path) => self.use_file(path)?,
            StatementKind::Save(save) => self.save(save)?,
        }
        Ok(())
    }

    pub(super) fn chosen_branch<'t>(
        &mut self,
        branches: &'t [(Expr, Block)],
        otherwise: Option<&'t Block>,
    ) -> Evaluated<Option<&'t Block>> {
        for (condition, body) in branches {
            if self.condition(condition, "`if`")? {
                return Ok(Some(body));
            }
        }
        Ok(otherwise)
    }

    pub fn define(&mut self, name: &Name, binding: Binding) {
        self.scope.bind(name.text.clone(), binding, name.span);
    }

    pub(super) fn define_as_unknown(&mut self, statement: &StatementKind) {
        self.define_all(statement, Binding::Unknown);
    }

    /// Binds each symbol that `statement` defines.
    fn define_all(&mut self, statement: &StatementKind, binding: Binding) {
        for name in resolve::defined_by(statement, &|name| self.builtins.visibility(name)) {
            self.define(&name, binding.clone());
        }
    }

    fn show(&mut self, exprs: &[Expr], values: &[Value]) -> Result<()> {
        if self.mode == Mode::Check {
            return Ok(());
        }
        if values.len() > 1 {
            present::measure(values, self.budget())?;
        }
        let item = |(expr, value): (&Expr, _)| {
            present::item(value, self.budget()).map_err(|error| error.or_at(expr.span))
        };
        let shown = Shown {
            picture: None,
            items: exprs.iter().zip(values).map(item).collect::<Result<_>>()?,
            span: exprs.first().map(|expr| expr.span),
        };
        match &mut self.captured {
            Some(captured) => captured.push(shown),
            None => self.host.show(&shown).map_err(|error| {
                if let Some(stop) = Stop::behind(&error) {
                    return stop.into();
                }
                Diagnostic::new(Code::IoOutput, format!("cannot write the output: {}", words::cause(&error)))
                    .with_help("check that there is room where the output goes")
            })?,
        }
        Ok(())
    }
}
