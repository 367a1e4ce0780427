//! Evaluates expressions, from left to right.

use std::sync::Arc;

use super::evaluator::Evaluator;
use super::failure::{Evaluated, MapError, place};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits::with_stack;
use crate::number::{Arithmetic, Number};
use crate::span::Span;
use crate::syntax::tree::{
    Clause, Close, Expr, ExprKind, Operator, OperatorChain, Power, Prefix, PrefixOperator,
};
use crate::value::operators::{self};
use crate::value::{Dice, Fault, List, Placed, Record, Value, advice, compare};

impl Evaluator<'_> {
    #[inline]
    pub fn evaluate(&mut self, expr: &Expr) -> Evaluated {
        match &expr.kind {
            ExprKind::Integer(int) => Ok((*int).into()),
            ExprKind::Name(name) => self.value_of(name, expr.span),
            _ => with_stack(|| self.compound(expr)).map_error(|error| error.or_at(expr.span)),
        }
    }

    fn compound(&mut self, expr: &Expr) -> Evaluated {
        self.tick()?;
        Ok(match &expr.kind {
            ExprKind::Integer(_) | ExprKind::Name(_) => self.evaluate(expr)?,
            ExprKind::Decimal(decimal) => Number::decimal(&decimal.digits, decimal.exponent)?.into(),
            ExprKind::Text(text) => {
                Value::Text(Arc::new(Placed { item: text.clone(), origin: Some(expr.span) }))
            }
            ExprKind::Truth(truth) => (*truth).into(),
            ExprKind::Dice { count, sides } => Dice::standard((*count).into(), (*sides).into())?.into(),
            ExprKind::Call(call) => self.call(call, expr.span)?,
            ExprKind::List(items) => {
                check_commas(items)?;
                List::new(self.evaluate_all(items)?)?.into()
            }
            ExprKind::Comprehension(comprehension) => {
                let (mut items, outer) = (vec![], self.locals.len());
                let outcome =
                    self.comprehend(&comprehension.item, &comprehension.clauses, expr.span, &mut items);
                self.locals.truncate(outer);
                outcome?;
                List::new(items)?.into()
            }
            ExprKind::Rolls(rolls) => self.rolls(rolls)?,
            ExprKind::Record(record) => Value::Record(Record::new(
                record.fields.clone(),
                self.evaluate_all(&record.values)?,
                Some(expr.span),
            )?),
            ExprKind::If(choice) => {
                for (condition, value) in &choice.branches {
                    if self.condition(condition, "`if`")? {
                        return self.evaluate(value);
                    }
                }
                self.evaluate(&choice.otherwise)?
            }
            ExprKind::Prefix(prefix) => self.prefix(prefix, expr.span)?,
            ExprKind::Chain(chain) => self.chain(chain)?,
            ExprKind::Power(power) => self.power(power)?,
            ExprKind::Close(close) => self.close(close)?.0.into(),
            ExprKind::Suffixed(suffixed) => self.suffixed(suffixed)?,
        })
    }

    pub(super) fn evaluate_all(&mut self, exprs: &[Expr]) -> Evaluated<Vec<Value>> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.evaluate(expr)?);
        }
        Ok(values)
    }

    /// Evaluates `expr` to a truth. `role` names the construct that needs one, for the error.
    pub(super) fn condition(&mut self, expr: &Expr, role: &str) -> Evaluated<bool> {
        let value = self.evaluate(expr)?;
        operators::truth(&value, role).map_err(|fault| place(fault, expr.span, &[(expr.span, &value)]).into())
    }

    /// What a `for` goes through. `list` is the place of the list that it makes, if it makes one.
    pub(super) fn sequence(&mut self, expr: &Expr, list: Option<Span>) -> Evaluated<List> {
        let value = self.evaluate(expr)?;
        items_to_go_through(&value).cloned().map_err(|fault| {
            let given = (expr.span, &value);
            place(fault, expr.span, &[given]).or_hint(|| self.loop_hint(given, list)).into()
        })
    }

    fn comprehend(
        &mut self,
        item: &Expr,
        clauses: &[Clause],
        whole: Span,
        items: &mut Vec<Value>,
    ) -> Evaluated<()> {
        match clauses.split_first() {
            None => {
                let value = self.evaluate(item)?;
                List::push(items, value, self.budget())?;
            }
            Some((Clause::If(condition), rest)) => {
                if self.condition(condition, "`if`")? {
                    self.comprehend(item, rest, whole, items)?;
                }
            }
            Some((Clause::For(binder), rest)) => {
                let list = self.sequence(&binder.list, Some(whole))?;
                let slot = self.locals.len();
                self.locals.push((binder.name.text.clone(), false.into()));
                for value in list.iter() {
                    self.tick()?;
                    self.locals[slot].1 = value;
                    self.comprehend(item, rest, whole, items)?;
                }
                self.locals.truncate(slot);
            }
        }
        Ok(())
    }

    fn prefix(&mut self, prefix: &Prefix, span: Span) -> Evaluated {
        let odd = prefix.count % 2 == 1;
        if prefix.operator == PrefixOperator::Not {
            return Ok((self.condition(&prefix.operand, "`not`")? != odd).into());
        }
        let value = self.evaluate(&prefix.operand)?;
        let negated = operators::negate(&value, self.budget());
        let negated = negated.map_err(|fault| place(fault, span, &[(prefix.operand.span, &value)]))?;
        Ok(if odd { negated } else { value })
    }

    fn chain(&mut self, chain: &OperatorChain) -> Evaluated {
        if let Some((operator @ (Operator::And | Operator::Or), _)) = chain.links.first() {
            let (deciding, role) = if *operator == Operator::Or { (true, "`or`") } else { (false, "`and`") };
            for operand in chain.operands() {
                if self.condition(operand, role)? == deciding {
                    return Ok(deciding.into());
                }
            }
            return Ok((!deciding).into());
        }
        let (mut left, mut span) = (self.evaluate(&chain.first)?, chain.first.span);
        if matches!(left, Value::Text(_) | Value::List(_))
            && chain.links.iter().all(|link| link.0 == Operator::Add)
        {
            return self.join(left, chain);
        }
        for (operator, operand) in &chain.links {
            let right = match operand.kind {
                ExprKind::Integer(int) => int.into(),
                _ => self.evaluate(operand)?,
            };
            if let (Value::Number(Number::Int(a)), Value::Number(Number::Int(b))) = (&mut left, &right)
                && let Some(result) = in_one_word(*operator, *a, *b)
            {
                *a = result;
            } else {
                left = self.binary(*operator, (span, &left), (operand.span, &right))?;
            }
            span = span.to(operand.span);
        }
        Ok(left)
    }

    /// Adds up texts or lists all at once. Joining two at a time would copy the first parts again and again.
    fn join(&mut self, first: Value, chain: &OperatorChain) -> Evaluated {
        let (mut parts, mut span) = (vec![first], chain.first.span);
        for (_, operand) in &chain.links {
            let part = self.evaluate(operand)?;
            if part.kind() != parts[0].kind() {
                let left = operators::join(&parts, self.budget())?;
                return Ok(self.binary(Operator::Add, (span, &left), (operand.span, &part))?);
            }
            parts.push(part);
            span = span.to(operand.span);
        }
        Ok(operators::join(&parts, self.budget())?)
    }

    /// Any operator but `and` and `or`.
    pub(super) fn binary(
        &self,
        operator: Operator,
        left: (Span, &Value),
        right: (Span, &Value),
    ) -> Result<Value> {
        let span = left.0.to(right.0);
        let outcome = operate(operator, left.1, right.1, span, self.budget());
        outcome.map_err(|fault| {
            place(fault, span, &[left, right]).or_hint(|| self.operator_hint(operator, left, right))
        })
    }

    fn power(&mut self, power: &Power) -> Evaluated {
        let mut terms = vec![(self.evaluate(&power.base)?, power.base.span, false)];
        for exponent in &power.exponents {
            terms.push((self.evaluate(&exponent.value)?, exponent.value.span, exponent.negated));
        }
        let mut raised: Option<(Value, Span)> = None;
        for (mut value, mut span, negated) in terms.into_iter().rev() {
            if let Some((exponent, exponent_span)) = raised {
                let whole = span.to(exponent_span);
                let outcome = Arithmetic::Power.apply(&value, &exponent, self.budget());
                let operands = [(span, &value), (exponent_span, &exponent)];
                value = outcome.map_err(|fault| {
                    place(fault, whole, &operands).or_hint(|| self.function_of_dice_hint(whole, &operands))
                })?;
                span = whole;
            }
            if negated {
                value = operators::negate(&value, self.budget())
                    .map_err(|fault| place(fault, span, &[(span, &value)]))?;
            }
            raised = Some((value, span));
        }
        Ok(raised.expect("a power has a base").0)
    }

    /// Whether the two sides are close, and what they are.
    pub(super) fn close(&mut self, close: &Close) -> Evaluated<(bool, [Value; 2])> {
        let (left, right) = (self.evaluate(&close.left)?, self.evaluate(&close.right)?);
        let tolerance = close.tolerance.as_ref().map(|expr| self.tolerance(expr)).transpose()?;
        let holds = compare::close(&left, &right, tolerance.as_ref(), self.budget()).map_err(|fault| {
            place(
                fault,
                close.left.span.to(close.right.span),
                &[(close.left.span, &left), (close.right.span, &right)],
            )
        })?;
        Ok((holds, [left, right]))
    }

    pub(super) fn tolerance(&mut self, expr: &Expr) -> Evaluated<Number> {
        let value = self.evaluate(expr)?;
        compare::tolerance(&value)
            .cloned()
            .map_err(|fault| place(fault, expr.span, &[(expr.span, &value)]).into())
    }
}

