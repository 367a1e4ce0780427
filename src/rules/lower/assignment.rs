//! Lowers assignments.

use std::sync::Arc;

use super::Lowering;
use super::builder::constant_offset;
use super::expression::calculation;
use super::seats::seat_by_seat;
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::failure::{Evaluated, MapError};
use crate::rules::ir::{Atom, InstructionKind, ItemType, Lvalue, Root, Rvalue, Type, shape};
use crate::span::Span;
use crate::syntax::tree::{Assignment, Expr, ExprKind, Name, Operator, Role, Suffix, SuffixKind};
use crate::value::{Fault, List, Value, operators};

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
    pub(super) fn assign(&mut self, assignment: &Assignment) -> Evaluated<()> {
        let span = assignment.target.span.to(assignment.value.span);
        let assignee = self.assignee(&assignment.target)?;
        if let Root::Tally(number) = assignee.lvalue.root {
            return self.earn(&assignee.name, number, &assignee.lvalue, assignee.offsets.first(), assignment);
        }
        // This would join two lists, and often fail only in play.
        if assignment.operator.is_some() && assignee.ty.bag_items().is_some() && is_of_all(&assignment.target)
        {
            let help = seat_by_seat(&assignee.name, assignment.operator);
            return self
                .at(span, |_| Err(Fault::wrong_type("a bag is changed for one player at a time", help)));
        }
        if let (Type::Bag(_), Some(Suffix { kind: SuffixKind::Query(query, Some(_)), .. })) =
            (&assignee.ty, split_target(&assignment.value).1.last())
            && query.text == "deal"
        {
            let help = "take the items out at random with `draw(…, count: …)`";
            let fault = Fault::wrong_type("a deal stands for all hands at once, which no bag can hold", help);
            return self.at(assignment.value.span, |_| Err(fault));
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
        if is_variable && positions.is_empty() && *ty == Type::WHOLE {
            value = self.code.retyped(&value);
        }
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

    /// Whether the name at `span` is a local of `let`, and not the variable of a `for` or an argument of the move.
    fn declared_by_let(&self, span: Span) -> bool {
        let declaration = self.definition(span).and_then(|definition| definition.span);
        let local = declaration.and_then(|declaration| self.locals.get(&declaration));
        matches!(local, Some(Atom::Read(lvalue)) if matches!(lvalue.root, Root::Local(_)))
    }
}

/// The name at the start of the target of an assignment, and what follows it.
pub(super) fn split_target(target: &Expr) -> (&Expr, &[Suffix]) {
    match &target.kind {
        ExprKind::Suffixed(suffixed) => (&suffixed.receiver, &suffixed.suffixes),
        _ => (target, &[]),
    }
}

/// Whether `target` is everyone's value of a variable, as `all.hand` is.
fn is_of_all(target: &Expr) -> bool {
    let (root, suffixes) = split_target(target);
    matches!(suffixes, [Suffix { kind: SuffixKind::Query(..), .. }])
        && matches!(&root.kind, ExprKind::Name(whose) if whose == "all")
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
