//! Compiles the body of a move, and endings.

use super::{Compiler, Local};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::with_stack;
use crate::games::rules::{Kind, Label, Operand, Place, leave};
use crate::span::Span;
use crate::syntax::tree::{
    Act, Assignment, EndingRule, Expr, ExprKind, Name, Operator, Suffix, SuffixKind, When, Who,
};
use crate::value::{Fault, List, Value, compare, operators};

/// What an assignment changes.
struct Target<'t> {
    place: Place,
    /// Positions within it that could not be followed to registers.
    positions: Vec<Operand>,
    name: &'t str,
    /// Where it was declared, if it is a local.
    local: Option<Span>,
}

impl Compiler<'_> {
    /// `whole` is the body of the move that `acts` are in.
    pub(super) fn block(&mut self, acts: &[Act], whole: &[Act]) -> Result<()> {
        let (outer, mark) = (self.locals.len(), self.code.mark());
        let outcome = with_stack(|| {
            acts.iter().try_for_each(|act| if self.code.reachable { self.act(act, whole) } else { Ok(()) })
        });
        self.locals.truncate(outer);
        self.code.release(mark);
        outcome
    }

    fn act(&mut self, act: &Act, whole: &[Act]) -> Result<()> {
        let mark = self.code.mark();
        match act {
            Act::Let(name, value) => return self.define(name, value, whole),
            Act::Assign(assignment) => {
                self.assign(assignment).map_err(|error| match &assignment.target.kind {
                    ExprKind::Suffixed(part) => error.or_hint(|| {
                        self.own_value_hint(&part.receiver)
                            .or_else(|| self.everyones_hint(part, &assignment.value))
                    }),
                    _ => error,
                })?
            }
            Act::If(branches, otherwise) => {
                let mut end = Label::default();
                for (condition, body) in branches {
                    let mut not_taken = Label::default();
                    self.branch(condition, "`if`", false, &mut not_taken)?;
                    self.block(body, whole)?;
                    self.code.jump(&mut end);
                    self.code.place(not_taken);
                }
                self.block(otherwise, whole)?;
                self.code.place(end);
            }
            Act::For(binder, body) => {
                let list = self.value(&binder.list)?;
                let list = self.code.snapshot(&list);
                let length = self.length(&list, binder.list.span)?;
                let outer = self.uncertain;
                let outcome = self.for_each(&list, &length, binder.list.span, &mut |this, item, _| {
                    this.with_local(&binder.name, item, |this| this.block(body, whole))
                });
                if outcome.is_err() && self.uncertain != outer {
                    // A local may have another kind from the second round on.
                    let changed = self.locals.iter().filter(|local| assigns(body, &local.name.text));
                    self.boxed.extend(changed.map(|local| local.name.span));
                }
                outcome?;
            }
            Act::Again => self.go_on(&leave::AGAIN.into()),
            Act::Pass(seat) => {
                let number = self.seat_number(seat)?;
                let seat = self.binary(Operator::Subtract, number, 1.into(), seat.span)?;
                self.go_on(&seat);
            }
            Act::End(ending) => self.ending(ending)?,
        }
        self.code.release(mark);
        Ok(())
    }

    pub(super) fn go_on(&mut self, onward: &Operand) {
        let onward = self.code.whole(onward).expect("a seat is a whole number");
        self.code.copy(self.onward, onward);
    }

    fn define(&mut self, name: &Name, expr: &Expr, whole: &[Act]) -> Result<()> {
        let mark = self.code.mark();
        let value = self.value(expr)?;
        let assignable = assigns(whole, &name.text);
        let place = if assignable || matches!(value, Operand::Scalar(..)) {
            let place = self.code.new_place(&value, assignable && self.boxed.contains(&name.span));
            self.code.store(&place, &value, mark);
            place
        } else {
            self.code.snapshot(&value).into()
        };
        self.locals.push(Local { name: name.clone(), place, assignable });
        Ok(())
    }

    fn assign(&mut self, assignment: &Assignment) -> Result<()> {
        let (span, mark) = (assignment.target.span.to(assignment.value.span), self.code.mark());
        let Target { place, positions, name, local } = self.target(&assignment.target)?;
        let mut value = self.value(&assignment.value)?;
        if let Some(operator) = assignment.operator {
            if local.is_none() && positions.is_empty() && matches!(value.as_constant(), Some(Value::Dice(_)))
            {
                // The sum would be dice too, which no variable holds.
                self.at(span, |code| code.conform(&value, &place.shape, &format!("`{name}`")))?;
            }
            let whole = self.code.load(&place);
            let old = positions
                .iter()
                .try_fold(whole, |list, position| self.at(span, |code| code.index(&list, position)))?;
            value = self.binary(operator, old, value, span)?;
        }
        if !positions.is_empty() {
            let operands = [self.code.load(&place), value].into_iter().chain(positions).collect();
            value = self.apply(span, operands, |values, budget| {
                replaced(&values[0], &values[2..], &values[1], budget)
            })?;
        }
        if local.is_none() {
            value = self.at(span, |code| code.conform(&value, &place.shape, &format!("`{name}`")))?;
        }
        if !self.code.store(&place, &value, mark) && self.code.reachable {
            self.boxed.extend(local);
        }
        Ok(())
    }

    fn target<'t>(&mut self, expr: &'t Expr) -> Result<Target<'t>> {
        let (root, suffixes): (&Expr, &[Suffix]) = match &expr.kind {
            ExprKind::Suffixed(suffixed) => (&suffixed.receiver, &suffixed.suffixes),
            _ => (expr, &[]),
        };
        let of_seat =
            if let ExprKind::Suffixed(suffixed) = &expr.kind { self.of_seat(suffixed)? } else { None };
        let is_variable = |name: &str| self.variables.iter().any(|variable| variable.name == name);
        let (mut target, seat, suffixes) = match (of_seat, &root.kind) {
            (Some((shape, seat, name)), _)
                if self.variables.iter().any(|variable| variable.each && variable.name == name.text) =>
            {
                (
                    Target { place: shape.into(), positions: vec![], name: &name.text, local: None },
                    seat,
                    &suffixes[1..],
                )
            }
            (Some((_, _, name)), _) if is_variable(&name.text) => {
                let name = &name.text;
                let help = format!("`{name}` is shared: write `{name} = …`, or declare it with `each`");
                return Err(unassignable(expr.span).with_help(help));
            }
            (None, ExprKind::Name(name)) => {
                let (place, local) = match self.locals.iter().rev().find(|local| local.name.text == *name) {
                    Some(local) if local.assignable => (local.place.clone(), Some(local.name.span)),
                    None if is_variable(name) => (self.value(root)?.into(), None),
                    None if self.design.parameters.iter().any(|(parameter, _)| parameter == name) => {
                        let help = format!(
                            "a `param` is a constant; declare `{name}` with `shared` or `each` instead"
                        );
                        return Err(unassignable(root.span).with_help(help));
                    }
                    _ => return Err(unassignable(root.span)),
                };
                (Target { place, positions: vec![], name, local }, None, suffixes)
            }
            _ => return Err(unassignable(expr.span)),
        };
        let mut positions = Vec::from_iter(seat);
        for suffix in suffixes {
            let SuffixKind::Index(position) = &suffix.kind else { return Err(unassignable(expr.span)) };
            positions.push(self.value(position)?);
        }
        for position in positions {
            let inner = if target.positions.is_empty() {
                self.at(expr.span, |code| code.item_place(&target.place, &position))?
            } else {
                None
            };
            match inner {
                Some(inner) => target.place = inner,
                None => target.positions.push(position),
            }
        }
        Ok(target)
    }

    pub(super) fn ending(&mut self, ending: &EndingRule) -> Result<()> {
        let (mover, players) = (self.seat, self.players());
        for offset in 0..if matches!(ending.who, Who::Anyone) { players } else { 1 } {
            let (mut goes_on, mark) = (Label::default(), self.code.mark());
            self.seat = (mover + offset) % players;
            if let When::If(condition) = &ending.when {
                self.branch(condition, "`if`", false, &mut goes_on)?;
            }
            if self.code.reachable {
                let result = self.result(&ending.who)?;
                self.code.leave(&result);
            }
            self.code.place(goes_on);
            self.code.release(mark);
        }
        self.seat = mover;
        Ok(())
    }

    fn result(&mut self, who: &Who) -> Result<Operand> {
        let won = |seat: usize| Operand::from(leave::WON - seat as i64);
        Ok(match who {
            Who::Mover | Who::Anyone => won(self.seat),
            Who::Next => won(self.next_seat()),
            Who::Previous => won(self.previous_seat()),
            Who::Everyone => leave::EVERYONE.into(),
            Who::Nobody => leave::NOBODY.into(),
            Who::Player(seat) => {
                let number = self.seat_number(seat)?;
                self.binary(Operator::Subtract, (leave::WON + 1).into(), number, seat.span)?
            }
            Who::Highest(expr) | Who::Lowest(expr) => {
                let (mover, highest) = (self.seat, matches!(who, Who::Highest(_)));
                let scores = (0..self.players()).map(|seat| {
                    self.seat = seat;
                    self.value(expr)
                });
                let scores = scores.collect::<Result<_>>()?;
                self.seat = mover;
                let result = self.apply(expr.span, scores, move |scores, _| leader(scores, highest))?;
                self.at(expr.span, |code| code.need(Kind::Whole, &result, "a result"))?
            }
        })
    }
}

