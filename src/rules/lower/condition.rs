//! Lowers conditions, and the code that depends on them.

use super::Lowering;
use super::builder::OpenRegion;
use super::expression::gives_truth;
use crate::eval::failure::{Evaluated, MapError};
use crate::limits::with_stack;
use crate::rules::ir::{Atom, Comparison, Condition, InstructionKind, Rvalue, ScalarType, Type};
use crate::span::Span;
use crate::syntax::tree::{Expr, ExprKind, Operator, PrefixOperator};
use crate::value::{Value, compare};

/// `in` becomes one comparison for each item of a list of up to this many.
const LONGEST_SEARCHED: usize = 32;

impl Lowering<'_> {
    /// `role` names what needs the truth. The result holds all its own instructions, so nothing is emitted.
    pub(super) fn condition(&mut self, expr: &Expr, role: &'static str) -> Evaluated<Condition> {
        if !self.code.is_reachable() {
            return Ok(Condition::Unreachable);
        }
        let (before, condition) = self.nested(|this| {
            this.with_draw_order(expr.span, |this| with_stack(|| this.condition_by_kind(expr, role)))
        })?;
        let condition = if before.reachable { condition } else { Condition::Unreachable };
        Ok(if before.region.0.is_empty() {
            condition
        } else {
            Condition::After(before.region, Box::new(condition))
        })
    }

    /// That of a rule whose `if` may be left out.
    pub(super) fn guard(&mut self, expr: Option<&Expr>) -> Evaluated<Condition> {
        expr.map_or(Ok(Condition::Constant(true)), |expr| self.condition(expr, "`if`"))
    }

    fn condition_by_kind(&mut self, expr: &Expr, role: &'static str) -> Evaluated<Condition> {
        if let Some(used) = self.as_let(expr)? {
            self.at(expr.span, |code| code.count_expression())?;
            return self.inline_let(&used, |this, value| this.condition(value, role));
        }
        let value = match &expr.kind {
            ExprKind::Prefix(prefix) if prefix.operator == PrefixOperator::Not => {
                let operand = self.condition(&prefix.operand, "`not`")?;
                return Ok(if prefix.count % 2 == 1 { operand.negated() } else { operand });
            }
            ExprKind::Chain(chain) if gives_truth(chain.links[0].0) => {
                return match &chain.links[0] {
                    (Operator::Or, _) => self.short_circuit(chain.operands(), true, "`or`"),
                    (Operator::And, _) => self.short_circuit(chain.operands(), false, "`and`"),
                    (operator, right) => {
                        let (left, right) = (self.value(&chain.first)?, self.value(right)?);
                        self.compare(*operator, left, right, expr.span)
                    }
                };
            }
            ExprKind::Close(close) => {
                let operands =
                    self.values([&close.left, &close.right].into_iter().chain(&close.tolerance))?;
                self.apply(expr.span, operands, |values, budget| {
                    let tolerance = values.get(2).map(compare::tolerance).transpose()?;
                    Ok(compare::close(&values[0], &values[1], tolerance, budget)?.into())
                })?
            }
            _ => self.value(expr)?,
        };
        self.holds(&value, role, expr.span)
    }

    fn holds(&mut self, value: &Atom, role: &'static str, span: Span) -> Evaluated<Condition> {
        Ok(match self.at(span, |code| code.need(ScalarType::Truth, value, role))? {
            Atom::Constant(Value::Truth(truth)) => Condition::Constant(truth),
            truth => Condition::Holds(truth),
        })
    }

    /// Tests `exprs` in order until one is `deciding`, which is then the outcome.
    pub(super) fn short_circuit<'t>(
        &mut self,
        exprs: impl IntoIterator<Item = &'t Expr>,
        deciding: bool,
        role: &'static str,
    ) -> Evaluated<Condition> {
        let mut operands = vec![];
        for expr in exprs {
            match self.condition(expr, role)? {
                Condition::Constant(truth) if truth != deciding => {}
                operand if operand.can_be(!deciding) => operands.push(operand),
                last => {
                    operands.push(last);
                    break;
                }
            }
        }
        Ok(joined(operands, deciding))
    }

    pub(super) fn compare(
        &mut self,
        operator: Operator,
        a: Atom,
        b: Atom,
        span: Span,
    ) -> Evaluated<Condition> {
        let typed = [&a, &b].map(|side| self.code.retyped(side));
        let [a, b] =
            if operator != Operator::In && typed.iter().all(Atom::is_whole) { typed } else { [a, b] };
        let is_constant = a.is_constant() && b.is_constant();
        self.code.site = span;
        if !is_constant
            && let Some(condition) =
                compare_scalar(operator, &a, &b).or_else(|| self.compare_bags(operator, &a, &b))
        {
            return Ok(condition);
        }
        self.mention(&a);
        if a.scalar().is_some() && !is_constant {
            self.mention(&b);
            if operator == Operator::In && b.length() <= Some(LONGEST_SEARCHED) {
                b.items().take_while(|item| item.scalar() == a.scalar()).for_each(|item| self.mention(&item));
            }
        }
        let is_dice = |side: &Atom| matches!(side.as_constant(), Some(Value::Dice(_)));
        let hint = if is_dice(&a) || is_dice(&b) {
            Some(match self.instance.question {
                Some(_) => {
                    "a question cannot roll: ask for the chance of a roll, as in `chance(x == 6 for x in d6)`"
                }
                None => "roll the dice, as in `roll(d6) == 6`",
            })
        } else {
            (operator == Operator::In && b.is_whole()).then_some("write it like `x in [1, 2, 3]`; `roll(3d6)` is a sum, and `roll(d6, count: 3)` the list of the dice")
        };
        let holds =
            self.binary(operator, a, b, span).map_error(|error| error.or_hint(|| hint.map(String::from)))?;
        self.holds(&holds, "a comparison", span)
    }

    fn mention(&mut self, operand: &Atom) {
        if let Some(text) = operand.as_constant().and_then(Value::as_text) {
            self.code.emit(InstructionKind::Mention(text.clone()));
        }
    }

    /// A condition as a value.
    pub(super) fn truth_value(&mut self, expr: &Expr) -> Evaluated<Atom> {
        let condition = self.condition(expr, "a condition")?;
        let can_fail = condition.can_be(false);
        if can_fail && condition.can_be(true) {
            return Ok(self.code.bind(Type::TRUTH, Rvalue::Truth(condition)));
        }
        // The outcome is known, but the condition may still roll or fail.
        self.when(condition, |_| Ok(()))?;
        Ok(Atom::Constant((!can_fail).into()))
    }

    /// What `work` emits runs only if `condition` holds. If it always does, no region is opened.
    pub(super) fn when(
        &mut self,
        condition: Condition,
        work: impl FnOnce(&mut Self) -> Evaluated<()>,
    ) -> Evaluated<()> {
        let can_hold = self.code.is_reachable() && condition.can_be(true);
        if can_hold && condition.can_be(false) {
            let (arm, ()) = self.nested(work)?;
            self.code.choose(vec![(condition, arm)]);
            return Ok(());
        }
        self.code.choose(vec![(condition, OpenRegion::new(can_hold))]);
        if can_hold { work(self) } else { Ok(()) }
    }

    /// The arms of an `if` with its `else if`s and its `else`. `work` lowers the body of each that can be taken.
    pub(super) fn arms<'t, T>(
        &mut self,
        branches: impl Iterator<Item = (&'t Expr, T)>,
        otherwise: T,
        mut work: impl FnMut(&mut Self, T) -> Evaluated<()>,
    ) -> Evaluated<Vec<(Condition, OpenRegion)>> {
        let mut arms = vec![];
        for (expr, body) in branches.map(|(expr, body)| (Some(expr), body)).chain([(None, otherwise)]) {
            let condition = self.guard(expr)?;
            let goes_on = condition.can_be(false);
            let arm = if condition.can_be(true) {
                self.nested(|this| work(this, body))?.0
            } else {
                OpenRegion::new(false)
            };
            arms.push((condition, arm));
            if !goes_on {
                break;
            }
        }
        Ok(arms)
    }
}

