//! Lowers `draw`, and the operators and functions of bags where the types allow instructions for them.

use super::Lowering;
use super::builder::Builder;
use crate::eval::expression::operate;
use crate::eval::failure::{Evaluated, MapError};
use crate::eval::signature::arrange;
use crate::resolve::{DefinitionKind, Reference, RuleWord};
use crate::rules::ir::{
    Atom, BagFunction, Comparison, Condition, InstructionKind, ItemType, Listing, Rvalue, ScalarType, Type,
    cannot_draw, shape,
};
use crate::span::Span;
use crate::syntax::tree::{Argument, Expr, ExprKind, Name, Operator};
use crate::value::{Bag, Fault, Value};

/// A list of up to this many scalars is put in a bag, or taken out, by an instruction for each.
const LONGEST_ADDED: usize = 64;

const ROLL_DICE: &str = "dice are rolled, as in `roll(d6)`";

const INTO_A_LOCAL: &str =
    "a draw takes its item out, so put the bag in a variable or a local first, as in `let pile = …`";

impl Builder<'_> {
    pub fn on_bag(&mut self, ty: Type, function: BagFunction, operands: &[&Atom]) -> Atom {
        self.bind(ty, Rvalue::Bag(function, operands.iter().map(|atom| (*atom).clone()).collect()))
    }

    /// The length of a bag or of a list that is read off one.
    pub fn length_of_bag(&mut self, value: &Atom) -> Option<Atom> {
        Some(match value {
            Atom::Listed(Listing::Parts, operands) => {
                self.bind(Type::WHOLE, Rvalue::Bag(BagFunction::PartCount, operands.to_vec()))
            }
            _ => self.on_bag(Type::WHOLE, BagFunction::Length, &[value.as_bag()?]),
        })
    }

    /// `list[position]`, for a list that is read off a bag.
    pub fn item_of_bag(&mut self, list: &Atom, position: &Atom) -> Option<Atom> {
        let Atom::Listed(listing, operands) = list else { return None };
        let (function, ty) = match (listing, operands[0].bag().filter(|_| position.is_whole())?) {
            (Listing::Parts, items) => (BagFunction::Part, Type::Bag(items)),
            (Listing::Items, ItemType::Of(scalar)) => (BagFunction::Item, Type::Scalar(scalar)),
            (Listing::Items, ItemType::Empty) => {
                // This fails, so what follows needs no type for the item.
                self.on_bag(Type::WHOLE, BagFunction::Item, &[&operands[0], position]);
                self.open.reachable = false;
                return Some(self.undefined());
            }
            (Listing::Items, ItemType::Unknown) => return None,
        };
        Some(self.bind(ty, Rvalue::Bag(function, operands.iter().chain([position]).cloned().collect())))
    }

    /// The list of one of each different item.
    pub fn distinct(&mut self, bag: &Atom, items: ItemType) -> Atom {
        ascending(self.on_bag(Type::Bag(items), BagFunction::Distinct, &[bag]))
    }

    /// `count(bag, item)`
    fn copies(&mut self, bag: &Atom, item: &Atom) -> Option<Atom> {
        let (bag, own) = (bag.as_bag()?, ItemType::Of(item.scalar()?));
        (bag.bag()?.join(own) == own).then(|| self.on_bag(Type::WHOLE, BagFunction::Count, &[bag, item]))
    }

    /// `bag + other` or `bag - other`, if the items of both are known to be of one type.
    fn change(&mut self, bag: &Atom, adds: bool, other: &Atom) -> Option<Atom> {
        let items = Some(bag.bag()?.join(items_in(other)?)).filter(|items| *items != ItemType::Unknown)?;
        let ty = Type::Bag(if adds { items } else { bag.bag()? });
        let (by_item, by_bag) = match adds {
            true => (BagFunction::Add, BagFunction::Union),
            false => (BagFunction::Remove, BagFunction::Difference),
        };
        if other.scalar().is_some() {
            return Some(self.on_bag(ty, by_item, &[bag, other]));
        }
        if let Some(other) = other.as_bag() {
            return Some(self.on_bag(ty, by_bag, &[bag, other]));
        }
        other.length().filter(|length| *length <= LONGEST_ADDED)?;
        let add = |sum: Atom, item| self.on_bag(Type::Bag(items), BagFunction::Add, &[&sum, &item]);
        let other = other.items().fold(empty(), add);
        Some(self.on_bag(ty, by_bag, &[bag, &other]))
    }
}

