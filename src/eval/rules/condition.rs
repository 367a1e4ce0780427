//! Compiles conditions to jumps.

use super::Compiler;
use super::expression::is_test;
use crate::diagnostic::Result;
use crate::eval::with_stack;
use crate::games::rules::{Kind, Label, Operand, Test};
use crate::span::Span;
use crate::syntax::tree::{Chain, Expr, ExprKind, Operator, PrefixOperator};
use crate::value::{Value, compare};

/// `in` looks through a list of up to this many items without boxing it.
const SHORT: usize = 32;

impl Compiler<'_> {
    /// Jumps to `label` if `expr` is `when`, and else goes on. `role` names what needs the truth.
    pub(super) fn branch(
        &mut self,
        expr: &Expr,
        role: &'static str,
        when: bool,
        label: &mut Label,
    ) -> Result<()> {
        if !self.code.reachable {
            return Ok(());
        }
        let value = match &expr.kind {
            ExprKind::Prefix(prefix) if prefix.operator == PrefixOperator::Not => {
                return with_stack(|| {
                    self.branch(&prefix.operand, "`not`", when != (prefix.count % 2 == 1), label)
                });
            }
            ExprKind::Chain(chain) if matches!(chain.links[0].0, Operator::And | Operator::Or) => {
                return with_stack(|| self.short_circuit(chain, when, label));
            }
            ExprKind::Chain(chain) if is_test(chain.links[0].0) => {
                let (operator, right) = &chain.links[0];
                let (left, right) = (self.value(&chain.first)?, self.value(right)?);
                return self.compare(*operator, [left, right], expr.span, when, label);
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
        self.branch_on(&value, role, expr.span, when, label)
    }

    pub(super) fn branch_on(
        &mut self,
        value: &Operand,
        role: &'static str,
        span: Span,
        when: bool,
        label: &mut Label,
    ) -> Result<()> {
        match self.at(span, |code| code.need(Kind::Truth, value, role))? {
            Operand::Constant(Value::Truth(truth)) if truth == when => self.code.jump(label),
            Operand::Scalar(_, register) => {
                let zero = self.code.constant(0);
                self.code.jump_if(Test::Unequal, (register, zero), when, label);
            }
            _ => {}
        }
        Ok(())
    }

    fn short_circuit(&mut self, chain: &Chain, when: bool, label: &mut Label) -> Result<()> {
        let (deciding, role) =
            if chain.links[0].0 == Operator::Or { (true, "`or`") } else { (false, "`and`") };
        let mut decided = Label::default();
        for (index, operand) in chain.operands().enumerate() {
            if deciding == when || index == chain.links.len() {
                self.branch(operand, role, when, label)?;
            } else {
                self.branch(operand, role, deciding, &mut decided)?;
            }
        }
        self.code.place(decided);
        Ok(())
    }

    pub(super) fn compare(
        &mut self,
        operator: Operator,
        [a, b]: [Operand; 2],
        span: Span,
        when: bool,
        label: &mut Label,
    ) -> Result<()> {
        let is_constant = a.as_constant().is_some() && b.as_constant().is_some();
        if let Some((kind, left)) = self.code.scalar(&a).filter(|_| !is_constant) {
            let (whole, right) =
                (kind == Kind::Whole, self.code.scalar(&b).filter(|(other, _)| *other == kind));
            let test = match (operator, right.map(|(_, right)| right)) {
                (Operator::Equal, Some(right)) => Some((Test::Equal, (left, right))),
                (Operator::NotEqual, Some(right)) => Some((Test::Unequal, (left, right))),
                (Operator::Less, Some(right)) if whole => Some((Test::Less, (left, right))),
                (Operator::AtMost, Some(right)) if whole => Some((Test::AtMost, (left, right))),
                (Operator::Greater, Some(right)) if whole => Some((Test::Less, (right, left))),
                (Operator::AtLeast, Some(right)) if whole => Some((Test::AtMost, (right, left))),
                _ => None,
            };
            if let Some((test, registers)) = test {
                self.code.jump_if(test, registers, when, label);
                return Ok(());
            }
            if operator == Operator::In && self.look_in(&a, &b, when, label) {
                return Ok(());
            }
        }
        let is_dice = |side: &Operand| matches!(side.as_constant(), Some(Value::Dice(_)));
        let hint = if is_dice(&a) || is_dice(&b) {
            Some("roll the dice, as in `roll(d6) == 6`")
        } else {
            (operator == Operator::In && b.kind() == Some(Kind::Whole)).then_some("write it like `x in [1, 2, 3]`; `roll(3d6)` is a sum, and `roll(d6, count: 3)` the list of the dice")
        };
        let holds =
            self.binary(operator, a, b, span).map_err(|error| error.or_hint(|| hint.map(String::from)))?;
        self.branch_on(&holds, "a comparison", span, when, label)
    }

    /// Says whether `item in list` could be done in registers.
    fn look_in(&mut self, item: &Operand, list: &Operand, when: bool, label: &mut Label) -> bool {
        let Some((kind, register)) = self.code.scalar(item) else { return false };
        let range = match list {
            Operand::Range(first, last) => Some((*first, *last)),
            Operand::Constant(Value::List(list)) => {
                list.as_range().map(|(first, last)| (self.code.constant(first), self.code.constant(last)))
            }
            _ => None,
        };
        let items = list.length().filter(|length| *length <= SHORT).and_then(|length| {
            (0..length)
                .map(|at| self.code.scalar(&list.item(at)).filter(|(other, _)| *other == kind))
                .collect::<Option<Vec<_>>>()
        });
        // Each test decides the matter one way; passing them all decides it the other.
        let (deciding, tests) = match (range.filter(|_| kind == Kind::Whole), items) {
            (Some((first, last)), _) => {
                (false, vec![(Test::Less, (register, first)), (Test::Less, (last, register))])
            }
            (_, Some(items)) => {
                (true, items.into_iter().map(|(_, other)| (Test::Equal, (register, other))).collect())
            }
            _ => return false,
        };
        let mut decided = Label::default();
        for (test, registers) in tests {
            self.code.jump_if(
                test,
                registers,
                true,
                if deciding == when { &mut *label } else { &mut decided },
            );
        }
        if deciding != when {
            self.code.jump(label);
        }
        self.code.place(decided);
        true
    }

    /// A condition as a value.
    pub(super) fn truth_value(&mut self, expr: &Expr) -> Result<Operand> {
        let (mut fails, mut end) = (Label::default(), Label::default());
        self.branch(expr, "a condition", false, &mut fails)?;
        if fails.is_unused() || !self.code.reachable {
            let holds = fails.is_unused();
            self.code.place(fails);
            return Ok(Operand::Constant(holds.into()));
        }
        let (result, zero, one) = (self.code.temporaries(1), self.code.constant(0), self.code.constant(1));
        self.code.copy(result, one);
        self.code.jump(&mut end);
        self.code.place(fails);
        self.code.copy(result, zero);
        self.code.place(end);
        Ok(Operand::Scalar(Kind::Truth, result))
    }
}
