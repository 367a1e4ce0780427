//! Compiles expressions to operands.

use super::Compiler;
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::call::not_a_value;
use crate::eval::expression::operate;
use crate::eval::scope::Binding;
use crate::eval::{builtins, with_stack};
use crate::games::rules::{Calculation, Kind, Label, Operand, Place};
use crate::span::Span;
use crate::syntax::tree::{Chain, Conditional, Expr, ExprKind, Operator, Power, PrefixOperator};
use crate::value::operators::{self, Arithmetic};
use crate::value::{Dice, Number, Record, Value};

/// What a name stands for inside the rules.
pub(super) enum Meaning {
    Operand(Operand),
    Outer(Binding),
    Builtin(&'static builtins::Builtin),
    /// `next`, `previous`, `all`, `player` or `roll`.
    Special,
}

impl Compiler<'_> {
    pub(super) fn meaning(&self, name: &str) -> Meaning {
        let inlined = self.inlined.last();
        let locals = &self.locals[inlined.map_or(0, |(_, base)| *base)..];
        let own =
            locals.iter().rev().find(|local| local.name.text == name).map(|local| local.place.shape.clone());
        if let Some(operand) =
            own.or_else(|| inlined.is_none().then(|| self.seen_from(self.seat, name)).flatten())
        {
            return Meaning::Operand(operand);
        }
        let outer = inlined.map_or(self.design.outer, |(closure, _)| &closure.captured);
        match (outer.get(name), builtins::function(name)) {
            (Some(Binding::Value(value)), _) => Meaning::Operand(Operand::Constant(value.clone())),
            (Some(binding), _) => Meaning::Outer(binding.clone()),
            (None, Some(builtin)) => Meaning::Builtin(builtin),
            (None, None) => Meaning::Special,
        }
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Result<Operand> {
        self.at(expr.span, |code| code.tick())?;
        with_stack(|| self.compound(expr))
    }

    pub(super) fn values<'t>(&mut self, exprs: impl IntoIterator<Item = &'t Expr>) -> Result<Vec<Operand>> {
        exprs.into_iter().map(|expr| self.value(expr)).collect()
    }

