//! Where a value is while rules run.

use std::ops::Range;
use std::sync::Arc;

use crate::rules::ir::{Listing, ScalarType};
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
    /// So many registers from the `first` on, as `Packing` lays them out.
    Bag {
        first: Register,
        width: u32,
    },
    Listed(Listing, Arc<[Operand]>),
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

    /// Those of a scalar or a bag.
    #[inline]
    pub fn registers(&self) -> Range<Register> {
        match *self {
            Self::Scalar(_, register) => register..register + 1,
            Self::Bag { first, width } => first..first + width,
            _ => unreachable!("the operand is a scalar or a bag"),
        }
    }

    /// Calls `visit` with each scalar and each bag in it, from left to right.
    pub fn each_leaf(&self, visit: &mut impl FnMut(&Operand)) {
        match self {
            Self::Scalar(..) | Self::Bag { .. } => visit(self),
            Self::List(items) => items.iter().for_each(|item| item.each_leaf(visit)),
            _ => {}
        }
    }
}