impl Lowering<'_> {
    /// `draw(bag)`, or `draw(bag, count: count)`.
    pub(super) fn draw(&mut self, name: &Name, arguments: &[Argument], span: Span) -> Evaluated<Atom> {
        let slots = arrange(name, &["bag", "count?"], arguments, span)?;
        let [source, count] = [0, 1].map(|parameter| slots[parameter].map(|at| &arguments[at].value));
        let source = source.expect("the bag is required");
        self.note_draw(source);
        let drawing = std::mem::take(&mut self.in_drawing_expression);
        let assignee = self.assignee(source).map_error(|error| error.or_hint(|| self.fixed_bag_hint(source)));
        self.in_drawing_expression = drawing;
        let assignee = assignee?;
        let count = match count {
            Some(expr) => {
                let count = self.value(expr)?;
                Some(
                    self.at(expr.span, |code| code.need(ScalarType::Whole, &count, "the `count` of a draw"))?,
                )
            }
            None => None,
        };
        let mut bag = self.present_value(&assignee, source.span)?;
        if bag.bag().is_none() {
            let checked = self.apply(source.span, vec![bag], |values, _| bag_to_draw_from(&values[0]))?;
            bag = self.code.assume(Type::Bag(ItemType::Unknown), checked);
        }
        self.code.site = span;
        let items = bag.bag().expect("it has been checked");
        let ty = match (items, &count) {
            (ItemType::Of(scalar), None) => Type::Scalar(scalar),
            (ItemType::Empty, None) => {
                self.code.emit(InstructionKind::Fail(cannot_draw(None, 0)));
                return Ok(self.code.undefined());
            }
            _ => Type::Bag(items),
        };
        let drawn = self.code.bind(ty, Rvalue::Draw { bag, count: count.clone() });
        self.change(assignee, Some(Operator::Subtract), drawn.clone(), span)?;
        match count {
            Some(_) => Ok(ascending(drawn)),
            None if drawn.scalar().is_some() => Ok(drawn),
            None => self.at(span, |code| code.index(&ascending(drawn), &1.into())),
        }
    }

    /// For a `draw` from what cannot be assigned.
    fn fixed_bag_hint(&self, source: &Expr) -> Option<String> {
        match source.kind {
            ExprKind::Dice { .. } => Some(ROLL_DICE.into()),
            ExprKind::Suffixed(_) => None,
            // A copy in a local would be full again in every move.
            ExprKind::Name(ref name) => match self.definition(source.span)?.kind {
                DefinitionKind::Let(_) | DefinitionKind::Variable(_) => None,
                DefinitionKind::Global => Some(format!(
                    "a draw takes its item out, so keep the bag in a variable of the game, as in `shared pile = {name}`"
                )),
                _ => Some(INTO_A_LOCAL.into()),
            },
            _ => Some(INTO_A_LOCAL.into()),
        }
    }

    /// Runs `work` on the expression at `span`. If that holds a draw, its bags are copied as they are read, so
    /// that a later draw cannot change them.
    pub(super) fn with_draw_order<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.in_drawing_expression;
        self.in_drawing_expression |=
            self.can_draw && !outer && has_draw(self.names_at(span).0.references_in(span));
        let outcome = work(self);
        self.in_drawing_expression = outer;
        outcome
    }

    /// `value`, safe from a draw further on in the same expression.
    pub(super) fn before_draws(&mut self, value: Atom) -> Atom {
        let may_change = self.in_drawing_expression
            && matches!(&value, Atom::Read(lvalue) if lvalue.ty == Type::Any || lvalue.ty.bag_items().is_some());
        if may_change { self.code.snapshot(&value) } else { value }
    }

    /// The value of `expr`, which is added to a bag or taken from it; so the order of a list does not matter.
    pub(super) fn in_any_order(&mut self, expr: &Expr) -> Evaluated<Atom> {
        let ExprKind::Comprehension(list) = &expr.kind else { return self.value(expr) };
        let items = self.with_draw_order(expr.span, |this| this.comprehension(list, false))?;
        self.bag_or_list_of(items, expr.span)
    }

    /// `bag + other` or `bag - other`, where the first has the type of a bag.
    pub(super) fn change_bag(
        &mut self,
        operator: Operator,
        bag: Atom,
        other: Atom,
        span: Span,
    ) -> Evaluated<Atom> {
        let adds = operator == Operator::Add;
        if let Some(result) = self.code.change(&bag, adds, &other) {
            return Ok(result);
        }
        let own = bag.bag().expect("it is a bag");
        let items = match items_in(&other) {
            _ if !adds => Some(own),
            // Whatever else the bag holds is like the item that it takes.
            Some(items) if other.scalar().is_some() => Some(items),
            items => items.map(|items| items.join(own)),
        };
        let result = self.apply(span, vec![bag, other], move |values, budget| {
            operate(operator, &values[0], &values[1], span, budget)
        })?;
        Ok(if let Some(items) = items { self.code.assume(Type::Bag(items), result) } else { result })
    }

    /// `item in bag`, and the equality of two bags.
    pub(super) fn compare_bags(&mut self, operator: Operator, a: &Atom, b: &Atom) -> Option<Condition> {
        let mut equal = || {
            a.bag().and(b.bag())?;
            Some(Condition::Holds(self.code.on_bag(Type::TRUTH, BagFunction::Equal, &[a, b])))
        };
        match operator {
            Operator::Equal => equal(),
            Operator::NotEqual => equal().map(Condition::negated),
            Operator::In => Some(Condition::Compare(Comparison::Less, 0.into(), self.code.copies(b, a)?)),
            _ => None,
        }
    }

    /// A call of a built-in function as instructions for bags, if the types of its arguments allow that.
    /// Those are in the order of its parameters.
    pub(super) fn bag_intrinsic(&mut self, function: &str, given: &[Option<&Atom>]) -> Option<Atom> {
        let (first, code) = ((*given.first()?)?, &mut self.code);
        let others: Vec<&Atom> = given[1..].iter().flatten().copied().collect();
        match (function, &others[..]) {
            ("length", []) => return code.length_of_bag(first),
            ("count", [item]) => return code.copies(first, item),
            ("bag", []) if first.scalar().is_none() => {
                return first.as_bag().cloned().or_else(|| code.change(&empty(), true, first));
            }
            ("parts", sizes) if first.bag().is_some() && sizes.iter().all(|size| size.is_whole()) => {
                let parts = Atom::Listed(Listing::Parts, given.iter().flatten().copied().cloned().collect());
                // Counting them raises the errors of the call.
                code.length_of_bag(&parts);
                return Some(parts);
            }
            _ => {}
        }
        let bag = first.as_bag().filter(|_| others.is_empty())?;
        let of_numbers = match (function, bag.bag()?) {
            ("sort", _) => return Some(ascending(bag.clone())),
            ("unique", items) => return Some(code.distinct(bag, items)),
            (_, ItemType::Unknown | ItemType::Of(ScalarType::Text | ScalarType::Truth)) => return None,
            ("sum", _) => BagFunction::Sum,
            ("min", _) => BagFunction::Least,
            ("max", _) => BagFunction::Greatest,
            _ => return None,
        };
        Some(code.on_bag(Type::WHOLE, of_numbers, &[bag]))
    }

    /// `roll(dice, count: count)` as the list of a bag. With a `count` that is known only in play, the list has no
    /// fixed length, and would be boxed.
    pub(super) fn roll_into_bag(&mut self, dice: &Atom, count: &Atom) -> Option<Atom> {
        let Value::Dice(known) = dice.as_constant()? else { return None };
        if count.is_constant() || !count.is_whole() {
            return None;
        }
        // Truths are rolled in the order of the faces, which need not be that of a bag.
        let Type::Scalar(face @ (ScalarType::Whole | ScalarType::Text)) =
            Type::of_items(known.total(self.code.budget).ok()?.faces().list())
        else {
            return None;
        };
        let roll = Rvalue::Roll { dice: dice.clone(), count: Some(count.clone()) };
        Some(ascending(self.code.bind(Type::Bag(ItemType::Of(face)), roll)))
    }
}

