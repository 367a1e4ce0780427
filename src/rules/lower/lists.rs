//! Lowers loops: `for`, comprehensions, and the functions that reduce a list to one value.

use super::Lowering;
use super::bags::{ascending, common_type};
use super::builder::OpenRegion;
use crate::eval::expression::items_to_go_through;
use crate::eval::failure::Evaluated;
use crate::limits;
use crate::rules::ir::{Atom, InstructionKind, Reduction, Root, Rvalue, ScalarType, Type};
use crate::span::Span;
use crate::syntax::tree::{Clause, Comprehension, Expr, Operator};
use crate::value::Value;

/// A loop is unrolled if it has at most this many rounds, and makes at most `MOST_COPIES` with those around it.
const LONGEST_UNROLLED: usize = 40;
const MOST_COPIES: usize = 400;

/// Lowers one round of a loop, given the item and its offset from 0.
type LoopBody<'b, 'a> = &'b mut dyn FnMut(&mut Lowering<'a>, Atom, Atom) -> Evaluated<()>;

/// Code that yields the items of a list.
pub(super) struct Yields {
    code: OpenRegion,
    /// The operand of each `Yield`.
    items: Vec<Atom>,
    /// Whether each `Yield` runs exactly once.
    is_static: bool,
}

impl Yields {
    pub fn are_all(&self, scalar: ScalarType) -> bool {
        self.items.iter().all(|item| item.scalar() == Some(scalar))
    }
}

impl<'a> Lowering<'a> {
    /// The list that a `for` goes through.
    pub(super) fn sequence(&mut self, expr: &Expr) -> Evaluated<Atom> {
        self.as_list(expr, false)
    }

    /// The list of a move's arguments. Like items of a bag make one move.
    pub(super) fn options(&mut self, expr: &Expr) -> Evaluated<Atom> {
        self.as_list(expr, true)
    }

    fn as_list(&mut self, expr: &Expr, distinct: bool) -> Evaluated<Atom> {
        let value = self.value(expr)?;
        if value.length().is_some() || matches!(value, Atom::Range(_) | Atom::Listed(..)) {
            return Ok(value);
        }
        if let Some(items) = value.bag().filter(|_| !value.is_constant()) {
            return Ok(if distinct { self.code.distinct(&value, items) } else { ascending(value) });
        }
        self.apply(expr.span, vec![value], move |values, budget| match &values[0] {
            Value::Bag(bag) if distinct => bag.distinct(budget).map(Value::from),
            Value::Bag(bag) => Ok(bag.items().clone().into()),
            other => items_to_go_through(other).map(|_| other.clone()),
        })
    }

    /// How many items `list` has; below 0 for some empty ranges.
    pub(super) fn length(&mut self, list: &Atom, span: Span) -> Evaluated<Atom> {
        if let Some(length) = list.length() {
            return Ok((length as i64).into());
        }
        if let Some(length) = self.at(span, |code| Ok(code.length_of_bag(list)))? {
            return Ok(length);
        }
        let count = |this: &mut Self| {
            let length = this.apply(span, vec![list.clone()], |values, _| {
                Ok(items_to_go_through(&values[0])?.len().into())
            })?;
            Ok(this.code.assume(Type::WHOLE, length))
        };
        let Atom::Range(ends) = list else { return count(self) };
        let apart = self.binary(Operator::Subtract, ends[1].clone(), ends[0].clone(), span)?;
        let length = self.binary(Operator::Add, apart, 1.into(), span)?;
        let too_long = self.compare(Operator::Greater, length.clone(), (limits::SIZE as i64).into(), span)?;
        // Making the list raises the error for its size.
        self.when(too_long, |this| count(this).map(drop))?;
        Ok(length)
    }

    /// The item at an `offset` from 0 that is known to be in `list`.
    pub(super) fn item(&mut self, list: &Atom, offset: Atom, span: Span) -> Evaluated<Atom> {
        if let Atom::Range(ends) = list {
            return self.binary(Operator::Add, ends[0].clone(), offset, span);
        }
        let position = self.binary(Operator::Add, offset, 1.into(), span)?;
        self.at(span, |code| code.index(list, &position))
    }

    /// `length` is that of `list`, which `body` must not change.
    pub(super) fn for_each(
        &mut self,
        list: &Atom,
        length: &Atom,
        span: Span,
        body: LoopBody<'_, 'a>,
    ) -> Evaluated<()> {
        let outer = self.copies;
        if let Some(length) = list.length().filter(|it| *it <= LONGEST_UNROLLED && it * outer <= MOST_COPIES)
        {
            self.copies *= length.max(1);
            let outcome = (0..).zip(list.items()).try_for_each(|(offset, item)| {
                if self.code.is_reachable() { body(self, item, Atom::from(offset)) } else { Ok(()) }
            });
            self.copies = outer;
            return outcome;
        }
        self.loop_in_play(list, length, span, body)
    }