/// Any operator but `and` and `or`, written at `span`.
#[inline]
pub(crate) fn operate(
    operator: Operator,
    a: &Value,
    b: &Value,
    span: Span,
    budget: &Budget,
) -> Result<Value, Fault> {
    let ordered = |test: fn(std::cmp::Ordering) -> bool| compare::order(a, b).map(|order| test(order).into());
    match operator {
        Operator::Or | Operator::And => unreachable!("`chain` short-circuits these"),
        Operator::Equal => compare::equal(a, b, budget).map(Value::from),
        Operator::NotEqual => compare::equal(a, b, budget).map(|equal| (!equal).into()),
        Operator::Less => ordered(|order| order.is_lt()),
        Operator::AtMost => ordered(|order| order.is_le()),
        Operator::Greater => ordered(|order| order.is_gt()),
        Operator::AtLeast => ordered(|order| order.is_ge()),
        Operator::In => compare::contains(b, a, budget).map(Value::from),
        Operator::Teleport => operators::arrow(a, b, Some(span)),
        Operator::Range => operators::range(a, b, budget),
        Operator::Add => Arithmetic::Add.apply(a, b, budget),
        Operator::Subtract => Arithmetic::Subtract.apply(a, b, budget),
        Operator::Multiply => Arithmetic::Multiply.apply(a, b, budget),
        Operator::Divide => Arithmetic::Divide.apply(a, b, budget),
        Operator::Div => Arithmetic::Div.apply(a, b, budget),
        Operator::Mod => Arithmetic::Mod.apply(a, b, budget),
    }
}

