//! Where a value is while rules run, and what is known of it before they do.

use std::sync::Arc;

use crate::value::{Fault, List, Value};

pub(crate) type Register = u32;

/// What a register holds. A truth is 0 or 1, and a text is its number in `Texts`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Whole,
    Truth,
    Text,
}

#[derive(Clone)]
pub(crate) enum Operand {
    Constant(Value),
    Scalar(Kind, Register),
    List(Arc<[Operand]>),
    Range(Register, Register),
    Boxed(u32),
}

impl From<i64> for Operand {
    fn from(whole: i64) -> Self {
        Self::Constant(whole.into())
    }
}

impl Operand {
    pub fn list(items: Vec<Operand>) -> Result<Self, Fault> {
        match items.iter().map(|item| item.as_constant().cloned()).collect() {
            Some(values) => Ok(Self::Constant(List::new(values)?.into())),
            None => Ok(Self::List(items.into())),
        }
    }

    pub fn as_constant(&self) -> Option<&Value> {
        if let Self::Constant(value) = self { Some(value) } else { None }
    }

    pub fn as_i64(&self) -> Option<i64> {
        self.as_constant()?.as_i64()
    }

    /// If it fits in one register.
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Self::Scalar(kind, _) => Some(*kind),
            Self::Constant(Value::Truth(_)) => Some(Kind::Truth),
            Self::Constant(Value::Text(_)) => Some(Kind::Text),
            _ => self.as_i64().map(|_| Kind::Whole),
        }
    }

    /// If it is a list whose length is known.
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::List(items) => Some(items.len()),
            _ => self.as_constant()?.as_list().map(List::len),
        }
    }

    /// The item at `index`, from 0, of a list whose length is known.
    pub fn item(&self, index: usize) -> Operand {
        match self {
            Self::List(items) => items[index].clone(),
            Self::Constant(Value::List(list)) => Self::Constant(list.at(index)),
            _ => unreachable!("the length is known"),
        }
    }

    /// A value of the same kind and shape, if those are known.
    pub fn sample(&self) -> Option<Value> {
        Some(match self {
            Self::Constant(value) => value.clone(),
            Self::Scalar(Kind::Whole, _) => 1i64.into(),
            Self::Scalar(Kind::Truth, _) => true.into(),
            Self::Scalar(Kind::Text, _) => Value::text("…"),
            Self::List(items) => {
                List::new(items.iter().map(Self::sample).collect::<Option<_>>()?).ok()?.into()
            }
            Self::Range(..) | Self::Boxed(_) => return None,
        })
    }
}