/// The result in which the one greatest or least of `scores` wins.
fn leader(scores: &[Value], highest: bool) -> Result<Value, Fault> {
    let (mut best, mut tied) = (0, false);
    compare::order(&scores[0], &scores[0])?;
    for (seat, score) in scores.iter().enumerate().skip(1) {
        match compare::order(score, &scores[best])? {
            std::cmp::Ordering::Equal => tied = true,
            order if order.is_gt() == highest => (best, tied) = (seat, false),
            _ => {}
        }
    }
    Ok(if tied { leave::NOBODY } else { leave::WON - best as i64 }.into())
}

/// `list` with `item` at the end of `positions`.
fn replaced(
    list: &Value,
    positions: &[Value],
    item: &Value,
    budget: &crate::budget::Budget,
) -> Result<Value, Fault> {
    let Some((position, inner)) = positions.split_first() else { return Ok(item.clone()) };
    let new = replaced(&operators::index(list, position)?, inner, item, budget)?;
    let items = list.as_list().expect("it has an item");
    let changed = operators::offset(position, items.len())?;
    Ok(List::collect(
        items.iter().enumerate().map(|(at, old)| if at == changed { new.clone() } else { old }),
        budget,
    )?
    .into())
}

fn assigns(acts: &[Act], name: &str) -> bool {
    acts.iter().any(|act| match act {
        Act::Assign(Assignment { target, .. }) => {
            let root =
                if let ExprKind::Suffixed(suffixed) = &target.kind { &suffixed.receiver } else { target };
            matches!(&root.kind, ExprKind::Name(root) if root == name)
        }
        Act::If(branches, otherwise) => {
            branches.iter().map(|(_, body)| body).chain([otherwise]).any(|body| assigns(body, name))
        }
        Act::For(_, body) => assigns(body, name),
        _ => false,
    })
}

fn unassignable(span: Span) -> Diagnostic {
    Diagnostic::new(Code::Type, "this cannot be changed by a move")
        .label(span, "neither a variable nor a local")
        .with_help("a move changes what is declared with `shared` or `each`, or made with `let` in that move")
}