/// Whether `before,group` is one number with a comma for its thousands, as in `10,000`.
#[inline]
pub(super) fn splits_thousands(before: &Expr, group: &Expr) -> bool {
    matches!(group.kind, ExprKind::Integer(0))
        && group.span.range().len() == 3
        && before.span.end + 1 == group.span.start
        && matches!(before.kind, ExprKind::Integer(1..))
}

/// Refuses a comma that groups thousands: `[100, 1,000]` must not pass for three items.
pub(super) fn check_commas(items: &[Expr]) -> Result<()> {
    let Some([before, group]) = items.windows(2).find(|pair| splits_thousands(&pair[0], &pair[1])) else {
        return Ok(());
    };
    Err(Diagnostic::new(Code::Value, "a comma separates values, not thousands")
        .label(before.span.to(group.span), "these are two numbers")
        .with_help("group digits with `_`, as in `10_000`, or put a space after the comma"))
}

pub(crate) fn items_to_go_through(value: &Value) -> Result<&List, Fault> {
    let help = match value {
        _ if let Some(list) = value.as_items() => return Ok(list),
        Value::Number(_) => format!("to count, write a range: `1..{}`", value.brief()),
        Value::Dice(_) => format!("{}; in a move, `roll(d6)` is one result", advice::of_each_roll("…")),
        _ if value.as_distribution().is_some() => {
            format!("name it, as in `let r = …`; {}", advice::weighted_sum("r"))
        }
        _ => "write it like `for x in [1, 2, 3]`".into(),
    };
    Err(Fault::wrong_type(format!("`for` goes through a list, not {}", value.kind()), help))
}

/// The commonest arithmetic, which needs no new value. `None` leaves it to `binary`.
#[inline]
fn in_one_word(operator: Operator, a: i64, b: i64) -> Option<i64> {
    match operator {
        Operator::Add => Arithmetic::Add.in_one_word(a, b),
        Operator::Subtract => Arithmetic::Subtract.in_one_word(a, b),
        Operator::Multiply => Arithmetic::Multiply.in_one_word(a, b),
        Operator::Div => Arithmetic::Div.in_one_word(a, b),
        Operator::Mod => Arithmetic::Mod.in_one_word(a, b),
        _ => None,
    }
}
