//! Compiles loops: `for`, comprehensions, and the functions that sum a list up.

use super::Compiler;
use crate::diagnostic::Result;
use crate::eval::expression::items_to_go_through;
use crate::games::rules::{Calculation, Kind, Label, Operand, Test};
use crate::limits;
use crate::span::Span;
use crate::syntax::tree::{Clause, Comprehension, Expr, ExprKind, Operator};
use crate::value::Value;

/// A loop is unrolled if it is this short, and all the loops around it make no more copies than that.
const SHORT: usize = 40;
const MOST_COPIES: usize = 400;

/// Gets an item, and its offset from 0.
type Body<'b, 'a> = &'b mut dyn FnMut(&mut Compiler<'a>, Operand, Operand) -> Result<()>;

impl<'a> Compiler<'a> {
    /// How many items `list` has; below 0 for some empty ranges.
    pub(super) fn length(&mut self, list: &Operand, span: Span) -> Result<Operand> {
        if let Some(length) = list.length() {
            return Ok((length as i64).into());
        }
        let count = |this: &mut Self| {
            let length = this.apply(span, vec![list.clone()], |values, _| {
                Ok(items_to_go_through(&values[0])?.len().into())
            })?;
            this.at(span, |code| code.need(Kind::Whole, &length, "a length"))
        };
        let Operand::Range(first, last) = *list else { return count(self) };
        let apart = self.binary(
            Operator::Subtract,
            Operand::Scalar(Kind::Whole, last),
            Operand::Scalar(Kind::Whole, first),
            span,
        )?;
        let (length, mut allowed) = (self.binary(Operator::Add, apart, 1.into(), span)?, Label::default());
        self.compare(
            Operator::AtMost,
            [length.clone(), (limits::SIZE as i64).into()],
            span,
            true,
            &mut allowed,
        )?;
        // Making the list raises the error for its size.
        count(self)?;
        self.code.place(allowed);
        Ok(length)
    }

    /// The item at an `offset` from 0 that is known to be in `list`.
    pub(super) fn item(&mut self, list: &Operand, offset: Operand, span: Span) -> Result<Operand> {
        if let Operand::Range(first, _) = *list {
            return self.binary(Operator::Add, Operand::Scalar(Kind::Whole, first), offset, span);
        }
        let position = self.binary(Operator::Add, offset, 1.into(), span)?;
        self.at(span, |code| code.index(list, &position))
    }

    /// `length` is that of `list`, which `body` must not change.
    pub(super) fn for_each(
        &mut self,
        list: &Operand,
        length: &Operand,
        span: Span,
        body: Body<'_, 'a>,
    ) -> Result<()> {
        if let Some(length) =
            list.length().filter(|length| *length <= SHORT && length * self.copies <= MOST_COPIES)
        {
            let outer = self.copies;
            self.copies *= length.max(1);
            let outcome = (0..length).try_for_each(|at| {
                if self.code.reachable { body(self, list.item(at), (at as i64).into()) } else { Ok(()) }
            });
            self.copies = outer;
            return outcome;
        }
        self.uncertain += 1;
        let (offset, zero, one, mut end) =
            (self.code.temporaries(1), self.code.constant(0), self.code.constant(1), Label::default());
        let length = self.code.whole(length).expect("a length is a whole number");
        self.code.copy(offset, zero);
        let top = self.code.here();
        self.code.jump_if(Test::Less, (offset, length), false, &mut end);
        let item = self.item(list, Operand::Scalar(Kind::Whole, offset), span)?;
        body(self, item, Operand::Scalar(Kind::Whole, offset))?;
        self.code.site = span;
        self.code.calculate_into(offset, Calculation::Add, offset, one);
        self.code.repeat(top);
        self.code.place(end);
        Ok(())
    }

