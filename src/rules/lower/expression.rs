//! Lowers expressions to atoms.

use std::sync::Arc;

use arcstr::ArcStr;
use foldhash::HashMap;

use super::Lowering;
use super::builder::{OpenRegion, type_to_hold};
use crate::eval::builtins::{Builtin, Run};
use crate::eval::call::not_a_value;
use crate::eval::expression::operate;
use crate::eval::failure::{Evaluated, NoValue};
use crate::eval::scope::{Binding, Closure};
use crate::limits::with_stack;
use crate::number::{Arithmetic, Number};
use crate::resolve::{Definition, DefinitionKind, Resolution, RuleWord};
use crate::rules::ir::{Atom, Calculation, Condition, InstructionKind, ItemType, Type};
use crate::span::Span;
use crate::syntax::tree::{Conditional, Expr, ExprKind, Operator, OperatorChain, Power, PrefixOperator};
use crate::value::{Dice, Record, Value, operators};

/// Lists of up to this many items are joined without `Rvalue::Apply`.
const LONGEST_JOINED: usize = 1000;

/// What a name stands for.
pub(super) enum Meaning {
    Value(Atom),
    Function(Arc<Closure>),
    Builtin(&'static Builtin),
    /// A word of the rules that is no value by itself.
    Word(RuleWord),
    /// A `let` of the game, which has a value only where it is used.
    Let,
}

impl Lowering<'_> {
    /// The resolution of the text around `span`, and what that takes from outside. The text is the function that is
    /// being inlined, a question, or the rules.
    pub(super) fn names_at(&self, span: Span) -> (&Resolution, &HashMap<ArcStr, Binding>) {
        match (self.inlined.last(), self.instance.question) {
            (Some(closure), _) => (&closure.resolution, &closure.captured),
            (_, Some(question)) if question.expr.span.contains(span) => {
                (&question.resolution, &question.outer)
            }
            _ => (self.instance.resolution, self.instance.outer),
        }
    }

    /// The definition of the name at `span`.
    pub(super) fn definition(&self, span: Span) -> Option<&Definition> {
        self.names_at(span).0.definition_at(span)
    }

    pub(super) fn meaning(&self, span: Span) -> Evaluated<Meaning> {
        let definition = self.definition(span).expect("the names of a declaration are resolved");
        let name = definition.name.as_str();
        Ok(match definition.kind {
            DefinitionKind::Local => {
                Meaning::Value(self.locals[&definition.span.expect("a local is declared")].clone())
            }
            DefinitionKind::Variable(index) => Meaning::Value(self.variable(index, self.seat)),
            DefinitionKind::Word(word) => {
                self.word_value(word, self.seat).map_or(Meaning::Word(word), Meaning::Value)
            }
            DefinitionKind::Let(_) => Meaning::Let,
            DefinitionKind::Builtin => {
                Meaning::Builtin(self.builtins.function(name).expect("it was found in this table"))
            }
            _ => match &self.names_at(span).1[name] {
                Binding::Value(value) => Meaning::Value(Atom::Constant(value.clone())),
                Binding::Function(closure) => Meaning::Function(closure.clone()),
                Binding::Unknown => return Err(NoValue::Unknown),
            },
        })
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Evaluated<Atom> {
        self.at(expr.span, |code| code.count_expression())?;
        let value = self.with_draw_order(expr.span, |this| with_stack(|| this.value_by_kind(expr)))?;
        Ok(self.before_draws(value))
    }

    pub(super) fn values<'t>(&mut self, exprs: impl IntoIterator<Item = &'t Expr>) -> Evaluated<Vec<Atom>> {
        exprs.into_iter().map(|expr| self.value(expr)).collect()
    }

    fn value_by_kind(&mut self, expr: &Expr) -> Evaluated<Atom> {
        let span = expr.span;
        if let Some(used) = self.as_let(expr)? {
            return self.inline_let(&used, Self::value);
        }
        match &expr.kind {
            ExprKind::Integer(whole) => Ok((*whole).into()),
            ExprKind::Decimal(decimal) => self
                .at(span, |_| Ok(Atom::Constant(Number::decimal(&decimal.digits, decimal.exponent)?.into()))),
            ExprKind::Text(text) => Ok(Atom::Constant(Value::text(text.clone()))),
            ExprKind::Truth(truth) => Ok(Atom::Constant((*truth).into())),
            ExprKind::Dice { count, sides } => self
                .at(span, |_| Ok(Atom::Constant(Dice::standard((*count).into(), (*sides).into())?.into()))),
            ExprKind::Name(name) => match self.meaning(span)? {
                Meaning::Value(value) => Ok(value),
                Meaning::Builtin(Builtin { run: Run::Constant(constant), .. }) => {
                    Ok(Atom::Constant(constant()))
                }
                Meaning::Function(_) | Meaning::Builtin(_) | Meaning::Let => {
                    Err(not_a_value(name, span).into())
                }
                Meaning::Word(_) => Err(self.lone_word(name, span).into()),
            },
            ExprKind::Call(call) => self.call(&call.name, &call.arguments, span),
            ExprKind::List(items) => {
                let items = self.values(items)?;
                self.at(span, |_| Atom::list(items))
            }
            ExprKind::Comprehension(comprehension) => {
                let items = self.comprehension(comprehension, false)?;
                self.list_of(items, span)
            }
            ExprKind::Rolls(rolls) => self.rolls(rolls, expr),
            ExprKind::Record(record) => {
                let (fields, values) = (record.fields.clone(), self.values(&record.values)?);
                self.apply(span, values, move |values, _| {
                    Ok(Value::Record(Record::new(fields.clone(), values.into(), None)?))
                })
            }
            ExprKind::If(choice) => self.conditional(choice),
            ExprKind::Prefix(prefix) if prefix.operator == PrefixOperator::Minus => {
                let value = self.value(&prefix.operand)?;
                let negated = self.negate(value.clone(), span)?;
                Ok(if prefix.count % 2 == 1 { negated } else { value })
            }
            ExprKind::Chain(chain) if !gives_truth(chain.links[0].0) => self.chain(chain),
            ExprKind::Prefix(_) | ExprKind::Chain(_) | ExprKind::Close(_) => self.truth_value(expr),
            ExprKind::Power(power) => self.power(power, span),
            ExprKind::Suffixed(suffixed) => self.suffixed(suffixed),
        }
    }

