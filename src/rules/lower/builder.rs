//! Builds regions of instructions. It folds constants, checks types, and drops what cannot be reached.

use std::sync::Arc;

use foldhash::HashSet;

use crate::budget::Budget;
use crate::rules::ir::{
    Atom, Calculation, Condition, Instruction, InstructionKind, Lvalue, Operation, Region, Root, Rvalue,
    ScalarType, Type, check_size, count_to_roll, dice_to_roll, shape,
};
use crate::span::Span;
use crate::value::{Fault, FaultKind, Value, operators};

/// A local for a value of more scalars than this has the type `Any`.
const LARGEST_TYPED_LOCAL: usize = 256;

/// So has a handful of more dice than this.
const LARGEST_TYPED_HANDFUL: usize = 64;

pub(super) struct Builder<'a> {
    pub budget: &'a Budget,
    /// Where in the script the next instructions come from.
    pub site: Span,
    /// The region that is being built.
    pub open: OpenRegion,
    /// How many expressions have been lowered.
    pub expressions: usize,
    /// How many locals and temporaries there are.
    pub names: usize,
    /// The temporaries that hold whole numbers, but are read with the type `Any`.
    untyped: HashSet<Root>,
}

pub(super) struct OpenRegion {
    pub region: Region,
    /// Whether play can get to its end.
    pub reachable: bool,
}

impl OpenRegion {
    pub fn new(reachable: bool) -> Self {
        Self { region: Region::default(), reachable }
    }

    pub fn push(&mut self, kind: InstructionKind, span: Span) {
        if self.reachable {
            self.reachable = !matches!(
                kind,
                InstructionKind::End(_) | InstructionKind::Return(_) | InstructionKind::Fail(_)
            );
            self.region.0.push(Instruction { kind, span });
        }
    }
}

/// The type of a new local that starts with `value`.
pub(super) fn type_to_hold(value: &Atom) -> Type {
    let is_small = |sample: &Value| shape::size(sample).is_ok_and(|size| size <= LARGEST_TYPED_LOCAL);
    let ty = value.sample().filter(is_small).map_or(Type::Any, |sample| Type::of(&sample));
    // The samples of bags are empty.
    if let Some(items) = ty.bag_items().and_then(|_| value.bag_items()) {
        ty.with_bag_items(items)
    } else {
        ty
    }
}

/// The offset that `position` stands for, if it is a constant and in a list of this `length`.
pub(super) fn constant_offset(position: &Atom, length: usize) -> Option<usize> {
    operators::offset(position.as_constant()?, length).ok()
}

