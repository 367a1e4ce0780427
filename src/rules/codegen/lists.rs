//! Generates the code that reads and writes lists, whose items lie in registers side by side.

use std::sync::Arc;

use super::assembler::push;
use super::{Generator, identity};
use crate::rules::ir::{Atom, Calculation, ScalarType, Type};
use crate::rules::machine::{Op, Operand, Register};
use crate::value::{List, Value};

impl Generator<'_> {
    /// The item of `list` that `offsets` lead to: some registers, and a register that says in play how far
    /// after those the item lies. The items of each list on the way must be evenly spaced.
    pub(super) fn select(&mut self, mut list: Operand, offsets: &[Atom]) -> (Operand, Option<Register>) {
        let mut displacement = None;
        for offset in offsets {
            if let Some(offset) = offset.as_i64() {
                list = list.item(offset as usize);
                continue;
            }
            let (stride, mut distance) =
                (stride(&list).expect("the items are evenly spaced"), self.register(offset));
            let factor = (stride != 1).then(|| self.asm.constant(stride.into()));
            for (calculation, other) in [(Calculation::Multiply, factor), (Calculation::Add, displacement)] {
                if let Some(other) = other {
                    let to = self.asm.temporaries(1);
                    self.asm.calculate(to, calculation, distance, other);
                    distance = to;
                }
            }
            (list, displacement) = (list.item(0), Some(distance));
        }
        (list, displacement)
    }

    pub(super) fn item(&mut self, list: &Atom, offsets: &[Atom], to: &Operand) {
        if let (Atom::Constant(Value::List(items)), [offset]) = (list, offsets) {
            let offset = self.register(offset);
            return self.look_up(items, offset, to);
        }
        let mut registers = self.operand(list);
        if matches!(list, Atom::List(_)) && stride(&registers).is_none() {
            let adjacent = self.asm.allocate(&list.stored_type().expect("the items have one type"));
            self.store(&adjacent, None, &registers);
            registers = adjacent;
        }
        let (from, displacement) = self.select(registers, offsets);
        self.load(&from, displacement, to);
    }

    fn load(&mut self, from: &Operand, displacement: Option<Register>, to: &Operand) {
        match (from, displacement, to) {
            (_, None, _) => self.store(to, None, from),
            (_, Some(offset), Operand::Scalar(..) | Operand::Bag { .. }) => {
                to.registers()
                    .zip(from.registers())
                    .for_each(|(to, base)| self.asm.emit(Op::Load { to, base, offset }));
            }
            (_, _, Operand::List(items)) => {
                items.iter().enumerate().for_each(|(at, to)| self.load(&from.item(at), displacement, to));
            }
            _ => unreachable!("no item of a typed list is boxed"),
        }
    }

    pub(super) fn store(&mut self, to: &Operand, displacement: Option<Register>, value: &Operand) {
        match (to, displacement) {
            (Operand::Scalar(_, to), None) => {
                let from = self.asm.register(value);
                self.asm.copy(*to, from);
            }
            (Operand::Scalar(_, base), Some(offset)) => {
                let from = self.asm.register(value);
                self.asm.emit(Op::Store { base: *base, offset, from });
            }
            (Operand::Bag { .. }, _) => {
                let from = if let Operand::Constant(Value::Bag(bag)) = value {
                    &self.asm.constant_bag(bag)
                } else {
                    value
                };
                for (base, from) in to.registers().zip(from.registers()) {
                    match displacement {
                        None => self.asm.copy(base, from),
                        Some(offset) => self.asm.emit(Op::Store { base, offset, from }),
                    }
                }
            }
            (Operand::List(items), _) => {
                items.iter().enumerate().for_each(|(at, to)| self.store(to, displacement, &value.item(at)));
            }
            _ => self.apply(identity(), [value.clone()].into(), to),
        }
    }

    /// The item of a constant list at an `offset` that is known to be in it.
    pub(super) fn look_up(&mut self, items: &List, offset: Register, to: &Operand) {
        match (to, items.as_range()) {
            (Operand::Scalar(_, to), Some((0, _))) => self.asm.copy(*to, offset),
            (Operand::Scalar(_, to), Some((first, _))) => {
                let first = self.asm.constant(first);
                self.asm.calculate(*to, Calculation::Add, offset, first);
            }
            (Operand::Scalar(_, to), None) => {
                let code = &mut self.asm.code;
                let encoded = |item: Value| code.encode(&item).expect("the items are scalars");
                let table: Box<[i64]> = items.iter().map(encoded).collect();
                let known = code.tables.iter().rposition(|known| *known == table).map(|known| known as u32);
                let table = known.unwrap_or_else(|| push(&mut code.tables, table));
                self.asm.emit(Op::Look { to: *to, table, offset });
            }
            (Operand::Bag { .. }, _) => {
                let found = self.asm.allocate(&Type::Any);
                self.look_up(items, offset, &found);
                self.unbox(&found, to);
            }
            _ => {
                let items = items.clone();
                self.apply(
                    Arc::new(move |values, _| Ok(items.at(values[0].as_i64().unwrap_or_default() as usize))),
                    [Operand::Scalar(ScalarType::Whole, offset)].into(),
                    to,
                );
            }
        }
    }
}

/// How far apart the items of a list lie, if they are evenly spaced. They have one type.
fn stride(list: &Operand) -> Option<Register> {
    fn first_register(operand: &Operand) -> Option<Register> {
        match operand {
            Operand::Scalar(_, first) | Operand::Bag { first, .. } => Some(*first),
            Operand::List(items) => items.iter().find_map(first_register),
            _ => None,
        }
    }
    fn is_moved(model: &Operand, other: &Operand, by: u64) -> bool {
        match (model, other) {
            (Operand::Scalar(_, from), Operand::Scalar(_, to))
            | (Operand::Bag { first: from, .. }, Operand::Bag { first: to, .. }) => {
                u64::from(*from) + by == u64::from(*to)
            }
            (Operand::List(a), Operand::List(b)) => a.iter().zip(b.iter()).all(|(a, b)| is_moved(a, b, by)),
            _ => false,
        }
    }
    let Operand::List(items) = list else { return None };
    let first = first_register(list)?;
    let stride = items.get(1).map_or(Some(1), |second| first_register(second)?.checked_sub(first))?;
    (0..)
        .zip(items.iter())
        .all(|(at, item)| is_moved(&items[0], item, at * u64::from(stride)))
        .then_some(stride)
}
