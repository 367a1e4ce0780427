//! Lowers the body of a move, and endings.

use std::cmp::Ordering;
use std::sync::Arc;

use super::Lowering;
use super::builder::{constant_offset, type_to_hold};
use super::expression::calculation;
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::failure::{Evaluated, MapError};
use crate::limits::with_stack;
use crate::resolve::DefinitionKind;
use crate::rules::ir::{Atom, InstructionKind, ItemType, Lvalue, Root, Rvalue, Type, Winners, shape};
use crate::span::Span;
use crate::syntax::tree::{
    Act, Assignment, Binder, EndingRule, Expr, ExprKind, Name, Operator, Role, Suffix, SuffixKind, When, Who,
};
use crate::value::{Fault, FaultKind, List, Value, compare, operators};

/// The left side of an assignment.
pub(super) struct Assignee {
    lvalue: Arc<Lvalue>,
    /// These lead on to an item. The first is known only in play.
    offsets: Vec<Atom>,
    /// The type of that item.
    ty: Type,
    /// These lead further, into a value whose items have no common type.
    positions: Vec<Atom>,
    /// The variable or local, as it is declared.
    name: Name,
}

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
                    self.own_value_hint(&part.receiver)
                        .or_else(|| self.everyones_hint(part, &assignment.value))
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
                self.item_types.of_local(name.span, type_to_hold(&value))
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
                let sides = self.minding_draws(expr.span, |this| this.values([&chain.first, right]))?;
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

    fn assign(&mut self, assignment: &Assignment) -> Evaluated<()> {
        let span = assignment.target.span.to(assignment.value.span);
        let assignee = self.assignee(&assignment.target)?;
        if let Root::Tally(number) = assignee.lvalue.root {
            return self.earn(&assignee.name, number, &assignee.lvalue, assignee.offsets.first(), assignment);
        }
        let value = match (&assignee.ty, assignment.operator) {
            (Type::Bag(_), Some(_)) => self.in_any_order(&assignment.value)?,
            _ => self.value(&assignment.value)?,
        };
        let is_used_as_a_bag = match (&assignee.ty, assignment.operator) {
            (Type::List(items), Some(operator)) if assignee.positions.is_empty() => {
                items.is_empty() || operator == Operator::Subtract
            }
            _ => false,
        };
        self.change(assignee, assignment.operator, value, span)
            .map_error(|error| error.or_hint(|| is_used_as_a_bag.then(|| shape::AS_A_BAG.into())))
    }

    /// What `assignee` holds, before its `positions` are applied.
    fn load(&mut self, Assignee { lvalue, offsets, ty, .. }: &Assignee) -> Atom {
        match Atom::Read(lvalue.clone()) {
            whole if offsets.is_empty() => whole,
            list => self.code.bind(ty.clone(), Rvalue::Item { list, offsets: offsets.clone() }),
        }
    }

    pub(super) fn present_value(&mut self, assignee: &Assignee, span: Span) -> Evaluated<Atom> {
        let whole = self.load(assignee);
        assignee
            .positions
            .iter()
            .try_fold(whole, |list, position| self.at(span, |code| code.index(&list, position)))
    }

    /// `assignee = value`, or with an `operator`, `+=` or `-=`.
    pub(super) fn change(
        &mut self,
        assignee: Assignee,
        operator: Option<Operator>,
        mut value: Atom,
        span: Span,
    ) -> Evaluated<()> {
        let Assignee { lvalue: target, offsets, ty, positions, name } = &assignee;
        let (is_variable, role) = (matches!(target.root, Root::Variable(_)), format!("`{}`", name.text));
        // Bags of any items may be assigned. If their type is new, the rules are lowered again.
        let held = ty.bag_items();
        let ty = &held.map_or(ty.clone(), |_| ty.with_bag_items(ItemType::Unknown));
        if let Some(operator) = operator {
            if positions.is_empty() && *ty == Type::WHOLE && value.is_whole() && value.as_i64() != Some(0) {
                let calculation = calculation(operator).expect("it is `+=` or `-=`");
                let (target, offsets) = (target.clone(), offsets.clone());
                self.code
                    .open
                    .push(InstructionKind::Update { target, offsets, calculation, amount: value }, span);
                return Ok(());
            }
            if is_variable && positions.is_empty() && matches!(value.as_constant(), Some(Value::Dice(_))) {
                // The sum would be dice too, which no variable holds.
                self.at(span, |code| code.cast(&value, ty, &role))?;
            }
            let old = self.present_value(&assignee, span)?;
            value = self.binary(operator, old, value, span)?;
        }
        if !positions.is_empty() {
            let operands =
                [self.load(&assignee), value].into_iter().chain(positions.iter().cloned()).collect();
            value = self.apply(span, operands, |values, budget| {
                replaced(&values[0], &values[2..], &values[1], budget)
            })?;
        }
        if is_variable {
            value = self.at(span, |code| code.cast(&value, ty, &role))?;
        }
        if value.has_type(ty) {
            if let Some((held, items)) =
                held.filter(|_| self.code.is_reachable()).and_then(|held| Some((held, value.bag_items()?)))
            {
                self.item_types.assign(name.span, held, items);
            }
            if matches!(ty, Type::List(_)) && value.reads(target.root) {
                // The new items are made of the old ones, as in `xs = [xs[2], xs[1]]`.
                value = self.code.snapshot(&value);
            }
            self.code.emit(InstructionKind::Assign {
                target: target.clone(),
                offsets: offsets.clone(),
                value,
            });
        } else if self.code.is_reachable() {
            self.widened.insert(name.span);
        }
        Ok(())
    }

    pub(super) fn assignee(&mut self, expr: &Expr) -> Evaluated<Assignee> {
        let (root, suffixes) = split_target(expr);
        let of_seat =
            if let ExprKind::Suffixed(suffixed) = &expr.kind { self.of_seat(suffixed)? } else { None };
        let (whole, seat, written, suffixes) = match (of_seat, &root.kind) {
            (Some((whole, seat, name)), _) => match self.role(name.span) {
                Some(Role::Each) => (whole, seat, name.span, &suffixes[1..]),
                Some(Role::Shared) => {
                    let help =
                        format!("`{0}` is shared: write `{0} = …`, or declare it with `each`", name.text);
                    return Err(unassignable(expr.span).with_help(help).into());
                }
                _ => return Err(unassignable(expr.span).into()),
            },
            (None, ExprKind::Name(name)) => match (self.role(root.span), self.declared_by_let(root.span)) {
                (Some(Role::Param), _) => {
                    let help =
                        format!("a `param` is a constant; declare `{name}` with `shared` or `each` instead");
                    return Err(unassignable(root.span).with_help(help).into());
                }
                (None, false) if let Some(help) = self.definition_hint(root.span) => {
                    return Err(unassignable(root.span).with_help(help).into());
                }
                (None, false) => return Err(unassignable(root.span).into()),
                _ => (self.value(root)?, None, root.span, suffixes),
            },
            _ => return Err(unassignable(expr.span).into()),
        };
        let (Atom::Read(lvalue), Some(definition)) = (whole, self.definition(written)) else {
            unreachable!("it is a variable or a local")
        };
        let name = Name { text: definition.name.clone(), span: definition.span.unwrap_or(written) };
        let mut assignee =
            Assignee { ty: lvalue.ty.clone(), lvalue, offsets: vec![], positions: vec![], name };
        let mut positions = Vec::from_iter(seat);
        for suffix in suffixes {
            let SuffixKind::Index(position) = &suffix.kind else {
                return Err(unassignable(expr.span).into());
            };
            positions.push(self.value(position)?);
        }
        for position in positions {
            self.narrow(&mut assignee, position, expr.span)?;
        }
        Ok(assignee)
    }

    /// Makes `assignee` stand for its item at `position`.
    fn narrow(&mut self, assignee: &mut Assignee, position: Atom, span: Span) -> Evaluated<()> {
        match (assignee.ty.clone(), assignee.positions.is_empty()) {
            (Type::List(items), true) if let Some(offset) = constant_offset(&position, items.len()) => {
                if assignee.offsets.is_empty() {
                    assignee.lvalue = assignee.lvalue.item(offset);
                } else {
                    assignee.offsets.push((offset as i64).into());
                }
                assignee.ty = items[offset].clone();
            }
            (Type::List(items), true) if assignee.ty.common_item().is_some() => {
                assignee.offsets.push(self.at(span, |code| code.offset(&position, items.len()))?);
                assignee.ty = items[0].clone();
            }
            _ => assignee.positions.push(position),
        }
        Ok(())
    }

    pub(super) fn ending(&mut self, ending: &EndingRule) -> Evaluated<()> {
        let (mover, players) = (self.seat, self.players());
        for offset in 0..if matches!(ending.who, Who::Anyone) { players } else { 1 } {
            self.in_seat((mover + offset) % players, |this| {
                let ends =
                    this.guard(if let When::If(condition) = &ending.when { Some(condition) } else { None })?;
                this.when(ends, |this| {
                    this.count(ending.span);
                    let winners = this.winners(&ending.who)?;
                    this.code.emit(InstructionKind::End(winners));
                    Ok(())
                })
            })?;
        }
        Ok(())
    }

    fn winners(&mut self, who: &Who) -> Evaluated<Winners> {
        let number = |seat: usize| Atom::from(seat as i64 + 1);
        Ok(Winners::Seat(match who {
            Who::Everyone => return Ok(Winners::Everyone),
            Who::Nobody => return Ok(Winners::Nobody),
            Who::Mover | Who::Anyone => number(self.seat),
            Who::Next => number(self.next_seat()),
            Who::Previous => number(self.previous_seat()),
            Who::Player(seat) => self.seat_number(seat)?,
            Who::Highest(expr) | Who::Lowest(expr) => {
                let highest = matches!(who, Who::Highest(_));
                let scores = (0..self.players()).map(|seat| self.in_seat(seat, |this| this.value(expr)));
                let scores = scores.collect::<Evaluated<_>>()?;
                let seat = self.apply(expr.span, scores, move |scores, _| leader(scores, highest))?;
                self.code.assume(Type::WHOLE, seat)
            }
        }))
    }

    /// Whether the name at `span` is a local of `let`, and not the variable of a `for` or an argument of the move.
    fn declared_by_let(&self, span: Span) -> bool {
        let declaration = self.definition(span).and_then(|definition| definition.span);
        let local = declaration.and_then(|declaration| self.locals.get(&declaration));
        matches!(local, Some(Atom::Read(lvalue)) if matches!(lvalue.root, Root::Local(_)))
    }
}