    fn compound(&mut self, expr: &Expr) -> Result<Operand> {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Integer(whole) => Ok((*whole).into()),
            ExprKind::Decimal(decimal) => self.at(span, |_| {
                Ok(Operand::Constant(Number::decimal(&decimal.digits, decimal.exponent)?.into()))
            }),
            ExprKind::Text(text) => Ok(Operand::Constant(Value::text(text.clone()))),
            ExprKind::Truth(truth) => Ok(Operand::Constant((*truth).into())),
            ExprKind::Dice { count, sides } => self.at(span, |code| {
                Ok(Operand::Constant(Dice::standard((*count).into(), (*sides).into(), code.budget)?.into()))
            }),
            ExprKind::Name(name) => match self.meaning(name) {
                Meaning::Operand(operand) => Ok(operand),
                Meaning::Builtin(builtins::Builtin { run: builtins::Run::Constant(constant), .. }) => {
                    Ok(Operand::Constant(constant()))
                }
                Meaning::Outer(Binding::Unknown) => Err(Diagnostic::skipped()),
                Meaning::Outer(_) | Meaning::Builtin(_) => Err(not_a_value(name, span)),
                Meaning::Special => Err(self.lone_seat(name, span)),
            },
            ExprKind::Call(call) => call.with_arguments(|arguments| self.call(&call.name, arguments, span)),
            ExprKind::List(items) => {
                let items = self.values(items)?;
                self.at(span, |_| Operand::list(items))
            }
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension, span),
            ExprKind::Record(record) => {
                let (fields, values) = (record.fields.clone(), self.values(&record.values)?);
                self.apply(span, values, move |values, _| {
                    Ok(Value::Record(Record::new(fields.clone(), values.into(), None)?))
                })
            }
            ExprKind::If(choice) => self.conditional(choice, span),
            ExprKind::Prefix(prefix) if prefix.operator == PrefixOperator::Minus => {
                let value = self.value(&prefix.operand)?;
                let negated = self.negate(value.clone(), span)?;
                Ok(if prefix.count % 2 == 1 { negated } else { value })
            }
            ExprKind::Chain(chain) if !is_test(chain.links[0].0) => self.chain(chain),
            ExprKind::Prefix(_) | ExprKind::Chain(_) | ExprKind::Close(_) => self.truth_value(expr),
            ExprKind::Power(power) => self.power(power, span),
            ExprKind::Suffixed(suffixed) => self.suffixed(suffixed),
        }
    }

    fn chain(&mut self, chain: &Chain) -> Result<Operand> {
        let mut left = self.value(&chain.first)?;
        for (operator, operand) in &chain.links {
            let right = self.value(operand)?;
            left = self.binary(*operator, left, right, chain.first.span.to(operand.span))?;
        }
        Ok(left)
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: Operand,
        right: Operand,
        span: Span,
    ) -> Result<Operand> {
        self.code.site = span;
        if left.as_constant().is_none() || right.as_constant().is_none() {
            let quick = match operator {
                Operator::Add => self.code.calculate(Calculation::Add, &left, &right),
                Operator::Subtract => self.code.calculate(Calculation::Subtract, &left, &right),
                Operator::Multiply => self.code.calculate(Calculation::Multiply, &left, &right),
                Operator::Div => self.code.calculate(Calculation::Div, &left, &right),
                Operator::Mod => self.code.calculate(Calculation::Mod, &left, &right),
                Operator::Range => self
                    .code
                    .whole(&left)
                    .zip(self.code.whole(&right))
                    .map(|(first, last)| Operand::Range(first, last)),
                _ => None,
            };
            if let Some(quick) = quick {
                return Ok(quick);
            }
            if let (Operator::Add, Some(a @ ..=1000), Some(b @ ..=1000)) =
                (operator, left.length(), right.length())
            {
                return self.at(span, |_| {
                    Operand::list(
                        (0..a).map(|at| left.item(at)).chain((0..b).map(|at| right.item(at))).collect(),
                    )
                });
            }
        }
        self.apply(span, vec![left, right], move |values, budget| {
            operate(operator, &values[0], &values[1], span, budget)
        })
    }

    fn negate(&mut self, value: Operand, span: Span) -> Result<Operand> {
        if value.kind() == Some(Kind::Whole) {
            return self.binary(Operator::Subtract, 0.into(), value, span);
        }
        self.apply(span, vec![value], |values, budget| operators::negate(&values[0], budget))
    }

    fn power(&mut self, power: &Power, span: Span) -> Result<Operand> {
        let terms = self.values(
            [&power.base].into_iter().chain(power.exponents.iter().map(|exponent| &exponent.value)),
        )?;
        let negated = [false].into_iter().chain(power.exponents.iter().map(|exponent| exponent.negated));
        let mut raised: Option<Operand> = None;
        for (mut value, negated) in terms.into_iter().zip(negated).collect::<Vec<_>>().into_iter().rev() {
            if let Some(exponent) = raised {
                value = self.apply(span, vec![value, exponent], |values, budget| {
                    Arithmetic::Power.apply(&values[0], &values[1], budget)
                })?;
            }
            raised = Some(if negated { self.negate(value, span)? } else { value });
        }
        Ok(raised.expect("a power has a base"))
    }

    fn conditional(&mut self, choice: &Conditional, span: Span) -> Result<Operand> {
        let (mut end, mut result) = (Label::default(), None::<Place>);
        let branches = choice.branches.iter().map(|(condition, value)| (Some(condition), value));
        for (condition, value) in branches.chain([(None, &choice.otherwise)]) {
            let mut otherwise = Label::default();
            if let Some(condition) = condition {
                self.branch(condition, "`if`", false, &mut otherwise)?;
            }
            if self.code.reachable {
                let mark = self.code.mark();
                let value = self.value(value)?;
                if result.is_none() && otherwise.is_unused() {
                    return Ok(value);
                }
                if self.code.reachable {
                    let boxed = self.boxed.contains(&span);
                    let place = result.get_or_insert_with(|| self.code.new_place(&value, boxed));
                    if !self.code.store(place, &value, mark) {
                        self.boxed.insert(span);
                    }
                    self.code.jump(&mut end);
                }
            }
            self.code.place(otherwise);
        }
        self.code.place(end);
        Ok(result.map_or_else(|| self.code.nothing(), |place| place.shape))
    }
}

/// Whether the operator gives a truth.
pub(super) fn is_test(operator: Operator) -> bool {
    use Operator::{Add, Div, Divide, Mod, Multiply, Range, Subtract, Teleport};
    !matches!(operator, Teleport | Range | Add | Subtract | Multiply | Divide | Div | Mod)
}