    /// Like `for_each`, but never unrolled.
    pub(super) fn loop_in_play(
        &mut self,
        list: &Atom,
        length: &Atom,
        span: Span,
        body: LoopBody<'_, 'a>,
    ) -> Evaluated<()> {
        self.dynamic_steps += 1;
        let counter = self.code.fresh();
        let offset = Atom::read(Root::Temporary(counter), Type::WHOLE);
        let (round, ()) = self.nested(|this| {
            let item = this.item(list, offset.clone(), span)?;
            body(this, item, offset)
        })?;
        self.code
            .open
            .push(InstructionKind::Loop { counter, times: length.clone(), body: round.region }, span);
        Ok(())
    }

    /// With `counting`, it yields 1 in place of each item.
    pub(super) fn comprehension(&mut self, list: &Comprehension, counting: bool) -> Evaluated<Yields> {
        self.yields(counting, |this, give| this.clauses(&list.item, &list.clauses, give))
    }

    /// Yields the items of a list whose length is known.
    pub(super) fn items_of(&mut self, list: &Atom, span: Span) -> Evaluated<Yields> {
        let length = self.length(list, span)?;
        self.yields(false, |this, give| {
            this.for_each(list, &length, span, &mut |this, item, _| {
                give(this, item);
                Ok(())
            })
        })
    }

    pub(super) fn yields(
        &mut self,
        counting: bool,
        work: impl FnOnce(&mut Self, &mut dyn FnMut(&mut Self, Atom)) -> Evaluated<()>,
    ) -> Evaluated<Yields> {
        let (mut items, outer) = (vec![], self.dynamic_steps);
        let (code, ()) = self.nested(|this| {
            work(this, &mut |this, item| {
                let item = if counting { 1.into() } else { item };
                items.extend(this.code.is_reachable().then(|| item.clone()));
                this.code.emit(InstructionKind::Yield(item));
            })
        })?;
        Ok(Yields { code, items, is_static: std::mem::replace(&mut self.dynamic_steps, outer) == outer })
    }

    fn clauses(
        &mut self,
        item: &Expr,
        clauses: &[Clause],
        give: &mut dyn FnMut(&mut Self, Atom),
    ) -> Evaluated<()> {
        match clauses.split_first() {
            None => self.value(item).map(|item| give(self, item)),
            Some((Clause::If(condition), rest)) => {
                let condition = self.condition(condition, "`if`")?;
                self.dynamic_steps += usize::from(condition.can_be(true) && condition.can_be(false));
                self.when(condition, |this| this.clauses(item, rest, give))
            }
            Some((Clause::For(binder), rest)) => {
                let list = self.sequence(&binder.list)?;
                let length = self.length(&list, binder.list.span)?;
                self.for_each(&list, &length, binder.list.span, &mut |this, value, _| {
                    this.locals.insert(binder.name.span, value);
                    this.clauses(item, rest, give)
                })
            }
        }
    }

    /// The list of what is yielded. If its length is known, so is the type of each item.
    pub(super) fn list_of(&mut self, mut yields: Yields, span: Span) -> Evaluated<Atom> {
        if !yields.is_static || !yields.code.reachable {
            return Ok(self.reduce(Reduction::List, Type::Any, yields, span));
        }
        yields.code.region.0.retain(|instruction| !matches!(instruction.kind, InstructionKind::Yield(_)));
        self.code.splice(yields.code);
        self.at(span, |_| Atom::list(yields.items))
    }

    /// Like `list_of`, where the order does not matter: scalars of one type are gathered in a bag.
    pub(super) fn bag_or_list_of(&mut self, yields: Yields, span: Span) -> Evaluated<Atom> {
        match common_type(yields.items.iter().cloned()).filter(|_| !yields.is_static) {
            Some(items) => Ok(ascending(self.reduce(Reduction::Bag, Type::Bag(items), yields, span))),
            None => self.list_of(yields, span),
        }
    }

    /// `ty` is that of the result.
    pub(super) fn reduce(&mut self, reduction: Reduction, ty: Type, yields: Yields, span: Span) -> Atom {
        self.code.site = span;
        let result = self.code.bind(ty, Rvalue::Reduce(reduction, yields.code.region));
        self.code.open.reachable &= yields.code.reachable;
        result
    }
}
