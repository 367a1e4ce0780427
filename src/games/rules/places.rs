//! Writes the instructions that read and change lists and variables.

use std::sync::Arc;

use super::assemble::{Assembler, Mark, identity, push};
use super::calculation::Calculation;
use super::code::Op;
use super::operand::{Kind, Operand, Register};
use super::shape;
use crate::value::{Fault, List, Value, operators};

/// A new place for a larger value is a box.
const MOST_REGISTERS: usize = 256;

/// Something that can be assigned to: the registers of `shape`, moved on by `offset`, or a box.
#[derive(Clone)]
pub(crate) struct Place {
    pub shape: Operand,
    offset: Option<Register>,
}

impl From<Operand> for Place {
    fn from(shape: Operand) -> Self {
        Self { shape, offset: None }
    }
}

impl Assembler<'_> {
    /// A new place for values like `model`, or with `boxed` for any value.
    pub fn new_place(&mut self, model: &Operand, boxed: bool) -> Place {
        let sample = model
            .sample()
            .filter(|sample| !boxed && shape::size(sample).is_ok_and(|size| size <= MOST_REGISTERS));
        match sample {
            Some(sample) => {
                let first = self.temporaries(shape::size(&sample).unwrap_or_default());
                shape::lay_out(&sample, &mut { first }).into()
            }
            None => Operand::Boxed(self.new_box()).into(),
        }
    }

    pub fn load(&mut self, place: &Place) -> Operand {
        let Some(offset) = place.offset else { return place.shape.clone() };
        match &place.shape {
            Operand::Scalar(kind, base) => {
                let to = self.temporaries(1);
                self.emit(Op::Load { to, base: *base, offset });
                Operand::Scalar(*kind, to)
            }
            shape => {
                let items = (0..shape.length().unwrap_or_default())
                    .map(|at| self.load(&Place { shape: shape.item(at), ..*place }));
                Operand::List(items.collect())
            }
        }
    }

    /// A copy of `operand` that later assignments do not change.
    pub fn snapshot(&mut self, operand: &Operand) -> Operand {
        let mut copy = |from: Register| {
            let to = self.temporaries(1);
            self.copy(to, from);
            to
        };
        match operand {
            Operand::Constant(_) => operand.clone(),
            Operand::Scalar(kind, from) => Operand::Scalar(*kind, copy(*from)),
            Operand::Range(first, last) => Operand::Range(copy(*first), copy(*last)),
            Operand::List(items) => Operand::List(items.iter().map(|item| self.snapshot(item)).collect()),
            Operand::Boxed(_) => {
                let to = self.new_box();
                self.apply_into(to, identity(), vec![operand.clone()]);
                Operand::Boxed(to)
            }
        }
    }

    /// Stores `value`, if its shape is known to fit. What was allocated `since` is not needed afterwards.
    pub fn store(&mut self, place: &Place, value: &Operand, since: Mark) -> bool {
        if let Operand::Boxed(to) = place.shape {
            self.apply_into(to, identity(), vec![value.clone()]);
        } else if !shape::fits(&place.shape, value) {
            return false;
        } else if value.length().is_some() {
            // The new items may be made of the old ones, as in `[b, a]`.
            let (value, since) = (self.snapshot(value), self.mark());
            self.store_parts(place, &value, since);
        } else {
            self.store_parts(place, value, since);
        }
        true
    }

    fn store_parts(&mut self, place: &Place, value: &Operand, since: Mark) {
        match (&place.shape, self.scalar(value), place.offset) {
            (Operand::Scalar(_, to), Some((_, from)), None) => self.move_result(*to, from, since),
            (Operand::Scalar(_, base), Some((_, from)), Some(offset)) => {
                self.emit(Op::Store { base: *base, offset, from })
            }
            (shape, ..) => (0..shape.length().unwrap_or_default()).for_each(|at| {
                self.store_parts(&Place { shape: shape.item(at), ..*place }, &value.item(at), since)
            }),
        }
    }

    /// `value` in the shape of `model`, which it must have when play gets here. `role` names it in the error.
    pub fn conform(&mut self, value: &Operand, model: &Operand, role: &str) -> Result<Operand, Fault> {
        if shape::fits(model, value) {
            return Ok(value.clone());
        }
        let (sample, role) = (model.sample().expect("a model has a shape"), role.to_string());
        let expected = sample.clone();
        let check = move |values: &[Value], _: &_| {
            shape::check(&expected, &values[0], &role).map(|()| values[0].clone())
        };
        let Operand::Boxed(from) = self.apply(Arc::new(check), vec![value.clone()])? else {
            return Ok(value.clone());
        };
        let first = self.temporaries(shape::size(&sample)?);
        let unboxed = shape::lay_out(&sample, &mut { first });
        let into = push(&mut self.code.operands, unboxed.clone());
        self.emit(Op::Unbox { into, from });
        Ok(unboxed)
    }

    /// `value` as a whole number or a truth, which `role` needs.
    pub fn need(&mut self, kind: Kind, value: &Operand, role: &'static str) -> Result<Operand, Fault> {
        let check = move |values: &[Value], _: &_| match kind {
            Kind::Truth => operators::truth(&values[0], role).map(Value::from),
            _ => operators::whole(&values[0], role).map(|whole| whole.clone().into()),
        };
        let checked = if value.kind() == Some(kind) {
            value.clone()
        } else {
            self.apply(Arc::new(check), vec![value.clone()])?
        };
        self.conform(&checked, &Operand::Scalar(kind, 0), role)
    }

    /// The place of the item at `position`, which counts from 1; `None` if the items are not all alike.
    pub fn item_place(&mut self, list: &Place, position: &Operand) -> Result<Option<Place>, Fault> {
        let Some(length) = list.shape.length() else { return Ok(None) };
        if let Some(index) =
            position.as_constant().and_then(|position| operators::offset(position, length).ok())
        {
            return Ok(Some(Place { shape: list.shape.item(index), ..*list }));
        }
        let Some(stride) = shape::stride(&list.shape) else { return Ok(None) };
        let offset = self.offset(position, length)?;
        let mut offset = self.calculate(Calculation::Multiply, &offset, &i64::from(stride).into());
        if let Some(outer) = list.offset {
            offset = offset.and_then(|offset| {
                self.calculate(Calculation::Add, &offset, &Operand::Scalar(Kind::Whole, outer))
            });
        }
        Ok(Some(Place { shape: list.shape.item(0), offset: offset.and_then(|offset| self.whole(&offset)) }))
    }

    fn offset(&mut self, position: &Operand, length: usize) -> Result<Operand, Fault> {
        let position = self.need(Kind::Whole, position, "a position")?;
        let (position, to) = (self.whole(&position).unwrap_or_default(), self.temporaries(1));
        self.emit(Op::Offset { to, position, length: length as u32 });
        Ok(Operand::Scalar(Kind::Whole, to))
    }

    /// `list[position]`
    pub fn index(&mut self, list: &Operand, position: &Operand) -> Result<Operand, Fault> {
        if let Some(place) = self.item_place(&list.clone().into(), position)? {
            return Ok(self.load(&place));
        }
        if let (Some(Value::List(items)), None) = (list.as_constant(), position.as_constant()) {
            let offset = self.offset(position, items.len())?;
            return self.look_up(items, &offset);
        }
        self.apply(
            Arc::new(|values, _| operators::index(&values[0], &values[1])),
            vec![list.clone(), position.clone()],
        )
    }

    /// The item of a constant list at an `offset` that is known to be in it.
    pub(super) fn look_up(&mut self, items: &List, offset: &Operand) -> Result<Operand, Fault> {
        if let Some(item) =
            items.as_range().and_then(|(first, _)| self.calculate(Calculation::Add, offset, &first.into()))
        {
            return Ok(item);
        }
        let kind = items.iter().next().and_then(|first| Operand::Constant(first).kind());
        let encoded = |item: Value| {
            self.code.encode(&item).filter(|(own, _)| Some(*own) == kind).map(|(_, encoded)| encoded)
        };
        if let (Some(kind), true) = (kind, items.len() <= 1 << 16)
            && let Some(table) = items.iter().map(encoded).collect::<Option<Box<[i64]>>>()
        {
            let known = self.code.tables.iter().rposition(|known| *known == table).map(|known| known as u32);
            let table = known.unwrap_or_else(|| push(&mut self.code.tables, table));
            let (offset, to) = (self.whole(offset).unwrap_or_default(), self.temporaries(1));
            self.emit(Op::Look { to, table, offset });
            return Ok(Operand::Scalar(kind, to));
        }
        let (items, to) = (items.clone(), self.new_box());
        self.apply_into(
            to,
            Arc::new(move |values, _| Ok(items.at(values[0].as_i64().unwrap_or_default() as usize))),
            vec![offset.clone()],
        );
        Ok(Operand::Boxed(to))
    }
}
