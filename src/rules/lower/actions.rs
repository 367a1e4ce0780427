//! Lowers the body of a move.

use super::Lowering;
use super::assignment::split_target;
use super::builder::type_to_hold;
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::failure::{Evaluated, MapError};
use crate::limits::with_stack;
use crate::resolve::DefinitionKind;
use crate::rules::ir::{Atom, InstructionKind, Type};
use crate::span::Span;
use crate::syntax::tree::{Act, Binder, Expr, ExprKind, Name, Operator};
use crate::value::{Fault, FaultKind, Value};

impl Lowering<'_> {
    /// A local has the type of its first value if all that it is assigned have that type, and else `Any`. The
    /// types of those values depend on the types of locals, so this iterates to a fixed point. A body in which
    /// no local changes its type, or is found to be drawn from, takes one round.
    pub(super) fn body(&mut self, acts: &[Act]) -> Evaluated<()> {
        self.assigned = self.assigned_in(acts).into_iter().collect();
        let counts = (self.code.expressions, self.code.names);
        loop {
            let known = (self.widened.len(), self.drawn_from.len());
            let outcome = self.nested(|this| this.block(acts));
            if (self.widened.len(), self.drawn_from.len()) == known {
                self.code.scope(outcome?.0);
                return Ok(());
            }
            (self.code.expressions, self.code.names) = counts;
        }
    }

    /// Notes that the local in `target`, if it has one, is drawn from.
    pub(super) fn note_draw(&mut self, target: &Expr) {
        let definition = self.definition(split_target(target).0.span);
        let local = definition.filter(|it| matches!(it.kind, DefinitionKind::Local)).and_then(|it| it.span);
        self.drawn_from.extend(local);
    }

    /// The declarations of the locals that `acts` assign.
    pub(super) fn assigned_in(&self, acts: &[Act]) -> Vec<Span> {
        let local = |act: &Act| {
            let Act::Assign(assignment) = act else { return None };
            let definition = self.definition(split_target(&assignment.target).0.span)?;
            definition.span.filter(|_| definition.kind == DefinitionKind::Local)
        };
        Act::all_in(acts).filter_map(local).collect()
    }

    pub(super) fn block(&mut self, acts: &[Act]) -> Evaluated<()> {
        with_stack(|| {
            acts.iter().try_for_each(|act| if self.code.is_reachable() { self.act(act) } else { Ok(()) })
        })
    }

    fn act(&mut self, act: &Act) -> Evaluated<()> {
        match act {
            Act::Let(name, value) => return self.define(name, value),
            Act::Assign(assignment) => self.scoped(|this| this.assign(assignment)).map_error(|error| {
                let ExprKind::Suffixed(part) = &assignment.target.kind else { return error };
                error.or_hint(|| {
                    self.own_value_hint(&part.receiver).or_else(|| self.everyones_hint(part, assignment))
                })
            })?,
            Act::If(branches) => {
                let guarded =
                    branches.iter().filter_map(|branch| Some((branch.condition.as_ref()?, Some(branch))));
                let otherwise = branches.last().filter(|last| last.condition.is_none());
                let arms = self.arms(guarded, otherwise, |this, branch| {
                    branch.map_or(Ok(()), |branch| {
                        this.count(branch.span);
                        this.block(&branch.body)
                    })
                })?;
                self.code.choose(arms);
            }
            Act::For(binder, body) => self.scoped(|this| this.repeat(binder, body))?,
            Act::While(condition, body) => self.repeat_while(condition, body)?,
            Act::Expect(condition) => self.scoped(|this| this.expect(condition))?,
            Act::Call(call) => self.scoped(|this| this.run(call))?,
            Act::Again(span) | Act::Pass(Expr { span, .. }) if self.in_setup => {
                let word = if matches!(act, Act::Again(_)) { "again" } else { "pass" };
                let error =
                    Diagnostic::new(Code::SetupInvalid, format!("`setup` is no turn, so it has no `{word}`"));
                let help = "take it out; the first turn goes to the player in the setting `first`, and `skip if` can pass it on";
                return Err(error.label(*span, "only a move can say who is next").with_help(help).into());
            }
            Act::Again(_) => self.code.emit(InstructionKind::Again),
            Act::Pass(seat) => self.scoped(|this| {
                let seat = this.seat_number(seat)?;
                this.code.emit(InstructionKind::Pass(seat));
                Ok(())
            })?,
            Act::End(ending) => self.ending(ending)?,
        }
        Ok(())
    }

    fn define(&mut self, name: &Name, expr: &Expr) -> Evaluated<()> {
        let local = if self.assigned.contains(&name.span) || self.drawn_from.contains(&name.span) {
            let (mut start, value) = self.nested(|this| this.value(expr))?;
            let ty = if self.widened.contains(&name.span) {
                Type::Any
            } else {
                self.item_types.of(name.span, type_to_hold(&value))
            };
            let local = self.code.declare(ty);
            start.push(
                InstructionKind::Assign { target: local.clone(), offsets: vec![], value },
                self.code.site,
            );
            self.code.scope(start);
            Atom::Read(local)
        } else {
            let value = self.value(expr)?;
            self.code.snapshot(&value)
        };
        self.locals.insert(name.span, local);
        Ok(())
    }

    fn repeat(&mut self, binder: &Binder, body: &[Act]) -> Evaluated<()> {
        let list = self.sequence(&binder.list)?;
        let list = self.code.snapshot(&list);
        let (length, outer) = (self.length(&list, binder.list.span)?, self.dynamic_steps);
        let outcome = self.for_each(&list, &length, binder.list.span, &mut |this, item, _| {
            this.locals.insert(binder.name.span, item);
            this.scoped(|this| this.block(body))
        });
        if outcome.is_err() && self.dynamic_steps != outer {
            self.widen_outer_locals(body, binder.name.span);
        }
        outcome
    }

    fn repeat_while(&mut self, expr: &Expr, body: &[Act]) -> Evaluated<()> {
        self.dynamic_steps += 1;
        let condition = self.condition(expr, "`while`")?;
        if !condition.can_be(true) {
            return self.when(condition, |_| Ok(()));
        }
        let (lap, ()) =
            self.nested(|this| this.block(body)).inspect_err(|_| self.widen_outer_locals(body, expr.span))?;
        let can_end = condition.can_be(false);
        self.code.open.push(InstructionKind::While(Box::new(condition), lap.region), expr.span);
        self.code.open.reachable &= can_end;
        Ok(())
    }

    /// An error in the `body` of the loop at `span` may not be one: a local from outside the loop may have another
    /// type from the second round on.
    fn widen_outer_locals(&mut self, body: &[Act], span: Span) {
        let changed = self.assigned_in(body).into_iter().filter(|local| local.start < span.start);
        self.widened.extend(changed);
    }

    /// A comparison that fails tells its two sides, which the position before the move does not show.
    fn expect(&mut self, expr: &Expr) -> Evaluated<()> {
        use Operator::{AtLeast, AtMost, Equal, Greater, In, Less, NotEqual};
        let (holds, sides) = match &expr.kind {
            ExprKind::Chain(chain)
                if let [(operator @ (Equal | NotEqual | Less | AtMost | Greater | AtLeast | In), right)] =
                    &*chain.links =>
            {
                let sides = self.with_draw_order(expr.span, |this| this.values([&chain.first, right]))?;
                (self.compare(*operator, sides[0].clone(), sides[1].clone(), expr.span)?, sides)
            }
            _ => (self.condition(expr, "`expect`")?, vec![]),
        };
        let fail = |sides: &[Value], _: &Budget| {
            let told = match sides {
                [left, right] => format!(": its sides are {} and {}", left.cut_to(60), right.cut_to(60)),
                _ => String::new(),
            };
            let fault = Fault::new(FaultKind::Expect, format!("this expectation does not hold{told}"));
            Err(fault.with_help("mend the rule that leads here, or else the expectation"))
        };
        self.when(holds.negated(), |this| this.apply(expr.span, sides, fail).map(drop))
    }
}