/// The name at the start of the target of an assignment, and what follows it.
fn split_target(target: &Expr) -> (&Expr, &[Suffix]) {
    match &target.kind {
        ExprKind::Suffixed(suffixed) => (&suffixed.receiver, &suffixed.suffixes),
        _ => (target, &[]),
    }
}

/// The seat, from 1, of the one greatest or least of `scores`; 0 for a tie.
fn leader(scores: &[Value], highest: bool) -> Result<Value, Fault> {
    let (mut best, mut tied) = (0, false);
    // The score of a lone player must have an order too.
    compare::order(&scores[0], &scores[0])?;
    for (seat, score) in scores.iter().enumerate().skip(1) {
        match compare::order(score, &scores[best])? {
            Ordering::Equal => tied = true,
            order if order.is_gt() == highest => (best, tied) = (seat, false),
            _ => {}
        }
    }
    Ok(if tied { 0 } else { best + 1 }.into())
}

/// `list` with `item` at the end of `positions`.
fn replaced(list: &Value, positions: &[Value], item: &Value, budget: &Budget) -> Result<Value, Fault> {
    let Some((position, inner)) = positions.split_first() else { return Ok(item.clone()) };
    let new = replaced(&operators::index(list, position)?, inner, item, budget)?;
    let items = list.as_list().expect("it has an item");
    let changed = operators::offset(position, items.len())?;
    let items = items.iter().enumerate().map(|(at, old)| if at == changed { new.clone() } else { old });
    Ok(List::collect(items, budget)?.into())
}

fn unassignable(span: Span) -> Diagnostic {
    Diagnostic::new(Code::Type, "this cannot be changed by a move")
        .label(span, "neither a variable nor a local")
        .with_help("a move changes what is declared with `shared` or `each`, or made with `let` in that move")
}