/// The list of the items of `bag`.
pub(super) fn ascending(bag: Atom) -> Atom {
    Atom::Listed(Listing::Items, [bag].into())
}

pub(super) fn has_draw(references: &[Reference]) -> bool {
    references.iter().any(|reference| reference.definition.kind == DefinitionKind::Word(RuleWord::Draw))
}

fn empty() -> Atom {
    Atom::Constant(Bag::of_runs(vec![]).into())
}

/// The type of what `value` puts in a bag, if it is a scalar, a bag, or a list of scalars of one type.
pub(super) fn items_in(value: &Atom) -> Option<ItemType> {
    match value {
        _ if let Some(scalar) = value.scalar() => Some(ItemType::Of(scalar)),
        _ if let Some(bag) = value.as_bag() => bag.bag(),
        Atom::Range(_) => Some(ItemType::Of(ScalarType::Whole)),
        Atom::Constant(Value::List(list)) if let Type::Scalar(scalar) = Type::of_items(list) => {
            Some(ItemType::Of(scalar))
        }
        _ => value.length().and_then(|_| common_type(value.items())),
    }
}

/// That of `items`, if they are scalars of one type.
pub(super) fn common_type(mut items: impl Iterator<Item = Atom>) -> Option<ItemType> {
    let joined =
        items.try_fold(ItemType::Empty, |joined, item| Some(joined.join(ItemType::Of(item.scalar()?))));
    joined.filter(|joined| *joined != ItemType::Unknown)
}

fn bag_to_draw_from(value: &Value) -> Result<Value, Fault> {
    let help = match value {
        Value::Bag(_) => return shape::size(value).map(|_| value.clone()),
        Value::Dice(_) => ROLL_DICE,
        _ => "start it as a bag, as in `bag(1..13, copies: 4)`",
    };
    Err(Fault::wrong_type(format!("`draw` needs a bag, not {}", value.kind()), help))
}
