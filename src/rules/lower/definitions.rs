//! Lowers the uses of a game's `let`s and procedures, by writing them out in place.

use super::Lowering;
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::call::{not_a_value, too_deep};
use crate::eval::failure::{Evaluated, MapError};
use crate::eval::signature::arrange;
use crate::limits;
use crate::resolve::{Definition, DefinitionKind};
use crate::rules::ir::{Atom, Condition};
use crate::span::Span;
use crate::syntax::tree::{Argument, Expr, ExprKind, Name, Operator};

/// A use of a `let`, whose arguments have been worked out.
pub(super) struct LetUse {
    index: usize,
    arguments: Vec<Atom>,
    span: Span,
}

impl Lowering<'_> {
    /// The use of a `let` that `expr` is, if it is one.
    pub(super) fn as_let(&mut self, expr: &Expr) -> Evaluated<Option<LetUse>> {
        match &expr.kind {
            ExprKind::Name(_) => self.let_at(expr.span, None, expr.span),
            ExprKind::Call(call) => self.let_at(call.name.span, Some(&call.arguments), expr.span),
            _ => Ok(None),
        }
    }

    /// The use at `span`, if the name that is `written` there is that of a `let`.
    pub(super) fn let_at(
        &mut self,
        written: Span,
        arguments: Option<&[Argument]>,
        span: Span,
    ) -> Evaluated<Option<LetUse>> {
        let Some(&DefinitionKind::Let(index)) = self.definition(written).map(|it| &it.kind) else {
            return Ok(None);
        };
        let rule = &self.instance.book.lets[index];
        let name = Name { text: rule.name.text.clone(), span: written };
        let arguments = match (&rule.parameters, arguments) {
            (Some(parameters), Some(arguments)) => self.arranged(&name, parameters, arguments, span)?,
            (None, None) => vec![],
            (Some(_), None) => return Err(not_a_value(&name.text, span).into()),
            (None, Some(_)) => {
                let error = Diagnostic::new(Code::Type, format!("`{}` takes no arguments", name.text));
                let error = error.label(span, "called here").label(rule.name.span, "declared without any");
                return Err(error.with_help(format!("write just `{}`", name.text)).into());
            }
        };
        Ok(Some(LetUse { index, arguments, span }))
    }

    /// Lets `lower` have the expression of the `let`, with its parameters bound.
    pub(super) fn inline_let<T>(
        &mut self,
        LetUse { index, arguments, span }: &LetUse,
        lower: impl FnOnce(&mut Self, &Expr) -> Evaluated<T>,
    ) -> Evaluated<T> {
        let rule = &self.instance.book.lets[*index];
        let parameters = rule.parameters.as_deref().unwrap_or_default();
        self.with_arguments(&rule.name, parameters, arguments, *span, |this| lower(this, &rule.value))
    }

    /// The value of a `let` to the player in `seat`.
    pub(super) fn let_of_seat(&mut self, used: &LetUse, seat: usize) -> Evaluated<Atom> {
        self.in_seat(seat, |this| this.inline_let(used, Self::value))
    }

    /// The same for a seat `number` from 1. It is worked out for that seat alone, since it may fail for another.
    pub(super) fn let_of_number(&mut self, used: &LetUse, number: &Atom) -> Evaluated<Atom> {
        let (mut arms, mut values) = (vec![], vec![]);
        for seat in 0..self.players() {
            let is_this = match seat + 1 == self.players() {
                true => Condition::Constant(true),
                false => {
                    self.compare(Operator::Equal, number.clone(), (seat as i64 + 1).into(), used.span)?
                }
            };
            if is_this.can_be(true) {
                let (arm, value) = self.nested(|this| this.let_of_seat(used, seat))?;
                values.extend(arm.reachable.then_some((value, used.span)));
                let is_last = !is_this.can_be(false);
                arms.push((is_this, arm));
                if is_last {
                    break;
                }
            }
        }
        Ok(self.join(arms, values))
    }

    /// A call that stands as a statement.
    pub(super) fn run(&mut self, expr: &Expr) -> Evaluated<()> {
        let ExprKind::Call(call) = &expr.kind else { unreachable!("the grammar allows only a call") };
        let Some(&DefinitionKind::Procedure(index)) = self.definition(call.name.span).map(|it| &it.kind)
        else {
            return self.value(expr).map(drop);
        };
        self.at(expr.span, |code| code.count_expression())?;
        let rule = &self.instance.book.procedures[index];
        let given = self.arranged(&call.name, &rule.parameters, &call.arguments, expr.span)?;
        // The procedure may change the variables that its arguments were read from.
        let given: Vec<Atom> = given.iter().map(|argument| self.code.snapshot(argument)).collect();
        self.assigned.extend(self.assigned_in(&rule.body));
        self.with_arguments(&rule.name, &rule.parameters, &given, expr.span, |this| this.block(&rule.body))
    }

    /// For an assignment to the name at `span`, if that is a `let` of the game or the argument of a procedure.
    pub(super) fn definition_hint(&self, span: Span) -> Option<String> {
        let Definition { name, span: declared, kind } = self.definition(span)?;
        let mut parameters = self.instance.book.procedures.iter().flat_map(|rule| &rule.parameters);
        if matches!(kind, DefinitionKind::Let(_)) {
            Some(format!("this only names an expression; declare `{name}` with `shared` or `each` instead"))
        } else {
            parameters.any(|parameter| Some(parameter.span) == *declared).then(|| {
                format!("an argument is only a value: change the variable by its own name, or a copy, as in `let own = {name}`")
            })
        }
    }

    /// The values of `arguments`, in the order of the `parameters`.
    fn arranged(
        &mut self,
        name: &Name,
        parameters: &[Name],
        arguments: &[Argument],
        span: Span,
    ) -> Evaluated<Vec<Atom>> {
        let parameters: Vec<&str> = parameters.iter().map(|parameter| parameter.text.as_str()).collect();
        let slots = arrange(name, &parameters, arguments, span)?;
        let given = self.with_draw_order(span, |this| this.arguments(arguments))?;
        Ok(slots.into_iter().flatten().map(|at| given[at].clone()).collect())
    }

    /// Runs `work` for the use at `span`. Nothing can use itself, so its locals are not in use already.
    fn with_arguments<T>(
        &mut self,
        name: &Name,
        parameters: &[Name],
        arguments: &[Atom],
        span: Span,
        work: impl FnOnce(&mut Self) -> Evaluated<T>,
    ) -> Evaluated<T> {
        if self.depth == limits::NESTING {
            return Err(too_deep(span).into());
        }
        self.locals.extend(parameters.iter().map(|parameter| parameter.span).zip(arguments.iter().cloned()));
        self.depth += 1;
        let outcome = work(self);
        self.depth -= 1;
        outcome.map_error(|error| error.via(span, format!("in this use of `{}`", name.text)))
    }
}