    fn chain(&mut self, chain: &OperatorChain) -> Evaluated<Atom> {
        let mut left = self.value(&chain.first)?;
        for (operator, operand) in &chain.links {
            let right = if left.bag().is_some() { self.in_any_order(operand)? } else { self.value(operand)? };
            left = self.binary(*operator, left, right, chain.first.span.to(operand.span))?;
        }
        Ok(left)
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: Atom,
        right: Atom,
        span: Span,
    ) -> Evaluated<Atom> {
        self.code.site = span;
        if !left.is_constant() || !right.is_constant() {
            if let Some(result) = calculation(operator).and_then(|it| self.code.calculate(it, &left, &right))
            {
                return Ok(result);
            }
            match (operator, left.length(), right.length()) {
                (Operator::Add | Operator::Subtract, ..) if left.bag().is_some() => {
                    return self.change_bag(operator, left, right, span);
                }
                (Operator::Range, ..) if left.is_whole() && right.is_whole() => {
                    return Ok(Atom::Range(Arc::new([left, right])));
                }
                (Operator::Add, Some(..=LONGEST_JOINED), Some(..=LONGEST_JOINED)) => {
                    return self.at(span, |_| Atom::list(left.items().chain(right.items()).collect()));
                }
                _ => {}
            }
        }
        self.apply(span, vec![left, right], move |values, budget| {
            operate(operator, &values[0], &values[1], span, budget)
        })
    }

    fn negate(&mut self, value: Atom, span: Span) -> Evaluated<Atom> {
        if value.is_whole() {
            return self.binary(Operator::Subtract, 0.into(), value, span);
        }
        self.apply(span, vec![value], |values, budget| operators::negate(&values[0], budget))
    }

    fn power(&mut self, power: &Power, span: Span) -> Evaluated<Atom> {
        let terms = self.values(
            [&power.base].into_iter().chain(power.exponents.iter().map(|exponent| &exponent.value)),
        )?;
        let negated = [false].into_iter().chain(power.exponents.iter().map(|exponent| exponent.negated));
        let mut raised: Option<Atom> = None;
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

    fn conditional(&mut self, choice: &Conditional) -> Evaluated<Atom> {
        let branches = choice.branches.iter().map(|(condition, value)| (condition, value));
        let mut values = vec![];
        let arms = self.arms(branches, &choice.otherwise, |this, expr| {
            let value = this.value(expr)?;
            values.extend(this.code.is_reachable().then_some((value, expr.span)));
            Ok(())
        })?;
        Ok(self.join(arms, values))
    }

    /// Runs one of `arms`, and gives its value. There is one of `values` for each arm whose end can be reached.
    /// The result has their type if they agree, and else `Any`.
    pub(super) fn join(&mut self, mut arms: Vec<(Condition, OpenRegion)>, values: Vec<(Atom, Span)>) -> Atom {
        match (&values[..], arms.last_mut()) {
            ([], _) => {
                self.code.choose(arms);
                self.code.undefined()
            }
            // Every other branch fails or is never taken, so the value of the last is the result.
            ([(only, _)], Some((condition, last))) if last.reachable && !condition.can_be(false) => {
                let last = std::mem::replace(last, OpenRegion::new(true));
                self.code.choose(arms);
                self.code.splice(last);
                only.clone()
            }
            ([(first, _), others @ ..], _) => {
                let mut ty = type_to_hold(first);
                if let Some(items) = ty.bag_items() {
                    let others = others.iter().filter_map(|(other, _)| other.bag_items());
                    ty = ty.with_bag_items(others.fold(items, ItemType::join));
                }
                let agree = others.iter().all(|(other, _)| other.has_type(&ty));
                let result = self.code.declare(if agree { ty } else { Type::Any });
                for ((_, arm), (value, span)) in arms.iter_mut().filter(|(_, arm)| arm.reachable).zip(values)
                {
                    arm.push(
                        InstructionKind::Assign { target: result.clone(), offsets: vec![], value },
                        span,
                    );
                }
                self.code.choose(arms);
                Atom::Read(result)
            }
        }
    }
}

/// What the operator does to whole numbers, if it always gives one.
pub(super) fn calculation(operator: Operator) -> Option<Calculation> {
    Some(match operator {
        Operator::Add => Calculation::Add,
        Operator::Subtract => Calculation::Subtract,
        Operator::Multiply => Calculation::Multiply,
        Operator::Div => Calculation::Div,
        Operator::Mod => Calculation::Mod,
        _ => return None,
    })
}

pub(super) fn gives_truth(operator: Operator) -> bool {
    calculation(operator).is_none()
        && !matches!(operator, Operator::Teleport | Operator::Range | Operator::Divide)
}
