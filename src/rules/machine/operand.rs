//! Where a value is while rules run.

use std::sync::Arc;

use crate::rules::ir::ScalarType;
use crate::value::Value;

pub(crate) type Register = u32;

#[derive(Clone)]
pub(crate) enum Operand {
    Constant(Value),
    /// A truth is 0 or 1, and a text is its number in `Texts`.
    Scalar(ScalarType, Register),
    List(Arc<[Operand]>),
    /// The first and the last of a range of whole numbers.
    Range(Register, Register),
    /// A value of any kind, by the index of its box.
    Boxed(u32),
}

impl Operand {
    /// The item at `offset`, from 0, of a list whose length is known.
    pub fn item(&self, offset: usize) -> Operand {
        match self {
            Self::List(items) => items[offset].clone(),
            Self::Constant(Value::List(list)) => Self::Constant(list.at(offset)),
            _ => unreachable!("the length is known"),
        }
    }

    /// Calls `visit` with each scalar in it, from left to right.
    pub fn each_scalar(&self, visit: &mut impl FnMut(ScalarType, Register)) {
        match self {
            Self::Scalar(ty, register) => visit(*ty, *register),
            Self::List(items) => items.iter().for_each(|item| item.each_scalar(visit)),
            _ => {}
        }
    }
}