/// `Any` of `operands` if `deciding` is true, and else `All` of them.
fn joined(mut operands: Vec<Condition>, deciding: bool) -> Condition {
    match operands.len() {
        0 => Condition::Constant(!deciding),
        1 => operands.remove(0),
        _ if deciding => Condition::Any(operands),
        _ => Condition::All(operands),
    }
}

/// Compares `a` with `b`, if that takes only comparisons of scalars.
fn compare_scalar(operator: Operator, a: &Atom, b: &Atom) -> Option<Condition> {
    a.scalar()?;
    let test = |comparison, a: &Atom, b: &Atom| Condition::Compare(comparison, a.clone(), b.clone());
    let outside =
        |first, last| Condition::Any(vec![test(Comparison::Less, a, first), test(Comparison::Less, last, a)]);
    let range = b.as_constant().and_then(|list| list.as_list()?.as_range());
    let range: Option<[Atom; 2]> = match b {
        Atom::Range(ends) => Some((**ends).clone()),
        _ => range.map(|(first, last)| [first.into(), last.into()]),
    };
    Some(match (operator, &range) {
        (Operator::In, Some([first, last])) if a.is_whole() => outside(first, last).negated(),
        (Operator::In, _) if b.length()? <= LONGEST_SEARCHED => {
            let equal = |item: Atom| (item.scalar() == a.scalar()).then(|| test(Comparison::Equal, a, &item));
            joined(b.items().map(equal).collect::<Option<_>>()?, true)
        }
        _ if a.scalar() != b.scalar() => return None,
        (Operator::Equal, _) => test(Comparison::Equal, a, b),
        (Operator::NotEqual, _) => test(Comparison::Equal, a, b).negated(),
        _ if !a.is_whole() => return None,
        (Operator::Less, _) => test(Comparison::Less, a, b),
        (Operator::AtMost, _) => test(Comparison::AtMost, a, b),
        (Operator::Greater, _) => test(Comparison::Less, b, a),
        (Operator::AtLeast, _) => test(Comparison::AtMost, b, a),
        _ => return None,
    })
}