    fn each_made(
        &mut self,
        item: &Expr,
        clauses: &[Clause],
        take: &mut dyn FnMut(&mut Self, Operand) -> Result<()>,
    ) -> Result<()> {
        match clauses.split_first() {
            None => self.value(item).and_then(|item| take(self, item)),
            Some((Clause::If(condition), rest)) => {
                let mut left_out = Label::default();
                self.branch(condition, "`if`", false, &mut left_out)?;
                if self.code.reachable {
                    self.uncertain += usize::from(!left_out.is_unused());
                    self.each_made(item, rest, take)?;
                }
                self.code.place(left_out);
                Ok(())
            }
            Some((Clause::For(binder), rest)) => {
                let list = self.value(&binder.list)?;
                let length = self.length(&list, binder.list.span)?;
                self.for_each(&list, &length, binder.list.span, &mut |this, value, _| {
                    this.with_local(&binder.name, value, |this| this.each_made(item, rest, take))
                })
            }
        }
    }

    pub(super) fn comprehension(&mut self, comprehension: &Comprehension, span: Span) -> Result<Operand> {
        let Comprehension { item, clauses } = comprehension;
        let outer = self.uncertain;
        if self.boxed.contains(&span) {
            self.code.begin_list();
            self.each_made(item, clauses, &mut |this, item| {
                this.at(span, |code| {
                    code.append(item);
                    Ok(())
                })
            })?;
            self.uncertain = outer;
            return self.at(span, |code| Ok(code.end_list()));
        }
        let mut items = vec![];
        self.each_made(item, clauses, &mut |_, item| {
            items.push(item);
            Ok(())
        })?;
        if std::mem::replace(&mut self.uncertain, outer) != outer {
            self.boxed.insert(span);
            return Ok(self.code.nothing());
        }
        self.at(span, |_| Operand::list(items))
    }

    /// `sum`, `length`, `any` or `every` of a comprehension, without making the list; `None` for other calls.
    pub(super) fn tally_made(&mut self, function: &str, list: &Expr, span: Span) -> Result<Option<Operand>> {
        let ExprKind::Comprehension(comprehension) = &list.kind else { return Ok(None) };
        self.tally(function, span, |this, take| {
            this.each_made(&comprehension.item, &comprehension.clauses, take)
        })
    }

    /// The same of a list that lies in registers.
    pub(super) fn tally_list(
        &mut self,
        function: &str,
        list: &Operand,
        span: Span,
    ) -> Result<Option<Operand>> {
        let Operand::List(items) = list else { return Ok(None) };
        let length = Operand::from(items.len() as i64);
        if function == "length" {
            return Ok(Some(length));
        }
        self.tally(function, span, |this, take| {
            this.for_each(list, &length, span, &mut |this, item, _| take(this, item))
        })
    }

    fn tally(
        &mut self,
        function: &str,
        span: Span,
        items: impl FnOnce(&mut Self, &mut dyn FnMut(&mut Self, Operand) -> Result<()>) -> Result<()>,
    ) -> Result<Option<Operand>> {
        let (kind, sum, empty) = match function {
            _ if self.boxed.contains(&span) => return Ok(None),
            "sum" | "length" => (Kind::Whole, Calculation::Add, 0),
            "any" => (Kind::Truth, Calculation::Max, 0),
            "every" => (Kind::Truth, Calculation::Min, 1),
            _ => return Ok(None),
        };
        let (total, empty, outer) = (self.code.temporaries(1), self.code.constant(empty), self.uncertain);
        self.code.copy(total, empty);
        items(self, &mut |this, item| {
            let item = if function == "length" { Operand::Constant(Value::from(1i64)) } else { item };
            this.code.site = span;
            match this.code.scalar(&item).filter(|(own, _)| *own == kind) {
                Some((_, item)) => this.code.calculate_into(total, sum, total, item),
                None if this.code.reachable => _ = this.boxed.insert(span),
                None => {}
            }
            Ok(())
        })?;
        self.uncertain = outer;
        // The last instruction may not be the one that always gives the total.
        self.code.here();
        Ok(Some(Operand::Scalar(kind, total)))
    }
}