impl<'a> Builder<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        let (site, untyped) = Default::default();
        Self { budget, site, open: OpenRegion::new(true), expressions: 0, names: 0, untyped }
    }

    pub fn count_expression(&mut self) -> Result<(), Fault> {
        self.expressions += 1;
        check_size(self.expressions, self.budget)?;
        check_size(self.names, self.budget)
    }

    pub fn is_reachable(&self) -> bool {
        self.open.reachable
    }

    pub fn emit(&mut self, kind: InstructionKind) {
        self.open.push(kind, self.site);
    }

    /// Runs `inner` as a region of its own.
    pub fn scope(&mut self, inner: OpenRegion) {
        if !inner.region.0.is_empty() {
            self.emit(InstructionKind::Scope(inner.region));
        }
        self.open.reachable &= inner.reachable;
    }

    /// Moves the instructions of `inner` to this region, so that its temporaries can be read afterwards.
    pub fn splice(&mut self, mut inner: OpenRegion) {
        self.open.region.0.append(&mut inner.region.0);
        self.open.reachable &= inner.reachable;
    }

    /// Runs the first of `arms` whose condition holds. Only the last condition may be one that cannot be false.
    pub fn choose(&mut self, mut arms: Vec<(Condition, OpenRegion)>) {
        let goes_on = arms.iter().any(|(_, arm)| arm.reachable)
            || arms.last().is_none_or(|(condition, _)| condition.can_be(false));
        arms.retain(|(condition, arm)| {
            !matches!(condition, Condition::Constant(_)) || !arm.region.0.is_empty()
        });
        if !arms.is_empty() {
            self.emit(InstructionKind::If(
                arms.into_iter().map(|(condition, arm)| (condition, arm.region)).collect(),
            ));
        }
        self.open.reachable &= goes_on;
    }

    /// The number of a new local or temporary.
    pub fn fresh(&mut self) -> usize {
        self.names += 1;
        self.names
    }

    /// A new temporary that holds `value`.
    pub fn bind(&mut self, ty: Type, value: Rvalue) -> Atom {
        let temporary = self.fresh();
        self.emit(InstructionKind::Let { temporary, ty: ty.clone(), value });
        Atom::read(Root::Temporary(temporary), ty)
    }

    pub fn declare(&mut self, ty: Type) -> Arc<Lvalue> {
        let local = self.fresh();
        self.emit(InstructionKind::Declare { local, ty: ty.clone() });
        Lvalue::whole(Root::Local(local), ty)
    }

    /// Stands for a value in code that cannot be reached.
    pub fn undefined(&mut self) -> Atom {
        Atom::read(Root::Temporary(self.fresh()), Type::Any)
    }

    /// A copy of `whole` that stays in a register, but has the type `Any`: arithmetic on it cannot overflow.
    pub fn untyped(&mut self, whole: Atom) -> Atom {
        self.bind(Type::WHOLE, Rvalue::Copy(whole));
        let latest = Root::Temporary(self.names);
        self.untyped.insert(latest);
        Atom::read(latest, Type::Any)
    }

    /// Undoes `untyped`, for a use in which the type changes nothing but the speed.
    pub fn retyped(&self, value: &Atom) -> Atom {
        match value {
            Atom::Read(lvalue) if self.untyped.contains(&lvalue.root) => Atom::read(lvalue.root, Type::WHOLE),
            _ => value.clone(),
        }
    }

    /// `None` unless both are whole numbers.
    pub fn calculate(&mut self, calculation: Calculation, a: &Atom, b: &Atom) -> Option<Atom> {
        Some(match (calculation, a.as_i64(), b.as_i64()) {
            _ if !a.is_whole() || !b.is_whole() => return None,
            (_, Some(a), Some(b)) if let Some(result) = calculation.of(a, b) => result.into(),
            (Calculation::Add | Calculation::Subtract, _, Some(0)) | (Calculation::Multiply, _, Some(1)) => {
                a.clone()
            }
            _ => self.bind(Type::WHOLE, Rvalue::Calculate(calculation, a.clone(), b.clone())),
        })
    }

    /// Applies `operation` now if the operands are constants, and else in play. If their types are known, it is
    /// tried on samples, and an error of kinds is raised now. Any other error is raised only if play gets here.
    pub fn apply(&mut self, operation: Operation, operands: Vec<Atom>) -> Result<Atom, Fault> {
        if let Some(values) = operands.iter().map(Atom::sample).collect::<Option<Vec<Value>>>() {
            let is_constant = operands.iter().all(Atom::is_constant);
            match operation(&values, self.budget) {
                Ok(value) if is_constant => return Ok(Atom::Constant(value)),
                Err(fault) if fault.is_of_kinds() || matches!(fault.0.kind, FaultKind::Stopped(_)) => {
                    return Err(fault);
                }
                Err(fault) if is_constant => {
                    self.emit(InstructionKind::Fail(fault));
                    return Ok(self.undefined());
                }
                _ => {}
            }
        }
        Ok(self.bind(Type::Any, Rvalue::Apply(operation, operands)))
    }

    /// The present value of `value`, which later assignments do not change.
    pub fn snapshot(&mut self, value: &Atom) -> Atom {
        match value {
            Atom::Read(lvalue) if matches!(lvalue.root, Root::Variable(_) | Root::Local(_)) => {
                self.bind(lvalue.ty.clone(), Rvalue::Copy(value.clone()))
            }
            Atom::Constant(_) | Atom::Read(_) => value.clone(),
            Atom::List(_) if let Some(ty) = value.stored_type() => self.bind(ty, Rvalue::Copy(value.clone())),
            Atom::List(items) => Atom::List(items.iter().map(|item| self.snapshot(item)).collect()),
            Atom::Listed(listing, operands) => {
                Atom::Listed(*listing, operands.iter().map(|it| self.snapshot(it)).collect())
            }
            Atom::Range(ends) => Atom::Range(Arc::new(ends.each_ref().map(|end| self.snapshot(end)))),
        }
    }

    /// `value` with the type `ty`, which it is checked to have. `role` names it in the error.
    pub fn cast(&mut self, value: &Atom, ty: &Type, role: &str) -> Result<Atom, Fault> {
        if value.has_type(ty) {
            return Ok(value.clone());
        }
        let (model, role) = (ty.sample().expect("every value has the type `Any`"), role.to_string());
        let check = move |values: &[Value], _: &_| {
            shape::check(&model, &values[0], &role).map(|()| values[0].clone())
        };
        let checked = self.apply(Arc::new(check), vec![value.clone()])?;
        Ok(self.assume(ty.clone(), checked))
    }

    /// The result of `apply` with the type `ty`, which its operation always gives.
    pub fn assume(&mut self, ty: Type, result: Atom) -> Atom {
        if result.is_constant() { result } else { self.bind(ty, Rvalue::Cast(result)) }
    }

    /// `value` as the whole number or the truth that `role` needs.
    pub fn need(&mut self, scalar: ScalarType, value: &Atom, role: &'static str) -> Result<Atom, Fault> {
        let typed = self.retyped(value);
        if typed.scalar() == Some(scalar) {
            return Ok(typed);
        }
        let check = move |values: &[Value], _: &_| match scalar {
            ScalarType::Truth => operators::truth(&values[0], role).map(Value::from),
            _ => operators::whole(&values[0], role).map(|whole| whole.clone().into()),
        };
        let checked = self.apply(Arc::new(check), vec![value.clone()])?;
        self.cast(&checked, &Type::Scalar(scalar), role)
    }

    /// The offset from 0 of a `position` that counts from 1, in a list of this `length`.
    pub fn offset(&mut self, position: &Atom, length: usize) -> Result<Atom, Fault> {
        let position = self.need(ScalarType::Whole, position, "a position")?;
        Ok(self.bind(Type::WHOLE, Rvalue::Offset { position, length }))
    }

    /// `list[position]`
    pub fn index(&mut self, list: &Atom, position: &Atom) -> Result<Atom, Fault> {
        if let Some(item) = self.item_of_bag(list, position) {
            return Ok(item);
        }
        if let Some(length) = list.length() {
            if let Some(offset) = constant_offset(position, length) {
                return Ok(list.item(offset));
            }
            let ty = match list {
                Atom::Constant(Value::List(items)) if !position.is_constant() => Some(Type::of_items(items)),
                _ => list.stored_type().and_then(|ty| ty.common_item().cloned()),
            };
            if let Some(ty) = ty {
                let offset = self.offset(position, length)?;
                let first = list.as_constant().and_then(|list| list.as_list()?.as_range());
                let in_range =
                    first.and_then(|(first, _)| self.calculate(Calculation::Add, &offset, &first.into()));
                let item = || Rvalue::Item { list: list.clone(), offsets: vec![offset] };
                return Ok(in_range.unwrap_or_else(|| self.bind(ty, item())));
            }
        }
        let index = |values: &[Value], _: &_| operators::index(&values[0], &values[1]);
        self.apply(Arc::new(index), vec![list.clone(), position.clone()])
    }

    /// `roll(dice)`, or `roll(dice, count: count)`.
    pub fn roll(&mut self, dice: &Atom, count: Option<&Atom>) -> Result<Atom, Fault> {
        let known = dice.sample().map(|dice| dice_to_roll(&dice, self.budget).cloned()).transpose()?;
        let length = match count.and_then(Atom::sample).map(|count| count_to_roll(&count)) {
            Some(Err(fault)) if fault.is_of_kinds() => return Err(fault),
            length => length.and_then(Result::ok).filter(|_| count.is_some_and(Atom::is_constant)),
        };
        let roll = Rvalue::Roll { dice: dice.clone(), count: count.cloned() };
        match (known.map(|dice| Type::of_items(dice.faces().list())), count, length) {
            (Some(face), None, _) => Ok(self.bind(face, roll)),
            (Some(face), _, Some(length @ ..=LARGEST_TYPED_HANDFUL)) => {
                Atom::list(self.bind(Type::List(vec![face; length].into()), roll).items().collect())
            }
            _ => Ok(self.bind(Type::Any, roll)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Budget, Builder, FaultKind};

    #[test]
    fn lowering_stops_after_ten_million_expressions() {
        let budget = Budget::default();
        let mut code = Builder::new(&budget);
        (0..10_000_000).try_for_each(|_| code.count_expression()).unwrap();
        assert_eq!(code.count_expression().unwrap_err().0.kind, FaultKind::Size);
    }
}
